//! Where the bodies that have a history were after the last step, and what was above them.
//!
//! The store and `CollisionState` share one copy. A step writes to it in place, unless a clone of
//! the state still holds it.

use std::sync::Arc;

use bevy::{
    ecs::entity::{EntityHashMap, MapEntities},
    prelude::*,
};
use hitbox_core::{mover::feet, up::Up};
use smallvec::SmallVec;

use super::{Body, Poses, Slot, Sparse, Store, Walker};
use crate::Bounds;

/// Two scales within this share of each other are one, multiplied up in another order.
const SCALE_ROUNDING: f32 = 8.0 * f32::EPSILON;

#[derive(Clone, Default)]
pub(crate) struct History {
    /// Both are by slot, which means nothing after a restore: then each is found by its entity. A step
    /// writes no more than the position of a trigger that only moves.
    pub(crate) positions: Sparse<Vec3>,
    pub(crate) places: Sparse<Place>,
    /// For the first parts of the hitboxes with `SweptRotation`.
    pub(crate) poses: Sparse<Poses>,
    pub(crate) ancestors: EntityHashMap<Ancestor>,
    /// Sorted by their entities.
    pub(crate) drops: Vec<Fall>,
    /// How the kinematic solids and the platforms whose hitboxes turn were turned.
    pub(crate) orientations: EntityHashMap<Mat3>,
    /// Those of the dynamic solids, but for +y.
    pub(crate) ups: EntityHashMap<Vec3>,
}

/// A body that is falling through a one-way lift.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Fall {
    /// The body, and the lift.
    pub(crate) entities: [Entity; 2],
    /// What reaches no higher than this above the lift's position still holds it: the lower floors of a grid.
    pub(crate) height: f32,
}

/// One part of a hitbox.
#[derive(Clone, Copy)]
pub(crate) struct Place {
    pub(crate) entity: Entity,
    pub(crate) parent: Option<Entity>,
    pub(crate) part: u32,
    /// Only a solid has them.
    pub(crate) bounds: Option<Bounds>,
    /// For the first part of a dynamic solid with `Ground`.
    pub(crate) is_grounded: bool,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Ancestor {
    pub(crate) parent: Option<Entity>,
    /// In the world. A saved state has it only for the parents of hitboxes.
    pub(crate) scale: Option<Vec3>,
    /// Its position in the world, which version 1 of the saved state lacks.
    pub(crate) origin: Option<Vec3>,
}

impl History {
    pub(crate) fn insert(&mut self, slot: Slot, position: Vec3, place: Place) {
        self.positions.insert(slot, position);
        self.places.insert(slot, place);
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (Vec3, Place)> {
        let places = self.places.keys().iter().zip(self.places.values());
        places.filter_map(|(&slot, &place)| Some((*self.positions.get(slot)?, place)))
    }

    /// Each hitbox with `SweptRotation`, and how it and its ancestors stood.
    pub(crate) fn poses(&self) -> impl Iterator<Item = (Entity, &Poses)> {
        let all = self.poses.keys().iter().zip(self.poses.values());
        all.filter_map(|(&slot, poses)| Some((self.places.get(slot)?.entity, poses)))
    }
}

impl MapEntities for History {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        for place in self.places.values_mut() {
            place.entity.map_entities(mapper);
            place.parent.map_entities(mapper);
        }
        let mapped = self.ancestors.drain().map(|(entity, mut ancestor)| {
            ancestor.parent.map_entities(mapper);
            (mapper.get_mapped(entity), ancestor)
        });
        self.ancestors = mapped.collect();
        self.drops
            .iter_mut()
            .flat_map(|it| &mut it.entities)
            .for_each(|it| it.map_entities(mapper));
        self.drops.sort_unstable_by_key(|it| it.entities);
        let mapped = self.orientations.drain().map(|(entity, it)| (mapper.get_mapped(entity), it));
        self.orientations = mapped.collect();
        self.ups = self.ups.drain().map(|(entity, up)| (mapper.get_mapped(entity), up)).collect();
    }
}

impl Body<'_> {
    /// Its position after the last step, if it has a history and has not jumped since.
    #[inline(always)]
    pub(crate) fn recorded(self) -> Option<Vec3> {
        let (store, first) = (self.store, self.first().slot);
        store.history.positions.get(first).copied().filter(|_| store.continuous.contains(first))
    }

    /// Where its own move since then began: that position, moved with its level.
    #[inline(always)]
    pub(crate) fn previous(self) -> Option<Vec3> {
        let (recorded, drift) = (self.recorded()?, self.store.drifts.bodies.get(self.first().slot));
        Some(drift.map_or(recorded, |drift| recorded + drift.by))
    }

    /// Its [previous](Self::previous) position and its position, and half its size. It has them only if it is whole and centred,
    /// and nothing but its position has changed, in a level that stands still.
    #[inline(always)]
    pub(crate) fn plain_move(self) -> Option<([Vec3A; 2], Vec3A)> {
        let Self { store, slot, .. } = self;
        let is_plain = self.is_whole()
            && store.continuous.contains(slot)
            && !store.dirty.altered.contains(slot)
            && store.drifts.bodies.get(slot).is_none();
        let [position, half] = store.boxes.centered(slot).filter(|_| is_plain)?;
        Some(([(*store.history.positions.get(slot)?).into(), position], half))
    }

    /// For the first part of a dynamic solid: whether it had a floor after the last step.
    #[inline]
    pub(crate) fn stood(self) -> bool {
        match self.walker() {
            Some(walker) if walker.settings.min_floor_dot.is_none() => walker.ground().is_some(),
            _ => self.store.history.places.get(self.slot).is_some_and(|place| place.is_grounded),
        }
    }

    /// For the first part of a kinematic solid or a platform whose hitbox turns: its turn since the last step, if it has made one.
    pub(crate) fn turn(self) -> Option<Mat3> {
        let now = *self.store.orientations.get(self.slot)?;
        let before = *self.store.history.orientations.get(&self.entity())?;
        // A change of mirroring or to no size is no turn.
        let is_turn = now != before && now.determinant() * before.determinant() > 0.0;
        (is_turn && self.recorded().is_some()).then(|| now * before.inverse())
    }

    /// For a dynamic solid: its up in the last step.
    pub(crate) fn previous_up(self) -> Vec3 {
        self.store.history.ups.get(&self.entity()).copied().unwrap_or(Vec3::Y)
    }

    /// Whether it has dropped through a lift, and is not yet past it.
    #[inline]
    pub(crate) fn is_dropping_past(self, lift: Self) -> bool {
        let drops = self.store.drops();
        let found = drops.binary_search_by_key(&[self.entity(), lift.entity()], |it| it.entities);
        found.is_ok_and(|index| {
            let is_whole_grid = lift.role().is_in_grid && !lift.id().is_leaf();
            !is_whole_grid && lift.top(self.up()) > drops[index].height
        })
    }

    /// How far it reaches above its position.
    fn top(self, up: &Up) -> f32 {
        let (placed, outline) = self.figure();
        let upside_down = Up::new(-up.vector().as_vec3());
        -feet(&placed.at(Vec3::ZERO), outline.as_deref(), &upside_down) as f32
    }

    /// Whether the history in its slot is its own, under the same parent.
    pub(super) fn is_on_record(self) -> bool {
        let place = self.store.history.places.get(self.slot);
        place.is_some_and(|place| (place.entity, place.parent) == (self.entity(), self.parent()))
    }

    /// Its bounds after the last step. Without a history, they are those that the game gave it.
    pub(crate) fn previous_bounds(self) -> Bounds {
        let place = self.store.history.places.get(self.slot);
        let is_own = self.store.continuous.contains(self.slot) && !self.id().is_leaf();
        match place.filter(|_| is_own).and_then(|it| it.bounds) {
            Some(bounds) => bounds,
            None => self.placed().at(self.recorded().unwrap_or(self.intended())).bounds(),
        }
    }

    /// For a first part: whether it has another parent than after the last step, and that explains its move.
    pub(crate) fn has_leapt_to_new_parent(self) -> bool {
        self.store.history.places.get(self.slot).is_some_and(|place| place.parent != self.parent())
            && self.has_leapt()
    }

    /// For a first part whose ancestors have changed. A move that is no longer than the hitbox is its own, unless it swings:
    /// its old turns would mean something else now.
    fn has_leapt(self) -> bool {
        let is_short = |start: Vec3| self.is_no_shorter_than(self.position() - start);
        self.role().swings || !self.recorded().is_some_and(is_short)
    }

    fn parent(self) -> Option<Entity> {
        if !self.role().has_parent {
            return None;
        }
        self.store.hierarchy.member(self.entity()).map(|member| member.parent)
    }

    /// Its entry in the history, were it in this box.
    #[inline(always)]
    fn place_at(self, bounds: Bounds) -> Place {
        Place {
            entity: self.entity(),
            parent: self.parent(),
            part: self.piece().index,
            bounds: self.role().solid.map(|_| bounds),
            is_grounded: false,
        }
    }

    /// Whether it has the ancestors that it had after the last step, and the same scale from them.
    fn has_same_lineage(self) -> bool {
        let (hierarchy, before) = (&self.store.hierarchy, &self.store.history.ancestors);
        let is_linked_as_before = |entity| {
            before.get(&entity).map(|it| it.parent) == hierarchy.link(entity).map(|it| it.parent)
        };
        let old_scale = self.parent().and_then(|parent| before.get(&parent)?.scale);
        let scales = old_scale.zip(hierarchy.chain_above(self.entity()));
        let is_rescaled = scales.is_some_and(|(old, chain)| {
            let any = |it: BVec3| it.x || it.y || it.z && !self.placed().is_rectangle();
            let differs = any((chain.scale - old).abs().cmpgt(SCALE_ROUNDING * old.abs()));
            // A swing is played at the new scales.
            differs && self.first().swing().is_none()
        });
        !is_rescaled && hierarchy.ancestors(self.entity()).all(is_linked_as_before)
    }
}

impl Store {
    #[inline(always)]
    pub(super) fn history_of(&self, slot: Slot) -> Option<&Vec3> {
        self.history.positions.get(slot)
    }

    /// If no body has an offset, a parent, other parts or a level that moves: a quicker [`Body::rough_reach`] for any slot.
    #[inline(always)]
    pub(crate) fn plain_reaches(&self) -> Option<impl Fn(Slot) -> [Vec3A; 2]> {
        let are_plain = self.pieces.keys().is_empty() && self.drifts.bodies.keys().is_empty();
        let (centered, starts) = (self.boxes.all_centered()?, self.history.positions.reader());
        are_plain.then_some(move |slot| {
            let [end, half] = centered(slot);
            let start = starts(slot).map_or(end, |&it| it.into());
            [start.min(end) - half, start.max(end) + half]
        })
    }

    pub(crate) fn drops(&self) -> &[Fall] {
        &self.history.drops
    }

    pub(crate) fn set_drops(&mut self, drops: Vec<Fall>) {
        let old = std::mem::replace(&mut Arc::make_mut(&mut self.history).drops, drops);
        // The step must judge those bodies again, and must run, to hand this to the state.
        self.dirty.is_state_stale = true;
        for Fall { entities: [body, _], .. } in old {
            if let Some(Body { slot, .. }) = self.of(body) {
                self.for_parts(slot, Self::touch);
            }
        }
    }

    /// The bodies with a history that have changed, and have no path.
    pub(crate) fn jumped(&self) -> impl Iterator<Item = Body<'_>> {
        let sets = [&self.dirty.changed, &self.continuous];
        let slots =
            self.kinds.with_history.select(sets, |[changed, continuous]| changed & !continuous);
        slots.map(|slot| self.body(slot)).filter(|body| body.first().slot == body.slot)
    }

    /// Makes a hitbox's move since the last step a jump.
    pub(crate) fn cut_path(&mut self, first: Slot) {
        if self.continuous.contains(first) {
            self.for_parts(first, |store, slot| {
                store.continuous.remove(slot);
                store.touch(slot);
            });
        }
    }

    /// Begins a new flight for each of some entities, with a path from a position unless that is not finite.
    /// `shared` is the state's copy of the history.
    pub(crate) fn launch(&mut self, starts: &[(Entity, Vec3)], shared: &mut Option<Arc<History>>) {
        let mut history = self.take_history(shared);
        for &(entity, start) in starts {
            for slot in SmallVec::<[_; 4]>::from_iter(self.all_of(entity).map(|body| body.slot)) {
                self.dirty.launched.insert(slot);
                self.touch(slot);
                self.drifts.bodies.remove(slot);
                // What it stood on carries it no further.
                if let Some(walker) = self.walkers.get_mut(slot) {
                    *walker = Walker { touching: None, ..*walker };
                }
                let body = self.body(slot);
                let there = body.placed().at(if body.placed().is_rectangle() {
                    start.with_z(0.0)
                } else {
                    start
                });
                let has_path = body.role().has_history() && start.is_finite() && there.is_finite();
                if has_path {
                    history.insert(slot, there.position, body.place_at(there.bounds()));
                }
                history.poses.remove(slot);
                self.continuous.set(slot, has_path);
            }
        }
        self.share_history(history, shared);
    }

    /// Takes the history out to be written to. It is copied only if the state has been cloned.
    fn take_history(&mut self, shared: &mut Option<Arc<History>>) -> History {
        *shared = None;
        std::mem::take(Arc::make_mut(&mut self.history))
    }

    fn share_history(&mut self, history: History, shared: &mut Option<Arc<History>>) {
        *Arc::make_mut(&mut self.history) = history;
        *shared = Some(self.history.clone());
    }

    /// Cuts the paths that only a new ancestor or scale would explain.
    pub(crate) fn check_lineages(&mut self) {
        let children = self.dirty.changed.and(&self.kinds.with_parent).map(|slot| self.body(slot));
        let broken = children.filter(|body| {
            body.previous().is_some() && !body.has_same_lineage() && body.first().has_leapt()
        });
        for first in Vec::from_iter(broken.map(|body| body.first().slot)) {
            self.cut_path(first);
        }
    }

    /// Makes where each body is now the start of its next path. `shared` is the state's copy, and
    /// `grounded` has the bodies whose `Ground` has been worked out anew.
    pub(crate) fn record_history(
        &mut self,
        shared: &mut Option<Arc<History>>,
        grounded: impl Iterator<Item = (Slot, bool)>,
    ) {
        let mut history = self.take_history(shared);
        let (dirty, kinds) = (&self.dirty, &self.kinds);
        for slot in dirty.recast.without(&kinds.with_history) {
            history.positions.remove(slot);
            history.places.remove(slot);
        }
        // Only a body that is new or has jumped can be without an entry.
        for slot in kinds.with_history.select([&dirty.changed, &self.continuous], |[a, b]| a & !b) {
            history.positions.insert(slot, Vec3::ZERO);
        }
        history.positions.update(dirty.changed.and(&kinds.with_history), self.boxes.positions());
        if !history.poses.keys().is_empty() {
            dirty.recast.iter().for_each(|slot| history.poses.remove(slot));
        }
        for slot in dirty.changed.and(&kinds.swinging) {
            history.poses.set(slot, self.body(slot).poses());
        }
        let sets = [&dirty.changed, &dirty.altered, &kinds.with_parent, &self.continuous];
        let anew = kinds.with_history.select(sets, |[changed, altered, child, continuous]| {
            changed & (altered | child | !continuous)
        });
        anew.for_each(|slot| self.record(self.body(slot), &mut history));
        // A solid that has only moved needs new bounds, and its ground is set below.
        for slot in kinds.with_history.select([&dirty.changed, &kinds.plain], |[a, b]| a & !b) {
            if let Some(Place { bounds: Some(bounds), is_grounded, .. }) =
                history.places.get_mut(slot)
            {
                (*bounds, *is_grounded) = (self.boxes.bounds(slot), false);
            }
        }
        for (slot, is_grounded) in grounded {
            if let Some(place) = history.places.get_mut(slot) {
                place.is_grounded = is_grounded;
            }
        }
        let turntables = self.orientations.keys().iter().map(|&slot| self.body(slot).entity());
        history.orientations.clear();
        history.orientations.extend(turntables.zip(self.orientations.values().iter().copied()));
        history.ups.clear();
        let tilted = kinds.tilted.iter().map(|slot| self.body(slot));
        history.ups.extend(tilted.map(|body| (body.entity(), body.up().vector().as_vec3())));
        if history.ancestors.len() > 2 * self.hierarchy.len() {
            history.ancestors.retain(|&entity, _| self.hierarchy.link(entity).is_some());
        }
        self.continuous.clone_from(&self.kinds.with_history);
        self.share_history(history, shared);
    }

    #[inline]
    fn record(&self, body: Body, history: &mut History) {
        let place @ Place { entity, parent, part, .. } = body.place_at(body.bounds());
        history.places.insert(body.slot, place);
        if parent.is_some() && part == 0 {
            for ancestor in self.hierarchy.ancestors(entity) {
                let parent = self.hierarchy.link(ancestor).and_then(|link| link.parent);
                let chain = self.hierarchy.chain(ancestor);
                let (scale, origin) = chain.map(|it| (it.scale, it.origin())).unzip();
                history.ancestors.insert(ancestor, Ancestor { parent, scale, origin });
            }
        }
    }

    /// Gives the bodies a restored history, and has the next step look at all that can move.
    pub(crate) fn recall(&mut self, restored: &History) {
        let mut history = History {
            ancestors: restored.ancestors.clone(),
            drops: restored.drops.clone(),
            orientations: restored.orientations.clone(),
            ups: restored.ups.clone(),
            ..default()
        };
        self.continuous.clear();
        // An outline has too many parts to count along for each.
        let mut lists = EntityHashMap::<Vec<Slot>>::default();
        for (position, place) in restored.iter() {
            let is_same = |body: &Body| body.role().has_history();
            let Some(first) = self.of(place.entity).filter(is_same) else { continue };
            let all = || first.parts().map(|part| part.slot).collect();
            let part = match place.part {
                0 => Some(first.slot),
                part => lists.entry(place.entity).or_insert_with(all).get(part as usize).copied(),
            };
            if let Some(slot) = part.filter(|_| position.is_finite()) {
                history.insert(slot, position, place);
                self.continuous.insert(slot);
            }
        }
        for (entity, poses) in restored.poses() {
            if let Some(first) = self.of(entity).filter(|first| first.role().swings) {
                history.poses.insert(first.slot, poses.clone());
            }
        }
        self.history = Arc::new(history);
        self.dirty.is_state_stale = true;
        let mobile = self.in_dynamic_tree().iter().chain(self.loose().iter());
        for slot in Vec::from_iter(mobile.chain(self.kinds.with_history.iter())) {
            self.touch(slot);
        }
        // Any may have another size than the history says.
        self.dirty.altered.union_with(&self.kinds.with_history);
    }
}
