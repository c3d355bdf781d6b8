//! One interface to two convex shapes: how deep they are in each other, where they are flush, and when they meet.
//!
//! Two upright boxes overlap, touch and lie flush by their bounds, exactly. Any other two are answered in `f64`, from the
//! `f32` numbers that the game gave, so a face is where the game put it. The tolerance has a direction: far along x, a
//! level floor is as exact as at the origin.

mod axis;
mod boxes;
mod capsules;
mod cast;
mod convex;
mod core;
mod entry;
mod minkowski;
mod overlap;
mod ray;
mod rounded_boxes;
mod swing_cast;
mod touch;
mod upright;

use std::f64::consts::FRAC_1_SQRT_2;

use glam::{DVec3, Vec3};

use crate::{
    Bounds, Side,
    path::Exact,
    plane::Plane,
    shape::{Outline, Placed},
    side::{LEAST_LEAN, Sides},
    tolerance::{F64_ROUNDING, GRAZED, NEAR},
};
use minkowski::Minkowski;

pub use boxes::{Impact, impact};
pub use cast::{FirstTouch, Hit, Motion};
pub use overlap::{HitboxPenetration, joint_penetration, refine};
pub use ray::{RayTest, ray_test};
pub use swing_cast::{SwingCast, Swinging};
pub use touch::{Normals, Resting, Touch};
pub use upright::{Meeting, Upright};

/// The least move that takes one shape out of another.
#[derive(Clone, Copy, Debug)]
pub struct Penetration {
    /// The direction in which the first would leave the second.
    pub normal: DVec3,
    /// How far it would have to go. It is negative if they are apart.
    pub depth: f64,
}

/// A body and a solid, with the method that suits their shapes. It serves for any position of the body.
#[derive(Clone)]
pub struct Pairing {
    solid: Bounds,
    /// The tolerance is no less than this: how far rounding can have moved the corners of a solid that is no box.
    least_slack: Vec3,
    /// Two upright boxes have no use for `shapes`.
    are_boxes: bool,
    shapes: Minkowski,
}

impl Default for Pairing {
    /// One that is yet to be [set](Self::set).
    #[inline(always)]
    fn default() -> Self {
        let solid = Bounds { min: Vec3::ZERO, max: Vec3::ZERO };
        Self { solid, least_slack: Vec3::ZERO, are_boxes: true, shapes: Minkowski::empty() }
    }
}

impl Pairing {
    /// A shape with no outline is its box.
    #[inline(always)]
    pub fn new(
        body: &Placed,
        outline: Option<&Outline>,
        solid: &Placed,
        solids_outline: Option<&Outline>,
    ) -> Self {
        let mut pairing = Self::default();
        pairing.set(body, outline, solid, solids_outline);
        pairing
    }

    /// Does what [`new`](Self::new) does in place, since a pairing is large to move.
    #[inline]
    pub fn set(
        &mut self,
        body: &Placed,
        outline: Option<&Outline>,
        solid: &Placed,
        solids_outline: Option<&Outline>,
    ) {
        (self.solid, self.are_boxes) =
            (solid.bounds(), outline.is_none() && solids_outline.is_none());
        let exact;
        (exact, self.least_slack) = match solids_outline {
            Some(_) => (solid.exact(), solid.rounding().min(body.half() / 2.0)),
            None => (self.solid.into(), Vec3::ZERO),
        };
        if !self.are_boxes {
            let is_flat = body.is_rectangle() || solid.is_rectangle();
            self.shapes.set([outline, solids_outline], [&body.extent().into(), &exact], is_flat);
        }
    }

    /// Raises the tolerance, which a body with no size otherwise lacks.
    #[must_use]
    pub fn with_slack(self, slack: Vec3) -> Self {
        Self { least_slack: self.least_slack.max(slack), ..self }
    }

    /// Whether it keeps what it has worked out, so that a second question costs far less than the first.
    #[inline]
    pub fn is_worth_keeping(&self) -> bool {
        !self.are_boxes && self.shapes.has_many_axes()
    }

    /// A plane that lies between the two if any does, with the body at a position. Between hulls it can be much quicker to find
    /// than that of the shortest way.
    #[inline]
    pub fn any_separator(&self, body: &Placed, at: DVec3) -> Plane {
        if self.are_boxes || self.shapes.has_hull() {
            let pair = self.at(body).moved_to(at);
            return pair.plain_way_apart().map_or_else(|| pair.separator(), |it| pair.plane(it));
        }
        let at = if body.is_rectangle() || self.solid.is_rectangle() { at.with_z(0.0) } else { at };
        let Penetration { normal, depth } = self.shapes.penetration(at);
        Plane { normal, offset: normal.dot(at) + depth }
    }

    /// The two with the body at a place.
    #[inline(always)]
    pub fn at<'a>(&'a self, body: &'a Placed) -> Pair<'a> {
        let slack = body.slack().max(self.least_slack);
        Pair {
            shapes: (!self.are_boxes).then_some(&self.shapes),
            slack,
            ..Pair::of_boxes(body, &self.solid)
        }
    }
}

/// A body at one position, and a solid.
#[derive(Clone, Copy)]
pub struct Pair<'a> {
    body: &'a Placed,
    solid: &'a Bounds,
    shapes: Option<&'a Minkowski>,
    /// The body's position, which can lie between two that `f32` has.
    at: DVec3,
    slack: Vec3,
}

impl<'a> Pair<'a> {
    /// Two upright boxes, which need no [`Pairing`].
    #[inline(always)]
    pub fn of_boxes(body: &'a Placed, solid: &'a Bounds) -> Self {
        Self { body, solid, shapes: None, at: body.position.into(), slack: body.slack() }
    }

    /// The two with the body at a position nearby, and the same tolerance. Between two boxes, only the questions that
    /// are answered in `f64` follow it.
    #[inline(always)]
    #[must_use]
    pub fn moved_to(self, at: DVec3) -> Self {
        Self { at, ..self }
    }

    /// The two with the body at another place.
    #[inline(always)]
    #[must_use]
    pub fn with_body(self, body: &'a Placed) -> Self {
        Self { body, at: body.position.into(), ..self }
    }

    /// Whether the whole solid lies between the body and one of its exits.
    #[inline]
    pub fn is_across_from(&self, exit: &Plane) -> bool {
        match exit.bound().filter(|_| self.shapes.is_none()) {
            Some((side, _)) => self.body.is_clear_of(self.solid, side.opposite()),
            None => self.is_clear_along(-exit.normal),
        }
    }

    /// The body's position.
    #[inline(always)]
    pub fn position(&self) -> DVec3 {
        self.at
    }

    /// How far rounding can have moved the two, on each axis.
    #[inline(always)]
    pub fn slack(&self) -> Vec3 {
        if self.is_flat() { self.slack.with_z(0.0) } else { self.slack }
    }

    /// Its slack, but never zero where the body has no thickness.
    #[inline(always)]
    fn margin(&self) -> Vec3 {
        if self.body.is_thin() { self.body.margin() } else { self.slack }
    }

    /// How far rounding can move a face with this normal.
    #[inline(always)]
    pub fn tolerance(&self, normal: DVec3) -> f64 {
        normal.abs().dot(self.slack.into())
    }

    /// Whether either has a curve.
    #[inline(always)]
    pub fn is_round(&self) -> bool {
        self.shapes.is_some_and(Minkowski::is_round)
    }

    /// Whether the solid is an edge or a triangle, which has no inside.
    #[inline]
    pub fn is_solid_a_sheet(&self) -> bool {
        self.shapes.is_some_and(|it| it.leaf_normal() != DVec3::ZERO)
    }

    /// A 2D shape spans all of z, so against one, z is ignored.
    #[inline(always)]
    fn is_flat(&self) -> bool {
        self.body.is_rectangle() || self.solid.is_rectangle()
    }

    #[inline(always)]
    fn flat(&self, vector: DVec3) -> DVec3 {
        if self.is_flat() { vector.with_z(0.0) } else { vector }
    }

    /// Lends the two as shapes, even if they are boxes.
    #[inline(always)]
    fn as_shapes<T>(&self, work: impl FnOnce(&Minkowski) -> T) -> T {
        match self.shapes {
            Some(shapes) => work(shapes),
            None => self.boxes_as_shapes(work),
        }
    }

    #[cold]
    #[inline(never)]
    fn boxes_as_shapes<T>(&self, work: impl FnOnce(&Minkowski) -> T) -> T {
        let bounds = [self.body.extent(), *self.solid].map(Exact::from);
        work(&Minkowski::new([None; 2], bounds.each_ref(), self.is_flat()))
    }

    /// On each axis, a length that takes the body from anywhere in the solid to outside it.
    #[inline]
    fn across(&self) -> DVec3 {
        let [body, solid] = [self.body.extent(), *self.solid].map(Exact::from);
        self.flat(body.max - body.min + solid.max - solid.min)
    }

    /// How far the arithmetic in `f64` can be off.
    #[inline]
    fn noise(&self) -> f64 {
        F64_ROUNDING * (self.at.abs() + self.across()).element_sum()
    }

    /// The body's shortest way out of the solid.
    #[inline]
    pub fn penetration(&self) -> Penetration {
        self.as_shapes(|shapes| shapes.penetration(self.flat(self.at)))
    }

    /// The positions at which the body is beyond the solid along a normal.
    #[inline]
    pub fn plane(&self, normal: DVec3) -> Plane {
        Plane { normal, offset: self.as_shapes(|shapes| shapes.reach(normal)) }
    }

    /// The plane of the shortest way out. If the two are apart, it lies between them.
    pub fn separator(&self) -> Plane {
        self.plane(self.penetration().normal)
    }

    /// If either is a hull: a direction along which the two are well apart, if one is soon found.
    #[inline]
    fn plain_way_apart(&self) -> Option<DVec3> {
        let margin = GRAZED * f64::from(self.slack.element_sum());
        self.shapes.filter(|it| it.has_hull())?.direction_apart(self.flat(self.at), margin)
    }

    /// If the solid is a triangle and the two have many axes: the nearer way out across its plane, which is far quicker to find than
    /// the others.
    #[inline]
    fn way_off_sheet(&self) -> Option<Penetration> {
        let shapes =
            self.shapes.filter(|it| it.has_many_axes() && it.leaf_normal() != DVec3::ZERO)?;
        let [front, back] = [shapes.leaf_normal(), -shapes.leaf_normal()]
            .map(|normal| Penetration { normal, depth: self.plane(normal).depth(self.at) });
        Some(if front.depth < back.depth { front } else { back })
    }

    /// The plane with this normal that the solid itself lies against.
    pub fn solids_face(&self, normal: DVec3) -> Plane {
        Plane { normal, offset: self.as_shapes(|shapes| shapes.solids_reach(normal)) }
    }

    /// Whether a normal is that of a face of the solid, and not of a corner or a curve.
    pub fn is_face_of_solid(&self, normal: DVec3) -> bool {
        self.as_shapes(|shapes| shapes.with_convex(|_, solid| solid.has_face(normal)))
    }

    /// About the middle of where the two touch, when the body would leave along `normal`.
    #[inline]
    pub fn touching_point(&self, normal: DVec3) -> DVec3 {
        self.as_shapes(|shapes| shapes.touching_point(self.flat(self.at), normal))
    }

    /// Calls `found` with each way out that is worth trying: the shortest, and that by each face.
    #[inline]
    pub fn for_each_way_out(&self, mut found: impl FnMut(Penetration)) {
        if self.is_round() {
            found(self.penetration());
        }
        self.as_shapes(|shapes| shapes.for_each_axis(self.flat(self.at), found));
    }

    /// Calls `found` with the plane of each way out through some sides of the solid. One that lies across an axis is at
    /// a coordinate that `f32` has.
    #[inline]
    pub fn for_each_exit(&self, sides: Sides, mut found: impl FnMut(Plane)) {
        if self.shapes.is_none() {
            for &side in Side::usable(self.is_flat()).iter().filter(|&&it| sides.contains(it)) {
                found(Plane::beyond(side, self.body.flush(self.solid, side)));
            }
            return;
        }
        self.for_each_way_out(|Penetration { normal, .. }| {
            if self.is_among(sides, normal) {
                found(self.plane(normal).rounded());
            }
        });
    }

    /// Whether the two share more than their surfaces.
    #[inline(always)]
    pub fn overlaps(&self) -> bool {
        match self.shapes {
            None => self.body.bounds().overlaps(self.solid),
            Some(_) => self.is_deeper_than(0.0),
        }
    }

    /// Whether they overlap by more than rounding explains.
    #[inline(always)]
    pub fn is_in(&self) -> bool {
        match self.shapes {
            None => self.body.is_in(self.solid),
            Some(_) => self.is_deeper_than(1.0),
        }
    }

    /// Whether the body is deeper than so many tolerances, whichever way it were to leave.
    pub fn is_deeper_than(&self, tolerances: f64) -> bool {
        let noise = self.noise().copysign(tolerances);
        let is_deep =
            |way: Penetration| way.depth > tolerances * self.tolerance(way.normal) + noise;
        if self.is_round() {
            return is_deep(self.penetration());
        }
        if self.way_off_sheet().is_some_and(|way| !is_deep(way))
            || tolerances > -GRAZED && self.plain_way_apart().is_some()
        {
            return false;
        }
        // Most ways are far deeper than any tolerance.
        let (mut all, ample) =
            (true, tolerances.abs() * f64::from(self.slack.element_sum()) + noise.abs());
        self.for_each_way_out(|way| {
            if way.depth <= ample {
                all &= is_deep(way);
            }
        });
        all
    }

    /// Whether the body is at the solid's surface, give or take rounding.
    pub fn is_at_surface(&self) -> bool {
        self.is_deeper_than(-NEAR) && !self.is_deeper_than(NEAR)
    }

    /// Whether the body is clear of the solid along a normal, give or take rounding.
    #[inline]
    pub fn is_clear_along(&self, normal: DVec3) -> bool {
        self.plane(normal).depth(self.at) <= NEAR * self.tolerance(normal) + self.noise()
    }

    /// Whether the body is clear of the solid across one of some sides.
    #[inline]
    pub fn is_outside(&self, sides: Sides) -> bool {
        if self.shapes.is_none() {
            let body = self.body.at(self.at.as_vec3());
            return sides.iter().any(|side| body.is_clear_of(self.solid, side));
        }
        let mut any = false;
        self.for_each_way_out(|Penetration { normal, .. }| {
            any |= self.is_clear_along(normal) && self.is_among(sides, normal);
        });
        any
    }

    /// Whether the solid's surface with this normal belongs to some sides. A face does if it leans their way, and a corner
    /// or a curve if it looks that way more than any other.
    #[inline]
    pub fn is_among(&self, sides: Sides, normal: DVec3) -> bool {
        let least = || if self.is_solid_a_sheet() { 0.0 } else { LEAST_LEAN };
        if let Some(direction) = sides.slanted_direction() {
            let lean = normal.dot(direction);
            return lean >= FRAC_1_SQRT_2 || lean > least() && self.is_face_of_solid(normal);
        }
        let looks_to = |side: Side| normal.dot(side.normal().into()) > least();
        sides == Sides::ALL
            || sides.contains(Side::towards(normal.as_vec3()))
            || sides.iter().any(looks_to) && self.is_face_of_solid(normal)
    }
}

#[cfg(test)]
mod tests;
