//! From a hitbox in an entity's space to its figures in the world.

mod figures;
pub(crate) mod parent_chain;

use std::sync::Arc;

use bevy::prelude::*;
use hitbox_core::{
    bounds::around,
    shape::{
        Outline, Placed, Polytope,
        composite::{Composite, Instance},
    },
};

use crate::{Bounds, Hitbox, components::hitbox::Form};
use parent_chain::ParentChain;

pub(crate) use figures::{PartFigure, add_figures, figures, hull, is_finite, parts, split};

/// One part of a hitbox, in the world.
pub(crate) type Figure = (Placed, Option<Outline>);

/// An entity's space. In 2D, z is left out of every link of the chain.
pub(crate) struct Frame<'a> {
    transform: &'a Transform,
    parents: Option<&'a ParentChain>,
    is_2d: bool,
}

impl<'a> Frame<'a> {
    #[inline(always)]
    pub(crate) fn new(
        transform: &'a Transform,
        parents: Option<&'a ParentChain>,
        is_2d: bool,
    ) -> Self {
        Self { transform, parents, is_2d }
    }

    #[inline(always)]
    fn own(&self, vector: Vec3) -> Vec3 {
        if self.is_2d { vector.with_z(0.0) } else { vector }
    }

    #[inline(always)]
    pub(crate) fn position(&self) -> Vec3 {
        let local = self.own(self.transform.translation);
        self.parents.map_or(local, |parents| parents.to_world(self.is_2d).transform_point3(local))
    }

    #[inline(always)]
    pub(crate) fn scale(&self) -> Vec3 {
        self.own(
            self.parents
                .map_or(self.transform.scale, |parents| self.transform.scale * parents.scale),
        )
    }

    /// A vector of the entity's space, in the world.
    pub(crate) fn turn(&self, vector: Vec3) -> Vec3 {
        let local = self.own(self.transform.rotation * self.own(self.transform.scale * vector));
        self.parents.map_or(local, |parents| parents.to_world(self.is_2d).transform_vector3(local))
    }

    /// The directions of the entity's axes in the world.
    pub(crate) fn orientation(&self) -> Mat3 {
        let [x, y, z] = Vec3::AXES.map(|axis| self.turn(axis).normalize_or_zero());
        Mat3::from_cols(x, y, if self.is_2d { Vec3::Z } else { z })
    }

    /// The transform that would place a hitbox just so with no parent. It cannot have the shear that an uneven scale
    /// above a rotation gives.
    pub(crate) fn in_world(&self) -> Transform {
        if self.parents.is_none() {
            return *self.transform;
        }
        let scale = if self.is_2d { self.scale().with_z(1.0) } else { self.scale() };
        let x = (self.turn(Vec3::X) / scale.x).normalize();
        let y = (self.turn(Vec3::Y) / scale.y).reject_from_normalized(x).normalize();
        let rotation = Some(Mat3::from_cols(x, y, x.cross(y))).filter(Mat3::is_finite);
        // `Quat::normalize` rounds one way with SIMD, and another without.
        let rotation = rotation.map_or(Quat::IDENTITY, |it| Quat::from_mat3(&it)).as_dquat();
        Transform { translation: self.position(), rotation: rotation.normalize().as_quat(), scale }
    }

    /// A part of a hitbox that is convex. A compound or a composite is not.
    #[inline(always)]
    pub(crate) fn place(&self, part: &Hitbox) -> Option<Figure> {
        if let Some(placed) = self.place_box(part) {
            return Some((placed, None));
        }
        self.place_round(part).or_else(|| self.place_other(part))
    }

    /// A hitbox that is one circle or sphere.
    #[inline(always)]
    fn place_round(&self, hitbox: &Hitbox) -> Option<Figure> {
        let (Form::Circle(radius) | Form::Sphere(radius)) = hitbox.form else { return None };
        // `max_element` would hide a NaN, and a sum does not.
        let radius =
            radius.abs() * self.scale().abs().max_element() + (self.scale() * 0.0).element_sum();
        let extent = Bounds::from_center_size(self.offset(hitbox), Vec3::splat(2.0 * radius));
        Some((self.placed(extent), Some(Outline::Round { radius })))
    }

    fn place_other(&self, part: &Hitbox) -> Option<Figure> {
        match part.form {
            Form::Rectangle(_) | Form::Cuboid(_) => Some(self.place_turned_box(part)),
            Form::Capsule2d(radius, length) | Form::Capsule(radius, length) => {
                Some(self.place_capsule(part, radius, Vec3::Y * length.abs() / 2.0))
            }
            Form::CapsuleBetween(ref rod) => Some(self.place_capsule(part, rod.radius, rod.half)),
            Form::Triangle(ref corners) => Some(self.place_triangle(part, ***corners)),
            Form::ConvexHull(ref hull) => {
                let (polytope, extent) =
                    Polytope::new(hull.hull().ok()?.clone(), self.axes(), self.offset(part));
                Some((self.placed(extent), Some(Outline::Hull(Arc::new(polytope)))))
            }
            _ => None,
        }
    }

    /// A hitbox that is one upright box.
    #[inline(always)]
    fn place_box(&self, hitbox: &Hitbox) -> Option<Placed> {
        let size = match hitbox.form {
            Form::Rectangle(size) if !hitbox.rotates => size.extend(0.0),
            Form::Cuboid(size) if !hitbox.rotates => size,
            _ => return None,
        };
        Some(self.placed(Bounds::from_center_size(self.offset(hitbox), size * self.scale())))
    }

    #[inline(always)]
    fn offset(&self, part: &Hitbox) -> Vec3 {
        if part.offset() == Vec3::ZERO { Vec3::ZERO } else { self.turn(part.offset()) }
    }

    #[inline(always)]
    pub(crate) fn placed(&self, extent: Bounds) -> Placed {
        let shape = Placed::new(self.position(), extent, self.is_2d);
        Placed { coarseness: self.coarseness(), ..shape }
    }

    /// A part that has been placed before, after only translations have changed.
    pub(crate) fn translate(&self, shape: &Placed) -> Placed {
        Placed { position: self.own(self.position()), coarseness: self.coarseness(), ..*shape }
    }

    #[inline(always)]
    fn coarseness(&self) -> Vec3 {
        let Some(parents) = self.parents else { return Vec3::ZERO };
        let local = self.own(self.transform.translation).abs();
        self.own(parents.coarseness) + parents.to_world(self.is_2d).matrix3.abs() * local
    }

    /// [Turns](Self::turn) a vector along an axis. A quarter turn is not exact in `f32`, and would leave it a few ulps
    /// askew and too long.
    fn turn_edge(&self, edge: Vec3) -> Vec3 {
        let (turned, length) = (self.turn(edge), (edge * self.scale()).abs().max_element());
        let straight = Vec3::select(
            turned.abs().cmpgt(Vec3::splat(length / 2.0)),
            turned.signum() * length,
            Vec3::ZERO,
        );
        if straight.abs_diff_eq(turned, 4.0 * f32::EPSILON * length) { straight } else { turned }
    }

    fn place_turned_box(&self, part: &Hitbox) -> Figure {
        let axes = Vec3::AXES.map(|axis| self.turn_edge(axis * part.size() / 2.0));
        let is_upright = axes.iter().all(|axis| axis.cmpne(Vec3::ZERO).bitmask().count_ones() <= 1);
        let size = 2.0 * axes.iter().map(|axis| axis.abs()).sum::<Vec3>();
        (
            self.placed(Bounds::from_center_size(self.offset(part), size)),
            (!is_upright).then_some(Outline::Turned(axes)),
        )
    }

    fn place_capsule(&self, part: &Hitbox, radius: f32, half: Vec3) -> Figure {
        let scale = self.scale().abs();
        // `max` would hide a NaN, and a sum does not.
        let radius = radius.abs() * scale.x.max(scale.z) + (scale * 0.0).element_sum();
        let half = match part.rotates {
            true if half.xz() == Vec2::ZERO => self.turn_edge(half),
            true => self.turn(half),
            false => half * scale.y,
        };
        let extent = Bounds::from_center_size(self.offset(part), 2.0 * (half.abs() + radius));
        (self.placed(extent), Some(Outline::Capsule { radius, half }))
    }

    fn place_triangle(&self, part: &Hitbox, corners: [Vec2; 3]) -> Figure {
        let offset = self.offset(part);
        let corners = corners.map(|corner| (offset + self.turn(corner.extend(0.0))).xy());
        let extent = around(&corners);
        (self.placed(extent), Some(Outline::Triangle(corners.map(|it| it - extent.center().xy()))))
    }

    /// The entity's axes in the world, with their scale. In 2D, what lies along z stays out of the plane.
    pub(crate) fn axes(&self) -> Mat3 {
        let [x, y, z] = Vec3::AXES.map(|axis| self.turn_edge(axis));
        Mat3::from_cols(x, y, if self.is_2d { Vec3::Z } else { z })
    }

    /// There is none if a scale leaves no leaf any size.
    fn place_composite(&self, part: &Hitbox, composite: &Arc<Composite>) -> Option<Figure> {
        let axes = self.axes();
        if axes.to_cols_array_2d().iter().filter(|&&axis| axis == [0.0; 3]).count() > 1 {
            return None;
        }
        let instance = Instance::new(composite.clone(), axes, self.offset(part));
        Some((self.placed(instance.extent()), Some(Outline::Composite(Arc::new(instance)))))
    }
}
