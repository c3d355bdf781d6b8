//! Finds the bodies that abut. [`hitbox_core::surface`] decides what follows from that.

use bevy::{math::DVec3, prelude::*};
use hitbox_core::{
    shape::{Outline, Placed, Shape},
    side::Sides,
    surface::{BareFace, Surface, is_in_seam},
    tolerance::CAST_MARGIN,
};

use super::can_cover;
use crate::{
    Bounds,
    store::{Body, Store},
};

impl Store {
    /// Adds to a surface the bodies round it that pass a test. `outline` is that of the surface's body.
    pub(crate) fn fill(
        &self,
        mut surface: Surface,
        outline: Option<&Outline>,
        test: impl Fn(Body) -> bool,
    ) -> Surface {
        self.for_each_near(surface.region(), |other| {
            if test(other) {
                surface.add(other.id(), other.met_by(surface.body(), outline));
            }
        });
        surface
    }
}

/// A shape that has just reached a body, where that ends the step.
pub(crate) struct Arrival<'a> {
    pub(crate) body: Body<'a>,
    pub(crate) placed: Placed,
    pub(crate) outline: Option<&'a Outline>,
    /// The shape's position before it was rounded.
    pub(crate) at: DVec3,
}

impl Arrival<'_> {
    /// How far rounding can have moved the two. The shape may have no size, and so no slack of its own.
    pub(crate) fn slack(&self) -> Vec3 {
        self.placed.rounding().max(self.body.placed().rounding())
    }

    /// The surface of the bodies that are `admitted` and can cover this one.
    pub(crate) fn surface(&self, admitted: impl Fn(Body) -> bool) -> Surface {
        let covers = |other: Body| {
            other.id() != self.body.id() && can_cover(other, self.body) && admitted(other)
        };
        self.body.store.fill(
            Surface::new(self.placed).with_slack(self.slack()),
            self.outline,
            covers,
        )
    }

    /// If the shape is at a corner, the face of that surface which it has hit. It came along `travel`, and its box met the
    /// body's over a `breadth`.
    pub(crate) fn bare_face(
        &self,
        met: Vec3,
        travel: DVec3,
        breadth: f64,
        admitted: impl Fn(Body) -> bool,
    ) -> Option<BareFace> {
        let are_boxes = self.outline.is_none() && !self.body.has_outline();
        if are_boxes && breadth > (CAST_MARGIN * self.slack().max_element()).into() {
            return None;
        }
        let pairing = self.body.met_by(&self.placed, self.outline).with_slack(self.slack());
        let own = pairing.at(&self.placed).moved_to(self.at);
        let is_at_corner = own.faces().len() > 1;
        is_at_corner
            .then(|| self.surface(admitted).face_hit(own, Sides::ALL, met.into(), travel))?
    }
}

impl Body<'_> {
    /// Whether a box with no thickness lies in a seam between this body and those that can cover it.
    #[inline(always)]
    pub(crate) fn has_in_seam(self, bounds: Bounds) -> bool {
        bounds.min.cmpeq(bounds.max).any() && self.is_beside_seam(bounds)
    }

    fn is_beside_seam(self, bounds: Bounds) -> bool {
        self.shape().touches(&bounds.into())
            && is_in_seam(bounds, |thickened| {
                let mut any = false;
                self.store.for_each_near(thickened, |other| {
                    any |=
                        can_cover(other, self) && other.shape().overlaps(&Shape::from(thickened));
                });
                any
            })
    }
}
