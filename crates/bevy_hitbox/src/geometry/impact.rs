//! When and where two moving boxes first meet.
//!
//! Two boxes overlap while all six gaps between their facing sides are negative. Each gap changes
//! linearly, so they overlap from the last time that a gap closes to the first time that one opens.

use bevy::prelude::*;

use super::{
    path::{Exact, Leg},
    placed::Placed,
    side::Side,
};

/// The share of a coordinate that interpolating in `f64` can be off by, with room to spare.
const F64_ROUNDING: f64 = 1e-13;

/// The surface of a target that is met.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Face {
    /// A side of an upright box, against which a body can lie exactly flush.
    Axis(Side),
    /// Any other, by its outward normal.
    Plane(Vec3),
}

impl Face {
    pub(crate) fn normal(self) -> Vec3 {
        match self {
            Self::Axis(side) => side.normal(),
            Self::Plane(normal) => normal,
        }
    }

    /// The mover's own face there.
    pub(crate) fn opposite(self) -> Self {
        match self {
            Self::Axis(side) => Self::Axis(side.opposite()),
            Self::Plane(normal) => Self::Plane(Vec3::ZERO - normal),
        }
    }

    /// The side of the target that it looks to most.
    pub(crate) fn side(self) -> Side {
        match self {
            Self::Axis(side) => side,
            Self::Plane(normal) => Side::towards(normal),
        }
    }
}

/// The first meeting of a mover and a target.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Impact {
    /// When they first touch.
    pub(crate) time: f64,
    /// When their boxes first overlap by more than rounding. Impacts are taken in this order, so the
    /// floor under a body comes before the side of the next tile.
    pub(crate) order: f64,
    /// There is none if they overlap from the start.
    pub(crate) face: Option<Face>,
    /// How far their boxes overlap across the face. Among ties, a face comes before a corner.
    pub(crate) breadth: f64,
    /// The middle of where they touch.
    pub(crate) point: Vec3,
}

/// The distance by which `own` is on one side of `other`.
#[inline(always)]
fn gap(own: &Exact, other: &Exact, side: Side) -> f64 {
    let axis = side.axis();
    if side.is_positive() {
        own.min[axis] - other.max[axis]
    } else {
        other.min[axis] - own.max[axis]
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
        let (gap, last_gap) =
            (gap(&mover.from, &target.from, side), gap(&mover.to, &target.to, side));
        let closing = gap - last_gap;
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
    let face = (order >= 0.0).then_some(Face::Axis(hit));
    Some(Impact { time, order: order.max(0.0), face, breadth: overlap(edge), point })
}
