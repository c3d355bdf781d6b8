//! Floors, and snapping: a body that ends a little above a floor moves down onto it.

use glam::Vec3;

use super::{
    course::Course,
    ground,
    level::Obstacle,
    obstacles::Obstacles,
    settings::Settings,
    slide::Slide,
    step_up,
    step_up::Stance,
    sweep::Hit,
    travel::{Turn, sweeps_afterwards, travel},
};
use crate::{
    pair::{Pair, Penetration},
    tolerance::{CAST_MARGIN, CORNERED, NEARLY_SQUARE},
    up::Up,
};

/// Each drop onto a curve leaves about the square of the gap that the last one did, so this many come within rounding.
const MOST_DROPS: usize = 4;

/// The turn at a face that is a floor.
#[inline]
pub(super) fn stand_on(hit: &Hit, up: &Up, obstacles: &Obstacles) -> Turn {
    let floor = hit.face.plane;
    if floor.normal == up.vector() {
        return Turn::Stand { floor, crest: floor.offset };
    }
    let part = obstacles.part(hit.obstacle.part, Vec3::ZERO);
    let top = obstacles.with_pair(&part, &hit.obstacle, |pair| pair.plane(up.vector()));
    Turn::Stand { floor, crest: top.rounded().offset }
}

/// Whether a body is still on the floor that it last met, as most are, and so has nowhere to settle.
#[inline]
pub(super) fn is_flush_on(
    position: Vec3,
    floor: &Obstacle,
    settings: &Settings,
    obstacles: &Obstacles,
) -> bool {
    let part = obstacles.part(floor.part, position);
    obstacles.with_pair(&part, floor, |pair| is_flush_floor(pair, settings))
}

#[inline(always)]
pub(super) fn is_flush_floor(pair: Pair, settings: &Settings) -> bool {
    pair.flush_face().is_some_and(|normal| settings.is_floor(normal))
}

/// Where a body that has travelled to `end` comes down.
///
/// A floor's plane is infinite but the floor is not. So the fall that floors cancelled is made again, and then the snap.
#[inline]
pub(super) fn settle(
    end: Vec3,
    course: &Course,
    slide: &Slide,
    has_stepped_up: bool,
    obstacles: &Obstacles,
) -> Vec3 {
    let Course { settings, is_grounded, rises, .. } = *course;
    let has_climbed = || {
        settings.step_up.is_some()
            && settings.up.height(end - course.start) > NEARLY_SQUARE * slide.length()
    };
    let was_held_up =
        slide.barriers.floor.is_some() && (slide.is_slanted || settings.walks() || has_climbed());
    let cancelled = if was_held_up { settings.up.height(end - slide.wanted) } else { 0.0 };
    // `max` takes a snap that is NaN for none.
    let depth =
        cancelled.max(settings.floor_snap.filter(|_| is_grounded && !rises).unwrap_or(0.0).into());
    // A body that has stepped up too far for what is there comes down onto that, even if it is no floor. One that was
    // in the air goes on with its fall.
    let is_support = |it: &Landing| {
        let is_above_start = settings.up.height(it.end - course.start) > 0.0;
        it.is_on_floor || has_stepped_up && (is_above_start || !is_grounded)
    };
    let land = |from, depth| {
        (depth > 0.0).then(|| land(from, depth, course, obstacles))?.filter(is_support)
    };
    // Sliding down a steep face may undo a move, but not fling the body.
    let is_near = |&it: &Vec3| {
        let aside = |it: Vec3| settings.up.level(it - course.start).length();
        aside(it) <= aside(end).max(course.start.distance(course.goal).into())
    };
    // A slide down a curve has followed its tangent, which leads off it. So the body drops again, until it comes straight down.
    let (top, mut end, mut is_exact) = (end, end, true);
    for drop in 0..MOST_DROPS {
        let rest = depth - settings.up.height(top - end);
        let Some(landing) = land(end, rest).filter(|it| is_near(&it.end)) else { break };
        let has_slid = settings.up.level(landing.end) != settings.up.level(end);
        (end, is_exact) = (landing.end, landing.is_exact && drop == 0);
        if !has_slid {
            break;
        }
    }
    let falls = || depth > 0.0 || settings.up.height(course.goal - course.start) < 0.0;
    let is_in_crease = slide.is_slanted && slide.barriers.has_walls() && falls();
    if is_exact && !is_in_crease { end } else { seat(end, settings, obstacles) }
}

/// Where a walker comes down if a push-out by mere rounding, from one position to another, has left it just above a floor.
pub(super) fn settle_again(
    [from, to]: [Vec3; 2],
    course: &Course,
    obstacles: &Obstacles,
) -> Option<Vec3> {
    let rounding = CORNERED * f64::from(obstacles.envelope(to).slack().max_element());
    let is_off_its_floor = f64::from(from.distance(to)) <= rounding
        && course.settings.walks()
        && !course.rises
        && ground::find(to, course.settings, obstacles).is_none();
    let end = is_off_its_floor
        .then(|| land(to, rounding, course, obstacles))?
        .filter(|it| it.is_on_floor)?
        .end;
    obstacles.blocker(end, end, Obstacles::overlaps).is_none().then_some(end)
}

/// Closes the gap to a floor that a body has landed on, if that is more than a contact allows.
///
/// A move ends on planes, and near a corner or a curve those can lie a few roundings outside the solid.
fn seat(mut position: Vec3, settings: &Settings, obstacles: &Obstacles) -> Vec3 {
    let (down, mut highest, mut touches) = (settings.up.side().opposite(), None::<f32>, false);
    for (number, part) in obstacles.parts(position) {
        let reach = CAST_MARGIN * part.slack().max_element();
        let region = part.bounds().grown(down.normal().abs() * reach);
        obstacles.touching(number, &part, region, |obstacle| {
            if touches {
                return;
            }
            obstacles.with_pair(&part, obstacle, |pair| {
                let Penetration { normal, depth } = pair.penetration();
                let is_floor =
                    settings.is_floor(normal) && pair.is_among(obstacle.faces.sides, normal);
                if is_floor && depth >= f64::from(-reach) {
                    let margin = normal.abs().dot(part.margin().into());
                    touches |= depth >= -pair.tolerance(normal).max(margin);
                    let flush = pair.plane(normal).flush(position.into(), down.opposite());
                    highest = Some(down.opposite().furthest(flush, highest.unwrap_or(flush)));
                }
            });
        });
    }
    if let Some(flush) = highest.filter(|_| !touches) {
        position[down.axis()] = flush;
    }
    position
}

/// Where a drop ends.
#[derive(Clone, Copy)]
struct Landing {
    end: Vec3,
    is_on_floor: bool,
    /// Whether it has met nothing but the middle of a floor.
    is_exact: bool,
}

/// Where a body lands if it drops by at most `depth`, and meets anything. It slides down the steep faces that stopped its move.
fn land(from: Vec3, depth: f64, course: &Course, obstacles: &Obstacles) -> Option<Landing> {
    let (settings, up) = (course.settings, &course.settings.up);
    let margin = f64::from(CAST_MARGIN * obstacles.envelope(from).slack().element_sum());
    let lowest = (up.height(from) - depth - margin).max(f64::from(f32::MIN / 4.0));
    let (goal, heading) =
        (up.at_height(from, lowest).as_vec3(), up.level(course.goal - course.start));
    let (mut sweeps, mut has_landed) = (sweeps_afterwards(from, goal, obstacles), false);
    let mut is_exact = true;
    travel(&mut sweeps, &mut Slide::new([from, goal], *up, Some(1.0)), |sweeps| {
        // It has landed straight below its start, so no further cast is needed.
        if has_landed && up.level(sweeps[0].goal.position) == up.level(from) {
            return None;
        }
        let hit = obstacles.first_hit(sweeps)?;
        let support = match settings.is_floor(hit.face.plane.normal) {
            true => Some(stand_on(&hit, up, obstacles)),
            false => step_up::at_ledge(
                settings,
                &Stance::new([from, goal], false, up),
                &sweeps[0],
                &hit,
                obstacles,
            ),
        };
        has_landed |= support.is_some();
        is_exact &= !hit.face.is_at_corner && support.is_some();
        let normal = hit.face.plane.normal;
        let otherwise = if normal.dot(heading) < 0.0 || !settings.can_bear(normal) {
            Turn::Slide
        } else {
            Turn::Stop
        };
        Some((hit, support.unwrap_or(otherwise)))
    });
    let end = sweeps[0].goal.position;
    (has_landed || end != goal).then_some(Landing { end, is_on_floor: has_landed, is_exact })
}
