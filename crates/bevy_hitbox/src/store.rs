//! The bodies, and all that is kept in step with them. It knows no stage of a step.
//!
//! A body is a plain hitbox, a part of a compound, or a grid's cells of one class. It is a slot in some columns. What
//! every step reads is in dense ones, and what few bodies have in sparse ones. It is convex, or else has
//! [`leaves`] that are.

mod body;
mod boxes;
mod drift;
mod grids;
pub(crate) mod hierarchy;
pub(crate) mod history;
mod hitboxes;
mod kinds;
mod leaves;
mod piles;
mod role;
mod slot_set;
mod sparse;
mod swings;
mod trees;
mod validate;

use std::{hint::black_box, mem, sync::Arc};

use bevy::{ecs::entity::EntityHashMap, prelude::*};
use hitbox_core::{
    buffers::{push_sparingly, set_bits},
    shape::{BodyId, Outline, Placed},
};
use smallvec::SmallVec;

use crate::{Solid, frame::Figure, grid::Cells};
use boxes::Boxes;
use drift::Drifts;
use grids::GridSlots;
use hierarchy::Hierarchy;
use history::History;
use kinds::Kinds;
use trees::Trees;

pub(crate) use body::{Body, Label, Piece, Precedence};
pub(crate) use drift::Surroundings;
pub(crate) use grids::Layout;
pub(crate) use leaves::LeafSearches;
pub(crate) use piles::Piles;
pub(crate) use role::{Role, Touched, Walker};
pub(crate) use slot_set::SlotSet;
pub(crate) use sparse::Sparse;
pub(crate) use swings::{Poses, Turning};

/// A body's position in the columns, and its id in its tree.
pub(crate) type Slot = u32;

/// A slot that no body has.
const NO_SLOT: Slot = Slot::MAX;

#[derive(Default)]
pub(crate) struct Store {
    boxes: Boxes,
    roles: Vec<Role>,
    /// The index of each role's entity, for the keys of contacts.
    entity_indices: Vec<u32>,
    outlines: Sparse<Outline>,
    /// For the parts of compounds.
    pieces: Sparse<Piece>,
    /// For the bodies of grids, which are listed by entity too.
    cells: Sparse<Cells>,
    grids: EntityHashMap<GridSlots>,
    /// For the bodies of entities with `Conveyor`.
    conveyors: Sparse<Vec3>,
    /// For those of entities with `Ignores`.
    ignored: Sparse<SmallVec<[Entity; 1]>>,
    /// For the first parts of dynamic solids.
    walkers: Sparse<Walker>,
    /// For the first parts of the platforms whose hitboxes turn.
    orientations: Sparse<Mat3>,
    /// For the one-ways whose sides are turned, by an `Up` or with their grid.
    side_turns: Sparse<Mat3>,
    /// The length of this step, in the timesteps that a conveyor's distance is for.
    pub(crate) belt_scale: f32,
    /// For those of hitboxes with `SweptRotation`, and with `HitsLeft`.
    turnings: Sparse<Turning>,
    hits_left: Sparse<u32>,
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
    drifts: Drifts,
    /// Those that the last search for pairs found piled up.
    pub(crate) piles: Piles,
}

/// What has happened since the last step ended.
#[derive(Default)]
pub(crate) struct Dirty {
    /// The slots that were filled, emptied or changed. Looking at any other would change nothing.
    pub(crate) changed: SlotSet,
    /// Those of them that were filled, emptied or given a new role.
    pub(crate) recast: SlotSet,
    /// Those of which more than the position has changed: the role, the outline or the size.
    pub(crate) altered: SlotSet,
    /// The bodies of grids whose cells were edited. What is near those has changed, and they have not.
    pub(crate) edited: SlotSet,
    /// Those that begin a new flight in this step, and so lose their old contacts.
    pub(crate) launched: SlotSet,
    /// Whether a grid has changed its size, and so the numbers of its cells.
    pub(crate) has_resized_grid: bool,
    /// Whether the state has to be brought up to date, even if no body has changed.
    is_state_stale: bool,
}

impl Store {
    /// Whether any body is no upright box. It only skips work.
    #[inline]
    pub(crate) fn has_outlines(&self) -> bool {
        !self.outlines.keys().is_empty() || !self.kinds.with_shaped_tiles.is_empty()
    }

    #[inline]
    pub(crate) fn body(&self, slot: Slot) -> Body<'_> {
        Body { store: self, slot, leaf: BodyId::WHOLE }
    }

    /// The body in a slot, unless that is empty.
    pub(crate) fn get(&self, slot: Slot) -> Option<Body<'_>> {
        let role = self.roles.get(slot as usize)?;
        (!role.is_vacant()).then(|| self.body(slot))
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
        let may_convey = !self.kinds.conveying.is_empty() && !self.kinds.dynamic.is_empty();
        self.dirty.changed.is_empty() && !self.dirty.is_state_stale && !may_convey
    }

    /// Adds a body with a finite figure. It enters its tree at the next [`flush`](Self::flush).
    pub(crate) fn add(&mut self, role: Role, piece: Piece, (placed, outline): Figure) -> Slot {
        let slot = self.free.pop().unwrap_or(self.slot_count() as Slot);
        if slot as usize == self.slot_count() {
            self.boxes.grow();
            push_sparingly(&mut self.roles, Role::VACANT);
            self.entity_indices.push(0);
        }
        self.boxes.set(slot, placed);
        self.entity_indices[slot as usize] = role.entity.index_u32();
        self.outlines.set(slot, outline);
        self.set_piece(slot, piece);
        self.set_role(slot, role);
        slot
    }

    pub(crate) fn remove(&mut self, slot: Slot) {
        self.set_role(slot, Role::VACANT);
        self.boxes.set_scale(slot, None);
        self.outlines.remove(slot);
        self.pieces.remove(slot);
        self.cells.remove(slot);
        self.conveyors.remove(slot);
        self.ignored.remove(slot);
        self.orientations.remove(slot);
        self.side_turns.remove(slot);
        self.turnings.remove(slot);
        self.hits_left.remove(slot);
        self.free.push(slot);
    }

    fn set_piece(&mut self, slot: Slot, piece: Piece) {
        if self.body(slot).piece() != piece {
            self.pieces.set(slot, (piece != Piece::WHOLE).then_some(piece));
            self.dirty.altered.insert(slot);
        }
    }

    fn set_role(&mut self, slot: Slot, role: Role) {
        let old = mem::replace(&mut self.roles[slot as usize], role);
        if old == role {
            return;
        }
        self.kinds.refile(slot, &old, &role);
        if !role.has_history() {
            self.continuous.remove(slot);
        }
        if role.solid != Some(Solid::Dynamic) {
            self.walkers.remove(slot);
        }
        self.dirty.changed.insert(slot);
        self.dirty.recast.insert(slot);
        self.dirty.altered.insert(slot);
        self.trees.refile(slot, &old, &role);
    }

    /// Gives a body a finite figure.
    #[inline(always)]
    pub(crate) fn set_figure(&mut self, slot: Slot, (placed, outline): Figure) {
        let is_resized = self.boxes.extent(slot) != [placed.low, placed.high].map(Vec3A::from);
        if is_resized || self.outlines.get(slot) != outline.as_ref() {
            self.outlines.set(slot, outline);
            self.dirty.altered.insert(slot);
            self.touch(slot);
        }
        self.boxes.set_scale(slot, None);
        if self.boxes.set(slot, placed) {
            self.touch(slot);
        }
    }

    /// Says that while its entity keeps this scale, a body only follows that one's translation.
    pub(crate) fn set_rigid(&mut self, slot: Slot, scale: Vec3) {
        self.boxes.set_scale(slot, Some(scale));
    }

    /// Moves the bodies in some of up to 64 `rows`, if they are rigid. Returns the other rows.
    #[inline]
    pub(crate) fn translate(
        &mut self,
        rows: u64,
        entities: &[Entity],
        transforms: &[Transform],
    ) -> u64 {
        let (slots, transforms) = (&self.slots[..], &transforms[..entities.len()]);
        let slot = |entity: Entity| *slots.get(entity.index_u32() as usize).unwrap_or(&NO_SLOT);
        let all = set_bits(rows).map(|row| (row, slot(entities[row]), &transforms[row]));
        self.boxes.translate(all, self.trees.moved_mut())
    }

    /// Has a body count as changed, and as moved in its tree, from the next flush.
    #[inline(always)]
    pub(crate) fn touch(&mut self, slot: Slot) {
        self.trees.moved_mut().insert(slot);
    }

    /// Moves a body on the step's behalf, and remembers where the game had put it.
    #[inline]
    pub(crate) fn push(&mut self, slot: Slot, to: Placed) {
        self.note_push(slot);
        self.boxes.set(slot, to);
    }

    #[inline(always)]
    fn note_push(&mut self, slot: Slot) {
        self.intended.insert_if_missing(slot, || self.boxes.position(slot));
        self.touch(slot);
    }

    /// Reads a little of some bodies. Their cache misses then overlap, which they cannot in the long,
    /// branching code that follows.
    #[inline]
    pub(crate) fn preload(&self, slots: impl IntoIterator<Item = Slot>) {
        black_box(slots.into_iter().fold(0, |all, slot| {
            let role = &self.roles[slot as usize];
            all ^ self.prefetch(slot) ^ role.entity.index_u32() ^ u32::from(role.has_parent)
        }));
    }

    /// The same, without their roles.
    #[inline]
    pub(crate) fn preload_boxes(&self, slots: &[Slot]) {
        black_box(slots.iter().fold(0, |all, &slot| all ^ self.prefetch(slot)));
    }

    #[inline(always)]
    fn prefetch(&self, slot: Slot) -> u32 {
        self.boxes.prefetch(slot) ^ self.entity_indices[slot as usize]
    }

    /// The bodies that this step has pushed, in no set order.
    pub(crate) fn pushed(&self) -> &[Slot] {
        self.intended.keys()
    }

    /// Forgets what was dirty. The next step looks again at what this one pushed, and at the
    /// `restless`.
    pub(crate) fn end_step(&mut self, restless: impl IntoIterator<Item = Slot>) {
        self.drifts.bodies.clear();
        self.dirty.changed.clear();
        self.dirty.recast.clear();
        self.dirty.edited.clear();
        self.dirty.launched.clear();
        self.dirty.altered.clear();
        (self.dirty.is_state_stale, self.dirty.has_resized_grid) = (false, false);
        let mut moved = self.trees.moved_mut().inserter(self.roles.len());
        self.intended.keys().iter().for_each(|&slot| moved.insert(slot));
        restless.into_iter().for_each(|slot| moved.insert(slot));
        self.intended.clear();
    }
}
