//! Round and convex hitboxes that are given by points.

use bevy::prelude::*;

use super::{Form, Hitbox};

impl Hitbox {
    /// A 2D capsule round the line between two points. It turns with its entity.
    pub fn capsule_2d_between(a: Vec2, b: Vec2, radius: f32) -> Self {
        Self::new(Form::CapsuleAlong2d(radius, (b - a) / 2.0))
            .with_offset(a.midpoint(b).extend(0.0))
            .rotating()
    }

    /// A 3D capsule round the line between two points, such as a bone or a blade. It turns with its entity.
    pub fn capsule_between(a: Vec3, b: Vec3, radius: f32) -> Self {
        Self::new(Form::CapsuleAlong(radius, (b - a) / 2.0)).with_offset(a.midpoint(b)).rotating()
    }

    /// The smallest convex [`polygon`](Self::polygon) round some points, which may come in any order.
    pub fn convex_hull_2d(points: impl IntoIterator<Item = Vec2>) -> Self {
        let mut points = Vec::from_iter(points);
        // The polygon warns of these.
        if points.len() < 3 || !points.iter().all(|it| it.is_finite()) {
            return Self::polygon(points);
        }
        points
            .sort_unstable_by(|a, b| (a.x + 0.0).total_cmp(&(b.x + 0.0)).then(a.y.total_cmp(&b.y)));
        Self::polygon([half_hull(points.iter()), half_hull(points.iter().rev())].concat())
    }
}

/// Andrew's monotone chain: the corners at which a way through sorted points turns left, without the last.
fn half_hull<'a>(points: impl Iterator<Item = &'a Vec2>) -> Vec<Vec2> {
    let mut chain = Vec::<Vec2>::new();
    for &next in points {
        while let [.., a, b] = chain[..]
            && (b.as_dvec2() - a.as_dvec2()).perp_dot(next.as_dvec2() - b.as_dvec2()) <= 0.0
        {
            chain.pop();
        }
        chain.push(next);
    }
    chain.pop();
    chain
}

/// The radius follows the axis that is stretched least, and the ends take up the rest of the size.
pub(super) fn resized_capsule(radius: f32, half: Vec3, size: Vec3, stretch: Vec3) -> (f32, Vec3) {
    let radius = radius.abs() * stretch.abs().min_element();
    let ends = (size.abs() / 2.0 - radius).max(Vec3::ZERO) * half.signum();
    (radius, Vec3::select(half.cmpeq(Vec3::ZERO), Vec3::ZERO, ends))
}
