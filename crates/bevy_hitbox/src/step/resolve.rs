//! Moves dynamic solids to where they may be: along their paths, out of immovable solids, and then
//! out of each other.

mod assist;
mod crowd;
mod crush;
mod interlock;
mod obstacles;
mod paths;
pub(crate) mod push_out;
mod riders;
mod vice;
pub(crate) mod write_back;

use bevy::prelude::*;
use fixedbitset::FixedBitSet;

use super::Step;
use crate::{
    CollisionState,
    bodies::{Bodies, slots},
    body::Slot,
    geometry::{ordered, rank},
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
    mut state: ResMut<CollisionState>,
    helps: Query<(&Touching, Option<&StepUp>, Option<&CornerNudge>)>,
    mut scratch: Local<Scratch>,
) {
    let (HitboxTrees { bodies, pair_limit, .. }, step, scratch) =
        (&mut *trees, &mut *step, &mut *scratch);
    let pressed = &mut state.bypass_change_detection().pressed;
    let pressed_before = std::mem::take(pressed);
    step.routes.clear();
    step.trails.clear();
    if bodies.dynamic.is_clear() {
        return;
    }
    scratch.movers.gather(bodies);
    scratch.riders.clear();
    choose_active(bodies, step, scratch);

    for &slot in &scratch.order {
        let (body, mut hull) = (&bodies[slot], bodies.hull(slot));
        let (touching, step_up, nudge) =
            helps.get(body.entity).map_or((default(), None, None), |(a, b, c)| (*a, b, c));
        let mut obstacles = Obstacles::of(bodies, slot);
        let mut presses = Presses::still_on(&obstacles, &pressed_before);
        let carried = (!scratch.movers.is_empty())
            .then(|| scratch.riders.goal(bodies, slot, &touching))
            .flatten();

        if let Some((start, goal)) =
            paths::choose(body, &hull, carried, &scratch.movers, !presses.is_empty())
        {
            let assist = assist::Assist::new(&touching, step_up, nudge);
            let traveller = Traveller { bodies, slot, movers: &scratch.movers, assist };
            let journey = traveller.travel(start, goal, &mut presses, &mut scratch.search, step);
            hull = hull.at(journey.end);
            if let Some((_, carry)) = carried {
                scratch.riders.note(slot, carry, journey.end - start, journey.stopped);
            }
        }
        obstacles.ignored.extend(presses.pairs());
        let end =
            push_out::push_out(hull, &mut obstacles, &mut presses, &mut scratch.search).position;
        drop(obstacles);
        if let Some(crush) = presses.finish(bodies, end, pressed) {
            step.crushes.push(crush);
            // Its contacts are judged again, now that it is known which way it is pressed.
            bodies.for_parts(slot, Bodies::touch);
        }
        bodies.displace(slot, end);
    }
    pressed.sort();
    step.routes.sort_unstable_by_key(|&(slot, _)| slot);
    step.crushes.sort_by_key(|crush| bodies.of(crush.entity).map(|body| rank(&body.bounds())));

    // The pairs to part are those that overlapped at first, and those that overlap now.
    _ = step.find_candidates(bodies, *pair_limit);
    let overlapped =
        step.meetings[step.first_fresh..].iter().filter(|it| it.overlaps).map(|it| it.slots);
    scratch.crowd.gather(bodies, overlapped.chain(step.candidates.iter().copied()));
    scratch.crowd.part(bodies, pressed);
}

/// Lists the dynamic solids that have changed or that something may push, lowest first, so that a
/// rider comes after what it stands on.
fn choose_active(bodies: &Bodies, step: &Step, scratch: &mut Scratch) {
    let Scratch { active, order, movers, .. } = scratch;
    if movers.is_empty() {
        active.clone_from(&bodies.changed);
        let blocking = step.meetings[step.first_fresh..].iter().filter(|it| it.contact.blocks);
        active.extend(blocking.flat_map(|meeting| meeting.slots.map(|slot| slot as usize)));
        active.intersect_with(&bodies.dynamic);
    } else {
        active.clone_from(&bodies.dynamic);
    }
    active.difference_with(&bodies.piled);
    order.clear();
    order.extend(slots(active).map(|slot| bodies.first(slot)));
    order.sort_unstable();
    order.dedup();
    if !movers.is_empty() {
        let feet = |first| {
            bodies.parts(first).map(|part| ordered(bodies[part].previous_bounds().min.y)).min()
        };
        order.sort_unstable_by_key(|&first| feet(first));
    }
}
