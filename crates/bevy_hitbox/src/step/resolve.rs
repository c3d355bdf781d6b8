//! Moves dynamic solids to where they may be: along their paths, out of immovable solids, and then
//! out of each other.

mod assist;
mod crowd;
mod crush;
pub(crate) mod obstacles;
mod paths;
pub(crate) mod push_out;
mod riders;
pub(crate) mod write_back;

use bevy::prelude::*;
use fixedbitset::FixedBitSet;

use super::{Step, broad_phase, narrow_phase};
use crate::{
    bodies::{Bodies, slots},
    body::Slot,
    geometry::rank,
    prelude::*,
};
use crowd::Crowd;
pub(crate) use crush::Pressed;
use crush::Presses;
use obstacles::Obstacles;
use paths::{Movers, Traveller};
use riders::Riders;

/// Buffers that are kept from step to step.
#[derive(Default)]
pub(crate) struct Scratch {
    /// The dynamic solids that may have to move.
    active: FixedBitSet,
    order: Vec<Slot>,
    movers: Movers,
    riders: Riders,
    search: push_out::Search,
    crowd: Crowd,
}

pub(crate) fn run(
    mut trees: ResMut<HitboxTrees>,
    mut step: ResMut<Step>,
    mut pressed: ResMut<Pressed>,
    helps: Query<(&Touching, Option<&StepUp>, Option<&CornerNudge>)>,
    mut scratch: Local<Scratch>,
) {
    let (bodies, step, scratch) = (&mut trees.bodies, &mut *step, &mut *scratch);
    step.displaced.clear();
    step.routes.clear();
    step.trails.clear();
    let pressed_before = std::mem::take(&mut *pressed);
    scratch.movers.gather(bodies);
    scratch.riders.clear();
    choose_active(bodies, step, &pressed_before, scratch);

    for &slot in &scratch.order {
        let body = &bodies[slot];
        let (touching, step_up, nudge) =
            helps.get(body.entity).map_or((default(), None, None), |(a, b, c)| (*a, b, c));
        let mut obstacles = Obstacles::of(bodies, body);
        let mut presses = Presses::still_on(bodies, body, &pressed_before);
        let carried = scratch.riders.goal(bodies, body, &touching);

        let mut shape = body.shape;
        if let Some((start, goal)) =
            paths::choose(body, carried, &scratch.movers, !presses.is_empty())
        {
            let assist = assist::Assist::new(&touching, step_up, nudge);
            let traveller = Traveller { bodies, slot, movers: &scratch.movers, assist };
            let journey = traveller.travel(start, goal, &mut presses, &mut scratch.search, step);
            shape = shape.at(journey.end);
            if let Some((_, carry)) = carried {
                scratch.riders.note(slot, carry, journey.end - start, journey.stopped);
            }
        }
        obstacles.ignored.extend(presses.slots());
        shape = push_out::push_out(shape, &mut obstacles, &mut presses, &mut scratch.search);
        step.crushes.extend(presses.finish(bodies, body, &shape, &mut pressed));
        step.displace(bodies, slot, shape.position);
    }
    step.crushes.sort_by_key(|crush| bodies.of(crush.entity).map(|body| rank(&body.bounds())));

    // The pairs to part are those that overlapped at first, and those that overlap now.
    broad_phase::find_pairs(bodies, &mut step.candidates);
    let meetings =
        step.meetings.iter().copied().chain(narrow_phase::find_meetings(bodies, &step.candidates));
    scratch.crowd.gather(bodies, meetings);
    scratch.crowd.part(bodies, &pressed, step);
}

/// Lists the dynamic solids that have changed or that something may push, lowest first, so that a
/// rider comes after what it stands on.
fn choose_active(bodies: &Bodies, step: &Step, pressed: &Pressed, scratch: &mut Scratch) {
    let Scratch { active, order, movers, .. } = scratch;
    active.clone_from(&bodies.changed);
    if movers.is_empty() {
        active.extend(
            step.meetings
                .iter()
                .filter(|meeting| meeting.blocks)
                .flat_map(|meeting| meeting.slots.map(|slot| slot as usize)),
        );
        active.extend(
            pressed.entities().filter_map(|entity| bodies.slot(entity)).map(|slot| slot as usize),
        );
        active.intersect_with(&bodies.dynamic);
    } else {
        active.clone_from(&bodies.dynamic);
    }
    order.clear();
    order.extend(slots(active));
    if !movers.is_empty() {
        order.sort_unstable_by(|&a, &b| {
            bodies[a].previous_bounds().min.y.total_cmp(&bodies[b].previous_bounds().min.y)
        });
    }
}

impl Step {
    /// Moves a body, unless that would take it out of the range of `f32`.
    fn displace(&mut self, bodies: &mut Bodies, slot: Slot, position: Vec3) {
        let shape = bodies[slot].shape.at(position);
        if shape != bodies[slot].shape && shape.bounds().is_finite() {
            bodies.displace(slot, shape);
            self.displaced.grow_and_insert(slot as usize);
        }
    }
}
