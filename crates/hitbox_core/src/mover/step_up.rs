//! A standing body that walks, or is pushed, into a low ledge goes on from the top of it.
//!
//! A box that meets an upright face is lifted until the way ahead is clear. Where the face leans or the body has
//! another shape, any lift may clear the way, so the [ledge](super::ledge) is felt for.

use glam::{DVec3, Vec3};

use super::{
    ledge::{self, Riser},
    obstacles::Obstacles,
    settings::Settings,
    sidestep::sidestep,
    sweep::{Hit, Sweep},
    travel::{Turn, sweeps_afterwards},
};
use crate::{plane::Plane, up::Up};

/// What a body has stood on so far in its move.
pub(super) struct Stance {
    start: Vec3,
    /// The move that it wants to make, and whether a slanted face has turned that. It climbs nothing that it has only slid
    /// into.
    heading: DVec3,
    pub(super) has_slid: bool,
    is_standing: bool,
    /// The height of the highest point that it has stood on.
    footing: f64,
}

impl Stance {
    #[inline]
    pub(super) fn new([start, goal]: [Vec3; 2], is_standing: bool, up: &Up) -> Self {
        Self {
            start,
            heading: up.level(goal - start),
            has_slid: false,
            is_standing,
            footing: f64::MIN,
        }
    }

    #[inline]
    pub(super) fn stand_at(&mut self, height: f64) {
        (self.is_standing, self.footing) = (true, self.footing.max(height));
    }
}

/// The turn at a face that is no floor, if it is that of a low ledge.
#[inline]
pub(super) fn at_ledge(
    settings: &Settings,
    stance: &Stance,
    sweep: &Sweep,
    hit: &Hit,
    obstacles: &Obstacles,
) -> Option<Turn> {
    let (limit, up, normal) = (settings.step_up?, &settings.up, hit.face.plane.normal);
    if hit.side() == up.side().opposite() {
        return None;
    }
    let is_climbing = stance.is_standing && (!stance.has_slid || stance.heading.dot(normal) < 0.0);
    let here = sweep.position_at(hit.face.time);
    let rest = sweep.goal.position.as_dvec3() - here;
    let falls = up.height(rest) < 0.0 && up.height(normal) > 0.0 && normal != up.vector();
    let walks_in = is_climbing && up.level(rest).dot(normal) < 0.0;
    if !falls && !walks_in {
        return None;
    }
    let part = obstacles.part(hit.obstacle.part, here.as_vec3());
    if up.is_axis()
        && obstacles.outline(hit.obstacle.part).is_none()
        && !hit.face.plane.is_slanted()
        && !obstacles.with_pair(&part, &hit.obstacle, |it| it.is_round())
    {
        let lift = sidestep(sweep, hit, up.side(), limit, obstacles)?;
        if settings.is_floor(lift.onto) {
            return Some(Turn::Sidestep(lift.to));
        }
    }

    // The point is where the two met, and the obstacles are where they end.
    let to_come = (obstacles.start_beside(sweep, &hit.obstacle) - sweep.from.position)
        * (1.0 - hit.face.time);
    let (point, position) = (hit.face.point.as_dvec3() + to_come, (here + to_come).as_vec3());
    let at_start = walks_in.then(|| ledge::highest_footing(stance.start, settings, obstacles));
    let footing = at_start.map_or(f64::MIN, |it| it.max(stance.footing));
    let ledge = ledge::find(
        &Riser { part: hit.obstacle.part, position, point, normal, footing },
        settings,
        obstacles,
    )?;
    if falls {
        return Some(Turn::Stand {
            floor: Plane::through(here + to_come, up.vector()),
            crest: f64::INFINITY,
        });
    }
    let feet = ledge::feet(&part.at(Vec3::ZERO), obstacles.outline(hit.obstacle.part), up);
    let to = Plane { normal: up.vector(), offset: ledge.top - feet }.rounded();
    let (from, lifted) = (here.as_vec3(), up.at_height(here, to.offset).as_vec3());
    let has_room = to.offset > up.height(from)
        && obstacles.first_hit(&sweeps_afterwards(from, lifted, obstacles)).is_none();
    has_room.then_some(Turn::Sidestep(to))
}
