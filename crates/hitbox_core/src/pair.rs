//! A body and a solid of which at least one is no upright box, as a function of the body's position.
//!
//! All is in `f64`, from the `f32` numbers that the game gave, so a face is where the game put it. The
//! tolerance has a direction: far along x, a level floor is as exact as at the origin.

pub(crate) mod ball;
pub(crate) mod convex;
pub mod impact;
pub mod ray;
pub mod swing_cast;

use glam::{DVec3, Vec3};

use crate::{
    Side,
    path::Exact,
    plane::Plane,
    shape::{Outline, placed::Placed},
};
use arrayvec::ArrayVec;
pub use convex::Parting;
use convex::{Convex, Entry, Move, ROUNDING};

/// A body this many tolerances from a face touches it.
pub const TOUCHING: f64 = 1.5;

/// A face counts as met if the body is no more than this many tolerances behind it.
const NEAR: f64 = 2.5;

/// A body that is no deeper than this many tolerances has only grazed the solid, and is still stopped by it.
pub const GRAZED: f64 = 4.0;

/// Faces whose normals have a larger dot product than this are too alike for one to be the other's edge.
const ALIKE: f64 = 0.99;

/// The faces at a corner.
pub type Normals = ArrayVec<DVec3, 8>;

#[derive(Clone)]
pub struct ShapePair {
    /// Around its position.
    body: Convex,
    solid: Convex,
    slack: DVec3,
    /// How far rounding can have moved the corners of a solid that is no box.
    solids_rounding: Vec3,
    /// A length that takes the body from anywhere in the solid to outside it, on each axis.
    across: DVec3,
}

/// Where a move runs into the solid.
#[derive(Clone, Copy)]
pub struct Meeting {
    /// When the two touch, and when they overlap by more than rounding, from 0 to 1.
    pub time: f64,
    pub order: f64,
    pub normal: DVec3,
    /// Whether corners meet, so that the surface there may be that of an abutting solid.
    pub is_at_corner: bool,
}

impl ShapePair {
    /// The body's own position is not kept.
    #[inline(always)]
    pub fn new(
        body: &Placed,
        outline: Option<&Outline>,
        solid: &Placed,
        solids_outline: Option<&Outline>,
    ) -> Self {
        let is_flat = body.is_rectangle() || solid.is_rectangle();
        let mut pair = Self {
            body: Convex::empty(is_flat),
            solid: Convex::empty(is_flat),
            slack: DVec3::ZERO,
            solids_rounding: Vec3::ZERO,
            across: DVec3::ZERO,
        };
        pair.fill(body, outline, solid, solids_outline);
        pair
    }

    #[inline(never)]
    fn fill(
        &mut self,
        body: &Placed,
        outline: Option<&Outline>,
        solid: &Placed,
        solids_outline: Option<&Outline>,
    ) {
        let bounds = if solids_outline.is_some() {
            self.solids_rounding = solid.rounding();
            solid.exact()
        } else {
            solid.bounds().into()
        };
        self.body.fill(outline, &Exact { min: body.low.into(), max: body.high.into() });
        self.solid.fill(solids_outline, &bounds);
        self.set_tolerance(body);
        self.across = self.own(2.0 * (body.half().as_dvec3() + solid.half().as_dvec3()));
    }

    /// Takes the tolerance of the body at another position.
    #[inline]
    pub fn set_tolerance(&mut self, body: &Placed) {
        self.slack = self.own(body.slack().max(self.solids_rounding.min(body.half() / 2.0)).into());
    }

    /// The same with at least this tolerance on each axis, which a body with no size otherwise lacks.
    pub fn with_slack(self, slack: DVec3) -> Self {
        Self { slack: self.slack.max(self.own(slack)), ..self }
    }

    /// A flattened pair ignores z.
    #[inline]
    fn own(&self, vector: DVec3) -> DVec3 {
        if self.solid.is_flat() { vector.with_z(0.0) } else { vector }
    }

    /// How far rounding can move a face with this normal.
    #[inline]
    pub fn tolerance(&self, normal: DVec3) -> f64 {
        normal.abs().dot(self.slack)
    }

    /// The same for a depth along it. A body that stands on the plane of a leaf may be that far from its edge.
    #[inline]
    pub fn tolerance_of_gap(&self, normal: DVec3, depth: f64) -> f64 {
        let face = self.solid.side_towards(normal).filter(|_| depth < 0.0 && !self.is_round());
        face.map_or(0.0, |face| self.tolerance(face)).max(self.tolerance(normal))
    }

    /// The same for the arithmetic here.
    #[inline]
    fn noise(&self, at: DVec3) -> f64 {
        ROUNDING * (at.abs() + self.across).element_sum()
    }

    #[inline]
    pub fn parting(&self, at: DVec3) -> Parting {
        self.body.parting(self.own(at), &self.solid)
    }

    /// The positions at which the body is beyond the solid along a normal.
    #[inline]
    pub fn plane(&self, normal: DVec3) -> Plane {
        Plane { normal, offset: self.body.depth_along(DVec3::ZERO, &self.solid, normal) }
    }

    /// Calls `found` with each way out that is worth trying: the shortest, and that by each face.
    #[inline]
    pub fn for_each_way_out(&self, at: DVec3, mut found: impl FnMut(Parting)) {
        if self.is_round() {
            found(self.parting(at));
        }
        self.body.for_each_axis(self.own(at), &self.solid, found);
    }

    #[inline]
    pub fn is_round(&self) -> bool {
        self.body.is_round() || self.solid.is_round()
    }

    /// Whether the body is deeper than so many tolerances, whichever way it were to leave.
    #[inline]
    pub fn is_deeper_than(&self, tolerances: f64, at: DVec3) -> bool {
        let noise = self.noise(at).copysign(tolerances);
        let is_deep = |way: Parting| way.depth > tolerances * self.tolerance(way.normal) + noise;
        if self.is_round() {
            return is_deep(self.parting(at));
        }
        let mut all = true;
        self.body.for_each_axis(self.own(at), &self.solid, |way| all &= is_deep(way));
        all
    }

    /// Whether the body is at the solid's surface, give or take rounding.
    pub fn touches(&self, at: DVec3) -> bool {
        self.is_deeper_than(-NEAR, at) && !self.is_deeper_than(NEAR, at)
    }

    /// Whether the body is clear of the solid along a normal, give or take rounding.
    #[inline]
    pub fn is_clear_along(&self, at: DVec3, normal: DVec3) -> bool {
        let noise = self.noise(at);
        self.plane(normal).depth(at) <= NEAR * self.tolerance(normal) + noise
    }

    /// The normal of a leaf whose plane the body lies on, or else the given one. A curve that is in a surface by
    /// rounding reaches its inner edges, and would meet those at an angle.
    #[inline]
    pub fn face_or(&self, at: DVec3, normal: DVec3) -> DVec3 {
        let face = self.solid.side_towards(normal).filter(|&face| face != normal);
        let lies_on = |&face: &DVec3| {
            self.plane(face).depth(at) <= self.tolerance(face).min(self.tolerance(normal)) / 2.0
        };
        face.filter(lies_on).unwrap_or(normal)
    }

    /// The faces that a body which touches the solid lies on. It has several only at a corner.
    pub fn faces_at(&self, at: DVec3) -> Normals {
        let mut normals = Normals::new();
        if self.is_round() {
            normals.push(self.parting(at).normal);
            return normals;
        }
        let noise = self.noise(at);
        self.body.for_each_axis(self.own(at), &self.solid, |Parting { normal, depth }| {
            let is_known = |known: &DVec3| known.distance_squared(normal) < ROUNDING;
            if depth <= NEAR * self.tolerance(normal) + noise && !normals.iter().any(is_known) {
                _ = normals.try_push(normal);
            }
        });
        normals
    }

    /// The plane with this normal that the solid itself lies against.
    pub fn solids_face(&self, normal: DVec3) -> Plane {
        Plane { normal, offset: self.solid.reach(normal) }
    }

    /// Whether a normal is that of a face of the solid.
    pub fn is_face_of_solid(&self, normal: DVec3) -> bool {
        self.solid.has_face(normal)
    }

    #[inline]
    pub fn touching_point(&self, at: DVec3, normal: DVec3) -> DVec3 {
        self.body.touching_point(self.own(at), &self.solid, normal)
    }

    /// Where a move runs into the solid by more than rounding. The body can leave what it starts in.
    #[inline]
    pub fn meeting(&self, from: DVec3, travel: DVec3) -> Option<Meeting> {
        let (from, travel) = (self.own(from), self.own(travel));
        let entry = self.entry(from, travel)?;
        if entry.normal.is_none() && self.is_deeper_than(GRAZED, from) {
            return None;
        }
        let mut meeting = Meeting {
            time: entry.time,
            order: entry.order,
            normal: DVec3::ZERO,
            is_at_corner: false,
        };
        meeting.normal = entry.normal.unwrap_or_else(|| self.parting(from).normal);
        if self.is_round() {
            meeting.normal = self.face_or(from + travel * entry.time, meeting.normal);
        } else {
            // A body that catches the edge of a face which it was travelling along has hit that face.
            let faces = self.faces_at(from + travel * entry.order);
            meeting.is_at_corner = faces.len() > 1;
            let entered = meeting.normal;
            for normal in faces.into_iter().filter(|normal| normal.dot(entered) < ALIKE) {
                let runs_along = -travel.dot(normal) <= NEAR * self.tolerance(normal);
                if runs_along && travel.dot(normal) > travel.dot(meeting.normal) {
                    meeting.normal = normal;
                }
            }
        }
        (-travel.dot(meeting.normal) > self.tolerance(meeting.normal) / 2.0).then_some(meeting)
    }

    /// The coordinate at which the body, moved along one axis, lies flush on that side of the solid.
    /// There is none if it would pass by.
    pub fn flush(&self, at: DVec3, side: Side) -> Option<f32> {
        let (axis, out) = (side.axis(), side.normal().as_dvec3());
        let (mut from, length) = (self.own(at), self.across[axis]);
        from[axis] = f64::from(side.sign()) * (self.plane(out).offset + length / 2.0);
        let normal = self.entry(from, -2.0 * length * out)?.normal?;
        Some(self.plane(normal).flush(at, side))
    }

    #[inline]
    fn entry(&self, from: DVec3, travel: DVec3) -> Option<Entry> {
        let way = Move { from, travel, slack: self.slack, until: 1.0, hits_along_faces: false };
        self.body.entry(&way, &self.solid)
    }
}
