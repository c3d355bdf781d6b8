//! Keeps a step bounded when there are more pairs than [`HitboxTrees::pair_limit`].
//!
//! A hitbox is crowded if it has more than its share of the limit. Those that are crowded by each
//! other are left out, and only if that is not enough all that are crowded. So the rest of the world
//! goes on, even a large body on many tiles. Finding them takes O(limit).
//!
//! [`HitboxTrees::pair_limit`]: crate::HitboxTrees::pair_limit

use bevy::prelude::*;

use fixedbitset::FixedBitSet;
use hitbox_tree::Tree;

use super::Step;
use crate::{
    bodies::{Bodies, slots},
    body::Slot,
};

impl Step {
    /// Leaves out piled hitboxes, and searches the rest.
    pub(super) fn search_around_piles(&mut self, bodies: &mut Bodies, limit: usize) {
        let share = limit / bodies.dynamic_tree.len().max(1);
        let is_crowded = |slot: Slot, trees: &[&Tree], counts: &dyn Fn(Slot) -> bool| {
            let (bounds, filters) = (bodies[slot].tree_bounds(), bodies[slot].role.layers.filters);
            let near = trees.iter().flat_map(|tree| tree.query(bounds).on_layers(filters));
            near.filter(|&other| other != slot && counts(other)).nth(share).is_some()
        };
        let crowded = bodies.mobile().filter(|&slot| is_crowded(slot, &bodies.both(), &|_| true));
        let crowded = FixedBitSet::from_iter(crowded.map(|slot| slot as usize));
        let (heaped, others): (Vec<_>, Vec<_>) = slots(&crowded).partition(|&slot| {
            is_crowded(slot, &[&bodies.dynamic_tree], &|other| crowded.contains(other as usize))
        });
        for piled in [heaped, others] {
            for &slot in &piled {
                bodies.for_parts(bodies.first(slot), Bodies::leave_out);
            }
            piled.first().into_iter().for_each(|&slot| self.warn_of_pile_up(bodies, slot, limit));
            if self.search(bodies, limit).is_continue() {
                break;
            }
        }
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
