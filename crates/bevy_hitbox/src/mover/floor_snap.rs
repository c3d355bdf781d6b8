//! Floors, and `FloorSnap`: a body that ends a little above one moves down onto it.

use bevy::prelude::*;
use hitbox_core::pair::Parting;
use smallvec::SmallVec;

use super::{
    Turn,
    obstacles::{Obstacle, Obstacles},
    slide::Slide,
    step_up,
    step_up::Stance,
    sweep::{Hit, Sweep},
    travel,
    walk::Course,
};
use crate::{Side, store::Walker};

/// The turn at a face that is a floor.
#[inline]
pub(super) fn stand_on(hit: &Hit, obstacles: &Obstacles) -> Turn {
    let part = obstacles.part(hit.obstacle.part, Vec3::ZERO);
    Turn::Stand { floor: hit.plane(), crest: part.flush(&hit.obstacle.bounds, Side::Above) }
}

/// Whether a body is still on the floor that it last met, as most are, and so has nowhere to settle.
#[inline]
pub(super) fn is_flush_on(
    position: Vec3,
    floor: &Obstacle,
    walker: &Walker,
    obstacles: &Obstacles,
) -> bool {
    let part = obstacles.part(floor.part, position);
    if !obstacles.is_shaped(floor) {
        return part.is_flush_on(&floor.bounds, Side::Above);
    }
    obstacles.with_pair(&part, floor, |pair| {
        let Parting { normal, depth } = pair.parting(position.into());
        pair.is_round()
            && walker.is_floor(normal.as_vec3())
            && depth.abs() <= pair.tolerance(normal) / 2.0
    })
}

/// Where a body that has travelled to `end` comes down.
///
/// A floor holds a body up for the rest of its move, though it may have curved away. So the body first has
/// the height back that floors took from it.
#[inline]
pub(super) fn settle(end: Vec3, course: &Course, slide: &Slide, obstacles: &Obstacles) -> Vec3 {
    let Course { walker, is_grounded, rises, .. } = *course;
    let was_held_up =
        slide.barriers.floor.is_some() && (slide.has_shapes || walker.least_rise.is_some());
    let owed = if was_held_up { end.y - slide.wanted.y } else { 0.0 };
    // `max` takes a snap that is NaN for none.
    let depth = owed.max(walker.floor_snap.filter(|_| is_grounded && !rises).unwrap_or(0.0));
    if depth > 0.0 { land(end, depth, course, obstacles).unwrap_or(end) } else { end }
}

/// Where a body lands if it drops by at most `depth`. It slides down the steep faces that stopped its move.
fn land(from: Vec3, depth: f32, course: &Course, obstacles: &Obstacles) -> Option<Vec3> {
    let hull = obstacles.hull(from);
    let lowest = (from.y - depth - 4.0 * hull.slack().element_sum()).max(f32::MIN / 4.0);
    let (goal, heading) = (from.with_y(lowest), (course.goal - course.start).with_y(0.0));
    let sweeps = obstacles.parts(from).map(|(_, part)| Sweep::afterwards(&part, goal));
    let (mut sweeps, mut has_landed) = (SmallVec::<[_; 1]>::from_iter(sweeps), false);
    travel(&mut sweeps, &mut Slide::new([from, goal], Some(1.0)), |sweeps| {
        // A floor is met flush, and nothing lies above it.
        if has_landed && sweeps[0].goal.position.xz() == from.xz() {
            return None;
        }
        let hit = obstacles.first_hit(sweeps)?;
        let support = match course.walker.is_floor(hit.normal()) {
            true => Some(stand_on(&hit, obstacles)),
            false => step_up::at_ledge(
                course.walker,
                &Stance::new([from, goal], false),
                &sweeps[0],
                &hit,
                obstacles,
            ),
        };
        has_landed |= support.is_some();
        let otherwise = if hit.normal().dot(heading) < 0.0 { Turn::Slide } else { Turn::Stop };
        Some((hit, support.unwrap_or(otherwise)))
    });
    has_landed.then_some(sweeps[0].goal.position)
}
