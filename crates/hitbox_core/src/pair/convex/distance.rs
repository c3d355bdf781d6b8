//! How far two convex shapes are from each other, or in each other.
//!
//! Two cores are nearest at two edges, or across a face. Whichever direction parts them most is the one,
//! so there is nothing to converge.

use glam::DVec3;

use super::Convex;
use crate::{
    pair::{
        Penetration,
        capsules::{CLEARLY_APART, nearest_on_segments},
    },
    plane::straightened,
};

/// A direction that parts two cores by this share of their edges' distance is the best.
const ALL_BUT_ROUNDING: f64 = 1.0 - 1e-9;

impl Convex {
    /// The least move that separates this from `other`. Between two shapes with no curve that are apart, the gap is that
    /// across a face, which can be less than their distance.
    #[inline]
    pub(in crate::pair) fn penetration(&self, at: DVec3, other: &Self) -> Penetration {
        if self.is_round() || other.is_round() {
            self.exact_penetration(at, other)
        } else {
            self.best_axis(at, other, Penetration { normal: DVec3::Y, depth: f64::INFINITY })
        }
    }

    /// [`penetration`](Self::penetration), where a gap is always the distance.
    pub(in crate::pair) fn exact_penetration(&self, at: DVec3, other: &Self) -> Penetration {
        if let Some(penetration) = self.end_to_triangle(at, other) {
            return penetration;
        }
        let mut best = Penetration { normal: DVec3::Y, depth: f64::INFINITY };
        let away = self.between_edges(at, other);
        let (distance, radii) = (away.length(), self.radius + other.radius);
        if distance > 0.0 {
            let normal = straightened(away / distance);
            // Two segments have no face that could be nearer, and no inside.
            let are_segments = self.is_segment() && other.is_segment();
            if are_segments && distance > CLEARLY_APART * radii && radii > 0.0 {
                return Penetration { normal, depth: radii - distance };
            }
            best = Penetration { normal, depth: self.depth_along(at, other, normal) };
            if radii - best.depth >= distance * ALL_BUT_ROUNDING {
                return best;
            }
        }
        self.best_axis(at, other, best)
    }

    /// A shortcut for walkers on meshes: a point or a segment is nearest to a triangle at the end that is nearer to the
    /// triangle's plane.
    #[inline(always)]
    fn end_to_triangle(&self, at: DVec3, leaf: &Self) -> Option<Penetration> {
        if !self.is_segment() || leaf.is_segment() || leaf.normal == DVec3::ZERO {
            return None;
        }
        let ends = [*self.corners.first()? + at, *self.corners.last()? + at];
        let heights = ends.map(|end| (end - leaf.corners[0]).dot(leaf.normal));
        let index = usize::from(heights[1].abs() < heights[0].abs());
        let (end, height) = (ends[index], heights[index]);
        let Some(away) = leaf.off_rim(end) else {
            let normal = leaf.normal * height.signum() + 0.0;
            return (heights[0] * heights[1] > 0.0)
                .then_some(Penetration { normal, depth: self.radius - height.abs() });
        };
        // It is the nearest if the rest of the segment leads away.
        let distance = away.length();
        let is_nearest =
            away.dot(ends[1 - index] - end) >= 0.0 && distance > CLEARLY_APART * self.radius;
        (is_nearest && self.is_round()).then(|| Penetration {
            normal: straightened(away / distance),
            depth: self.radius - distance,
        })
    }

    /// For a triangle: the way from its rim to a point, unless that is over its inside.
    #[inline(always)]
    fn off_rim(&self, point: DVec3) -> Option<DVec3> {
        let mut shortest = None::<DVec3>;
        for (&corner, &edge) in self.corners.iter().zip(&self.edges) {
            let from = point - corner;
            if edge.cross(from).dot(self.normal) < 0.0 {
                let away = from - edge * (from.dot(edge) / edge.length_squared()).clamp(0.0, 1.0);
                shortest = shortest
                    .filter(|it| it.length_squared() <= away.length_squared())
                    .or(Some(away));
            }
        }
        shortest
    }

    fn best_axis(&self, at: DVec3, other: &Self, mut best: Penetration) -> Penetration {
        self.for_each_axis(at, other, |way| {
            if way.depth < best.depth {
                best = way;
            }
        });
        best
    }

    /// The lowest and the highest corner of a core that is its own bounds.
    #[inline]
    pub(in crate::pair) fn box_corners(&self) -> [DVec3; 2] {
        let count = self.corners.len();
        [self.corners[0], self.corners[if count > 2 { count - 2 } else { count - 1 }]]
    }

    /// The shortest way from an edge of `other` to one of this.
    fn between_edges(&self, at: DVec3, other: &Self) -> DVec3 {
        let (mut shortest, mut least) = (DVec3::ZERO, f64::INFINITY);
        self.for_each_edge(other, -at, |[a, b]| {
            other.for_each_edge(self, at, |others| {
                let [from, to] = nearest_on_segments(others, [a + at, b + at]);
                if from.distance_squared(to) < least {
                    (shortest, least) = (to - from, from.distance_squared(to));
                }
            });
        });
        shortest
    }

    /// Calls `found` with each edge that can be the nearest to another shape, when that is moved by `at`.
    #[inline(always)]
    fn for_each_edge(&self, other: &Self, at: DVec3, mut found: impl FnMut([DVec3; 2])) {
        let Some((hull, origin)) = &self.hull else {
            return self.sides().iter().for_each(|ends| found(ends.map(|it| self.corners[it])));
        };
        let found = |ends: [DVec3; 2]| found(ends.map(|it| self.flat(origin + it)));
        if other.is_segment() && !self.is_flat {
            let ends = [other.corners[0], other.corners[other.corners.len() - 1]];
            hull.for_each_edge_seen_from(ends.map(|it| it + at - origin), found);
        } else {
            hull.edges().for_each(found);
        }
    }

    /// The corners at the ends of each edge.
    #[inline]
    fn sides(&self) -> &'static [[usize; 2]] {
        #[rustfmt::skip]
        const PRISM: [[usize; 2]; 12] = [
            [0, 1], [1, 2], [2, 3], [3, 0],
            [4, 5], [5, 6], [6, 7], [7, 4],
            [0, 4], [1, 5], [2, 6], [3, 7],
        ];
        match self.corners.len() {
            1 => &[[0, 0]],
            2 => &[[0, 1]],
            3 => &[[0, 1], [1, 2], [2, 0]],
            4 => &PRISM[..4],
            _ => &PRISM,
        }
    }
}
