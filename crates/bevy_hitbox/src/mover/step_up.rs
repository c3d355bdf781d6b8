//! `StepUp`: a standing body that walks into a low ledge goes on from the top of it.

use super::{
    obstacles::Obstacles,
    sidestep::{Sidestep, sidestep},
    sweep::{Hit, Sweep},
};
use crate::{Side, store::Walker};

pub(super) fn onto_ledge(
    walker: &Walker,
    sweep: &Sweep,
    hit: &Hit,
    obstacles: &Obstacles,
) -> Option<Sidestep> {
    sidestep(sweep, hit, Side::Above, walker.step_up?, obstacles)
}
