//! The shapes that are not upright boxes. Each is the hull of a few corners, or a point with a
//! radius.
//!
//! Two hulls overlap unless one of a few axes separates them. A round shape overlaps what its
//! centre is within a radius of. A 2D shape spans all of z, so against one, both are flattened.

use arrayvec::ArrayVec;
use bevy::{math::DVec3, prelude::*};

use super::{path::Exact, shape::Outline};

/// The share of a length that `f64` arithmetic here can be off by, with room to spare.
const ROUNDING: f64 = 1e-12;

/// Newton's method needs a handful of rounds, and about 40 for a path that only just grazes.
const MOST_ROUNDS: usize = 64;

/// Two turned boxes and the world have nine edges, and each two of those give two directions.
const MOST_AXES: usize = 72;

/// An outline in the world.
#[derive(Clone, Debug)]
pub(super) struct Convex {
    corners: ArrayVec<DVec3, 8>,
    /// The directions of the edges. An upright box and a round shape have none.
    edges: ArrayVec<DVec3, 3>,
    radius: f64,
    is_flat: bool,
}

/// How one shape lies to another.
pub(super) struct Parting {
    /// The direction in which the first would leave the second.
    pub(super) normal: DVec3,
    /// How far it would have to go. It is negative if they are apart.
    pub(super) depth: f64,
}

impl Convex {
    /// The outline in these bounds. With none, the bounds themselves.
    pub(super) fn new(outline: Option<&Outline>, bounds: impl Into<Exact>, is_flat: bool) -> Self {
        let flat = |vector: DVec3| if is_flat { vector.with_z(0.0) } else { vector };
        let bounds = bounds.into();
        let (min, max, center) = (flat(bounds.min), flat(bounds.max), flat(bounds.center()));
        let exact = |vectors: &[Vec3; 3]| vectors.map(|vector| flat(vector.as_dvec3()));
        let eight = (0..8).map(|bits| BVec3::new(bits & 1 != 0, bits & 2 != 0, bits & 4 != 0));
        let mut convex = Self { corners: default(), edges: default(), radius: 0.0, is_flat };
        match outline {
            None => convex.corners.extend(eight.map(|is_max| DVec3::select(is_max, max, min))),
            Some(&Outline::Round { radius }) => {
                convex.corners.push(center);
                convex.radius = radius.into();
            }
            Some(Outline::Turned(axes)) => {
                let [x, y, z] = exact(axes);
                let signs = eight.map(|is_max| DVec3::select(is_max, DVec3::ONE, DVec3::NEG_ONE));
                convex
                    .corners
                    .extend(signs.map(|sign| center + x * sign.x + y * sign.y + z * sign.z));
                convex.edges.extend([x, y, z]);
            }
            Some(Outline::Triangle(corners)) => {
                let [a, b, c] = exact(corners);
                convex.corners.extend([a, b, c].map(|corner| center + corner));
                convex.edges.extend([b - a, c - b, a - c]);
            }
        }
        if convex.corners.len() == 8 && convex.corners[0] == convex.corners[4] {
            convex.corners.truncate(4);
        }
        convex
    }

    pub(super) fn moved(&self, by: DVec3) -> Self {
        Self { corners: self.corners.iter().map(|&corner| corner + by).collect(), ..self.clone() }
    }

    fn rounding(&self) -> f64 {
        ROUNDING
            * self
                .corners
                .iter()
                .map(|corner| corner.abs().max_element())
                .fold(self.radius, f64::max)
    }

    /// How far the corners reach along an axis.
    fn reach(&self, axis: DVec3) -> f64 {
        self.corners.iter().map(|corner| corner.dot(axis)).fold(f64::MIN, f64::max)
    }

    /// How far this must move along an axis to be beyond `other`.
    pub(super) fn depth_along(&self, other: &Self, axis: DVec3) -> f64 {
        other.reach(axis) + self.reach(-axis) + self.radius + other.radius
    }

    /// The directions that can separate two hulls, in the order in which they win ties. Counting
    /// the world's axes as edges makes them enough for hulls with no thickness too.
    fn axes(&self, other: &Self) -> impl Iterator<Item = DVec3> + use<> {
        let mut edges = ArrayVec::<DVec3, 9>::from_iter([DVec3::Z, DVec3::X, DVec3::Y]);
        edges.extend(self.edges.iter().chain(&other.edges).copied());
        let count = edges.len();
        let firsts = 0..if self.is_flat { 1 } else { count };
        let pairs = firsts.flat_map(move |i| (i + 1..count).map(move |j| (i, j)));
        let axes = pairs.filter_map(move |(i, j)| edges[i].cross(edges[j]).try_normalize());
        axes.flat_map(|axis| if axis.element_sum() < 0.0 { [-axis, axis] } else { [axis, -axis] })
    }

    /// Planes that bound the hull, each as its outward normal and its distance from the origin.
    fn faces(&self) -> ArrayVec<(DVec3, f64), MOST_AXES> {
        self.axes(self).map(|axis| (axis, self.reach(axis))).collect()
    }

    /// Each two corners.
    fn chords(&self) -> impl Iterator<Item = (DVec3, DVec3)> {
        let corners = &self.corners;
        (0..corners.len()).flat_map(move |i| corners[..i].iter().map(move |&b| (corners[i], b)))
    }

    /// The point of the hull that is nearest to `point`: itself, or on a face or an edge.
    fn nearest_in_hull(&self, point: DVec3) -> DVec3 {
        let corners = &self.corners;
        if self.edges.is_empty() {
            return point.max(corners[0]).min(corners[corners.len() - 1]);
        }
        let faces = self.faces();
        let rounding = self.rounding() + ROUNDING * point.abs().max_element();
        let on_faces = faces
            .iter()
            .map(|&(axis, reach)| point - axis * (point.dot(axis) - reach).max(0.0))
            .filter(|foot| faces.iter().all(|&(axis, reach)| foot.dot(axis) <= reach + rounding));
        let on_edges = self.chords().filter(|(a, b)| a != b).map(|(a, b)| {
            a + (b - a) * ((point - a).dot(b - a) / a.distance_squared(b)).clamp(0.0, 1.0)
        });
        let nearer = |a: DVec3, b: DVec3| {
            if b.distance_squared(point) < a.distance_squared(point) { b } else { a }
        };
        on_faces.chain(on_edges).fold(corners[0], nearer)
    }

    /// The point of the shape that is nearest to `point`.
    pub(super) fn nearest(&self, point: DVec3) -> DVec3 {
        let own = if self.is_flat { point.with_z(0.0) } else { point };
        let core = self.nearest_in_hull(own);
        let on = if own.distance(core) <= self.radius {
            own
        } else {
            core + (own - core).clamp_length_max(self.radius)
        };
        if self.is_flat { on.with_z(point.z) } else { on }
    }

    /// Whether the two share more than their surfaces. Hulls stop at the first axis that parts them.
    pub(super) fn overlaps(&self, other: &Self) -> bool {
        if self.radius + other.radius > 0.0 {
            return self.parting(other).depth > 0.0;
        }
        self.axes(other).all(|axis| self.depth_along(other, axis) > 0.0)
    }

    /// The least move that parts this from `other`.
    pub(super) fn parting(&self, other: &Self) -> Parting {
        let away = if self.radius > 0.0 {
            self.corners[0] - other.nearest_in_hull(self.corners[0])
        } else if other.radius > 0.0 {
            self.nearest_in_hull(other.corners[0]) - other.corners[0]
        } else {
            DVec3::ZERO
        };
        if let Some(normal) = away.try_normalize() {
            return Parting { normal, depth: self.radius + other.radius - away.length() };
        }
        let ways = self
            .axes(other)
            .map(|normal| Parting { normal, depth: self.depth_along(other, normal) });
        ways.reduce(|best, way| if way.depth < best.depth { way } else { best })
            .expect("x and y are axes")
    }

    /// A point that two shapes share, when this would leave `other` along `normal`: the middle of
    /// what two hulls share, or about where a round shape is deepest.
    pub(super) fn meeting_point(&self, other: &Self, normal: DVec3) -> DVec3 {
        let guess = if self.radius > 0.0 {
            self.corners[0] - normal * self.radius
        } else if other.radius > 0.0 {
            other.corners[0] + normal * other.radius
        } else {
            let rounding = self.rounding() + other.rounding();
            let shared = self.chords_in(other, rounding).chain(other.chords_in(self, rounding));
            let (sum, count) = shared.fold((DVec3::ZERO, 0.0), |(sum, n), at| (sum + at, n + 1.0));
            if count > 0.0 { sum / count } else { self.corners[0] }
        };
        (0..2).fold(guess, |point, _| self.nearest(other.nearest(point)))
    }

    /// For each line between two corners that enters `other`, the middle of its part in there.
    fn chords_in(&self, other: &Self, rounding: f64) -> impl Iterator<Item = DVec3> {
        let faces = other.faces();
        self.chords().filter_map(move |(a, b)| {
            let (from, to) = faces.iter().try_fold((0.0, 1.0), |(from, to), &(axis, reach)| {
                let [a, b] = [a, b].map(|end| end.dot(axis) - reach - rounding);
                match (a > 0.0, b > 0.0) {
                    (true, true) => None,
                    (true, false) => Some((f64::max(from, a / (a - b)), to)),
                    (false, true) => Some((from, f64::min(to, a / (a - b)))),
                    (false, false) => Some((from, to)),
                }
            })?;
            (from <= to).then(|| a.lerp(b, from.midpoint(to)))
        })
    }

    /// When this first overlaps `target`, if it moves by `travel` in each unit of time.
    pub(super) fn entry(&self, target: &Self, travel: DVec3) -> Option<(f64, Option<DVec3>)> {
        let rounding = self.rounding() + target.rounding();
        if self.radius + target.radius > 0.0 {
            return self.round_entry(target, travel, rounding);
        }
        let (mut entry, mut exit, mut normal) = (0.0, f64::INFINITY, None);
        for axis in self.axes(target) {
            let (gap, closing) = (-self.depth_along(target, axis), -travel.dot(axis));
            if closing > 0.0 && gap / closing >= entry {
                (entry, normal) = (gap / closing, Some(axis));
            } else if closing <= 0.0 && gap >= 0.0 {
                return None;
            } else if closing < 0.0 {
                exit = exit.min((gap - rounding) / closing);
            }
        }
        (entry <= exit).then_some((entry, normal))
    }

    /// The distance is convex in time, so Newton's method never steps past where it is zero.
    fn round_entry(
        &self,
        target: &Self,
        travel: DVec3,
        rounding: f64,
    ) -> Option<(f64, Option<DVec3>)> {
        let mut time = 0.0;
        for _ in 0..MOST_ROUNDS {
            let Parting { normal, depth } = self.moved(travel * time).parting(target);
            let closing = -travel.dot(normal);
            if time == 0.0 && depth > 0.0 {
                return Some((0.0, None));
            } else if closing <= 0.0 {
                return None;
            } else if depth >= 0.0 {
                return Some((time, Some(normal)));
            }
            // Aiming a little deep lets a path that only touches go by.
            time += (rounding - depth) / closing;
        }
        None
    }
}
