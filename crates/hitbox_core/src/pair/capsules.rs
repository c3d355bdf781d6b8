//! Balls and capsules against edges and turned capsules, in closed form: the distance between two segments.

use glam::DVec3;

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
    let (ends, [a, b]) = (body.ends.map(|end| end + at), solid.ends);
    // Most often the nearer end is over the edge. The normal is then the edge's own, to the bit.
    let heights = ends.map(|end| (end - a).dot(edge_normal));
    let nearer = usize::from(heights[1].abs() < heights[0].abs());
    let (end, height) = (ends[nearer], heights[nearer]);
    if heights[0] * heights[1] > 0.0 && (end - a).dot(b - a) >= 0.0 && (end - b).dot(a - b) >= 0.0 {
        let normal = edge_normal * height.signum() + 0.0;
        return Some(Penetration { normal, depth: body.radius - height.abs() });
    }
    let [from, to] = nearest_on_segments([a, b], ends);
    let (distance, radii) = (from.distance(to), body.radius + solid.radius);
    (distance > CLEARLY_APART * radii).then(|| Penetration {
        normal: straightened((to - from) / distance),
        depth: radii - distance,
    })
}

/// The point of each segment that is nearest to the other. Either may have no length.
#[inline(always)]
pub(super) fn nearest_on_segments([a, b]: [DVec3; 2], [c, d]: [DVec3; 2]) -> [DVec3; 2] {
    let (first, second, between) = (b - a, d - c, c - a);
    let share = |along: f64, whole: f64| {
        if along <= 0.0 {
            0.0
        } else if along >= whole {
            1.0
        } else {
            along / whole
        }
    };
    // Where the two lines are nearest, and then each end's best answer to the other's.
    let across = first.cross(second);
    let on_first = share(between.cross(second).dot(across), across.length_squared());
    let on_second = share((first * on_first - between).dot(second), second.length_squared());
    let on_first = share((second * on_second + between).dot(first), first.length_squared());
    [a + first * on_first, c + second * on_second]
}
