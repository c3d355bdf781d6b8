//! Finds the boxes that touch among many of a like size, with no tree.
//!
//! Space is cut into bands about two boxes wide, and the boxes in each band are sorted along it. Each then has to look only at
//! the next few. That takes time in proportion to the boxes, unless many that do not touch lie behind each other.

use std::{
    ops::{ControlFlow, Range},
    sync::atomic::{AtomicUsize, Ordering},
};

use glam::Vec3A;

use crate::{
    Bounds,
    bounds::ordered,
    buffers::{bucket_sort, recycle},
    threads::{Threads, map_into, runs, share},
};

/// A band is this many times as wide as the mean box. With less, more boxes lie in two bands. With more, each has more to look at.
const WIDTH: f32 = 2.0;

/// There are no more bands than this, and no more cells along a band.
const MOST_CELLS: f32 = 65_535.0;

/// The search gives up once it has looked at this many boxes in vain for each that there is.
const MOST_MISSES: usize = 64;

/// A box in one band.
#[derive(Clone, Copy)]
struct Entry {
    /// The number of the cell in which it begins. Cells are numbered band by band.
    cell: u32,
    start: i32,
    index: u32,
    /// Whether this is its first band. Two boxes are paired in the first band that they share.
    is_first: bool,
}

/// Buffers that are reused between searches.
#[derive(Default)]
pub struct Bands {
    unsorted: Vec<Entry>,
    entries: Vec<Entry>,
    buckets: Vec<u32>,
    /// Those of the entries.
    corners: Vec<[Vec3A; 2]>,
    /// The pairs of each run of entries, and whether its search has given up.
    finds: Vec<(Vec<[u32; 2]>, bool)>,
}

/// What the runs of a search share.
struct Search<'a> {
    boxes: &'a [Bounds],
    entries: &'a [Entry],
    corners: &'a [[Vec3A; 2]],
    /// The axis along the bands, and the number of cells in each.
    along: usize,
    cells: u32,
}

impl Bands {
    /// Adds the places of each two boxes that touch to `pairs`. It breaks off if that would be longer than `limit`, or if the
    /// boxes lie too badly for it.
    pub fn find_pairs(
        &mut self,
        boxes: &[Bounds],
        limit: usize,
        pairs: &mut Vec<[u32; 2]>,
        threads: Threads,
    ) -> ControlFlow<()> {
        let Some((along, cells)) = self.sort(boxes) else { return ControlFlow::Break(()) };
        let Self { entries, corners, finds, .. } = self;
        map_into(threads, entries, corners, |entry| {
            let Bounds { min, max } = boxes[entry.index as usize];
            [min.into(), max.into()]
        });

        let (search, (length, helpers)) =
            (Search { boxes, entries, corners, along, cells }, runs(entries.len()));
        finds.resize_with(entries.len().div_ceil(length), Default::default);
        let total = AtomicUsize::new(pairs.len());
        share(threads, finds.iter_mut().enumerate(), helpers, |(run, (found, has_given_up))| {
            recycle(found);
            let room = limit.saturating_sub(total.load(Ordering::Relaxed));
            let places = run * length..entries.len().min((run + 1) * length);
            *has_given_up = search.run(places, room, found).is_break();
            total.fetch_add(found.len(), Ordering::Relaxed);
        });
        if total.into_inner() > limit || finds.iter().any(|it| it.1) {
            finds.clear();
            return ControlFlow::Break(());
        }
        finds.iter().for_each(|(found, _)| pairs.extend(found));
        ControlFlow::Continue(())
    }

    /// Returns the axis along the bands, and the number of cells in each. There is none if the boxes have no usable size.
    fn sort(&mut self, boxes: &[Bounds]) -> Option<(usize, u32)> {
        let (mut least, mut most, mut sizes) = (Vec3A::MAX, Vec3A::MIN, Vec3A::ZERO);
        for Bounds { min, max } in boxes {
            let (min, max) = (Vec3A::from(*min), Vec3A::from(*max));
            (least, most, sizes) = (least.min(min), most.max(min), sizes + (max - min));
        }
        // A rectangle's z has no end, and so no spread.
        let scale = boxes.len() as f32 / (WIDTH * sizes);
        let spread = Vec3A::select(scale.is_finite_mask(), (most - least) * scale, Vec3A::ZERO);
        let mut axes = [0, 1, 2];
        axes.sort_by_key(|&axis| ordered(-spread[axis]));
        let [along, across, _] = axes;
        if !spread.is_finite() || !scale[along].is_normal() {
            return None;
        }

        let cell_on = |axis: usize| {
            let (least, scale) =
                (least[axis], if scale[axis].is_normal() { scale[axis] } else { 0.0 });
            move |at: f32| ((at - least) * scale).min(MOST_CELLS) as u16 as u32
        };
        let (cell, band) = (cell_on(along), cell_on(across));
        let (cells, last_band) = (cell(most[along]) + 1, band(most[across]));
        recycle(&mut self.unsorted);
        for (Bounds { min, max }, index) in boxes.iter().zip(0..) {
            let (first, start, own_cell) =
                (band(min[across]), ordered(min[along]), cell(min[along]));
            for band in first..band(max[across]).min(last_band) + 1 {
                self.unsorted.push(Entry {
                    cell: band * cells + own_cell,
                    start,
                    index,
                    is_first: band == first,
                });
            }
        }
        let order =
            |it: &Entry| u64::from(it.cell) << 32 | u64::from(it.start.cast_unsigned() ^ 1 << 31);
        self.entries.clear();
        bucket_sort(
            std::slice::from_ref(&self.unsorted),
            &mut self.entries,
            &mut self.buckets,
            |it| it.cell,
            order,
        );
        Some((along, cells))
    }
}

impl Search<'_> {
    /// Pairs the entries at some places with those ahead of them, unless that finds more than there is `room` for.
    fn run(
        &self,
        mut places: Range<usize>,
        room: usize,
        pairs: &mut Vec<[u32; 2]>,
    ) -> ControlFlow<()> {
        let (mut looked_at, most_misses) = (0, MOST_MISSES * places.len());
        while !places.is_empty() {
            let next_band =
                u64::from(self.entries[places.start].cell / self.cells + 1) * u64::from(self.cells);
            let rest =
                places.start..self.entries.partition_point(|it| u64::from(it.cell) < next_band);
            let (band, corners, count) =
                (&self.entries[rest.clone()], &self.corners[rest.clone()], places.len());
            places.start = rest.end;
            for (place, (own, &[min, max])) in band.iter().zip(corners).enumerate().take(count) {
                let end = ordered(self.boxes[own.index as usize].max[self.along]);
                let ahead = band[place + 1..].iter().zip(&corners[place + 1..]);
                for (other, &[others_min, others_max]) in ahead.take_while(|it| it.0.start <= end) {
                    if (min.cmple(others_max) & others_min.cmple(max)).all()
                        && own.is_first | other.is_first
                    {
                        pairs.push([own.index, other.index]);
                    }
                    looked_at += 1;
                }
                if pairs.len() > room || looked_at > most_misses + 4 * pairs.len() {
                    return ControlFlow::Break(());
                }
            }
        }
        ControlFlow::Continue(())
    }
}
