//! Round and convex hitboxes that are given by points.

use std::sync::Arc;

use bevy::prelude::*;
use hitbox_core::shape::polygon::convex_ring;
use serde::{Deserialize, Serialize};

use super::{Form, Hitbox};

impl Hitbox {
    /// A 2D capsule round the line between two points. It turns with its entity.
    pub fn capsule_2d_between(a: Vec2, b: Vec2, radius: f32) -> Self {
        Self::rod(a.extend(0.0), b.extend(0.0), radius, true)
    }

    /// A 3D capsule round the line between two points, such as a bone or a blade. It turns with its entity.
    pub fn capsule_between(a: Vec3, b: Vec3, radius: f32) -> Self {
        Self::rod(a, b, radius, false)
    }

    pub(super) fn rod(a: Vec3, b: Vec3, radius: f32, is_2d: bool) -> Self {
        let rod = RodShape { radius, half: (b - a) / 2.0, is_2d };
        Self::new(Form::CapsuleBetween(rod.into())).with_offset(a.midpoint(b)).rotating()
    }

    /// The smallest convex [`polygon`](Self::polygon) round some points, which may come in any order.
    pub fn convex_hull_2d(points: impl IntoIterator<Item = Vec2>) -> Self {
        let points = Vec::from_iter(points);
        // The polygon warns of points that are not finite.
        let are_finite = points.iter().all(|it| it.is_finite());
        Self::polygon(if are_finite { convex_ring(points) } else { points })
    }
}

/// A capsule along any line. It is behind a pointer, which keeps every `Hitbox` small.
#[derive(Clone, Debug, PartialEq, Deref, Reflect, Serialize, Deserialize)]
#[reflect(opaque, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "RodShape", into = "RodShape")]
#[type_path = "bevy_hitbox"]
pub(crate) struct Rod(Arc<RodShape>);

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct RodShape {
    pub(crate) radius: f32,
    /// From the middle to one end.
    pub(crate) half: Vec3,
    pub(crate) is_2d: bool,
}

impl From<RodShape> for Rod {
    fn from(shape: RodShape) -> Self {
        Self(Arc::new(shape))
    }
}

impl From<Rod> for RodShape {
    fn from(rod: Rod) -> Self {
        *rod.0
    }
}

impl RodShape {
    pub(super) fn size(&self) -> Vec3 {
        let size = 2.0 * (self.radius.abs() + self.half.abs());
        if self.is_2d { size.with_z(0.0) } else { size }
    }

    /// The radius follows the axis that is stretched least, and the ends take up the rest of the size.
    pub(super) fn resized(&self, size: Vec3, stretch: Vec3) -> Self {
        let stretch = if self.is_2d { stretch.xyx() } else { stretch };
        let radius = self.radius.abs() * stretch.abs().min_element();
        let ends = (size.abs() / 2.0 - radius).max(Vec3::ZERO) * self.half.signum();
        Self { radius, half: Vec3::select(self.half.cmpeq(Vec3::ZERO), Vec3::ZERO, ends), ..*self }
    }
}
