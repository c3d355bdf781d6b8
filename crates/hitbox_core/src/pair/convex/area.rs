//! How much of a face lies within a box.

use glam::{DVec2, DVec3};
use smallvec::SmallVec;

use super::Convex;
use crate::{Side, path::Exact};

impl Convex {
    /// The area of its face on a side that lies in line with a box. In 2D it is a length. A face with more than three
    /// corners counts as its bounds.
    pub(in crate::pair) fn area_within(&self, side: Side, bounds: &Exact) -> f64 {
        let across = |point: DVec3| {
            let [first, second] = [[1, 2], [0, 2], [0, 1]][side.axis()];
            DVec2::new(point[first], point[second])
        };
        let (min, max) = (across(bounds.min), across(bounds.max));
        let corners = SmallVec::<[_; 8]>::from_iter(
            self.furthest(side.normal().into()).into_iter().map(across),
        );
        if self.is_flat || corners.len() != 3 {
            let [least, most] =
                [DVec2::min, DVec2::max].map(|pick| corners.iter().copied().fold(corners[0], pick));
            let shared = (most.min(max) - least.max(min)).max(DVec2::ZERO);
            return if self.is_flat { shared.x } else { shared.element_product() };
        }
        let edges =
            [(DVec2::X, min.x), (DVec2::Y, min.y), (DVec2::NEG_X, -max.x), (DVec2::NEG_Y, -max.y)];
        let inside =
            edges.into_iter().fold(corners, |ring, (normal, offset)| clip(&ring, normal, offset));
        let from_first = inside.iter().map(|corner| corner - inside[0]);
        from_first.clone().zip(from_first.skip(1)).map(|(a, b)| a.perp_dot(b)).sum::<f64>().abs()
            / 2.0
    }
}

/// The part of a convex polygon that is in front of a line.
fn clip(ring: &[DVec2], normal: DVec2, offset: f64) -> SmallVec<[DVec2; 8]> {
    let mut kept = SmallVec::new();
    for (&a, &b) in ring.iter().zip(ring.iter().cycle().skip(1)) {
        let [from, to] = [a, b].map(|corner| corner.dot(normal) - offset);
        kept.extend((from >= 0.0).then_some(a));
        kept.extend((from * to < 0.0).then(|| a.lerp(b, from / (from - to))));
    }
    kept
}
