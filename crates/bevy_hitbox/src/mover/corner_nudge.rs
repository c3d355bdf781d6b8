//! `CornerNudge`: a rising body that clips a corner goes on from beside it.

use super::{
    obstacles::Obstacles,
    sidestep::{Sidestep, sidestep},
    sweep::{Hit, Sweep},
};
use crate::{Side, geometry::ordered, store::Walker};

/// The shortest way round that is not against the body's own sideways motion.
pub(super) fn round_corner(
    walker: &Walker,
    sweep: &Sweep,
    hit: &Hit,
    obstacles: &Obstacles,
) -> Option<Sidestep> {
    let (limit, here, goal) = (walker.corner_nudge?, sweep.at(hit).position, sweep.goal.position);
    let sideways = Side::usable(sweep.goal.is_rectangle())[2..].iter().copied();
    sideways
        .filter(|way| !way.is_beyond(here[way.axis()], goal[way.axis()]))
        .filter_map(|way| sidestep(sweep, hit, way, limit, obstacles))
        .min_by_key(|Sidestep { way, to }| ordered((to - here[way.axis()]).abs()))
}
