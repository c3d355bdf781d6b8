//! Where a body that moves in a straight line runs into a solid.

use glam::{DVec3, Vec3};

use super::{Pair, Penetration, entry::Move, impact};
use crate::{
    Side,
    path::{Exact, Leg},
    plane::Plane,
    side::Sides,
    tolerance::{CAST_MARGIN, F64_ROUNDING, FLUSH, GRAZED, NEAR},
};

/// Faces whose normals have a larger dot product than this are too alike for one to be the other's edge.
const ALIKE: f64 = 0.99;

/// Where a straight move starts.
#[derive(Clone, Copy, Debug)]
pub struct Motion {
    /// The body's position.
    pub position: DVec3,
    /// Its box. Between boxes this decides, since it has been rounded as the solid's has.
    pub bounds: Exact,
}

/// Where a move runs into a solid.
#[derive(Clone, Copy, Debug)]
pub struct Hit {
    /// When the two touch, from 0 to 1.
    pub time: f64,
    /// When they overlap by more than rounding. Hits are taken in this order, so the floor under a body comes before the
    /// side of the next tile.
    pub order: f64,
    /// How far two boxes overlap across the face. Among ties, a face comes before a corner.
    pub breadth: f64,
    /// The middle of where they touch.
    pub point: Vec3,
    /// The positions at which the body is clear of the face, once the solid has made its own move. If it lies across an
    /// axis, it is at a coordinate that `f32` has.
    pub plane: Plane,
    /// Whether corners meet, so that the surface there may be that of an abutting solid.
    pub is_at_corner: bool,
    /// Whether the surface may bend away from the plane further on.
    pub may_bend: bool,
}

/// When a move reaches a solid that stands still.
#[derive(Clone, Copy, Debug)]
pub struct FirstTouch {
    /// From 0 to 1.
    pub time: f64,
    /// The outward direction of the solid's surface there.
    pub normal: DVec3,
    order: f64,
    is_at_corner: bool,
}

impl Pair<'_> {
    /// How the body runs into some sides of the solid on its way to where it is. It can leave a solid that it starts in.
    /// A body with no thickness hits what it only runs along, since that may be a seam.
    /// If the solid moves in the same time, `solids_start` is its box at the start.
    #[inline(always)]
    pub fn cast(&self, from: &Motion, solids_start: Option<Exact>, sides: Sides) -> Option<Hit> {
        match self.shapes {
            None => self.cast_box(from, solids_start, sides),
            Some(_) => self.cast_shape(from, solids_start, sides),
        }
    }

    #[inline]
    fn cast_box(&self, from: &Motion, solids_start: Option<Exact>, sides: Sides) -> Option<Hit> {
        let own = Leg::new(from.bounds, self.body.bounds());
        let solids = Leg::new(solids_start.unwrap_or((*self.solid).into()), *self.solid);
        let impact = impact(self.body, &own, &solids)?;
        let side = Side::along(impact.normal?.into())?;
        (impact.order < 1.0 && sides.contains(side)).then(|| Hit {
            time: impact.time,
            order: impact.order,
            breadth: impact.breadth,
            point: impact.point,
            plane: Plane::beyond(side, self.body.flush(self.solid, side)),
            is_at_corner: impact.breadth <= f64::from(CAST_MARGIN * self.margin().max_element()),
            may_bend: false,
        })
    }

    fn cast_shape(&self, from: &Motion, solids_start: Option<Exact>, sides: Sides) -> Option<Hit> {
        // The solid is known where it ends, so the body's start is taken along to there.
        let solids_move =
            solids_start.map_or(DVec3::ZERO, |it| Exact::from(*self.solid).center() - it.center());
        let start = from.position + solids_move;
        let travel = self.at - start;
        let FirstTouch { time, order, normal, is_at_corner } = self
            .moved_to(start)
            .reach(travel, true)
            .filter(|it| self.is_among(sides, it.normal))?;
        let point = self.moved_to(start + travel * time).touching_point(normal);
        Some(Hit {
            time,
            order,
            breadth: 0.0,
            point: (point - solids_move * (1.0 - time)).as_vec3(),
            plane: self.plane(normal).rounded(),
            is_at_corner,
            may_bend: true,
        })
    }

    /// Where a move from the body's position runs into the solid by more than rounding. The body can leave a solid that it
    /// starts in.
    pub fn first_touch(&self, travel: DVec3) -> Option<FirstTouch> {
        self.reach(travel, false)
    }

    fn reach(&self, travel: DVec3, hits_along_faces: bool) -> Option<FirstTouch> {
        let (from, travel) = (self.flat(self.at), self.flat(travel));
        let stays_off = |Penetration { normal, depth }| {
            depth.max(depth - travel.dot(normal)) < self.tolerance(normal)
        };
        let stays_apart = |normal| self.plane(normal).depth(from + travel) < 0.0;
        if self.shapes.is_some_and(|it| it.has_many_axes())
            && (self.way_off_sheet().is_some_and(stays_off)
                || self.plain_way_apart().is_some_and(stays_apart))
        {
            return None;
        }
        let entry = self.as_shapes(|it| {
            it.entry(&Move {
                hits_along_faces,
                ..Move::within_step(from, travel, self.slack().into())
            })
        })?;
        if entry.normal.is_none() && self.is_deeper_than(GRAZED) {
            return None;
        }
        let entered = entry.normal.unwrap_or_else(|| self.penetration().normal);
        let (mut normal, mut is_at_corner) = (entered, false);
        if self.is_round() {
            normal = self.moved_to(from + travel * entry.time).face_or(entered);
        } else {
            // A body that catches the edge of a face which it was travelling along has hit that face.
            let faces = self.moved_to(from + travel * entry.order).faces();
            is_at_corner = faces.len() > 1;
            for face in faces.into_iter().filter(|face| face.dot(entered) < ALIKE) {
                let runs_along = -travel.dot(face) <= NEAR * self.tolerance(face);
                let is_thin = hits_along_faces && self.tolerance(face) == 0.0;
                // At a square corner it keeps more of its move by the face that it closes on more slowly, as a box does.
                let is_square = face.dot(entered).abs() < F64_ROUNDING;
                if (runs_along && !is_thin || !runs_along && is_square)
                    && travel.dot(face) > travel.dot(normal)
                {
                    normal = face;
                }
            }
        }
        let closes_in = -travel.dot(normal) > FLUSH * self.tolerance(normal);
        closes_in.then_some(FirstTouch {
            time: entry.time,
            order: entry.order,
            normal,
            is_at_corner,
        })
    }
}
