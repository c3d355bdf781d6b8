//! A box in the world, and the rounding that keeps it flush.

use glam::{BVec3A, Vec3, Vec3A, Vec3Swizzles};

use crate::{
    Bounds, Side,
    bounds::{depth, depths, face},
    path::Exact,
    tolerance::SLACK,
};

/// A box, held as the numbers from which its bounds are computed each step. Solvers change
/// `position`, so the bounds that they see are to the bit those that the next step will see.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Placed {
    /// The entity's world translation. A rectangle's z is zero.
    pub position: Vec3,
    /// The lowest corner, from `position`. A rectangle's z runs from `f32::MIN` to `f32::MAX`.
    pub low: Vec3,
    /// The highest corner, from `position`.
    pub high: Vec3,
    /// The size of the other numbers that went into `position`, whose rounding it inherits.
    pub coarseness: Vec3,
}

impl Placed {
    /// A box with these corners `around` a position.
    #[inline]
    pub fn new(position: Vec3, around: Bounds, is_rectangle: bool) -> Self {
        let Bounds { min: low, max: high } =
            if is_rectangle { around.to_rectangle() } else { around };
        let position = if is_rectangle { position.with_z(0.0) } else { position };
        Self { position, low, high, coarseness: Vec3::ZERO }
    }

    /// Whether it is 2D.
    #[inline]
    pub fn is_rectangle(&self) -> bool {
        self.high.z == f32::MAX
    }

    /// From `position` to the centre.
    #[inline]
    pub fn offset(&self) -> Vec3 {
        self.low * 0.5 + self.high * 0.5
    }

    /// Half its size.
    #[inline]
    pub fn half(&self) -> Vec3 {
        self.high * 0.5 - self.low * 0.5
    }

    /// Whether it has no thickness on some axis.
    #[inline]
    pub fn is_thin(&self) -> bool {
        Vec3A::from(self.low).cmpeq(self.high.into()).any()
    }

    /// Its centre in the world.
    #[inline]
    pub fn center(&self) -> Vec3 {
        self.position + self.offset()
    }

    /// Its corners in the world.
    #[inline]
    pub fn bounds(&self) -> Bounds {
        Bounds { min: self.position + self.low, max: self.position + self.high }
    }

    /// Its corners, from its position.
    #[inline(always)]
    pub fn extent(&self) -> Bounds {
        Bounds { min: self.low, max: self.high }
    }

    /// Its bounds before they are rounded.
    #[inline]
    pub fn exact(&self) -> Exact {
        let position = self.position.as_dvec3();
        Exact { min: position + self.low.as_dvec3(), max: position + self.high.as_dvec3() }
    }

    /// Whether its bounds are finite, with no branch.
    #[inline(always)]
    pub fn is_finite(&self) -> bool {
        let Bounds { min, max } = self.bounds();
        (min * 0.0 + max * 0.0).element_sum() == 0.0
    }

    /// The box around two that share a position.
    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high), ..self }
    }

    /// The same box at another position.
    #[inline]
    pub fn at(&self, position: Vec3) -> Self {
        Self { position, ..*self }
    }

    /// Another box around the same position.
    #[inline]
    pub fn with_extent(&self, extent: Bounds) -> Self {
        let Bounds { min: low, max: high } =
            if self.is_rectangle() { extent.to_rectangle() } else { extent };
        Self { low, high, ..*self }
    }

    /// The same box with one coordinate of its position replaced.
    #[inline]
    pub fn with(mut self, axis: usize, coordinate: f32) -> Self {
        self.position[axis] = coordinate;
        self
    }

    /// The tolerance on each axis for faces at about these coordinates. It is below half the
    /// box's size, so that no tolerance can hide the box.
    #[inline]
    pub fn slack_near(&self, coordinates: Vec3) -> Vec3 {
        self.tolerance(coordinates.into()).into()
    }

    /// The tolerance on each axis for this box's own faces.
    #[inline]
    pub fn slack(&self) -> Vec3 {
        self.slack_in_lanes().into()
    }

    /// How far rounding can have moved the corners of a shape in it, however thin that is.
    #[inline]
    pub fn rounding(&self) -> Vec3 {
        let reach = self.low.abs().max(self.high.abs());
        let size = self.position.abs() + reach + self.coarseness;
        SLACK * if self.is_rectangle() { size.with_z(0.0) } else { size }
    }

    /// Its slack, but never zero on an axis on which it has no thickness. Probes and contacts go by this.
    #[inline]
    pub fn margin(&self) -> Vec3 {
        if !self.is_thin() {
            return self.slack();
        }
        let least = self.rounding().max_element().max(f32::MIN_POSITIVE);
        Vec3::select(self.low.cmpeq(self.high), Vec3::splat(least), self.slack())
    }

    /// Its bounds, grown by at least so many times its [margin](Self::margin).
    #[inline(always)]
    pub fn padded(&self, times: f32) -> Bounds {
        self.padded_way(self.position, times)
    }

    /// The box round its way `from` another position, grown as by [`padded`](Self::padded).
    #[inline(always)]
    pub fn padded_way(&self, from: Vec3, times: f32) -> Bounds {
        let [from, to, low, high] = [from, self.position, self.low, self.high].map(Vec3A::from);
        let [min, max] =
            padded([from.min(to), from.max(to)], [low, high], self.coarseness.into(), times);
        Bounds { min: min.into(), max: max.into() }
    }

    /// Its [slack](Self::slack), for SIMD arithmetic.
    #[inline(always)]
    pub fn slack_in_lanes(&self) -> Vec3A {
        let offset = Vec3A::from(self.low) * 0.5 + Vec3A::from(self.high) * 0.5;
        self.tolerance(Vec3A::from(self.position) + offset)
    }

    #[inline(always)]
    fn tolerance(&self, coordinates: Vec3A) -> Vec3A {
        let (low, high) = (Vec3A::from(self.low), Vec3A::from(self.high));
        let size = coordinates.abs() + low.abs().max(high.abs()) + Vec3A::from(self.coarseness);
        let slack = (size * SLACK).min(high * 0.25 - low * 0.25);
        Vec3A::select(BVec3A::new(false, false, self.is_rectangle()), Vec3A::ZERO, slack)
    }

    /// Whether the boxes overlap by more than rounding explains.
    pub fn is_in(&self, other: &Bounds) -> bool {
        depths(&self.bounds(), other).cmpgt(self.slack()).all()
    }

    /// Whether moving along this axis alone could take this box into `other`.
    pub fn is_in_line_with(&self, other: &Bounds, axis: usize) -> bool {
        let mut overlapping = depths(&self.bounds(), other).cmpgt(self.slack());
        overlapping.set(axis, true);
        overlapping.all()
    }

    /// Whether this box is wholly on one side of `other`, give or take rounding.
    pub fn is_clear_of(&self, other: &Bounds, side: Side) -> bool {
        depth(&self.bounds(), other, side) <= self.slack()[side.axis()]
    }

    /// The coordinate of `position` at which this box lies flush on one side of `other`.
    pub fn flush(&self, other: &Bounds, side: Side) -> f32 {
        let (axis, sign) = (side.axis(), side.sign());
        let reach = if side.is_positive() { self.low[axis] } else { -self.high[axis] };
        sign * flush_beyond(sign * face(other, side), reach) + 0.0
    }

    /// Whether it lies flush on one side of `other`, give or take rounding, and over an area.
    #[inline]
    pub fn is_flush_on(&self, other: &Bounds, side: Side) -> bool {
        depth(&self.bounds(), other, side).abs() <= self.slack()[side.axis()]
            && self.is_in_line_with(other, side.axis())
    }
}

/// [`Placed::slack_in_lanes`] for a box that is centred on an entity with no parent.
#[inline(always)]
pub fn centered_slack(position: Vec3A, half: Vec3A) -> Vec3A {
    let slack = ((position.abs() + half) * SLACK).min(half * 0.5);
    Vec3A::select(half.cmplt(Vec3A::MAX), slack, Vec3A::ZERO)
}

/// The corners of [`Placed::padded_way`], given the lowest and the highest position on the way.
#[inline(always)]
pub fn padded(
    [least, most]: [Vec3A; 2],
    [low, high]: [Vec3A; 2],
    coarseness: Vec3A,
    times: f32,
) -> [Vec3A; 2] {
    let (share, reach) = (times * SLACK, (-low).max(high));
    let padding = (most.max(-least) + coarseness) * share + reach * (2.0 * share);
    let padding = Vec3A::select(reach.cmplt(Vec3A::MAX), padding, Vec3A::ZERO);
    let padding = padding.max(padding.yzx()).max(padding.zxy());
    [(least + low - padding).max(Vec3A::MIN), (most + high + padding).min(Vec3A::MAX)]
}

/// The position at which a face that is `offset` from it lies on the coordinate `face`, or just beyond.
#[inline]
pub fn flush_beyond(face: f32, offset: f32) -> f32 {
    let mut position = face - offset;
    // Round outwards: (16.0 + 0.3) - 0.3 is below 16 in f32.
    while position + offset < face {
        position = position.next_up();
    }
    position
}
