//! How far walls, crushers and its own weight let a hitbox be pushed.

use bevy::prelude::*;

use super::Scene;
use crate::{Side, mover::step_up::push_along, step::separate::member::Member};

/// How far a push may take a member.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Range {
    Any,
    /// Back along its move, or else by its margin.
    Near,
}

/// How near a hitbox can be pushed to a coordinate.
#[inline]
pub(super) fn room(first: &Member, towards: Side, target: f32, range: Range, scene: Scene) -> f32 {
    let (axis, back) = (towards.axis(), towards.opposite());
    let (here, start) = (first.placed.position[axis], first.start[axis]);
    if !scene.pressed.is_empty()
        && scene.pressed.is_held(scene.store.body(first.slot).entity(), axis)
    {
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
    let is_in_the_open = first.is_whole
        && !first.is_near_wall
        && first.region.contains(&first.placed.with(axis, target).bounds());
    if is_in_the_open { target } else { pushed(first, towards, target, scene)[axis] }
}

/// Where a push towards a coordinate takes a hitbox among the immovable solids.
pub(super) fn pushed(first: &Member, towards: Side, target: f32, scene: Scene) -> Vec3 {
    let body = scene.store.body(first.slot);
    let (obstacles, walker) = (scene.moved.immovables.obstacles_of(body), body.walker());
    push_along(first.placed.position, towards, target, walker.expect("it is dynamic"), &obstacles)
}
