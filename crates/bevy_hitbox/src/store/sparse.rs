//! A column that few bodies have a value in.

use hitbox_core::buffers::push_sparingly;

use super::Slot;

const NO_ROW: u32 = u32::MAX;

/// A sparse set: the values lie side by side, and a table by slot leads to them. While it has never
/// held a value, it takes no memory and a look-up reads none.
#[derive(Clone)]
pub(crate) struct Sparse<T> {
    rows: Vec<u32>,
    keys: Vec<Slot>,
    values: Vec<T>,
}

impl<T> Default for Sparse<T> {
    fn default() -> Self {
        Self { rows: Vec::new(), keys: Vec::new(), values: Vec::new() }
    }
}

impl<T> Sparse<T> {
    pub(crate) fn keys(&self) -> &[Slot] {
        &self.keys
    }

    pub(crate) fn values(&self) -> &[T] {
        &self.values
    }

    pub(crate) fn values_mut(&mut self) -> &mut [T] {
        &mut self.values
    }

    #[inline(always)]
    pub(crate) fn get(&self, slot: Slot) -> Option<&T> {
        self.values.get(*self.rows.get(slot as usize)? as usize)
    }

    /// [`get`](Self::get) for a tight loop, which then need not read the two lists' lengths anew.
    #[inline(always)]
    pub(crate) fn reader<'a>(&'a self) -> impl Fn(Slot) -> Option<&'a T> {
        let (rows, values) = (&self.rows[..], &self.values[..]);
        move |slot| values.get(*rows.get(slot as usize)? as usize)
    }

    #[inline(always)]
    pub(crate) fn get_mut(&mut self, slot: Slot) -> Option<&mut T> {
        self.values.get_mut(*self.rows.get(slot as usize)? as usize)
    }

    #[inline(always)]
    pub(crate) fn insert(&mut self, slot: Slot, value: T) {
        if let Some(old) = self.get_mut(slot) {
            *old = value;
        } else {
            self.insert_if_missing(slot, || value);
        }
    }

    #[inline(always)]
    pub(crate) fn insert_if_missing(&mut self, slot: Slot, value: impl FnOnce() -> T) {
        let row = match self.rows.get_mut(slot as usize) {
            Some(row) => row,
            None => new_row(&mut self.rows, slot),
        };
        if *row == NO_ROW {
            *row = self.keys.len() as u32;
            self.keys.push(slot);
            push_sparingly(&mut self.values, value());
        }
    }

    /// Replaces the values of some slots, which must have one.
    #[inline(always)]
    pub(crate) fn update(&mut self, slots: impl Iterator<Item = Slot>, value: impl Fn(Slot) -> T) {
        let (rows, values) = (&self.rows[..], &mut self.values[..]);
        slots.for_each(|slot| values[rows[slot as usize] as usize] = value(slot));
    }

    #[inline(always)]
    pub(crate) fn remove(&mut self, slot: Slot) {
        let Some(&row) = self.rows.get(slot as usize).filter(|&&row| row != NO_ROW) else { return };
        let last = self.keys[self.keys.len() - 1];
        self.rows[last as usize] = row;
        self.rows[slot as usize] = NO_ROW;
        self.keys.swap_remove(row as usize);
        self.values.swap_remove(row as usize);
    }

    #[inline(always)]
    pub(crate) fn set(&mut self, slot: Slot, value: Option<T>) {
        match value {
            Some(value) => self.insert(slot, value),
            None => self.remove(slot),
        }
    }

    /// It takes time in proportion to the values, however many slots there are.
    pub(crate) fn clear(&mut self) {
        if self.keys.len() > self.rows.len() / 8 {
            self.rows.fill(NO_ROW);
        } else {
            self.keys.iter().for_each(|&slot| self.rows[slot as usize] = NO_ROW);
        }
        self.keys.clear();
        self.values.clear();
    }
}

#[cold]
fn new_row(rows: &mut Vec<u32>, slot: Slot) -> &mut u32 {
    rows.resize(slot as usize + 1, NO_ROW);
    &mut rows[slot as usize]
}
