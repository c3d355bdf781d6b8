//! When and where two moving boxes first meet.
//!
//! Two boxes overlap while all six gaps between their facing sides are negative. Each gap changes
//! linearly, so they overlap from the last time that a gap closes to the first time that one opens.
//! The arithmetic is in `f64`, which holds the differences of `f32` coordinates exactly.

use bevy::{math::DVec3, prelude::*};

use super::{
    convex::{Outline, Touch, touch},
    placed::Placed,
};
use crate::{Bounds, Side};

/// The share of a coordinate that interpolating in `f64` can be off by, with room to spare.
const F64_ROUNDING: f64 = 1e-13;

/// A box part of the way along a move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Exact {
    pub(crate) min: DVec3,
    pub(crate) max: DVec3,
}

impl From<Bounds> for Exact {
    fn from(bounds: Bounds) -> Self {
        Self { min: bounds.min.as_dvec3(), max: bounds.max.as_dvec3() }
    }
}

impl Exact {
    pub(crate) fn center(&self) -> DVec3 {
        (self.min + self.max) / 2.0
    }

    pub(crate) fn rounded(&self) -> Bounds {
        Bounds { min: self.min.as_vec3(), max: self.max.as_vec3() }
    }

    /// The distance by which this box is on one side of `other`.
    fn gap(&self, other: &Self, side: Side) -> f64 {
        let axis = side.axis();
        if side.is_positive() {
            self.min[axis] - other.max[axis]
        } else {
            other.min[axis] - self.max[axis]
        }
    }
}

/// A box that moves in a straight line, from time 0 to time 1.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Leg {
    pub(crate) from: Exact,
    pub(crate) to: Exact,
}

impl Leg {
    pub(crate) fn new(from: impl Into<Exact>, to: impl Into<Exact>) -> Self {
        Self { from: from.into(), to: to.into() }
    }

    pub(crate) fn at(&self, time: f64) -> Exact {
        let Self { from, to } = self;
        Exact {
            min: from.min + (to.min - from.min) * time,
            max: from.max + (to.max - from.max) * time,
        }
    }

    /// A search of a tree that finds all that this leg can meet, with times no later than theirs.
    pub(crate) fn cast(&self) -> hitbox_tree::Cast {
        let (from, to) = (self.from.center(), self.to.center());
        let rounding = (from.abs() + to.abs()) * f64::from(2.0 * f32::EPSILON);
        // Halved, because a move from one end of f32 to the other does not fit in one.
        let half_move = ((to - from) / 2.0).as_vec3();
        hitbox_tree::Cast::bounds(self.from.rounded().grown(rounding.as_vec3()), half_move)
            .within(2.0)
    }
}

/// The first meeting of a mover and a target.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Impact {
    /// When they first touch.
    pub(crate) time: f64,
    /// When they first overlap by more than rounding. Impacts are taken in this order, so the floor
    /// under a body comes before the side of the next tile.
    pub(crate) order: f64,
    /// The side of the target that is hit. There is none if they overlap from the start.
    pub(crate) side: Option<Side>,
    /// How far they overlap across the face that is hit. Among ties, a face comes before a corner.
    pub(crate) breadth: f64,
    /// The middle of where they touch.
    pub(crate) point: Vec3,
}

impl Impact {
    /// The meeting of the shapes within the two boxes, which is this one if both are the boxes.
    pub(crate) fn refined(
        &self,
        outlines: [Option<&Outline>; 2],
        legs: [&Leg; 2],
    ) -> Option<Touch> {
        if outlines == [None; 2] {
            Some(Touch { time: self.time, normal: self.side.map(Side::normal), point: self.point })
        } else {
            touch(outlines, legs)
        }
    }
}

/// Finds the impact of two legs, which may be after time 1.
///
/// `shape` gives the mover's tolerances. A box slides along a flush face. Where it has no thickness,
/// as a ray has none, flush counts as a hit, so that it cannot slip into a seam, except on the
/// axes in `sliding`.
pub(crate) fn impact(shape: &Placed, mover: &Leg, target: &Leg, sliding: BVec3) -> Option<Impact> {
    let slacks = [target.from.min, target.from.max].map(|faces| shape.slack_near(faces.as_vec3()));
    let (mut time, mut order, mut exit, mut hit) =
        (0.0_f64, f64::NEG_INFINITY, f64::INFINITY, Side::Above);
    let mut gaps = [(0.0, 0.0, 0.0); 6];
    for side in Side::ALL {
        let axis = side.axis();
        let slack = f64::from(slacks[usize::from(side.is_positive())][axis]);
        let gap = mover.from.gap(&target.from, side);
        let closing = gap - mover.to.gap(&target.to, side);
        let rounding = mover.from.center()[axis].abs() * F64_ROUNDING;
        gaps[side as usize] = (gap, closing, slack);
        if closing > 0.0 {
            time = time.max(gap / closing);
            let entry = (gap + slack + rounding) / closing;
            if entry > order {
                (order, hit) = (entry, side);
            }
        } else if gap + slack >= 0.0 {
            let is_in_seam =
                gap == 0.0 && closing == 0.0 && shape.half()[axis] == 0.0 && !sliding.test(axis);
            if !is_in_seam {
                return None;
            }
        } else if closing < 0.0 {
            exit = exit.min((gap + slack - 2.0 * rounding) / closing);
        }
    }
    if order > exit {
        return None;
    }

    // The narrowest overlap across the face. If it is mere rounding, the mover has caught the edge
    // of a face that it was travelling along, and that face is the one that it hit.
    let overlap = |side: Side| gaps[side as usize].1 * order.max(0.0) - gaps[side as usize].0;
    let across = Side::ALL.into_iter().filter(|side| side.axis() != hit.axis());
    let edge = across.min_by(|&a, &b| overlap(a).total_cmp(&overlap(b)))?;
    let (_, edge_closing, edge_slack) = gaps[edge as usize];
    if overlap(edge) < 2.0 * edge_slack && edge_closing.abs() < gaps[hit as usize].1 {
        hit = edge;
    }

    let (a, b) = (mover.at(time), target.at(time));
    let point = Exact { min: a.min.max(b.min), max: a.max.min(b.max) }.center().as_vec3();
    let side = (order >= 0.0).then_some(hit);
    Some(Impact { time, order: order.max(0.0), side, breadth: overlap(edge), point })
}
