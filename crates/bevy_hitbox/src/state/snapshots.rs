//! A snapshot of each body that is in a contact, which all its contacts share. A leaf has one for each
//! contact, which is replaced when its composite changes.

use std::{borrow::Cow, hint::black_box};

use bevy::ecs::entity::{EntityMapper, MapEntities};
use hitbox_core::{
    buffers::push_sparingly,
    shape::{BodyId, Outline},
};

use super::snapshot::{Snapshot, Traits, intended_of};
use crate::{
    Bounds,
    store::{Body, Slot, SlotSet, Sparse, Store},
};

/// A snapshot's position in [`Snapshots`].
pub(crate) type Row = u32;

const NO_ROW: Row = Row::MAX;

#[derive(Default)]
pub(crate) struct Snapshots {
    /// Apart from the rest, since these are all that most steps write.
    bounds: Vec<Bounds>,
    traits: Vec<Traits>,
    /// By row, for the few that have them.
    intended: Sparse<Bounds>,
    outlines: Sparse<Outline>,
    /// The number of contacts that use each row.
    users: Vec<u32>,
    free: Vec<Row>,
    /// The row that follows each body, and the slots that have one.
    by_slot: Vec<Row>,
    followed: SlotSet,
    /// The rows that have been taken of leaves.
    of_leaves: SlotSet,
}

/// A clone is for a restore, after which slots mean nothing.
impl Clone for Snapshots {
    fn clone(&self) -> Self {
        Self {
            bounds: self.bounds.clone(),
            traits: self.traits.clone(),
            intended: self.intended.clone(),
            outlines: self.outlines.clone(),
            users: self.users.clone(),
            free: self.free.clone(),
            ..Self::default()
        }
    }
}

impl Snapshots {
    /// The row that follows a body, or `NO_ROW`.
    #[inline(always)]
    fn row_of(&self, slot: Slot) -> Row {
        self.by_slot.get(slot as usize).copied().unwrap_or(NO_ROW)
    }

    /// Whether a row is of a body, and will show it as it is now.
    #[inline(always)]
    pub(crate) fn is_of(&self, row: Row, id: BodyId, store: &Store) -> bool {
        if !id.is_leaf() {
            return self.row_of(id.slot) == row;
        }
        self.of_leaves.contains(row)
            && self.traits[row as usize].id == id
            && !store.dirty().changed.contains(id.slot)
            && !store.dirty().edited.contains(id.slot)
    }

    /// Adds a user to a body's row.
    pub(crate) fn acquire(&mut self, body: Body) -> Row {
        let mut row = if body.id().is_leaf() { NO_ROW } else { self.row_of(body.slot) };
        if row == NO_ROW {
            let shape = body.shape();
            if let Some(vacant) = self.free.pop() {
                row = vacant;
                self.bounds[row as usize] = shape.bounds;
                self.traits[row as usize] = Traits::of(body);
            } else {
                row = self.users.len() as Row;
                push_sparingly(&mut self.bounds, shape.bounds);
                push_sparingly(&mut self.traits, Traits::of(body));
                self.users.push(0);
            }
            self.intended.set(row, intended_of(body));
            self.outlines.set(row, shape.outline.map(Cow::into_owned));
            self.of_leaves.set(row, body.id().is_leaf());
            if !body.id().is_leaf() {
                self.by_slot.resize(self.by_slot.len().max(body.slot as usize + 1), NO_ROW);
                self.by_slot[body.slot as usize] = row;
                self.followed.insert(body.slot);
            }
        }
        self.users[row as usize] += 1;
        row
    }

    pub(crate) fn release(&mut self, row: Row) {
        self.users[row as usize] -= 1;
        if self.users[row as usize] == 0 {
            self.free.push(row);
            self.intended.remove(row);
            self.outlines.remove(row);
            let slot = self.traits[row as usize].id.slot;
            if self.row_of(slot) == row {
                self.let_go(slot);
            }
        }
    }

    /// Leaves the row of a slot as it is from now on, for the contacts that still use it.
    pub(crate) fn let_go(&mut self, slot: Slot) {
        if self.followed.remove(slot) {
            self.by_slot[slot as usize] = NO_ROW;
        }
    }

    pub(super) fn let_all_go(&mut self) {
        self.by_slot.clear();
        self.followed.clear();
        self.of_leaves.clear();
    }

    /// Updates the snapshots of the bodies that have changed. Those with a new role have been let go.
    pub(crate) fn refresh(&mut self, store: &Store) {
        let any_is_pushed = !store.pushed().is_empty() || !self.intended.keys().is_empty();
        for slot in store.dirty().changed.and(&self.followed) {
            let (body, row) = (store.body(slot), self.by_slot[slot as usize]);
            self.bounds[row as usize] = body.bounds();
            if any_is_pushed {
                self.intended.set(row, intended_of(body));
            }
        }
        for slot in store.dirty().altered.and(&self.followed) {
            let (body, row) = (store.body(slot), self.by_slot[slot as usize]);
            self.traits[row as usize].label = body.label();
            self.outlines.set(row, body.stored_outline().cloned());
        }
    }

    #[inline(always)]
    pub(crate) fn get(&self, row: Row) -> Snapshot<'_> {
        Snapshot {
            bounds: self.bounds[row as usize],
            traits: &self.traits[row as usize],
            intended: self.intended.get(row),
            outline: self.outlines.get(row),
        }
    }

    /// Reads a little of some rows, so that their cache misses overlap.
    pub(crate) fn preload(&self, rows: impl IntoIterator<Item = Row>) {
        black_box(
            rows.into_iter()
                .fold(0, |all, row| all ^ self.get(row).prefetch() ^ self.users[row as usize]),
        );
    }
}

impl MapEntities for Snapshots {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        for (traits, _) in self.traits.iter_mut().zip(&self.users).filter(|(_, users)| **users > 0)
        {
            traits.map_entities(mapper);
        }
    }
}
