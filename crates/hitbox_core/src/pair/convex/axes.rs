//! The directions that can separate two convex shapes.

use glam::DVec3;

use super::Convex;
use crate::{
    pair::Penetration,
    plane::{is_slanted, unit},
};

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
        if self.hull.is_some() || other.hull.is_some() {
            self.for_each_axis_of_hulls(at, other, &mut found);
        }
    }

    fn for_each_axis_of_hulls(&self, at: DVec3, other: &Self, found: &mut dyn FnMut(Penetration)) {
        let radii = self.radius + other.radius;
        // Each `reach` is how far the other's core goes along the normal, less how far this one's begins.
        let mut with_reach = |normal: DVec3, reach: f64| {
            if is_slanted(normal) {
                found(Penetration { normal: normal + 0.0, depth: reach - at.dot(normal) + radii });
            }
        };
        other.for_each_side_of_hull(self, |normal, reach| {
            with_reach(normal, reach - self.span(normal)[0])
        });
        self.for_each_side_of_hull(other, |normal, reach| {
            with_reach(-normal, reach - other.span(normal)[0])
        });
        if let (Some((own, origin)), Some((others, others_origin)), false) =
            (&self.hull, &other.hull, self.is_flat)
        {
            own.for_each_edge_pair(others, |normal, [a, b]| {
                with_reach(normal, normal.dot(others_origin + b - origin - a))
            });
        }
    }

    /// If it is a hull, its outward directions that matter against a shape, and how far it reaches along each.
    fn for_each_side_of_hull(&self, against: &Self, mut found: impl FnMut(DVec3, f64)) {
        let Some((hull, origin)) = &self.hull else { return };
        if self.is_flat {
            // Its shadow may have no inside to point away from.
            for (normal, _) in hull.silhouette(DVec3::Z) {
                let normal = unit(normal.with_z(0.0));
                let [low, high] = self.span(normal);
                found(normal, high);
                found(-normal, -low);
            }
            return;
        }
        let mut at_corner =
            |(normal, corner): (DVec3, DVec3)| found(normal, normal.dot(origin + corner));
        hull.faces().for_each(&mut at_corner);
        if against.corners.len() > 1 {
            for &direction in against.edges.iter().chain(&DVec3::AXES) {
                hull.silhouette(direction).for_each(&mut at_corner);
            }
        }
    }
}
