//! Pushes in one direction: along an axis, as the rows of a crowd make them, on the level, and down.

use glam::Vec3;

use super::{
    course::{Course, Move},
    moves::{Listener, Mover, Response},
    obstacles::Obstacles,
    settings::Settings,
    sweep::{Hit, Sweep},
};
use crate::{Side, plane::is_slanted, up::Up};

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
    if !is_grounded
        || !settings.up.is_axis()
        || axis == vertical
        || !may_climb && settings.floor_snap.is_none()
    {
        return on_line;
    }
    let end = push_on_ground(start, goal, settings, obstacles);
    // The caller has made room along one axis only.
    let across = 3 - axis - vertical;
    if end[across] == start[across] && !towards.is_beyond(on_line[axis], end[axis]) {
        end
    } else {
        on_line
    }
}

fn push_on_ground(start: Vec3, goal: Vec3, settings: &Settings, obstacles: &mut Obstacles) -> Vec3 {
    let settings = &Settings {
        min_floor_dot: settings.min_floor_dot.or(Some(PUSHED_FLOOR_DOT)),
        corner_nudge: None,
        corner_forgiveness: None,
        ..*settings
    };
    let course =
        Course { kind: Move::Push, start, goal, settings, is_grounded: true, rises: false };
    Mover::default().move_body(&course, obstacles, &mut ()).end
}

/// Where a body that stands ends, if it is pushed by the level part of a vector.
pub fn push_level(
    mut position: Vec3,
    by: Vec3,
    settings: &Settings,
    obstacles: &mut Obstacles,
) -> Vec3 {
    let by = settings.up.level(by).as_vec3();
    if !settings.up.is_axis() {
        return push_on_ground(position, position + by, settings, obstacles);
    }
    for side in Side::ALL.into_iter().filter(|side| side.is_beyond(by[side.axis()], 0.0)) {
        let target = position[side.axis()] + by[side.axis()];
        position = push_along(position, side, target, settings, true, obstacles);
    }
    position
}

/// Where a body ends that drops straight down to a height, or else onto what is in its way.
pub fn lower(start: Vec3, height: f64, up: &Up, obstacles: &mut Obstacles) -> Vec3 {
    struct Stops;

    impl Listener for Stops {
        fn respond(&mut self, _: &Hit, _: &Sweep) -> Response {
            Response::Stop
        }
    }

    let (goal, settings) =
        (up.at_height(start, height).as_vec3(), &Settings { up: *up, ..Settings::default() });
    if up.is_axis() {
        let down = up.side().opposite();
        return push_along(start, down, goal[down.axis()], settings, false, obstacles);
    }
    let course =
        Course { kind: Move::Push, start, goal, settings, is_grounded: false, rises: false };
    Mover::default().move_body(&course, obstacles, &mut Stops).end
}
