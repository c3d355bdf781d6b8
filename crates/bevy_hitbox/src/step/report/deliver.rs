//! Hands a step's events to readers and observers.

use std::mem;

use bevy::prelude::*;

use crate::{
    CollisionEvent, CollisionState,
    collisions::Alive,
    step::{Step, recycle},
};

pub(crate) fn run(world: &mut World, hitboxes: &mut QueryState<(), Alive>) {
    let mut step = world.resource_mut::<Step>();
    let (mut deliveries, crushes) = (mem::take(&mut step.deliveries), mem::take(&mut step.crushes));
    world.write_message_batch(deliveries.iter().map(|&(event, _)| event));
    world.write_message_batch(crushes.iter().copied());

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
            trigger_on_both_sides(world, event);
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

/// Commands are applied only after both sides have heard, so each finds the other still there.
fn trigger_on_both_sides(world: &mut World, event: CollisionEvent) {
    for side in [event, event.flipped()] {
        let owner = (side.owner != side.hitbox).then_some(side.owner);
        for entity in [side.hitbox].into_iter().chain(owner) {
            if world.get_entity(entity).is_ok() {
                world.trigger(CollisionEvent { entity, ..side });
            }
        }
    }
    world.flush();
}
