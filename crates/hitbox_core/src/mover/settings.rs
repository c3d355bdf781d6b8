//! The help that a body asks for.

use glam::DVec3;

use crate::{tolerance::NEARLY_SQUARE, up::Up};

/// How a body moves. By default it only slides.
#[derive(Clone, Copy, Debug, Default)]
pub struct Settings {
    /// Its up.
    pub up: Up,
    /// If it walks: the least dot product of a floor's normal with up.
    pub min_floor_dot: Option<f32>,
    /// How far it follows a floor down.
    pub floor_snap: Option<f32>,
    /// The highest ledge that it climbs.
    pub step_up: Option<f32>,
    /// How far it goes round a corner that it clips as it rises.
    pub corner_nudge: Option<f32>,
    /// How far it goes round a corner that it clips in any direction.
    pub corner_forgiveness: Option<f32>,
}

impl Settings {
    /// Whether a face with this outward normal is a floor to it.
    #[inline]
    pub fn is_floor(&self, normal: impl Into<DVec3>) -> bool {
        let normal = normal.into();
        let least =
            self.min_floor_dot.unwrap_or_else(|| self.up.level(normal).abs().max_element() as f32);
        self.up.height(normal) as f32 >= least
    }

    /// Whether a face with this outward normal leans back enough to bear any weight.
    #[inline]
    pub fn can_bear(&self, normal: impl Into<DVec3>) -> bool {
        self.up.height(normal) > NEARLY_SQUARE
    }

    /// Whether it keeps its pace on floors, and does not slide down them.
    #[inline]
    pub fn walks(&self) -> bool {
        self.min_floor_dot.is_some()
    }
}
