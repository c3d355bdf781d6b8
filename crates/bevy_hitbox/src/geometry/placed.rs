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
    /// The corners, from `position`. A rectangle's z runs from `f32::MIN` to `f32::MAX`.
    pub(crate) low: Vec3,
    pub(crate) high: Vec3,
    /// The size of the other numbers that went into `position`, whose rounding it inherits.
    pub(crate) coarseness: Vec3,
}

impl Placed {
    #[inline]
    pub(crate) fn new(position: Vec3, around: Bounds, is_rectangle: bool) -> Self {
        let Bounds { min: low, max: high } =
            if is_rectangle { around.to_rectangle() } else { around };
        let position = if is_rectangle { position.with_z(0.0) } else { position };
        Self { position, low, high, coarseness: Vec3::ZERO }
    }

    #[inline]
    pub(crate) fn is_rectangle(&self) -> bool {
        self.high.z == f32::MAX
    }

    /// From `position` to the centre.
    #[inline]
    pub(crate) fn offset(&self) -> Vec3 {
        self.low * 0.5 + self.high * 0.5
    }

    #[inline]
    pub(crate) fn half(&self) -> Vec3 {
        self.high * 0.5 - self.low * 0.5
    }

    #[inline]
    pub(crate) fn center(&self) -> Vec3 {
        self.position + self.offset()
    }

    #[inline]
    pub(crate) fn bounds(&self) -> Bounds {
        Bounds { min: self.position + self.low, max: self.position + self.high }
    }

    /// The box around two that share a position.
    pub(crate) fn union(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high), ..self }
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
        let [low, high, coordinates, coarseness] =
            [self.low, self.high, coordinates, self.coarseness].map(Vec3A::from);
        let size = coordinates.abs() + low.abs().max(high.abs()) + coarseness;
        let slack = Vec3::from((size * TOLERANCE).min(high * 0.25 - low * 0.25));
        if self.is_rectangle() { slack.with_z(0.0) } else { slack }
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
        let reach = if side.is_positive() { self.low[axis] } else { -self.high[axis] };
        let face = sign * face(other, side);
        let mut position = face - reach;
        // Round outwards: (16.0 + 0.3) - 0.3 is below 16 in f32.
        while position + reach < face {
            position = position.next_up();
        }
        sign * position + 0.0
    }
}
