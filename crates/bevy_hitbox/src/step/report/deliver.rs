//! Hands a step's events to readers and observers.

use std::mem;

use bevy::prelude::*;

use crate::{
    CollisionEvent, CollisionState,
    collisions::Alive,
    step::{Step, read_transforms::Reader, recycle},
};

/// A reader in a fixed schedule gets at least this many of the latest messages of a pause.
const MOST_WHILE_PAUSED: usize = 10_000;

pub(crate) fn run(
    world: &mut World,
    hitboxes: &mut QueryState<(), Alive>,
    enabled: &mut QueryState<()>,
) {
    if let Some(mut reader) = world.get_resource_mut::<Reader>() {
        reader.is_stepping = false;
    }
    let mut step = world.resource_mut::<Step>();
    let (mut deliveries, crushes) = (mem::take(&mut step.deliveries), mem::take(&mut step.crushes));
    write(world, deliveries.iter().map(|&(event, _)| event));
    write(world, crushes.iter().copied());

    let is_observed = world
        .event_key::<CollisionEvent>()
        .and_then(|key| world.observers().try_get_observers(key))
        .is_some();
    let swap = |world: &mut World, set| {
        mem::replace(
            &mut world
                .resource_mut::<CollisionState>()
                .bypass_change_detection()
                .contacts
                .unobserved,
            set,
        )
    };
    let mut unobserved = swap(world, default());
    for &(event, serial) in deliveries.iter().take_while(|_| is_observed) {
        if event.started()
            && [event.entity, event.other].iter().any(|&side| hitboxes.get(world, side).is_err())
        {
            unobserved.insert(serial);
        } else if !unobserved.remove(&serial) {
            trigger_on_both_sides(world, enabled, event);
        }
    }
    for crush in crushes {
        if hitboxes.get(world, crush.entity).is_ok() {
            world.trigger(crush);
            world.flush();
        }
    }
    swap(world, unobserved);
    recycle(&mut deliveries);
    world.resource_mut::<Step>().deliveries = deliveries;
}

/// Bevy keeps messages until a fixed step has run, which none does while virtual time stands still.
fn write<M: Message>(world: &mut World, events: impl Iterator<Item = M>) {
    let time = world.get_resource::<Time<Virtual>>();
    let is_paused = time.is_some_and(|time| time.effective_speed() == 0.0);
    let mut messages = world.resource_mut::<Messages<M>>();
    if is_paused && messages.iter_current_update_messages().len() > MOST_WHILE_PAUSED {
        messages.update();
    }
    messages.write_batch(events);
}

/// Commands are applied only after both sides have heard, so each finds the other still there.
///
/// A disabled side counts as gone. A rollback library despawns such an entity at a time of its own,
/// which must not change who hears what.
fn trigger_on_both_sides(world: &mut World, enabled: &mut QueryState<()>, event: CollisionEvent) {
    for side in [event, event.flipped()] {
        let owner = (side.owner != side.hitbox).then_some(side.owner);
        for entity in [side.hitbox].into_iter().chain(owner) {
            if enabled.get(world, entity).is_ok() {
                world.trigger(CollisionEvent { entity, ..side });
            }
        }
    }
    world.flush();
}
