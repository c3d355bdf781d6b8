//! Makes the events of a step, in order: the ends of older contacts, the starts by time and place, and
//! then the ends of the contacts that were only passed through.

use bevy::{platform::collections::HashMap, prelude::*};
use hitbox_core::{bounds::ordered, buffers::recycle};

use super::{
    deliver::Delivery,
    merge::{Changes, Start, acquire, release},
};
use crate::{
    CollisionEvent, CollisionPhase,
    grid::Group,
    parallel::join,
    state::{
        contacts::{Contacts, Key, Open, Party, Source, owner_pair},
        snapshot::Snapshot,
    },
    step::contacts::{
        Found,
        choice::{at_crossing, at_end},
    },
    store::{Precedence, Store},
};

/// This many bodies are read ahead at a time: few enough to stay in the nearest cache.
const READ_AHEAD: usize = 32;

/// Fewer ends or starts than this are not worth waking a thread for.
const LEAST_TO_SHARE: usize = 400;

#[derive(Default)]
pub(super) struct Announcer {
    /// The events of the starts, in the order in which they were found.
    starts: Vec<CollisionEvent>,
    /// The beginning of each start's [`full_order`], and its position.
    order: Vec<(u64, u32)>,
    ties: Vec<([Precedence; 2], u32)>,
    passed_through: Vec<Delivery>,
}

impl Announcer {
    /// Also completes the contacts that have started, and lets go of those that have ended.
    pub(super) fn run(
        &mut self,
        changes: &mut Changes,
        contacts: &mut Contacts,
        store: &Store,
        found: &Found,
        events: &mut Vec<Delivery>,
    ) {
        let Changes { before, ended, replaced, started, .. } = changes;
        join(
            ended.len().min(started.len()) >= LEAST_TO_SHARE,
            || self.describe_starts(started, store, found),
            || {
                describe_ends(ended, contacts, events);
                // Only now, because an end repeats the geometry that its contact last had.
                ended.iter().chain(&*replaced).for_each(|open| release(contacts, open));
                contacts.snapshots.refresh(store);
            },
        );
        for event in &self.starts {
            begin_count(event, before, contacts);
        }
        contacts.loaded = Vec::new();
        for (index, (start, event)) in started.iter().zip(&self.starts).enumerate() {
            if index % READ_AHEAD == 0 {
                let lasting =
                    started[index..].iter().take(READ_AHEAD).filter(|it| it.lasting.is_some());
                store.preload(lasting.flat_map(|start| start.ids.map(|id| id.slot)));
            }
            if let Some([touching, open]) = start.lasting {
                let source =
                    acquire(contacts, store, &found.contacts[touching as usize], parties(event));
                contacts.open[open as usize].source =
                    source.expect("one key has one pair of hitboxes");
            }
        }

        for &(_, index) in &self.order {
            let (event, serial) = (self.starts[index as usize], contacts.next_serial);
            contacts.next_serial = serial.wrapping_add(1);
            events.push((event, serial));
            match started[index as usize].lasting {
                Some([_, open]) => contacts.open[open as usize].serial = serial,
                None => self
                    .passed_through
                    .push((CollisionEvent { phase: CollisionPhase::Ended, ..event }, serial)),
            }
        }
        events.append(&mut self.passed_through);
        let counts = &mut contacts.derived.owners;
        mark_first_and_last(events, ended.len(), store, counts);
    }

    fn describe_starts(&mut self, started: &[Start], store: &Store, found: &Found) {
        recycle(&mut self.starts);
        recycle(&mut self.order);
        for run in started.chunks(READ_AHEAD) {
            store.preload(run.iter().flat_map(|start| start.ids.map(|id| id.slot)));
            for start in run {
                let [a, b] = start.ids.map(|id| store.at(id));
                Snapshot::with_pair(a, b, |pair| {
                    let event = describe_start(start, pair, found);
                    let order = short_order(event.fraction, pair[0].precedence());
                    self.order.push((order, self.starts.len() as u32));
                    self.starts.push(event);
                });
            }
        }
        self.order.sort_unstable_by_key(|&(order, _)| order);
        for ties in self.order.chunk_by_mut(|a, b| a.0 == b.0).filter(|ties| ties.len() > 1) {
            recycle(&mut self.ties);
            let in_full =
                |&(_, index): &(u64, u32)| (full_order(&started[index as usize], store), index);
            self.ties.extend(ties.iter().map(in_full));
            self.ties.sort_unstable();
            for (tie, &(_, index)) in ties.iter_mut().zip(&self.ties) {
                tie.1 = index;
            }
        }
    }
}

#[inline(always)]
fn describe_start(start: &Start, pair: [Snapshot; 2], found: &Found) -> CollisionEvent {
    let touching = start.lasting.map(|[index, _]| &found.contacts[index as usize]);
    let (contact, fraction) = match start.crossing.map(|index| &found.crossings[index as usize].1) {
        Some(crossing) => (at_crossing(pair, crossing, touching), crossing.impact.time as f32),
        None => (at_end(pair, touching.expect("it has no crossing")), 1.0),
    };
    CollisionEvent::new(&contact, CollisionPhase::Started, fraction)
}

/// Starts of one fraction are sent in the order of their sides.
fn full_order(start: &Start, store: &Store) -> [Precedence; 2] {
    store.at(start.ids[0]).in_order(store.at(start.ids[1])).map(|body| body.precedence())
}

/// The fraction, which takes 30 bits, and as much of the first side's precedence as fits below it.
fn short_order(fraction: f32, first: Precedence) -> u64 {
    let left = first.place[0].cast_unsigned() ^ 1 << 31;
    (ordered(fraction) as u64) << 34 | u64::from(first.event_rank) << 31 | u64::from(left >> 1)
}

fn describe_ends(ended: &mut [Open], contacts: &Contacts, events: &mut Vec<Delivery>) {
    ended.sort_unstable_by_key(|open| open.serial);
    for run in ended.chunks(READ_AHEAD) {
        let rows = run.iter().filter_map(|open| match open.source {
            Source::Bodies { rows, .. } => Some(rows),
            Source::Loaded(_) => None,
        });
        contacts.snapshots.preload(rows.flatten());
        events.extend(run.iter().map(|open| {
            (CollisionEvent::new(&contacts.describe(open), CollisionPhase::Ended, 1.0), open.serial)
        }));
    }
}

fn parties(event: &CollisionEvent) -> [Party; 2] {
    [
        Party::new(event.hitbox, event.owner, event.part),
        Party::new(event.other, event.other_owner, event.other_part),
    ]
}

/// Starts counting the contacts of two owners, unless this one is between their own hitboxes.
#[inline]
fn begin_count(start: &CollisionEvent, before: &[Open], contacts: &mut Contacts) {
    let owners = owner_pair(start.owner, start.other_owner);
    let is_own = owners == owner_pair(start.hitbox, start.other)
        && start.part.index().is_some()
        && start.other_part.index().is_some();
    if is_own || contacts.derived.owners.contains_key(&owners) {
        return;
    }
    let own = before.binary_search_by_key(&Key::new(owners, Group::NONE), |open| open.key);
    let was_open = own.is_ok_and(|index| {
        let [a, b] = contacts.parties(&before[index]);
        owner_pair(a.hitbox, b.hitbox) == owners && owner_pair(a.owner, b.owner) == owners
    });
    contacts.derived.owners.insert(owners, u32::from(was_open));
}

/// Starts are counted before ends, so that a blade that moves from an arm to a leg is one hit. Only the ends of
/// an earlier flight come before them. The first events are the ends of `older` contacts.
fn mark_first_and_last(
    events: &mut [Delivery],
    older: usize,
    store: &Store,
    counts: &mut HashMap<[Entity; 2], u32>,
) {
    if counts.is_empty() {
        return events.iter_mut().for_each(|(event, _)| event.first_or_last = true);
    }
    let launched = &store.dirty().launched;
    let is_launched = |entity| store.all_of(entity).any(|body| launched.contains(body.slot));
    let any_is_launched = !launched.is_empty();
    let turn = |index: usize, event: &CollisionEvent| match event.phase {
        CollisionPhase::Ended
            if index < older
                && any_is_launched
                && [event.hitbox, event.other].into_iter().any(is_launched) =>
        {
            0
        }
        CollisionPhase::Started => 1,
        CollisionPhase::Ended => 2,
    };
    let mut emptied = Vec::new();
    for now in usize::from(!any_is_launched)..3 {
        for (index, (event, _)) in events.iter_mut().enumerate() {
            if turn(index, event) != now {
                continue;
            }
            let (owners, is_start) = (owner_pair(event.owner, event.other_owner), event.started());
            let Some(count) = counts.get_mut(&owners) else {
                event.first_or_last = true;
                continue;
            };
            *count = if is_start { *count + 1 } else { count.saturating_sub(1) };
            event.first_or_last = *count == u32::from(is_start);
            emptied.extend((*count == 0).then_some(owners));
        }
    }
    for owners in emptied {
        if counts.get(&owners) == Some(&0) {
            counts.remove(&owners);
        }
    }
}
