//! The bodies by their roles, as sets that a stage can go through without reading any role.

use super::{Role, SlotSet};
use crate::Solid;

#[derive(Default)]
pub(crate) struct Kinds {
    /// The static solids.
    pub(crate) fixed: SlotSet,
    pub(crate) kinematic: SlotSet,
    pub(crate) dynamic: SlotSet,
    pub(crate) swept: SlotSet,
    pub(crate) with_history: SlotSet,
    pub(crate) with_parent: SlotSet,
    /// The triggers that are their own owners. Two on layers that meet report, unless they are parts
    /// of one hitbox.
    pub(crate) plain: SlotSet,
    /// The level geometry that does not block from all sides: trigger cells and one-ways.
    pub(crate) passable: SlotSet,
}

impl Kinds {
    /// Whether a role belongs in each set, in the order of [`all`](Self::all).
    pub(super) fn of(role: &Role) -> [bool; 8] {
        let is_plain = role.solid.is_none() && role.owner == role.entity && !role.is_in_grid();
        [
            role.solid == Some(Solid::Static),
            role.solid == Some(Solid::Kinematic),
            role.solid == Some(Solid::Dynamic),
            role.swept,
            role.has_history(),
            role.has_parent,
            is_plain && *role != Role::VACANT,
            role.is_level() && (role.solid.is_none() || role.one_way.is_some()),
        ]
    }

    pub(super) fn all(&self) -> [&SlotSet; 8] {
        let Self { fixed, kinematic, dynamic, swept, with_history, with_parent, plain, passable } =
            self;
        [fixed, kinematic, dynamic, swept, with_history, with_parent, plain, passable]
    }

    pub(super) fn all_mut(&mut self) -> [&mut SlotSet; 8] {
        let Self { fixed, kinematic, dynamic, swept, with_history, with_parent, plain, passable } =
            self;
        [fixed, kinematic, dynamic, swept, with_history, with_parent, plain, passable]
    }
}
