//! Sums up each dynamic solid's blocking contacts, side by side.

use bevy::prelude::*;
use hitbox_core::bounds::{ordered, rank};

use super::{Blocking, BodyContact, Found};
use crate::{
    Ground, Side, Touching,
    mover::{footing, footing::Footing, obstacles::Obstacle},
    rules,
    rules::Faces,
    step::moves::Moved,
    store::{Body, BodyId, Slot, Sparse, Store, Walker},
};

/// A floor that covers this share of what a platform does is as good. The rest is the rounding of tiles.
const AS_FULLY: f64 = 0.999;

#[derive(Default)]
struct Covers {
    /// For each side of a body, the solid that covers most of it, and how much.
    most: [Option<(f32, BodyId)>; 6],
    /// The same among the static solids below it, and how much they cover together.
    floor: Option<(f32, BodyId)>,
    whole_floor: f64,
}

impl Covers {
    /// A body that a static floor supports as fully as anything that could carry it stays with the floor.
    fn solids(&self, store: &Store) -> [Option<BodyId>; 6] {
        let mut most = self.most;
        let could_carry =
            |body: Body| body.role().carries || body.is_dynamic() || body.conveyor().is_some();
        if let Some((cover, ground)) = most[Side::Below as usize]
            && could_carry(store.at(ground))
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
    walls: Vec<(Slot, Side, BodyId)>,
    /// Those of the bodies that have a `Ground`, or can be part way up a ledge, each with its first part.
    footings: Vec<(Slot, Footing)>,
}

impl Sides {
    /// Has the sides of a contact that has come or gone worked out again.
    #[inline]
    pub(super) fn note_change(&mut self, contact: &BodyContact, store: &Store) {
        if contact.blocking.is_some() {
            contact.slots().into_iter().for_each(|slot| self.note(slot, store));
        }
    }

    #[inline]
    fn note(&mut self, slot: Slot, store: &Store) {
        let first = store.kinds().dynamic.contains(slot).then(|| store.body(slot).first().slot);
        if let Some(first) = first.filter(|&first| self.covers.get(first).is_none()) {
            self.covers.insert(first, Covers::default());
        }
    }

    /// Lists each dynamic solid whose `Touching` is not what its contacts say, and the new `Ground`s.
    pub(super) fn sum_up(&mut self, store: &Store, moved: &Moved, found: &mut Found) {
        let Found { contacts, touching: changes, grounds, .. } = found;
        changes.clear();
        grounds.clear();
        store.dirty().changed.and(&store.kinds().dynamic).for_each(|slot| self.note(slot, store));
        if self.covers.keys().is_empty() {
            return;
        }
        self.find_walls(store, contacts);
        for contact @ &BodyContact { ids: [a, b], blocking, .. } in &*contacts {
            if let Some(Blocking { side, cover, normal, .. }) = blocking
                && !self.is_in_wall(contact, store)
            {
                self.cover(store, a.slot, side.opposite(), b, cover);
                self.cover(store, b.slot, side, a, cover);
                self.add_footing(store, [a, b], normal, cover);
                self.add_footing(store, [b, a], Vec3::ZERO - normal, cover);
            }
        }
        self.footings
            .sort_unstable_by_key(|(first, it)| (*first, it.normal.to_array().map(ordered)));
        for (&slot, covers) in self.covers.keys().iter().zip(self.covers.values()) {
            let (body, mut solids) = (store.body(slot), covers.solids(store));
            let Some(walker) = body.walker() else { continue };
            let has_footing = store.kinds().with_footing.contains(slot);
            let footing =
                if has_footing { self.stand(body, walker, moved, &mut solids) } else { None };
            let touching = Touching::new(solids.map(|it| it.map(|it| store.at(it).entity())));
            if walker.touching != Some(touching) {
                changes.push((slot, touching));
            }
            if walker.has_ground {
                let carried = moved.carried.get(slot).copied().unwrap_or_default();
                grounds.push((
                    slot,
                    Ground {
                        floor: footing.map(|it| it.floor(&store.body(it.part).placed(), store)),
                        carried,
                    },
                ));
            }
        }
        self.covers.clear();
        self.footings.clear();
    }

    /// Chooses what a body stands on, and makes that the one below it among the `solids` on its sides.
    fn stand(
        &self,
        body: Body,
        walker: &Walker,
        moved: &Moved,
        solids: &mut [Option<BodyId>; 6],
    ) -> Option<Footing> {
        let footings = self.footings[self.footings.partition_point(|it| it.0 < body.slot)..].iter();
        let footings = footings.take_while(|it| it.0 == body.slot).map(|it| it.1);
        let below = solids[Side::Below as usize];
        let as_ledge = |it: Footing| as_ledge(it, body, walker, moved);
        let footing = footing::choose(footings.clone(), below, walker, body.store, as_ledge)?;
        if walker.step_up.is_some() {
            // The edge of a ledge that holds it up is no wall.
            for side in solids.iter_mut().filter(|it| it.is_some() && **it != below) {
                let own = footings.clone().find(|it| Some(it.solid) == *side && it.normal.y > 0.0);
                *side = side.filter(|_| own.and_then(as_ledge).is_none());
            }
        }
        solids[Side::Below as usize] = Some(footing.solid);
        Some(footing)
    }

    #[inline]
    fn add_footing(
        &mut self,
        store: &Store,
        [BodyId { slot: part, .. }, solid]: [BodyId; 2],
        normal: Vec3,
        cover: f32,
    ) {
        if normal.y < 0.0 || !store.kinds().with_footing.contains(part) {
            return;
        }
        let first = store.body(part).first().slot;
        if self.covers.get(first).is_some() {
            self.footings.push((first, Footing { part, solid, normal, cover }));
        }
    }

    #[inline]
    fn cover(&mut self, store: &Store, slot: Slot, side: Side, solid: BodyId, cover: f32) {
        let first = store.kinds().dynamic.contains(slot).then(|| store.body(slot).first().slot);
        let Some(covers) = first.and_then(|first| self.covers.get_mut(first)) else { return };
        let place = |solid| rank(&store.at(solid).bounds());
        let keep_most = |best: &mut Option<(f32, BodyId)>| {
            if best
                .is_none_or(|(most, it)| most < cover || most == cover && place(it) < place(solid))
            {
                *best = Some((cover, solid));
            }
        };
        keep_most(&mut covers.most[side as usize]);
        if side == Side::Below
            && store.kinds().fixed.contains(solid.slot)
            && store.at(solid).conveyor().is_none()
        {
            keep_most(&mut covers.floor);
            covers.whole_floor += f64::from(cover);
        }
    }

    fn find_walls(&mut self, store: &Store, contacts: &[BodyContact]) {
        self.walls.clear();
        for contact in contacts {
            let [body, solid] = contact.ids;
            let is_wall =
                |solid: Body| solid.is_static() && (!solid.has_leaves() || solid.role().is_in_grid);
            if let Some(way) = contact.press().filter(|_| is_wall(store.at(solid))) {
                self.walls.push((body.slot, way, solid));
            }
        }
        self.walls.sort_unstable_by_key(|&(body, ..)| body);
    }

    /// A body that is left in a wall is flush with the tiles in there, which are no floor.
    #[inline]
    fn is_in_wall(&self, contact: &BodyContact, store: &Store) -> bool {
        let [BodyId { slot: body, .. }, solid] = contact.ids;
        if self.walls.is_empty() || contact.blocking.is_some_and(|it| it.overlaps) {
            return false;
        }
        let own = self.walls[self.walls.partition_point(|wall| wall.0 < body)..].iter();
        own.take_while(|wall| wall.0 == body)
            .any(|&(_, way, wall)| rules::is_behind(store.at(solid), store.at(wall), way))
    }
}

/// A ledge may be a crate.
fn as_ledge(footing: Footing, body: Body, walker: &Walker, moved: &Moved) -> Option<Footing> {
    let solid = body.store.at(footing.solid);
    let crate_ =
        solid.is_dynamic().then(|| Obstacle::resting(footing.part, solid, Faces::of(solid)));
    let mut obstacles = moved.immovables.obstacles_of(body);
    obstacles.others = crate_.as_slice();
    footing.as_ledge(body.position(), walker, &obstacles)
}
