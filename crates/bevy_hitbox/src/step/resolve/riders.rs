//! What moving platforms carry.

use bevy::{platform::collections::HashMap, prelude::*};

use crate::{Side, Touching, bodies::Bodies, body::Slot};

/// How far each rider has been carried in this step, for those that stand on it in turn.
#[derive(Default)]
pub(super) struct Riders(HashMap<Slot, Vec3>);

impl Riders {
    pub(super) fn clear(&mut self) {
        self.0.clear();
    }

    /// If the body stood on a moving platform or on a rider: its goal with the carry added, and the
    /// carry.
    pub(super) fn goal(
        &self,
        bodies: &Bodies,
        rider: Slot,
        touching: &Touching,
    ) -> Option<(Vec3, Vec3)> {
        let body = &bodies[rider];
        let (start, _) = body.previous()?;
        let slot = bodies.slot(touching.get(Side::Below)?)?;
        let ground = &bodies[slot];
        let mut carry = if ground.role.carries {
            ground.shape.position - ground.path_start()?
        } else {
            *self.0.get(&slot)?
        };
        if body.shape.is_rectangle() {
            carry.z = 0.0;
        }
        // The height comes from the ground's top and not from its move, so no rounding adds up.
        let mut parts =
            bodies.parts(rider).flat_map(|foot| bodies.parts(slot).map(move |top| (foot, top)));
        let height = parts.find_map(|(foot, top)| {
            let (foot, top) = (bodies[foot].shape.at(start), &bodies[top]);
            let stood = foot.flush(&top.previous_bounds(), Side::Above);
            ((stood - start.y).abs() <= 2.0 * foot.slack().y)
                .then(|| foot.flush(&top.bounds(), Side::Above) + (body.shape.position.y - start.y))
        });
        let goal = body.shape.position + carry;
        let is_carried = body.pairs_with(ground)
            && bodies.parts(rider).any(|foot| bodies[foot].is_solid_to(ground));
        is_carried.then(|| (goal.with_y(height.unwrap_or(goal.y)), carry))
    }

    /// Notes that a rider was to be carried by `carry`, and in all `moved`. On an axis on which it
    /// was `stopped`, it passes on no more than it really went.
    pub(super) fn note(&mut self, slot: Slot, carry: Vec3, moved: Vec3, stopped: BVec3) {
        let achieved = moved.max(carry.min(Vec3::ZERO)).min(carry.max(Vec3::ZERO));
        self.0.insert(slot, Vec3::select(stopped, achieved, carry));
    }
}
