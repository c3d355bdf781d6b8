//! A box in the world, and the rounding that keeps it flush.

use bevy::prelude::*;

use super::{depth, depths, face};
use crate::{Bounds, Side};

/// Two faces count as flush within this share of their coordinates: two to four ulps. Less would
/// lose contacts to rounding; more would ignore real overlaps.
const TOLERANCE: f32 = 2.0 * f32::EPSILON;

/// A box, held as the numbers from which its bounds are computed each step. Solvers change
/// `position`, so the bounds that they see are to the bit those that the next step will see.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Placed {
    /// The entity's world translation. A rectangle's z is zero.
    pub(crate) position: Vec3,
    pub(crate) offset: Vec3,
    /// A rectangle's z is `f32::MAX`.
    pub(crate) half: Vec3,
    /// The size of the other numbers that went into `position`, whose rounding it inherits.
    pub(crate) coarseness: Vec3,
}

impl Placed {
    pub(crate) fn new(position: Vec3, size: Vec3, is_rectangle: bool) -> Self {
        let mut placed =
            Self { position, offset: Vec3::ZERO, half: size.abs() * 0.5, coarseness: Vec3::ZERO };
        if is_rectangle {
            (placed.position.z, placed.half.z) = (0.0, f32::MAX);
        }
        placed
    }

    #[inline]
    pub(crate) fn is_rectangle(&self) -> bool {
        self.half.z == f32::MAX
    }

    #[inline]
    pub(crate) fn center(&self) -> Vec3 {
        self.position + self.offset
    }

    #[inline]
    pub(crate) fn bounds(&self) -> Bounds {
        Bounds { min: self.center() - self.half, max: self.center() + self.half }
    }

    #[inline]
    pub(crate) fn at(&self, position: Vec3) -> Self {
        Self { position, ..*self }
    }

    /// The same box with one coordinate of its position replaced.
    #[inline]
    pub(crate) fn with(mut self, axis: usize, coordinate: f32) -> Self {
        self.position[axis] = coordinate;
        self
    }

    /// The tolerance on each axis for faces at about these coordinates. It is below half the
    /// box's size, so that no tolerance can hide the box.
    #[inline]
    pub(crate) fn slack_near(&self, coordinates: Vec3) -> Vec3 {
        let half = if self.is_rectangle() { self.half.with_z(0.0) } else { self.half };
        let size = coordinates.abs() + half + self.offset.abs() + self.coarseness;
        (size * TOLERANCE).min(half * 0.5)
    }

    /// The tolerance on each axis for this box's own faces.
    #[inline]
    pub(crate) fn slack(&self) -> Vec3 {
        self.slack_near(self.center())
    }

    /// Whether the boxes overlap by more than rounding explains.
    pub(crate) fn is_in(&self, other: &Bounds) -> bool {
        depths(&self.bounds(), other).cmpgt(self.slack()).all()
    }

    /// Whether moving along this axis alone could take this box into `other`.
    pub(crate) fn is_in_line_with(&self, other: &Bounds, axis: usize) -> bool {
        let mut overlapping = depths(&self.bounds(), other).cmpgt(self.slack());
        overlapping.set(axis, true);
        overlapping.all()
    }

    /// Whether this box is wholly on one side of `other`, give or take rounding.
    pub(crate) fn is_clear_of(&self, other: &Bounds, side: Side) -> bool {
        depth(&self.bounds(), other, side) <= self.slack()[side.axis()]
    }

    /// The coordinate of `position` at which this box lies flush on one side of `other`.
    pub(crate) fn flush(&self, other: &Bounds, side: Side) -> f32 {
        let (axis, sign) = (side.axis(), side.sign());
        let (face, offset, half) =
            (sign * face(other, side), sign * self.offset[axis], self.half[axis]);
        let mut position = face + half - offset;
        // Round outwards: (16.0 + 0.3) - 0.3 is below 16 in f32.
        let mut nudge = (face + half).abs() * f32::EPSILON / 4.0;
        while position + offset - half < face {
            position = (position + nudge).max(position.next_up());
            nudge = (2.0 * nudge).max(f32::MIN_POSITIVE);
        }
        sign * position + 0.0
    }
}
