//! A hull in the world, and the directions that can separate it from another shape.
//!
//! Those are its faces, and each edge crossed with a direction of the other shape. An edge counts only if it is
//! on the silhouette along that direction, and is then itself what reaches furthest. So no corner is searched for.

use std::sync::Arc;

use glam::{DMat3, DVec3, Mat3, Vec3};

use super::hull::{Edge, Hull};
use crate::{Bounds, path::Exact, plane::unit};

/// Two edges are parallel if the square of the sine between them is below this.
const PARALLEL: f64 = 1e-20;

/// A hull, turned and scaled.
#[derive(Debug)]
pub struct Polytope {
    hull: Arc<Hull>,
    /// From the lowest corner of its bounds.
    pub(crate) corners: Vec<DVec3>,
    center: DVec3,
    /// One for each face. It is zero for one that a scale has left no area.
    normals: Vec<DVec3>,
}

impl PartialEq for Polytope {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.hull, &other.hull) && self.corners == other.corners
    }
}

impl Polytope {
    /// It comes with its bounds, from the entity's position.
    pub fn new(hull: Arc<Hull>, axes: Mat3, offset: Vec3) -> (Self, Bounds) {
        let axes = axes.as_dmat3();
        let mut corners =
            Vec::from_iter(hull.corners.iter().map(|it| axes * it.as_dvec3() + offset.as_dvec3()));
        let sum: DVec3 = corners.iter().sum();
        // `min` and `max` would hide a NaN, and a sum does not.
        let [min, max] = [DVec3::min, DVec3::max]
            .map(|pick| corners.iter().copied().fold(corners[0], pick) + sum * 0.0);
        let bounds = Exact { min, max }.rounded();
        corners.iter_mut().for_each(|corner| *corner -= bounds.min.as_dvec3());
        let outwards = if axes.determinant() < 0.0 { -1.0 } else { 1.0 };
        let normal = |face: &[usize; 3]| {
            let [a, b, c] = face.map(|index| corners[index]);
            unit((b - a).cross(c - a) * outwards)
        };
        let normals = hull.faces.iter().map(normal).collect();
        let center = sum / corners.len() as f64 - bounds.min.as_dvec3();
        (Self { hull, corners, center, normals }, bounds)
    }

    /// The same through a linear map.
    pub(crate) fn mapped(&self, map: &DMat3) -> Self {
        let of_normals = map.inverse().transpose();
        Self {
            hull: self.hull.clone(),
            corners: self.corners.iter().map(|&corner| *map * corner).collect(),
            center: *map * self.center,
            normals: self.normals.iter().map(|&normal| unit(of_normals * normal)).collect(),
        }
    }

    /// The two ends of each edge.
    pub fn edges(&self) -> impl Iterator<Item = [DVec3; 2]> {
        self.hull.edges.iter().map(|edge| self.ends(edge))
    }

    #[inline]
    fn ends(&self, edge: &Edge) -> [DVec3; 2] {
        edge.ends.map(|index| self.corners[index])
    }

    /// The normal of each face, and a corner of that.
    pub(crate) fn faces(&self) -> impl Iterator<Item = (DVec3, DVec3)> {
        let faces = self.normals.iter().zip(&self.hull.faces);
        faces
            .filter(|(normal, _)| **normal != DVec3::ZERO)
            .map(|(&normal, face)| (normal, self.corners[face[0]]))
    }

    /// For each edge of its silhouette along a direction, the outward normal across both, and a corner of it.
    #[inline]
    pub(crate) fn silhouette(&self, direction: DVec3) -> impl Iterator<Item = (DVec3, DVec3)> {
        self.hull.edges.iter().filter_map(move |edge| self.outwards(edge, direction))
    }

    #[inline(always)]
    fn outwards(&self, edge: &Edge, direction: DVec3) -> Option<(DVec3, DVec3)> {
        let [first, second] = edge.faces.map(|face| self.normals[face].dot(direction));
        if first * second > 0.0 {
            return None;
        }
        let [from, to] = self.ends(edge);
        let across = direction.cross(to - from);
        if across.length_squared()
            <= PARALLEL * direction.length_squared() * from.distance_squared(to)
        {
            return None;
        }
        Some((unit(across) * across.dot(from - self.center).signum(), from))
    }

    /// For each two edges that can meet, the outward normal of `other` across them, and a corner of each.
    pub(crate) fn for_each_edge_pair(
        &self,
        other: &Self,
        mut found: impl FnMut(DVec3, [DVec3; 2]),
    ) {
        for own in &self.hull.edges {
            let [from, to] = self.ends(own);
            for others in &other.hull.edges {
                let [a, b] = other.ends(others);
                if let Some((inwards, _)) = self.outwards(own, b - a)
                    && let Some((normal, _)) = other.outwards(others, to - from)
                    && normal.dot(inwards) < 0.0
                {
                    found(normal, [from, a]);
                }
            }
        }
    }
}
