//! A plane between two shapes that are apart, by Gilbert, Johnson and Keerthi's method.
//!
//! It asks only for a few furthest corners, which is far less than all the faces of a difference of hulls. It is only a shortcut: each
//! plane is checked, and if none is found, those faces decide.

use arrayvec::ArrayVec;
use glam::DVec3;

use super::Convex;
use crate::plane::unit;

const MOST_ROUNDS: usize = 12;

/// A plane is good enough if its gap is this share of the distance.
const GOOD_ENOUGH: f64 = 0.9;

type Simplex = ArrayVec<DVec3, 3>;

impl Convex {
    /// A direction along which this, moved by `at`, is beyond `other` by more than a `margin`.
    pub(in crate::pair) fn direction_apart(
        &self,
        at: DVec3,
        other: &Self,
        margin: f64,
    ) -> Option<DVec3> {
        let (mut corners, margin) = ([0; 2], margin + self.radius + other.radius);
        // The point of the cores' difference that reaches least along a direction.
        let mut least = |along: DVec3| {
            self.support(-along, &mut corners[0]) + at - other.support(along, &mut corners[1])
        };
        let mut nearest = least(if other.normal == DVec3::ZERO { DVec3::Y } else { other.normal });
        let (mut simplex, mut best) = (Simplex::from_iter([nearest]), (margin, None));
        for _ in 0..MOST_ROUNDS {
            let (distance, direction) = (nearest.length(), unit(nearest));
            if distance <= margin {
                break;
            }
            let next = least(direction);
            let gap = next.dot(direction);
            if gap > best.0 {
                best = (gap, Some(direction));
            }
            if gap >= GOOD_ENOUGH * distance {
                break;
            }
            (nearest, simplex) = nearest_with(next, &simplex);
            if nearest.length() >= distance {
                break;
            }
        }
        best.1
    }

    /// The corner of the core that reaches furthest along a direction. In a hull the search starts at a corner, and leaves that there.
    fn support(&self, direction: DVec3, corner: &mut usize) -> DVec3 {
        let Some((hull, origin)) = &self.hull else {
            let further =
                |a: DVec3, b: DVec3| if b.dot(direction) > a.dot(direction) { b } else { a };
            return self.corners.iter().copied().fold(self.corners[0], further);
        };
        hull.reach(self.flat(direction), corner);
        self.flat(origin + hull.corner(*corner))
    }
}

/// Of the corners, edges and triangles that a new point makes with a simplex, the one that is nearest to the origin, and its point.
fn nearest_with(new: DVec3, simplex: &Simplex) -> (DVec3, Simplex) {
    let mut best = (new, Simplex::from_iter([new]));
    let mut consider = |point: DVec3, corners: &[DVec3]| {
        if point.length_squared() < best.0.length_squared() {
            best = (point, corners.iter().copied().collect());
        }
    };
    for (index, &a) in simplex.iter().enumerate() {
        let share = new.dot(new - a) / new.distance_squared(a);
        if (0.0..=1.0).contains(&share) {
            consider(new.lerp(a, share), &[new, a]);
        }
        for &b in &simplex[..index] {
            let normal = (a - new).cross(b - new);
            if [new.cross(a), a.cross(b), b.cross(new)].iter().all(|it| it.dot(normal) > 0.0) {
                consider(new.project_onto(normal), &[new, a, b]);
            }
        }
    }
    best
}
