//! Hands a step's events to readers and observers.

use std::mem;

use bevy::{
    platform::collections::{HashMap, HashSet},
    prelude::*,
};
use hitbox_core::buffers::recycle;

use crate::{
    BounceEvent, CollisionEvent, CollisionState, CrushEvent, HitsLeft, Touching, collisions::Alive,
    step::stops::Strike,
};

/// A reader in a fixed schedule gets at least this many of the latest messages of a pause.
const MOST_WHILE_PAUSED: usize = 10_000;

/// An event, with the serial number of its contact.
pub(super) type Delivery = (CollisionEvent, u64);

/// All of a step that can set off the game's own code.
pub(in crate::step) struct Report {
    pub(super) new_touchings: Vec<(Entity, Touching)>,
    /// In order.
    pub(super) events: Vec<Delivery>,
    pub(super) bounces: Vec<BounceEvent>,
    pub(in crate::step) crushes: Vec<CrushEvent>,
    /// The hits that have yet to be taken off a `HitsLeft`.
    pub(super) counted: HashMap<Strike, u32>,
    hitboxes: Box<QueryState<(), Alive>>,
    enabled: Box<QueryState<()>>,
}

impl Report {
    pub(super) fn new(world: &mut World) -> Self {
        Self {
            new_touchings: Vec::new(),
            events: Vec::new(),
            bounces: Vec::new(),
            crushes: Vec::new(),
            counted: default(),
            hitboxes: Box::new(world.query_filtered()),
            enabled: Box::new(world.query()),
        }
    }

    pub(in crate::step) fn events(&self) -> impl Iterator<Item = CollisionEvent> {
        self.events.iter().map(|&(event, _)| event)
    }

    pub(in crate::step) fn deliver(&mut self, world: &mut World) {
        for (entity, touching) in self.new_touchings.drain(..) {
            if let Ok(mut entity) = world.get_entity_mut(entity) {
                entity.insert(touching);
            }
        }
        write(world, self.events());
        write(world, self.bounces.iter().copied());
        write(world, self.crushes.iter().copied());

        let key = world.event_key::<CollisionEvent>();
        if key.is_some_and(|key| world.observers().try_get_observers(key).is_some()) {
            self.trigger_events(world);
        }
        self.counted.drain().for_each(|strike| count_down(world, strike));
        for bounce in self.bounces.drain(..) {
            if self.hitboxes.get(world, bounce.entity).is_ok() {
                world.trigger(bounce);
                world.flush();
            }
        }
        for crush in self.crushes.drain(..) {
            if self.hitboxes.get(world, crush.entity).is_ok() {
                world.trigger(crush);
                world.flush();
            }
        }
        recycle(&mut self.events);
    }

    fn trigger_events(&mut self, world: &mut World) {
        let mut unobserved = swap_unobserved(world, default());
        for &(event, serial) in &self.events {
            if event.started() && !self.counted.is_empty() {
                let strikes = [[event.hitbox, event.other_owner], [event.other, event.owner]];
                let due =
                    strikes.into_iter().filter_map(|strike| self.counted.remove_entry(&strike));
                due.for_each(|strike| count_down(world, strike));
            }
            let is_gone = |&side: &Entity| self.hitboxes.get(world, side).is_err();
            if event.started() && [event.entity, event.other].iter().any(is_gone) {
                unobserved.insert(serial);
            } else if !unobserved.remove(&serial) {
                trigger_on_both_sides(world, &mut self.enabled, event);
            }
        }
        swap_unobserved(world, unobserved);
    }
}

fn count_down(world: &mut World, ([shot, _], taken): (Strike, u32)) {
    if let Some(mut hits) = world.get_mut::<HitsLeft>(shot) {
        hits.0 = hits.0.saturating_sub(taken);
    }
}

fn swap_unobserved(world: &mut World, set: HashSet<u64>) -> HashSet<u64> {
    let mut state = world.resource_mut::<CollisionState>();
    mem::replace(&mut state.bypass_change_detection().contacts.unobserved, set)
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
