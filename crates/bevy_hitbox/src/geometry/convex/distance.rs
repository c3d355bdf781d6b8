//! How far two convex shapes are from each other, or in each other.
//!
//! Two cores are nearest at two edges, or across a face. Whichever direction parts them most is the one,
//! so there is nothing to converge.

use bevy::math::DVec3;

use super::{Convex, Parting, ROUNDING};

/// A direction that parts two cores by this share of their edges' distance is the best.
const ALL_BUT_ROUNDING: f64 = 1.0 - 1e-9;

/// Two cores that are nearer than this share of the radii may cross, and be apart only by rounding.
const CLEARLY_APART: f64 = 1e-3;

impl Convex {
    /// The least move that parts this from `other`. Between two hulls that are apart, the gap is that
    /// across a face, which can be less than their distance.
    #[inline]
    pub(in crate::geometry) fn parting(&self, at: DVec3, other: &Self) -> Parting {
        if self.is_round() || other.is_round() {
            self.exact_parting(at, other)
        } else {
            self.best_axis(at, other, Parting { normal: DVec3::Y, depth: f64::INFINITY })
        }
    }

    /// The same, where a gap is the distance.
    pub(super) fn exact_parting(&self, at: DVec3, other: &Self) -> Parting {
        if let Some(parting) = self.over_face(at, other) {
            return parting;
        }
        let mut best = Parting { normal: DVec3::Y, depth: f64::INFINITY };
        let is_upright = self.is_upright() && other.is_upright();
        let away =
            if is_upright { self.between_boxes(at, other) } else { self.between_edges(at, other) };
        let (distance, radii) = (away.length(), self.radius + other.radius);
        if distance > 0.0 {
            // An upright face is to have an upright normal, whatever the rounding.
            let normal = if is_upright { away / distance } else { away * distance.recip() };
            let normal =
                DVec3::select(normal.abs().cmplt(DVec3::splat(ROUNDING)), DVec3::ZERO, normal);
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

    /// The commonest case, in few steps: a point or a segment is wholly to one side of a leaf, and its nearer
    /// end is over the inside of that.
    #[inline(always)]
    fn over_face(&self, at: DVec3, leaf: &Self) -> Option<Parting> {
        if !self.is_segment() || leaf.normal == DVec3::ZERO {
            return None;
        }
        let (first, second) = (*self.corners.first()?, *self.corners.last()?);
        let [own, others] =
            [first, second].map(|end| (end + at - leaf.corners[0]).dot(leaf.normal));
        let (nearer, height) =
            if own.abs() <= others.abs() { (first + at, own) } else { (second + at, others) };
        let is_inside = match leaf.corners[..] {
            [a, b] => (nearer - a).dot(b - a) >= 0.0 && (nearer - b).dot(b - a) <= 0.0,
            _ => (0..3)
                .all(|it| leaf.edges[it].cross(nearer - leaf.corners[it]).dot(leaf.normal) >= 0.0),
        };
        (own * others > 0.0 && is_inside).then(|| Parting {
            normal: leaf.normal * height.signum() + 0.0,
            depth: self.radius + leaf.radius - height.abs(),
        })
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
    pub(super) fn box_corners(&self) -> [DVec3; 2] {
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
