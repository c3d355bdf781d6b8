//! One step, a module for each stage. Data flows from each to the next through [`Step`].

pub(crate) mod broad_phase;
pub(crate) mod narrow_phase;
pub(crate) mod read_transforms;
pub(crate) mod report;
pub(crate) mod resolve;

use bevy::{platform::collections::HashMap, prelude::*};
use fixedbitset::FixedBitSet;

use crate::{CrushEvent, body::Slot, sweep::Route};
use narrow_phase::Meeting;
use report::{contacts::Delivery, crossings::Crossing};

/// What the stages of a step hand on. No step reads what an earlier one left.
#[derive(Resource, Default)]
pub(crate) struct Step {
    /// From the broad phase: pairs whose boxes touch.
    pub(crate) candidates: Vec<[Slot; 2]>,
    /// From the narrow phase: pairs in contact.
    meetings: Vec<Meeting>,
    /// From resolving: the bodies that it moved.
    displaced: FixedBitSet,
    /// From resolving: the paths that bend.
    routes: HashMap<Slot, Route>,
    /// From resolving and reporting: what paths met.
    crossings: Vec<Crossing>,
    /// From reporting: the straight parts of all paths, which are kept until the next step for drawing.
    pub(crate) trails: Vec<[Vec3; 2]>,
    crushes: Vec<CrushEvent>,
    /// From reporting: the events, in order.
    deliveries: Vec<Delivery>,
}
