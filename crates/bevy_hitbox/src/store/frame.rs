//! From a hitbox in an entity's space to its figures in the world.

use bevy::prelude::*;

use super::parent_chain::ParentChain;
use crate::{
    Bounds, Hitbox,
    components::hitbox::Form,
    geometry::{around, placed::Placed, shape::Outline},
};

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

    /// One part of a hitbox.
    #[inline(always)]
    pub(crate) fn place(&self, part: &Hitbox) -> Figure {
        if let Some(placed) = self.place_box(part) {
            return (placed, None);
        }
        self.place_round(part).unwrap_or_else(|| self.place_hull(part))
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

    fn place_hull(&self, part: &Hitbox) -> Figure {
        let (extent, outline) = self.outline(part, self.offset(part));
        (self.placed(extent), outline)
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
    fn placed(&self, extent: Bounds) -> Placed {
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

    /// The bounds, from the entity's position, and the outline of a triangle or a box that turns.
    fn outline(&self, part: &Hitbox, offset: Vec3) -> (Bounds, Option<Outline>) {
        match &part.form {
            Form::Triangle(corners) => {
                let corners = corners.map(|corner| offset + self.turn(corner.extend(0.0)));
                let extent = around(corners);
                (extent, Some(Outline::Triangle(corners.map(|corner| corner - extent.center()))))
            }
            _ => {
                let axes = Vec3::AXES.map(|axis| self.turn(axis * part.size() / 2.0));
                let is_upright =
                    axes.iter().all(|axis| axis.cmpne(Vec3::ZERO).bitmask().count_ones() <= 1);
                let size = 2.0 * axes.iter().map(|axis| axis.abs()).sum::<Vec3>();
                (
                    Bounds::from_center_size(offset, size),
                    (!is_upright).then_some(Outline::Turned(axes)),
                )
            }
        }
    }
}

/// Each part of a hitbox, in the world.
pub(crate) fn figures<'a>(
    hitbox: &'a Hitbox,
    transform: &'a Transform,
    parents: Option<&'a ParentChain>,
) -> impl Iterator<Item = Figure> {
    let frame = Frame::new(transform, parents, hitbox.is_2d());
    hitbox.parts().map(move |part| frame.place(&part))
}

#[inline(always)]
pub(crate) fn is_finite((placed, _): &Figure) -> bool {
    placed.is_finite()
}
