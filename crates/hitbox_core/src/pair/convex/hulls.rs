//! The directions that can separate a hull from another shape: the faces of their Minkowski difference.
//!
//! Each is a face of either shape, or lies across an edge of each. An edge reaches furthest along an arc of directions, and the
//! edges that can meet it are those that the other's furthest corner crosses as the direction follows that arc. So the work grows
//! with the corners of the two, and not with the product of their edges.

use glam::DVec3;

use super::Convex;
use crate::{
    pair::Penetration,
    plane::{is_slanted, straightened, unit},
    shape::Polytope,
};

/// Unit normals, each with how far a shape reaches along it.
type Planes = Vec<Penetration>;

impl Convex {
    /// If either of two shapes is a hull: the ways by which this can leave `other`, in the order in which they win ties.
    pub(in crate::pair) fn ways_out_of_hulls(&self, other: &Self) -> Vec<Penetration> {
        let mut all = Vec::with_capacity(128);
        let ([low, high], [others_low, others_high]) =
            (self.corners_of_bounds(), other.corners_of_bounds());
        for &axis in &[DVec3::Y, DVec3::X, DVec3::Z][..if self.is_flat { 2 } else { 3 }] {
            all.push(Penetration { normal: axis, depth: axis.dot(others_high - low) });
            all.push(Penetration { normal: -axis, depth: axis.dot(high - others_low) });
        }
        let upright = all.len();
        other.add_sides_towards(self, &mut all);
        let others = all.len();
        self.add_sides_towards(other, &mut all);
        all[others..].iter_mut().for_each(|way| way.normal = -way.normal);
        self.add_edge_pairs(other, &mut all);

        let (mut count, radii) = (0, self.radius + other.radius);
        for index in 0..all.len() {
            let Penetration { normal, depth } = all[index];
            all[count] = Penetration { normal: straightened(normal), depth: depth + radii };
            count += usize::from(index < upright || is_slanted(all[count].normal));
        }
        all.truncate(count);
        all
    }

    fn corners_of_bounds(&self) -> [DVec3; 2] {
        match &self.hull {
            Some((hull, origin)) => hull.bounds.map(|corner| self.flat(origin + corner)),
            None => [DVec3::min, DVec3::max]
                .map(|pick| self.corners.iter().copied().fold(self.corners[0], pick)),
        }
    }

    /// Adds its outward directions that matter against another shape, each with how far it reaches beyond where that begins.
    fn add_sides_towards(&self, other: &Self, all: &mut Planes) {
        let first = all.len();
        match &self.hull {
            Some((hull, _)) => add_sides_of_hull(hull, other, all),
            None => self.for_each_face(|normal| {
                all.push(Penetration { normal, depth: self.reach_from(normal, &mut 0) })
            }),
        }
        let origin = self.hull.as_ref().map_or(DVec3::ZERO, |(_, origin)| self.flat(*origin));
        let mut corner = 0;
        for Penetration { normal, depth } in &mut all[first..] {
            *depth += normal.dot(origin) + other.reach_from(-*normal, &mut corner);
        }
    }

    /// For two hulls in 3D: adds the other's outward direction across each two edges that can meet.
    fn add_edge_pairs(&self, other: &Self, all: &mut Planes) {
        let (Some((own, origin)), Some((others, others_origin)), false) =
            (&self.hull, &other.hull, self.is_flat)
        else {
            return;
        };
        let mut corner = 0;
        own.for_each_arc(|point, normals| {
            let shift = others_origin - origin - point;
            for &[from, to] in normals.array_windows() {
                others.for_each_crossing([-from, -to], &mut corner, |normal, reach| {
                    all.push(Penetration { normal, depth: reach + normal.dot(shift) });
                });
            }
        });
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

/// Adds a hull's faces, and its outward directions across the edges of a shape that is no hull.
fn add_sides_of_hull(hull: &Polytope, other: &Convex, all: &mut Planes) {
    if other.is_flat {
        return follow(
            hull,
            &[DVec3::X, DVec3::Y, DVec3::NEG_X, DVec3::NEG_Y, DVec3::X],
            &mut 0,
            all,
        );
    }
    hull.for_each_face(|normal, depth| all.push(Penetration { normal, depth }));
    if !hull.is_solid() {
        // Two shapes with no thickness can lie in one plane, and be apart within it.
        hull.for_each_arc(|corner, normals| {
            all.extend(
                normals.iter().map(|&normal| Penetration { normal, depth: normal.dot(corner) }),
            );
        });
    }
    if let ([a, b], false) = (&other.corners[..], hull.is_solid()) {
        hull.for_each_face(|normal, _| {
            let normal = unit(normal.cross(b - a));
            all.push(Penetration { normal, depth: hull.reach(normal, &mut 0) });
        });
    }
    if other.normal != DVec3::ZERO && hull.is_solid() {
        // The edge of a triangle is what reaches furthest for only half a turn.
        let mut top = 0;
        hull.reach(other.normal, &mut top);
        for edge in &other.edges {
            follow(
                hull,
                &[other.normal, unit(other.normal.cross(*edge)), -other.normal],
                &mut { top },
                all,
            );
        }
        return;
    }
    let along_axes = match other.corners[..] {
        [_, _] if other.is_upright() => &[DVec3::Y][..],
        [_, _, _, ..] if other.edges.len() < 3 || !hull.is_solid() => &DVec3::AXES,
        _ => &[],
    };
    for direction in other.edges.iter().chain(along_axes).filter_map(|it| it.try_normalize()) {
        let (a, b) = direction.any_orthonormal_pair();
        follow(hull, &[a, b, -a, -b, a], &mut 0, all);
    }
}

/// Turns a direction through some unit vectors. It adds each of them but the first, and each direction between them that lies
/// across an edge of the hull. The search starts at a corner.
fn follow(hull: &Polytope, directions: &[DVec3], corner: &mut usize, all: &mut Planes) {
    for &[from, to] in directions.array_windows() {
        hull.for_each_crossing([from, to], corner, |normal, depth| {
            all.push(Penetration { normal, depth })
        });
        all.push(Penetration { normal: to, depth: to.dot(hull.corner(*corner)) });
    }
}
