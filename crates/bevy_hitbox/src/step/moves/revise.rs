//! Changes to a move once it is known what else the body meets.

use bevy::prelude::*;
use hitbox_core::{mover::Obstacle, path::Exact, tolerance::CAST_MARGIN};

use super::{Moves, Plan, part_of_carry};
use crate::{
    TraceAction, TraceEntry,
    state::pressed::Pressed,
    store::{Body, Slot, Sparse, Store},
};

impl Moves {
    /// Makes a body's move again with some `firm` dynamic solids in its way, and returns where it ends.
    /// The first move stands if that end is not `allowed`, or if either leaves the body pressed: only
    /// immovable solids crush.
    pub(in crate::step) fn repeat(
        &mut self,
        body: Body,
        firm: &[Obstacle],
        pressed: &Pressed,
        is_allowed: impl Fn(Vec3) -> bool,
    ) -> Option<Vec3> {
        if pressed.on(body.entity()).next().is_some() {
            return None;
        }
        let Self { again, moved, repeated, riders, .. } = self;
        let plan = Plan::new(body, riders.carry_given(body.slot), firm);
        let region = plan.region();
        moved.immovables.find_near(body.store, &[region], &mut again.near);
        again.is_recorded = moved.is_recorded;
        again.move_body(&plan, region.0, 0, &moved.immovables, pressed);

        let end = again.ends.pop().map_or(plan.envelope.position, |(_, end)| end);
        let stands = again.held.is_empty() && is_allowed(end);
        if stands {
            body.parts().for_each(|part| moved.bends.remove(part.slot));
            moved.stepped.remove(body.slot);
            repeated.insert(body.slot, moved.crossings.len());
            moved.take_paths(again);
        }
        again.clear();
        stands.then_some(end)
    }

    /// How much of its ground's move a rider was kept from making.
    pub(in crate::step) fn carry_denied(&self, rider: Slot) -> Vec3 {
        self.riders.denied(rider)
    }

    /// How far a rider has been carried, if it has yet to follow its ground's fall.
    pub(in crate::step) fn carry_before_fall(&self, rider: Slot) -> Option<Vec3> {
        self.riders.before_fall(rider)
    }

    /// Whether any rider has.
    pub(in crate::step) fn has_falls_to_follow(&self) -> bool {
        self.moved.carried.keys().iter().any(|&rider| self.carry_before_fall(rider).is_some())
    }

    /// Notes how much of a rider's carry a level `push` has undone, and returns that if it is any.
    #[inline]
    pub(in crate::step) fn take_back_carry(
        &mut self,
        rider: Body,
        push: impl FnOnce() -> Vec3,
    ) -> Option<Vec3> {
        let carried = self.moved.carried.get_mut(rider.slot)?;
        let lost = part_of_carry(*carried, -rider.up().level(push()).as_vec3(), rider.up());
        *carried -= lost;
        (lost != Vec3::ZERO).then_some(lost)
    }

    /// Notes that a rider is to be carried further, to a position.
    pub(in crate::step) fn add_carry(&mut self, rider: Body, ground: Body, to: Vec3) {
        let so_far = self.moved.carried.get(rider.slot).copied().unwrap_or_default();
        self.moved.carried.insert(rider.slot, so_far + (to - rider.position()));
        if let Some(entries) = self.entries() {
            let entry = TraceEntry::new(TraceAction::Follow, rider.position(), to);
            entries.push((rider.entity(), TraceEntry { other: Some(ground.entity()), ..entry }));
        }
    }

    /// What has been done to each hitbox, if the step is recorded.
    pub(in crate::step) fn entries(&mut self) -> Option<&mut Vec<(Entity, TraceEntry)>> {
        self.moved.is_recorded.then_some(&mut self.moved.entries)
    }

    /// Drops what was hit on the paths that have been replaced.
    pub(in crate::step) fn forget_repeated(&mut self, store: &Store) {
        let mut indices = 0..;
        self.moved.crossings.retain(|crossing| {
            let first = store.at(crossing.ids[0]).first().slot;
            indices.next() >= self.repeated.get(first).copied()
        });
        self.repeated.clear();
    }

    /// A body that was pushed back from its `origin` never got to the rest of its path, nor to what it
    /// hit there.
    pub(in crate::step) fn cut_short(&mut self, store: &Store, origins: &Sparse<Vec3>) {
        let moved = &mut self.moved;
        for (&first, &origin) in origins.keys().iter().zip(origins.values()) {
            if moved.bends.keys().is_empty() {
                break;
            }
            for part in store.body(first).parts() {
                let Some(run) = moved.bends.get(part.slot) else { continue };
                let (end, push) = (Exact::from(part.bounds()), part.position() - origin);
                for (_, corner) in &mut moved.corners[run.clone()][1..] {
                    for axis in 0..3 {
                        if f64::from(push[axis]) * (corner.min[axis] - end.min[axis]) < 0.0 {
                            (corner.min[axis], corner.max[axis]) = (end.min[axis], end.max[axis]);
                        }
                    }
                }
            }
        }
        let mut crossings = std::mem::take(&mut moved.crossings);
        crossings.retain(|crossing| {
            let [part, solid] = crossing.ids.map(|id| store.at(id));
            origins.get(part.first().slot).is_none()
                || moved
                    .reach(part)
                    .grown(CAST_MARGIN * part.placed().slack())
                    .touches(&solid.reach())
        });
        moved.crossings = crossings;
    }

    /// Ends the paths of some hitboxes, each given by its first part, at a time. Returns where each is then, unless
    /// it stays where it is: one that swings below a parent stays with that parent.
    pub(in crate::step) fn stop(
        &mut self,
        store: &Store,
        times: &Sparse<f64>,
    ) -> Vec<(Slot, Vec3)> {
        let moved = &mut self.moved;
        moved.crossings.retain(|crossing| {
            let first = store.at(crossing.ids[0]).first();
            times.get(first.slot).is_none_or(|&time| crossing.impact.time <= time)
        });
        let mut ends = Vec::new();
        for (&first, &time) in times.keys().iter().zip(times.values()) {
            let body = store.body(first);
            if time >= 1.0
                || !body.has_path()
                || body.role().has_parent && moved.swing(body).is_some()
            {
                continue;
            }
            let there = moved.path(body).at(time).center() - body.placed().offset().as_dvec3();
            ends.push((first, there.as_vec3()));
            for part in body.parts() {
                if let Some(run) = moved.bends.get_mut(part.slot) {
                    run.end =
                        run.start + moved.corners[run.clone()].partition_point(|it| it.0 <= time);
                }
            }
        }
        ends
    }
}
