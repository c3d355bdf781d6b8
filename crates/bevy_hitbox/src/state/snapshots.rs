//! A snapshot of each body that is in a contact, which all its contacts share.

use std::ops::Index;

use bevy::ecs::entity::{EntityMapper, MapEntities};

use super::snapshot::Snapshot;
use crate::store::{Body, Slot, SlotSet, Store};

/// A snapshot's position in [`Snapshots`].
pub(crate) type Row = u32;

const NO_ROW: Row = Row::MAX;

#[derive(Default)]
pub(crate) struct Snapshots {
    rows: Vec<Snapshot>,
    /// The number of contacts that use each row.
    users: Vec<u32>,
    free: Vec<Row>,
    /// The row that follows each body, and the slots that have one.
    by_slot: Vec<Row>,
    followed: SlotSet,
}

/// A clone is for a restore, after which slots mean nothing.
impl Clone for Snapshots {
    fn clone(&self) -> Self {
        let (rows, users, free) = (self.rows.clone(), self.users.clone(), self.free.clone());
        Self { rows, users, free, ..Self::default() }
    }
}

impl Snapshots {
    /// The row that follows a body. It is none of a contact's if there is no such.
    #[inline(always)]
    pub(crate) fn row_of(&self, slot: Slot) -> Row {
        self.by_slot.get(slot as usize).copied().unwrap_or(NO_ROW)
    }

    /// Adds a user to a body's row.
    pub(crate) fn acquire(&mut self, body: Body) -> Row {
        let mut row = self.row_of(body.slot);
        if row == NO_ROW {
            row = self.free.pop().unwrap_or(self.rows.len() as Row);
            match self.rows.get_mut(row as usize) {
                Some(vacant) => *vacant = Snapshot::of(body),
                None => self.rows.push(Snapshot::of(body)),
            }
            self.users.resize(self.rows.len(), 0);
            self.by_slot.resize(self.by_slot.len().max(body.slot as usize + 1), NO_ROW);
            self.by_slot[body.slot as usize] = row;
            self.followed.insert(body.slot);
        }
        self.users[row as usize] += 1;
        row
    }

    pub(crate) fn release(&mut self, row: Row) {
        self.users[row as usize] -= 1;
        if self.users[row as usize] == 0 {
            self.free.push(row);
            let slot = self[row].slot;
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
    }

    /// Takes the changed bodies anew.
    pub(crate) fn refresh(&mut self, store: &Store) {
        store.dirty().changed.and(&self.followed).for_each(|slot| {
            self.rows[self.by_slot[slot as usize] as usize] = Snapshot::of(store.body(slot));
        });
    }
}

impl Index<Row> for Snapshots {
    type Output = Snapshot;

    #[inline]
    fn index(&self, row: Row) -> &Snapshot {
        &self.rows[row as usize]
    }
}

impl MapEntities for Snapshots {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        for (snapshot, _) in self.rows.iter_mut().zip(&self.users).filter(|(_, users)| **users > 0)
        {
            snapshot.map_entities(mapper);
        }
    }
}
