//! A part that moves towards a goal in legs, turning at what it hits.
//!
//! A hit only ever changes the goal, and sets its coordinate flush in `f32`. So the end of a sweep
//! is exact however the legs before it were rounded.

use std::cmp::Ordering;

use bevy::{math::DVec3, prelude::*};
use hitbox_core::{
    bounds::rank,
    pair::{
        ShapePair,
        impact::{Face, Impact, impact},
    },
    path::{Exact, Leg, Path},
    plane::Plane,
    shape::placed::Placed,
};

use super::obstacles::Obstacle;
use crate::{Bounds, Side};

/// An obstacle that the current leg runs into.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hit {
    pub(crate) obstacle: Obstacle,
    pub(crate) impact: Impact,
    /// The side of the obstacle that is hit, or that its face looks to most.
    pub(crate) side: Side,
    /// Whether corners meet, so that the surface there may be that of an abutting solid.
    pub(super) is_at_corner: bool,
    flush: Flush,
}

/// The positions at which the part that hit is flush with where the obstacle ends. The other parts of a
/// compound follow the hit by them.
#[derive(Clone, Copy, Debug)]
enum Flush {
    /// Those with this coordinate, between two upright boxes.
    Coordinate(f32),
    Plane(Plane),
}

impl Hit {
    #[inline]
    pub(crate) fn normal(&self) -> Vec3 {
        self.impact.face.map_or(self.side.normal(), Face::normal)
    }

    #[inline]
    pub(crate) fn is_between_boxes(&self) -> bool {
        matches!(self.flush, Flush::Coordinate(_))
    }

    #[inline]
    pub(super) fn plane(&self) -> Plane {
        match self.flush {
            Flush::Coordinate(coordinate) => Plane::beyond(self.side, coordinate),
            Flush::Plane(plane) => plane,
        }
    }

    #[inline]
    pub(super) fn with_plane(self, plane: Plane) -> Self {
        let face = Face::Plane(plane.normal.as_vec3() + 0.0);
        let impact = Impact { face: Some(face), ..self.impact };
        Self { impact, side: face.side(), flush: Flush::Plane(plane), ..self }
    }

    /// The order in which hits are taken.
    pub(crate) fn compare(&self, other: &Self) -> Ordering {
        let (a, b) = (&self.impact, &other.impact);
        (a.order.total_cmp(&b.order))
            .then(b.breadth.total_cmp(&a.breadth))
            .then_with(|| rank(&self.obstacle.bounds).cmp(&rank(&other.obstacle.bounds)))
    }
}

pub(crate) struct Sweep {
    /// The box at the position that it is heading for.
    pub(crate) goal: Placed,
    /// The box where the current leg starts, and the time in the step at which it does.
    from: Exact,
    time: f64,
    /// Its position there.
    pub(super) position: DVec3,
    /// The share of the leg after which it turns even if it hits nothing.
    pub(super) until: f64,
    sliding: BVec3,
    /// The way so far, up to the start of the current leg.
    pub(crate) path: Path,
}

impl Sweep {
    #[inline]
    pub(crate) fn new(start: &Placed, goal: Vec3) -> Self {
        let from = start.bounds().into();
        let path = Path::starting_at(from);
        let (goal, position) = (start.at(goal), start.position.into());
        Self { goal, from, time: 0.0, position, until: 1.0, sliding: BVec3::FALSE, path }
    }

    /// One that is made when the obstacles have all come to their ends.
    #[inline]
    pub(super) fn afterwards(start: &Placed, goal: Vec3) -> Self {
        Self { time: 1.0, ..Self::new(start, goal) }
    }

    #[inline]
    pub(crate) fn leg(&self) -> Leg {
        Leg::new(self.from, self.goal.bounds())
    }

    /// A box around the current leg.
    #[inline]
    pub(super) fn reach(&self) -> Bounds {
        self.from.rounded().union(&self.goal.bounds()).grown(4.0 * self.goal.slack())
    }

    /// The box where the current leg starts, rounded to a position that an entity can have.
    pub(super) fn here(&self) -> Placed {
        self.place(&self.from)
    }

    /// The box at the moment of a hit, flush with an obstacle that stands still.
    pub(crate) fn at(&self, hit: &Hit) -> Placed {
        match hit.flush {
            Flush::Coordinate(flush) => {
                self.place(&self.leg().at(hit.impact.time)).with(hit.side.axis(), flush)
            }
            Flush::Plane(_) => self.goal.at(self.position_at(hit.impact.time).as_vec3()),
        }
    }

    /// Its position at a time of the current leg.
    #[inline]
    pub(super) fn position_at(&self, time: f64) -> DVec3 {
        self.position + (self.goal.position.as_dvec3() - self.position) * time
    }

    /// The start and the move of the current leg, as seen from where an obstacle ends.
    #[inline]
    pub(super) fn way_past(&self, obstacle: &Obstacle) -> [DVec3; 2] {
        let from = self.position + obstacle.travel() * (1.0 - self.time);
        [from, self.goal.position.as_dvec3() - from]
    }

    /// The same for its box, with room for rounding.
    pub(super) fn box_past(&self, obstacle: &Obstacle) -> (Exact, DVec3) {
        let ([from, travel], room) = (self.way_past(obstacle), 4.0 * self.goal.slack().as_dvec3());
        let Placed { low, high, .. } = self.goal;
        (Exact { min: from + low.as_dvec3() - room, max: from + high.as_dvec3() + room }, travel)
    }

    fn place(&self, exact: &Exact) -> Placed {
        let position = (exact.center() - self.goal.offset().as_dvec3()).as_vec3();
        // An axis with no move left keeps its bits.
        let is_there = exact.min.cmpeq(self.goal.bounds().min.as_dvec3());
        self.goal.at(Vec3::select(is_there, self.goal.position, position))
    }

    /// The time of a hit in the whole step.
    pub(crate) fn fraction(&self, hit: &Hit) -> f64 {
        self.time + (1.0 - self.time) * hit.impact.time
    }

    /// How the current leg runs into a blocking face of an obstacle. It can leave what it starts in.
    pub(super) fn hit_box(&self, obstacle: &Obstacle) -> Option<Hit> {
        let whole = obstacle.leg();
        let rest = Leg::new(whole.at(self.time), whole.to);
        let impact = impact(&self.goal, &self.leg(), &rest, self.sliding)?;
        let side = impact.face?.side();
        (impact.order < self.until && obstacle.faces.include(side)).then(|| Hit {
            obstacle: *obstacle,
            impact,
            side,
            is_at_corner: impact.breadth < f64::from(4.0 * self.goal.slack().max_element()),
            flush: Flush::Coordinate(self.goal.flush(&obstacle.bounds, side)),
        })
    }

    /// The same if either is no upright box.
    #[inline]
    pub(super) fn hit_shape(&self, obstacle: &Obstacle, pair: &ShapePair) -> Option<Hit> {
        let [from, travel] = self.way_past(obstacle);
        let meeting = pair.meeting(from, travel)?;
        if meeting.order >= self.until || !obstacle.faces.admit(meeting.normal, pair) {
            return None;
        }
        let to_come = obstacle.travel() * (1.0 - self.time) * (1.0 - meeting.time);
        let point = pair.touching_point(from + travel * meeting.time, meeting.normal) - to_come;
        let face = Face::Plane(meeting.normal.as_vec3() + 0.0);
        Some(Hit {
            obstacle: *obstacle,
            impact: Impact {
                time: meeting.time,
                order: meeting.order,
                face: Some(face),
                breadth: 0.0,
                point: point.as_vec3(),
            },
            side: face.side(),
            is_at_corner: meeting.is_at_corner,
            flush: Flush::Plane(pair.plane(meeting.normal)),
        })
    }

    /// Starts a new leg at a time of the current one.
    fn advance(&mut self, time: f64) {
        (self.from, self.position) = (self.leg().at(time), self.position_at(time));
        (self.time, self.until) = (self.time + (1.0 - self.time) * time, 1.0);
    }

    /// Moves the start of the current leg to this coordinate on one axis.
    fn shift(&mut self, axis: usize, coordinate: f32) {
        let to = Exact::from(self.goal.with(axis, coordinate).bounds());
        (self.from.min[axis], self.from.max[axis]) = (to.min[axis], to.max[axis]);
        self.position[axis] = coordinate.into();
    }

    /// Moves the start of the current leg by a rounding.
    pub(super) fn restart_at(&mut self, position: DVec3) {
        let by = position - std::mem::replace(&mut self.position, position);
        self.from = Exact { min: self.from.min + by, max: self.from.max + by };
    }

    fn mark_corner(&mut self) {
        self.path.push(self.time, self.from);
    }

    /// Keeps the goal from lying behind a coordinate, seen from `side`.
    fn hold(&mut self, side: Side, coordinate: f32) {
        let goal = &mut self.goal.position[side.axis()];
        *goal = side.furthest(*goal, coordinate);
        self.sliding.set(side.axis(), true);
    }

    /// At a face that is no side of a box, the caller sets the goal.
    pub(super) fn slide(&mut self, hit: &Hit) {
        self.advance(hit.impact.time);
        if let Flush::Coordinate(flush) = hit.flush {
            if !hit.obstacle.is_moving() {
                self.shift(hit.side.axis(), flush);
            }
            self.hold(hit.side, flush);
        }
        self.mark_corner();
    }

    /// Goes as far as the leg holds.
    pub(super) fn finish_leg(&mut self) {
        self.advance(self.until);
        self.mark_corner();
    }

    pub(super) fn bounce(&mut self, hit: &Hit) {
        self.advance(hit.impact.time);
        let Flush::Coordinate(flush) = hit.flush else {
            self.mark_corner();
            let (plane, goal) = (hit.plane(), self.goal.position.as_dvec3());
            let mirrored = self.goal.at((goal + 2.0 * plane.depth(goal) * plane.normal).as_vec3());
            self.goal = if mirrored.is_finite() { mirrored } else { self.here() };
            return;
        };
        let axis = hit.side.axis();
        if !hit.obstacle.is_moving() {
            self.shift(axis, flush);
        }
        self.mark_corner();
        let mirrored = hit.side.furthest(flush, flush + (flush - self.goal.position[axis]));
        // The end of the range of `f32` stops it as a wall would.
        let everything = Bounds { min: Vec3::MAX, max: Vec3::MIN };
        let last = self.goal.flush(&everything, hit.side.opposite());
        self.goal.position[axis] = hit.side.opposite().furthest(mirrored, last);
    }

    pub(super) fn sidestep(&mut self, hit: &Hit, way: Side, coordinate: f32) {
        self.advance(hit.impact.time);
        self.mark_corner();
        self.shift(way.axis(), coordinate);
        self.mark_corner();
        self.hold(way, coordinate);
    }
}
