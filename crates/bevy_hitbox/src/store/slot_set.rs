//! A set of slots, with a bit for each.

use fixedbitset::FixedBitSet;

use super::Slot;

/// It grows as needed, knows its size, and lists its slots in order.
#[derive(Clone, Default)]
pub(crate) struct SlotSet {
    bits: FixedBitSet,
    len: usize,
}

impl SlotSet {
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.len == 0
    }

    #[inline(always)]
    pub(crate) fn contains(&self, slot: Slot) -> bool {
        self.bits.contains(slot as usize)
    }

    #[inline(always)]
    pub(crate) fn contains_either(&self, [a, b]: [Slot; 2]) -> bool {
        self.contains(a) | self.contains(b)
    }

    /// Returns whether the slot is new.
    #[inline(always)]
    pub(crate) fn insert(&mut self, slot: Slot) -> bool {
        if slot as usize >= self.bits.len() {
            self.make_room(slot);
        }
        let is_new = !self.bits.put(slot as usize);
        self.len += usize::from(is_new);
        is_new
    }

    #[cold]
    fn make_room(&mut self, slot: Slot) {
        self.bits.grow((slot as usize + 1).next_power_of_two());
    }

    /// Returns whether the slot was there.
    #[inline]
    pub(crate) fn remove(&mut self, slot: Slot) -> bool {
        let was_there = self.contains(slot);
        if was_there {
            self.bits.remove(slot as usize);
            self.len -= 1;
        }
        was_there
    }

    #[inline]
    pub(crate) fn set(&mut self, slot: Slot, is_member: bool) {
        _ = if is_member { self.insert(slot) } else { self.remove(slot) };
    }

    pub(crate) fn clear(&mut self) {
        if !self.is_empty() {
            self.bits.clear();
            self.len = 0;
        }
    }

    pub(crate) fn union_with(&mut self, other: &Self) {
        self.bits.union_with(&other.bits);
        self.len = self.bits.count_ones(..);
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = Slot> {
        slots_in(self.words().iter().copied())
    }

    /// The slots that are in `other` too.
    pub(crate) fn and(&self, other: &Self) -> impl Iterator<Item = Slot> {
        slots_in(self.words().iter().zip(other.words()).map(|(own, others)| own & others))
    }

    /// The slots that are not in `other`.
    pub(crate) fn without(&self, other: &Self) -> impl Iterator<Item = Slot> {
        let others = other.words().iter().chain(std::iter::repeat(&0));
        slots_in(self.words().iter().zip(others).map(|(own, others)| own & !others))
    }

    fn words(&self) -> &[usize] {
        if self.is_empty() { &[] } else { self.bits.as_slice() }
    }
}

fn slots_in(words: impl Iterator<Item = usize>) -> impl Iterator<Item = Slot> {
    words.zip((0..).step_by(usize::BITS as usize)).flat_map(|(mut word, first): (_, Slot)| {
        std::iter::from_fn(move || {
            let bit = (word != 0).then_some(word.trailing_zeros())?;
            word &= word - 1;
            Some(first + bit)
        })
    })
}

impl Extend<Slot> for SlotSet {
    fn extend<I: IntoIterator<Item = Slot>>(&mut self, slots: I) {
        slots.into_iter().for_each(|slot| _ = self.insert(slot));
    }
}
