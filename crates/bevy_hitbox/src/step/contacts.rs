//! The narrow phase: decides exactly which bodies are in contact where they end, and what their paths
//! crossed on the way. It finds out no more of a contact's geometry than the step itself needs.

mod crossings;
mod touching;

use bevy::prelude::*;

use super::{
    moves::{Crossing, Moved},
    pairs::Pairs,
};
use crate::{
    Side, Touching,
    geometry::intersection,
    parallel::Jobs,
    rules::{self, Relation},
    state::{contacts::Key, pressed::Pressed},
    store::{Body, Slot, Store},
};
use crossings::Crossings;
pub(super) use crossings::trace_paths;
use touching::Sides;

/// Two bodies in contact. A contact of the game's has several, if either side has several bodies.
#[derive(Clone, Copy, Debug)]
pub(super) struct BodyContact {
    pub(super) key: Key,
    pub(super) slots: [Slot; 2],
    pub(super) blocking: Option<Blocking>,
}

/// How two bodies block each other. The first is the lesser by precedence.
#[derive(Clone, Copy, Debug)]
pub(super) struct Blocking {
    /// The side of the second that the first is on, and the area over which they meet there.
    side: Side,
    pub(super) cover: f32,
    overlaps: bool,
    /// Whether the second crushes the first, towards `side`.
    is_press: bool,
}

impl BodyContact {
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
    /// The dynamic solids whose `Touching` is to change.
    pub(super) touching: Vec<(Slot, Touching)>,
    /// The dynamic solids that are left overlapping a solid.
    pub(super) restless: Vec<Slot>,
    /// A body whose path passed too many others to be followed.
    pub(super) overloaded: Option<Slot>,
}

#[derive(Default)]
pub(super) struct NarrowPhase {
    jobs: Jobs<Vec<BodyContact>>,
    crossings: Crossings,
    sides: Sides,
    fresh: Vec<BodyContact>,
    found: Found,
}

impl NarrowPhase {
    pub(super) fn found(&self) -> &Found {
        &self.found
    }

    pub(super) fn run(
        &mut self,
        store: &Store,
        pairs: &Pairs,
        moved: &Moved,
        pressed: &Pressed,
        limit: usize,
    ) {
        let Self { jobs, crossings, sides, fresh, found } = self;
        let changed = &store.dirty().changed;
        found.contacts.retain(|contact| {
            let stays = !changed.contains_either(contact.slots);
            if !stays {
                sides.note_change(contact, store);
            }
            stays
        });

        let least = if changed.len() < 1000 { usize::MAX } else { 2000 };
        let outputs = jobs.share(&pairs.all, least, |pairs, contacts| {
            for &pair in pairs.iter().filter(|&&pair| changed.contains_either(pair)) {
                contacts.extend(judge(pair.map(|slot| store.body(slot)), pressed));
            }
        });
        outputs.iter_mut().for_each(|contacts| fresh.append(contacts));
        crossings.find(store, moved, limit, fresh, found);

        found.restless.clear();
        for contact in &*fresh {
            sides.note_change(contact, store);
            if contact.blocking.is_some_and(|it| it.overlaps) {
                let is_dynamic = |&slot: &Slot| store.kinds().dynamic.contains(slot);
                found.restless.extend(contact.slots.into_iter().filter(is_dynamic));
            }
        }
        found.contacts.append(fresh);
        found.contacts.sort_by_key(|contact| contact.key);
        sides.sum_up(store, &found.contacts, &mut found.touching);
    }
}

#[inline(always)]
fn judge([a, b]: [Body; 2], pressed: &Pressed) -> Option<BodyContact> {
    let blocks = match rules::relation(a, b) {
        Relation::Ignore(_) => return None,
        Relation::Report(_) => false,
        Relation::Block => true,
    };
    if !rules::in_contact(a, b, blocks) {
        return None;
    }
    let [a, b] = if blocks { a.in_order(b) } else { [a, b] };
    let blocking = blocks.then(|| blocking(a, b, pressed));
    Some(BodyContact { key: Key::of(a, b), slots: [a.slot, b.slot], blocking })
}

#[inline]
fn blocking(a: Body, b: Body, pressed: &Pressed) -> Blocking {
    let bounds = [a.bounds(), b.bounds()];
    let overlaps = bounds[0].overlaps(&bounds[1]);
    let press = if overlaps { pressed.way(a.entity(), b) } else { None };
    let side = press.unwrap_or_else(|| rules::way_out(&bounds, rules::part_sideways(a, b)));
    let shared = intersection(&bounds[0], &bounds[1]).size();
    // Between rectangles the depth is endless, and says nothing.
    let is_across = side.normal().cmpeq(Vec3::ZERO) & shared.is_finite_mask();
    let cover = Vec3::select(is_across, shared, Vec3::ONE).element_product();
    Blocking { side, cover, overlaps, is_press: press.is_some() }
}
