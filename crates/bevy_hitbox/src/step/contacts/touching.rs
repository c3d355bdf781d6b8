//! Sums up each dynamic solid's blocking contacts, side by side.

use std::iter;

use bevy::prelude::*;
use hitbox_core::{
    bounds::ordered,
    buffers::set_bits,
    mover::{
        Faces, Obstacle,
        ground::{self, Floors, Support, Widest},
    },
    shape::BodyId,
};

use super::{Blocking, BodyContact};
use crate::{
    Ground, Side, rules,
    solids::floor_of,
    step::moves::{Moved, obstacles_of},
    store::{Body, Slot, Sparse, Store, Touched, Walker},
};

/// For each side of a body, the solid that covers most of it. Below it, the rule is that of floors.
#[derive(Default)]
struct Covers {
    sides: [Widest; 6],
    /// A bit for each of those that has a solid.
    in_use: u8,
    below: Floors,
    /// Whether it is in any of the solids.
    overlaps: bool,
    /// The head of its list in [`Sides::supports`].
    support: Option<u32>,
}

#[derive(Default)]
pub(in crate::step) struct Sides {
    /// The dynamic solids whose `Touching` is to change.
    pub(in crate::step) touching: Vec<(Slot, Touched)>,
    /// The `Ground` of those that have one, if it may have changed.
    pub(in crate::step) grounds: Vec<(Slot, Ground)>,
    /// The parts of the dynamic solids that are left in a solid, which the next step must look at again. Pushed ones are left
    /// out, since `end_step` marks them.
    pub(in crate::step) overlapping: Vec<Slot>,
    /// The dynamic solids whose contacts may have changed, by their first parts.
    covers: Sparse<Covers>,
    pub(super) any_is_pressed: bool,
    /// The crushed bodies, each with the way that it is pressed and a static solid that it is in.
    walls: Vec<(Slot, Side, BodyId)>,
    /// The supports of the bodies that have a `Ground`, or can be part way up a ledge. Those of one body form a linked
    /// list: each has the index of the one before it.
    supports: Vec<(Support, Option<u32>)>,
}

impl Sides {
    /// Has the sides of a contact that has come or gone worked out again.
    #[inline]
    pub(super) fn note_change(&mut self, contact: &BodyContact, store: &Store) {
        if contact.blocking.is_some() {
            // The bodies that have changed are all noted later.
            for slot in contact.slots() {
                if !store.dirty().changed.contains(slot) && store.kinds().dynamic.contains(slot) {
                    self.note(store.body(slot));
                }
            }
        }
    }

    #[inline(always)]
    fn note(&mut self, dynamic: Body) {
        self.covers.insert_if_missing(dynamic.first().slot, Covers::default);
    }

    /// Lists each dynamic solid whose `Touching` is not what its contacts say, and the new `Ground`s.
    pub(in crate::step) fn sum_up(
        &mut self,
        store: &Store,
        moved: &Moved,
        contacts: &[BodyContact],
    ) {
        self.touching.clear();
        self.grounds.clear();
        self.overlapping.clear();
        for slot in store.dirty().changed.and(&store.kinds().dynamic) {
            self.note(store.body(slot));
        }
        if self.covers.keys().is_empty() {
            return;
        }
        self.walls.clear();
        if self.any_is_pressed {
            self.find_walls(store, contacts);
        }
        self.take_in(store, contacts);
        for (&slot, covers) in self.covers.keys().iter().zip(self.covers.values()) {
            let (body, entity) = (store.body(slot), |solid: BodyId| store.at(solid).entity());
            let Some(walker) = body.walker() else { continue };
            if covers.overlaps && body.pushed_from().is_none() {
                self.overlapping.extend(body.parts().map(|part| part.slot));
            }
            let mut entities = Touched::default();
            for side in set_bits(covers.in_use.into()) {
                entities.set(side, covers.sides[side].solid().map(entity));
            }
            entities.set(Side::Below as usize, covers.below.solid(store).map(entity));
            let has_footing = store.kinds().with_footing.contains(slot);
            let support = has_footing
                .then(|| self.stand(body, walker, covers, moved, &mut entities))
                .flatten();
            if !walker.touching.as_ref().is_some_and(|it| it.is_same(&entities)) {
                self.touching.push((slot, entities));
            }
            if walker.has_ground {
                let up = &walker.settings.up;
                let floor =
                    support.map(|it| floor_of(&it, &store.body(it.part).placed(), up, store));
                self.grounds.push((slot, Ground { floor, ..moved.ground_of(body) }));
            }
        }
        self.covers.clear();
        self.supports.clear();
    }

    /// Notes each blocking contact on both its sides.
    #[inline(never)]
    fn take_in(&mut self, store: &Store, contacts: &[BodyContact]) {
        let any_has_footing = !store.kinds().with_footing.is_empty();
        let any_is_tilted = !store.kinds().tilted.is_empty();
        for contact @ &BodyContact { ids: [a, b], ref blocking, .. } in contacts {
            if let Some(blocking @ Blocking { side, cover, normal, .. }) = blocking
                && !self.is_in_wall(contact, store)
            {
                let mut sides = [side.opposite(), *side];
                if any_is_tilted {
                    sides[0] = own_side(store.at(a), *normal).unwrap_or(sides[0]);
                    sides[1] = own_side(store.at(b), -normal).unwrap_or(sides[1]);
                }
                self.cover(store, a.slot, sides[0], b, blocking);
                self.cover(store, b.slot, sides[1], a, blocking);
                if any_has_footing {
                    self.add_support(store, [a, b], *normal, *cover);
                    self.add_support(store, [b, a], Vec3::ZERO - normal, *cover);
                }
            }
        }
    }

    /// Chooses what a body stands on, and makes that the one below it among the `entities` on its sides.
    #[inline]
    fn stand(
        &self,
        body: Body,
        walker: &Walker,
        covers: &Covers,
        moved: &Moved,
        entities: &mut Touched,
    ) -> Option<Support> {
        let at = |place: Option<u32>| Some(&self.supports[place? as usize]);
        let supports = iter::successors(at(covers.support), |it| at(it.1)).map(|it| it.0);
        let as_ledge = |it: Support| as_ledge(it, body, walker, moved);
        let settings = &walker.settings;
        let support = match *at(covers.support)? {
            (only, None) if settings.can_bear(only.normal) && settings.is_floor(only.normal) => {
                only
            }
            _ => ground::choose(supports.clone(), settings, body.store, as_ledge)?,
        };
        if walker.settings.step_up.is_some() {
            // The edge of a ledge that holds it up is no wall.
            let below = covers.below.solid(body.store);
            for side in set_bits(covers.in_use.into()) {
                let solid = covers.sides[side].solid().filter(|&it| Some(it) != below);
                let own = supports
                    .clone()
                    .filter(|it| Some(it.solid) == solid && body.up().height(it.normal) > 0.0);
                let own = own.min_by_key(|it| it.normal.to_array().map(ordered));
                if own.and_then(as_ledge).is_some() {
                    entities.set(side, None);
                }
            }
        }
        entities.set(Side::Below as usize, Some(body.store.at(support.solid).entity()));
        Some(support)
    }

    #[inline]
    fn add_support(
        &mut self,
        store: &Store,
        [BodyId { slot: part, .. }, solid]: [BodyId; 2],
        normal: Vec3,
        cover: f32,
    ) {
        if !store.kinds().with_footing.contains(part) {
            return;
        }
        if let Some(covers) = self.covers.get_mut(store.body(part).first().slot) {
            let before = covers.support.replace(self.supports.len() as u32);
            self.supports.push((Support { part, solid, normal, cover }, before));
        }
    }

    #[inline(always)]
    fn cover(&mut self, store: &Store, slot: Slot, side: Side, solid: BodyId, how: &Blocking) {
        // Only a dynamic solid has covers, and the first part of any other hitbox is none.
        let Some(covers) = self.covers.get_mut(store.body(slot).first().slot) else { return };
        covers.overlaps |= how.overlaps;
        match side {
            Side::Below => covers.below.add(solid, how.cover, store),
            _ => {
                covers.sides[side as usize].add(solid, how.cover, store);
                covers.in_use |= 1 << side as u8;
            }
        }
    }

    fn find_walls(&mut self, store: &Store, contacts: &[BodyContact]) {
        for contact in contacts {
            let [body, solid] = contact.ids;
            if let Some(way) = contact.press().filter(|_| store.at(solid).is_static()) {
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

/// If a body's up is not +y: its side on which a face with an outward normal is.
fn own_side(body: Body, normal: Vec3) -> Option<Side> {
    let settings = &body.first().walker().filter(|_| body.role().is_tilted)?.settings;
    let outwards = (settings.up.turn().transpose() * normal.as_dvec3()).as_vec3();
    Some(if settings.is_floor(normal) { Side::Below } else { Side::towards(-outwards) })
}

/// A ledge may be a crate, and so may the floor in front of it.
fn as_ledge(support: Support, body: Body, walker: &Walker, moved: &Moved) -> Option<Support> {
    let (store, level) = (body.store, moved.immovables.level(body.store));
    let as_obstacle = |solid: Body| {
        solid.as_obstacle(support.part, Faces::from_outside(rules::blocking_sides(solid)))
    };
    let among = |crates: &[Obstacle]| {
        let mut obstacles = obstacles_of(body, &level);
        obstacles.others = crates;
        support.as_ledge(body.position(), &walker.settings, &obstacles)
    };
    let (part, solid) = (store.body(support.part), store.at(support.solid));
    among(solid.is_dynamic().then(|| as_obstacle(solid)).as_slice()).or_else(|| {
        let reach = part.bounds().grown(Vec3::splat(walker.settings.step_up?));
        let near = store.dynamic_tree().query(reach).map(|slot| store.body(slot));
        let crates = near.filter(|&it| it.is_dynamic() && rules::can_block(part, it));
        let crates = Vec::from_iter(crates.map(as_obstacle));
        let has_other_crates = crates.len() > usize::from(solid.is_dynamic());
        if has_other_crates { among(&crates) } else { None }
    })
}
