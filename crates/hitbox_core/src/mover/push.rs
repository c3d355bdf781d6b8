//! A push along one axis, as the rows of a crowd make them.

use glam::Vec3;

use super::{
    course::{Course, Move},
    moves::Mover,
    obstacles::Obstacles,
    settings::Settings,
};
use crate::{Side, plane::is_slanted};

/// A body that does not walk can be pushed up slopes of 45°. This is a little less than the cosine, for rounding.
const PUSHED_FLOOR_DOT: f32 = 0.7065;

/// Where a body ends that is pushed from a position towards one side, as far as the coordinate `target`. One that
/// `is_grounded` goes up and down ledges and slopes on the way, and otherwise it stays on its line.
pub fn push_along(
    start: Vec3,
    towards: Side,
    target: f32,
    settings: &Settings,
    is_grounded: bool,
    obstacles: &mut Obstacles,
) -> Vec3 {
    let (axis, vertical, stop) =
        (towards.axis(), settings.up.side().axis(), obstacles.stop(start, towards, target));
    let (mut goal, mut on_line) = (start, start);
    (goal[axis], on_line[axis]) = (target, stop.map_or(target, |it| it.coordinate));
    // A ceiling would press it down into what it stands on.
    let stop = stop.filter(|it| settings.up.height(it.normal) >= 0.0);
    if stop.is_none() {
        goal = on_line;
    }
    let may_climb = stop.is_some_and(|it| settings.step_up.is_some() || is_slanted(it.normal));
    if !is_grounded || axis == vertical || !may_climb && settings.floor_snap.is_none() {
        return on_line;
    }
    let settings = &Settings {
        min_floor_dot: settings.min_floor_dot.or(Some(PUSHED_FLOOR_DOT)),
        corner_nudge: None,
        corner_forgiveness: None,
        ..*settings
    };
    let course = Course { kind: Move::Push, start, goal, settings, is_grounded, rises: false };
    let end = Mover::default().move_body(&course, obstacles, &mut ()).end;
    // The caller has made room along one axis only.
    let across = 3 - axis - vertical;
    if end[across] == start[across] && !towards.is_beyond(on_line[axis], end[axis]) {
        end
    } else {
        on_line
    }
}
