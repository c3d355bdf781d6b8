//! The directions that can separate a hull from another shape: the faces of their Minkowski difference.
//!
//! Each is a face of either shape, or lies across an edge of each. An edge reaches furthest along an arc of directions, and the
//! edges that can meet it are those that the other's furthest corner crosses as the direction follows that arc. So the work grows
//! with the corners of the two, and not with the product of their edges.

use glam::DVec3;

use super::Convex;
use crate::{
    plane::{is_slanted, straightened, unit},
    shape::Polytope,
};

/// Takes a unit normal, and how far the second shape reaches along it beyond where the first begins.
type Found<'a> = &'a mut dyn FnMut(DVec3, f64);

impl Convex {
    /// Calls `found` with each such direction that is slanted, if either of the two is a hull.
    pub(super) fn for_each_axis_of_hulls(&self, other: &Self, found: Found) {
        let mut found = |normal: DVec3, reach: f64| {
            let normal = straightened(normal) + 0.0;
            if is_slanted(normal) {
                found(normal, reach);
            }
        };
        let mut corner = 0;
        other.for_each_side_towards(self, &mut |normal, reach| {
            found(normal, reach + self.reach_from(-normal, &mut corner))
        });
        corner = 0;
        self.for_each_side_towards(other, &mut |normal, reach| {
            found(-normal, reach + other.reach_from(-normal, &mut corner))
        });

        let (Some((own, origin)), Some((others, others_origin)), false) =
            (&self.hull, &other.hull, self.is_flat)
        else {
            return;
        };
        own.for_each_arc(|point, normals| {
            let shift = others_origin - origin - point;
            for &[from, to] in normals.array_windows() {
                others.for_each_crossing([-from, -to], &mut corner, |normal, reach| {
                    found(normal, reach + normal.dot(shift))
                });
            }
        });
    }

    /// Its outward directions that matter against another shape, and how far it reaches along each.
    fn for_each_side_towards(&self, other: &Self, found: Found) {
        let Some((hull, origin)) = &self.hull else {
            return self.for_each_face(|normal| found(normal, self.reach_from(normal, &mut 0)));
        };
        let origin = self.flat(*origin);
        let found: Found = &mut |normal, reach| found(normal, reach + normal.dot(origin));
        if self.is_flat {
            return follow(
                hull,
                &[DVec3::X, DVec3::Y, DVec3::NEG_X, DVec3::NEG_Y, DVec3::X],
                found,
            );
        }
        hull.faces().for_each(|(normal, corner)| found(normal, normal.dot(corner)));
        if !hull.is_solid() {
            hull.for_each_arc(|corner, normals| {
                normals.iter().for_each(|&it| found(it, it.dot(corner)))
            });
        }
        let mut round = |direction: DVec3| {
            let Some(direction) = direction.try_normalize() else { return };
            let (a, b) = direction.any_orthonormal_pair();
            follow(hull, &[a, b, -a, -b, a], found);
        };
        // Two shapes with no thickness can lie in one plane, and be apart within it.
        if !hull.is_solid() && !other.is_segment()
            || other.corners.len() > 3 && other.edges.len() < 3
        {
            DVec3::AXES.into_iter().for_each(&mut round);
        }
        match other.corners[..] {
            [a, b] => {
                round(b - a);
                // The same for a segment in the plane of a flat hull.
                if let Some((normal, _)) = hull.faces().next().filter(|_| !hull.is_solid()) {
                    let across = unit(normal.cross(b - a));
                    [across, -across].into_iter().for_each(|it| found(it, hull.reach(it, &mut 0)));
                }
            }
            [_, _, _] if other.normal != DVec3::ZERO => {
                for edge in &other.edges {
                    follow(
                        hull,
                        &[other.normal, unit(other.normal.cross(*edge)), -other.normal],
                        found,
                    );
                }
            }
            _ => other.edges.iter().copied().for_each(round),
        }
    }

    /// For a shape that is no hull: the outward normal of each face that may be slanted.
    fn for_each_face(&self, mut found: impl FnMut(DVec3)) {
        let mut both_ways = |normal: DVec3| {
            if is_slanted(normal) {
                [unit(normal), -unit(normal)].into_iter().for_each(&mut found);
            }
        };
        match self.edges[..] {
            _ if self.is_flat => {
                self.edges.iter().for_each(|edge| both_ways(DVec3::Z.cross(*edge)))
            }
            _ if self.normal != DVec3::ZERO => both_ways(self.normal),
            [edge] if !self.is_segment() => both_ways(DVec3::Z.cross(edge)),
            [x, y, z] => [x.cross(y), y.cross(z), z.cross(x)].into_iter().for_each(both_ways),
            _ => {}
        }
    }
}

/// Turns a direction through some unit vectors. `found` is given each of them but the first, and each direction between them that
/// lies across an edge of the hull.
fn follow(hull: &Polytope, directions: &[DVec3], found: Found) {
    let mut corner = 0;
    for &[from, to] in directions.array_windows() {
        hull.for_each_crossing([from, to], &mut corner, &mut *found);
        found(to, to.dot(hull.corner(corner)));
    }
}
