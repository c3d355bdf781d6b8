//! How far walls, crushers and its own weight let a hitbox be pushed.

use glam::Vec3;

use crate::{
    Side,
    bounds::{greater, lesser},
    crowd::{Member, Scene},
    shape::Placed,
};

/// How far a push may take a member.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Range {
    Any,
    /// Back along its move, or else by its margin.
    Near,
}

/// How near a hitbox can be pushed to a coordinate.
#[inline(always)]
pub(super) fn room(
    first: &Member,
    towards: Side,
    target: f32,
    range: Range,
    leash: f32,
    scene: &dyn Scene,
) -> f32 {
    // Everything is mirrored so that the push goes upwards.
    let (axis, sign) = (towards.axis(), towards.sign());
    let along = |point: Vec3| sign * point[axis];
    let (here, start) = (along(first.placed.position), along(first.start));
    if first.held_axes >> axis & 1 != 0 {
        return first.placed.position[axis];
    }
    let mut furthest = along(first.previous) + leash;
    if first.weight == f32::INFINITY {
        // It gives up its own move, and no more.
        furthest = lesser(furthest, start);
    } else if range == Range::Near {
        furthest = lesser(furthest, greater(along(first.end) + first.margin / 2.0, start));
    }
    let target = sign * lesser(sign * target, greater(furthest, here));
    let (region, Placed { low, high, .. }) = (&first.region, &first.placed);
    let is_in_the_open = !first.is_near_wall
        && region.min[axis] <= target + low[axis]
        && target + high[axis] <= region.max[axis];
    if is_in_the_open { target } else { first.pushed(towards, target, scene)[axis] }
}
