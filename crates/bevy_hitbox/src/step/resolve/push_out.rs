//! Takes a dynamic solid to the nearest position that is free of immovable ones.
//!
//! For one solid that is the way out along the smallest axis. For many it depends only on the space
//! that they fill together, so tiles have no seams, and a corner is left in one step.
//!
//! The search is best-first. A position that overlaps a solid leads on to the positions flush with
//! each of its faces, never back towards the start. The nearest free position lies beyond one of
//! those faces, so it cannot be missed. A body `r` tiles deep costs O(r²) queries, or O(r³) in 3D.

use std::{cmp::Reverse, collections::BinaryHeap};

use bevy::prelude::*;

use super::{crush::Presses, obstacles::Obstacles};
use crate::{
    Bounds, Side,
    body::Body,
    geometry::{ordered, placed::Placed, rank},
};

/// A search that has tried this many positions gives up, and the body rises straight up instead.
/// It is reached about 140 tiles deep in 2D and 25 voxels deep in 3D.
const MOST_POSITIONS: usize = 1 << 16;

/// Returns where a body ends, given the box around its parts. If it is caught between two solids,
/// those that it is left in are added to `presses` and ignored by `obstacles`.
pub(super) fn push_out(
    hull: Placed,
    obstacles: &mut Obstacles,
    presses: &mut Presses,
    search: &mut Search,
) -> Placed {
    let start = hull.position;
    let overlaps = |part: &Placed, solid: &Body| part.bounds().overlaps(&solid.bounds());
    if obstacles.blocker(start, start, overlaps).is_none() {
        return hull;
    }
    // A body may always go back as far as it came, or a little way. Going further could squirt it
    // out from between two solids, so that is only for one that is not between two.
    let came = obstacles.bodies[obstacles.first]
        .previous()
        .map_or(0.0, |(position, _)| position.distance(start));
    let nearby = came.max(hull.half().min_element()) + hull.slack().length();
    let mut free = search.run(hull, nearby, |at| obstacles.blocker(at, start, is_in));
    if free.is_none() {
        presses.find_vice(start, obstacles);
        free = search.run(hull, f32::INFINITY, |at| obstacles.blocker(at, start, is_in));
    }
    let free = free.unwrap_or_else(|| rise(hull, obstacles));
    // In a gap that fits but for rounding, the static solids at least are kept clear.
    let mut polish = |only_static: bool| {
        let is_sliver = |part: &Placed, solid: &Body| {
            overlaps(part, solid) && (solid.is_static() || !only_static)
        };
        search.polish(free, |at| obstacles.blocker(at, start, is_sliver))
    };
    polish(false).or_else(|| polish(true)).unwrap_or(free)
}

fn is_in(part: &Placed, solid: &Body) -> bool {
    part.is_in(&solid.bounds())
}

/// A part that is in a solid.
#[derive(Clone, Copy)]
pub(crate) struct Blocker {
    part: Placed,
    solid: Bounds,
    /// The only side by which a one-way can be left.
    only_side: Option<Side>,
}

impl Blocker {
    pub(crate) fn new(part: Placed, solid: &Body) -> Self {
        Self { part, solid: solid.bounds(), only_side: solid.role.one_way }
    }

    /// Any blocker would do, but one chosen by place makes the work, and so the limit, repeatable.
    pub(crate) fn keep_if_less(self, least: &mut Option<Self>) {
        if least.is_none_or(|least| rank(&self.solid) < rank(&least.solid)) {
            *least = Some(self);
        }
    }

    /// The coordinate that takes the part out through a side.
    pub(super) fn flush(&self, side: Side) -> f32 {
        self.part.flush(&self.solid, side)
    }
}

fn rise(mut hull: Placed, obstacles: &Obstacles) -> Placed {
    let start = hull.position;
    while let Some(blocker) = obstacles.blocker(hull.position, start, is_in) {
        hull.position.y = blocker.flush(Side::Above);
    }
    hull
}

/// Sorts by distance, and then as ties are won: along y, x and z, and towards the positive side.
/// The last part is the position's bits.
type Candidate = Reverse<(u64, [i32; 5], [u32; 3])>;

#[derive(Default)]
pub(crate) struct Search {
    waiting: BinaryHeap<Candidate>,
}

impl Search {
    /// Removes overlaps that are mere rounding, if there is room.
    pub(crate) fn polish(
        &mut self,
        shape: Placed,
        sliver: impl Fn(Vec3) -> Option<Blocker>,
    ) -> Option<Placed> {
        self.run(shape, 2.0 * shape.slack().length(), sliver)
    }

    fn run(
        &mut self,
        start: Placed,
        within: f32,
        blocker_at: impl Fn(Vec3) -> Option<Blocker>,
    ) -> Option<Placed> {
        self.waiting.clear();
        let mut shape = start;
        for _ in 0..MOST_POSITIONS {
            let Some(blocker) = blocker_at(shape.position) else { return Some(shape) };
            for &side in Side::usable(shape.is_rectangle() || blocker.solid.is_rectangle()) {
                let axis = side.axis();
                let goes_back = side.is_beyond(start.position[axis], shape.position[axis]);
                let next = shape.with(axis, blocker.flush(side));
                let moved = next.position - start.position;
                let distance = moved.as_dvec3().length();
                if !goes_back
                    && blocker.only_side.is_none_or(|only| only == side)
                    && distance <= within.into()
                    && next.bounds().is_finite()
                {
                    let ties =
                        [-moved.y.abs(), -moved.x.abs(), -moved.y, -moved.x, -moved.z].map(ordered);
                    self.waiting.push(Reverse((
                        distance.to_bits(),
                        ties,
                        next.position.to_array().map(f32::to_bits),
                    )));
                }
            }
            let next = self.waiting.pop()?;
            while self.waiting.peek() == Some(&next) {
                self.waiting.pop();
            }
            shape.position = next.0.2.map(f32::from_bits).into();
        }
        None
    }
}
