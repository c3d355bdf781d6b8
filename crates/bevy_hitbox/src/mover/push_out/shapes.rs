//! The same search where any face is slanted or round.
//!
//! A position is the nearest to the start that is in front of a few planes. One that is in a solid leads on
//! to one more plane for each way out of that. A curve is taken for its tangent, which is then refined.

use std::{cmp::Reverse, collections::BinaryHeap};

use arrayvec::ArrayVec;
use bevy::{math::DVec3, platform::collections::HashSet, prelude::*};
use hitbox_core::plane::Plane;

use super::{Ask, Candidate};
use crate::{
    Side,
    mover::{
        barriers::{Barrier, Barriers},
        obstacles::{Blocker, Obstacles},
    },
};

/// A search that has tried this many positions gives up.
const MOST_POSITIONS: usize = 1 << 10;

/// Each round of refining squares the gap that is left to a curve.
const MOST_REFINEMENTS: usize = 8;

/// In a sharp wedge, clearing one rounding can take a body this many roundings along the faces.
const ALONG_SLANT: f32 = 64.0;

/// The planes that decide a position, each with the place of its solid among the blockers.
type Basis = ArrayVec<(Plane, usize), 4>;

#[derive(Default)]
pub(super) struct Search {
    /// Each with the place of its basis.
    waiting: BinaryHeap<Reverse<(Candidate, usize)>>,
    seen: HashSet<[u32; 3]>,
    bases: Vec<Basis>,
    blockers: Vec<Blocker>,
}

impl Search {
    pub(super) fn run(
        &mut self,
        ask: Ask,
        obstacles: &Obstacles,
        blocker_at: &dyn Fn(Vec3) -> Option<Blocker>,
        goes_on: &dyn Fn() -> bool,
    ) -> Option<Vec3> {
        self.waiting.clear();
        self.seen.clear();
        self.bases.clear();
        self.blockers.clear();
        let start = ask.hull.position;
        let within = f64::from(ask.within + ALONG_SLANT * ask.hull.slack().length());
        let (mut position, mut basis) = (start, Basis::new());
        for _ in (0..MOST_POSITIONS).take_while(|_| goes_on()) {
            let Some(blocker) = blocker_at(position) else {
                let end = self.refine(position, basis.clone(), ask, obstacles, blocker_at);
                let end = straight_up(start, end, obstacles, blocker_at).unwrap_or(end);
                // One that is pushed back to where it was, but for rounding, keeps its bits.
                let is_same = |a: Vec3, b: Vec3| {
                    (a - b).abs().max_element() <= ask.hull.slack().max_element() / 2.0
                };
                let rests = |&before: &Vec3| {
                    is_same(before, end)
                        && !is_same(start, end)
                        && is_as_flush(before, end, &basis, ask)
                        && blocker_at(before).is_none()
                };
                return Some(obstacles.previous.filter(rests).unwrap_or(end));
            };
            // Only the planes that the position lies on decide it, and three are enough.
            let slack = ask.hull.slack().as_dvec3();
            basis.retain(|(plane, _)| {
                plane.depth(position.into()) > -2.0 * plane.normal.abs().dot(slack)
            });
            if basis.is_full() {
                basis.remove(0);
            }
            // Each plane takes it further, but for rounding.
            let so_far = distance(start, position) - slack.length();
            for_each_way_out(&blocker, start, obstacles, |plane| {
                let next =
                    Basis::from_iter(basis.iter().copied().chain([(plane, self.blockers.len())]));
                let Some(at) = nearest(start, &next, obstacles) else { return };
                let distance = distance(start, at);
                if (so_far..=within).contains(&distance)
                    && ask.hull.at(at).is_finite()
                    && self.seen.insert(at.to_array().map(f32::to_bits))
                {
                    self.waiting.push(Reverse((
                        Candidate::new(at, at - start, distance),
                        self.bases.len(),
                    )));
                    self.bases.push(next);
                }
            });
            self.blockers.push(blocker);

            let Reverse((next, index)) = self.waiting.pop()?;
            (position, basis) =
                (next.position_bits.map(f32::from_bits).into(), self.bases[index].clone());
        }
        None
    }

    /// Moves a free position back towards the start, by taking each curve's tangent anew where it is.
    fn refine(
        &self,
        mut position: Vec3,
        mut basis: Basis,
        ask: Ask,
        obstacles: &Obstacles,
        blocker_at: &dyn Fn(Vec3) -> Option<Blocker>,
    ) -> Vec3 {
        let start = ask.hull.position;
        for _ in 0..MOST_REFINEMENTS {
            for (plane, index) in &mut basis {
                let Blocker { part, obstacle } = &self.blockers[*index];
                if let Some(pair) = obstacles.shapes(part, obstacle).filter(|pair| pair.is_round())
                {
                    *plane = pair.plane(pair.parting(position.into()).normal);
                }
            }
            let is_better = |&at: &Vec3| {
                distance(start, at) < distance(start, position) && blocker_at(at).is_none()
            };
            let Some(better) = nearest(start, &basis, obstacles).filter(is_better) else { break };
            position = better;
        }
        position
    }
}

/// Where floors alone would lift a walker, if that is as near as its `nearest` way out allows of a floor. Near a
/// bend, that one leads a little down the slope.
fn straight_up(
    start: Vec3,
    nearest: Vec3,
    obstacles: &Obstacles,
    blocker_at: &dyn Fn(Vec3) -> Option<Blocker>,
) -> Option<Vec3> {
    let least_rise =
        obstacles.least_rise.filter(|_| nearest.y > start.y && nearest.xz() != start.xz())?;
    let (highest, mut position) = (start.y + start.distance(nearest) / least_rise, start);
    while let Some(Blocker { part, obstacle }) = blocker_at(position) {
        let height = obstacles.flush(&part, &obstacle, Side::Above);
        position.y = Some(height).filter(|&height| height > position.y && height <= highest)?;
        let normal = obstacles.pair(&part, &obstacle).parting(position.into()).normal;
        if normal.y < f64::from(least_rise) {
            return None;
        }
    }
    Some(position)
}

/// Whether a position is no further than another from each plane, give or take rounding.
fn is_as_flush(position: Vec3, other: Vec3, basis: &Basis, ask: Ask) -> bool {
    let (apart, slack) = ((position - other).as_dvec3(), ask.hull.slack().as_dvec3());
    basis.iter().all(|(plane, _)| plane.normal.dot(apart) <= plane.normal.abs().dot(slack) / 2.0)
}

fn distance(a: Vec3, b: Vec3) -> f64 {
    a.as_dvec3().distance(b.into())
}

fn for_each_way_out(
    Blocker { part, obstacle }: &Blocker,
    start: Vec3,
    obstacles: &Obstacles,
    mut found: impl FnMut(Plane),
) {
    let Some(pair) = obstacles.shapes(part, obstacle) else {
        let sides = Side::usable(part.is_rectangle() || obstacle.bounds.is_rectangle()).iter();
        for &side in sides.filter(|&&side| obstacle.faces.include(side)) {
            found(Plane::beyond(side, part.flush(&obstacle.bounds, side)));
        }
        return;
    };
    let mut by_normal = |normal: DVec3| {
        if obstacle.faces.admit(normal, &pair) {
            found(pair.plane(normal));
        }
    };
    pair.for_each_way_out(part.position.into(), |way| by_normal(way.normal));
    if pair.is_round() && start != part.position {
        by_normal(pair.parting(start.into()).normal);
    }
}

/// The highest floor lifts a walker straight up.
fn nearest(start: Vec3, basis: &Basis, obstacles: &Obstacles) -> Option<Vec3> {
    let (start, planes) = (start.as_dvec3(), basis.iter().map(|&(plane, _)| plane));
    let is_floor = |plane: &Plane| {
        obstacles.least_rise.is_some_and(|least| plane.normal.y >= f64::from(least))
    };
    let lift = |plane: &Plane| plane.depth(start) / plane.normal.y;
    let floor = planes.clone().filter(is_floor).max_by(|a, b| lift(a).total_cmp(&lift(b)));
    let mut barriers = Barriers::default();
    barriers.floor = floor.map(Barrier::resting);
    planes
        .filter(|&plane| Some(plane) != floor)
        .for_each(|plane| barriers.add_wall(Barrier::resting(plane)));
    barriers.nearest_position(start, None)
}
