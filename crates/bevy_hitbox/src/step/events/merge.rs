//! Starts and ends come from merging two sorted lists: the open contacts, and what this step found.

use std::{cmp::Reverse, mem};

use bevy::prelude::*;

use super::deliver::Delivery;
use crate::{
    CollisionEvent, CollisionPhase, Contact, Part,
    buffers::recycle,
    geometry::{impact::Face, ordered},
    state::{
        contacts::{Contacts, Key, Open, Party, Source, owner_pair},
        snapshot::Snapshot,
    },
    step::{
        contacts::{BodyContact, Found},
        moves::Crossing,
    },
    store::{Body, Precedence, Slot, Store},
};

/// Starts are sent by time of impact, and then by place.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct StartOrder {
    fraction: i32,
    sides: [Precedence; 2],
}

#[derive(Clone, Copy)]
struct Start {
    event: CollisionEvent,
    /// Its position among the open contacts, unless it is over already.
    open: Option<usize>,
}

/// Buffers that are kept from step to step.
#[derive(Default)]
pub(super) struct Merge {
    before: Vec<Open>,
    starts: Vec<Start>,
    /// With positions in `starts`.
    order: Vec<(StartOrder, u32)>,
    ends: Vec<Delivery>,
}

/// Splits off the items at the front of a sorted list that have a key.
#[inline(always)]
fn take_run<'a, T>(list: &mut &'a [T], has_key: impl Fn(&T) -> bool) -> &'a [T] {
    let (run, rest) = list.split_at(list.iter().take_while(|item| has_key(item)).count());
    *list = rest;
    run
}

impl Merge {
    /// Leaves the step's events in `events`, in order.
    pub(super) fn run(
        &mut self,
        contacts: &mut Contacts,
        store: &Store,
        found: &Found,
        events: &mut Vec<Delivery>,
    ) {
        contacts.derived.forget_indices();
        store.dirty().recast.iter().for_each(|slot| contacts.snapshots.let_go(slot));
        let before = mem::replace(&mut contacts.open, mem::take(&mut self.before));
        let (mut old, mut now, mut crossed) =
            (&before[..], &found.contacts[..], &found.crossings[..]);
        while let Some(key) = match (now.first(), crossed.first()) {
            (Some(contact), Some(crossing)) => Some(contact.key.min(crossing.0)),
            (contact, crossing) => contact.map(|it| it.key).or(crossing.map(|it| it.0)),
        } {
            for open in take_run(&mut old, |open| open.key < key) {
                self.end(contacts, open);
            }
            let open = old.first().filter(|open| open.key == key);
            old = &old[usize::from(open.is_some())..];
            let touching = take_run(&mut now, |contact| contact.key == key);
            let crossings = take_run(&mut crossed, |crossing| crossing.0 == key);
            let deepest = deepest(touching, open, contacts, store);
            match open.zip(deepest).and_then(|(open, now)| carry_on(contacts, store, open, now)) {
                Some(open) => contacts.open.push(open),
                None => self.replace(contacts, store, open, deepest, first(crossings, store)),
            }
        }
        old.iter().for_each(|open| self.end(contacts, open));
        self.before = before;
        self.before.clear();

        // Only now, because an end repeats the geometry that its contact last had.
        contacts.snapshots.refresh(store);
        contacts.loaded = Vec::new();
        self.announce(contacts, events);
    }

    fn end(&mut self, contacts: &mut Contacts, open: &Open) {
        let event = CollisionEvent::new(&contacts.describe(open), CollisionPhase::Ended, 1.0);
        self.ends.push((event, open.serial));
        release(contacts, open);
    }

    /// Ends the contact that had a key, if one did, and starts the one that has it now.
    #[inline(never)]
    fn replace(
        &mut self,
        contacts: &mut Contacts,
        store: &Store,
        open: Option<&Open>,
        touching: Option<&BodyContact>,
        crossing: Option<&Crossing>,
    ) {
        let slots = crossing.map(|it| it.slots).or(touching.map(|it| it.slots));
        let [a, b] = slots.expect("a key is that of one or the other").map(|slot| store.body(slot));
        if let Some(open) = open {
            let is_same = oriented([a, b], contacts.parties(open)).is_some();
            self.end(contacts, open);
            // A path out of a contact crosses it once more on the way.
            if is_same {
                return;
            }
        }

        let [a, b] = a.in_order(b).map(Snapshot::of);
        let (contact, fraction) = match (crossing, touching) {
            (Some(crossing), _) => {
                (at_crossing([&a, &b], crossing, touching), crossing.impact.time as f32)
            }
            (None, touching) => (at_end([&a, &b], touching.expect("there is no crossing")), 1.0),
        };
        let order =
            StartOrder { fraction: ordered(fraction), sides: [a.precedence(), b.precedence()] };
        self.order.push((order, self.starts.len() as u32));
        let event = CollisionEvent::new(&contact, CollisionPhase::Started, fraction);
        let source =
            touching.and_then(|it| acquire(contacts, store, it, Party::in_contact(&contact)));
        self.starts.push(Start { event, open: source.map(|_| contacts.open.len()) });
        if let Some((touching, source)) = touching.zip(source) {
            contacts.open.push(Open { key: touching.key, serial: 0, source });
        }
    }

    /// Orders the events: the ends of older contacts, the starts by time and place, and then the
    /// ends of the contacts that were only passed through.
    fn announce(&mut self, contacts: &mut Contacts, events: &mut Vec<Delivery>) {
        self.ends.sort_unstable_by_key(|&(_, serial)| serial);
        self.order.sort_unstable();
        let (older, owners) = (self.ends.len(), &mut contacts.derived.owners);
        events.append(&mut self.ends);
        // Starts are counted first, so that a blade that moves from an arm to a leg is one hit.
        for &(_, index) in &self.order {
            let (Start { mut event, open }, serial) =
                (self.starts[index as usize], contacts.next_serial);
            contacts.next_serial = serial.wrapping_add(1);
            let count = owners.entry(owner_pair(event.owner, event.other_owner)).or_default();
            *count += 1;
            event.first_or_last = *count == 1;
            events.push((event, serial));
            match open {
                Some(index) => contacts.open[index].serial = serial,
                None => self
                    .ends
                    .push((CollisionEvent { phase: CollisionPhase::Ended, ..event }, serial)),
            }
        }
        recycle(&mut self.starts);
        recycle(&mut self.order);
        for (event, _) in events[..older].iter_mut().chain(&mut self.ends) {
            let pair = owner_pair(event.owner, event.other_owner);
            let left = owners.remove(&pair).unwrap_or(1) - 1;
            event.first_or_last = left == 0;
            if left > 0 {
                owners.insert(pair, left);
            }
        }
        events.append(&mut self.ends);
    }
}

/// An open contact as it goes on between two bodies, if they are its hitboxes and owners.
#[inline(always)]
fn carry_on(
    contacts: &mut Contacts,
    store: &Store,
    open: &Open,
    now: &BodyContact,
) -> Option<Open> {
    let source = match open.source {
        Source::Bodies { rows, .. } if is_between(open, now.slots, contacts) => {
            Source::Bodies { rows, blocks: now.blocking.is_some(), press: now.press() }
        }
        _ => {
            let source = acquire(contacts, store, now, contacts.parties(open))?;
            release(contacts, open);
            source
        }
    };
    Some(Open { source, ..*open })
}

/// Whether an open contact's snapshots are of these bodies.
#[inline(always)]
fn is_between(open: &Open, slots: [Slot; 2], contacts: &Contacts) -> bool {
    let [a, b] = slots.map(|slot| contacts.snapshots.row_of(slot));
    matches!(open.source, Source::Bodies { rows, .. } if rows == [a, b] || rows == [b, a])
}

/// Takes up the snapshots of two bodies, if they are these parties, in the order of those.
fn acquire(
    contacts: &mut Contacts,
    store: &Store,
    now: &BodyContact,
    parties: [Party; 2],
) -> Option<Source> {
    let bodies = oriented(now.slots.map(|slot| store.body(slot)), parties)?;
    let rows = bodies.map(|body| contacts.snapshots.acquire(body));
    Some(Source::Bodies { rows, blocks: now.blocking.is_some(), press: now.press() })
}

fn release(contacts: &mut Contacts, open: &Open) {
    if let Source::Bodies { rows, .. } = open.source {
        rows.into_iter().for_each(|row| contacts.snapshots.release(row));
    }
}

/// Two bodies in the order of two parties, if that is who they are.
fn oriented<'a>([a, b]: [Body<'a>; 2], parties: [Party; 2]) -> Option<[Body<'a>; 2]> {
    [[a, b], [b, a]].into_iter().find(|bodies| bodies.map(Party::of) == parties)
}

/// Of the pairs of bodies in one contact, the greatest stands for it.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Prominence {
    blocks: bool,
    depth: i32,
    upwardness: i32,
    cover: i32,
    parts: Reverse<[Part; 2]>,
    point: [i32; 3],
}

#[inline(always)]
fn deepest<'a>(
    all: &'a [BodyContact],
    open: Option<&Open>,
    contacts: &Contacts,
    store: &Store,
) -> Option<&'a BodyContact> {
    if all.len() <= 1 {
        return all.first();
    }
    let is_unchanged = !all.iter().any(|it| store.dirty().changed.contains_either(it.slots));
    let as_before = open.filter(|_| is_unchanged);
    let same =
        as_before.and_then(|open| all.iter().find(|it| is_between(open, it.slots, contacts)));
    same.or_else(|| all.iter().max_by_key(|touching| prominence(touching, store)))
}

fn prominence(touching: &BodyContact, store: &Store) -> Prominence {
    let [a, b] = touching.slots.map(|slot| store.body(slot));
    let contact = at_end(a.in_order(b).map(Snapshot::of).each_ref(), touching);
    Prominence {
        blocks: contact.blocks,
        depth: ordered(contact.depth),
        upwardness: ordered(contact.normal.y),
        cover: ordered(touching.blocking.map_or(0.0, |it| it.cover)),
        parts: Reverse([contact.part, contact.other_part]),
        point: contact.point.to_array().map(ordered),
    }
}

/// The crossing by which a contact began. Two swept hitboxes find each other twice, with tolerances
/// of their own, and the earlier counts.
fn first<'a>(crossings: &'a [(Key, Crossing)], store: &Store) -> Option<&'a Crossing> {
    if let [(_, only)] = crossings {
        return Some(only);
    }
    crossings.iter().map(|(_, crossing)| crossing).min_by_key(
        |Crossing { slots, impact, blocks }| {
            let sides = slots.map(|slot| store.body(slot).precedence());
            let order = StartOrder { fraction: ordered(impact.time as f32), sides };
            (order, !blocks, impact.point.to_array().map(ordered))
        },
    )
}

/// The contact of two bodies, the lesser first, where the step leaves them.
fn at_end([a, b]: [&Snapshot; 2], touching: &BodyContact) -> Contact {
    a.contact_with(b, touching.blocking.is_some(), touching.press().map(Face::Axis))
}

/// The same where their paths first met.
fn at_crossing(
    [a, b]: [&Snapshot; 2],
    crossing: &Crossing,
    touching: Option<&BodyContact>,
) -> Contact {
    let (face, point) = (crossing.impact.face, crossing.impact.point);
    let face = if crossing.slots[0] == a.slot { face } else { face.map(Face::opposite) };
    let blocks = crossing.blocks || touching.is_some_and(|it| it.blocking.is_some());
    let contact = a.contact_with(b, blocks, face);
    let depth = if touching.is_some() || blocks { contact.depth } else { 0.0 };
    Contact { point, depth, part: a.part_at(point), other_part: b.part_at(point), ..contact }
}
