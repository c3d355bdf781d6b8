//! When and where two moving upright boxes first meet.
//!
//! Two boxes overlap while all six gaps between their facing sides are negative. Each gap changes
//! linearly, so they overlap from the last time that a gap closes to the first time that one opens.

use std::array;

use glam::{DVec3, Vec3};

use crate::{
    Side,
    path::{Exact, Leg},
    shape::Placed,
};

/// The share of a coordinate that interpolating in `f64` can be off by, with room to spare.
const LERP_ROUNDING: f64 = 1e-13;

/// The first meeting of a mover and a target.
#[derive(Clone, Copy, Debug)]
pub struct Impact {
    /// When they first touch.
    pub time: f64,
    /// When their boxes first overlap by more than rounding. Impacts are taken in this order, so the
    /// floor under a body comes before the side of the next tile.
    pub order: f64,
    /// The outward direction of the target's surface. There is none if they overlap from the start.
    pub normal: Option<Vec3>,
    /// How far their boxes overlap across the face. Among ties, a face comes before a corner.
    pub breadth: f64,
    /// The middle of where they touch.
    pub point: Vec3,
}

/// The distance by which `own` is on each side of `other`.
#[inline(always)]
fn gaps(own: &Exact, other: &Exact) -> [f64; 6] {
    by_side(own.min - other.max, other.min - own.max)
}

/// In the order of [`Side::ALL`].
#[inline(always)]
fn by_side(positive: DVec3, negative: DVec3) -> [f64; 6] {
    [positive.y, negative.y, positive.x, negative.x, positive.z, negative.z]
}

/// Finds the impact of two legs, which may be after time 1.
///
/// `shape` gives the mover's tolerances. A box slides along a flush face. Where it has no thickness,
/// as a ray has none, flush counts as a hit, so that it cannot slip into a seam.
pub fn impact(shape: &Placed, mover: &Leg, target: &Leg) -> Option<Impact> {
    // Two rectangles overlap all along z.
    let sides = Side::usable(shape.is_rectangle() && target.to.max.z == f64::from(f32::MAX)).len();
    let (starts, ends) = (gaps(&mover.from, &target.from), gaps(&mover.to, &target.to));
    let closings: [f64; 6] = array::from_fn(|side| starts[side] - ends[side]);
    // Most that are near are passed by, or slid along.
    let has_thickness = !shape.is_thin();
    if has_thickness && (0..6).any(|side| starts[side] >= 0.0 && closings[side] <= 0.0) {
        return None;
    }
    let slack_near = |faces: DVec3| shape.slack_near(faces.as_vec3()).as_dvec3();
    let slacks = by_side(slack_near(target.from.max), slack_near(target.from.min));
    let rounding = mover.from.center().abs() * LERP_ROUNDING;
    let mut roundings = by_side(rounding, rounding);
    if !has_thickness {
        // A start that is exactly on a face has no rounding. Allowing for some would take a point past the corner it is in.
        (0..6).filter(|&side| starts[side] == 0.0).for_each(|side| roundings[side] = 0.0);
    }

    let (mut time, mut order, mut exit, mut hit) = (0.0, f64::NEG_INFINITY, f64::INFINITY, 0);
    for side in 0..sides {
        let (gap, closing, slack) = (starts[side], closings[side], slacks[side]);
        if closing > 0.0 {
            let (touch, entry) = (gap / closing, (gap + slack + roundings[side]) / closing);
            if touch > time {
                time = touch;
            }
            if entry > order {
                (order, hit) = (entry, side);
            }
        } else if gap + slack >= 0.0 {
            let axis = Side::ALL[side].axis();
            let is_in_seam = gap == 0.0 && closing == 0.0 && shape.half()[axis] == 0.0;
            if !is_in_seam {
                return None;
            }
        } else if closing < 0.0 {
            exit = exit.min((gap + slack - 2.0 * roundings[side]) / closing);
        }
    }
    if order > exit {
        return None;
    }

    // The narrowest overlap across the face. If it is mere rounding, the mover has caught the edge
    // of a face that it was travelling along, and that face is the one that it hit.
    let (mut edge, mut breadth) = (hit, f64::INFINITY);
    for side in (0..sides).filter(|side| side / 2 != hit / 2) {
        let overlap = closings[side] * order.max(0.0) - starts[side];
        if overlap < breadth {
            (edge, breadth) = (side, overlap);
        }
    }
    if breadth < 2.0 * slacks[edge] && closings[edge].abs() < closings[hit] {
        hit = edge;
    }

    let (a, b) = (mover.at(time), target.at(time));
    let point = Exact { min: a.min.max(b.min), max: a.max.min(b.max) }.center().as_vec3();
    let normal = (order >= 0.0).then_some(Side::ALL[hit].normal());
    Some(Impact { time, order: order.max(0.0), normal, breadth, point })
}
