//! The order of two boxes on an axis.

use std::hint::select_unpredictable;

use crate::{bounds::greater, shape::flush_beyond};

/// A part of one hitbox that must stay below a part of another.
#[derive(Clone, Copy, Default)]
pub(in crate::crowd) struct Constraint {
    pub(in crate::crowd) low: u32,
    pub(in crate::crowd) high: u32,
    /// The facing sides of the two parts, each from its own hitbox's position.
    pub(in crate::crowd) top: f32,
    pub(in crate::crowd) bottom: f32,
}

impl Constraint {
    #[inline]
    pub(super) fn overlaps(&self, low: f32, high: f32) -> bool {
        high + self.bottom < low + self.top
    }

    /// Whether the two are flush, but for the rounding of positions that were worked out `from` others.
    pub(super) fn is_tight(&self, [low, high]: [f32; 2], from: [f32; 2]) -> bool {
        let size: f32 =
            [low, high, from[0], from[1], self.top, self.bottom].map(f32::abs).iter().sum();
        (high + self.bottom) - (low + self.top) <= 4.0 * f32::EPSILON * size
    }

    /// The position at which the higher is flush with the lower.
    #[inline]
    fn above(&self, low: f32) -> f32 {
        flush_beyond(low + self.top, self.bottom)
    }

    #[inline]
    fn below(&self, high: f32) -> f32 {
        0.0 - flush_beyond(-(high + self.bottom), -self.top)
    }

    /// The same or up to two ulps further, with no branch.
    #[inline]
    pub(super) fn about_above(&self, low: f32) -> f32 {
        about_flush(low + self.top, self.bottom)
    }

    #[inline]
    pub(super) fn about_below(&self, high: f32) -> f32 {
        0.0 - about_flush(-(high + self.bottom), -self.top)
    }

    /// Where the higher goes to clear the lower. If it is clear, it keeps its bits.
    #[inline]
    pub(super) fn raise(&self, low: f32, high: f32) -> f32 {
        if self.overlaps(low, high) { self.above(low) } else { high }
    }

    #[inline]
    pub(super) fn lower(&self, low: f32, high: f32) -> f32 {
        if self.overlaps(low, high) { self.below(high) } else { low }
    }
}

#[inline]
fn about_flush(face: f32, offset: f32) -> f32 {
    let position = face - offset;
    let rounding = greater(position.abs(), face.abs()) * f32::EPSILON;
    position + select_unpredictable(position + offset < face, rounding, 0.0)
}
