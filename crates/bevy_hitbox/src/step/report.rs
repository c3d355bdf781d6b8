//! Judges the contacts after push-out, and tells the game what changed.

mod by_entity;
pub(crate) mod contacts;
pub(crate) mod crossings;
pub(crate) mod deliver;
pub(crate) mod touching;

use bevy::prelude::*;

use super::{Step, broad_phase, narrow_phase, resolve::Pressed};
use crate::HitboxTrees;
use contacts::Contacts;

pub(crate) fn run(
    mut trees: ResMut<HitboxTrees>,
    mut step: ResMut<Step>,
    mut contacts: ResMut<Contacts>,
    pressed: Res<Pressed>,
    mut paths: Local<crossings::Paths>,
    mut scratch: Local<contacts::Scratch>,
) {
    let (bodies, step) = (&mut trees.bodies, &mut *step);
    if bodies.changed.is_clear() {
        return;
    }
    // What was pushed goes through the broad and the narrow phase again.
    if !step.displaced.is_clear() {
        step.meetings.retain(|meeting| {
            !meeting.slots.iter().any(|&slot| step.displaced.contains(slot as usize))
        });
        broad_phase::find_pairs(bodies, &mut step.candidates);
        step.meetings.extend(narrow_phase::find_meetings(bodies, &step.candidates));
        bodies.mark_searched();
    }
    paths.find_crossings(bodies, step);
    contacts.update(bodies, &pressed, step, &mut scratch);
    bodies.end_step();
}
