//! Takes a dynamic solid to the nearest position that is free of immovable ones.
//!
//! For one solid that is the way out along the smallest axis. For many it depends only on the space
//! that they fill together, so tiles have no seams, and a corner is left in one step.
//!
//! The search is best-first. A position that overlaps a solid leads on to the positions flush with
//! each of its faces, never back towards the start. The nearest free position lies beyond one of
//! those faces, so it cannot be missed. A body `r` tiles deep costs O(r²) queries, or O(r³) in 3D.

use std::{cmp::Reverse, collections::BinaryHeap};

use super::{crush::Presses, obstacles::Obstacles};
use crate::{
    Bounds, Side,
    body::Body,
    geometry::{ordered, placed::Placed, rank},
};

/// A search that has tried this many positions gives up, and the body rises straight up instead.
/// It is reached about 140 tiles deep in 2D and 25 voxels deep in 3D.
const MOST_POSITIONS: usize = 1 << 16;

/// Returns where a body ends. If it is caught between two solids, those that it is left in are
/// added to `presses` and ignored by `obstacles`.
pub(super) fn push_out(
    shape: Placed,
    obstacles: &mut Obstacles,
    presses: &mut Presses,
    search: &mut Search,
) -> Placed {
    if !obstacles
        .touching(shape.bounds(), shape)
        .any(|(_, solid)| solid.bounds().overlaps(&shape.bounds()))
    {
        return shape;
    }
    // A body may always go back as far as it came, or a little way. Going further could squirt it
    // out from between two solids, so that is only for one that is not between two.
    let came =
        obstacles.body.previous.map_or(0.0, |(position, _)| position.distance(shape.position));
    let nearby = came.max(shape.half.min_element()) + shape.slack().length();
    let mut free = nearest_free(shape, obstacles, nearby, search);
    if free.is_none() {
        presses.find_vice(&shape, obstacles);
        free = nearest_free(shape, obstacles, f32::INFINITY, search);
    }
    let free = free.unwrap_or_else(|| rise(shape, obstacles));
    // In a gap that fits but for rounding, the static solids at least are kept clear.
    let mut polish = |only_static: bool| {
        search.polish(free, |at| {
            let solids = obstacles
                .touching(at.bounds(), shape)
                .filter(move |(_, solid)| solid.is_static() || !only_static);
            solids.map(|(_, solid)| blocker(solid))
        })
    };
    polish(false).or_else(|| polish(true)).unwrap_or(free)
}

fn nearest_free(
    shape: Placed,
    obstacles: &Obstacles,
    within: f32,
    search: &mut Search,
) -> Option<Placed> {
    search.run(shape, within, |at| {
        first(blockers(obstacles, at, shape).filter(|(bounds, _)| at.is_in(bounds)))
    })
}

/// A solid's box, and the only side by which it can be left if it is a one-way.
pub(crate) type Blocker = (Bounds, Option<Side>);

pub(crate) fn blocker(solid: &Body) -> Blocker {
    (solid.bounds(), solid.role.one_way)
}

fn blockers(obstacles: &Obstacles, at: Placed, start: Placed) -> impl Iterator<Item = Blocker> {
    obstacles.touching(at.bounds(), start).map(|(_, solid)| blocker(solid))
}

/// Any blocker would do, but one chosen by place makes the work, and so the limit, repeatable.
fn first(blockers: impl Iterator<Item = Blocker>) -> Option<Blocker> {
    blockers.min_by_key(|(bounds, _)| rank(bounds))
}

fn rise(mut shape: Placed, obstacles: &Obstacles) -> Placed {
    let start = shape;
    while let Some((bounds, _)) =
        first(blockers(obstacles, shape, start).filter(|(bounds, _)| shape.is_in(bounds)))
    {
        shape.position.y = shape.flush(&bounds, Side::Above);
    }
    shape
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
    pub(crate) fn polish<I: Iterator<Item = Blocker>>(
        &mut self,
        shape: Placed,
        near: impl Fn(Placed) -> I,
    ) -> Option<Placed> {
        let sliver =
            |at: Placed| first(near(at).filter(|(bounds, _)| bounds.overlaps(&at.bounds())));
        self.run(shape, 2.0 * shape.slack().length(), sliver)
    }

    fn run(
        &mut self,
        start: Placed,
        within: f32,
        blocker: impl Fn(Placed) -> Option<Blocker>,
    ) -> Option<Placed> {
        self.waiting.clear();
        let mut shape = start;
        for _ in 0..MOST_POSITIONS {
            let Some((bounds, only_side)) = blocker(shape) else { return Some(shape) };
            for &side in Side::usable(shape.is_rectangle() || bounds.is_rectangle()) {
                let axis = side.axis();
                let goes_back = side.is_beyond(start.position[axis], shape.position[axis]);
                let next = shape.with(axis, shape.flush(&bounds, side));
                let moved = next.position - start.position;
                let distance = moved.as_dvec3().length();
                if !goes_back
                    && only_side.is_none_or(|only| only == side)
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
