//! A short move across a face that was hit, to where the way ahead is clear.

use glam::{DVec3, Vec3};

use super::{
    level::Obstacle,
    obstacles::{Blocker, Obstacles},
    sweep::{Hit, Sweep},
};
use crate::{
    Bounds, Side,
    pair::{Pairing, Penetration},
    plane::{Plane, is_slanted},
    shape::Placed,
    tolerance::{CAST_MARGIN, NEARLY_SQUARE},
};

#[derive(Clone, Copy)]
pub(super) struct Sidestep {
    /// The positions from which the way is clear.
    pub(super) to: Plane,
    /// How far the body first backs off from the faces along its way that lean in a little.
    pub(super) aside: DVec3,
    /// How far that is.
    pub(super) distance: f32,
    /// The normal of the last face that is cleared, which the body then moves along.
    pub(super) onto: DVec3,
}

/// How far the way ahead must be clear after a sidestep of at most `limit`, if the body has so much of its move left. Any less
/// could be gained from a face that only slopes away a little.
pub(super) fn clearance(limit: f32, rest: f32) -> f32 {
    rest.min(NEARLY_SQUARE as f32 * limit)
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
    // The obstacles are where they end, so the body is taken along with the one that it has hit.
    let here = obstacles.beside(sweep, hit).position;
    let body = obstacles.envelope(here);
    let slack = obstacles.with_pair(&body, &hit.obstacle, |pair| pair.slack()).max(body.margin());
    let as_box = |part: &Placed, solid: &Obstacle| {
        if solid.id == hit.obstacle.id && !hit.face.plane.is_nearly_square() {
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
    // One that slides along a floor is level with the foot of the wall that it has hit, and would not be in that.
    let (middle, Bounds { min, max }) = (body.center(), hit.obstacle.bounds);
    let mut inwards =
        Vec3::from((middle - slack).cmple(min)) - Vec3::from((middle + slack).cmpge(max));
    (inwards[axis], inwards[side.axis()]) = (way.sign(), 0.0);
    let is_in_the_way = |_: &Obstacles, part: &Placed, solid: &Obstacle| {
        let part = &thickened(part, inwards);
        if !solid.faces.sides.contains(side) || !part.is_in(&solid.bounds) {
            return false;
        }
        let pairing = as_box(part, solid);
        let pair = pairing.at(part);
        // The probe sinks a little into a face that runs nearly, but not quite, along its way.
        let is_beside = || {
            let Penetration { normal, depth } = pair.penetration();
            (is_slanted(normal) || !pair.is_face_of_solid(normal))
                && normal[axis].abs().max(normal[side.axis()].abs()) < NEARLY_SQUARE
                && depth
                    < NEARLY_SQUARE
                        * f64::from(part.position.distance(here) + part.half().min_element())
        };
        pair.is_in() && !is_beside()
    };
    let depth = (CAST_MARGIN * slack[side.axis()])
        .max(clearance(limit, (sweep.goal.position - here)[side.axis()].abs()));
    let (mut probe, mut onto) = (here - side.normal() * depth, DVec3::ZERO);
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
    if distance == 0.0 || body.half()[side.axis()] == 0.0 && is_shut_out() {
        return None;
    }
    let stop = |aside: DVec3| {
        let stop = obstacles.stop(here + aside.as_vec3(), way, probe[axis])?;
        Some((stop.normal, f64::from((probe[axis] - stop.coordinate).abs())))
    };
    let aside = room_along(way.normal().into(), slack.max_element(), stop)?;
    Some(Sidestep { to: Plane::beyond(way, probe[axis]), aside, distance, onto })
}

/// How far a body must back off from the faces beside it to go some way in a direction. There is no room if a face is really
/// in the way. `stop` is given such a shift, and returns the normal of what then stops the body and how far that falls short.
pub(super) fn room_along(
    direction: DVec3,
    slack: f32,
    stop: impl Fn(DVec3) -> Option<(DVec3, f64)>,
) -> Option<DVec3> {
    let mut aside = DVec3::ZERO;
    // Once for each of three faces, and once to find that it is enough.
    for _ in 0..4 {
        let Some((normal, shortfall)) = stop(aside) else { return Some(aside) };
        let closing = -normal.dot(direction);
        if closing > NEARLY_SQUARE {
            break;
        }
        aside +=
            normal.reject_from_normalized(direction) * (closing * shortfall + f64::from(slack));
    }
    None
}
