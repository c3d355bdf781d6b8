//! One dynamic solid against the immovable ones: its path, and then its push-out. It changes no
//! body, so many can be resolved side by side.

use bevy::prelude::*;

use super::{
    Pressed,
    assist::Assist,
    crush::Presses,
    obstacles::Obstacles,
    paths::{self, Movers, Traveller},
    push_out::{Search, push_out},
    riders::Riders,
};
use crate::{
    bodies::Bodies,
    body::Slot,
    parallel::Output,
    prelude::*,
    step::{Step, report::crossings::Crossing},
    sweep::Route,
};

pub(super) type Helps<'w, 's> =
    Query<'w, 's, (&'static Touching, Option<&'static StepUp>, Option<&'static CornerNudge>)>;

pub(super) struct Round<'a, 'w, 's> {
    pub(super) movers: &'a Movers,
    pub(super) pressed_before: &'a Pressed,
    pub(super) helps: &'a Helps<'w, 's>,
}

/// What is to become of the bodies that were resolved.
#[derive(Default)]
pub(super) struct Outcomes {
    /// Where each ends, and whether it is crushed.
    ends: Vec<(Slot, Vec3, bool)>,
    pub(super) routes: Vec<(Slot, Route)>,
    pub(super) crossings: Vec<Crossing>,
    crushes: Vec<CrushEvent>,
    pressed: Pressed,
    pub(super) search: Search,
}

impl Output for Outcomes {
    fn take_in(&mut self, later: &mut Self) {
        self.ends.append(&mut later.ends);
        self.routes.append(&mut later.routes);
        self.crossings.append(&mut later.crossings);
        self.crushes.append(&mut later.crushes);
        self.pressed.append(&mut later.pressed);
    }
}

impl Outcomes {
    pub(super) fn apply(&mut self, bodies: &mut Bodies, step: &mut Step, pressed: &mut Pressed) {
        for (slot, end, is_crushed) in self.ends.drain(..) {
            // Its contacts are judged again, now that it is known which way it is pressed. The next
            // step must look at it too, which no contact asks for if it is left in a one-way.
            if is_crushed {
                bodies.for_parts(slot, Bodies::touch);
                bodies.restless.insert(slot as usize);
            }
            bodies.displace(slot, end);
        }
        step.routes.append(&mut self.routes);
        step.crossings.append(&mut self.crossings);
        step.crushes.append(&mut self.crushes);
        pressed.append(&mut self.pressed);
    }
}

impl Round<'_, '_, '_> {
    pub(super) fn resolve(
        &self,
        bodies: &Bodies,
        slot: Slot,
        riders: Option<&mut Riders>,
        outcomes: &mut Outcomes,
    ) {
        let (body, mut hull, movers) = (&bodies[slot], bodies.hull(slot), self.movers);
        let mut obstacles = Obstacles::around_move(bodies, slot);
        let mut presses = Presses::still_on(&obstacles, self.pressed_before);
        if movers.is_empty() && presses.is_empty() && obstacles.are_none_near() {
            return;
        }
        let (touching, step_up, nudge) =
            self.helps.get(body.entity).map_or((default(), None, None), |(a, b, c)| (*a, b, c));
        let carried = riders.as_ref().and_then(|riders| riders.goal(bodies, slot, &touching));

        if let Some((start, goal)) =
            paths::choose(body, &hull, carried, movers, !presses.is_empty())
        {
            let assist = Assist::new(&touching, step_up, nudge);
            let traveller = Traveller { bodies, slot, movers, assist };
            let journey = traveller.travel(start, goal, &mut obstacles, &mut presses, outcomes);
            hull = hull.at(journey.end);
            if let Some(((_, carry), riders)) = carried.zip(riders) {
                riders.note(slot, carry, journey.end - start, journey.stopped);
            }
        }
        obstacles.ignored.extend(presses.pairs());
        let end = push_out(hull, &mut obstacles, &mut presses, &mut outcomes.search).position;
        let crush = presses.finish(bodies, end, &mut outcomes.pressed);
        outcomes.crushes.extend(crush);
        outcomes.ends.push((slot, end, crush.is_some()));
    }
}
