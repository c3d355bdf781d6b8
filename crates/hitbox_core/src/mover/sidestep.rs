//! A short move across a face that was hit, to where the way ahead is clear.

use glam::{DVec3, Vec3};

use super::{
    level::Obstacle,
    obstacles::{Blocker, Obstacles},
    sweep::{Hit, Sweep},
};
use crate::{Bounds, Side, pair::Pairing, plane::Plane, shape::Placed, tolerance::CAST_MARGIN};

pub(super) struct Sidestep {
    /// The positions from which the way is clear.
    pub(super) to: Plane,
    /// How far that is.
    pub(super) distance: f32,
    /// The normal of the last face that is cleared, which the body then moves along.
    pub(super) onto: DVec3,
}

/// The shortest sidestep towards `way`, within `limit`, after which a body can go on from a hit.
///
/// Each part's box goes clear, since a round part would meet the same edge again at once. For the same reason it clears
/// all of a solid that it has hit on a slant.
pub(super) fn sidestep(
    sweep: &Sweep,
    hit: &Hit,
    way: Side,
    limit: f32,
    obstacles: &Obstacles,
) -> Option<Sidestep> {
    let (side, axis) = (hit.side(), way.axis());
    // Only a body that moves into the face is helped, not one that the face moves into.
    if !side.is_beyond(sweep.here().position[side.axis()], sweep.goal.position[side.axis()]) {
        return None;
    }
    let here = sweep.at(hit).position;
    let body = obstacles.envelope(here);
    let slack = obstacles.with_pair(&body, &hit.obstacle, |pair| pair.slack()).max(body.margin());
    let as_box = |part: &Placed, solid: &Obstacle| {
        if solid.id == hit.obstacle.id && hit.face.plane.is_slanted() {
            Pairing::new(part, None, &Placed::new(Vec3::ZERO, solid.bounds, false), None)
        } else {
            obstacles.level.pairing(part, None, solid.id)
        }
    };
    // A part with no thickness would find a way along a seam.
    let thickened = |part: &Placed, towards: Vec3| {
        let ahead = Vec3::select(part.half().cmpeq(Vec3::ZERO), towards * slack, Vec3::ZERO);
        part.with_extent(Bounds {
            min: part.low.min(part.low + ahead),
            max: part.high.max(part.high + ahead),
        })
    };
    let is_in_the_way = |_: &Obstacles, part: &Placed, solid: &Obstacle| {
        let part = &thickened(part, way.normal());
        solid.faces.sides.contains(side)
            && part.is_in(&solid.bounds)
            && as_box(part, solid).at(part).is_in()
    };
    let (mut probe, mut onto) = (here - side.normal() * CAST_MARGIN * slack, DVec3::ZERO);
    if obstacles.blocker(probe, here, is_in_the_way).is_none() {
        // Corners meet, so the solid is in the way only along the body's heading.
        let mut heading = sweep.goal.position - here;
        (heading[axis], heading[side.axis()]) = (0.0, 0.0);
        probe += heading.normalize_or_zero() * CAST_MARGIN * slack;
    }
    while let Some(Blocker { part, obstacle }) = obstacles.blocker(probe, here, is_in_the_way) {
        let exit = as_box(&part, &obstacle).at(&part).exit(way);
        let exit = exit.filter(|it| way.is_beyond(it.flush(probe.into(), way), probe[axis]));
        let exit = exit.unwrap_or(Plane::beyond(way, part.flush(&obstacle.bounds, way)));
        (probe[axis], onto) = (exit.flush(probe.into(), way), exit.normal);
        // Written so that a limit of NaN allows nothing.
        let is_within_limit = (probe[axis] - here[axis]).abs() <= limit + slack[axis];
        if !is_within_limit {
            return None;
        }
    }
    let distance = (probe[axis] - here[axis]).abs();
    // Nor can such a part go between the face and a solid that abuts it. It starts past the floor that it is on.
    let is_shut_out = || {
        let [first, last] = [slack[axis], distance + 2.0 * slack[axis]].map(|it| way.normal() * it);
        obstacles.parts(here).any(|(number, part)| {
            let (thick, mut any) = (thickened(&part, side.normal()), false);
            let extent =
                Bounds { min: thick.low + first.min(last), max: thick.high + first.max(last) };
            let swept = thick.with_extent(extent);
            obstacles.touching(number, &part, swept.bounds(), |solid| {
                any |= solid.faces.are_all()
                    && obstacles.level.pairing(&swept, None, solid.id).at(&swept).is_in();
            });
            any
        })
    };
    let is_free = distance > 0.0
        && obstacles.stop(here, way, probe[axis]).is_none()
        && !(body.half()[side.axis()] == 0.0 && is_shut_out());
    is_free.then(|| Sidestep { to: Plane::beyond(way, probe[axis]), distance, onto })
}
