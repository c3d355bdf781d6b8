//! The bodies by their roles, as sets that a stage can go through without reading any role.

use super::{Role, SlotSet};
use crate::Solid;

/// Declares each set with the test of its members' roles.
macro_rules! kinds {
    ($role:ident; $($(#[$doc:meta])* $name:ident: $test:expr,)+) => {
        #[derive(Default)]
        pub(crate) struct Kinds {
            $($(#[$doc])* pub(crate) $name: SlotSet,)+
        }

        impl Kinds {
            /// Moves a slot from the sets of its old role to those of its new one. A vacant slot is in none.
            pub(super) fn refile(&mut self, slot: super::Slot, old: &Role, new: &Role) {
                if let Some($role) = Some(old).filter(|it| !it.is_vacant()) {
                    $(if $test { self.$name.remove(slot); })+
                }
                if let Some($role) = Some(new).filter(|it| !it.is_vacant()) {
                    $(if $test { self.$name.insert(slot); })+
                }
            }

            pub(super) fn is_filed(&self, slot: super::Slot, $role: &Role) -> bool {
                $(self.$name.contains(slot) == $test)&&+
            }
        }
    };
}

kinds! {
    role;
    /// The static solids.
    fixed: role.solid == Some(Solid::Static),
    kinematic: role.solid == Some(Solid::Kinematic),
    dynamic: role.solid == Some(Solid::Dynamic),
    swept: role.swept,
    swinging: role.swings,
    bouncing: role.bounces,
    limited: role.is_limited,
    carrying: role.carries,
    with_footing: role.has_footing,
    tilted: role.is_tilted,
    listing_hits: role.lists_hits,
    with_history: role.has_history(),
    with_parent: role.has_parent,
    dropping: role.drops_through,
    with_leaves: role.has_leaves,
    with_shaped_tiles: role.has_shaped_tiles,
    moving_with_grids: role.moves_with_grid,
    conveying: role.conveys,
    one_way_triggers: role.trigger_side.is_some(),
    /// The convex triggers that are their own owners. Two on layers that meet report, unless they are parts
    /// of one hitbox, or one has `Ignores`.
    plain: role.solid.is_none()
        && role.owner == role.entity
        && !role.has_leaves
        && !role.is_vacant(),
    /// The level geometry that does not block from all sides: trigger cells and one-ways.
    passable: role.is_level() && (role.solid.is_none() || role.one_way.is_some()),
}
