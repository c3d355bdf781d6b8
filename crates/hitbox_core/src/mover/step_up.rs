//! A standing body that walks, or is pushed, into a low ledge goes on from the top of it.
//!
//! A box that meets an upright face is lifted until the way ahead is clear. Where the face leans or the body has
//! another shape, any lift may clear the way, so the [ledge](super::ledge) is felt for. Where that finds no way up, as at the
//! end of a log, the body is cast up, ahead and down.

use glam::{DVec3, Vec3};

use super::{
    ledge::{self, Riser},
    obstacles::Obstacles,
    settings::Settings,
    sidestep::{clearance, room_along, sidestep},
    sweep::{Hit, Sweep},
    travel::{Turn, sweeps_afterwards},
};
use crate::{
    plane::Plane,
    shape::Placed,
    tolerance::{ALONG_WEDGE, CAST_MARGIN, NEARLY_SQUARE},
    up::Up,
};

/// A body steps onto moving solids this often at most in one move. After that they push it, so that the move ends.
const MOST_MOVING_LEDGES: u8 = 4;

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
    pub(super) moving_ledges: u8,
    /// Where the body was before the first of its latest steps up from one spot.
    spot: Option<DVec3>,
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
            moving_ledges: 0,
            spot: None,
        }
    }

    #[inline]
    pub(super) fn stand_at(&mut self, height: f64) {
        (self.is_standing, self.footing) = (true, self.footing.max(height));
    }

    /// Notes a turn at a ledge, and returns whether it is allowed. Steps up from one spot count as one, or a box would go up an
    /// edge that rises along its side, however high that is.
    pub(super) fn admits(&mut self, turn: &Turn, here: &Placed, settings: &Settings) -> bool {
        let (Turn::Sidestep { to, .. }, Some(limit)) = (turn, settings.step_up) else {
            return true;
        };
        let (position, rounding) = (here.position.as_dvec3(), here.slack().max_element());
        let is_here = |it: &DVec3| {
            settings.up.level(position - *it).length() <= ALONG_WEDGE * f64::from(rounding)
        };
        let earlier = self.spot.filter(is_here);
        self.spot = earlier.or(Some(position));
        earlier.is_none_or(|it| to.depth(it) <= f64::from(limit + CAST_MARGIN * rounding))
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
    let is_spent = hit.is_moving && stance.moving_ledges == MOST_MOVING_LEDGES;
    let is_level = up.level(normal).length() <= NEARLY_SQUARE;
    if is_spent || is_level || up.is_ceiling(normal) {
        return None;
    }
    let is_climbing = stance.is_standing && (!stance.has_slid || stance.heading.dot(normal) < 0.0);
    let here = sweep.position_at(hit.face.time);
    let rest = sweep.goal.position.as_dvec3() - here;
    let falls = up.height(rest) < -NEARLY_SQUARE * rest.length() && settings.can_bear(normal);
    let walks_in = is_climbing && up.level(rest).dot(normal) < 0.0;
    if !falls && !walks_in {
        return None;
    }
    let part = obstacles.part(hit.obstacle.part, here.as_vec3());
    if up.is_axis()
        && obstacles.outline(hit.obstacle.part).is_none()
        && hit.face.plane.is_nearly_square()
        && !obstacles.with_pair(&part, &hit.obstacle, |it| it.is_round())
    {
        let lift = sidestep(sweep, hit, up.side(), limit, obstacles)?;
        if settings.is_floor(lift.onto) {
            return Some(Turn::Sidestep { to: lift.to, aside: lift.aside });
        }
    }

    // The point is where the two met, and the obstacles are where they end.
    let to_come = (obstacles.start_beside(sweep, &hit.obstacle) - sweep.from.position)
        * (1.0 - hit.face.time);
    let (point, position) = (hit.face.point.as_dvec3() + to_come, (here + to_come).as_vec3());
    let at_start = walks_in.then(|| ledge::highest_footing(stance.start, settings, obstacles));
    let footing = at_start.map_or(f64::MIN, |it| it.max(stance.footing));
    let riser = Riser { part: hit.obstacle.part, position, point, normal, footing };
    let ledge = ledge::find(&riser, settings, obstacles);
    let is_on_tip = || {
        hit.face.is_at_corner
            && obstacles
                .with_pair(&part.at(position), &hit.obstacle, |it| it.is_tip_to_tip(&it.faces()))
    };
    if falls && ledge.is_some() && !is_on_tip() {
        return Some(Turn::Stand {
            floor: Plane::through(here + to_come, up.vector()),
            crest: f64::INFINITY,
        });
    }
    let turn = ledge.and_then(|it| onto_ledge(it.top, limit, up, sweep, hit, obstacles));
    turn.or_else(|| walks_in.then(|| up_ahead_and_down(settings, sweep, hit, obstacles))?)
}

/// Lifts a body onto a ledge whose top is at a height, if there is room.
fn onto_ledge(
    top: f64,
    limit: f32,
    up: &Up,
    sweep: &Sweep,
    hit: &Hit,
    obstacles: &Obstacles,
) -> Option<Turn> {
    let (here, normal) = (sweep.position_at(hit.face.time), hit.face.plane.normal);
    let rest = sweep.goal.position.as_dvec3() - here;
    let part = obstacles.part(hit.obstacle.part, here.as_vec3());
    let feet = ledge::feet(&part.at(Vec3::ZERO), obstacles.outline(hit.obstacle.part), up);
    let least = top - feet;
    // An edge that rises along a flat side of the body is higher further on than where the two met.
    let ahead = part.at(up.at_height(sweep.goal.position, up.height(here)).as_vec3());
    let clear = obstacles.with_pair(&ahead, &hit.obstacle, |pair| {
        let exit = (!pair.is_round()).then(|| pair.exit(up.side()))??;
        Some(up.height(here) + exit.lift(ahead.position.into(), up))
    });
    let clear = clear.filter(|&it| it > least && it <= up.height(here) + f64::from(limit));
    let mut heights = clear
        .into_iter()
        .chain([least])
        .map(|offset| Plane { normal: up.vector(), offset }.rounded());
    let ahead = -up.level(normal).normalize();
    let ahead = ahead * f64::from(clearance(limit, rest.dot(ahead) as f32));
    let first_hit = |from: DVec3, to: DVec3| {
        obstacles.first_hit(&sweeps_afterwards(from.as_vec3(), to.as_vec3(), obstacles))
    };
    let lift_to = |to: Plane| {
        let (rise, lifted) = (to.offset - up.height(here.as_vec3()), up.at_height(here, to.offset));
        let stop = |aside| {
            let face = first_hit(here + aside, lifted + aside)?.face;
            Some((face.plane.normal, (1.0 - face.time) * rise))
        };
        let aside =
            (rise > 0.0).then(|| room_along(up.vector(), part.slack().max_element(), stop))??;
        // A wall in line with the ledge would leave the body on top of that by a sliver.
        let is_wall = |it: Hit| it.face.plane.normal.dot(ahead.normalize()) < NEARLY_SQUARE - 1.0;
        (!first_hit(lifted + aside, lifted + ahead).is_some_and(is_wall))
            .then_some(Turn::Sidestep { to, aside })
    };
    heights.find_map(lift_to)
}

/// A corner of a body can meet the end of a log where that has no flat top. The body steps up if it would then come down on a floor.
fn up_ahead_and_down(
    settings: &Settings,
    sweep: &Sweep,
    hit: &Hit,
    obstacles: &Obstacles,
) -> Option<Turn> {
    let (up, here) = (&settings.up, obstacles.beside(sweep, hit));
    let own_height = 2.0 * up.vector().abs().dot(here.half().into());
    let highest = up.height(here.position)
        + f64::from(settings.step_up.filter(|&it| it > 0.0)?).min(own_height);
    let is_low_and_angular = || {
        let part = obstacles.part(hit.obstacle.part, here.position);
        obstacles.with_pair(&part, &hit.obstacle, |pair| {
            !pair.is_round() && pair.plane(up.vector()).offset <= highest
        })
    };
    if settings.can_bear(hit.face.plane.normal) || !is_low_and_angular() {
        return None;
    }
    let first_hit =
        |from: Vec3, to: Vec3| obstacles.first_hit(&sweeps_afterwards(from, to, obstacles));
    let [above, ahead] = [here, sweep.goal].map(|it| up.at_height(it.position, highest).as_vec3());
    if first_hit(here.position, above).or_else(|| first_hit(above, ahead)).is_some() {
        return None;
    }
    let floor =
        first_hit(ahead, up.at_height(ahead, up.height(here.position)).as_vec3())?.face.plane;
    let to = Plane { normal: up.vector(), offset: up.height(ahead) + floor.lift(ahead.into(), up) }
        .rounded();
    let is_up = to.depth(here.position.into()) > here.slack().length().into();
    (is_up && settings.is_floor(floor.normal)).then_some(Turn::Sidestep { to, aside: DVec3::ZERO })
}
