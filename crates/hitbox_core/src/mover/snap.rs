//! Floors, and snapping: a body that ends a little above a floor moves down onto it.

use glam::Vec3;

use super::{
    course::Course,
    level::Obstacle,
    obstacles::Obstacles,
    settings::Settings,
    slide::Slide,
    step_up,
    step_up::Stance,
    sweep::Hit,
    travel::{Turn, sweeps_afterwards, travel},
};
use crate::{tolerance::CAST_MARGIN, up::Up};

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
    obstacles
        .with_pair(&part, floor, |pair| pair.flush_face())
        .is_some_and(|normal| settings.is_floor(normal))
}

/// Where a body that has travelled to `end` comes down.
///
/// A floor's plane is infinite but the floor is not. So the fall that floors cancelled is made again, and then the snap.
#[inline]
pub(super) fn settle(end: Vec3, course: &Course, slide: &Slide, obstacles: &Obstacles) -> Vec3 {
    let Course { settings, is_grounded, rises, .. } = *course;
    let has_stepped_up =
        || settings.step_up.is_some() && settings.up.height(end - course.start) > 0.0;
    let was_held_up = slide.barriers.floor.is_some()
        && (slide.is_slanted || settings.walks() || has_stepped_up());
    let cancelled = if was_held_up { settings.up.height(end - slide.wanted) } else { 0.0 };
    // `max` takes a snap that is NaN for none.
    let depth =
        cancelled.max(settings.floor_snap.filter(|_| is_grounded && !rises).unwrap_or(0.0).into());
    let Some(landed) = (depth > 0.0).then(|| land(end, depth, course, obstacles)).flatten() else {
        return end;
    };
    // A slide onto a corner ends on the plane of one of its faces, which can be a few roundings above the corner.
    let has_slid = settings.up.level(landed) != settings.up.level(end);
    has_slid.then(|| land(landed, 0.0, course, obstacles)).flatten().unwrap_or(landed)
}

/// Where a body lands if it drops by at most `depth`. It slides down the steep faces that stopped its move.
fn land(from: Vec3, depth: f64, course: &Course, obstacles: &Obstacles) -> Option<Vec3> {
    let (settings, up) = (course.settings, &course.settings.up);
    let margin = f64::from(CAST_MARGIN * obstacles.envelope(from).slack().element_sum());
    let lowest = (up.height(from) - depth - margin).max(f64::from(f32::MIN / 4.0));
    let (goal, heading) =
        (up.at_height(from, lowest).as_vec3(), up.level(course.goal - course.start));
    let (mut sweeps, mut has_landed) = (sweeps_afterwards(from, goal, obstacles), false);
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
        let otherwise =
            if hit.face.plane.normal.dot(heading) < 0.0 { Turn::Slide } else { Turn::Stop };
        Some((hit, support.unwrap_or(otherwise)))
    });
    has_landed.then_some(sweeps[0].goal.position)
}
