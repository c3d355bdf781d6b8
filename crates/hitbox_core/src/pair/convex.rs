//! The general routine, for any two convex shapes. Each is a *core*, the hull of a few corners, with a radius.
//!
//! A 2D shape spans all of z, so against one, both are flattened. Each question about two shapes takes
//! the first as moved by `at`, so that a moving one is built once.

mod area;
mod axes;
mod distance;
mod gjk;
mod hulls;
mod points;

use std::sync::Arc;

use arrayvec::ArrayVec;
use glam::{DAffine3, DVec3, Vec2};
use smallvec::SmallVec;

use super::core::{Core, Form};
use crate::{
    path::Exact,
    plane::unit,
    shape::{Outline, Polytope},
    tolerance::F64_ROUNDING,
};

/// Corners that are level within this many roundings are those of one face.
pub(super) const LEVEL: f64 = 1000.0;

/// An outline in the world.
#[derive(Clone, Debug)]
pub(super) struct Convex {
    /// A point, a segment or a ring. A prism has a second ring of four, behind the first.
    corners: ArrayVec<DVec3, 8>,
    /// The directions of the edges that may be slanted. With none, the core is its own bounds.
    edges: ArrayVec<DVec3, 3>,
    /// In place of those two, a hull with any number of corners, and the point that they are from.
    hull: Option<(Arc<Polytope>, DVec3)>,
    /// That of a leaf with no thickness: an edge in 2D, or a triangle in 3D. Else it is zero.
    normal: DVec3,
    radius: f64,
    is_flat: bool,
}

impl Convex {
    /// The outline in these bounds. With none, the bounds themselves.
    #[inline]
    pub(super) fn new(outline: Option<&Outline>, bounds: impl Into<Exact>, is_flat: bool) -> Self {
        let mut convex = Self::empty(is_flat);
        convex.fill(outline, &bounds.into());
        convex
    }

    /// Becomes another shape where it is, since it is large to move.
    #[inline]
    pub(super) fn set(&mut self, outline: Option<&Outline>, bounds: &Exact, is_flat: bool) {
        self.corners.clear();
        self.edges.clear();
        (self.hull, self.normal, self.radius, self.is_flat) = (None, DVec3::ZERO, 0.0, is_flat);
        self.fill(outline, bounds);
    }

    /// A shape that also has a closed form.
    pub(super) fn of_core(core: &Core, is_flat: bool) -> Self {
        let mut convex = Self::empty(is_flat);
        convex.fill_with_core(core);
        convex
    }

    #[inline(always)]
    pub(super) const fn empty(is_flat: bool) -> Self {
        Self {
            corners: ArrayVec::new_const(),
            edges: ArrayVec::new_const(),
            hull: None,
            normal: DVec3::ZERO,
            radius: 0.0,
            is_flat,
        }
    }

    #[inline]
    fn fill_with_core(&mut self, core @ &Core { ends: [a, b], radius, form }: &Core) {
        self.radius = radius;
        if form == Form::Box {
            self.corners.extend([a, a.with_x(b.x), b.with_z(a.z), a.with_y(b.y)]);
            return self.extrude(DVec3::Z * (b.z - a.z));
        }
        self.corners.push(a);
        self.corners.extend((a != b).then_some(b));
        self.edges.extend((form != Form::Upright).then_some(b - a));
        if form == Form::Edge {
            self.normal = core.normal();
        }
    }

    #[inline]
    fn fill(&mut self, outline: Option<&Outline>, bounds: &Exact) {
        let is_flat = self.is_flat;
        let flat = |vector: DVec3| if is_flat { vector.with_z(0.0) } else { vector };
        let (min, max, center) = (flat(bounds.min), flat(bounds.max), flat(bounds.center()));
        let Self { corners, edges, .. } = self;
        match outline {
            Some(Outline::Turned(axes)) => {
                let [x, y, z] = axes.map(|axis| flat(axis.as_dvec3()));
                corners.extend([-x - y, x - y, x + y, y - x].map(|corner| center + corner - z));
                edges.extend([x, y, z]);
                self.extrude(2.0 * z);
            }
            Some(Outline::Triangle(triangle)) => {
                let [a, b, c] = triangle.map(|corner| corner.as_dvec2().extend(0.0));
                corners.extend([a, b, c].map(|corner| center + corner));
                edges.extend([b - a, c - b, a - c]);
            }
            Some(&Outline::Facet(facet)) => {
                let [a, b, c] = ring(facet, min);
                corners.extend([a, b, c]);
                edges.extend([b - a, c - b, a - c]);
            }
            Some(Outline::Hull(hull)) => self.hull = Some((hull.clone(), min)),
            Some(&Outline::Face(face)) => {
                let least = face[0].min(face[1]).min(face[2]).as_dvec3();
                let [a, b, c] = face.map(|corner| min + flat(corner.as_dvec3() - least));
                corners.extend([a, b, c]);
                edges.extend([b - a, c - b, a - c]);
                self.normal = if is_flat { DVec3::ZERO } else { unit((b - a).cross(c - b)) };
            }
            Some(&Outline::Ramp(ramp)) => {
                corners.extend(ring(ramp, min));
                edges.push(corners[3] - corners[2]);
                self.extrude(DVec3::Z * (max.z - min.z));
            }
            _ => self
                .fill_with_core(&Core::new(outline, bounds, is_flat).expect("the rest are cores")),
        }
    }

    /// The shape with its core taken through a map, and then flattened if it `is_flat`.
    pub(super) fn mapped(&self, map: &DAffine3, is_flat: bool) -> Self {
        let mut mapped = Self { radius: self.radius, ..Self::empty(is_flat) };
        if let Some((hull, origin)) = &self.hull {
            mapped.hull =
                Some((Arc::new(hull.mapped(&map.matrix3)), map.transform_point3(*origin)));
            return mapped;
        }
        let edges = match self.corners[..] {
            _ if !self.is_upright() => &self.edges[..],
            [_] => &[],
            [_, _] => &[DVec3::Y],
            _ => &DVec3::AXES,
        };
        mapped.edges = edges.iter().map(|&it| mapped.flat(map.transform_vector3(it))).collect();
        mapped.corners =
            self.corners.iter().map(|&it| mapped.flat(map.transform_point3(it))).collect();
        mapped.normal = match mapped.edges[..] {
            _ if self.normal == DVec3::ZERO => DVec3::ZERO,
            [edge] => unit(DVec3::Z.cross(edge)),
            [first, second, _] if !is_flat => unit(first.cross(second)),
            _ => DVec3::ZERO,
        };
        mapped
    }

    /// Those of its core.
    pub(super) fn corners(&self) -> impl Iterator<Item = DVec3> {
        let mut corners = SmallVec::<[_; 8]>::new();
        self.for_each_corner(|corner| corners.push(corner));
        corners.into_iter()
    }

    /// Makes a ring of four a prism.
    #[inline]
    fn extrude(&mut self, by: DVec3) {
        if by != DVec3::ZERO {
            (0..4).for_each(|index| self.corners.push(self.corners[index] + by));
        }
    }

    #[inline]
    pub(super) fn is_round(&self) -> bool {
        self.radius > 0.0
    }

    /// Whether the core is its own bounds.
    #[inline]
    fn is_upright(&self) -> bool {
        self.edges.is_empty() && self.hull.is_none()
    }

    /// Whether the core is a point or a segment.
    #[inline]
    fn is_segment(&self) -> bool {
        matches!(self.corners.len(), 1 | 2)
    }

    #[inline(always)]
    fn flat(&self, point: DVec3) -> DVec3 {
        if self.is_flat { point.with_z(0.0) } else { point }
    }

    #[inline(always)]
    fn for_each_corner(&self, mut found: impl FnMut(DVec3)) {
        match &self.hull {
            None => self.corners.iter().copied().for_each(found),
            Some((hull, origin)) => {
                hull.corners().for_each(|corner| found(self.flat(origin + corner)))
            }
        }
    }

    #[inline]
    pub(super) fn rounding(&self) -> f64 {
        let sizes = match &self.hull {
            Some((hull, origin)) => origin.abs() + hull.bounds[0].abs().max(hull.bounds[1].abs()),
            None => self.corners.iter().fold(DVec3::ZERO, |sizes, corner| sizes.max(corner.abs())),
        };
        F64_ROUNDING * sizes.max_element().max(self.radius)
    }

    /// The least and the greatest coordinate of the core along an axis.
    #[inline(always)]
    fn span(&self, axis: DVec3) -> [f64; 2] {
        if self.hull.is_some() {
            return [-self.reach_from(-axis, &mut 0), self.reach_from(axis, &mut 0)];
        }
        let (mut least, mut most) = (f64::MAX, f64::MIN);
        self.corners.iter().for_each(|corner| {
            let along = corner.dot(axis);
            least = if along < least { along } else { least };
            most = if along > most { along } else { most };
        });
        [least, most]
    }

    /// How far the core reaches along a direction. In a hull the search starts at a corner, which it leaves at the furthest.
    #[inline(always)]
    fn reach_from(&self, direction: DVec3, corner: &mut usize) -> f64 {
        let Some((hull, origin)) = &self.hull else {
            let further = |most: f64, along: f64| if along > most { along } else { most };
            return match self.corners[..] {
                [a, b, c] => further(further(a.dot(direction), b.dot(direction)), c.dot(direction)),
                _ => self.corners.iter().map(|it| it.dot(direction)).fold(f64::MIN, further),
            };
        };
        let direction = self.flat(direction);
        hull.reach(direction, corner) + origin.dot(direction)
    }

    #[inline]
    pub(super) fn is_hull(&self) -> bool {
        self.hull.is_some()
    }

    /// How far the shape reaches along an axis.
    pub(super) fn reach(&self, axis: DVec3) -> f64 {
        self.reach_from(axis, &mut 0) + self.radius
    }

    /// How far this must move along an axis to be beyond `other`.
    #[inline]
    pub(super) fn depth_along(&self, at: DVec3, other: &Self, axis: DVec3) -> f64 {
        other.reach_from(axis, &mut 0) + self.reach_from(-axis, &mut 0) - at.dot(axis)
            + self.radius
            + other.radius
    }

    #[inline]
    pub(super) fn is_flat(&self) -> bool {
        self.is_flat
    }

    #[inline]
    pub(super) fn leaf_normal(&self) -> DVec3 {
        self.normal
    }

    /// Whether an outward normal is that of a face, and not of a corner or a curve. A 3D edge is no face.
    pub(super) fn has_face(&self, normal: DVec3) -> bool {
        self.furthest(normal).len() >= if self.is_flat { 2 } else { 3 }
    }
}

/// Corners in the plane, moved so that their bounds begin at `min`.
#[inline]
pub(super) fn ring<const N: usize>(corners: [Vec2; N], min: DVec3) -> [DVec3; N] {
    let least = corners.into_iter().fold(corners[0], Vec2::min).as_dvec2();
    corners.map(|corner| min + (corner.as_dvec2() - least).extend(0.0))
}
