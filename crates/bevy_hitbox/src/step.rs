//! One step, a module for each stage. Data flows from each to the next through [`Step`].

pub(crate) mod broad_phase;
pub(crate) mod narrow_phase;
mod pile_up;
pub(crate) mod read_transforms;
pub(crate) mod report;
pub(crate) mod resolve;

use bevy::prelude::*;

use crate::{CrushEvent, body::Slot, parallel::Helpers, sweep::Route};
use narrow_phase::Meeting;
use report::{contacts::Delivery, crossings::Crossing};

/// Empties a buffer for the next step. The room for a burst, as when a level is spawned, is given back.
pub(crate) fn recycle<T>(buffer: &mut Vec<T>) {
    let used = buffer.len();
    buffer.clear();
    if buffer.capacity() > 4 * used + 4096 {
        buffer.shrink_to(2 * used);
    }
}

/// What the stages of a step hand on. Nothing here has to be rolled back.
#[derive(Resource, Default)]
pub(crate) struct Step {
    /// From the broad phase: pairs whose boxes touch.
    candidates: Vec<[Slot; 2]>,
    /// How many there were before anything was pushed.
    pub(crate) candidate_count: usize,
    /// From the narrow phase: bodies in contact. Those that have not changed are kept from step to
    /// step, and come before `first_fresh`.
    meetings: Vec<Meeting>,
    first_fresh: usize,
    judges: Helpers<Vec<Meeting>>,
    /// From resolving: the paths that bend, by slot.
    routes: Vec<(Slot, Route)>,
    /// From resolving and reporting: what paths met.
    crossings: Vec<Crossing>,
    /// From reporting: the straight parts of all paths, which are kept until the next step for drawing.
    pub(crate) trails: Vec<[Vec3; 2]>,
    crushes: Vec<CrushEvent>,
    /// From reporting: the events, in order.
    deliveries: Vec<Delivery>,
    /// From reporting: whether anything has changed in this step.
    is_eventful: bool,
    has_warned_of_pile_up: bool,
}
