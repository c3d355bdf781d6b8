//! Balls and capsules against edges and turned capsules, in closed form: the distance between two segments.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::{Penetration, core::Core};
use crate::plane::straightened;

/// Two cores that are nearer than this share of the radii may cross, and be apart only by rounding.
pub(super) const CLEARLY_APART: f64 = 1e-3;

/// `edge_normal` is zero unless the solid is an edge. There is no answer if the cores may cross.
#[inline(always)]
pub(super) fn penetration(
    [body, solid]: &[Core; 2],
    edge_normal: DVec3,
    at: DVec3,
) -> Option<Penetration> {
    if edge_normal.xy() != DVec2::ZERO {
        let core = body.ends.map(|end| end.xy() + at.xy());
        return at_edge(core, body.radius, solid.ends.map(DVec3::truncate), edge_normal.xy());
    }
    let [from, to] = nearest_on_segments(solid.ends, body.ends.map(|end| end + at));
    apart_by(to - from, body.radius + solid.radius)
}

/// The same in the plane, against the edge from `a` to `b`.
#[inline(always)]
fn at_edge(
    core: [DVec2; 2],
    radius: f64,
    [a, b]: [DVec2; 2],
    normal: DVec2,
) -> Option<Penetration> {
    let [first, second] = core.map(|end| (end - a).dot(normal));
    let is_on_one_side = first * second > 0.0;
    // The point of the core that is nearest to the edge's line.
    let (nearest, height) = if !is_on_one_side && first != second {
        (core[0] + (core[1] - core[0]) * (first / (first - second)), 0.0)
    } else if second.abs() < first.abs() {
        (core[1], second)
    } else {
        (core[0], first)
    };
    let corner = if (nearest - a).dot(b - a) < 0.0 {
        a
    } else if (nearest - b).dot(b - a) > 0.0 {
        b
    } else {
        // That point is over the edge, so the normal is the edge's own, to the bit.
        let normal = (if height < 0.0 { -normal } else { normal } + 0.0).extend(0.0);
        return is_on_one_side.then_some(Penetration { normal, depth: radius - height.abs() });
    };
    let axis = core[1] - core[0];
    let along = share((corner - core[0]).dot(axis), axis.length_squared());
    apart_by((core[0] + axis * along - corner).extend(0.0), radius)
}

/// Two shapes whose cores are a vector apart.
#[inline(always)]
fn apart_by(between: DVec3, radii: f64) -> Option<Penetration> {
    let distance = between.length();
    (distance > CLEARLY_APART * radii)
        .then(|| Penetration { normal: straightened(between / distance), depth: radii - distance })
}

/// One number as a share of another, from 0 to 1.
#[inline(always)]
fn share(along: f64, whole: f64) -> f64 {
    if along <= 0.0 {
        0.0
    } else if along >= whole {
        1.0
    } else {
        along / whole
    }
}

/// The point of each segment that is nearest to the other. Either may have no length.
#[inline(always)]
pub(super) fn nearest_on_segments([a, b]: [DVec3; 2], [c, d]: [DVec3; 2]) -> [DVec3; 2] {
    let (first, second, between) = (b - a, d - c, c - a);
    // Where the two lines are nearest, and then each end's best answer to the other's.
    let across = first.cross(second);
    let on_first = share(between.cross(second).dot(across), across.length_squared());
    let on_second = share((first * on_first - between).dot(second), second.length_squared());
    let on_first = share((second * on_second + between).dot(first), first.length_squared());
    [a + first * on_first, c + second * on_second]
}
