//! Takes a dynamic solid to the nearest position that is free of immovable ones.
//!
//! For one solid that is the way out along the smallest axis. For many it depends only on the space
//! that they fill together, so tiles have no seams, and a corner is left in one step.
//!
//! The search is best-first. A position that overlaps a solid leads on to the positions flush with
//! each of its faces, never back towards the start. The nearest free position lies beyond one of
//! those faces, so it cannot be missed. A body `r` tiles deep costs O(r²) queries, or O(r³) in 3D.

mod shapes;
mod straight;

use std::{cell::Cell, cmp::Reverse, collections::BinaryHeap};

use bevy::prelude::*;
use hitbox_core::{bounds::ordered, shape::placed::Placed};

use super::{
    crush::Presses,
    obstacles::{Blocker, Obstacle, Obstacles},
};
use crate::Side;

/// A search gives up when the positions that it has tried, and the obstacles at each, come to this many. The body
/// then goes [`straight`] out. One of a tile's size gets there 30 tiles deep in 2D, and 7 in 3D.
const MOST_WORK: usize = 1 << 14;

/// Returns where a body ends. If it is caught between two solids, those that it is left in are
/// added to `presses` and ignored by `obstacles`.
pub(crate) fn push_out(
    start: Vec3,
    obstacles: &mut Obstacles,
    presses: &mut Presses,
    search: &mut Search,
) -> Vec3 {
    if obstacles.blocker(start, start, Obstacles::overlaps).is_none() {
        return start;
    }
    // A body may always go back as far as it came, or a little way. Going further could squirt it
    // out from between two solids, so that is only for one that is not between two.
    let hull = obstacles.hull(start);
    let came = obstacles.previous.map_or(0.0, |previous| previous.distance(start));
    let nearby = came.max(hull.half().min_element()) + hull.slack().length();
    let mut free =
        search.run(Ask { hull, origin: start, within: nearby }, obstacles, Obstacles::is_in);
    if free.is_none() {
        presses.add_narrow_gap(start, obstacles);
        free = search.run(
            Ask { hull, origin: start, within: f32::INFINITY },
            obstacles,
            Obstacles::is_in,
        );
    }
    let free = hull.at(free.unwrap_or_else(|| straight::way_out(start, obstacles)));
    let ask = Ask::for_rounding(free, start);
    // In a gap that fits but for rounding, the static solids at least are kept clear.
    let overlaps_static = |obstacles: &Obstacles, part: &Placed, solid: &Obstacle| {
        solid.is_static && obstacles.overlaps(part, solid)
    };
    search
        .run(ask, obstacles, Obstacles::overlaps)
        .or_else(|| search.run(ask, obstacles, overlaps_static))
        .unwrap_or(free.position)
}

impl Obstacles<'_> {
    /// Whether a part is in an obstacle by mere rounding.
    pub(crate) fn is_sliver(&self, part: &Placed, solid: &Obstacle) -> bool {
        self.overlaps(part, solid) && !self.is_in(part, solid)
    }
}

/// What a search looks for: a position `within` a distance of `hull`. The one-ways that count are those
/// that block at `origin`.
#[derive(Clone, Copy)]
struct Ask {
    hull: Placed,
    origin: Vec3,
    within: f32,
}

impl Ask {
    fn for_rounding(hull: Placed, origin: Vec3) -> Self {
        Self { hull, origin, within: 2.0 * hull.slack().length() }
    }
}

/// A position to try. It sorts by distance, and then as ties are won.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    /// The bits of a length, which sort as it does.
    distance: u64,
    /// Along y, x and z, and then towards the positive side.
    preference: [i32; 5],
    position_bits: [u32; 3],
}

impl Candidate {
    fn new(position: Vec3, moved: Vec3, distance: f64) -> Self {
        Self {
            distance: distance.to_bits(),
            preference: [-moved.y.abs(), -moved.x.abs(), -moved.y, -moved.x, -moved.z].map(ordered),
            position_bits: position.to_array().map(f32::to_bits),
        }
    }
}

/// The room that a search needs, which is kept from one to the next.
#[derive(Default)]
pub(crate) struct Search {
    waiting: BinaryHeap<Reverse<Candidate>>,
    among_shapes: shapes::Search,
}

impl Search {
    /// Removes overlaps that are mere rounding, if there is room.
    pub(crate) fn polish<'a>(
        &mut self,
        position: Vec3,
        obstacles: &Obstacles<'a>,
        is_sliver: impl Fn(&Obstacles<'a>, &Placed, &Obstacle) -> bool,
    ) -> Option<Vec3> {
        self.run(Ask::for_rounding(obstacles.hull(position), position), obstacles, is_sliver)
    }

    fn run<'a>(
        &mut self,
        ask: Ask,
        obstacles: &Obstacles<'a>,
        blocks: impl Fn(&Obstacles<'a>, &Placed, &Obstacle) -> bool,
    ) -> Option<Vec3> {
        let work = Cell::new(0);
        let blocker_at = |position| {
            work.update(|it| it + 1);
            obstacles.blocker(position, ask.origin, |obstacles, part, obstacle| {
                work.update(|it| it + 1);
                blocks(obstacles, part, obstacle)
            })
        };
        let goes_on = || work.get() < MOST_WORK;
        self.waiting.clear();
        let (start, mut hull) = (ask.hull, ask.hull);
        while goes_on() {
            let Some(Blocker { part, obstacle }) = blocker_at(hull.position) else {
                return Some(hull.position);
            };
            if obstacles.is_shaped(&obstacle) {
                return self.among_shapes.run(ask, obstacles, &blocker_at, &goes_on);
            }
            let Obstacle { bounds, faces, .. } = obstacle;
            for &side in Side::usable(hull.is_rectangle() || bounds.is_rectangle()) {
                let axis = side.axis();
                if !faces.include(side) || side.is_beyond(start.position[axis], hull.position[axis])
                {
                    continue;
                }
                let next = hull.with(axis, part.flush(&bounds, side));
                let moved = next.position - start.position;
                let distance = moved.as_dvec3().length();
                if distance <= f64::from(ask.within) && next.bounds().is_finite() {
                    self.waiting.push(Reverse(Candidate::new(next.position, moved, distance)));
                }
            }
            let next = self.waiting.pop()?;
            while self.waiting.peek() == Some(&next) {
                self.waiting.pop();
            }
            hull.position = next.0.position_bits.map(f32::from_bits).into();
        }
        None
    }
}
