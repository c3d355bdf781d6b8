//! `StepUp`: a standing body that walks, or is pushed, into a low ledge goes on from the top of it.

use bevy::prelude::*;

use super::{
    MOST_TURNS,
    obstacles::Obstacles,
    sidestep::{Sidestep, sidestep, sidestep_from},
    sweep::{Hit, Sweep},
};
use crate::{Side, store::Walker};

pub(super) fn onto_ledge(
    walker: &Walker,
    sweep: &Sweep,
    hit: &Hit,
    obstacles: &Obstacles,
) -> Option<Sidestep> {
    sidestep(sweep, hit, Side::Above, walker.step_up?, obstacles)
}

/// Where a body ends that is pushed from a position towards one side, as far as the coordinate `target`.
pub(crate) fn push_along(
    mut position: Vec3,
    towards: Side,
    target: f32,
    walker: &Walker,
    obstacles: &Obstacles,
) -> Vec3 {
    let limit = walker.step_up.filter(|_| towards.axis() != 1 && walker.ground().is_some());
    for _ in 0..MOST_TURNS {
        let (reached, stopped_by) = obstacles.advance(position, towards, target);
        position[towards.axis()] = reached;
        let climb =
            |limit| sidestep_from(position, towards.opposite(), Side::Above, limit, obstacles);
        let Some(ledge) = stopped_by.and(limit).and_then(climb) else { break };
        position.y = ledge.to;
    }
    position
}
