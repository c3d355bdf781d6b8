//! From the caller's id to an object's place in the tree.

use foldhash::HashMap;

use super::node::Place;
use crate::Bounds;

/// Ids below this are looked up by index. Raising it lets one high id cost more than 16 MiB.
const TABLE_LIMIT: u32 = 1 << 22;

/// A position that no record has.
const VACANT: u32 = u32::MAX;

/// What the tree knows of an object besides its lane.
#[derive(Clone, Copy, Debug)]
pub(super) struct Record {
    /// It is empty if the object has no padding.
    pub(super) padded: Bounds,
    pub(super) place: Place,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Ids {
    table: Vec<u32>,
    hashed: HashMap<u32, u32>,
    records: Vec<Record>,
    free: Vec<u32>,
}

impl Ids {
    pub(super) fn len(&self) -> usize {
        self.records.len() - self.free.len()
    }

    #[inline]
    fn position(&self, id: u32) -> usize {
        match self.table.get(id as usize) {
            Some(&position) => position as usize,
            None => self.hashed_position(id) as usize,
        }
    }

    #[inline(never)]
    fn hashed_position(&self, id: u32) -> u32 {
        self.hashed.get(&id).copied().unwrap_or(VACANT)
    }

    #[inline]
    pub(super) fn get(&self, id: u32) -> Option<&Record> {
        self.records.get(self.position(id))
    }

    #[inline]
    pub(super) fn get_mut(&mut self, id: u32) -> Option<&mut Record> {
        let position = self.position(id);
        self.records.get_mut(position)
    }

    /// Replaces the record of an id that is there.
    #[inline]
    pub(super) fn set(&mut self, id: u32, record: Record) {
        let position = self.position(id);
        self.records[position] = record;
    }

    pub(super) fn clear(&mut self) {
        self.table.clear();
        self.hashed.clear();
        self.records.clear();
        self.free.clear();
    }

    /// Every record, and some leftovers.
    pub(super) fn records_mut(&mut self) -> impl Iterator<Item = &mut Record> {
        self.records.iter_mut()
    }

    pub(super) fn reserve(&mut self, more: usize) {
        self.records.reserve(more.saturating_sub(self.free.len()));
    }

    /// Adds an id that is not there yet.
    #[inline]
    pub(super) fn insert(&mut self, id: u32, record: Record) {
        let position = self.free.pop().unwrap_or(self.records.len() as u32);
        match self.records.get_mut(position as usize) {
            Some(reused) => *reused = record,
            None => self.records.push(record),
        }
        if id < TABLE_LIMIT {
            if self.table.len() <= id as usize {
                self.table.resize((id as usize + 1).next_power_of_two(), VACANT);
            }
            self.table[id as usize] = position;
        } else {
            self.hashed.insert(id, position);
        }
    }

    pub(super) fn remove(&mut self, id: u32) -> Option<Record> {
        let record = *self.get(id)?;
        let position = match self.table.get_mut(id as usize) {
            Some(position) => std::mem::replace(position, VACANT),
            None => self.hashed.remove(&id)?,
        };
        self.free.push(position);
        Some(record)
    }

    pub(super) fn memory(&self) -> usize {
        size_of::<u32>()
            * (self.table.capacity() + self.free.capacity() + 2 * self.hashed.capacity())
            + size_of::<Record>() * self.records.capacity()
    }
}
