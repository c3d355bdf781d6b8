//! Pairs the boxes of one band.

use std::ops::ControlFlow;

use glam::{Vec4, Vec4Swizzles};

use super::Entry;
use crate::Bounds;

/// The search gives up once it has looked at this many boxes in vain for each that there is.
const MOST_MISSES: usize = 64;

/// Two boxes are a pair if they have a bit for each of four faces, and [`FIRST`].
const ALL_BITS: u32 = 0b11111;

/// Two boxes are paired in the first band that they share, which is the first band of one of them.
const FIRST: u32 = 0b10000;

/// A box, laid out so that one comparison tests it on both the axes that it is not sorted by.
#[derive(Clone, Copy)]
struct Candidate {
    /// Its two low faces, and its two high faces negated.
    faces: Vec4,
    /// Its faces along the band.
    start: f32,
    end: f32,
    index: u32,
    /// [`FIRST`] in its first band, and else zero.
    first: u32,
}

/// The search of some whole bands.
#[derive(Default)]
pub(super) struct Scan {
    band: Vec<Candidate>,
    /// Those beyond `count` are left over.
    pairs: Vec<[u32; 2]>,
    count: usize,
}

impl Scan {
    pub(super) fn pairs(&self) -> &[[u32; 2]] {
        &self.pairs[..self.count]
    }

    /// Finds the pairs, unless there are more than there is `room` for. The axes are those along the bands, across them, and
    /// the third.
    pub(super) fn run<'a>(
        &mut self,
        bands: impl Iterator<Item = &'a [Entry]>,
        boxes: &[Bounds],
        axes: [usize; 3],
        room: usize,
    ) -> ControlFlow<()> {
        // The room for a burst is given back.
        if self.pairs.len() > 4 * std::mem::take(&mut self.count) + 4096 {
            self.pairs = Vec::new();
        }
        let (mut count, mut looked_at, mut most_misses) = (0, 0, 0);
        for band in bands {
            self.read(band, boxes, axes);
            most_misses += MOST_MISSES * band.len();
            for (place, own) in self.band.iter().enumerate() {
                let rest = &self.band[place + 1..];
                if self.pairs.len() < count + rest.len() {
                    self.pairs.resize(count + count / 8 + rest.len(), [0; 2]);
                }
                looked_at += own.pair_with(rest, &mut self.pairs, &mut count);
                if count > room || looked_at > most_misses + 4 * count {
                    return ControlFlow::Break(());
                }
            }
        }
        self.count = count;
        ControlFlow::Continue(())
    }

    fn read(&mut self, band: &[Entry], boxes: &[Bounds], [along, across, third]: [usize; 3]) {
        self.band.clear();
        self.band.extend(band.iter().map(move |&Entry { index, is_first, .. }| {
            let Bounds { min, max } = &boxes[index as usize];
            let (min, max): (&[f32; 3], &[f32; 3]) = (min.as_ref(), max.as_ref());
            Candidate {
                faces: Vec4::new(min[across], min[third], -max[across], -max[third]),
                start: min[along],
                end: max[along],
                index,
                first: if is_first { FIRST } else { 0 },
            }
        }));
    }
}

impl Candidate {
    /// Writes its pairs with some `later` boxes, from `count` on. Returns how many boxes it has looked at.
    #[inline(always)]
    fn pair_with(&self, later: &[Self], pairs: &mut [[u32; 2]], count: &mut usize) -> usize {
        let (limits, Self { end, index, first, .. }) = (-self.faces.zwxy(), *self);
        for (looked_at, other) in later.iter().enumerate() {
            if other.start > end {
                return looked_at;
            }
            // Each is written and only a pair is kept, since a branch here could not be predicted. The quotient is 1 for a pair.
            pairs[*count] = [index, other.index];
            let bits = other.faces.cmple(limits).bitmask() | other.first | first;
            *count += ((bits + 1) / (ALL_BITS + 1)) as usize;
        }
        later.len()
    }
}
