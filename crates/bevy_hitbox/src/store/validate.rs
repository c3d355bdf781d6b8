//! A check of everything that the stages take for granted of the store.

use bevy::prelude::*;
use hitbox_core::shape::Outline;
use hitbox_tree::Tree;

use super::{Body, NO_SLOT, Piece, Slot, Store};

fn require(holds: bool, fault: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(fault.into()) }
}

impl Store {
    /// Returns the first fault that it finds. It holds after a step or a refresh, and takes O(n).
    pub(crate) fn validate(&self) -> Result<(), String> {
        for tree in [self.static_tree(), &**self.dynamic_tree()] as [&Tree; 2] {
            tree.validate().map_err(|fault| fault.to_string())?;
        }
        for body in self.bodies() {
            self.validate_body(body).map_err(|fault| format!("{}: {fault}", body.entity()))?;
        }
        let count = self.bodies().count();
        let filed = self.static_tree().len() + self.dynamic_tree().len() + self.loose().len();
        require(filed == count, "a tree holds a body that is gone")?;
        let listed =
            self.slots.iter().filter_map(|&slot| self.get(slot)).flat_map(Body::parts).count();
        let cells = self.grids.values().flatten().filter(|&&slot| self.is_level(slot)).count();
        require(listed + cells == count, "a part is in no list")?;
        require(count + self.free.len() == self.slot_count(), "a slot is lost or free twice")?;

        let mut roles = (0..).zip(&self.roles);
        let is_filed = |(slot, role): (Slot, _)| self.kinds.is_filed(slot, role);
        require(roles.all(is_filed), "a slot's kinds do not fit its role")?;
        let columns = [
            self.outlines.keys(),
            self.pieces.keys(),
            self.cells.keys(),
            self.conveyors.keys(),
            self.ignored.keys(),
            self.walkers.keys(),
            self.orientations.keys(),
            self.turnings.keys(),
            self.hits_left.keys(),
        ];
        let firsts = self.slots.iter().filter(|&&slot| slot != NO_SLOT);
        let listed = columns.into_iter().flatten().chain(firsts).copied();
        let mut all = listed.chain(self.continuous.iter());
        require(all.all(|slot| self.get(slot).is_some()), "an empty slot is still listed")?;
        require(self.intended.keys().is_empty(), "a push has outlived its step")?;
        require(self.hierarchy.is_linked(), "the hierarchy is out of order")
    }

    fn validate_body(&self, body: Body) -> Result<(), String> {
        let (slot, role) = (body.slot, body.role());
        require(body.bounds().is_finite(), "it is not finite")?;
        require(body.entity_index() == role.entity.index_u32(), "it has another's index")?;

        let is_composite = matches!(self.outlines.get(slot), Some(Outline::Composite(_)));
        require(
            (is_composite || role.is_in_grid) == role.has_leaves,
            "its role does not say whether it has leaves",
        )?;
        require(
            body.cells().is_some() == role.is_in_grid,
            "its role does not say whether it has cells",
        )?;
        let tree: &Tree = if role.is_level() { self.static_tree() } else { self.dynamic_tree() };
        match tree.get(slot) {
            Some(object) => require(
                (slot, object.bounds, object.layers) == body.tree_entry(),
                "its tree has other bounds or layers",
            )?,
            None => require(self.loose().contains(slot), "it is in no tree, and is not loose")?,
        }
        if self.continuous.contains(slot) {
            let place = self.history.places.get(slot);
            let is_own = place.is_some_and(|place| place.entity == role.entity)
                && self.history.positions.get(slot).is_some();
            require(is_own && role.has_history(), "it has another's history")?;
        }

        if role.is_in_grid && role.is_level() {
            return require(body.piece() == Piece::WHOLE, "static cells are in a list");
        }
        let index = body.piece().index;
        let first = self.of(role.entity).ok_or("its entity does not lead to it")?;
        let leads_on = body.next().is_none_or(|next| next.piece().index == index + 1);
        let is_listed = leads_on && (index == 0) == (slot == first.slot);
        require(is_listed && body.first().slot == first.slot, "its parts do not form a list")?;
        require(body.position() == first.position(), "its parts are in different places")?;
        require(first.walker().is_some() == body.is_dynamic(), "it has the wrong walker")?;
        let is_member = self.hierarchy.member(role.entity).is_some();
        require(is_member == role.has_parent, "the hierarchy disagrees on its parent")
    }
}
