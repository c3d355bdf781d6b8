//! The two ways to divide a group of boxes in a top-down build.

use std::{mem, ops::Range};

use glam::{Vec3, Vec3A};

use super::node::{Entry, WIDTH};
use crate::Bounds;

/// The number of candidate planes, plus one, that the surface-area heuristic weighs.
const BINS: usize = 16;

/// The most buckets that a sort counts into. More would fall out of the cache.
const MOST_BUCKETS: usize = 1024;

/// What a build moves about in place of a whole entry.
#[derive(Clone, Copy, Debug)]
pub(super) struct Point {
    pub(super) center: [f32; 3],
    /// The entry's position in the build's list.
    pub(super) index: u32,
}

impl Point {
    #[inline]
    pub(super) fn new(index: usize, bounds: &Bounds) -> Self {
        Self { center: bounds.center().to_array(), index: index as u32 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Split {
    /// Equal shares: quick, and it fills the nodes.
    Median,
    /// The binned surface-area heuristic: slower, and it follows gaps and sizes.
    SurfaceArea,
}

impl Split {
    /// How many entries one lane should lead to, in a node above `count` of them.
    pub(super) fn lane_capacity(self, count: usize) -> usize {
        // Uneven splits need spare lanes, or they would spill into nearly empty nodes.
        let fanout = match self {
            Self::Median => WIDTH,
            Self::SurfaceArea => WIDTH - 2,
        };
        let mut capacity = WIDTH;
        while capacity * fanout < count {
            capacity *= fanout;
        }
        capacity
    }
}

/// A run of a build's points, and what is known of it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Group {
    pub(super) start: usize,
    pub(super) len: usize,
    /// The axis that the points are sorted along, and an upper bound on their spread on the others.
    sorted: Option<(usize, f32)>,
}

impl Group {
    pub(super) fn new(len: usize) -> Self {
        Self { start: 0, len, sorted: None }
    }

    pub(super) fn range(&self) -> Range<usize> {
        self.start..self.start + self.len
    }

    fn split_at(self, len: usize) -> [Self; 2] {
        [Self { len, ..self }, Self { start: self.start + len, len: self.len - len, ..self }]
    }
}

/// The points of a build, and room to sort them.
#[derive(Clone, Debug, Default)]
pub(super) struct Points {
    pub(super) all: Vec<Point>,
    spare: Vec<(Point, u32)>,
    buckets: Vec<u32>,
}

impl Points {
    pub(super) fn memory(&self) -> usize {
        size_of::<Point>() * self.all.capacity()
            + size_of::<(Point, u32)>() * self.spare.capacity()
            + size_of::<u32>() * self.buckets.capacity()
    }

    /// Divides a group of more than `capacity` points in two.
    pub(super) fn divide(
        &mut self,
        split: Split,
        mut group: Group,
        entries: &[Entry],
        capacity: usize,
    ) -> [Group; 2] {
        let points = &mut self.all[group.range()];
        if split == Split::SurfaceArea
            && let Some(len) = by_surface_area(points, entries)
        {
            return Group { sorted: None, ..group }.split_at(len);
        }
        // Another cut along the sorted axis is free. Take it unless that leaves slivers, which a
        // group can afford more while it is still to be cut several times.
        let shares = group.len.div_ceil(capacity);
        let slack = if shares > 2 { 2.5 } else { 1.3 };
        let is_worth_keeping = |(axis, across): (usize, f32)| {
            across <= slack * (points[points.len() - 1].center[axis] - points[0].center[axis])
        };
        if !group.sorted.is_some_and(is_worth_keeping) {
            group.sorted = Some(self.sort(group));
        }
        let len = (group.len as u64 * (shares / 2) as u64 / shares as u64) as usize;
        group.split_at(len.next_multiple_of(WIDTH))
    }

    /// Sorts a group along its longest axis, well enough to cut it anywhere: by counting into
    /// buckets, in O(n) with no unpredictable branch, or exactly if they fill too unevenly.
    fn sort(&mut self, group: Group) -> (usize, f32) {
        let points = &mut self.all[group.range()];
        let spread = Spread::of(points);
        let buckets = points.len().min(MOST_BUCKETS);
        self.buckets.clear();
        self.buckets.resize(buckets, 0);
        let bucket_of = spread.buckets(buckets);
        let counts = self.buckets.as_mut_slice();
        self.spare.clear();
        self.spare.extend(points.iter().map(|point| {
            let bucket = bucket_of(point);
            counts[bucket] += 1;
            (*point, bucket as u32)
        }));
        let crowded = (WIDTH / 2 + 2 + points.len() / 32) as u32;
        if counts.iter().fold(false, |any, &count| any | (count > crowded)) {
            spread.sort(points);
        } else {
            counts.iter_mut().fold(0, |start, count| start + mem::replace(count, start));
            for &(point, bucket) in &self.spare {
                let next = &mut counts[bucket as usize];
                points[*next as usize] = point;
                *next += 1;
            }
        }
        (spread.axis, spread.across)
    }
}

/// How far points are spread along the axis on which that is furthest, and across it.
pub(super) struct Spread {
    axis: usize,
    start: f32,
    length: f32,
    across: f32,
}

impl Spread {
    pub(super) fn of(points: &[Point]) -> Self {
        let (min, max) = points.iter().fold((Vec3A::MAX, Vec3A::MIN), |(min, max), point| {
            let center = Vec3A::from_array(point.center);
            (min.min(center), max.max(center))
        });
        let mut lengths = Vec3::from(max - min);
        let axis = lengths.max_position();
        let length = mem::take(&mut lengths[axis]);
        Self { axis, start: min[axis], length, across: lengths.max_element() }
    }

    pub(super) fn sort(&self, points: &mut [Point]) {
        points.sort_unstable_by(|a, b| a.center[self.axis].total_cmp(&b.center[self.axis]));
    }

    /// Says which of `count` equal stretches of the axis a point is in.
    #[inline]
    fn buckets(&self, count: usize) -> impl Fn(&Point) -> usize + use<> {
        // Adding 2²³ leaves a small number's whole part in the low bits, at half the cost of `as`.
        const SHIFT: f32 = (1 << 23) as f32;
        let (axis, start, scale) = (self.axis % 3, self.start, (count - 1) as f32 / self.length);
        move |point| {
            let shifted = (point.center[axis] - start) * scale + SHIFT;
            (shifted.to_bits().wrapping_sub(SHIFT.to_bits()) as usize).min(count - 1)
        }
    }
}

/// Sorts the points into bins, and divides between the two bins where the sum of area times nodes
/// needed is least. Returns nothing if all fall into one bin.
fn by_surface_area(points: &mut [Point], entries: &[Entry]) -> Option<usize> {
    type Bin = (Bounds, usize);
    let bin_of = Spread::of(points).buckets(BINS);
    let join = |a: Bin, b: Bin| (a.0.union(&b.0), a.1 + b.1);
    let cost = |(bounds, count): Bin| f64::from(bounds.area()) * count.div_ceil(WIDTH) as f64;

    let mut bins = [(Bounds::EMPTY, 0); BINS];
    for point in &*points {
        let bin = &mut bins[bin_of(point)];
        *bin = join(*bin, (entries[point.index as usize].bounds, 1));
    }
    let mut above = bins;
    for bin in (0..BINS - 1).rev() {
        above[bin] = join(above[bin], above[bin + 1]);
    }
    let mut below = (Bounds::EMPTY, 0);
    let (plane, ..) = (1..BINS)
        .filter_map(|plane| {
            below = join(below, bins[plane - 1]);
            let above = above[plane];
            (below.1 > 0 && above.1 > 0)
                .then(|| (plane, cost(below) + cost(above), below.1.abs_diff(above.1)))
        })
        .min_by(|a, b| a.1.total_cmp(&b.1).then(a.2.cmp(&b.2)))?;

    let mut count = 0;
    for i in 0..points.len() {
        let is_below = bin_of(&points[i]) < plane;
        points.swap(count, i);
        count += usize::from(is_below);
    }
    Some(count)
}
