//! Balls, upright capsules and upright boxes against each other, in closed form.
//!
//! The positions at which their cores overlap form a box, so the two are as far apart as a point is from that box.

use glam::DVec3;

use super::{Penetration, core::Core};
use crate::plane::straightened;

/// There is none if the cores meet. The shortest way out is then along an axis.
#[inline(always)]
pub(super) fn penetration([body, solid]: &[Core; 2], at: DVec3) -> Option<Penetration> {
    let away = between(body, solid, at);
    let distance = away.length();
    (distance > 0.0).then(|| Penetration {
        normal: straightened(away / distance),
        depth: body.radius + solid.radius - distance,
    })
}

/// The shortest way from the solid's core to the body's.
#[inline(always)]
fn between(body: &Core, solid: &Core, at: DVec3) -> DVec3 {
    (body.ends[0] + at - solid.ends[1]).max(DVec3::ZERO)
        + (body.ends[1] + at - solid.ends[0]).min(DVec3::ZERO)
}

/// The middle of where the two touch, on the surface of the one that is round.
#[inline]
pub(super) fn touching_point([body, solid]: &[Core; 2], at: DVec3, normal: DVec3) -> DVec3 {
    let ([min, max], [solids_min, solids_max]) = (body.ends.map(|end| end + at), solid.ends);
    let is_above = normal.cmpgt(DVec3::ZERO);
    let corner = if body.radius > 0.0 || solid.radius == 0.0 {
        DVec3::select(is_above, min, max) - normal * body.radius
    } else {
        DVec3::select(is_above, solids_max, solids_min) + normal * solid.radius
    };
    let middle = min.max(solids_min).midpoint(max.min(solids_max));
    DVec3::select(normal.cmpeq(DVec3::ZERO), middle, corner)
}

/// A point that the two share, near where they touch.
pub(super) fn shared_point(cores @ [body, solid]: &[Core; 2], at: DVec3, normal: DVec3) -> DVec3 {
    let start = touching_point(cores, at, normal);
    let closer = |point| nearest(body, nearest(solid, point) - at) + at;
    let point = closer(start);
    if point == start { point } else { closer(point) }
}

/// The point of a shape that is nearest to `point`.
#[inline]
fn nearest(shape: &Core, point: DVec3) -> DVec3 {
    let on_core = point.max(shape.ends[0]).min(shape.ends[1]);
    if point.distance(on_core) <= shape.radius {
        return point;
    }
    on_core + (point - on_core).clamp_length_max(shape.radius)
}
