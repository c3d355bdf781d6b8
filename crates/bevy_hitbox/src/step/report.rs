//! Judges the contacts after push-out, and tells the game what changed.

mod by_entity;
pub(crate) mod contacts;
pub(crate) mod crossings;
pub(crate) mod deliver;
mod merge;
pub(crate) mod touching;

use bevy::prelude::*;

use super::{Step, read_transforms::Reader};
use crate::{CollisionState, HitboxTrees};

pub(crate) fn run(
    mut trees: ResMut<HitboxTrees>,
    mut step: ResMut<Step>,
    mut state: ResMut<CollisionState>,
    reader: Res<Reader>,
    mut paths: Local<crossings::Paths>,
    mut merge: Local<merge::Merge>,
) {
    let (HitboxTrees { bodies, pair_limit, .. }, step) = (&mut *trees, &mut *step);
    let CollisionState { contacts, pressed, history } = state.bypass_change_detection();
    step.is_eventful = !bodies.changed.is_clear() || bodies.is_restored;
    if !step.is_eventful {
        return;
    }
    // What was pushed goes through the broad and the narrow phase again.
    if !bodies.unsearched.is_clear() {
        _ = step.search(bodies, *pair_limit);
        step.judge_candidates(bodies, pressed);
        bodies.mark_searched();
    }
    if !bodies.dynamic.is_clear() {
        for slot in step.meetings.iter().filter(|it| it.overlaps).flat_map(|it| it.slots) {
            if bodies[slot].is_dynamic() {
                bodies.restless.insert(slot as usize);
            }
        }
    }
    paths.find_crossings(bodies, step, *pair_limit);
    merge.run(contacts, bodies, step);
    bodies.end_step();
    history.record(bodies, &reader.ancestry);
}
