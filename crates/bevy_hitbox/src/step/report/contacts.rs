//! The open contacts. Starts and ends come from merging them, sorted, with those of this step.

use std::{mem, sync::OnceLock};

use bevy::{platform::collections::HashMap, prelude::*};
use smallvec::SmallVec;

use super::{by_entity::ByEntity, crossings::Crossing};
use crate::{
    CollisionEvent, CollisionPhase, Contact, Side,
    bodies::Bodies,
    body::Slot,
    geometry::ordered,
    step::{Step, narrow_phase::describe, resolve::Pressed},
};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Open {
    key: u64,
    /// How many contacts began before this one: an order that does not depend on entity ids.
    serial: u64,
    pub(super) slots: [Slot; 2],
    pub(super) contact: Contact,
    /// The side of the second body that the first is on.
    pub(super) side: Side,
}

/// An event, with the serial number of its contact.
pub(crate) type Delivery = (CollisionEvent, u64);

#[derive(Resource, Clone, Default)]
pub(crate) struct Contacts {
    /// Sorted by key.
    pub(super) open: Vec<Open>,
    next_serial: u64,
    /// The number of open contacts between each two owners.
    owners: HashMap<[Entity; 2], u32>,
    /// Made when first asked for after a step: `open` by serial, and by entity.
    by_age: OnceLock<Vec<u32>>,
    by_entity: OnceLock<ByEntity>,
}

/// A pair that met in this step.
#[derive(Clone, Copy)]
struct Found {
    key: u64,
    slots: [Slot; 2],
    /// Whether it blocks, if it is in contact at the end of the step.
    lasting: Option<bool>,
    /// The position of its earliest crossing in the step's list.
    crossing: Option<u32>,
}

/// A contact that begins in this step.
struct Start {
    event: CollisionEvent,
    /// Its position among the open contacts, unless it is over already.
    open: Option<usize>,
    order: (i32, [(u8, bool, [i32; 6]); 2]),
}

#[derive(Default)]
pub(crate) struct Scratch {
    found: Vec<Found>,
    before: Vec<Open>,
    starts: Vec<Start>,
    ends: Vec<Delivery>,
}

/// The same for both orders of a pair. Entities that reuse the indices share it, one after another.
fn key(bodies: &Bodies, slots: [Slot; 2]) -> Option<u64> {
    let [a, b] = [bodies.get(slots[0])?, bodies.get(slots[1])?]
        .map(|body| u64::from(body.entity.index_u32()));
    Some(a.min(b) << 32 | a.max(b))
}

impl Contacts {
    pub(crate) fn oldest_first(&self) -> impl Iterator<Item = Contact> {
        let order = self.by_age.get_or_init(|| {
            let mut order = Vec::from_iter(0..self.open.len() as u32);
            order.sort_unstable_by_key(|&index| self.open[index as usize].serial);
            order
        });
        order.iter().map(|&index| self.open[index as usize].contact)
    }

    /// The contacts of a hitbox or an owner, from its side, oldest first.
    pub(crate) fn of(&self, entity: Entity) -> impl Iterator<Item = Contact> {
        let index = self.by_entity.get_or_init(|| ByEntity::new(&self.open));
        let mut found = SmallVec::<[&Open; 8]>::from_iter(
            index.get(entity).map(|position| &self.open[position]),
        );
        found.sort_unstable_by_key(|open| open.serial);
        found.into_iter().filter_map(move |open| {
            let sides = [open.contact, open.contact.flipped()];
            sides.into_iter().find(|contact| contact.entity == entity || contact.owner == entity)
        })
    }

    pub(crate) fn len(&self) -> usize {
        self.open.len()
    }

    /// Takes in the step's meetings and crossings, and leaves its events in `step.deliveries`.
    pub(super) fn update(
        &mut self,
        bodies: &Bodies,
        pressed: &Pressed,
        step: &mut Step,
        scratch: &mut Scratch,
    ) {
        (self.by_age, self.by_entity) = default();
        let Scratch { found, before, starts, ends } = scratch;
        list_found(bodies, step, found);
        mem::swap(&mut self.open, before);

        let mut old = before.drain(..).peekable();
        let mut pass = |contacts: &mut Self, open: Open| {
            if open.slots.iter().any(|&slot| bodies.changed.contains(slot as usize)) {
                ends.push((
                    CollisionEvent::new(&open.contact, CollisionPhase::Ended, 1.0, false),
                    open.serial,
                ));
            } else {
                contacts.open.push(open);
            }
        };
        for found in &*found {
            while let Some(open) = old.next_if(|open| open.key < found.key) {
                pass(self, open);
            }
            let same = old
                .next_if(|open| open.key == found.key)
                .map(|open| (open, continues(bodies, &open.contact, found.slots)));
            match (same, found.lasting) {
                (Some((open, Some(slots))), Some(blocks)) => {
                    self.open.push(judge(bodies, pressed, found.key, open.serial, slots, blocks))
                }
                (Some((open, Some(_))), None) => pass(self, open),
                _ => {
                    same.into_iter().for_each(|(open, _)| pass(self, open));
                    starts.push(self.begin(bodies, pressed, found, &step.crossings));
                }
            }
        }
        old.for_each(|open| pass(self, open));
        step.crossings.clear();
        self.announce(starts, ends, &mut step.deliveries);
    }

    fn begin(
        &mut self,
        bodies: &Bodies,
        pressed: &Pressed,
        found: &Found,
        crossings: &[Crossing],
    ) -> Start {
        let mut sides = found.slots.map(|slot| (bodies[slot].precedence(), slot));
        sides.sort_unstable();
        let slots = sides.map(|(_, slot)| slot);
        let open = found.lasting.map(|blocks| judge(bodies, pressed, found.key, 0, slots, blocks));
        let crossing = found.crossing.map(|index| crossings[index as usize]);

        let (contact, fraction) = match (crossing, open) {
            (Some(crossing), _) => {
                let side = crossing
                    .side
                    .map(|side| if crossing.slots == slots { side } else { side.opposite() });
                let blocks = found.lasting.unwrap_or(false) || crossing.blocks;
                let (contact, _) = describe(&bodies[slots[0]], &bodies[slots[1]], blocks, side);
                let depth = if open.is_some() || blocks { contact.depth } else { 0.0 };
                (Contact { point: crossing.point, depth, ..contact }, crossing.fraction)
            }
            (None, open) => {
                (open.expect("a pair is found by a meeting or a crossing").contact, 1.0)
            }
        };
        self.open.extend(open);
        Start {
            event: CollisionEvent::new(&contact, CollisionPhase::Started, fraction, false),
            open: open.map(|_| self.open.len() - 1),
            order: (ordered(fraction), sides.map(|(precedence, _)| precedence)),
        }
    }

    /// Orders the events: the ends of older contacts, the starts by time and place, and then the
    /// ends of the contacts that were only passed through.
    fn announce(
        &mut self,
        starts: &mut Vec<Start>,
        ends: &mut Vec<Delivery>,
        deliveries: &mut Vec<Delivery>,
    ) {
        ends.sort_unstable_by_key(|&(_, serial)| serial);
        starts.sort_unstable_by(|a, b| a.order.cmp(&b.order));
        let (older, started) = (ends.len(), starts.len());
        // Starts are counted first, so that a blade that moves from an arm to a leg is one hit.
        for Start { mut event, open, .. } in starts.drain(..) {
            let serial = self.next_serial;
            self.next_serial += 1;
            let count = self.owners.entry(owners(&event)).or_default();
            *count += 1;
            event.first_or_last = *count == 1;
            deliveries.push((event, serial));
            match open {
                Some(index) => self.open[index].serial = serial,
                None => {
                    ends.push((CollisionEvent { phase: CollisionPhase::Ended, ..event }, serial))
                }
            }
        }
        for (event, _) in &mut *ends {
            let count = self.owners.entry(owners(event)).or_insert(1);
            *count -= 1;
            event.first_or_last = *count == 0;
            if event.first_or_last {
                self.owners.remove(&owners(event));
            }
        }
        deliveries.append(ends);
        deliveries[..started + older].rotate_left(started);
    }
}

fn owners(event: &CollisionEvent) -> [Entity; 2] {
    [event.owner.min(event.other_owner), event.owner.max(event.other_owner)]
}

/// Lists each pair that met in the step once, by key.
fn list_found(bodies: &Bodies, step: &mut Step, found: &mut Vec<Found>) {
    // Two swept hitboxes find each other twice, with tolerances of their own.
    step.crossings.sort_unstable_by_key(|crossing| {
        (ordered(crossing.fraction), bodies.get(crossing.slots[0]).map(|body| body.precedence()))
    });
    let lasting = step.meetings.iter().map(|meeting| (meeting.slots, Some(meeting.blocks), None));
    let crossed =
        step.crossings.iter().zip(0..).map(|(crossing, index)| (crossing.slots, None, Some(index)));
    found.clear();
    found.extend(lasting.chain(crossed).filter_map(|(slots, lasting, crossing)| {
        Some(Found { key: key(bodies, slots)?, slots, lasting, crossing })
    }));
    found.sort_unstable_by_key(|found| found.key);
    found.dedup_by(|next, kept| {
        let is_same = next.key == kept.key;
        if is_same {
            kept.lasting = kept.lasting.or(next.lasting);
            kept.crossing = kept.crossing.into_iter().chain(next.crossing).min();
        }
        is_same
    });
}

/// The slots in the contact's own order, if they hold the same hitboxes with the same owners.
fn continues(bodies: &Bodies, contact: &Contact, [a, b]: [Slot; 2]) -> Option<[Slot; 2]> {
    let names = |slot: Slot| (bodies[slot].entity, bodies[slot].role.owner);
    let sides = [(contact.entity, contact.owner), (contact.other, contact.other_owner)];
    [[a, b], [b, a]].into_iter().find(|slots| slots.map(names) == sides)
}

fn judge(
    bodies: &Bodies,
    pressed: &Pressed,
    key: u64,
    serial: u64,
    slots: [Slot; 2],
    blocks: bool,
) -> Open {
    let [a, b] = slots.map(|slot| &bodies[slot]);
    let press =
        blocks.then(|| pressed.on(a.entity).iter().find(|(by, _)| *by == b.entity)).flatten();
    let (contact, side) = describe(a, b, blocks, press.map(|&(_, side)| side));
    Open { key, serial, slots, contact, side }
}
