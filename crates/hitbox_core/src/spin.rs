//! The way of a solid that turns in a step, and how a body sees it.
//!
//! A solid is known only where it ends. So a body meets it in its own frame: the body's start is taken along with the solid
//! to there, and the body moves from that point to its goal.

use glam::{DMat3, DQuat, DVec3, Mat3, Vec3};

use crate::{
    Bounds,
    pair::{Pair, Penetration},
    path::Exact,
    shape::Placed,
    swing::{radians, slerp},
    tolerance::GRAZED,
};

/// A solid goes straight and turns about its position, each at an even rate.
#[derive(Clone, Copy, Debug)]
pub struct Spin {
    /// From the start of the step to its end, the short way round.
    rotation: DQuat,
    /// Its position at both.
    from: DVec3,
    to: DVec3,
}

impl Spin {
    /// `turn` takes its axes at the start to those at the end.
    pub fn new(turn: Mat3, from: Vec3, to: Vec3) -> Self {
        let rotation = DQuat::from_mat3(&turn.as_dmat3()).normalize();
        Self {
            rotation: if rotation.w < 0.0 { -rotation } else { rotation },
            from: from.into(),
            to: to.into(),
        }
    }

    /// At least the angle of its turn.
    fn angle(&self) -> f64 {
        radians([DQuat::IDENTITY, self.rotation])
    }

    /// Where the point of the solid that is at `point` at a time ends the step.
    pub fn to_end(&self, point: DVec3, time: f64) -> DVec3 {
        let rest = if time == 0.0 {
            self.rotation
        } else {
            slerp([DQuat::IDENTITY, self.rotation], 1.0 - time)
        };
        self.to + rest * (point - self.from.lerp(self.to, time))
    }

    /// How far the solid takes a body along, from a position at a time to the end of the step.
    pub fn carry(&self, body: &Placed, position: DVec3, time: f64) -> DVec3 {
        let center = position + body.offset().as_dvec3();
        let by = self.to_end(center, time) - center;
        if body.is_rectangle() { by.with_z(0.0) } else { by }
    }

    /// How deep a body that was clear of the solid can be in it once it has been carried: it stays upright, and its way of
    /// some length is taken to be straight.
    pub fn leeway(&self, body: &Placed, way: f64) -> f64 {
        let half = if body.is_rectangle() { body.half().with_z(0.0) } else { body.half() };
        self.angle() * (f64::from(half.length()) + way / 2.0)
    }

    /// The position of a body that has been carried, moved out to the surface if it is no deeper than a `leeway`.
    pub fn surfaced(pair: &Pair, leeway: f64) -> DVec3 {
        let Penetration { normal, depth } = pair.penetration();
        let is_shallow = depth > 0.0 && depth <= leeway + GRAZED * pair.tolerance(normal);
        if is_shallow { pair.position() + normal * depth } else { pair.position() }
    }

    /// A box around the whole way of what ends in some bounds.
    pub fn reach(&self, end: Bounds) -> Bounds {
        self.around(end, self.rotation.inverse(), [self.to, self.from])
    }

    /// A box around the ends of all that passes through a region.
    pub fn ends_of_ways_into(&self, region: Bounds) -> Bounds {
        self.around(region, self.rotation, [self.from, self.to])
    }

    /// The box around a region, its image under a motion, and the arcs between the two.
    fn around(&self, region: Bounds, rotation: DQuat, [from, to]: [DVec3; 2]) -> Bounds {
        let flat = |vector: DVec3| if region.is_rectangle() { vector.with_z(0.0) } else { vector };
        let exact = Exact::from(region);
        let (arm, half) = (flat(exact.center() - from), flat(exact.max - exact.min) / 2.0);
        let (center, turned) = (to + rotation * arm, DMat3::from_quat(rotation).abs() * half);
        let (angle, radius) = (self.angle(), arm.length() + half.length());
        let sag = angle * (angle * radius / 8.0 + from.distance(to) / 4.0)
            + f64::from(f32::EPSILON) * (radius + to.length());
        let all = Exact {
            min: exact.min.min(center - turned) - flat(DVec3::splat(sag)),
            max: exact.max.max(center + turned) + flat(DVec3::splat(sag)),
        };
        Some(all.rounded()).filter(Bounds::is_finite).unwrap_or(region)
    }
}
