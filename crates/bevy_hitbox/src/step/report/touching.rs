//! Sums up each dynamic solid's blocking contacts, side by side.

use bevy::prelude::*;

use crate::{
    CollisionState, HitboxTrees, Side, Touching,
    bodies::slots,
    body::Slot,
    geometry::{ordered, rank},
    step::{Step, narrow_phase::Meeting},
};

/// For each side of a body, the solid that covers most of it, and how much.
type Sides = [Option<(f32, Slot)>; 6];

#[derive(Default)]
pub(crate) struct Scratch {
    /// Each dynamic solid's position in `sides`, by slot.
    positions: Vec<u32>,
    sides: Vec<Sides>,
    /// The pressed bodies, each with the way that it is pressed and a static solid that it is in.
    walls: Vec<(Slot, Side, Slot)>,
}

pub(crate) fn run(
    trees: Res<HitboxTrees>,
    step: Res<Step>,
    state: Res<CollisionState>,
    mut touchings: Query<(Entity, &mut Touching)>,
    untouched: Query<(), Without<Touching>>,
    mut scratch: Local<Scratch>,
    mut commands: Commands,
) {
    let (bodies, Scratch { positions, sides, walls }) = (&trees.bodies, &mut *scratch);
    if !step.is_eventful || bodies.dynamic.is_clear() && touchings.is_empty() {
        return;
    }
    positions.resize(bodies.slot_count(), 0);
    sides.clear();
    for slot in slots(&bodies.dynamic) {
        positions[slot as usize] = sides.len() as u32;
        sides.push(default());
    }
    let position = |slot: Slot| {
        bodies.dynamic.contains(slot as usize).then(|| positions[slot as usize] as usize)
    };

    // A body that is left in a wall is flush with the tiles in there, which are no floor.
    walls.clear();
    for &Meeting { slots: [body, solid], contact, overlaps, .. } in &step.meetings {
        if overlaps && bodies[solid].is_static() {
            walls.extend(
                state.pressed.way(contact.entity, &bodies[solid]).map(|way| (body, way, solid)),
            );
        }
    }
    walls.sort_unstable_by_key(|&(body, ..)| body);
    let is_in_wall = |&Meeting { slots: [body, solid], overlaps, .. }: &Meeting| {
        let own = walls[walls.partition_point(|wall| wall.0 < body)..].iter();
        own.take_while(|wall| wall.0 == body)
            .any(|&(_, way, wall)| !overlaps && bodies[solid].is_behind(&bodies[wall], way))
    };

    for meeting in step.meetings.iter().filter(|it| it.contact.blocks && !is_in_wall(it)) {
        let ([a, b], side) = (meeting.slots, Side::towards(meeting.contact.normal));
        for (slot, other, side) in [(a, b, side.opposite()), (b, a, side)] {
            let Some(position) = position(bodies.first(slot)) else { continue };
            let key = |(cover, other): (f32, Slot)| (ordered(cover), rank(&bodies[other].bounds()));
            let best = &mut sides[position][side as usize];
            if best.is_none_or(|best| key(best) < key((meeting.cover, other))) {
                *best = Some((meeting.cover, other));
            }
        }
    }

    let touching_of = |slot: Slot| {
        Some(Touching::new(sides[position(slot)?].map(|best| Some(bodies[best?.1].entity))))
    };
    for (entity, mut touching) in &mut touchings {
        touching.set_if_neq(bodies.slot(entity).and_then(touching_of).unwrap_or_default());
    }
    // A solid that was changed to dynamic in place has passed no hook.
    for slot in slots(&bodies.dynamic).filter(|&slot| untouched.contains(bodies[slot].entity)) {
        commands
            .entity(bodies[slot].entity)
            .try_insert(touching_of(bodies.first(slot)).unwrap_or_default());
    }
}
