//! A set of slots, with a bit for each.

use std::ops::Range;

use fixedbitset::FixedBitSet;

use super::Slot;

/// It grows as needed, knows its size, and lists its slots in order.
#[derive(Default)]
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

    /// For a tight loop that inserts slots below `end`.
    #[inline(always)]
    pub(super) fn inserter(&mut self, end: usize) -> Inserter<'_> {
        if end > self.bits.len() {
            self.make_room(end as Slot);
        }
        Inserter { words: self.bits.as_mut_slice(), len: &mut self.len }
    }

    /// Returns whether the slot was there.
    #[inline]
    pub(crate) fn remove(&mut self, slot: Slot) -> bool {
        let was_there = !self.is_empty() && self.contains(slot);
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

    pub(crate) fn clone_from(&mut self, other: &Self) {
        self.bits.clone_from(&other.bits);
        self.len = other.len;
    }

    pub(crate) fn union_with(&mut self, other: &Self) {
        self.len += other.len - self.count_in(other);
        self.bits.union_with(&other.bits);
    }

    pub(crate) fn intersect_with(&mut self, other: &Self) {
        self.len = self.count_in(other);
        self.bits.intersect_with(&other.bits);
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = Slot> {
        let span = self.span();
        slots_in(span.start, self.words()[span].iter().copied())
    }

    /// The slots that are in `other` too.
    pub(crate) fn and(&self, other: &Self) -> impl Iterator<Item = Slot> {
        let (first, words) = self.words_with(other);
        slots_in(first, words)
    }

    /// The number of those.
    pub(crate) fn count_in(&self, other: &Self) -> usize {
        let words = self.words_with(other).1;
        words.filter(|&word| word != 0).map(|word| word.count_ones() as usize).sum()
    }

    /// The words of the slots that are in both, and the place of the first.
    fn words_with(&self, other: &Self) -> (usize, impl Iterator<Item = usize>) {
        let span = if other.is_empty() { 0..0 } else { self.span() };
        let others = other.words().get(span.start..).unwrap_or_default();
        (span.start, self.words()[span].iter().zip(others).map(|(own, others)| own & others))
    }

    /// The slots that are not in `other`.
    pub(crate) fn without(&self, other: &Self) -> impl Iterator<Item = Slot> {
        self.select([other], |[other]| !other)
    }

    /// The slots whose membership of `others` passes a test, which is given a word of each set at a
    /// time.
    pub(crate) fn select<const N: usize>(
        &self,
        others: [&Self; N],
        test: impl Fn([usize; N]) -> usize,
    ) -> impl Iterator<Item = Slot> {
        let (others, span) = (others.map(Self::words), self.span());
        let words = self.words()[span.clone()].iter().zip(span.clone());
        slots_in(
            span.start,
            words.map(move |(own, index)| {
                own & test(others.map(|words| words.get(index).copied().unwrap_or(0)))
            }),
        )
    }

    /// The places of its words, less the long empty runs at both ends. A few movers in a large level have such runs.
    fn span(&self) -> Range<usize> {
        let (runs, rest) = self.words().as_chunks::<16>();
        let is_empty = |run: &&[usize; 16]| run.iter().fold(0, |all, word| all | word) == 0;
        let before = runs.iter().take_while(is_empty).count();
        let after = runs[before..].iter().rev().take_while(|it| rest.is_empty() && is_empty(it));
        16 * before..self.words().len() - 16 * after.count()
    }

    fn words(&self) -> &[usize] {
        if self.is_empty() { &[] } else { self.bits.as_slice() }
    }
}

pub(super) struct Inserter<'a> {
    words: &'a mut [usize],
    len: &'a mut usize,
}

impl Inserter<'_> {
    #[inline(always)]
    pub(super) fn insert(&mut self, slot: Slot) {
        let (word, bit) = (&mut self.words[(slot / usize::BITS) as usize], slot % usize::BITS);
        *self.len += !*word >> bit & 1;
        *word |= 1 << bit;
    }
}

#[inline(always)]
fn slots_in(skipped: usize, words: impl Iterator<Item = usize>) -> impl Iterator<Item = Slot> {
    let (mut words, mut word, mut first) = ((skipped..).zip(words), 0, 0);
    std::iter::from_fn(
        #[inline(always)]
        move || {
            while word == 0 {
                let (index, next) = words.next()?;
                (word, first) = (next, index as Slot * usize::BITS);
            }
            let bit = word.trailing_zeros();
            word &= word - 1;
            Some(first + bit)
        },
    )
}

impl Extend<Slot> for SlotSet {
    fn extend<I: IntoIterator<Item = Slot>>(&mut self, slots: I) {
        slots.into_iter().for_each(|slot| _ = self.insert(slot));
    }
}
