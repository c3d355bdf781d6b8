//! Exact arithmetic on upright boxes.

use glam::{Vec2, Vec3};

use crate::{Bounds, Side};

/// The box around some points in the plane z = 0. With none, it is the origin.
pub fn around(points: &[Vec2]) -> Bounds {
    // `min` and `max` would hide a NaN, and a sum does not.
    let nan: Vec2 = points.iter().map(|point| point * 0.0).sum();
    let [min, max] =
        [Vec2::min, Vec2::max].map(|pick| points.iter().copied().reduce(pick).unwrap_or_default());
    Bounds { min: (min + nan).extend(0.0), max: (max + nan).extend(0.0) }
}

/// The coordinate of a box's face.
#[inline]
pub fn face(bounds: &Bounds, side: Side) -> f32 {
    if side.is_positive() { bounds.max[side.axis()] } else { bounds.min[side.axis()] }
}

/// How far `a` must move towards `side` to be flush with `b`. It is negative if `a` is past that.
#[inline]
pub fn depth(a: &Bounds, b: &Bounds, side: Side) -> f32 {
    depths_by_side(a, b)[side as usize]
}

#[inline(always)]
fn depths_by_side(a: &Bounds, b: &Bounds) -> [f32; 6] {
    let (forwards, backwards) = (b.max - a.min, a.max - b.min);
    [forwards.y, backwards.y, forwards.x, backwards.x, forwards.z, backwards.z]
}

/// On each axis, the least movement that parts two boxes. It is negative where they are apart.
#[inline]
pub fn depths(a: &Bounds, b: &Bounds) -> Vec3 {
    (b.max - a.min).min(a.max - b.min)
}

/// The side of `b` on which `a` is most nearly out of it, or furthest from it.
#[inline(always)]
fn nearest_side(a: &Bounds, b: &Bounds) -> Side {
    let depths = depths_by_side(a, b);
    // The side's number rides in the low bits, so there is no branch to mispredict.
    let key = |side: usize| i64::from(ordered(depths[side])) << 3 | side as i64;
    let mut least = key(0).min(key(1)).min(key(2).min(key(3)));
    if !a.is_rectangle() && !b.is_rectangle() {
        least = least.min(key(4).min(key(5)));
    }
    Side::ALL[least as usize & 7]
}

/// The side of the second box by which the first would leave it.
#[inline(always)]
pub fn way_out([a, b]: &[Bounds; 2], only_sideways: bool) -> Side {
    if !only_sideways {
        nearest_side(a, b)
    } else if depth(a, b, Side::Left) < depth(a, b, Side::Right) {
        Side::Left
    } else {
        Side::Right
    }
}

/// The area over which two boxes meet across a side. Between rectangles it is a length.
#[inline(always)]
pub fn area_across(a: &Bounds, b: &Bounds, side: Side) -> f32 {
    let shared = intersection(a, b).size();
    let is_across = side.normal().cmpeq(Vec3::ZERO) & shared.is_finite_mask();
    Vec3::select(is_across, shared, Vec3::ONE).element_product()
}

/// What two boxes share. It is inside out on an axis on which they are apart.
#[inline]
pub fn intersection(a: &Bounds, b: &Bounds) -> Bounds {
    Bounds { min: a.min.max(b.min), max: a.max.min(b.max) }
}

/// A number that sorts as the float does.
#[inline]
pub fn ordered(value: f32) -> i32 {
    // Adding zero turns -0 into 0.
    let bits = (value + 0.0).to_bits() as i32;
    bits ^ ((bits >> 31) & i32::MAX)
}

/// An order on boxes that depends on nothing else. Ties are broken by it, never by entity ids.
#[inline]
pub fn rank(bounds: &Bounds) -> [i32; 6] {
    let Bounds { min, max } = bounds;
    [ordered(min.x), ordered(min.y), ordered(min.z), ordered(max.x), ordered(max.y), ordered(max.z)]
}

/// The box around some points. That of none is the origin.
pub fn bounds_around(points: &[Vec3]) -> Bounds {
    let [min, max] =
        [Vec3::min, Vec3::max].map(|pick| points.iter().copied().reduce(pick).unwrap_or_default());
    Bounds { min, max }
}

/// As `f32::min`, in one instruction, for numbers that are not NaN.
#[inline(always)]
pub(crate) fn lesser(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

/// The same for `f32::max`.
#[inline(always)]
pub(crate) fn greater(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}
