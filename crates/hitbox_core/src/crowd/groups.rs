//! Lists of items by a small number, side by side in one buffer.

use std::ops::Range;

use crate::buffers::{recycle, resize_for_writing};

/// Items in numbered groups.
pub struct Groups<T> {
    items: Vec<T>,
    /// Where each group starts, and then where the last ends.
    starts: Vec<u32>,
}

impl<T> Default for Groups<T> {
    fn default() -> Self {
        Self { items: Vec::new(), starts: Vec::new() }
    }
}

impl<T: Copy + Default> Groups<T> {
    /// Deals items into `count` groups, in each of which they keep their order.
    #[inline]
    pub fn fill(&mut self, count: usize, all: impl Iterator<Item = (u32, T)> + Clone) {
        recycle(&mut self.starts);
        self.starts.resize(count + 1, 0);
        let next = &mut self.starts[1..];
        all.clone().for_each(|(group, _)| next[group as usize] += 1);
        let mut total = 0;
        next.iter_mut().for_each(|count| total += std::mem::replace(count, total));
        resize_for_writing(&mut self.items, total as usize, T::default());
        let items = &mut self.items[..];
        all.for_each(|(group, item)| {
            items[next[group as usize] as usize] = item;
            next[group as usize] += 1;
        });
    }

    /// Makes `count` groups, of which the first has all the items.
    pub(super) fn set_first(&mut self, count: usize, all: impl Iterator<Item = T>) {
        recycle(&mut self.items);
        self.items.extend(all);
        self.starts.clear();
        self.starts.resize(count + 1, self.items.len() as u32);
        self.starts[0] = 0;
    }

    /// The items of all groups, in their order.
    #[inline]
    pub(super) fn all(&self) -> &[T] {
        &self.items
    }

    /// The items of each of some groups.
    #[inline]
    pub(super) fn range(&self, groups: Range<usize>) -> impl Iterator<Item = &[T]> {
        let (items, starts) = (&self.items[..], &self.starts[groups.start..=groups.end]);
        starts.windows(2).map(move |ends| &items[ends[0] as usize..ends[1] as usize])
    }

    /// The items of one group, to be sorted.
    #[inline]
    pub(super) fn get_mut(&mut self, group: u32) -> &mut [T] {
        let group = group as usize;
        &mut self.items[self.starts[group] as usize..self.starts[group + 1] as usize]
    }

    /// The items of one group.
    #[inline]
    pub fn get(&self, group: u32) -> &[T] {
        let group = group as usize;
        &self.items[self.starts[group] as usize..self.starts[group + 1] as usize]
    }
}
