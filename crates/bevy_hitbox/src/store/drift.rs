//! A body whose level has moved is judged, against all else in that level, by its own move within it.

use bevy::prelude::*;
use hitbox_core::spin::Spin;

use super::{Body, Sparse, Store};
use crate::Bounds;

/// The moves of levels in this step.
#[derive(Default)]
pub(super) struct Drifts {
    /// By the first parts of the hitboxes that have a history.
    pub(super) bodies: Sparse<Drift>,
}

#[derive(Clone, Copy)]
pub(super) struct Drift {
    /// The outermost level that has moved just as the body's own has.
    level: Entity,
    pub(super) by: Vec3,
}

impl Body<'_> {
    /// How far it has moved with its level, if `other` is in that level too.
    #[inline]
    pub(crate) fn drift_with(self, other: Self) -> Option<Vec3> {
        if self.store.drifts.bodies.keys().is_empty() {
            return None;
        }
        let (Store { drifts, hierarchy, .. }, entity) = (self.store, other.entity());
        let Drift { level, by } = *drifts.bodies.get(self.first().slot)?;
        let is_shared = entity == level || hierarchy.ancestors(entity).any(|it| it == level);
        is_shared.then_some(by)
    }

    /// Where its move began as `other` sees it, if that is known: a move of a level that they share is none.
    #[inline]
    fn start_beside(self, other: Self) -> Option<Vec3> {
        if self.drift_with(other).is_some() { self.previous() } else { self.recorded() }
    }

    /// That move, with or without a path. Level geometry makes none.
    pub(crate) fn move_beside(self, other: Self) -> Option<Vec3> {
        let known = self.start_beside(other).map(|start| self.position() - start);
        known.or(self.role().is_level().then_some(Vec3::ZERO))
    }

    /// Where its path starts as `other` sees it.
    #[inline]
    pub(crate) fn path_start_beside(self, other: Self) -> Option<Vec3> {
        self.start_beside(other).filter(|&start| self.is_path_from(start))
    }

    /// Its way as `other` sees it, if it is a kinematic solid that turns.
    #[inline]
    pub(crate) fn spin_beside(self, other: Self) -> Option<Spin> {
        let turn = self.first().turn().filter(|_| !self.is_dynamic())?;
        Some(Spin::new(turn, self.start_beside(other)?, self.position()))
    }

    /// Its way in the world and its way in its level, if it is a kinematic solid that turns.
    #[inline]
    pub(crate) fn spins(self) -> impl Iterator<Item = Spin> {
        let turn = self.first().turn().filter(|_| !self.is_dynamic());
        let starts = turn.into_iter().flat_map(move |turn| {
            [self.recorded(), self.previous()].into_iter().flatten().map(move |start| (turn, start))
        });
        starts.map(move |(turn, start)| Spin::new(turn, start, self.position()))
    }

    /// Its bounds there. Without a path, it stands where it is now.
    #[inline(always)]
    pub(crate) fn start_bounds_beside(self, other: Self) -> Bounds {
        self.placed().at(self.path_start_beside(other).unwrap_or(self.position())).bounds()
    }

    /// Its bounds at the start of its path as those outside its level see it, if that has moved.
    #[inline]
    pub(crate) fn start_bounds_outside(self) -> Option<Bounds> {
        self.store.drifts.bodies.get(self.first().slot)?;
        let start = self.recorded().filter(|&start| self.is_path_from(start))?;
        Some(self.placed().at(start).bounds())
    }
}

/// What [`Store::find_drifts`] has to ask the world.
pub(crate) trait Surroundings {
    /// Whether an entity has a static solid or a grid on it or below it.
    fn is_level(&mut self, entity: Entity, store: &Store) -> bool;

    fn teleports(&self, entity: Entity) -> bool;
}

impl Store {
    /// Finds the bodies whose levels have moved. A body's level is the nearest above it.
    pub(crate) fn find_drifts(&mut self, world: &mut impl Surroundings) {
        self.drifts.bodies.clear();
        let sets = [&self.dirty.changed, &self.kinds.with_history];
        let children = self.kinds.with_parent.select(sets, |[changed, known]| changed & known);
        let firsts = children.map(|slot| self.body(slot)).filter(|it| it.first().slot == it.slot);
        let found = firsts.filter_map(|body| Some((body.slot, drift_of(body, world)?)));
        for (first, drift) in Vec::from_iter(found) {
            self.drifts.bodies.insert(first, drift);
            self.for_parts(first, |store, slot| _ = store.continuous.insert(slot));
        }
    }
}

/// A `Teleport` on a level is no jump for a dynamic solid that stays about where it was in it.
fn only_level_jumped(body: Body, level: Entity, by: Vec3, world: &impl Surroundings) -> bool {
    let (hull, before) = (body.envelope(), body.store.history.positions.get(body.slot));
    let is_short =
        |&before: &Vec3| (hull.position - (before + by)).abs().cmple(2.0 * hull.half()).all();
    let between = body.store.hierarchy.ancestors(body.entity()).take_while(|&it| it != level);
    body.is_dynamic()
        && before.is_some_and(is_short)
        && !between.chain([body.entity()]).any(|entity| world.teleports(entity))
}

fn drift_of(body: Body, world: &mut impl Surroundings) -> Option<Drift> {
    let Store { hierarchy, history, .. } = body.store;
    let move_of = |entity| {
        let by = hierarchy.chain(entity)?.origin() - history.ancestors.get(&entity)?.origin?;
        let by = if body.placed().is_rectangle() { by.with_z(0.0) } else { by };
        (by != Vec3::ZERO && by.is_finite()).then_some(by)
    };
    // Finding the level can take a search, so only those that have moved are asked about.
    let mut ancestors = hierarchy.ancestors(body.entity()).take_while(|&it| move_of(it).is_some());
    let nearest = ancestors.find(|&entity| world.is_level(entity, body.store))?;
    let by = move_of(nearest)?;
    let has_history = body.recorded().is_some() || only_level_jumped(body, nearest, by, world);
    if !has_history || !body.parts().all(Body::is_on_record) {
        return None;
    }
    let rounding = body.placed().slack_near(by);
    let moves_alike =
        |&it: &Entity| move_of(it).is_some_and(|it| (it - by).abs().cmple(rounding).all());
    Some(Drift { level: ancestors.take_while(moves_alike).last().unwrap_or(nearest), by })
}
