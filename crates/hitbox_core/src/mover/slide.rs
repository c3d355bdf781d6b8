//! What has turned a move so far, and where that leaves it heading once any face is slanted.
//!
//! Among faces that lie across the axes, each hit only sets one coordinate of the goal, and nothing is worked out here.

use glam::{DVec3, Vec3};

use super::{
    barriers::{Barrier, Barriers, Gait},
    sweep::Sweep,
};
use crate::{
    plane::Plane,
    tolerance::{STOPPED, TOUCHING},
    up::Up,
};

/// A push sends a body at most this many times as far as it pushes. In a sharper wedge the body is
/// crushed instead of squirted out.
pub(crate) const FURTHEST_SQUEEZE: f64 = 4.0;

#[derive(Clone)]
pub(super) struct Slide {
    start: Vec3,
    pub(super) wanted: Vec3,
    pub(super) up: Up,
    pub(super) barriers: Barriers,
    /// The height at which the body is above all of its floor's solid, and so has finished climbing it.
    crest: f64,
    /// How far that floor had yet to rise when the body met it.
    pub(super) floor_rise: f64,
    /// The normal of the floor before that one.
    earlier_floor: DVec3,
    /// If the body walks, the least dot product of a floor's normal with up.
    min_floor_dot: Option<f32>,
    /// Whether any hit has been on a slant, so that the goal has to be worked out.
    pub(super) is_slanted: bool,
}

impl Slide {
    #[inline]
    pub(super) fn new([start, wanted]: [Vec3; 2], up: Up, min_floor_dot: Option<f32>) -> Self {
        Self {
            start,
            wanted,
            up,
            barriers: Barriers::new(up),
            crest: f64::INFINITY,
            floor_rise: 0.0,
            earlier_floor: DVec3::ZERO,
            min_floor_dot,
            is_slanted: false,
        }
    }

    /// A face that the body slides along. It is taken to be no further out than `here`, where it was met.
    #[inline]
    pub(super) fn add_wall(&mut self, mut wall: Barrier, here: DVec3) {
        if !wall.is_moving {
            wall.plane.offset -= wall.plane.depth(here).max(0.0);
        }
        self.barriers.add_wall(wall);
    }

    /// The latest floor is the only one, unless a wall turns the body back to the one before. Their crease
    /// then holds it too.
    #[inline]
    pub(super) fn stand_on(&mut self, floor: Barrier, crest: f64) {
        if let Some(latest) = self.barriers.floor.replace(floor) {
            if self.barriers.has_walls()
                && self.earlier_floor == floor.plane.normal
                && latest.plane.normal != floor.plane.normal
            {
                self.barriers.add_wall(latest);
            }
            self.earlier_floor = latest.plane.normal;
        }
        (self.crest, self.floor_rise) = (crest, 0.0);
    }

    /// How far the body wants to go.
    pub(super) fn length(&self) -> f64 {
        self.start.distance(self.wanted).into()
    }

    /// Ends a climb, so that the body is not launched.
    pub(super) fn level_off(&mut self) {
        if let Some(floor) = &mut self.barriers.floor {
            floor.plane = Plane { normal: self.up.vector(), offset: self.crest };
        }
    }

    /// The goal of the next leg, and the share of that leg for which it holds.
    pub(super) fn aim(&mut self, sweep: &Sweep) -> (Vec3, f64) {
        let (wanted, here) = (self.wanted.as_dvec3(), sweep.from.position);
        let gait = self.gait_from(here);
        if self.is_at_rest(sweep.goal.slack().into()) {
            return (self.start, 1.0);
        }
        let mut goal = self.barriers.nearest_position(wanted, gait);
        if self.barriers.all().any(|it| it.is_moving)
            && goal.is_none_or(|goal| self.is_squirted(sweep, goal.into()))
        {
            // The body is crushed. With those faces gone, the rest of its own move would take it through them.
            self.barriers.remove_moving();
            self.wanted = here.as_vec3();
            goal = self.barriers.nearest_position(here, gait);
        }
        let goal = goal.filter(|&goal| sweep.goal.at(goal).is_finite()).unwrap_or(here.as_vec3());
        let up = &self.up;
        let is_climbing =
            self.barriers.floor.is_some_and(|floor| floor.plane.normal != up.vector());
        let leeway = up.vector().abs().dot(sweep.goal.slack().into());
        if is_climbing && up.height(goal) > self.crest.max(up.height(wanted)) + leeway {
            let height = up.height(here) + self.floor_rise;
            let rise = up.height(goal) - height;
            return (goal, if rise > 0.0 { ((self.crest - height) / rise).max(0.0) } else { 0.0 });
        }
        (goal, 1.0)
    }

    /// Whether the way to a goal is longer than the moving barriers' push and the body's own move explain.
    fn is_squirted(&self, sweep: &Sweep, goal: DVec3) -> bool {
        let here = sweep.from.position;
        let moving = self.barriers.all().filter(|it| it.is_moving);
        let push = moving.map(|it| it.plane.depth(here)).fold(0.0, f64::max);
        let (own, way) = (here.distance(self.wanted.into()), here.distance(goal));
        let furthest = FURTHEST_SQUEEZE * (push + f64::from(sweep.goal.slack().length()));
        // A slope adds to a walker's own move, so the push is also tried without that.
        let is_wedge_too_sharp =
            || self.barriers.clamp(here).is_none_or(|it| here.distance(it) > furthest);
        way > FURTHEST_SQUEEZE * (push + own) || way > furthest + own && is_wedge_too_sharp()
    }

    /// The goal of a body at a position.
    pub(super) fn goal_from(&self, position: Vec3) -> Option<Vec3> {
        self.barriers.nearest_position(self.wanted.into(), self.gait_from(position.into()))
    }

    fn gait_from(&self, position: DVec3) -> Option<Gait> {
        Some(Gait {
            height: self.up.height(position).max(self.up.height(self.wanted)),
            min_floor_dot: self.min_floor_dot?.into(),
        })
    }

    /// Whether the body began on all its barriers, and they leave nothing of its move. Its position is then left exactly as it was.
    fn is_at_rest(&self, slack: DVec3) -> bool {
        let start = self.start.as_dvec3();
        // A floor by itself takes nothing of a level move.
        let is_walking = || self.up.level(self.wanted.as_dvec3() - start).abs().cmpgt(slack).any();
        if !self.barriers.has_walls() && is_walking() {
            return false;
        }
        let is_within = |tolerances: f64, Barrier { plane, is_moving }: &Barrier| {
            !is_moving && plane.depth(start).abs() <= tolerances * plane.normal.abs().dot(slack)
        };
        // It is to be well within reach of its floor, or it could rest with no ground.
        let is_on_floor = self.barriers.floor.is_none_or(|floor| is_within(1.0, &floor));
        if !is_on_floor || !self.barriers.all().all(|it| is_within(TOUCHING, it)) {
            return false;
        }
        let gait = self.gait_from(start);
        let flush = self.barriers.shifted(|plane| plane.normal.dot(start));
        let leeway = if self.barriers.has_walls() {
            DVec3::splat(STOPPED * slack.max_element())
        } else {
            slack / 16.0
        };
        let is_start = |end: DVec3| (end - start).abs().cmple(leeway).all();
        flush.nearest(self.wanted.into(), gait).is_some_and(is_start)
    }
}
