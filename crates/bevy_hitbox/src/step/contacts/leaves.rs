//! The contacts of the pairs in which a body has leaves.

use std::ops::ControlFlow;

use arrayvec::ArrayVec;
use bevy::{platform::collections::HashSet, prelude::*};
use hitbox_core::tolerance::CONTACT_MARGIN;

use super::{BodyContact, READ_AHEAD, contact_of, next_contact_of};
use crate::{
    rules,
    rules::Relation,
    state::pressed::Pressed,
    store::{Body, LeafSearches, Slot, Store},
};

/// A contact that only reports is the deepest of this many leaves of a composite. A zone can hold all those of a
/// level.
const MOST_OF_COMPOSITE: usize = 16;
/// The same for a grid. After these, only a leaf that makes another contact is looked at.
const MOST_OF_GRID: usize = 1 << 12;
/// After this many, none is. Only `per_cell` tiles can make so many.
const MOST_CELLS: usize = 1 << 17;

/// Adds those of several pairs. The leaves that can block dynamic solids are searched for together.
pub(super) fn add_contacts_of_run<'a>(
    all: &[[Body<'a>; 2]],
    pressed: &Pressed,
    contacts: &mut Vec<BodyContact>,
) {
    let (mut others, mut searches) = (ArrayVec::<_, READ_AHEAD>::new(), LeafSearches::default());
    let dynamic_of = |[a, b]: [Body<'a>; 2]| if a.is_dynamic() { [a, b] } else { [b, a] };
    let mut latest = default();
    let mut add_leaf = |index: usize, leaf: Body<'a>| {
        contacts.extend(next_contact_of([dynamic_of(all[index])[0], leaf], pressed, &mut latest));
        true
    };
    for (index, &pair) in all.iter().enumerate() {
        let [body, solid] = dynamic_of(pair);
        if solid.has_leaves() && rules::can_block(body, solid) {
            searches.add(index, solid, body.placed().padded(CONTACT_MARGIN), &mut add_leaf);
        } else {
            others.push(pair);
        }
    }
    searches.run(add_leaf);
    others.into_iter().for_each(|pair| add_contacts(pair, pressed, contacts));
}

/// Adds those of a pair in which the leaves block no dynamic solid.
pub(super) fn add_contacts([a, b]: [Body; 2], pressed: &Pressed, contacts: &mut Vec<BodyContact>) {
    if matches!(rules::relation_by_role(a, b), Relation::Ignore(_)) {
        return;
    }
    let is_grid = a.role().is_in_grid || b.role().is_in_grid;
    let (start, most) = (contacts.len(), if is_grid { MOST_CELLS } else { MOST_OF_COMPOSITE });
    let mut late_groups = HashSet::new();
    // The order decides which are found first, so it must not be that of their slots.
    let [a, b] = a.in_order(b);
    a.for_each_leaf_pair(b, Vec3::ZERO, |leaves @ [a, b]| {
        if contacts.len() - start < MOST_OF_GRID {
            contacts.extend(contact_of(leaves, pressed));
        } else if !late_groups.contains(&a.group().max(b.group()))
            && let Some(contact) = contact_of(leaves, pressed)
        {
            late_groups.insert(contact.key.group);
            contacts.push(contact);
        }
        if contacts.len() - start < most {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    });
}

/// Lists the hitboxes that have reached the limit on cells. The contacts of one pair follow each other.
pub(super) fn find_cut_off(contacts: &[BodyContact], store: &Store, found: &mut Vec<Slot>) {
    if contacts.len() < MOST_CELLS || store.kinds().with_leaves.is_empty() {
        return;
    }
    let pairs = contacts.chunk_by(|a, b| a.slots() == b.slots());
    for pair in pairs.filter(|pair| pair.len() >= MOST_CELLS && pair[0].blocking.is_none()) {
        found.extend(
            pair[0].slots().into_iter().filter(|&slot| !store.body(slot).role().is_in_grid),
        );
    }
}
