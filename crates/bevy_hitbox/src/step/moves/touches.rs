//! The contacts with level geometry that moves end in.
//!
//! A move has gathered and paired all that is near it. If nothing moves the body again, the later stages need not search for
//! those solids or pair them anew.

use bevy::prelude::*;
use hitbox_core::{
    buffers::recycle,
    mover::{Mobility, Obstacle, Obstacles},
    pair::{Pair, Pairing, Resting, Touch},
    shape::BodyId,
    side::Sides,
    tolerance::CONTACT_MARGIN,
};

use crate::store::{Body, Slot, SlotSet, Store};

#[derive(Default)]
pub(in crate::step) struct Touches {
    /// Each body whose contacts with the level have been listed, and where it was then.
    ends: Vec<(Slot, Vec3)>,
    /// Each with how much of the body it covers.
    all: Vec<([BodyId; 2], Touch, f32)>,
    /// The bodies for which the list still holds, once it has been [confirmed](Self::confirm).
    pub(in crate::step) known: SlotSet,
    /// How many pairs with immovable solids the moves have found. The known bodies have no more than that.
    pub(in crate::step) pairs: usize,
}

impl Touches {
    pub(super) fn clear(&mut self) {
        recycle(&mut self.ends);
        recycle(&mut self.all);
        self.known.clear();
        self.pairs = 0;
    }

    pub(super) fn append(&mut self, other: &mut Self) {
        self.ends.append(&mut other.ends);
        self.all.append(&mut other.all);
        self.pairs += std::mem::take(&mut other.pairs);
    }

    /// Notes a body that has no solid near it.
    #[inline]
    pub(super) fn note_none(&mut self, body: Body) {
        self.ends.extend(is_simple(body).then(|| (body.slot, body.position())));
    }

    /// Lists the contacts of a body at its `end`, unless any of the bodies `near` it needs the rules to decide.
    #[inline]
    pub(super) fn note(&mut self, body: Body, end: Vec3, near: usize, obstacles: &Obstacles) {
        let all = obstacles.all_in(&obstacles.envelope(end).padded(CONTACT_MARGIN));
        let all_block =
            all.is_some_and(|all| all.len() == near && all.iter().all(|it| it.faces.are_all()));
        if !all_block || !is_simple(body) {
            return;
        }
        let before = self.all.len();
        obstacles.for_each_touch(end, |obstacle, pair, touch| {
            if obstacle.mobility == Mobility::Static {
                self.all.push((obstacle.ids(), touch, pair.cover(&touch)));
            }
        });
        self.finish(body, end, before);
    }

    /// The same for a body that can touch only some static solids, which block it from all sides.
    #[inline(always)]
    pub(super) fn note_among(
        &mut self,
        body: Body,
        end: Vec3,
        solids: impl Iterator<Item = BodyId>,
    ) {
        let (before, placed, mut pairing) =
            (self.all.len(), body.placed().at(end), Pairing::default());
        for solid in solids {
            body.store.at(solid).pair_into(&placed, body.stored_outline(), &mut pairing);
            self.add([body.id(), solid], pairing.at(&placed));
        }
        self.finish(body, end, before);
    }

    /// The same for one that touches one static solid at a point.
    #[inline(always)]
    pub(super) fn note_only(&mut self, body: Body, end: Vec3, solid: BodyId, touch: Touch) {
        self.all.push(([body.id(), solid], touch, touch.cover_at_point()));
        self.finish(body, end, self.all.len() - 1);
    }

    /// The same if all are upright boxes.
    #[inline(always)]
    pub(super) fn note_among_boxes(&mut self, body: Body, end: Vec3, solids: &[Obstacle]) {
        let (before, placed) = (self.all.len(), body.placed().at(end));
        let near = placed.padded(CONTACT_MARGIN);
        for solid in solids.iter().filter(|it| it.bounds.touches(&near)) {
            self.add(solid.ids(), Pair::of_boxes(&placed, &solid.bounds));
        }
        self.finish(body, end, before);
    }

    #[inline(always)]
    fn add(&mut self, ids: [BodyId; 2], pair: Pair) {
        if let Some(touch) = pair.touch(Resting::on(Sides::ALL)) {
            self.all.push((ids, touch, pair.cover(&touch)));
        }
    }

    /// Keeps the contacts from a place in the list on, unless the later stages have to work them out anyway.
    #[inline(always)]
    fn finish(&mut self, body: Body, end: Vec3, first: usize) {
        if is_simple(body) && !self.all[first..].iter().any(|it| it.1.is_at_corner) {
            self.ends.push((body.slot, end));
        } else {
            self.all.truncate(first);
        }
    }

    /// Finds the bodies that have changed in this step, and have stayed where their moves left them.
    pub(in crate::step) fn confirm(&mut self, store: &Store) {
        if self.ends.is_empty() || store.pushed().iter().any(|&it| store.kinds().fixed.contains(it))
        {
            return;
        }
        let has_stayed = |&&(slot, end): &&(Slot, Vec3)| {
            store.body(slot).position() == end && store.dirty().changed.contains(slot)
        };
        self.known.extend(self.ends.iter().filter(has_stayed).map(|it| it.0));
    }

    /// The contacts of the [known](Self::known) bodies.
    pub(in crate::step) fn iter(&self) -> impl Iterator<Item = &([BodyId; 2], Touch, f32)> {
        self.all.iter().filter(|([body, _], ..)| self.known.contains(body.slot))
    }
}

/// Whether a body's contacts follow from where its move ends. A compound, a child and one that bounces need the full rules.
#[inline]
fn is_simple(body: Body) -> bool {
    body.is_dynamic() && body.is_whole() && !body.role().bounces && !body.role().has_parent
}
