//! A box that moves towards a goal in legs, turning at what it hits. `Swept` solids and
//! `HitboxQuery::move_box` are both made of this.
//!
//! A hit only ever changes the goal, and sets its coordinate flush in `f32`. So the end of a sweep
//! is exact however the legs before it were rounded.

use std::cmp::Ordering;

use bevy::prelude::*;
use hitbox_tree::{Next, Tree};
use smallvec::SmallVec;

use crate::{
    Bounds, Side,
    body::{Body, Slot},
    geometry::{
        impact::{Exact, Impact, Leg, impact},
        placed::Placed,
        rank,
    },
};

/// A sweep stops where it is after this many turns. Sliding needs three; bounces and stairs more.
pub(crate) const MOST_TURNS: usize = 256;

/// The corners of a path, from its start, each with its time in the step. The end is left out.
pub(crate) type Route = SmallVec<[(f64, Exact); 4]>;

/// A body that the current leg meets.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Struck {
    pub(crate) slot: Slot,
    /// Where the body is at the end of the step.
    pub(crate) bounds: Bounds,
    pub(crate) impact: Impact,
    /// The coordinate of the position at which the box that struck is flush with `bounds`. The
    /// other parts of a compound follow the hit by it.
    flush: f32,
}

impl Struck {
    /// The order in which hits are taken.
    pub(crate) fn compare(&self, other: &Self) -> Ordering {
        let (a, b) = (&self.impact, &other.impact);
        (a.order.total_cmp(&b.order))
            .then(b.breadth.total_cmp(&a.breadth))
            .then_with(|| rank(&self.bounds).cmp(&rank(&other.bounds)))
    }
}

pub(crate) struct Sweep {
    /// The box at the position that it is heading for.
    pub(crate) goal: Placed,
    /// The box where the current leg starts, and the time in the step at which it does.
    from: Exact,
    time: f64,
    sliding: BVec3,
    pub(crate) route: Route,
}

impl Sweep {
    pub(crate) fn new(start: &Placed, goal: Vec3) -> Self {
        let from = start.bounds().into();
        Self {
            goal: start.at(goal),
            from,
            time: 0.0,
            sliding: BVec3::FALSE,
            route: Route::from_iter([(0.0, from)]),
        }
    }

    pub(crate) fn leg(&self) -> Leg {
        Leg::new(self.from, self.goal.bounds())
    }

    /// The box where the current leg starts, rounded to a position that an entity can have.
    pub(crate) fn here(&self) -> Placed {
        self.place(&self.from)
    }

    /// The box at the moment of a hit, flush with a body that stands still.
    pub(crate) fn at(&self, struck: &Struck, side: Side) -> Placed {
        self.place(&self.leg().at(struck.impact.time)).with(side.axis(), struck.flush)
    }

    fn place(&self, exact: &Exact) -> Placed {
        let position = (exact.center() - self.goal.offset().as_dvec3()).as_vec3();
        // An axis with no move left keeps its bits.
        let is_there = exact.min.cmpeq(self.goal.bounds().min.as_dvec3());
        self.goal.at(Vec3::select(is_there, self.goal.position, position))
    }

    /// The time of a hit in the whole step.
    pub(crate) fn fraction(&self, struck: &Struck) -> f64 {
        self.time + (1.0 - self.time) * struck.impact.time
    }

    /// Calls `near` with the ids in a tree that the current leg may meet. It returns the latest
    /// [`Impact::order`] that is still of interest.
    pub(crate) fn search(&self, tree: &Tree, mut near: impl FnMut(Slot) -> f64) {
        // The cast's direction is half the leg.
        tree.cast(&self.leg().cast(), |slot, _| {
            Next::Within((2.0 * near(slot)) as f32 + f32::EPSILON)
        });
    }

    /// How the current leg meets a body whose move over the whole step is `moves`. A one-way is met
    /// only on its blocking side.
    pub(crate) fn strike(&self, slot: Slot, body: &Body, moves: &Leg) -> Option<Struck> {
        let rest = Leg::new(moves.at(self.time), moves.to);
        let impact = impact(&self.goal, &self.leg(), &rest, self.sliding)?;
        let is_met =
            impact.order < 1.0 && body.role.one_way.is_none_or(|side| impact.side == Some(side));
        is_met.then(|| {
            let flush = impact.side.map_or(0.0, |side| self.goal.flush(&body.bounds(), side));
            Struck { slot, bounds: body.bounds(), impact, flush }
        })
    }

    /// Starts a new leg at a hit.
    pub(crate) fn advance(&mut self, struck: &Struck) {
        (self.from, self.time) = (self.leg().at(struck.impact.time), self.fraction(struck));
        self.route.push((self.time, self.from));
    }

    /// Moves the start of the current leg to this coordinate on one axis.
    pub(crate) fn shift(&mut self, axis: usize, coordinate: f32) {
        let to = Exact::from(self.goal.with(axis, coordinate).bounds());
        (self.from.min[axis], self.from.max[axis]) = (to.min[axis], to.max[axis]);
        self.route.push((self.time, self.from));
    }

    /// Keeps the goal from lying behind a coordinate, seen from `side`.
    pub(crate) fn hold(&mut self, side: Side, coordinate: f32) {
        let goal = &mut self.goal.position[side.axis()];
        *goal = side.furthest(*goal, coordinate);
        self.sliding.set(side.axis(), true);
    }

    /// Goes on from a hit with the part of the move that runs along the face.
    pub(crate) fn slide(&mut self, struck: &Struck, side: Side, stands_still: bool) {
        let flush = struck.flush;
        self.advance(struck);
        if stands_still {
            self.route.pop();
            self.shift(side.axis(), flush);
        }
        self.hold(side, flush);
    }

    /// Goes on from a hit with the rest of the move mirrored in the face.
    pub(crate) fn bounce(&mut self, struck: &Struck, side: Side) {
        let (axis, flush) = (side.axis(), struck.flush);
        self.advance(struck);
        self.shift(axis, flush);
        self.goal.position[axis] = side.furthest(flush, flush + (flush - self.goal.position[axis]));
    }
}
