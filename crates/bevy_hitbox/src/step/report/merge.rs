//! Starts and ends come from merging the open contacts, sorted, with the pairs that met in this
//! step.

use std::mem;

use bevy::prelude::*;

use super::{
    contacts::{Contacts, Delivery, Key, Open, owner_pair},
    crossings::Crossing,
};
use crate::{
    CollisionEvent, CollisionPhase, Contact,
    bodies::Bodies,
    body::Slot,
    geometry::ordered,
    step::{
        Step,
        narrow_phase::{Meeting, describe, in_order},
        recycle,
    },
};

/// By time of impact, and then by place.
type StartOrder = (i32, [(u8, [i32; 6]); 2]);

/// Buffers that are kept from step to step.
#[derive(Default)]
pub(crate) struct Merge {
    /// A key with the position of a meeting, or else of a crossing counted on from the meetings.
    found: Vec<(Key, u32)>,
    before: Vec<Open>,
    /// Each with its position among the open contacts, unless it is over already.
    starts: Vec<(CollisionEvent, Option<usize>)>,
    /// The two bodies of each start.
    slots: Vec<Slot>,
    order: Vec<(StartOrder, u32)>,
    ends: Vec<Delivery>,
}

impl Merge {
    /// Takes in the step's meetings and crossings, and leaves its events in `step.deliveries`.
    pub(super) fn run(&mut self, contacts: &mut Contacts, bodies: &Bodies, step: &mut Step) {
        let Step { meetings, crossings, .. } = step;
        let crossed =
            crossings.iter().map(|it| Key::of(&bodies[it.slots[0]], &bodies[it.slots[1]]));
        self.found.clear();
        self.found.extend(meetings.iter().map(|meeting| meeting.key).chain(crossed).zip(0..));
        self.found.sort_unstable_by_key(|&(key, _)| key);

        contacts.derived.forget_indices();
        mem::swap(&mut contacts.open, &mut self.before);
        let mut old = self.before.iter().peekable();
        let mut end = |open: &Open| {
            self.ends.push((
                CollisionEvent::new(&open.contact, CollisionPhase::Ended, 1.0),
                open.serial,
            ));
        };
        for found in self.found.chunk_by(|a, b| a.0 == b.0) {
            let (key, positions) =
                (found[0].0, found.iter().map(|&(_, position)| position as usize));
            while let Some(open) = old.next_if(|open| open.key() < key) {
                end(open);
            }
            let meeting =
                positions.clone().filter_map(|position| meetings.get(position)).reduce(deeper);
            let crossing = || {
                let all = positions
                    .filter_map(|position| crossings.get(position.checked_sub(meetings.len())?));
                all.min_by_key(|crossing| crossing.order(bodies))
            };
            let same = old.next_if(|open| open.key() == key);
            if let (Some(open), Some(meeting)) = (same, meeting)
                && let Some(contact) = seen_as(&open.contact, &meeting.contact)
            {
                contacts.open.push(Open { contact, ..*open });
                continue;
            }
            same.into_iter().for_each(&mut end);
            let (contact, fraction, slots) = first_contact(bodies, meeting, crossing());
            // A path out of a contact crosses it once more on the way.
            if same.is_none_or(|open| seen_as(&open.contact, &contact).is_none()) {
                let lasting = meeting.and_then(|meeting| seen_as(&contact, &meeting.contact));
                self.slots.extend(slots);
                self.starts.push((
                    CollisionEvent::new(&contact, CollisionPhase::Started, fraction),
                    lasting.map(|_| contacts.open.len()),
                ));
                contacts.open.extend(lasting.map(|contact| Open {
                    serial: 0,
                    group: key.group,
                    contact,
                }));
            }
        }
        old.for_each(end);
        self.before.clear();
        crossings.clear();
        bodies.preload(&self.slots);
        self.order.extend(self.starts.iter().zip(self.slots.as_chunks().0).zip(0..).map(
            |(((event, _), slots), index)| {
                ((ordered(event.fraction), slots.map(|slot| bodies[slot].precedence())), index)
            },
        ));
        recycle(&mut self.slots);
        self.announce(contacts, &mut step.deliveries);
    }

    /// Orders the events: the ends of older contacts, the starts by time and place, and then the
    /// ends of the contacts that were only passed through.
    fn announce(&mut self, contacts: &mut Contacts, deliveries: &mut Vec<Delivery>) {
        self.ends.sort_unstable_by_key(|&(_, serial)| serial);
        self.order.sort_unstable();
        let (older, owners) = (self.ends.len(), &mut contacts.derived.owners);
        deliveries.append(&mut self.ends);
        // Starts are counted first, so that a blade that moves from an arm to a leg is one hit.
        for &(_, index) in &self.order {
            let ((mut event, open), serial) = (self.starts[index as usize], contacts.next_serial);
            contacts.next_serial += 1;
            let count = owners.entry(owner_pair(event.owner, event.other_owner)).or_default();
            *count += 1;
            event.first_or_last = *count == 1;
            deliveries.push((event, serial));
            match open {
                Some(index) => contacts.open[index].serial = serial,
                None => self
                    .ends
                    .push((CollisionEvent { phase: CollisionPhase::Ended, ..event }, serial)),
            }
        }
        recycle(&mut self.starts);
        recycle(&mut self.order);
        for (event, _) in deliveries[..older].iter_mut().chain(&mut self.ends) {
            let pair = owner_pair(event.owner, event.other_owner);
            let left = owners.remove(&pair).unwrap_or(1) - 1;
            event.first_or_last = left == 0;
            owners.extend((left > 0).then_some((pair, left)));
        }
        deliveries.append(&mut self.ends);
    }
}

/// Of two meetings of one contact, the one that stands for it.
fn deeper<'a>(a: &'a Meeting, b: &'a Meeting) -> &'a Meeting {
    let key = |Meeting { contact, cover, .. }: &Meeting| {
        let parts = std::cmp::Reverse((contact.part, contact.other_part));
        (
            contact.blocks,
            [contact.depth, contact.normal.y, *cover].map(ordered),
            parts,
            contact.point.to_array().map(ordered),
        )
    };
    if key(b) > key(a) { b } else { a }
}

/// `now` with its sides in the order of `before`, if they are the same hitboxes and owners.
#[inline]
fn seen_as(before: &Contact, now: &Contact) -> Option<Contact> {
    let now = if now.entity == before.entity { *now } else { now.flipped() };
    let names =
        |contact: &Contact| [contact.entity, contact.owner, contact.other, contact.other_owner];
    (names(&now) == names(before)).then_some(now)
}

/// How a contact began: at its first crossing if it has one, and else at the end of the step.
fn first_contact(
    bodies: &Bodies,
    meeting: Option<&Meeting>,
    crossing: Option<&Crossing>,
) -> (Contact, f32, [Slot; 2]) {
    let Some(crossing) = crossing else {
        let meeting = meeting.expect("a pair is found by a meeting or a crossing");
        return (meeting.contact, 1.0, meeting.slots);
    };
    let slots = in_order(bodies, crossing.slots);
    let ([a, b], point) = (slots.map(|slot| &bodies[slot]), crossing.point);
    let normal = crossing
        .normal
        .map(|normal| if crossing.slots == slots { normal } else { Vec3::ZERO - normal });
    let blocks = crossing.blocks || meeting.is_some_and(|meeting| meeting.contact.blocks);
    let contact = describe(a, b, blocks, normal);
    let depth = if meeting.is_some() || blocks { contact.depth } else { 0.0 };
    (
        Contact { point, depth, part: a.part_at(point), other_part: b.part_at(point), ..contact },
        crossing.fraction,
        slots,
    )
}
