//! The help that a body asks for.

use glam::{DVec3, Vec3};

use crate::{Bounds, tolerance::NEARLY_SQUARE, up::Up};

/// How a body moves. By default it only slides.
#[derive(Clone, Copy, Debug)]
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

impl Default for Settings {
    fn default() -> Self {
        Self::NONE
    }
}

impl Settings {
    /// Those of a body that asks for no help.
    pub const NONE: Self = Self {
        up: Up::Y,
        min_floor_dot: None,
        floor_snap: None,
        step_up: None,
        corner_nudge: None,
        corner_forgiveness: None,
    };

    /// Whether a face with this outward normal is a floor to it.
    #[inline]
    pub fn is_floor(&self, normal: impl Into<DVec3>) -> bool {
        let normal = normal.into();
        let least = self.min_floor_dot.unwrap_or_else(|| self.up.most_across(normal) as f32);
        self.up.height(normal) as f32 >= least
    }

    /// Whether a face with this outward normal leans back enough to bear any weight.
    #[inline]
    pub fn can_bear(&self, normal: impl Into<DVec3>) -> bool {
        self.up.height(normal) > NEARLY_SQUARE
    }

    /// Whether it may get help at an upright face, which is a floor or else is not.
    #[inline]
    pub(super) fn may_help_at(&self, is_floor: bool) -> bool {
        let steps_up = self.step_up.is_some() && !(is_floor && self.walks());
        let forgives = self.corner_forgiveness.is_some() && !(is_floor && self.walks());
        steps_up || forgives || self.corner_nudge.is_some() && !is_floor
    }

    /// The region in which a move that passes through some bounds can meet floors that rise and fall.
    #[inline(always)]
    pub fn with_room_for_floors(&self, way: Bounds, by: Vec3) -> Bounds {
        let up = self.up.vector().as_vec3();
        let run = (by - up * up.dot(by)).abs().element_sum();
        let [top, bottom] =
            [run, -run - self.floor_snap.unwrap_or(0.0).max(0.0)].map(|it| up * it.max(f32::MIN));
        Bounds {
            min: (way.min + top.min(bottom)).max(Vec3::MIN),
            max: (way.max + top.max(bottom)).min(Vec3::MAX),
        }
    }

    /// How far help can take a body from its line, on each axis.
    pub fn reach_of_help(&self) -> Vec3 {
        // A limit that is NaN gives no help.
        let limit = |it: Option<f32>| it.filter(|&it| it > 0.0).unwrap_or(0.0).min(f32::MAX);
        let up = self.up.vector().abs().as_vec3();
        let across =
            Vec3::select(up.cmpeq(Vec3::ONE), Vec3::ZERO, Vec3::splat(limit(self.corner_nudge)));
        let upright = up * limit(self.step_up).max(limit(self.floor_snap));
        across.max(upright).max(Vec3::splat(limit(self.corner_forgiveness)))
    }

    /// Whether it keeps its pace on floors, and does not slide down them.
    #[inline]
    pub fn walks(&self) -> bool {
        self.min_floor_dot.is_some()
    }
}
