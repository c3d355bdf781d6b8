//! A part that moves towards a goal in legs, turning at what it hits.
//!
//! A hit on a face that lies across an axis only sets one coordinate of the goal, flush in `f32`. So among such faces the
//! end of a sweep is exact, however the legs before it were rounded.

use std::cmp::Ordering;

use glam::{DVec3, Vec3};

use super::level::Obstacle;
use crate::{
    Bounds, Side,
    bounds::rank,
    pair,
    pair::Motion,
    path::{Exact, Leg, Path},
    plane::Plane,
    shape::Placed,
    tolerance::CAST_MARGIN,
};

/// A move that is made after the last leg, such as a snap, starts at this time in the step.
const LAST_MOMENT: f64 = 1.0 - 1.0 / 65536.0;

/// An obstacle that the current leg runs into.
#[derive(Clone, Copy, Debug)]
pub struct Hit {
    /// What is hit.
    pub obstacle: Obstacle,
    /// When and where. The other parts of a compound follow the hit by its plane.
    pub face: pair::Hit,
    /// Whether the obstacle has some of its own move yet to make.
    pub(super) is_moving: bool,
}

impl Hit {
    /// The outward direction of the face.
    #[inline]
    pub fn normal(&self) -> Vec3 {
        self.face.plane.normal.as_vec3() + 0.0
    }

    /// Whether the face moves towards the body, or may as it turns. Only such a face pushes; any other just blocks.
    #[inline]
    pub(super) fn advances(&self) -> bool {
        self.is_moving
            && (self.obstacle.turns || self.obstacle.travel().dot(self.face.plane.normal) > 0.0)
    }

    /// The side of the obstacle that the face looks to most.
    #[inline]
    pub(super) fn side(&self) -> Side {
        self.face.plane.bound().map_or_else(|| Side::towards(self.normal()), |(side, _)| side)
    }

    /// The order in which this and a hit on another obstacle are taken.
    #[inline]
    pub(super) fn compare(&self, other: &Obstacle, b: &pair::Hit) -> Ordering {
        let a = &self.face;
        (a.order.total_cmp(&b.order))
            .then(b.breadth.total_cmp(&a.breadth))
            .then_with(|| rank(&self.obstacle.bounds).cmp(&rank(&other.bounds)))
    }
}

/// One part of a body on its way.
pub struct Sweep {
    pub(super) part: u32,
    /// The box at the position that it is heading for.
    pub(super) goal: Placed,
    /// Where the current leg starts, and the time in the step at which it does.
    pub(super) from: Motion,
    time: f64,
    /// There is one if the obstacles are taken to have come to their ends before it starts: how far they have taken the
    /// start along with them.
    carry: Option<Vec3>,
    /// The share of the leg at which a climb reaches its crest and levels off. It is 1 if there is no climb.
    pub(super) until: f64,
    pub(super) path: Path,
}

impl Sweep {
    #[inline]
    pub(super) fn new(part: u32, start: &Placed, goal: Vec3, carry: Option<Vec3>) -> Self {
        let from = Motion { position: start.position.into(), bounds: start.bounds().into() };
        Self {
            part,
            goal: start.at(goal),
            from,
            time: 0.0,
            carry,
            until: 1.0,
            path: Path::starting_at(
                carry.map_or(from.bounds, |by| start.at(start.position - by).bounds().into()),
            ),
        }
    }

    /// The way so far, up to the start of the current leg.
    pub fn path(&self) -> &Path {
        &self.path
    }

    #[inline]
    pub(super) fn leg(&self) -> Leg {
        Leg::new(self.from.bounds, self.goal.bounds())
    }

    /// A box around the current leg.
    #[inline]
    pub(super) fn reach(&self) -> Bounds {
        self.goal.padded_way(self.from.position.as_vec3(), CAST_MARGIN)
    }

    /// Where the current leg starts, rounded to a position that an entity can have.
    pub(super) fn here(&self) -> Placed {
        self.goal.at(self.from.position.as_vec3())
    }

    /// The box at the moment of a hit, flush with an obstacle that stands still.
    pub fn at(&self, hit: &Hit) -> Placed {
        let placed = self.goal.at(self.position_at(hit.face.time).as_vec3());
        hit.face.plane.bound().map_or(placed, |(side, flush)| placed.with(side.axis(), flush))
    }

    /// Its position at a time of the current leg.
    #[inline]
    pub(super) fn position_at(&self, time: f64) -> DVec3 {
        self.from.position + (self.goal.position.as_dvec3() - self.from.position) * time
    }

    /// The time in the step from which on obstacles move during the current leg, if they do.
    #[inline]
    pub(super) fn obstacles_time(&self) -> Option<f64> {
        self.carry.is_none().then_some(self.time)
    }

    /// The part's box at a position with some room round it, and its move from there to the goal.
    pub(super) fn box_from(&self, from: DVec3, room: f64) -> (Exact, DVec3) {
        let room = (CAST_MARGIN * self.goal.slack()).as_dvec3() + room;
        let Placed { low, high, position, .. } = self.goal;
        (
            Exact { min: from + low.as_dvec3() - room, max: from + high.as_dvec3() + room },
            position.as_dvec3() - from,
        )
    }

    /// The time of a hit in the whole step.
    pub fn fraction(&self, hit: &Hit) -> f64 {
        self.time + (1.0 - self.time) * hit.face.time
    }

    #[inline(always)]
    pub(super) fn hit_on(&self, obstacle: &Obstacle, face: &pair::Hit) -> Hit {
        Hit {
            obstacle: *obstacle,
            face: *face,
            is_moving: obstacle.start.is_some() && self.carry.is_none(),
        }
    }

    /// Starts a new leg at a time of the current one.
    fn advance(&mut self, time: f64) {
        (self.from.bounds, self.from.position) = (self.leg().at(time), self.position_at(time));
        (self.time, self.until) = (self.time + (1.0 - self.time) * time, 1.0);
    }

    /// Moves the start of the current leg to this coordinate on one axis.
    fn shift(&mut self, axis: usize, coordinate: f32) {
        let to = Exact::from(self.goal.with(axis, coordinate).bounds());
        (self.from.bounds.min[axis], self.from.bounds.max[axis]) = (to.min[axis], to.max[axis]);
        self.from.position[axis] = coordinate.into();
    }

    /// Moves the start of the current leg.
    pub(super) fn restart_at(&mut self, position: DVec3) {
        let by = position - std::mem::replace(&mut self.from.position, position);
        self.from.bounds = Exact { min: self.from.bounds.min + by, max: self.from.bounds.max + by };
    }

    fn mark_corner(&mut self) {
        let Exact { min, max } = self.from.bounds;
        let ahead = self.ahead_at(self.time);
        self.path.push(self.time, Exact { min: min - ahead, max: max - ahead });
    }

    /// How far its positions at a time in the step are ahead of those in the world, since it has been carried.
    #[inline]
    fn ahead_at(&self, time: f64) -> DVec3 {
        self.carry.unwrap_or_default().as_dvec3() * (1.0 - time)
    }

    /// Where one of its points or positions was in the world at the moment of a hit.
    #[inline]
    pub fn in_world(&self, point: Vec3, hit: &Hit) -> Vec3 {
        point - self.ahead_at(self.fraction(hit)).as_vec3()
    }

    /// Keeps the goal from lying behind a coordinate, seen from `side`.
    fn hold(&mut self, side: Side, coordinate: f32) {
        let goal = &mut self.goal.position[side.axis()];
        *goal = side.furthest(*goal, coordinate);
    }

    /// Starts a new leg at a hit.
    fn turn_at(&mut self, hit: &Hit) {
        self.advance(hit.face.time);
        if let Some((side, flush)) = hit.face.plane.bound().filter(|_| !hit.is_moving) {
            self.shift(side.axis(), flush);
        }
        self.mark_corner();
    }

    /// At a slanted face, the caller sets the goal.
    pub(super) fn slide(&mut self, hit: &Hit) {
        self.turn_at(hit);
        if let Some((side, flush)) = hit.face.plane.bound() {
            self.hold(side, flush);
        }
    }

    /// Notes that the last leg ends at the goal, since the body moves on from there.
    pub(super) fn mark_goal(&mut self) {
        self.path.push(self.time.max(LAST_MOMENT), self.goal.bounds().into());
    }

    /// Goes as far as the leg holds.
    pub(super) fn finish_leg(&mut self) {
        self.advance(self.until);
        self.mark_corner();
    }

    pub(super) fn bounce(&mut self, hit: &Hit) {
        self.turn_at(hit);
        let (plane, goal) = (hit.face.plane, self.goal.position.as_dvec3());
        let Some((side, flush)) = plane.bound() else {
            let mirrored = self.goal.at((goal + 2.0 * plane.depth(goal) * plane.normal).as_vec3());
            self.goal = if mirrored.is_finite() { mirrored } else { self.here() };
            return;
        };
        let mirrored = side.furthest(flush, flush + (flush - self.goal.position[side.axis()]));
        // The end of the range of `f32` stops it as a wall would.
        let everything = Bounds { min: Vec3::MAX, max: Vec3::MIN };
        let last = self.goal.flush(&everything, side.opposite());
        self.goal.position[side.axis()] = side.opposite().furthest(mirrored, last);
    }

    /// Goes to a hit, and from there straight to a plane. If that is slanted, the caller sets the goal.
    pub(super) fn sidestep(&mut self, hit: &Hit, to: Plane, aside: DVec3) {
        self.advance(hit.face.time);
        self.mark_corner();
        self.restart_at(self.from.position + aside);
        match to.bound() {
            Some((way, coordinate)) => {
                // A solid that moves can end behind where the body has got to already.
                if way.is_beyond(coordinate, self.here().position[way.axis()]) {
                    self.shift(way.axis(), coordinate);
                }
                self.hold(way, coordinate);
            }
            None => self.restart_at(self.from.position + to.normal * to.depth(self.from.position)),
        }
        self.mark_corner();
    }
}
