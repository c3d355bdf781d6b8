//! Pairs the boxes of one band, looking at four at a time.

use std::ops::ControlFlow;

use glam::Vec4;

use super::Entry;
use crate::{Bounds, buffers::set_bits};

const LANES: usize = 4;

/// The search gives up once it has looked at this many boxes in vain for each that there is.
const MOST_MISSES: usize = 64;

/// The faces of a band's boxes, a list for each. A list ends in NaNs, which touch nothing.
#[derive(Default)]
pub(super) struct Scan {
    starts: Vec<f32>,
    /// The low and the high face across the bands, and then on the third axis.
    sides: [Vec<f32>; 4],
    /// The low face across the bands, or NaN if this is not the box's first band.
    lows_if_first: Vec<f32>,
}

impl Scan {
    /// Adds the pairs of some whole bands, unless there are more than there is `room` for. The axes are those along the bands,
    /// across them, and the third.
    pub(super) fn run<'a>(
        &mut self,
        bands: impl Iterator<Item = &'a [Entry]>,
        boxes: &[Bounds],
        axes: [usize; 3],
        room: usize,
        pairs: &mut Vec<[u32; 2]>,
    ) -> ControlFlow<()> {
        let (mut looked_at, mut most_misses) = (0, 0);
        for band in bands {
            self.read(band, boxes, axes);
            most_misses += MOST_MISSES * band.len();
            for (place, own) in band.iter().enumerate() {
                let end = boxes[own.index as usize].max[axes[0]];
                looked_at += self.pair(place, end, own.is_first, |other| {
                    pairs.push([own.index, band[other].index])
                });
                if pairs.len() > room || looked_at > most_misses + 4 * pairs.len() {
                    return ControlFlow::Break(());
                }
            }
        }
        ControlFlow::Continue(())
    }

    fn read(&mut self, band: &[Entry], boxes: &[Bounds], [along, across, third]: [usize; 3]) {
        let Self { starts, sides: [a, b, c, d], lows_if_first } = self;
        let [starts, a, b, c, d, lows_if_first] = [starts, a, b, c, d, lows_if_first].map(|list| {
            list.resize(band.len() + LANES, 0.0);
            list[band.len()..].fill(f32::NAN);
            &mut list[..band.len()]
        });
        for (place, entry) in band.iter().enumerate() {
            let Bounds { min, max } = &boxes[entry.index as usize];
            let (min, max): (&[f32; 3], &[f32; 3]) = (min.as_ref(), max.as_ref());
            (starts[place], a[place], b[place]) = (min[along], min[across], max[across]);
            (c[place], d[place]) = (min[third], max[third]);
            lows_if_first[place] = if entry.is_first { min[across] } else { f32::NAN };
        }
    }

    /// Calls `found` with the place of each later box that touches the one at a place, and returns how many it has looked at.
    #[inline(always)]
    fn pair(&self, place: usize, end: f32, is_first: bool, mut found: impl FnMut(usize)) -> usize {
        let count = self.starts.len();
        let [lows, highs, backs, fronts] = self.sides.each_ref().map(|list| &list[..count]);
        let [low, high, back, front] =
            [lows, highs, backs, fronts].map(|list| Vec4::splat(list[place]));
        // Two boxes are paired in the first band that they share.
        let lows = if is_first { lows } else { &self.lows_if_first[..count] };
        let mut first = place + 1;
        loop {
            // The hits are gathered as bits, so that none is a branch.
            let (mut hits, mut next, mut goes_on) = (0, first, true);
            while goes_on && next - first < u64::BITS as usize {
                let four = |list: &[f32]| Vec4::from_slice(&list[next..next + LANES]);
                let are_in_reach = four(&self.starts).cmple(Vec4::splat(end));
                let are_beside = four(lows).cmple(high) & low.cmple(four(highs));
                let touch =
                    are_in_reach & are_beside & four(backs).cmple(front) & back.cmple(four(fronts));
                hits |= u64::from(touch.bitmask()) << (next - first);
                (next, goes_on) = (next + LANES, are_in_reach.all());
            }
            set_bits(hits).for_each(|bit| found(first + bit));
            if !goes_on {
                return next - place - LANES;
            }
            first = next;
        }
    }
}
