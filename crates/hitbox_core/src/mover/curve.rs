//! Keeps a body that slides along a curve in contact with it.
//!
//! A slide follows the plane that was hit, and a curve bends away from that plane. So the part of the move that the plane
//! took is made again from the end of the slide, as far as the surface.

use glam::{DVec3, Vec3};
use smallvec::SmallVec;

use super::{
    barriers::Barrier, level::Obstacle, obstacles::Obstacles, slide::Slide, sweep::Hit,
    travel::sweeps_afterwards,
};
use crate::{
    pair::Resting,
    plane::is_slanted,
    tolerance::{ALONG_WEDGE, CAST_MARGIN, NEARLY_SQUARE},
};

/// Following one curve can take a body off another. Each round squares the gap that is left.
const MOST_ROUNDS: usize = 8;

/// The solids that a body has slid along and whose surfaces may bend, each with the normal at which it was met.
pub(super) type Bends = SmallVec<[(Obstacle, DVec3); 2]>;

/// Where a body that has slid to `end` is back on the surfaces that it has not gone round. If it `may_pass` through
/// solids, it goes only onto those that it has met already.
pub(super) fn follow(
    mut end: Vec3,
    mut bends: Bends,
    may_pass: bool,
    slide: &Slide,
    obstacles: &Obstacles,
) -> Vec3 {
    let mut followed = None;
    for _ in 0..MOST_ROUNDS {
        let touches = |(obstacle, _): &(Obstacle, DVec3)| {
            let (part, resting) =
                (obstacles.part(obstacle.part, end), Resting::on(obstacle.faces.sides));
            obstacles.with_pair(&part, obstacle, |pair| pair.touch(resting)).is_some()
        };
        if bends.iter().all(touches) {
            break;
        }
        // It has left one surface. It keeps to the flat ones that it still touches, and is let off the round ones.
        let mut left: Bends;
        (bends, left) =
            bends.into_iter().partition(|bend| !is_round(bend, end, obstacles) && touches(bend));
        let slide = followed.get_or_insert_with(|| slide.clone());
        // A body that has gone past the end of a face is still held back by it, as it would be if no other curved.
        left.retain(|bend| {
            let mut released = slide.clone();
            released.barriers.remove_walls(bend.1);
            is_round(bend, end, obstacles)
                || next_hit(end, &released, obstacles).is_some_and(|(hit, _)| {
                    goes_on_to(bend, &hit, (end, slide.length()), obstacles)
                })
        });
        left.iter().for_each(|&(_, normal)| slide.barriers.remove_walls(normal));
        // It stays at the last face that it meets, and three leave it no way on.
        let (mut position, mut is_on_curve) = (end, false);
        for _ in 0..3 {
            let Some((hit, there)) = next_hit(position, slide, obstacles) else { break };
            if may_pass
                && !left.iter().chain(&bends).any(|(it, _)| it.id.slot == hit.obstacle.id.slot)
            {
                return end;
            }
            is_on_curve |=
                left.iter().any(|bend| goes_on_to(bend, &hit, (end, slide.length()), obstacles));
            slide.add_wall(Barrier::resting(hit.face.plane), there);
            // No cast checks this, so it may only round. A body that is behind one of its planes would go further.
            let rounding = ALONG_WEDGE * f64::from(obstacles.envelope(end).slack().max_element());
            match slide.barriers.nearest_position(there, None) {
                Some(next) if there.distance(next.into()) > rounding => return end,
                next => position = next.unwrap_or(position),
            }
            bends.push((hit.obstacle, hit.face.plane.normal));
        }
        if !is_on_curve {
            break;
        }
        end = position;
    }
    end
}

/// What the body hits on its way from a position to its goal, and where it is then.
fn next_hit(from: Vec3, slide: &Slide, obstacles: &Obstacles) -> Option<(Hit, DVec3)> {
    let sweeps =
        sweeps_afterwards(from, slide.goal_from(from).filter(|&goal| goal != from)?, obstacles);
    obstacles.first_hit(&sweeps).map(|hit| (hit, sweeps[0].position_at(hit.face.time)))
}

/// Whether a hit is on the same curve as a face that the body has left, after sliding some `length` to a position. A face that is
/// square to that one lies beyond a corner, and so does one that is further off than their angle explains. So does another
/// solid, after an upright face such as a box has.
fn goes_on_to(
    bend @ (obstacle, normal): &(Obstacle, DVec3),
    hit: &Hit,
    (position, length): (Vec3, f64),
    obstacles: &Obstacles,
) -> bool {
    let (next, part) = (hit.face.plane, obstacles.part(obstacle.part, position));
    let furthest = length * next.normal.distance(*normal)
        + f64::from(CAST_MARGIN * part.slack().max_element());
    let is_curved = || is_slanted(*normal) || is_round(bend, position, obstacles);
    next.normal != *normal
        && next.normal.dot(*normal) > NEARLY_SQUARE
        && -next.depth(position.into()) <= furthest
        && (obstacle.id.slot == hit.obstacle.id.slot || is_curved())
}

fn is_round((obstacle, _): &(Obstacle, DVec3), position: Vec3, obstacles: &Obstacles) -> bool {
    obstacles.with_pair(&obstacles.part(obstacle.part, position), obstacle, |pair| pair.is_round())
}
