//! Keeps a body that slides along a curve in contact with it.
//!
//! A slide follows the plane that was hit, and a curve bends away from that plane. So the part of the move that the plane
//! took is made again from the end of the slide, as far as the surface.

use glam::{DVec3, Vec3};
use smallvec::SmallVec;

use super::{
    barriers::Barrier,
    level::{Mobility, Obstacle},
    obstacles::Obstacles,
    slide::Slide,
    travel::sweeps_afterwards,
};
use crate::pair::Resting;

/// Following one curve can take a body off another. Each round squares the gap that is left.
const MOST_ROUNDS: usize = 8;

/// The solids that a body has slid along and whose surfaces may bend, each with the normal at which it was met.
pub(super) type Bends = SmallVec<[(Obstacle, DVec3); 2]>;

/// Where a body that has slid to `end` is back on the surfaces that it has not gone round.
pub(super) fn follow(
    mut end: Vec3,
    bends: &mut Bends,
    slide: &mut Slide,
    obstacles: &Obstacles,
) -> Vec3 {
    for _ in 0..MOST_ROUNDS {
        let has_left = |(obstacle, _): &(Obstacle, DVec3)| {
            let resting = Resting::on(obstacle.faces.sides);
            obstacles
                .with_pair(&obstacles.part(obstacle.part, end), obstacle, |pair| {
                    pair.touch(resting)
                })
                .is_none()
        };
        let Some(index) = bends.iter().position(has_left) else { break };
        let (_, normal) = bends.remove(index);
        if let Some((position, bend)) = close_in(end, normal, slide, obstacles) {
            end = position;
            bends.push(bend);
        }
    }
    end
}

/// Where the body meets the surface again without the wall that has a normal, and what it meets there.
fn close_in(
    from: Vec3,
    normal: DVec3,
    slide: &mut Slide,
    obstacles: &Obstacles,
) -> Option<(Vec3, (Obstacle, DVec3))> {
    let goal = slide.goal_without(normal, from).filter(|&goal| goal != from)?;
    let sweeps = sweeps_afterwards(from, goal, obstacles);
    let hit =
        obstacles.first_hit(&sweeps).filter(|it| it.obstacle.mobility != Mobility::Trigger)?;
    let (plane, there) = (hit.face.plane, sweeps[0].position_at(hit.face.time));
    // A face that is parallel to the first, or square to it, lies beyond a corner.
    if plane.normal == normal || plane.normal.dot(normal) <= 0.0 {
        return None;
    }
    slide.barriers.remove_walls(normal);
    slide.add_wall(Barrier::resting(plane), there);
    Some((slide.barriers.nearest_position(there, None)?, (hit.obstacle, plane.normal)))
}
