//! Keeps a step bounded when there are more pairs than [`HitboxTrees::pair_limit`].
//!
//! The hitboxes with more than their share of the limit are left out, so the rest of the world goes
//! on. Finding them takes O(limit).
//!
//! [`HitboxTrees::pair_limit`]: crate::HitboxTrees::pair_limit

use bevy::prelude::*;

use super::Step;
use crate::{bodies::Bodies, body::Slot};

impl Step {
    pub(super) fn leave_out_piles(&mut self, bodies: &mut Bodies, limit: usize) {
        let share = limit / bodies.dynamic_tree.len().max(1);
        let is_piled = |&slot: &Slot| {
            let (bounds, filters) = (bodies[slot].tree_bounds(), bodies[slot].role.layers.filters);
            let near =
                bodies.both().into_iter().flat_map(|tree| tree.query(bounds).on_layers(filters));
            near.filter(|&other| other != slot).nth(share).is_some()
        };
        let piled = Vec::from_iter(bodies.mobile().filter(is_piled));
        for &slot in &piled {
            bodies.for_parts(bodies.first(slot), Bodies::leave_out);
        }
        piled.first().into_iter().for_each(|&slot| self.warn_of_pile_up(bodies, slot, limit));
    }

    pub(super) fn warn_of_pile_up(&mut self, bodies: &Bodies, example: Slot, limit: usize) {
        if !std::mem::replace(&mut self.has_warned_of_pile_up, true) {
            warn!(
                "Hitboxes are piled up, entity {} at {} among them, and make more than {limit} pairs. \
                 They meet nothing until the pile clears. Spread them out, give them `CollisionLayers` \
                 that ignore each other, or raise `HitboxTrees::pair_limit`.",
                bodies[example].entity,
                bodies[example].shape.center(),
            );
        }
    }
}
