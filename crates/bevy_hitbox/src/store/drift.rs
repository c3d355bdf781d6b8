//! A dynamic solid whose level has moved is judged by its own move within that level.

use bevy::{ecs::entity::EntityHashMap, prelude::*};

use super::{Body, Slot, Sparse, Store};

/// The moves of levels in this step.
#[derive(Default)]
pub(super) struct Drifts {
    /// By the first parts of dynamic solids.
    pub(super) bodies: Sparse<Drift>,
    /// The parents of grids and their ancestors, which the hierarchy lacks.
    above_grids: EntityHashMap<Vec<Entity>>,
}

#[derive(Clone, Copy)]
pub(super) struct Drift {
    /// The outermost level that has moved just as the body's own has.
    level: Entity,
    pub(super) by: Vec3,
}

impl Body<'_> {
    /// How far it has moved with its level, if that is a solid's level too.
    #[inline]
    pub(crate) fn drift_with(self, solid: Self) -> Option<Vec3> {
        let (Store { drifts, hierarchy, .. }, entity) = (self.store, solid.entity());
        let Drift { level, by } = *drifts.bodies.get(self.first().slot)?;
        let is_shared = entity == level
            || hierarchy.ancestors(entity).any(|it| it == level)
            || drifts.above_grids.get(&entity).is_some_and(|above| above.contains(&level));
        is_shared.then_some(by)
    }

    /// Where its path starts as `other` sees it: a move of a level that they share is none.
    #[inline]
    pub(crate) fn path_start_beside(self, other: Self) -> Option<Vec3> {
        let start = self.path_start()?;
        Some(other.drift_with(self).map_or(start, |drift| start + drift))
    }
}

impl Store {
    /// Finds the dynamic solids whose levels have moved. A body's level is the nearest of its
    /// ancestors that passes `is_level`.
    pub(crate) fn find_drifts(
        &mut self,
        mut is_level: impl FnMut(Entity) -> bool,
        above_grids: impl FnOnce() -> EntityHashMap<Vec<Entity>>,
    ) {
        self.drifts.bodies.clear();
        let children = self.dirty.changed.and(&self.kinds.with_parent).map(|slot| self.body(slot));
        let solids = children.filter(|body| body.is_dynamic() && body.first().slot == body.slot);
        let found = solids.filter_map(|body| Some((body.slot, drift_of(body, &mut is_level)?)));
        for (first, drift) in Vec::from_iter(found) {
            self.drifts.bodies.insert(first, drift);
            self.keep_short_path(first, drift.by);
        }
        if !self.drifts.bodies.keys().is_empty() {
            self.drifts.above_grids = above_grids();
        }
    }

    /// A `Teleport` on a level is no jump for a body that stays about where it was in that level.
    fn keep_short_path(&mut self, first: Slot, drift: Vec3) {
        let (hull, before) = (self.body(first).hull(), self.history.positions.get(first));
        let is_short = |&before: &Vec3| {
            (hull.position - (before + drift)).abs().cmple(2.0 * hull.half()).all()
        };
        if before.is_some_and(is_short) && self.body(first).parts().all(Body::is_on_record) {
            self.for_parts(first, |store, slot| _ = store.continuous.insert(slot));
        }
    }
}

fn drift_of(body: Body, is_level: &mut impl FnMut(Entity) -> bool) -> Option<Drift> {
    let Store { hierarchy, history, .. } = body.store;
    let move_of = |entity| {
        let by = hierarchy.chain(entity)?.origin() - history.ancestors.get(&entity)?.origin?;
        let by = if body.placed().is_rectangle() { by.with_z(0.0) } else { by };
        (by != Vec3::ZERO && by.is_finite()).then_some(by)
    };
    // Finding the level can take a search, which a body whose parent stands still is spared.
    move_of(hierarchy.member(body.entity())?.parent)?;
    let mut ancestors = hierarchy.ancestors(body.entity());
    let nearest = ancestors.find(|&entity| is_level(entity))?;
    let by = move_of(nearest)?;
    let rounding = body.placed().slack_near(by);
    let moves_alike =
        |&it: &Entity| move_of(it).is_some_and(|it| (it - by).abs().cmple(rounding).all());
    Some(Drift { level: ancestors.take_while(moves_alike).last().unwrap_or(nearest), by })
}
