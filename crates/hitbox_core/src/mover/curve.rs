//! Keeps a body that slides along a curve in contact with it.
//!
//! A slide follows the plane that was hit, and a curve bends away from that plane. So the part of the move that the plane
//! took is made again from the end of the slide, as far as the surface.

use glam::Vec3;

use super::{
    barriers::Barrier, level::Mobility, obstacles::Obstacles, slide::Slide, sweep::Hit,
    travel::sweeps_afterwards,
};
use crate::pair::Resting;

/// Where a body that has slid from a `hit` to `end` is back on the surface. There is no such place if it is on the
/// surface already, or has gone round a corner.
pub(super) fn follow(
    end: Vec3,
    hit: &Hit,
    slide: &mut Slide,
    obstacles: &Obstacles,
) -> Option<Vec3> {
    let (part, normal) = (obstacles.part(hit.obstacle.part, end), hit.face.plane.normal);
    let resting = Resting::on(hit.obstacle.faces.sides);
    if obstacles.with_pair(&part, &hit.obstacle, |pair| pair.touch(resting)).is_some() {
        return None;
    }
    let goal = slide.goal_without(normal, end).filter(|&goal| goal != end)?;
    let sweeps = sweeps_afterwards(end, goal, obstacles);
    let next =
        obstacles.first_hit(&sweeps).filter(|it| it.obstacle.mobility != Mobility::Trigger)?;
    let next_normal = next.face.plane.normal;
    if next_normal == normal || next_normal.dot(normal) <= 0.0 {
        return None;
    }
    let there = sweeps[0].position_at(next.face.time);
    slide.barriers.remove_walls(normal);
    slide.add_wall(Barrier::resting(next.face.plane), there);
    slide.barriers.nearest_position(there, None)
}
