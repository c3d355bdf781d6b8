//! Sums up each dynamic solid's blocking contacts, side by side.

use super::{Blocking, BodyContact};
use crate::{
    Side, Touching,
    geometry::rank,
    rules,
    store::{Body, Slot, Sparse, Store},
};

/// A floor that covers this share of what a platform does is as good. The rest is the rounding of tiles.
const AS_FULLY: f64 = 0.999;

#[derive(Default)]
struct Covers {
    /// For each side of a body, the solid that covers most of it, and how much.
    most: [Option<(f32, Slot)>; 6],
    /// The same among the static solids below it, and how much they cover together.
    floor: Option<(f32, Slot)>,
    whole_floor: f64,
}

impl Covers {
    /// A body that a static floor supports as fully as anything that could carry it stays with the floor.
    fn solids(&self, store: &Store) -> [Option<Slot>; 6] {
        let mut most = self.most;
        let could_carry = |body: Body| body.role().carries || body.is_dynamic();
        if let Some((cover, ground)) = most[Side::Below as usize]
            && could_carry(store.body(ground))
            && self.whole_floor >= AS_FULLY * f64::from(cover)
        {
            most[Side::Below as usize] = self.floor.or(Some((cover, ground)));
        }
        most.map(|it| it.map(|(_, solid)| solid))
    }
}

#[derive(Default)]
pub(super) struct Sides {
    /// The dynamic solids whose contacts may have changed, by their first parts.
    covers: Sparse<Covers>,
    /// The crushed bodies, each with the way that it is pressed and a static solid that it is in.
    walls: Vec<(Slot, Side, Slot)>,
}

impl Sides {
    /// Has the sides of a contact that has come or gone worked out again.
    #[inline]
    pub(super) fn note_change(&mut self, contact: &BodyContact, store: &Store) {
        if contact.blocking.is_some() {
            contact.slots.into_iter().for_each(|slot| self.note(slot, store));
        }
    }

    #[inline]
    fn note(&mut self, slot: Slot, store: &Store) {
        if store.kinds().dynamic.contains(slot) {
            self.covers.insert(store.body(slot).first().slot, Covers::default());
        }
    }

    /// Lists each dynamic solid whose `Touching` is not what its contacts say.
    pub(super) fn sum_up(
        &mut self,
        store: &Store,
        contacts: &[BodyContact],
        changes: &mut Vec<(Slot, Touching)>,
    ) {
        changes.clear();
        store.dirty().changed.and(&store.kinds().dynamic).for_each(|slot| self.note(slot, store));
        if self.covers.keys().is_empty() {
            return;
        }
        self.find_walls(store, contacts);
        for contact @ &BodyContact { slots: [a, b], blocking, .. } in contacts {
            if let Some(Blocking { side, cover, .. }) = blocking
                && !self.is_in_wall(contact, store)
            {
                self.cover(store, a, side.opposite(), b, cover);
                self.cover(store, b, side, a, cover);
            }
        }
        for (&slot, covers) in self.covers.keys().iter().zip(self.covers.values()) {
            let touching =
                Touching::new(covers.solids(store).map(|it| it.map(|it| store.body(it).entity())));
            if store.body(slot).walker().is_some_and(|walker| walker.touching != Some(touching)) {
                changes.push((slot, touching));
            }
        }
        self.covers.clear();
    }

    #[inline]
    fn cover(&mut self, store: &Store, slot: Slot, side: Side, solid: Slot, cover: f32) {
        let Some(covers) = self.covers.get_mut(store.body(slot).first().slot) else { return };
        let place = |solid| rank(&store.body(solid).bounds());
        let keep_most = |best: &mut Option<(f32, Slot)>| {
            if best
                .is_none_or(|(most, it)| most < cover || most == cover && place(it) < place(solid))
            {
                *best = Some((cover, solid));
            }
        };
        keep_most(&mut covers.most[side as usize]);
        if side == Side::Below && store.kinds().fixed.contains(solid) {
            keep_most(&mut covers.floor);
            covers.whole_floor += f64::from(cover);
        }
    }

    fn find_walls(&mut self, store: &Store, contacts: &[BodyContact]) {
        self.walls.clear();
        for contact @ &BodyContact { slots: [body, solid], .. } in contacts {
            if let Some(way) = contact.press().filter(|_| store.body(solid).is_static()) {
                self.walls.push((body, way, solid));
            }
        }
        self.walls.sort_unstable_by_key(|&(body, ..)| body);
    }

    /// A body that is left in a wall is flush with the tiles in there, which are no floor.
    #[inline]
    fn is_in_wall(&self, contact: &BodyContact, store: &Store) -> bool {
        let [body, solid] = contact.slots;
        if self.walls.is_empty() || contact.blocking.is_some_and(|it| it.overlaps) {
            return false;
        }
        let own = self.walls[self.walls.partition_point(|wall| wall.0 < body)..].iter();
        own.take_while(|wall| wall.0 == body)
            .any(|&(_, way, wall)| rules::is_behind(store.body(solid), store.body(wall), way))
    }
}
