//! A body that clips a corner goes on from beside it.

use super::{
    obstacles::Obstacles,
    settings::Settings,
    sidestep::{Sidestep, sidestep},
    sweep::{Hit, Sweep},
};
use crate::{Side, bounds::ordered};

/// A forgiven body is moved against its own motion if it heads into the face this many times as fast.
const HEAD_ON: f32 = 2.0;

/// The shortest way round, if the body asks for one at this face.
#[inline]
pub(super) fn round_corner(
    settings: &Settings,
    sweep: &Sweep,
    hit: &Hit,
    obstacles: &Obstacles,
) -> Option<Sidestep> {
    let side = hit.side();
    let nudge = settings.corner_nudge.filter(|_| side == settings.up.side().opposite());
    if nudge.is_none() && settings.corner_forgiveness.is_none() {
        return None;
    }
    let here = sweep.at(hit).position;
    let rest = sweep.goal.position - here;
    let step = |way: Side| {
        let (along, into) = (rest.dot(way.normal()), -rest.dot(side.normal()));
        let limits = [
            nudge.filter(|_| along >= 0.0),
            settings.corner_forgiveness.filter(|_| -along * HEAD_ON <= into),
        ];
        sidestep(sweep, hit, way, limits.into_iter().flatten().reduce(f32::max)?, obstacles)
    };
    let across =
        Side::usable(sweep.goal.is_rectangle()).iter().filter(|way| way.axis() != side.axis());
    across.filter_map(|&way| step(way)).min_by_key(|it| ordered(it.distance))
}
