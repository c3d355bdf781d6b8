//! Changes to an object that stays in the tree, and the marks that remember them.

use super::{
    ROOT, Tree,
    edit::check_bounds,
    node::{Place, lanes},
};
use crate::{Bounds, Layers, TreeError};

/// An object that would stretch its node past this multiple of the node's built area is inserted
/// anew instead. Lower means more reinsertions; higher lets one traveller spoil a branch.
pub(super) const STRETCH_LIMIT: f32 = 2.5;

impl Tree {
    #[inline]
    pub(crate) fn set_bounds(&mut self, id: u32, bounds: Bounds) -> Result<bool, TreeError> {
        check_bounds(id, &bounds)?;
        let place = self.ids.place(id).ok_or(TreeError::UnknownId(id))?;
        let escaped = !self.ids.padded(id).contains(&bounds);
        self.write_lane(place, &bounds);
        self.mark_changed(place);
        if escaped {
            let padded = self.padding.around(&bounds);
            self.ids.set_padded(id, padded);
            self.is_tight = false;
            self.make_room(place, &padded);
        }
        Ok(escaped)
    }

    /// Changes an object's layers.
    ///
    /// # Errors
    /// If the id is unknown.
    pub fn set_layers(&mut self, id: u32, layers: Layers) -> Result<(), TreeError> {
        let place = self.ids.place(id).ok_or(TreeError::UnknownId(id))?;
        self.mark_changed(place);
        self.node_mut(place.node()).layers[place.lane()] = layers;
        self.refit_above(place.node());
        Ok(())
    }

    /// Forgets which objects were inserted, moved or given new layers. See [`Pairs::changed`](crate::Pairs::changed).
    pub fn clear_changes(&mut self) {
        self.clear_changes_below(ROOT);
    }

    fn clear_changes_below(&mut self, index: u32) {
        let node = self.node_mut(index);
        for lane in lanes(std::mem::take(&mut node.changed) & node.branches) {
            self.clear_changes_below(self.node(index).children[lane]);
        }
    }

    /// Marks the path to the root, up to the first node that is marked already.
    #[inline]
    fn mark_changed(&mut self, mut place: Place) {
        loop {
            let node = self.node_mut(place.node());
            let known = node.changed != 0;
            node.changed |= 1 << place.lane();
            match node.parent {
                Some(parent) if !known => place = parent,
                _ => return,
            }
        }
    }

    /// Grows the boxes above an object until one contains its new padded box.
    fn make_room(&mut self, object: Place, padded: &Bounds) {
        let mut index = object.node();
        while let Some(place) = self.node(index).parent {
            let bounds = self.node(place.node()).bounds(place.lane());
            if bounds.contains(padded) {
                return;
            }
            let grown = bounds.union(padded);
            if index == object.node() && grown.area() > STRETCH_LIMIT * self.node(index).built_area
            {
                let entry = self.unlink(object);
                return self.link(&entry);
            }
            self.node_mut(place.node()).set_bounds(place.lane(), &grown);
            self.disturb(index);
            index = place.node();
        }
    }

    /// Tells upkeep to look at this node.
    #[inline]
    pub(super) fn disturb(&mut self, mut index: u32) {
        while !std::mem::replace(&mut self.node_mut(index).disturbed, true) {
            let Some(parent) = self.node(index).parent else { return };
            index = parent.node();
        }
    }

    /// Makes the lanes on the path from a node to the root as tight as they can be.
    pub(super) fn refit_above(&mut self, mut index: u32) {
        while let Some(place) = self.node(index).parent {
            let entry = self.summarize(index);
            self.attach(place, &entry);
            index = place.node();
        }
    }
}
