//! A short move across a face that was hit, to where the way ahead is clear.

use bevy::prelude::*;
use hitbox_core::shape::placed::Placed;

use super::{
    obstacles::{Blocker, Obstacle, Obstacles},
    sweep::{Hit, Sweep},
};
use crate::{Side, store::BodyId};

#[derive(Clone, Copy)]
pub(crate) struct Sidestep {
    pub(super) way: Side,
    /// The position's coordinate on that axis.
    pub(super) to: f32,
}

/// The shortest sidestep towards `way`, within `limit`, after which a body can go on from a hit.
pub(super) fn sidestep(
    sweep: &Sweep,
    hit: &Hit,
    way: Side,
    limit: f32,
    obstacles: &Obstacles,
) -> Option<Sidestep> {
    let side = hit.side;
    // Only a body that moves into the face is helped, not one that the face moves into.
    if !side.is_beyond(sweep.here().position[side.axis()], sweep.goal.position[side.axis()]) {
        return None;
    }
    sidestep_from(sweep.at(hit).position, side, way, limit, Some(hit.obstacle.id), obstacles)
}

/// The same for a body that is flush on one `side` of what is in its way. It goes clear of the bounds of
/// boxes and of the solid that it has `hit`, since a round body would otherwise meet them again at once.
pub(super) fn sidestep_from(
    here: Vec3,
    side: Side,
    way: Side,
    limit: f32,
    hit: Option<BodyId>,
    obstacles: &Obstacles,
) -> Option<Sidestep> {
    let (axis, slack) = (way.axis(), obstacles.hull(here).slack());
    let is_as_box = |solid: &Obstacle| !solid.has_outline || hit == Some(solid.id);
    let is_in_the_way = |obstacles: &Obstacles, part: &Placed, solid: &Obstacle| {
        solid.faces.include(side)
            && part.is_in(&solid.bounds)
            && (is_as_box(solid) || obstacles.is_in(part, solid))
    };
    let mut probe = here - side.normal() * 4.0 * slack;
    while let Some(Blocker { part, obstacle }) = obstacles.blocker(probe, here, is_in_the_way) {
        let flush = obstacles.flush(&part, &obstacle, way);
        let is_exact = !is_as_box(&obstacle) && way.is_beyond(flush, probe[axis]);
        probe[axis] = if is_exact { flush } else { part.flush(&obstacle.bounds, way) };
        // Written so that a limit of NaN allows nothing.
        let is_within_limit = (probe[axis] - here[axis]).abs() <= limit + slack[axis];
        if !is_within_limit {
            return None;
        }
    }
    let to = probe[axis];
    (to != here[axis] && obstacles.advance(here, way, to).1.is_none())
        .then_some(Sidestep { way, to })
}
