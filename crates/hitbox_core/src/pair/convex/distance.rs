//! How far two convex shapes are from each other, or in each other.
//!
//! Two cores are nearest at two edges, or across a face. Whichever direction parts them most is the one,
//! so there is nothing to converge.

use glam::DVec3;

use super::{Convex, Parting, ROUNDING};

/// A direction that parts two cores by this share of their edges' distance is the best.
const ALL_BUT_ROUNDING: f64 = 1.0 - 1e-9;

/// Two cores that are nearer than this share of the radii may cross, and be apart only by rounding.
const CLEARLY_APART: f64 = 1e-3;

impl Convex {
    /// The least move that parts this from `other`. Between two hulls that are apart, the gap is that
    /// across a face, which can be less than their distance.
    #[inline]
    pub(crate) fn parting(&self, at: DVec3, other: &Self) -> Parting {
        if self.is_round() || other.is_round() {
            self.exact_parting(at, other)
        } else {
            self.best_axis(at, other, Parting { normal: DVec3::Y, depth: f64::INFINITY })
        }
    }

    /// The same, where a gap is the distance.
    pub(crate) fn exact_parting(&self, at: DVec3, other: &Self) -> Parting {
        if let Some(parting) = self.end_to_leaf(at, other) {
            return parting;
        }
        let mut best = Parting { normal: DVec3::Y, depth: f64::INFINITY };
        let is_upright = self.is_upright() && other.is_upright();
        let away =
            if is_upright { self.between_boxes(at, other) } else { self.between_edges(at, other) };
        let (distance, radii) = (away.length(), self.radius + other.radius);
        if distance > 0.0 {
            let normal = if is_upright { away / distance } else { away * distance.recip() };
            let normal = straightened(normal);
            // Two segments have no face that could be nearer, and no inside.
            let are_segments = self.is_segment() && other.is_segment();
            if is_upright || are_segments && distance > CLEARLY_APART * radii && radii > 0.0 {
                return Parting { normal, depth: radii - distance };
            }
            best = Parting { normal, depth: self.depth_along(at, other, normal) };
            if radii - best.depth >= distance * ALL_BUT_ROUNDING {
                return best;
            }
        }
        self.best_axis(at, other, best)
    }

    /// The commonest case, in few steps: a point or a segment is nearest to a leaf at the end that is nearer to the
    /// plane of that.
    #[inline(always)]
    fn end_to_leaf(&self, at: DVec3, leaf: &Self) -> Option<Parting> {
        if !self.is_segment() || leaf.normal == DVec3::ZERO {
            return None;
        }
        let ends = [*self.corners.first()? + at, *self.corners.last()? + at];
        let heights = ends.map(|end| (end - leaf.corners[0]).dot(leaf.normal));
        let index = usize::from(heights[1].abs() < heights[0].abs());
        let (end, height) = (ends[index], heights[index]);
        let Some(away) = leaf.off_rim(end) else {
            let normal = leaf.normal * height.signum() + 0.0;
            return (heights[0] * heights[1] > 0.0)
                .then_some(Parting { normal, depth: self.radius - height.abs() });
        };
        // It is the nearest if the rest of the segment leads away.
        let distance = away.length();
        let is_nearest =
            away.dot(ends[1 - index] - end) >= 0.0 && distance > CLEARLY_APART * self.radius;
        (is_nearest && self.is_round()).then(|| Parting {
            normal: straightened(away / distance),
            depth: self.radius - distance,
        })
    }

    /// For a leaf: the way from its rim to a point, unless that is over its inside.
    #[inline(always)]
    fn off_rim(&self, point: DVec3) -> Option<DVec3> {
        if let [a, b] = self.corners[..] {
            let is_past = |end: DVec3, other: DVec3| (point - end).dot(other - end) < 0.0;
            return if is_past(a, b) { Some(point - a) } else { is_past(b, a).then(|| point - b) };
        }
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

    fn best_axis(&self, at: DVec3, other: &Self, mut best: Parting) -> Parting {
        self.for_each_axis(at, other, |way| {
            if way.depth < best.depth {
                best = way;
            }
        });
        best
    }

    /// The lowest and the highest corner of a core that is its own bounds.
    #[inline]
    pub(crate) fn box_corners(&self) -> [DVec3; 2] {
        let count = self.corners.len();
        [self.corners[0], self.corners[if count > 2 { count - 2 } else { count - 1 }]]
    }

    #[inline]
    fn between_boxes(&self, at: DVec3, other: &Self) -> DVec3 {
        let ([min, max], [others_min, others_max]) = (self.box_corners(), other.box_corners());
        (min + at - others_max).max(DVec3::ZERO) + (max + at - others_min).min(DVec3::ZERO)
    }

    /// The shortest way from an edge of `other` to one of this.
    fn between_edges(&self, at: DVec3, other: &Self) -> DVec3 {
        let (mut shortest, mut least) = (DVec3::ZERO, f64::INFINITY);
        self.for_each_edge(|[a, b]| {
            other.for_each_edge(|others| {
                let [from, to] = nearest_on_segments(others, [a + at, b + at]);
                if from.distance_squared(to) < least {
                    (shortest, least) = (to - from, from.distance_squared(to));
                }
            });
        });
        shortest
    }

    #[inline(always)]
    fn for_each_edge(&self, mut found: impl FnMut([DVec3; 2])) {
        match &self.hull {
            None => self.sides().iter().for_each(|ends| found(ends.map(|it| self.corners[it]))),
            Some((hull, origin)) => {
                hull.edges().for_each(|ends| found(ends.map(|it| self.flat(origin + it))))
            }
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

/// An upright face is to have an upright normal, whatever the rounding.
#[inline(always)]
fn straightened(normal: DVec3) -> DVec3 {
    DVec3::select(normal.abs().cmplt(DVec3::splat(ROUNDING)), DVec3::ZERO, normal)
}

/// The point of each segment that is nearest to the other. Either may have no length.
#[inline(always)]
pub(crate) fn nearest_on_segments([a, b]: [DVec3; 2], [c, d]: [DVec3; 2]) -> [DVec3; 2] {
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
