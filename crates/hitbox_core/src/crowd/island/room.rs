//! How far walls, crushers and its own weight let a hitbox be pushed.

use crate::{
    Side,
    crowd::{Member, Scene},
};

/// How far a push may take a member.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Range {
    Any,
    /// Back along its move, or else by its margin.
    Near,
}

/// How near a hitbox can be pushed to a coordinate.
#[inline]
pub(super) fn room(
    first: &Member,
    towards: Side,
    target: f32,
    range: Range,
    leash: f32,
    scene: &dyn Scene,
) -> f32 {
    let (axis, back) = (towards.axis(), towards.opposite());
    let (here, start) = (first.placed.position[axis], first.start[axis]);
    if scene.is_held(first.slot, Some(axis)) {
        return here;
    }
    let target = match range {
        // It gives up its own move, and no more.
        _ if first.weight == f32::INFINITY => back.furthest(target, towards.furthest(here, start)),
        Range::Any => target,
        Range::Near => {
            let near =
                towards.furthest(first.end[axis] + towards.sign() * first.margin / 2.0, start);
            back.furthest(target, towards.furthest(here, near))
        }
    };
    let furthest = towards.furthest(here, first.previous[axis] + towards.sign() * leash);
    let target = back.furthest(target, furthest);
    let is_in_the_open = first.is_whole
        && !first.is_near_wall
        && first.region.contains(&first.placed.with(axis, target).bounds());
    if is_in_the_open { target } else { first.pushed(towards, target, scene)[axis] }
}
