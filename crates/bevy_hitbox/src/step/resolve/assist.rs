//! `StepUp` and `CornerNudge`. Both are a sidestep: a short move across the face that was hit, to
//! where the way ahead is clear.

use super::obstacles::Obstacles;
use crate::{
    CornerNudge, Side, StepUp, Touching,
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

    /// Takes a sweep past a hit on `side` of a solid, if a sidestep can.
    pub(super) fn get_past(
        &mut self,
        sweep: &mut Sweep,
        struck: &Struck,
        side: Side,
        obstacles: &Obstacles,
    ) -> bool {
        self.is_standing |= side == Side::Above;
        let (limit, ways) = match side {
            Side::Above => return false,
            Side::Below => (self.nudge, &Side::usable(sweep.goal.is_rectangle())[2..]),
            _ => (self.step_up.filter(|_| self.is_standing), &[Side::Above][..]),
        };
        let Some(limit) = limit else { return false };
        let (here, goal) = (sweep.at(struck, side), sweep.goal.position);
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
        sweep.advance(struck);
        sweep.shift(way.axis(), coordinate);
        sweep.hold(way, coordinate);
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
    let mut probe = here.at(here.position - side.normal() * 4.0 * slack);
    loop {
        let solids = obstacles
            .touching(probe.bounds(), *here)
            .filter(|(_, solid)| solid.role.one_way.is_none_or(|only| only == side));
        let in_the_way =
            solids.map(|(_, solid)| solid.bounds()).filter(|bounds| probe.is_in(bounds));
        let Some(clear) =
            in_the_way.map(|bounds| probe.flush(&bounds, way)).reduce(|a, b| way.furthest(a, b))
        else {
            break;
        };
        probe.position[axis] = clear;
        // Written so that a limit of NaN allows nothing.
        ((clear - here.position[axis]).abs() <= limit + slack[axis]).then_some(())?;
    }
    let clear = probe.position[axis];
    (clear != here.position[axis] && obstacles.advance(here, way, clear).1.is_none())
        .then_some(clear)
}
