//! Finds the boxes that touch among many of a like size, with no tree.
//!
//! Space is cut into bands about two boxes wide, and the boxes in each band are sorted along it. Each then has to look only at
//! the next few. That takes time in proportion to the boxes, unless many that do not touch lie behind each other.

mod scan;

use std::{
    iter,
    ops::ControlFlow,
    sync::atomic::{AtomicUsize, Ordering},
};

use glam::Vec3A;

use crate::{
    Bounds,
    bounds::ordered,
    buffers::{bucket_sort_up_to, recycle},
    threads::{Threads, runs, share},
};
use scan::Scan;

/// A band is this many times as wide as the mean box. With less, more boxes lie in two bands. With more, each has more to look at.
const WIDTH: f32 = 2.0;

/// A stretch of a band that is as long as it is wide has this many cells. In a dense crowd, each then has about one box to sort.
const CELLS_PER_WIDTH: f32 = 16.0;

/// A box in one band.
#[derive(Clone, Copy)]
struct Entry {
    /// The number of the cell in which it begins. Cells are numbered band by band.
    cell: u32,
    start: i32,
    index: u32,
    /// Whether this is its first band.
    is_first: bool,
}

/// Buffers that are reused between searches.
#[derive(Default)]
pub struct Bands {
    unsorted: Vec<Entry>,
    entries: Vec<Entry>,
    buckets: Vec<u32>,
    jobs: Vec<Job>,
}

/// The search of a run of bands.
#[derive(Default)]
struct Job {
    scan: Scan,
    has_given_up: bool,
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
        let Some((axes, cells)) = self.sort(boxes) else { return ControlFlow::Break(()) };
        let (length, helpers) = runs(self.entries.len());
        let runs = whole_bands(&self.entries, cells, length);
        self.jobs.resize_with(runs.clone().count(), Job::default);
        let total = AtomicUsize::new(pairs.len());
        share(threads, runs.zip(&mut self.jobs), helpers, |(run, job)| {
            let (bands, room) =
                (whole_bands(run, cells, 1), limit.saturating_sub(total.load(Ordering::Relaxed)));
            job.has_given_up = job.scan.run(bands, boxes, axes, room).is_break();
            total.fetch_add(job.scan.pairs().len(), Ordering::Relaxed);
        });
        if total.into_inner() > limit || self.jobs.iter().any(|job| job.has_given_up) {
            self.jobs.clear();
            return ControlFlow::Break(());
        }
        self.jobs.iter().for_each(|job| pairs.extend_from_slice(job.scan.pairs()));
        ControlFlow::Continue(())
    }

    /// Returns the axes along the bands, across them and the third, and the number of cells in a band. There are none if the
    /// boxes have no usable size.
    fn sort(&mut self, boxes: &[Bounds]) -> Option<([usize; 3], u32)> {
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

        let cell_on = |axis: usize, per_width: f32| {
            let scale = per_width * scale[axis];
            let (least, scale) = (least[axis], if scale.is_normal() { scale } else { 0.0 });
            // The cast saturates, so a band's number and a cell's fit in one `u32`.
            move |at: f32| u32::from(((at - least) * scale) as u16)
        };
        let (cell, band) = (cell_on(along, CELLS_PER_WIDTH), cell_on(across, 1.0));
        let (cells, last_band) = (cell(most[along]) + 1, band(most[across]));
        recycle(&mut self.unsorted);
        for (Bounds { min, max }, index) in boxes.iter().zip(0..) {
            let (min, max): (&[f32; 3], &[f32; 3]) = (min.as_ref(), max.as_ref());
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
        let last_cell = last_band * cells + (cells - 1);
        let Self { unsorted, entries, buckets, .. } = self;
        bucket_sort_up_to(unsorted, entries, buckets, last_cell, |it| it.cell, order);
        Some((axes, cells))
    }
}

/// Cuts sorted entries into runs of whole bands. Each but the last has at least so many entries.
fn whole_bands(
    mut entries: &[Entry],
    cells: u32,
    least: usize,
) -> impl Iterator<Item = &[Entry]> + Clone {
    iter::from_fn(move || {
        let last = entries.get(least - 1).or(entries.last())?;
        let next_band = u64::from(last.cell / cells + 1) * u64::from(cells);
        entries.split_off(..entries.partition_point(|it| u64::from(it.cell) < next_band))
    })
}
