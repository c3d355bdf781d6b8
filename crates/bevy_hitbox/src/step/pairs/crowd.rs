//! Leaves the pairs within a crowd to the list that it was separated by, so that they are not searched for twice.

use std::ops::ControlFlow;

use bevy::math::Vec3A;

use crate::{
    step::separate::NearPairs,
    store::{Slot, SlotSet, Store},
};

/// The list is used if it has this many bodies for each other one in the dynamic tree. Those search one by one.
const LISTED_PER_OTHER: usize = 2;

/// Finds the bodies that have moved and ended within their regions, unless they are too few to be worth it. The list has all their
/// pairs with each other.
pub(super) fn find_listed(near: &NearPairs, store: &Store, listed: &mut SlotSet) {
    let are_enough =
        |count: usize| count >= LISTED_PER_OTHER * store.dynamic_tree().len().saturating_sub(count);
    if !are_enough(near.slots.len()) {
        return;
    }
    listed.clone_from(&near.set);
    listed.intersect_with(store.unsearched());
    for (&slot, region) in near.slots.iter().zip(&near.regions) {
        let [min, max] = store.body(slot).padded_corners();
        if !(Vec3A::from(region.min).cmple(min) & max.cmple(region.max.into())).all() {
            listed.remove(slot);
        }
    }
    if !are_enough(listed.len()) {
        listed.clear();
    }
}

/// Adds the other pairs within the dynamic tree in which anything has changed. It breaks off if there would be more than `limit`.
pub(super) fn add_other_pairs(
    listed: &SlotSet,
    store: &Store,
    all: &mut Vec<[Slot; 2]>,
    limit: usize,
) -> ControlFlow<()> {
    for slot in store.in_dynamic_tree().without(listed) {
        let (_, bounds, layers) = store.body(slot).tree_entry();
        let is_new = |&other: &Slot| {
            (listed.contains(other)
                || slot < other && store.unsearched().contains_either([slot, other]))
                && layers.meets(store.body(other).layers_for_tree())
        };
        let others = store.dynamic_tree().query(bounds).on_layers(layers.filters);
        all.extend(others.filter(is_new).map(|other| [slot, other]));
        if all.len() > limit {
            return ControlFlow::Break(());
        }
    }
    ControlFlow::Continue(())
}
