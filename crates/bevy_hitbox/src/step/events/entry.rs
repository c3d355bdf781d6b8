//! A one-way trigger judges a pair once, when the two first meet.

use std::mem;

use bevy::{platform::collections::HashSet, prelude::*};

use super::choice;
use crate::{
    grid::Group,
    rules,
    state::{
        contacts::{Contacts, Key},
        snapshot::Snapshot,
    },
    step::{contacts::BodyContact, moves::Crossing},
    store::Body,
};

#[derive(Default)]
pub(super) struct Entries {
    /// The pairs that the last step turned away.
    turned_away: HashSet<([Entity; 2], Group)>,
}

impl Entries {
    pub(super) fn begin_step(&mut self, contacts: &mut Contacts) {
        mem::swap(&mut self.turned_away, &mut contacts.turned_away);
        contacts.turned_away.clear();
    }

    /// Whether two bodies that are in no contact begin one. They have met on a path, at its end, or both.
    #[inline]
    pub(super) fn admit(
        &self,
        [a, b]: [Body; 2],
        crossing: Option<&Crossing>,
        at_end: Option<&BodyContact>,
        contacts: &mut Contacts,
    ) -> bool {
        let triggers = &a.store.kinds().one_way_triggers;
        if triggers.is_empty() || !triggers.contains_either([a.slot, b.slot]) {
            return true;
        }
        let met = Snapshot::with_pair(a, b, |pair| match crossing {
            Some(crossing) => choice::at_crossing(pair, crossing, at_end),
            None => choice::at_end(pair, at_end.expect("it has no crossing")),
        });
        let (normal, pair) =
            (if met.entity == a.entity() { met.normal } else { -met.normal }, Key::in_full(a, b));
        let enters = !self.turned_away.contains(&pair)
            && rules::may_enter(a, b, normal, crossing.is_some())
            && rules::may_enter(b, a, -normal, crossing.is_some());
        if !enters && at_end.is_some() {
            contacts.turned_away.insert(pair);
        }
        enters
    }
}
