//! Where two convex shapes meet, and the point of one that is nearest to another.

use arrayvec::ArrayVec;
use glam::DVec3;
use smallvec::SmallVec;

use super::{Convex, LEVEL};
use crate::{
    pair::{Penetration, capsules::nearest_on_segments},
    tolerance::F64_ROUNDING,
};

/// Two turned boxes and the world have nine edges, and each two of those give two directions.
const MOST_AXES: usize = 72;

impl Convex {
    /// The point of the shape that is nearest to `point`.
    pub(in crate::pair) fn nearest(&self, point: DVec3) -> DVec3 {
        let own = self.flat(point);
        let on = if self.is_upright() {
            let [min, max] = self.box_corners();
            let core = own.max(min).min(max);
            let is_inside = own.distance(core) <= self.radius;
            if is_inside { own } else { core + (own - core).clamp_length_max(self.radius) }
        } else {
            let corners = ArrayVec::from_iter([own]);
            let speck = Self { corners, ..Self::empty(self.is_flat) };
            let Penetration { normal, depth } = speck.exact_penetration(DVec3::ZERO, self);
            if depth >= -self.rounding() { own } else { own + normal * depth }
        };
        if self.is_flat { on.with_z(point.z) } else { on }
    }

    /// The corners of the core that reach furthest along a direction: a corner, an edge or a face.
    #[inline]
    pub(in crate::pair) fn furthest(&self, direction: DVec3) -> SmallVec<[DVec3; 4]> {
        let least = self.reach_from(direction, &mut 0) - LEVEL * self.rounding();
        let mut found = SmallVec::new();
        let mut add = |corner, may_repeat: bool| {
            if !may_repeat || !found.contains(&corner) {
                found.push(corner);
            }
        };
        match &self.hull {
            None => self
                .corners
                .iter()
                .filter(|it| it.dot(direction) >= least)
                .for_each(|&it| add(it, true)),
            Some((hull, origin)) => {
                let (direction, may_repeat) =
                    (self.flat(direction), self.is_flat || !hull.is_solid());
                let corners = hull.corners_beyond(direction, least - origin.dot(direction));
                corners.for_each(|corner| add(self.flat(origin + corner), may_repeat));
            }
        }
        found
    }

    /// About the middle of where two shapes touch, when this would leave `other` along `normal`.
    pub(in crate::pair) fn touching_point(&self, at: DVec3, other: &Self, normal: DVec3) -> DVec3 {
        let (own, shift) = (self.furthest(-normal), at - normal * self.radius);
        if let [corner] = own[..] {
            return corner + shift;
        }
        let (others, others_shift) = (other.furthest(normal), normal * other.radius);
        match (&own[..], &others[..]) {
            (_, &[corner]) => return corner + others_shift,
            (&[a, b], &[c, d]) if !self.is_flat && !are_parallel(b - a, d - c) => {
                return nearest_on_segments([a + at, b + at], [c, d])[1] + others_shift;
            }
            _ => {}
        }
        let bounds = |corners: &[DVec3], shift: DVec3| {
            let around = |[min, max]: [DVec3; 2], &it: &DVec3| [min.min(it), max.max(it)];
            corners.iter().fold([corners[0]; 2], around).map(|corner| corner + shift)
        };
        let ([min, max], [others_min, others_max]) =
            (bounds(&own, shift), bounds(&others, others_shift));
        let middle = min.max(others_min).midpoint(max.min(others_max));
        // The search may stop short, and a ledge is felt for from a point of the solid.
        if self.is_flat { middle } else { other.nearest(self.shared_near(at, other, middle)) }
    }

    /// A point that two shapes share, when this would leave `other` along `normal`: the middle of
    /// what two shapes of few corners share, or else about where one is deepest.
    pub(in crate::pair) fn shared_point(&self, at: DVec3, other: &Self, normal: DVec3) -> DVec3 {
        if self.is_round() || self.hull.is_some() || other.hull.is_some() {
            return self.shared_near(at, other, self.touching_point(at, other, normal));
        } else if other.is_round() {
            return self.shared_near(at, other, other.touching_point(-at, self, -normal) + at);
        }
        let corners = self.corners.iter().map(|&corner| corner + at).collect();
        let moved = Self { corners, ..self.clone() };
        let rounding = moved.rounding() + other.rounding();
        let shared = moved.chords_in(other, rounding).chain(other.chords_in(&moved, rounding));
        let (sum, count) = shared.fold((DVec3::ZERO, 0.0), |(sum, n), at| (sum + at, n + 1.0));
        let guess = if count > 0.0 { sum / count } else { self.touching_point(at, other, normal) };
        self.shared_near(at, other, guess)
    }

    fn shared_near(&self, at: DVec3, other: &Self, guess: DVec3) -> DVec3 {
        (0..2).fold(guess, |point, _| self.nearest(other.nearest(point) - at) + at)
    }

    /// For each line between two corners that enters `other`, the middle of its part in there.
    fn chords_in(&self, other: &Self, rounding: f64) -> impl Iterator<Item = DVec3> {
        let mut faces = ArrayVec::<_, MOST_AXES>::new();
        other.for_each_axis(DVec3::ZERO, other, |way| {
            faces.push((way.normal, other.span(way.normal)[1]))
        });
        let corners = &self.corners;
        let chords = (0..corners.len())
            .flat_map(move |i| corners[..i].iter().map(move |&b| (corners[i], b)));
        chords.filter_map(move |(a, b)| {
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
}

fn are_parallel(a: DVec3, b: DVec3) -> bool {
    a.cross(b).length_squared() <= F64_ROUNDING * a.length_squared() * b.length_squared()
}
