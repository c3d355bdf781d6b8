//! `StepUp` and `CornerNudge`. Both are a sidestep: a short move across the face that was hit, to
//! where the way ahead is clear.

use super::obstacles::Obstacles;
use crate::{
    CornerNudge, Side, StepUp, Touching,
    body::Body,
    geometry::{ordered, placed::Placed},
    sweep::{Struck, Sweep},
};

pub(super) struct Assist {
    step_up: Option<f32>,
    nudge: Option<f32>,
    is_standing: bool,
}

impl Assist {
    pub(super) fn new(
        touching: &Touching,
        step_up: Option<&StepUp>,
        nudge: Option<&CornerNudge>,
    ) -> Self {
        Self {
            step_up: step_up.map(|it| it.0),
            nudge: nudge.map(|it| it.0),
            is_standing: touching.below(),
        }
    }

    /// Takes the sweeps of a body's parts past a hit on `side` of a solid, if a sidestep can.
    pub(super) fn get_past(
        &mut self,
        sweeps: &mut [Sweep],
        struck: &Struck,
        side: Side,
        obstacles: &Obstacles,
    ) -> bool {
        let sweep = &sweeps[0];
        self.is_standing |= side == Side::Above;
        let (limit, ways) = match side {
            Side::Above => return false,
            Side::Below => (self.nudge, &Side::usable(sweep.goal.is_rectangle())[2..]),
            _ => (self.step_up.filter(|_| self.is_standing), &[Side::Above][..]),
        };
        let Some(limit) = limit else { return false };
        let (here, goal) = (
            obstacles.bodies.hull(obstacles.first).at(sweep.at(struck, side).position),
            sweep.goal.position,
        );
        // Only a body that moves into the face is helped, not one that the face moves into.
        if !side.is_beyond(sweep.here().position[side.axis()], goal[side.axis()]) {
            return false;
        }
        let is_wanted = |way: Side| {
            way == Side::Above || !way.is_beyond(here.position[way.axis()], goal[way.axis()])
        };
        let options = ways
            .iter()
            .filter(|&&way| is_wanted(way))
            .filter_map(|&way| Some((way, sidestep(&here, side, way, limit, obstacles)?)));
        let Some((way, coordinate)) =
            options.min_by_key(|(way, to)| ordered((to - here.position[way.axis()]).abs()))
        else {
            return false;
        };
        for sweep in sweeps {
            sweep.advance(struck);
            sweep.shift(way.axis(), coordinate);
            sweep.hold(way, coordinate);
        }
        true
    }
}

/// The nearest coordinate towards `way`, within `limit`, at which a box that is flush on `side` of
/// a solid can go on.
fn sidestep(
    here: &Placed,
    side: Side,
    way: Side,
    limit: f32,
    obstacles: &Obstacles,
) -> Option<f32> {
    let (axis, slack) = (way.axis(), here.slack());
    let mut probe = here.position - side.normal() * 4.0 * slack;
    let is_in_the_way = |part: &Placed, solid: &Body| {
        solid.role.one_way.is_none_or(|only| only == side) && part.is_in(&solid.bounds())
    };
    while let Some(blocker) = obstacles.blocker(probe, here.position, is_in_the_way) {
        let clear = blocker.flush(way);
        probe[axis] = clear;
        // Written so that a limit of NaN allows nothing.
        ((clear - here.position[axis]).abs() <= limit + slack[axis]).then_some(())?;
    }
    let clear = probe[axis];
    (clear != here.position[axis] && obstacles.advance(here.position, way, clear).1.is_none())
        .then_some(clear)
}
