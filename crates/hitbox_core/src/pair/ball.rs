//! Two round shapes, in closed form. Each answer has the bits that [`Convex`](super::convex::Convex)
//! would give.

use glam::DVec3;

use crate::{Bounds, path::Exact};

pub(crate) struct Ball {
    center: DVec3,
    radius: f64,
}

impl Ball {
    #[inline(always)]
    pub(crate) fn new(bounds: Bounds, radius: f32, is_flat: bool) -> Self {
        let center = Exact::from(bounds).center();
        Self { center: if is_flat { center.with_z(0.0) } else { center }, radius: radius.into() }
    }

    /// It is negative if they are apart.
    #[inline(always)]
    pub(crate) fn depth_in(&self, other: &Self) -> f64 {
        self.radius + other.radius - self.center.distance(other.center)
    }

    fn nearest(&self, point: DVec3) -> DVec3 {
        if point.distance(self.center) <= self.radius {
            return point;
        }
        self.center + (point - self.center).clamp_length_max(self.radius)
    }

    /// The way out of `other`, how far that is, and about where this is deepest in it. There is no
    /// answer for two with one centre, or for a ball with no size.
    pub(crate) fn penetration(
        &self,
        other: &Self,
        normal: Option<DVec3>,
    ) -> Option<(DVec3, f64, DVec3)> {
        if self.radius == 0.0 {
            return None;
        }
        let normal = normal.or_else(|| (self.center - other.center).try_normalize())?;
        let depth =
            other.center.dot(normal) + self.center.dot(-normal) + self.radius + other.radius;
        let deepest = self.center - normal * self.radius;
        Some((normal, depth, (0..2).fold(deepest, |point, _| self.nearest(other.nearest(point)))))
    }
}
