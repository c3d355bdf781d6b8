//! `StepUp`: a standing body that walks, or is pushed, into a low ledge goes on from the top of it.

use bevy::{math::DVec3, prelude::*};
use hitbox_core::plane::Plane;

use super::{
    MOST_TURNS, Turn, ledge,
    ledge::Riser,
    obstacles::Obstacles,
    sidestep::{Sidestep, sidestep, sidestep_from},
    sweep::{Hit, Sweep},
    walk::{Course, shove},
};
use crate::{MaxSlope, Side, store::Walker};

/// A body with no `MaxSlope` can be pushed up slopes of this angle.
const PUSHED_SLOPE: MaxSlope = MaxSlope::degrees(45.0);

/// What a body has stood on so far in its move.
pub(super) struct Stance {
    start: Vec3,
    /// The move that it wants to make, and whether a slanted face has turned that. It climbs nothing that it
    /// has only slid into.
    heading: Vec3,
    pub(super) has_slid: bool,
    is_standing: bool,
    /// The highest point of it.
    footing: f32,
}

impl Stance {
    #[inline]
    pub(super) fn new([start, goal]: [Vec3; 2], is_standing: bool) -> Self {
        Self {
            start,
            heading: (goal - start).with_y(0.0),
            has_slid: false,
            is_standing,
            footing: f32::MIN,
        }
    }

    #[inline]
    pub(super) fn stand_at(&mut self, point: Vec3) {
        (self.is_standing, self.footing) = (true, self.footing.max(point.y));
    }
}

/// The turn at a face that is no floor, if it is that of a low ledge.
#[inline]
pub(super) fn at_ledge(
    walker: &Walker,
    stance: &Stance,
    sweep: &Sweep,
    hit: &Hit,
    obstacles: &Obstacles,
) -> Option<Turn> {
    let limit = walker.step_up?;
    let is_climbing =
        stance.is_standing && (!stance.has_slid || stance.heading.dot(hit.normal()) < 0.0);
    if hit.is_between_boxes() {
        if !is_climbing || hit.side.axis() == 1 {
            return None;
        } else if !has_slant_above(sweep, hit, limit, obstacles) {
            return sidestep(sweep, hit, Side::Above, limit, obstacles).map(Turn::Sidestep);
        }
    }
    let (here, normal) = (sweep.position_at(hit.impact.time), hit.plane().normal);
    let rest = sweep.goal.position.as_dvec3() - here;
    let (falls, walks_in) =
        (rest.y < 0.0 && normal.y > 0.0, is_climbing && rest.with_y(0.0).dot(normal) < 0.0);
    if !falls && !walks_in {
        return None;
    }
    // The point is where the two met, and the obstacles are where they end.
    let to_come = (sweep.way_past(&hit.obstacle)[0] - sweep.position) * (1.0 - hit.impact.time);
    let (point, position) = (hit.impact.point.as_dvec3() + to_come, (here + to_come).as_vec3());
    let at_start = walks_in.then(|| ledge::highest_footing(stance.start, walker, obstacles));
    let footing = at_start.map_or(f64::MIN, |it| it.max(stance.footing.into()));
    let ledge = ledge::find(
        &Riser { part: hit.obstacle.part, position, point, normal, footing },
        walker,
        obstacles,
    )?;
    if falls {
        let floor = Plane::through(here + to_come, DVec3::Y);
        return Some(Turn::Stand { floor, crest: f32::INFINITY });
    }
    let feet = obstacles.part(hit.obstacle.part, position).low.y;
    let to =
        Plane { normal: DVec3::Y, offset: ledge.top - f64::from(feet) }.flush(here, Side::Above);
    let here = here.as_vec3();
    let has_room = walks_in && to > here.y && obstacles.advance(here, Side::Above, to).1.is_none();
    has_room.then_some(Turn::Sidestep(Sidestep { way: Side::Above, to }))
}

/// Whether a shape that is no box may be the top of a ledge that a box has hit.
fn has_slant_above(sweep: &Sweep, hit: &Hit, limit: f32, obstacles: &Obstacles) -> bool {
    let part = obstacles.part(hit.obstacle.part, sweep.at(hit).position);
    let ahead = part.at(part.position - 4.0 * hit.normal() * part.slack());
    let raised = ahead.with(1, ahead.position.y + limit.max(0.0));
    let mut any = false;
    obstacles.touching(hit.obstacle.part, &part, ahead.bounds().union(&raised.bounds()), |solid| {
        any |= solid.has_outline && solid.bounds.max.y > hit.obstacle.bounds.max.y;
    });
    any
}

/// Where a body ends that is pushed from a position towards one side, as far as the coordinate `target`.
pub(crate) fn push_along(
    start: Vec3,
    towards: Side,
    target: f32,
    walker: &Walker,
    obstacles: &Obstacles,
) -> Vec3 {
    let (axis, is_standing) = (towards.axis(), towards.axis() != 1 && walker.ground().is_some());
    let (limit, mut position) = (walker.step_up.filter(|_| is_standing), start);
    let mut meets_slope = false;
    for _ in 0..MOST_TURNS {
        let (reached, stopped_by) = obstacles.advance(position, towards, target);
        position[axis] = reached;
        let Some(solid) = stopped_by else { break };
        meets_slope = obstacles.store.at(solid).has_outline();
        let climb = |limit| {
            sidestep_from(position, towards.opposite(), Side::Above, limit, None, obstacles)
        };
        let Some(ledge) = limit.filter(|_| !meets_slope).and_then(climb) else { break };
        position.y = ledge.to;
    }
    if is_standing && (meets_slope || walker.floor_snap.is_some()) {
        let least_rise = walker.least_rise.or(Some(PUSHED_SLOPE.least_rise()));
        let (walker, mut goal) = (&Walker { least_rise, ..*walker }, start);
        goal[axis] = target;
        let course = Course { start, goal, walker, is_grounded: true, rises: false };
        let (end, _) = shove(course, obstacles, &mut default());
        // The caller has made room along one axis only.
        if end[2 - axis] == start[2 - axis] && !towards.is_beyond(position[axis], end[axis]) {
            return end;
        }
    }
    position
}
