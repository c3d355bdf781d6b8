//! The directions that can separate two convex shapes.

use glam::DVec3;

use super::Convex;
use crate::{pair::Penetration, plane::is_slanted};

impl Convex {
    /// Calls `found` with each direction that can separate two cores, in the order in which they win
    /// ties. Counting the world's axes as edges makes them enough for cores with no thickness too.
    #[inline(always)]
    pub(in crate::pair) fn for_each_axis(
        &self,
        at: DVec3,
        other: &Self,
        mut found: impl FnMut(Penetration),
    ) {
        if self.is_hull() || other.is_hull() {
            let ways = self.ways_out_of_hulls(other).into_iter();
            return ways
                .for_each(|it| found(Penetration { depth: it.depth - at.dot(it.normal), ..it }));
        }
        let mut both_ways = |axis: DVec3| {
            let ([low, high], [others_low, others_high]) = (self.span(axis), other.span(axis));
            let (shift, radii) = (at.dot(axis), self.radius + other.radius);
            found(Penetration { normal: axis, depth: others_high - low - shift + radii });
            found(Penetration { normal: -axis, depth: high - others_low + shift + radii });
        };
        both_ways(DVec3::Y);
        both_ways(DVec3::X);
        if !self.is_flat {
            both_ways(DVec3::Z);
        }
        let edges = || self.edges.iter().chain(&other.edges);
        let world = &[DVec3::Z, DVec3::X, DVec3::Y][..if self.is_flat { 1 } else { 3 }];
        for (index, edge) in edges().enumerate() {
            for first in world.iter().chain(edges().take(if self.is_flat { 0 } else { index })) {
                let across = first.cross(*edge);
                if is_slanted(across)
                    && let Some(axis) = across.try_normalize()
                {
                    both_ways(if axis.element_sum() < 0.0 { -axis } else { axis });
                }
            }
        }
    }
}
