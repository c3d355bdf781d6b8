//! The narrow phase: decides exactly which bodies are in contact where they end, and what their paths
//! crossed on the way. It finds out no more of a contact's geometry than the step itself needs.

mod blocking;
pub(super) mod choice;
mod cross;
mod crossings;
mod crowd;
pub(super) mod entry;
mod leaves;
mod occupancy;
mod swings;
mod touching;

use arrayvec::ArrayVec;
use bevy::prelude::*;
use hitbox_core::{
    buffers::{bucket_sort, recycle},
    shape::BodyId,
    surface::LatestSurface,
};

use super::{
    moves::{Crossing, Moved},
    pairs::Pairs,
    separate::NearPairs,
};
use crate::{
    Side,
    parallel::Jobs,
    rules,
    rules::{Relation, Reported},
    state::{contacts::Key, pressed::Pressed},
    store::{Body, Slot, Store},
};
use crossings::Crossings;

pub(super) use blocking::Blocking;
pub(super) use crossings::trace_paths;
pub(super) use touching::Sides;

/// This many pairs are read ahead at a time: few enough to stay in the nearest cache.
const READ_AHEAD: usize = 32;

/// A body all but stands still if it moves less than this share of half its shortest side.
const JOSTLE: f32 = 1.0 / 8.0;

/// Two bodies in contact. A contact of the game's has several, if either side has several bodies.
#[derive(Clone, Copy, Debug)]
pub(super) struct BodyContact {
    pub(super) key: Key,
    pub(super) ids: [BodyId; 2],
    pub(super) blocking: Option<Blocking>,
}

impl BodyContact {
    #[inline(always)]
    pub(super) fn slots(&self) -> [Slot; 2] {
        self.ids.map(|id| id.slot)
    }

    /// The way that the first is pressed, if the second crushes it.
    pub(super) fn press(&self) -> Option<Side> {
        self.blocking.filter(|it| it.is_press).map(|it| it.side)
    }
}

/// What the narrow phase found.
#[derive(Default)]
pub(super) struct Found {
    /// Sorted by key. Those in which nothing has changed are kept from step to step.
    pub(super) contacts: Vec<BodyContact>,
    /// Sorted by key.
    pub(super) crossings: Vec<(Key, Crossing)>,
    /// The bodies to look at again in the next step: the overloaded, and the shots that were put back.
    pub(super) restless: Vec<Slot>,
    /// The bodies whose paths passed too many others to meet them all.
    pub(super) overloaded: Vec<Slot>,
    /// Those that are in more `per_cell` tiles than they can have contacts with.
    pub(super) in_too_many_cells: Vec<Slot>,
}

#[derive(Default)]
pub(super) struct NarrowPhase {
    /// The contacts that this step finds are in the outputs of these.
    jobs: Jobs<Vec<BodyContact>>,
    digests: crowd::Digests,
    crossings: Crossings,
    sides: Sides,
    buckets: Vec<u32>,
    found: Found,
}

impl NarrowPhase {
    pub(super) fn found(&self) -> &Found {
        &self.found
    }

    /// What it has found, and what sums that up for each dynamic solid.
    pub(super) fn results(&mut self) -> (&Found, &mut Sides) {
        (&self.found, &mut self.sides)
    }

    pub(super) fn found_mut(&mut self) -> &mut Found {
        &mut self.found
    }

    pub(super) fn run(
        &mut self,
        store: &Store,
        (pairs, near): (&Pairs, &NearPairs),
        moved: &Moved,
        pressed: &Pressed,
        limit: usize,
    ) {
        let Self { jobs, digests, crossings, sides, buckets, found } = self;
        let changed = &store.dirty().changed;
        sides.any_is_pressed = !pressed.is_empty();
        // Those that have changed have their sides worked out anyway.
        let any_rests = store.kinds().dynamic.without(changed).next().is_some();
        let (contacts, mut kept) = (&mut found.contacts[..], 0);
        for index in 0..contacts.len() {
            let [a, b] = contacts[index].slots();
            if !changed.contains(a) && !changed.contains(b) {
                contacts[kept] = contacts[index];
                kept += 1;
            } else if any_rests {
                sides.note_change(&contacts[index], store);
            }
        }
        found.contacts.truncate(kept);

        digests.add_contacts(near, &pairs.listed, store, pressed, jobs);
        // A pair with leaves is the work of several.
        let cost = if store.kinds().with_leaves.is_empty() { 1 } else { 4 };
        let least = if cost * changed.len() < 1000 { usize::MAX } else { 500 / cost };
        jobs.share(&pairs.all, least, |pairs, contacts| {
            for run in pairs.chunks(READ_AHEAD) {
                add_contacts_of_pairs(run, store, pressed, contacts);
            }
        });
        let rest = jobs.first_output();
        rest.extend(moved.touches.iter().map(|&(ids, ref touch, cover)| {
            let [body, solid] = ids.map(|id| store.at(id));
            let blocking = Some(Blocking::of(body, solid, touch, cover));
            BodyContact { key: Key::of(body, solid), ids, blocking }
        }));
        crossings.find(store, moved, limit, rest, found);

        found.restless.clone_from(&found.overloaded);
        found.in_too_many_cells.clear();
        for fresh in jobs.outputs() {
            leaves::find_cut_off(fresh, store, &mut found.in_too_many_cells);
            if any_rests {
                fresh.iter().for_each(|contact| sides.note_change(contact, store));
            }
        }
        let any_is_kept = !found.contacts.is_empty();
        bucket_sort(
            jobs.outputs(),
            &mut found.contacts,
            buckets,
            |it| it.key.first_index,
            |it| it.key,
        );
        if any_is_kept {
            // Two sorted runs, which this merges.
            found.contacts.sort_by_key(|contact| contact.key);
        }
        jobs.outputs().iter_mut().for_each(recycle);
        drop_jostling(found, store);
    }
}

/// Two dynamic solids that all but stand still in a crowd were held back before they met, unless they end in contact.
fn drop_jostling(Found { contacts, crossings, .. }: &mut Found, store: &Store) {
    let jostles = |id: BodyId| {
        let body = store.at(id);
        let is_short = |start: Vec3| {
            start.distance(body.position()) < JOSTLE * body.placed().half().min_element()
        };
        body.is_dynamic() && !body.role().bounces && body.previous().is_some_and(is_short)
    };
    crossings.retain(|(key, Crossing { ids, blocks, .. })| {
        !blocks
            || !ids.iter().copied().rev().all(jostles)
            || contacts.binary_search_by_key(key, |it| it.key).is_ok()
    });
}

/// Adds the contacts of the pairs in which something has changed. Those of plain triggers need no roles read.
#[inline]
fn add_contacts_of_pairs(
    pairs: &[[Slot; 2]],
    store: &Store,
    pressed: &Pressed,
    contacts: &mut Vec<BodyContact>,
) {
    let (changed, plain) = (&store.dirty().changed, &store.kinds().plain);
    if pairs.first().is_some_and(|&pair| changed.contains_either(pair)) {
        store.preload_boxes(pairs.as_flattened());
    }
    let mut others = ArrayVec::<[Slot; 2], READ_AHEAD>::new();
    for &slots in pairs.iter().filter(|&&pair| changed.contains_either(pair)) {
        if !plain.contains(slots[0]) || !plain.contains(slots[1]) {
            others.push(slots);
            continue;
        }
        let (a, b) = (store.body(slots[0]), store.body(slots[1]));
        if a.entity_index() != b.entity_index() && a.overlaps(b) && rules::ignoring(a, b).is_none()
        {
            contacts.push(BodyContact {
                key: Key::of_hitboxes(a, b),
                ids: slots.map(BodyId::from),
                blocking: None,
            });
        }
    }
    store.preload(others.as_flattened().iter().copied());
    let mut with_leaves = ArrayVec::<_, READ_AHEAD>::new();
    for &[a, b] in &others {
        let (a, b) = (store.body(a), store.body(b));
        if a.has_leaves() || b.has_leaves() {
            with_leaves.push([a, b]);
        } else if let Some(contact) = contact_of([a, b], pressed) {
            contacts.push(contact);
        }
    }
    if !with_leaves.is_empty() {
        leaves::add_contacts_of_run(&with_leaves, pressed, contacts);
    }
}

/// Adds the contact of two bodies, or those of their leaves if they only report.
#[inline(always)]
fn add_contacts([a, b]: [Body; 2], pressed: &Pressed, contacts: &mut Vec<BodyContact>) {
    if a.has_leaves() || b.has_leaves() {
        leaves::add_contacts([a, b], pressed, contacts);
    } else {
        contacts.extend(contact_of([a, b], pressed));
    }
}

#[inline(always)]
fn contact_of(pair: [Body; 2], pressed: &Pressed) -> Option<BodyContact> {
    next_contact_of(pair, pressed, &mut default())
}

/// The same for one of a run of pairs, in which those of one body follow each other.
#[inline(always)]
fn next_contact_of(
    [a, b]: [Body; 2],
    pressed: &Pressed,
    latest: &mut LatestSurface,
) -> Option<BodyContact> {
    // A one-way that crushes a body blocks it, though the body is no longer outside.
    let is_pressed = |body: Body, solid: Body| pressed.way(body.entity(), solid).is_some();
    let relation = match rules::relation(a, b) {
        Relation::Report(Reported::WrongSide(_)) if is_pressed(a, b) || is_pressed(b, a) => {
            Relation::Block
        }
        relation => relation,
    };
    let ([a, b], blocking) = match relation {
        Relation::Report(_) if rules::overlap(a, b) => ([a, b], None),
        Relation::Block => {
            let [a, b] = a.in_order(b);
            ([a, b], Some(Blocking::between(a, b, pressed, latest)?))
        }
        _ => return None,
    };
    Some(BodyContact { key: Key::of(a, b), ids: [a.id(), b.id()], blocking })
}
