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
mod round;
mod vice;
pub(crate) mod write_back;

use bevy::prelude::*;
use fixedbitset::FixedBitSet;

use super::Step;
use crate::{
    Bounds, CollisionState,
    bodies::{Bodies, slots},
    body::Slot,
    geometry::{ordered, rank},
    parallel::Helpers,
    prelude::*,
};
use crowd::Crowd;
pub(crate) use crush::Pressed;
use paths::Movers;
use riders::Riders;
use round::{Helps, Outcomes, Round};

/// Buffers that are kept from step to step.
#[derive(Default)]
pub(crate) struct Scratch {
    /// The dynamic solids that may have to move.
    active: FixedBitSet,
    order: Vec<Slot>,
    movers: Movers,
    riders: Riders,
    outcomes: Outcomes,
    helpers: Helpers<Outcomes>,
    crowd: Crowd,
}

pub(crate) fn run(
    mut trees: ResMut<HitboxTrees>,
    mut step: ResMut<Step>,
    mut state: ResMut<CollisionState>,
    helps: Helps,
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

    let Scratch { order, movers, riders, outcomes, helpers, .. } = scratch;
    let round = Round { movers, pressed_before: &pressed_before, helps: &helps };
    bodies.batch(|bodies| {
        if movers.is_empty() {
            helpers.share(order, 64, outcomes, |slots, outcomes| {
                slots.iter().for_each(|&slot| round.resolve(bodies, slot, None, outcomes));
            });
            outcomes.apply(bodies, step, pressed);
        } else {
            // A rider follows what it stands on, so each waits for those before it.
            for &slot in &*order {
                round.resolve(bodies, slot, Some(riders), outcomes);
                outcomes.apply(bodies, step, pressed);
            }
        }
    });
    pressed.sort();
    step.routes.sort_unstable_by_key(|&(slot, _)| slot);
    step.crushes.sort_by_key(|crush| bodies.of(crush.entity).map(|body| rank(&body.bounds())));

    // The pairs to part are those that overlapped at first, and those that overlap now.
    _ = step.find_candidates([bodies.dynamic_tree.pairs()], *pair_limit);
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
        // Without room, a rider can be as low as what it stands on.
        let heights = |part| {
            let Bounds { min, max } = bodies[part].previous_bounds();
            [min.y, max.y].map(ordered)
        };
        order.sort_unstable_by_key(|&first| {
            (bodies.parts(first).map(heights).min(), bodies[first].precedence())
        });
    }
}
