//! What a body is asked to do.

use glam::Vec3;

use super::settings::Settings;

/// What kind of move it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Move {
    /// Along a path, among solids that move at the same time.
    Walk,
    /// With no path. The body only leaves what it lands in, and not by the side that is far from its start.
    Jump,
    /// Along a path, once all solids have moved. A body that starts inside a solid may move out of it, but is not pushed out.
    Push,
}

/// The way that a body is to go.
#[derive(Clone, Copy)]
pub struct Course<'a> {
    /// What kind of move it is.
    pub kind: Move,
    /// Its position at the start.
    pub start: Vec3,
    /// Its position at the end, if nothing is in the way.
    pub goal: Vec3,
    /// The help that it asks for.
    pub settings: &'a Settings,
    /// Whether it starts on a floor.
    pub is_grounded: bool,
    /// Whether its own move, carry aside, goes up.
    pub rises: bool,
}
