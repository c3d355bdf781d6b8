//! Which faces of a solid block a body.

use bevy::{math::DVec3, prelude::*};
use hitbox_core::{
    bounds::face,
    pair::{GRAZED, Parting, ShapePair, TOUCHING},
    shape::{Outline, placed::Placed},
    side::Sides,
    surface::surface_normal,
};

use crate::{
    Bounds, Side,
    store::{Body, Store},
};

/// Two normals whose dot product is below this are at a right angle, or further apart.
const RIGHT_ANGLE: f64 = 1e-6;

/// How a body touches a solid, where either is no upright box.
#[derive(Clone, Copy)]
pub(crate) struct Touch {
    pub(crate) normal: DVec3,
    /// In tolerances. It is negative if they are apart by rounding.
    pub(crate) depth: f64,
    /// Whether corners meet, so that the surface there may be that of an abutting solid.
    pub(crate) is_at_corner: bool,
    /// Whether a curve touches an edge, and has been given the normal of the face beside that.
    pub(crate) is_on_edge: bool,
}

/// The faces of a solid that block a body: all, the one of a one-way, or those of a dynamic solid that
/// cannot give way.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Faces {
    sides: Sides,
    /// Whether the body came from outside those, so that it is held even while it is inside.
    came_from_outside: bool,
}

impl Faces {
    /// Some that block a body wherever it is.
    #[inline]
    pub(crate) fn from_outside(sides: Sides) -> Self {
        Self { sides, came_from_outside: true }
    }

    /// Those that block a body with no past, which is taken to be outside.
    #[inline]
    pub(crate) fn of(solid: Body) -> Self {
        Self::from_outside(solid.role().one_way.map_or(Sides::ALL, Sides::only))
    }

    /// Those that block this body in this step.
    #[inline]
    pub(crate) fn towards(body: Body, solid: Body) -> Self {
        let came_from_outside =
            solid.role().one_way.is_none_or(|side| came_from(side, body, solid));
        Self { came_from_outside, ..Self::of(solid) }
    }

    /// Some that stop a path, and let be a body that has come in by another.
    pub(crate) fn on_path(sides: Sides) -> Self {
        Self { sides, came_from_outside: false }
    }

    /// Those that block a body with no past, which may be passing through a one-way.
    pub(crate) fn as_found(solid: Body) -> Self {
        let faces = Self::of(solid);
        Self { came_from_outside: faces.are_all(), ..faces }
    }

    /// The only face that blocks, unless all do.
    #[cfg(feature = "gizmos")]
    pub(crate) fn only(self) -> Option<Side> {
        self.sides.iter().next().filter(|_| !self.are_all())
    }

    pub(crate) fn are_all(self) -> bool {
        self.sides == Sides::ALL
    }

    #[inline]
    pub(crate) fn include(self, side: Side) -> bool {
        self.sides.contains(side)
    }

    /// Whether the solid, in these bounds, blocks the body where that is `placed`.
    #[inline]
    pub(crate) fn hold(self, placed: &Placed, solid: &Bounds) -> bool {
        self.came_from_outside || self.sides.iter().any(|side| placed.is_clear_of(solid, side))
    }

    #[inline]
    pub(crate) fn hold_anywhere(self) -> bool {
        self.came_from_outside
    }

    /// The same for a body at a position, if either is no upright box.
    pub(crate) fn hold_shape(self, pair: &ShapePair, at: DVec3) -> bool {
        self.came_from_outside || self.has_outside(pair, at)
    }

    /// The same for a body where it is.
    pub(super) fn hold_body(self, body: Body, solid: Body) -> bool {
        match body.shapes_with(solid) {
            Some(pair) => {
                let at = body.position().into();
                self.came_from_outside
                    || self.has_outside(&pair, at) && !is_over_joint(body, &pair, at)
            }
            None => self.hold(&body.placed(), &solid.bounds()),
        }
    }

    /// Whether a body at a position is clear of the solid across one of them.
    fn has_outside(self, pair: &ShapePair, at: DVec3) -> bool {
        let mut any = false;
        pair.for_each_way_out(at, |way| {
            any |= pair.is_clear_along(at, way.normal) && self.admit(way.normal, pair)
        });
        any
    }

    /// Whether the surface with this normal is among them. A face is if it looks their way at all, and a
    /// corner or a curve if it does so more than any other way.
    #[inline]
    pub(crate) fn admit(self, normal: DVec3, pair: &ShapePair) -> bool {
        let looks_to = |side: Side| normal.dot(side.normal().into()) > 0.0;
        self.are_all()
            || self.include(Side::towards(normal.as_vec3()))
            || self.sides.iter().any(looks_to) && pair.is_face_of_solid(normal)
    }

    /// The normal on which a body rests where it touches one of them at a corner, among the solids `near`.
    /// A slanted face of the solid's own wins a tie, and then a floor.
    pub(crate) fn resting_normal(
        self,
        own: &ShapePair,
        at: DVec3,
        near: &[ShapePair],
    ) -> Option<DVec3> {
        surface_normal(at, own, near, |normal| {
            let is_slope = normal.abs().max_element() < 1.0 && own.is_face_of_solid(normal);
            self.admit(normal, own).then(|| -normal.y - 2.0 * f64::from(is_slope))
        })
    }

    /// How a body at a position touches one of them, if it is as near as rounding can leave so many bodies.
    #[inline]
    pub(crate) fn touch(self, pair: &ShapePair, at: DVec3, rounded: u8) -> Option<Touch> {
        let tolerances = TOUCHING * f64::from(rounded);
        let Parting { normal, depth } = pair.parting(at);
        let depth = depth / pair.tolerance_of_gap(normal, depth).max(f64::MIN_POSITIVE);
        if depth < -tolerances {
            return None;
        }
        let mut touch = Touch { normal, depth, is_at_corner: false, is_on_edge: false };
        if pair.is_round() {
            touch.normal = pair.face_or(at, normal);
            touch.is_on_edge = touch.normal != normal;
        } else if !pair.is_deeper_than(2.0 * tolerances, at) {
            let faces = pair.faces_at(at);
            // A corner that only meets a corner bears nothing: the body could slip by on either side.
            let is_square = |a: &DVec3| {
                faces.iter().any(|b| a.dot(*b) < RIGHT_ANGLE && a.dot(*b) > RIGHT_ANGLE - 1.0)
            };
            if faces.iter().any(is_square) {
                return None;
            }
            touch.is_at_corner = faces.len() > 1;
            if !self.admit(normal, pair) {
                touch.normal = faces.into_iter().find(|&normal| self.admit(normal, pair))?;
            }
        }
        (depth > 2.0 * tolerances || self.admit(touch.normal, pair)).then_some(touch)
    }
}

/// Whether a body was on one side of a solid before this step.
fn came_from(side: Side, body: Body, solid: Body) -> bool {
    // Where a solid has turned, no earlier position can be held against it.
    let stood_on_it =
        || body.first().walker().is_some_and(|it| it.ground() == Some(solid.entity()));
    if solid.first().turn().is_some() && stood_on_it() {
        return true;
    }
    if let Some(pair) = body.shapes_with(solid) {
        return shape_came_from(side, body, solid, &pair);
    }
    let (was, mut solid_was) = (body.previous_bounds(), solid.previous_bounds());
    let mut was = Placed { position: Vec3::ZERO, low: was.min, high: was.max, ..body.placed() };
    // Cells have no history, and nor has a solid whose level has jumped.
    if let Some(drift) = body.drift_with(solid).filter(|_| solid.recorded().is_none()) {
        solid_was = Bounds { min: solid_was.min - drift, max: solid_was.max - drift };
        was.coarseness += drift.abs();
    }
    // A path shows where a body came in, so a swept one that came round the edge is not lifted.
    let was_outside = was.is_clear_of(&solid_was, side)
        && (!body.role().swept || was.is_in_line_with(&solid_was, side.axis()));
    // With no history, it may have been moved since it was put there, as by gravity after a spawn.
    let is_mostly_outside = side.is_beyond(was.center()[side.axis()], face(&solid.bounds(), side));
    was_outside || body.recorded().is_none() && is_mostly_outside
}

fn shape_came_from(side: Side, body: Body, solid: Body, pair: &ShapePair) -> bool {
    let solids_move = match solid.recorded() {
        Some(before) => solid.position().as_dvec3() - before.as_dvec3(),
        None => body.drift_with(solid).unwrap_or_default().into(),
    };
    let was = body.recorded().unwrap_or(body.intended()).as_dvec3() + solids_move;
    let faces = Faces::on_path(Sides::only(side));
    // A path shows where a body came in, so a swept one has to have been on the surface.
    if faces.has_outside(pair, was) && (!body.role().swept || pair.touches(was)) {
        return !is_over_joint(body, pair, was);
    }
    let (half, mut is_mostly_outside) = (body.placed().half().as_dvec3(), false);
    if body.recorded().is_none() {
        pair.for_each_way_out(was, |Parting { normal, depth }| {
            is_mostly_outside |= depth < normal.abs().dot(half) && faces.admit(normal, pair);
        });
    }
    is_mostly_outside
}

/// Whether the nearest point of a one-way, to a body at a position, is a joint that the body is passing.
fn is_over_joint(body: Body, pair: &ShapePair, at: DVec3) -> bool {
    let normal = pair.parting(at).normal;
    if pair.is_face_of_solid(normal) {
        return false;
    }
    let flush = at + normal * pair.plane(normal).depth(at);
    let point = pair.touching_point(flush, normal).as_vec3();
    is_passing_joint(body.store, &body.placed().at(at.as_vec3()), body.stored_outline(), point)
}

/// Whether a part is in a one-way that reaches to a point. Another that joins it there does not catch the part.
pub(crate) fn is_passing_joint(
    store: &Store,
    part: &Placed,
    outline: Option<&Outline>,
    point: Vec3,
) -> bool {
    let speck = Placed::new(
        point,
        Bounds::from_center_size(Vec3::ZERO, 8.0 * part.slack()),
        part.is_rectangle(),
    );
    let mut any = false;
    store.for_each_near(speck.bounds(), |solid| {
        any |= solid.role().one_way.is_some()
            && solid.met_by(part, outline).is_deeper_than(GRAZED, part.position.into())
            && solid.met_by(&speck, None).is_deeper_than(0.0, point.into());
    });
    any
}
