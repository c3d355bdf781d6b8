//! Takes the pairs of a crowd from the list that it was separated by, so that they are not searched for twice.

use std::ops::ControlFlow;

use bevy::math::Vec3A;
use hitbox_core::buffers::recycle;
use hitbox_tree::Layers;

use crate::{
    step::separate::NearPairs,
    store::{Slot, SlotSet, Store},
};

/// The list is used if it has this many bodies for each other one in the dynamic tree. Those search one by one.
const KNOWN_PER_OTHER: usize = 2;

/// The bodies that have moved and ended within their regions. The list has all their pairs with each other.
#[derive(Default)]
pub(super) struct Known {
    slots: SlotSet,
    /// By place in the list: the corners of the box that the tree holds. Any other body has corners that touch nothing.
    boxes: Vec<([Vec3A; 2], Layers, Slot)>,
}

impl Known {
    /// Returns whether they are enough to be worth it.
    pub(super) fn find(&mut self, near: &NearPairs, store: &Store) -> bool {
        let are_enough = |count: usize| {
            count > 0 && count >= KNOWN_PER_OTHER * store.dynamic_tree().len().saturating_sub(count)
        };
        self.slots.clear();
        recycle(&mut self.boxes);
        if !are_enough(near.slots.len()) {
            return false;
        }
        self.boxes.extend(near.slots.iter().zip(&near.regions).map(|(&slot, region)| {
            let body = store.body(slot);
            let ([min, max], layers) = (body.tree_corners(), body.layers_for_tree());
            let is_within =
                (Vec3A::from(region.min).cmple(min) & max.cmple(region.max.into())).all();
            let is_known =
                is_within && store.unsearched().contains(slot) && self.slots.insert(slot);
            (if is_known { [min, max] } else { [Vec3A::NAN; 2] }, layers, slot)
        }));
        are_enough(self.slots.len())
    }

    /// Adds the pairs within the dynamic tree in which anything has changed. It breaks off if there would be more than `limit`.
    pub(super) fn add_pairs(
        &self,
        near: &NearPairs,
        store: &Store,
        all: &mut Vec<[Slot; 2]>,
        limit: usize,
    ) -> ControlFlow<()> {
        for pair in &near.pairs {
            let [([min, max], layers, a), ([others_min, others_max], others_layers, b)] =
                pair.map(|it| self.boxes[it as usize]);
            if (min.cmple(others_max) & others_min.cmple(max)).all() && layers.meets(others_layers)
            {
                all.push([a, b]);
            }
        }
        for slot in store.in_dynamic_tree().without(&self.slots) {
            let (_, bounds, layers) = store.body(slot).tree_entry();
            let is_new = |&other: &Slot| {
                (self.slots.contains(other)
                    || slot < other && store.unsearched().contains_either([slot, other]))
                    && layers.meets(store.body(other).layers_for_tree())
            };
            all.extend(
                store
                    .dynamic_tree()
                    .query(bounds)
                    .on_layers(layers.filters)
                    .filter(is_new)
                    .map(|other| [slot, other]),
            );
            if all.len() > limit {
                break;
            }
        }
        if all.len() > limit { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}
