//! The bodies, and all that is kept in step with them. It knows no stage of a step.
//!
//! A body is one box: a plain hitbox, a part of a compound, or merged cells of a grid. It is a slot
//! in some columns. What every step reads is in dense ones, and what few bodies have in sparse ones.

mod body;
pub(crate) mod frame;
pub(crate) mod hierarchy;
pub(crate) mod history;
mod hitboxes;
pub(crate) mod parent_chain;
mod piles;
mod role;
mod slot_set;
mod sparse;
mod trees;
mod validate;

use std::{mem, sync::Arc};

use bevy::prelude::*;

use crate::{
    Solid,
    geometry::{placed::Placed, shape::Outline},
};
pub(crate) use body::{Body, Piece, Precedence};
use frame::Figure;
use hierarchy::Hierarchy;
use history::History;
pub(crate) use piles::Piles;
pub(crate) use role::{Role, Walker};
pub(crate) use slot_set::SlotSet;
pub(crate) use sparse::Sparse;
use trees::Trees;

/// A body's position in the columns, and its id in its tree.
pub(crate) type Slot = u32;

/// A slot that no body has.
const NO_SLOT: Slot = Slot::MAX;

#[derive(Default)]
pub(crate) struct Store {
    boxes: Vec<Placed>,
    roles: Vec<Role>,
    outlines: Sparse<Outline>,
    /// For the parts of compounds, and the blocks of grids.
    pieces: Sparse<Piece>,
    /// For the first parts of dynamic solids.
    walkers: Sparse<Walker>,
    /// For the bodies that this step has pushed: where the game had put them.
    intended: Sparse<Vec3>,
    free: Vec<Slot>,
    /// Each hitbox's first part, by entity index. No component holds a slot, so no clone or saved
    /// scene can have a stale one.
    slots: Vec<Slot>,
    kinds: Kinds,
    dirty: Dirty,
    trees: Trees,
    pub(crate) hierarchy: Hierarchy,
    history: Arc<History>,
    /// The bodies whose entry in `history` holds: they were there then, and have not jumped since.
    continuous: SlotSet,
    /// Those that the last search for pairs found piled up.
    pub(crate) piles: Piles,
}

/// The bodies by their roles.
#[derive(Default)]
pub(crate) struct Kinds {
    pub(crate) fixed: SlotSet,
    pub(crate) kinematic: SlotSet,
    pub(crate) dynamic: SlotSet,
    pub(crate) swept: SlotSet,
    pub(crate) with_history: SlotSet,
    pub(crate) with_parent: SlotSet,
}

/// What has happened since the last step ended.
#[derive(Default)]
pub(crate) struct Dirty {
    /// The slots that were filled, emptied or changed. Looking at any other would change nothing.
    pub(crate) changed: SlotSet,
    /// Those of them that were filled, emptied or given a new role.
    pub(crate) recast: SlotSet,
    /// Whether restored contacts have to be gone through, even if no body is left.
    is_restored: bool,
}

impl Store {
    #[inline]
    pub(crate) fn body(&self, slot: Slot) -> Body<'_> {
        Body { store: self, slot }
    }

    /// The body in a slot, unless that is empty.
    pub(crate) fn get(&self, slot: Slot) -> Option<Body<'_>> {
        let role = self.roles.get(slot as usize)?;
        (role.entity != Entity::PLACEHOLDER).then(|| self.body(slot))
    }

    pub(crate) fn bodies(&self) -> impl Iterator<Item = Body<'_>> {
        (0..self.slot_count() as Slot).filter_map(|slot| self.get(slot))
    }

    /// One more than the highest slot.
    pub(crate) fn slot_count(&self) -> usize {
        self.roles.len()
    }

    pub(crate) fn kinds(&self) -> &Kinds {
        &self.kinds
    }

    pub(crate) fn dirty(&self) -> &Dirty {
        &self.dirty
    }

    /// Whether a step would find nothing to do.
    pub(crate) fn is_idle(&self) -> bool {
        self.dirty.changed.is_empty() && !self.dirty.is_restored
    }

    /// Adds a body with a finite figure. It enters its tree at the next [`flush`](Self::flush).
    pub(crate) fn add(&mut self, role: Role, piece: Piece, (placed, outline): Figure) -> Slot {
        let slot = self.free.pop().unwrap_or(self.slot_count() as Slot);
        if slot as usize == self.slot_count() {
            self.boxes.push(placed);
            self.roles.push(Role::VACANT);
        }
        self.boxes[slot as usize] = placed;
        self.outlines.set(slot, outline);
        self.set_piece(slot, piece);
        self.set_role(slot, role);
        slot
    }

    pub(crate) fn remove(&mut self, slot: Slot) {
        self.set_role(slot, Role::VACANT);
        self.outlines.remove(slot);
        self.pieces.remove(slot);
        self.free.push(slot);
    }

    fn set_piece(&mut self, slot: Slot, piece: Piece) {
        self.pieces.set(slot, (piece != Piece::WHOLE).then_some(piece));
    }

    fn set_role(&mut self, slot: Slot, role: Role) {
        let old = mem::replace(&mut self.roles[slot as usize], role);
        if old == role {
            return;
        }
        let Kinds { fixed, kinematic, dynamic, swept, with_history, with_parent } = &mut self.kinds;
        fixed.set(slot, role.solid == Some(Solid::Static));
        kinematic.set(slot, role.solid == Some(Solid::Kinematic));
        dynamic.set(slot, role.solid == Some(Solid::Dynamic));
        swept.set(slot, role.swept);
        with_history.set(slot, role.has_history());
        with_parent.set(slot, role.has_parent);
        if !role.has_history() {
            self.continuous.remove(slot);
        }
        if role.solid != Some(Solid::Dynamic) {
            self.walkers.remove(slot);
        }
        self.dirty.changed.insert(slot);
        self.dirty.recast.insert(slot);
        self.trees.refile(slot, &old, &role);
    }

    /// Gives a body a finite figure.
    #[inline(always)]
    pub(crate) fn set_figure(&mut self, slot: Slot, (placed, outline): Figure) {
        if self.boxes[slot as usize] != placed || self.outlines.get(slot) != outline.as_ref() {
            self.boxes[slot as usize] = placed;
            self.outlines.set(slot, outline);
            self.touch(slot);
        }
    }

    /// Has the next step look at a body as if it had moved.
    #[inline(always)]
    pub(crate) fn touch(&mut self, slot: Slot) {
        self.dirty.changed.insert(slot);
        self.trees.note_move(slot);
    }

    /// Moves a body on the step's behalf, and remembers where the game had put it.
    #[inline]
    pub(crate) fn push(&mut self, slot: Slot, to: Placed) {
        let from = mem::replace(&mut self.boxes[slot as usize], to);
        if self.intended.get(slot).is_none() {
            self.intended.insert(slot, from.position);
        }
        self.touch(slot);
    }

    /// The bodies that this step has pushed, in no set order.
    pub(crate) fn pushed(&self) -> &[Slot] {
        self.intended.keys()
    }

    /// Forgets what was dirty. The next step looks again at what this one pushed, and at the
    /// `restless`.
    pub(crate) fn end_step(&mut self, restless: impl IntoIterator<Item = Slot>) {
        self.dirty.changed.clear();
        self.dirty.recast.clear();
        self.dirty.is_restored = false;
        let mut intended = mem::take(&mut self.intended);
        intended.keys().iter().copied().chain(restless).for_each(|slot| self.touch(slot));
        intended.clear();
        self.intended = intended;
    }
}
