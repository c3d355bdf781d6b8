//! From the caller's id to an object's place in the tree.

use foldhash::HashMap;

use super::node::Place;
use crate::Bounds;

/// Ids below this are looked up by index. Raising it lets one high id cost more than 16 MiB.
const TABLE_LIMIT: u32 = 1 << 22;

/// A position that no object has.
const VACANT: u32 = u32::MAX;

#[derive(Clone, Debug, Default)]
pub(super) struct Ids {
    table: Vec<u32>,
    hashed: HashMap<u32, u32>,
    places: Vec<Place>,
    /// The padded boxes, in the order of the places. It ends after the last object that has one, so a tight tree needs none.
    padded: Vec<Bounds>,
    free: Vec<u32>,
}

impl Ids {
    pub(super) fn len(&self) -> usize {
        self.places.len() - self.free.len()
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
    pub(super) fn place(&self, id: u32) -> Option<Place> {
        self.places.get(self.position(id)).copied()
    }

    /// It is empty if the object has no padding.
    #[inline]
    pub(super) fn padded(&self, id: u32) -> Bounds {
        self.padded.get(self.position(id)).copied().unwrap_or(Bounds::EMPTY)
    }

    /// The id must be there.
    #[inline]
    pub(super) fn set_place(&mut self, id: u32, place: Place) {
        let position = self.position(id);
        self.places[position] = place;
    }

    /// The id must be there.
    #[inline]
    pub(super) fn set_padded(&mut self, id: u32, padded: Bounds) {
        let position = self.position(id);
        if position >= self.padded.len() {
            self.padded.resize(self.places.len(), Bounds::EMPTY);
        }
        self.padded[position] = padded;
    }

    pub(super) fn clear(&mut self) {
        self.table.clear();
        self.hashed.clear();
        self.places.clear();
        self.padded.clear();
        self.free.clear();
    }

    pub(super) fn forget_padding(&mut self) {
        self.padded = Vec::new();
    }

    pub(super) fn reserve(&mut self, more: usize) {
        self.places.reserve(more.saturating_sub(self.free.len()));
    }

    /// Adds an id that is not there yet, with no padding and in no lane.
    #[inline]
    pub(super) fn insert(&mut self, id: u32) {
        let position = self.free.pop().unwrap_or(self.places.len() as u32);
        if position as usize == self.places.len() {
            self.places.push(Place::default());
        } else if let Some(padded) = self.padded.get_mut(position as usize) {
            *padded = Bounds::EMPTY;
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

    pub(super) fn remove(&mut self, id: u32) -> Option<Place> {
        let place = self.place(id)?;
        let position = match self.table.get_mut(id as usize) {
            Some(position) => std::mem::replace(position, VACANT),
            None => self.hashed.remove(&id)?,
        };
        self.free.push(position);
        Some(place)
    }

    pub(super) fn memory(&self) -> usize {
        size_of::<u32>()
            * (self.table.capacity() + self.free.capacity() + 2 * self.hashed.capacity())
            + size_of::<Place>() * self.places.capacity()
            + size_of::<Bounds>() * self.padded.capacity()
    }
}
