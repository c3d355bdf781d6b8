//! A one-way trigger judges a pair once, when the two first meet.

use std::{mem, ops::Neg};

use bevy::{platform::collections::HashSet, prelude::*};
use hitbox_core::shape::BodyId;

use super::{BodyContact, choice, cross::cross_moves};
use crate::{
    grid::Group,
    rules,
    state::{
        contacts::{Contacts, Key},
        snapshot::Snapshot,
    },
    step::moves::Crossing,
    store::{Body, Store},
};

#[derive(Default)]
pub(in crate::step) struct Entries {
    /// The pairs that the last step turned away.
    turned_away: TurnedAway,
}

type TurnedAway = HashSet<([Entity; 2], Group)>;

impl Entries {
    pub(in crate::step) fn begin_step(&mut self, contacts: &mut Contacts) {
        mem::swap(&mut self.turned_away, &mut contacts.turned_away);
        contacts.turned_away.clear();
    }

    /// Whether two hitboxes that are in no contact begin one.
    #[inline]
    pub(in crate::step) fn admit(
        &self,
        candidate: Candidate,
        store: &Store,
        contacts: &mut Contacts,
    ) -> bool {
        let enters = candidate.enters(store, &self.turned_away);
        if !enters && candidate.at_end.is_some() {
            let [a, b] = candidate.ids.map(|id| store.at(id));
            contacts.turned_away.insert(Key::in_full(a, b));
        }
        enters
    }
}

/// How two hitboxes have met: on a path, at its end, or both.
#[derive(Clone, Copy)]
pub(in crate::step) struct Candidate<'a> {
    /// The bodies of the first crossing, or else of the deepest contact.
    pub(in crate::step) ids: [BodyId; 2],
    pub(in crate::step) crossing: Option<&'a Crossing>,
    /// The deepest of `touching`.
    pub(in crate::step) at_end: Option<&'a BodyContact>,
    pub(in crate::step) touching: &'a [BodyContact],
}

impl Candidate<'_> {
    /// Whether it begins a contact, given the pairs that the last step turned away.
    #[inline]
    pub(in crate::step) fn enters(self, store: &Store, turned_away: &TurnedAway) -> bool {
        let (triggers, slots) = (&store.kinds().one_way_triggers, self.ids.map(|id| id.slot));
        if !triggers.contains_either(slots) {
            return true;
        }
        let [a, b] = self.ids.map(|id| store.at(id));
        let is_new = !turned_away.contains(&Key::in_full(a, b))
            || store.dirty().launched.contains_either(slots);
        is_new && self.is_by_their_sides(store)
    }

    fn is_by_their_sides(self, store: &Store) -> bool {
        let first = self.crossing.copied().or_else(|| self.first_without_paths(store));
        let (ids, normal, has_come) = match first.and_then(|it| Some((it.ids, it.impact.normal?))) {
            Some((ids, face)) => (ids, face, true),
            None => (self.ids, self.way_out(store), false),
        };
        let [a, b] = ids.map(|id| store.at(id));
        let travel = moves([a, b]).filter(|_| has_come).map(|[own, others]| own - others);
        rules::may_enter(a, b, normal, travel)
            && rules::may_enter(b, a, -normal, travel.map(Vec3::neg))
    }

    /// A move can take a body so deep, or so far past a seam, that only where it was shows the side.
    fn first_without_paths(self, store: &Store) -> Option<Crossing> {
        let mut first = None::<Crossing>;
        for run in self.touching.chunk_by(|a, b| a.slots() == b.slots()) {
            let [a, b] = run[0].slots().map(|slot| store.body(slot));
            let [a, b] = a.in_order(b);
            let both @ [own, others] = moves([a, b])?;
            a.for_each_leaf_pair(b, (own - others).abs(), |leaves @ [a, b]| {
                let is_of_contact = a.group().max(b.group()) == run[0].key.group;
                let found = is_of_contact.then(|| cross_moves(leaves, both)).flatten();
                let all = first.into_iter().chain(found);
                first = all.min_by(|a, b| a.impact.time.total_cmp(&b.impact.time));
            });
        }
        first
    }

    /// The direction in which the first body would leave the second.
    fn way_out(self, store: &Store) -> Vec3 {
        let [a, b] = self.ids.map(|id| store.at(id));
        let met = Snapshot::with_pair(a, b, |pair| match self.crossing {
            Some(crossing) => choice::at_crossing(pair, crossing, self.at_end),
            None => choice::at_end(pair, self.at_end.expect("it has no crossing")),
        });
        if met.entity == a.entity() { met.normal } else { -met.normal }
    }
}

fn moves([a, b]: [Body; 2]) -> Option<[Vec3; 2]> {
    Some([a.move_beside(b)?, b.move_beside(a)?]).filter(|both| both.iter().all(|it| it.is_finite()))
}
