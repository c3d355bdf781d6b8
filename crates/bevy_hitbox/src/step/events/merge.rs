//! Starts and ends come from merging two sorted lists: the open contacts, and what this step found.

use std::mem;

use hitbox_core::{
    buffers::{recycle, reserve_sparingly},
    shape::BodyId,
};

use crate::{
    state::contacts::{Contacts, Key, Open, Party, Source, oriented},
    step::{
        contacts::{
            BodyContact, Found,
            choice::{deepest, first},
            entry::{Candidate, Entries},
        },
        moves::Crossing,
    },
    store::{Dirty, Store},
};

/// A contact that begins in this step.
#[derive(Clone, Copy)]
pub(super) struct Start {
    /// The bodies that met first.
    pub(super) ids: [BodyId; 2],
    /// Its position among the crossings that were found, if it began on a path.
    pub(super) crossing: Option<u32>,
    /// Its positions among the contacts that were found and the open ones, unless it is over already.
    pub(super) lasting: Option<[u32; 2]>,
}

/// How the open contacts have changed.
#[derive(Default)]
pub(super) struct Changes {
    /// The contacts that were open before.
    pub(super) before: Vec<Open>,
    /// They still hold their snapshots.
    pub(super) ended: Vec<Open>,
    /// Those that go on with other snapshots, as they were.
    pub(super) replaced: Vec<Open>,
    /// Among the open contacts, these have no serial number or snapshots yet.
    pub(super) started: Vec<Start>,
    entries: Entries,
}

/// Splits off the items at the front of a sorted list that have a key.
#[inline(always)]
fn take_run<'a, T>(list: &mut &'a [T], has_key: impl Fn(&T) -> bool) -> &'a [T] {
    let (run, rest) = list.split_at(list.iter().take_while(|item| has_key(item)).count());
    *list = rest;
    run
}

impl Changes {
    pub(super) fn find(&mut self, contacts: &mut Contacts, store: &Store, found: &Found) {
        contacts.derived.forget_indices();
        let Dirty { recast, launched, .. } = store.dirty();
        recast.iter().chain(launched.iter()).for_each(|slot| contacts.snapshots.let_go(slot));
        recycle(&mut self.ended);
        recycle(&mut self.replaced);
        recycle(&mut self.started);
        mem::swap(&mut contacts.open, &mut self.before);
        contacts.open.clear();
        reserve_sparingly(&mut contacts.open, found.contacts.len());
        self.entries.begin_step(contacts);
        let (mut old, mut now, mut crossed) =
            (&self.before[..], &found.contacts[..], &found.crossings[..]);
        loop {
            keep_unchanged(&mut old, &mut now, &mut crossed, contacts, store);
            let Some(key) = least(now.first().map(|it| it.key), crossed.first().map(|it| it.0))
            else {
                break;
            };
            self.ended.extend(take_run(&mut old, |open| open.key < key));
            let mut open = old.first().filter(|open| open.key == key);
            old = &old[usize::from(open.is_some())..];
            let [now_at, crossed_at] =
                [found.contacts.len() - now.len(), found.crossings.len() - crossed.len()];
            let touching = take_run(&mut now, |contact| contact.key == key);
            let crossings = take_run(&mut crossed, |crossing| crossing.0 == key);

            let ids = touching.first().map_or_else(|| crossings[0].1.ids, |it| it.ids);
            self.ended.extend(open.take_if(|_| launched.contains_either(ids.map(|id| id.slot))));

            let as_before = |it: &BodyContact| {
                open.is_some_and(|open| is_between(open, it.ids, contacts, store))
            };
            let deepest = deepest(touching, as_before, store);
            if let Some((open, index)) = open.zip(deepest)
                && let Some(open) =
                    carry_on(contacts, store, open, &touching[index], &mut self.replaced)
            {
                contacts.open.push(open);
                continue;
            }

            let first = first(crossings, store);
            let ids = first
                .map_or_else(|| touching[deepest.unwrap_or(0)].ids, |index| crossings[index].1.ids);
            if let Some(open) = open {
                self.ended.push(*open);
                // A path out of a contact crosses it once more on the way.
                if is_between(open, ids, contacts, store)
                    || oriented(ids.map(|id| store.at(id)), contacts.parties(open)).is_some()
                {
                    continue;
                }
            }
            let (crossing, at_end) =
                (first.map(|index| &crossings[index].1), deepest.map(|index| &touching[index]));
            let candidate = Candidate { ids, crossing, at_end, touching };
            if !self.entries.admit(candidate, store, contacts) {
                continue;
            }
            let lasting =
                deepest.map(|index| [now_at + index, contacts.open.len()].map(|it| it as u32));
            self.started.push(Start {
                ids,
                crossing: first.map(|index| (crossed_at + index) as u32),
                lasting,
            });
            if lasting.is_some() {
                contacts.open.push(Open { key, serial: 0, source: Source::PENDING });
            }
        }
        self.ended.extend(old);
    }
}

/// Takes the contacts off the front of the lists that go on between the same two bodies alone, as
/// most do.
#[inline(always)]
fn keep_unchanged(
    old: &mut &[Open],
    now: &mut &[BodyContact],
    crossed: &mut &[(Key, Crossing)],
    contacts: &mut Contacts,
    store: &Store,
) {
    let (mut count, mut crossings) = (0, *crossed);
    for (open, [own, next]) in old.iter().zip(now.array_windows()) {
        let goes_on = open.key == own.key
            && own.key != next.key
            && crossings.first().is_none_or(|crossing| crossing.0 >= own.key)
            && is_between(open, own.ids, contacts, store)
            && open.source.is_like(own.blocking.is_some(), own.press());
        if !goes_on {
            break;
        }
        take_run(&mut crossings, |crossing| crossing.0 == own.key);
        count += 1;
    }
    if count > 0 {
        contacts.open.extend_from_slice(&old[..count]);
        (*old, *now, *crossed) = (&old[count..], &now[count..], crossings);
    }
}

#[inline(always)]
fn least(a: Option<Key>, b: Option<Key>) -> Option<Key> {
    match (a, b) {
        (Some(a), Some(b)) => Some(a.min(b)),
        _ => a.or(b),
    }
}

/// An open contact as it goes on between two bodies, if they are its hitboxes and owners.
#[inline(always)]
fn carry_on(
    contacts: &mut Contacts,
    store: &Store,
    open: &Open,
    now: &BodyContact,
    replaced: &mut Vec<Open>,
) -> Option<Open> {
    let source = match open.source {
        Source::Bodies { rows, .. } if is_between(open, now.ids, contacts, store) => {
            Source::Bodies { rows, blocks: now.blocking.is_some(), press: now.press() }
        }
        _ => {
            let source = acquire(contacts, store, now, contacts.parties(open))?;
            replaced.push(*open);
            source
        }
    };
    Some(Open { source, ..*open })
}

/// Whether an open contact's snapshots are of these bodies.
#[inline(always)]
fn is_between(open: &Open, [a, b]: [BodyId; 2], contacts: &Contacts, store: &Store) -> bool {
    let Source::Bodies { rows: [first, second], .. } = open.source else { return false };
    let is_of = |row, id| contacts.snapshots.is_of(row, id, store);
    is_of(first, a) && is_of(second, b) || is_of(first, b) && is_of(second, a)
}

/// Takes up the snapshots of two bodies, if they are these parties, in the order of those.
pub(super) fn acquire(
    contacts: &mut Contacts,
    store: &Store,
    now: &BodyContact,
    parties: [Party; 2],
) -> Option<Source> {
    let [a, b] = oriented(now.ids.map(|id| store.at(id)), parties)?;
    let rows = [contacts.snapshots.acquire(a), contacts.snapshots.acquire(b)];
    Some(Source::Bodies { rows, blocks: now.blocking.is_some(), press: now.press() })
}

pub(super) fn release(contacts: &mut Contacts, open: &Open) {
    if let Source::Bodies { rows, .. } = open.source {
        rows.into_iter().for_each(|row| contacts.snapshots.release(row));
    }
}

/// Keeps the normals of the open contacts that their two snapshots do not tell.
pub(super) fn note_seams(contacts: &mut Contacts, store: &Store, found: &Found) {
    contacts.at_seams.clear();
    if !store.has_outlines() || store.kinds().dynamic.is_empty() {
        return;
    }
    for contact in &found.contacts {
        if let Some(blocking) = contact.blocking.filter(|it| it.is_at_seam)
            && let Ok(index) = contacts.open.binary_search_by_key(&contact.key, |open| open.key)
            && let Source::Bodies { rows, .. } = contacts.open[index].source
            && rows.iter().all(|&row| contact.ids.contains(&contacts.snapshots.get(row).traits.id))
        {
            contacts.at_seams.insert(contacts.open[index].serial, blocking.normal);
        }
    }
}
