//! A hull in the world: a shared [`Hull`] and a linear map.
//!
//! A direction is taken into the hull's own space, and followed from corner to corner along the edges. So a question costs the
//! corners on its way, and an instance holds none of its own.

use std::sync::Arc;

use glam::{DMat3, DVec3, Mat3, Vec3};

use super::hull::Hull;
use crate::{Bounds, path::Exact, plane::unit};

/// A hull, turned and scaled. Its points are from the lowest corner of its bounds.
#[derive(Debug)]
pub struct Polytope {
    hull: Arc<Hull>,
    axes: DMat3,
    origin: DVec3,
    /// It takes normals as `axes` takes points, and is zero for a face that a scale has left no area.
    cofactors: DMat3,
    /// The lowest and the highest corner of the box around it.
    pub(crate) bounds: [DVec3; 2],
}

impl PartialEq for Polytope {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.hull, &other.hull)
            && (self.axes, self.origin) == (other.axes, other.origin)
    }
}

impl Polytope {
    /// It comes with its bounds, from the entity's position.
    pub fn new(hull: Arc<Hull>, axes: Mat3, offset: Vec3) -> (Self, Bounds) {
        let mut polytope = Self::with_map(hull, axes.as_dmat3(), offset.into());
        let [min, max] = polytope.bounds;
        let bounds = Exact { min, max }.rounded();
        let lowest = bounds.min.as_dvec3();
        (polytope.origin, polytope.bounds) =
            (polytope.origin - lowest, [min - lowest, max - lowest]);
        (polytope, bounds)
    }

    fn with_map(hull: Arc<Hull>, axes: DMat3, origin: DVec3) -> Self {
        let DMat3 { x_axis: x, y_axis: y, z_axis: z } = axes;
        let outwards = if axes.determinant() < 0.0 { -1.0 } else { 1.0 };
        let cofactors = DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y)) * outwards;
        let reach = |direction: DVec3| hull.points[hull.furthest(direction, 0)].dot(direction);
        let bounds = [-1.0, 1.0].map(|sign| {
            DVec3::from([0, 1, 2].map(|axis| sign * reach(sign * axes.row(axis)))) + origin
        });
        Self { hull, axes, origin, cofactors, bounds }
    }

    /// It is turned about the lowest corner of its bounds, which then lies at an offset. It comes with its new bounds.
    pub fn turned(&self, turn: &DMat3, offset: Vec3) -> (Self, Bounds) {
        let origin = (*turn * self.origin + offset.as_dvec3()).as_vec3();
        Self::new(self.hull.clone(), (*turn * self.axes).as_mat3(), origin)
    }

    /// How far a point lies along the z of its hull, as a share of that axis. The point is from the lowest corner of its bounds.
    pub fn share_along_z(&self, point: Vec3) -> f32 {
        let along = self.axes.z_axis;
        ((point.as_dvec3() - self.origin).dot(along) / along.length_squared()) as f32
    }

    /// The same through a linear map.
    pub(crate) fn mapped(&self, map: &DMat3) -> Self {
        Self::with_map(self.hull.clone(), *map * self.axes, *map * self.origin)
    }

    /// Whether it has an inside.
    pub(crate) fn is_solid(&self) -> bool {
        self.hull.normals.len() > 2 && self.axes.determinant() != 0.0
    }

    #[inline]
    pub(crate) fn corner(&self, index: usize) -> DVec3 {
        self.axes * self.hull.points[index] + self.origin
    }

    pub(crate) fn corners(&self) -> impl Iterator<Item = DVec3> {
        (0..self.hull.points.len()).map(|index| self.corner(index))
    }

    /// The two ends of each edge.
    pub fn edges(&self) -> impl Iterator<Item = [DVec3; 2]> {
        self.hull.edges.iter().map(|edge| edge.ends.map(|index| self.corner(index)))
    }

    /// Each face as a fan of triangles, anticlockwise from outside.
    pub(super) fn triangles(&self) -> impl Iterator<Item = [DVec3; 3]> {
        let sides = self.hull.edges.iter().flat_map(|it| it.faces.map(|face| (face, it.ends)));
        sides.filter_map(|(face, [b, c])| {
            let [a, b, c] = [self.hull.faces[face][0], b, c].map(|index| self.corner(index));
            let outwards = (b - a).cross(c - a).dot(self.normal(face));
            (outwards != 0.0).then_some(if outwards > 0.0 { [a, b, c] } else { [a, c, b] })
        })
    }

    /// How far it reaches along a direction. The search starts at a corner, and leaves that at the furthest.
    #[inline]
    pub(crate) fn reach(&self, direction: DVec3, corner: &mut usize) -> f64 {
        let own = self.axes.mul_transpose_vec3(direction);
        *corner = self.hull.furthest(own, *corner);
        self.hull.points[*corner].dot(own) + self.origin.dot(direction)
    }

    /// The corners that reach along a direction at least as far as some height.
    pub(crate) fn corners_beyond(
        &self,
        direction: DVec3,
        least: f64,
    ) -> impl Iterator<Item = DVec3> {
        let (own, least) =
            (self.axes.mul_transpose_vec3(direction), least - self.origin.dot(direction));
        let all = self.hull.points.iter().enumerate();
        all.filter(move |(_, point)| point.dot(own) >= least).map(|(index, _)| self.corner(index))
    }

    /// Calls `found` with the normal of each face that has an area, and how far it reaches along that.
    #[inline]
    pub(crate) fn for_each_face(&self, mut found: impl FnMut(DVec3, f64)) {
        let scale = self.axes.determinant().abs();
        for (&normal, &height) in self.hull.normals.iter().zip(&self.hull.heights) {
            let across = self.cofactors * normal;
            let length = across.length();
            if length > 0.0 {
                let normal = across / length;
                found(normal, height * scale / length + normal.dot(self.origin));
            }
        }
    }

    #[inline]
    fn normal(&self, face: usize) -> DVec3 {
        unit(self.cofactors * self.hull.normals[face])
    }

    /// Calls `found` with each edge of a face that any of some points is outside of. The nearest edge to them is among those.
    pub(crate) fn for_each_edge_seen_from(
        &self,
        points: [DVec3; 2],
        mut found: impl FnMut([DVec3; 2]),
    ) {
        if !self.is_solid() {
            return self.edges().for_each(found);
        }
        let (hull, scale) = (&self.hull, self.axes.determinant().abs());
        let [a, b] = points.map(|it| self.cofactors.mul_transpose_vec3(it - self.origin) / scale);
        let is_seen = |(normal, &height): (&DVec3, &f64)| normal.dot(a).max(normal.dot(b)) > height;
        let seen = smallvec::SmallVec::<[bool; 64]>::from_iter(
            hull.normals.iter().zip(&hull.heights).map(is_seen),
        );
        for edge in hull.edges.iter().filter(|edge| seen[edge.faces[0]] || seen[edge.faces[1]]) {
            found(edge.ends.map(|index| self.corner(index)));
        }
    }

    /// Calls `found` with each edge: one of its ends, and the normals between which it is what reaches furthest. An edge with no
    /// thickness has a third between them.
    pub(crate) fn for_each_arc(&self, mut found: impl FnMut(DVec3, &[DVec3])) {
        let normals = Vec::from_iter((0..self.hull.faces.len()).map(|face| self.normal(face)));
        let center = self.axes * self.hull.center + self.origin;
        for edge in &self.hull.edges {
            let (from, [a, b]) = (self.corner(edge.ends[0]), edge.faces.map(|face| normals[face]));
            if a.dot(b) > -0.5 && a != DVec3::ZERO && b != DVec3::ZERO {
                found(from, &[a, b]);
            } else if a != DVec3::ZERO || b != DVec3::ZERO {
                let across = unit((self.corner(edge.ends[1]) - from).cross(a - b));
                let middle = across * across.dot(from - center).signum();
                found(from, &[a, middle, b].map(|it| if it == DVec3::ZERO { middle } else { it }));
            }
        }
    }

    /// Turns a direction from one unit vector to another, less than half a turn away. Each time that another corner comes to reach
    /// furthest, `found` is given the direction and how far that is. The search starts at `corner`, and leaves it at the last.
    #[inline]
    pub(crate) fn for_each_crossing(
        &self,
        [from, to]: [DVec3; 2],
        corner: &mut usize,
        mut found: impl FnMut(DVec3, f64),
    ) {
        let (hull, [start, end]) =
            (&self.hull, [from, to].map(|it| self.axes.mul_transpose_vec3(it)));
        *corner = hull.furthest(start, *corner);
        let mut latest = 0.0;
        while let Some((share, next)) = hull.next_to_lead(*corner, [start, end]) {
            // Crossings that are one but for rounding are a face, which is given once.
            if share > latest + SAME_CROSSING && share < 1.0 - SAME_CROSSING {
                let (direction, own) = (from + (to - from) * share, start + (end - start) * share);
                let scale = direction.length_recip();
                found(
                    direction * scale,
                    (own.dot(hull.points[next]) + direction.dot(self.origin)) * scale,
                );
                latest = share;
            }
            *corner = next;
        }
    }
}

/// Two crossings that are nearer than this share of a turn are one.
const SAME_CROSSING: f64 = 1e-13;
