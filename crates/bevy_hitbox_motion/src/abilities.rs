//! Each ability is a component for a [`Character`](crate::Character), with a system.

pub(crate) mod air_jumps;
pub(crate) mod climb;
pub(crate) mod crouch;
pub(crate) mod dash;
pub(crate) mod drop_down;
pub(crate) mod ledge_grab;
pub(crate) mod swim;
pub(crate) mod wall_jump;
pub(crate) mod wall_slide;

/// A heading counts as up, down or towards something from this length. Less would make a stick that is a little off do so.
const MEANT: f32 = 0.5;
