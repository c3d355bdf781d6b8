//! A box that moves towards a goal in legs, turning at what it hits.
//!
//! A hit only ever changes the goal, and sets its coordinate flush in `f32`. So the end of a sweep
//! is exact however the legs before it were rounded.

use std::cmp::Ordering;

use bevy::prelude::*;

use super::obstacles::Obstacle;
use crate::{
    Bounds, Side,
    geometry::{
        impact::{Impact, impact},
        path::{Exact, Leg, Path},
        placed::Placed,
        rank,
    },
};

/// An obstacle that the current leg runs into.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hit {
    pub(crate) obstacle: Obstacle,
    pub(crate) impact: Impact,
    /// The side of the obstacle that is hit.
    pub(crate) side: Side,
    /// The coordinate of the position at which the part that hit is flush with where the obstacle
    /// ends. The other parts of a compound follow the hit by it.
    flush: f32,
}

impl Hit {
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
    sliding: BVec3,
    /// The way so far, up to the start of the current leg.
    pub(crate) path: Path,
}

impl Sweep {
    #[inline]
    pub(crate) fn new(start: &Placed, goal: Vec3) -> Self {
        let from = start.bounds().into();
        let path = Path::starting_at(from);
        Self { goal: start.at(goal), from, time: 0.0, sliding: BVec3::FALSE, path }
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
        self.place(&self.leg().at(hit.impact.time)).with(hit.side.axis(), hit.flush)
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
    pub(super) fn hit(&self, obstacle: &Obstacle) -> Option<Hit> {
        let whole = obstacle.leg();
        let rest = Leg::new(whole.at(self.time), whole.to);
        let impact = impact(&self.goal, &self.leg(), &rest, self.sliding)?;
        let side = impact.face?.side();
        (impact.order < 1.0 && obstacle.faces.include(side)).then(|| Hit {
            obstacle: *obstacle,
            impact,
            side,
            flush: self.goal.flush(&obstacle.bounds, side),
        })
    }

    /// Starts a new leg at a hit.
    fn advance(&mut self, hit: &Hit) {
        (self.from, self.time) = (self.leg().at(hit.impact.time), self.fraction(hit));
    }

    /// Moves the start of the current leg to this coordinate on one axis.
    fn shift(&mut self, axis: usize, coordinate: f32) {
        let to = Exact::from(self.goal.with(axis, coordinate).bounds());
        (self.from.min[axis], self.from.max[axis]) = (to.min[axis], to.max[axis]);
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

    pub(super) fn slide(&mut self, hit: &Hit) {
        self.advance(hit);
        if !hit.obstacle.is_moving() {
            self.shift(hit.side.axis(), hit.flush);
        }
        self.mark_corner();
        self.hold(hit.side, hit.flush);
    }

    pub(super) fn bounce(&mut self, hit: &Hit) {
        let (axis, flush) = (hit.side.axis(), hit.flush);
        self.advance(hit);
        self.shift(axis, flush);
        self.mark_corner();
        let mirrored = hit.side.furthest(flush, flush + (flush - self.goal.position[axis]));
        // The end of the range of `f32` stops it as a wall would.
        let everything = Bounds { min: Vec3::MAX, max: Vec3::MIN };
        let last = self.goal.flush(&everything, hit.side.opposite());
        self.goal.position[axis] = hit.side.opposite().furthest(mirrored, last);
    }

    pub(super) fn sidestep(&mut self, hit: &Hit, way: Side, coordinate: f32) {
        self.advance(hit);
        self.mark_corner();
        self.shift(way.axis(), coordinate);
        self.mark_corner();
        self.hold(way, coordinate);
    }
}
