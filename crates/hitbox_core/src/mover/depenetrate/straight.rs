//! The way out for a body that is too deep for a search: along the axis on which that is shortest.

use glam::Vec3;

use crate::{Side, mover::obstacles::Obstacles};

/// A way that has passed this many obstacles leaves the whole of each grid or mesh that is still in it.
const MOST_PASSED: usize = 1 << 13;

/// Up wins a tie. A body that `keeps_side` goes through a polyline or a mesh only if it has no other way.
pub(super) fn way_out(start: Vec3, up: Side, keeps_side: bool, obstacles: &Obstacles) -> Vec3 {
    let (mut best, mut within) = (None, f32::INFINITY);
    let others =
        Side::usable(obstacles.envelope(start).is_rectangle()).iter().filter(|&&side| side != up);
    for &side in [up].iter().chain(others) {
        let is_allowed = |&end: &Vec3| !keeps_side || !obstacles.center_crosses_sheet(start, end);
        if let Some(end) = towards(side, start, within, obstacles).filter(is_allowed) {
            (best, within) = (Some(end), (end - start).abs().max_element());
        }
    }
    best.unwrap_or_else(|| if keeps_side { way_out(start, up, false, obstacles) } else { start })
}

/// The first free position towards a side, if that is nearer than `within`.
fn towards(side: Side, start: Vec3, within: f32, obstacles: &Obstacles) -> Option<Vec3> {
    let (axis, mut position, mut passed) = (side.axis(), start, 0);
    loop {
        let (mut next, is_long) = (None, passed >= MOST_PASSED);
        for (slot, part) in obstacles.parts(position) {
            obstacles.touching(slot, &part.at(start), part.bounds(), |obstacle| {
                passed += 1;
                if !obstacles.is_in(&part, obstacle) {
                    return;
                }
                let flush = match obstacles.flush(&part, obstacle, side) {
                    _ if is_long => part.flush(&obstacles.level.whole(obstacle.id.slot), side),
                    flush if side.is_beyond(flush, position[axis]) => flush,
                    _ => part.flush(&obstacle.bounds, side),
                };
                next = Some(side.furthest(flush, next.unwrap_or(flush)));
            });
        }
        let Some(next) = next else { return Some(position) };
        let least = side.furthest(position[axis].next_up(), position[axis].next_down());
        position[axis] = side.furthest(next, least);
        if (position[axis] - start[axis]).abs() >= within
            || !obstacles.envelope(position).is_finite()
        {
            return None;
        }
    }
}
