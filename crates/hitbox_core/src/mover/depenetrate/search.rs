//! A best-first search for the nearest free position.
//!
//! Each position is the nearest to the start that is in front of a few planes. One that is in a solid leads on to one more
//! plane for each way out of that solid. The nearest free position lies beyond one of those, so it cannot be missed. A body
//! `r` tiles deep costs O(r²) queries, or O(r³) in 3D. A curve is taken for its tangent, which is then refined.

use std::{cell::Cell, cmp::Reverse, collections::BinaryHeap};

use arrayvec::ArrayVec;
use foldhash::HashSet;
use glam::{DVec3, Vec3};

use crate::{
    Bounds,
    mover::{
        barriers::{Barrier, Barriers, MOST_WALLS},
        level::Obstacle,
        obstacles::{Blocker, Obstacles},
        settings::Settings,
    },
    plane::Plane,
    shape::Placed,
    tolerance::{ALONG_WEDGE, CONTACT_MARGIN, FLUSH},
};

/// A search gives up when the positions that it has tried, and the obstacles at each, come to this many. A body of a
/// tile's size gets there 30 tiles deep in 2D, and 7 in 3D.
const MOST_WORK: usize = 1 << 14;

/// A position on a slanted plane counts for this much more, since it has to be solved for.
const WORK_ON_SLANT: usize = 12;

/// Each round of refining squares the gap that is left to a curve.
const MOST_REFINEMENTS: usize = 8;

const EVERYWHERE: Bounds = Bounds { min: Vec3::NEG_INFINITY, max: Vec3::INFINITY };

/// What a search looks for: a position `within` a distance of `body`. The one-ways that count are those that block at
/// `origin`.
#[derive(Clone, Copy)]
pub(super) struct Ask<'a> {
    pub(super) body: Placed,
    pub(super) origin: Vec3,
    /// No solid is left by the side that is far from here.
    pub(super) came_from: Option<Vec3>,
    pub(super) within: f32,
    /// Whether the body must stay on its side of each polyline and mesh.
    pub(super) keeps_side: bool,
    pub(super) settings: &'a Settings,
    /// Whether a steep face is left sideways if there is room, so that a body stays on its floor.
    pub(super) keeps_height: bool,
}

/// The planes that decide a position, each with the place of the visit that found it.
type Basis = ArrayVec<(Plane, usize), 4>;

/// A position that was in a solid, and the planes that it lay on.
struct Visit {
    blocker: Blocker,
    basis: Basis,
}

/// A position to try. It sorts by distance, and then as ties are won.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    /// The bits of a length, which sort as it does.
    distance: u64,
    tie_order: [i32; 5],
    position_bits: [u32; 3],
    /// Its place among the exits.
    exit: u32,
}

/// Buffers that are reused between searches.
#[derive(Default)]
pub(in crate::mover) struct Search {
    waiting: BinaryHeap<Reverse<Candidate>>,
    /// The positions that have been among those.
    seen: HashSet<[u32; 3]>,
    visits: Vec<Visit>,
    /// The ways out of the blockers, each with the place of its visit.
    exits: Vec<(Plane, usize)>,
}

impl Search {
    /// The nearest position at which no obstacle `blocks` a part.
    #[inline]
    pub(super) fn run<'a>(
        &mut self,
        ask: &Ask,
        obstacles: &Obstacles<'a>,
        blocks: &impl Fn(&Obstacles<'a>, &Placed, &Obstacle) -> bool,
    ) -> Option<Vec3> {
        let work = Cell::new(0);
        let blocker_at = |position| {
            work.update(|it| it + 1);
            obstacles.blocker(position, ask.origin, |obstacles, part, obstacle| {
                work.update(|it| it + 1);
                blocks(obstacles, part, obstacle)
            })
        };
        match blocker_at(ask.body.position) {
            None => Some(ask.body.position),
            Some(first) => self.leave(first, ask, obstacles, &blocker_at, &work),
        }
    }

    fn leave(
        &mut self,
        first: Blocker,
        ask: &Ask,
        obstacles: &Obstacles,
        blocker_at: &dyn Fn(Vec3) -> Option<Blocker>,
        work: &Cell<usize>,
    ) -> Option<Vec3> {
        self.waiting.clear();
        self.seen.clear();
        self.visits.clear();
        self.exits.clear();
        let (mut blocker, mut basis) = (first, Basis::new());
        while work.get() < MOST_WORK {
            self.visit(blocker, basis, ask, obstacles);
            let next = self.next_allowed(|position| is_behind_wall(position, ask, obstacles))?;
            let (position, exit @ (_, visit)) = (
                Vec3::from(next.position_bits.map(f32::from_bits)),
                self.exits[next.exit as usize],
            );
            basis = self.visits[visit].basis.clone();
            basis.push(exit);
            let Some(found) = blocker_at(position) else {
                return Some(self.finish(position, &basis, ask, obstacles, blocker_at));
            };
            work.update(|it| it + if is_slanted(&basis) { WORK_ON_SLANT } else { 0 });
            blocker = found;
        }
        None
    }

    fn next_allowed(&mut self, is_barred: impl Fn(Vec3) -> bool) -> Option<Candidate> {
        let mut all = std::iter::from_fn(|| self.waiting.pop()).map(|it| it.0);
        all.find(|it| !is_barred(it.position_bits.map(f32::from_bits).into()))
    }

    /// Adds a candidate for each way out of a blocker.
    fn visit(&mut self, blocker: Blocker, mut basis: Basis, ask: &Ask, obstacles: &Obstacles) {
        let (Blocker { part, obstacle }, start, slack) =
            (&blocker, ask.body.position, ask.body.slack().as_dvec3());
        // Only the planes that the position lies on decide it, and three are enough.
        let margin = |plane: &Plane| f64::from(CONTACT_MARGIN) * plane.normal.abs().dot(slack);
        basis.retain(|(plane, _)| plane.depth(part.position.into()) >= -margin(plane));
        if basis.is_full() {
            basis.remove(0);
        }
        // Each plane takes it further, but for rounding, and for a floor's lift, which is not the shortest way.
        let (rounding, visit) = (slack.length(), self.visits.len());
        let is_lifted = |_: &f32| is_slanted(&basis);
        let share = ask.settings.min_floor_dot.filter(is_lifted).map_or(1.0, f64::from);
        let so_far = share * distance(start, part.position) - rounding;
        let is_square = ask.settings.up.is_axis();
        let room = basis.iter().try_fold(EVERYWHERE, |room, (plane, _)| in_front(room, plane));
        let mut add = |plane: Plane| {
            let (found, leeway) = match room.and_then(|room| in_front(room, &plane)) {
                Some(Bounds { min, max }) if is_square => {
                    (min.cmple(max).all().then(|| start.max(min).min(max)), 0.0)
                }
                _ => {
                    let planes = basis.iter().map(|face| face.0).chain([plane]);
                    (nearest(planes, ask), ALONG_WEDGE * rounding)
                }
            };
            let furthest = f64::from(ask.within) + leeway;
            if let Some((at, distance)) = found.map(|at| (at, distance(start, at)))
                && (so_far..=furthest).contains(&distance)
                && ask.body.at(at).is_finite()
                && self.seen.insert(at.to_array().map(f32::to_bits))
            {
                self.waiting.push(Reverse(Candidate {
                    distance: distance.to_bits(),
                    tie_order: ask.settings.up.tie_order(at - start),
                    position_bits: at.to_array().map(f32::to_bits),
                    exit: self.exits.len() as u32,
                }));
                self.exits.push((plane, visit));
            }
        };
        let before = ask.came_from.map(|position| part.at(position));
        obstacles.with_pair(part, obstacle, |pair| {
            let before = before.as_ref().map(|it| pair.with_body(it));
            pair.for_each_exit(obstacle.faces.sides, |exit| {
                if !before.is_some_and(|it| it.is_across_from(&exit)) {
                    add(exit);
                }
            });
            // A curve has no face to go back through, so its tangents are tried.
            let from = [(start != part.position).then_some(start), ask.came_from];
            for position in from.into_iter().flatten().filter(|_| pair.is_round()) {
                let exit = pair.moved_to(position.into()).separator().rounded();
                if pair.is_among(obstacle.faces.sides, exit.normal)
                    && !before.is_some_and(|it| it.is_across_from(&exit))
                {
                    add(exit);
                }
            }
        });
        self.visits.push(Visit { blocker, basis });
    }

    /// Improves a free position that lies on a slanted plane.
    fn finish(
        &self,
        position: Vec3,
        basis: &Basis,
        ask: &Ask,
        obstacles: &Obstacles,
        blocker_at: &dyn Fn(Vec3) -> Option<Blocker>,
    ) -> Vec3 {
        if basis.len() == 1 && !is_slanted(basis) {
            return position;
        }
        let (start, slack) = (ask.body.position, ask.body.slack());
        let end = self.refine(position, basis, ask, obstacles, blocker_at);
        if end == position && !is_slanted(basis) {
            return end;
        }
        let lifted = straight_up(start, end, ask.settings, obstacles, blocker_at);
        let end = lifted.filter(|&it| !is_behind_wall(it, ask, obstacles)).unwrap_or(end);
        // A body that is pushed back to where it was, but for rounding, keeps its bits.
        let is_same = |a: Vec3, b: Vec3| {
            f64::from((a - b).abs().max_element()) <= FLUSH * f64::from(slack.max_element())
        };
        let is_as_flush = |before: Vec3, plane: &Plane| {
            plane.normal.dot((before - end).into()) <= FLUSH * plane.normal.abs().dot(slack.into())
        };
        let rests = |&before: &Vec3| {
            is_same(before, end)
                && !is_same(start, end)
                && basis.iter().all(|(plane, _)| is_as_flush(before, plane))
                && blocker_at(before).is_none()
        };
        obstacles.previous.filter(rests).unwrap_or(end)
    }

    /// Moves a free position back towards the start, by taking each curve's tangent anew where it is.
    fn refine(
        &self,
        mut position: Vec3,
        basis: &Basis,
        ask: &Ask,
        obstacles: &Obstacles,
        blocker_at: &dyn Fn(Vec3) -> Option<Blocker>,
    ) -> Vec3 {
        let start = ask.body.position;
        let mut faces = ArrayVec::<_, MOST_WALLS>::from_iter(
            basis.iter().map(|&(plane, visit)| (plane, self.visits[visit].blocker)),
        );
        let tangent = |Blocker { part, obstacle }: &Blocker, at: Vec3| {
            obstacles.with_pair(part, obstacle, |pair| {
                pair.is_round().then(|| pair.moved_to(at.into()).separator().rounded())
            })
        };
        for _ in 0..MOST_REFINEMENTS {
            faces
                .iter_mut()
                .for_each(|(plane, blocker)| *plane = tangent(blocker, position).unwrap_or(*plane));
            let nearer = nearest(faces.iter().map(|face| face.0), ask);
            let Some(nearer) = nearer.filter(|&it| distance(start, it) < distance(start, position))
            else {
                break;
            };
            // The edge of one piece of a floor can have kept the body out of the next piece, and no longer does.
            match blocker_at(nearer).map(|blocker| (tangent(&blocker, position), blocker)) {
                None => position = nearer,
                Some((Some(plane), blocker)) if !faces.is_full() => faces.push((plane, blocker)),
                Some(_) => break,
            }
        }
        position
    }
}

/// Whether the body's centre would pass through a wall with no thickness on its way to a position. It would have to leave the body first.
#[inline]
fn is_behind_wall(position: Vec3, ask: &Ask, obstacles: &Obstacles) -> bool {
    ask.keeps_side
        && position.distance(ask.body.position) >= obstacles.center_depth()
        && obstacles.center_crosses_sheet(ask.came_from.unwrap_or(ask.origin), position)
}

/// Where floors alone would lift a walker, if that is as near as its `nearest` way out allows of a floor. Near a bend, the
/// nearest way leads a little down the slope.
fn straight_up(
    start: Vec3,
    nearest: Vec3,
    settings: &Settings,
    obstacles: &Obstacles,
    blocker_at: &dyn Fn(Vec3) -> Option<Blocker>,
) -> Option<Vec3> {
    let (up, way) = (settings.up.side(), nearest - start);
    let is_lifted_aside = settings.up.height(way) > 0.0 && settings.up.level(way) != DVec3::ZERO;
    let min_floor_dot =
        settings.min_floor_dot.filter(|_| settings.up.is_axis() && is_lifted_aside)?;
    let (axis, mut position) = (up.axis(), start);
    let highest = start[axis] + up.sign() * way.length() / min_floor_dot;
    while let Some(Blocker { part, obstacle }) = blocker_at(position) {
        let height = obstacles.flush(&part, &obstacle, up);
        position[axis] = Some(height)
            .filter(|&it| up.is_beyond(it, position[axis]) && !up.is_beyond(it, highest))?;
        let normal = obstacles
            .with_pair(&part, &obstacle, |it| it.moved_to(position.into()).penetration().normal);
        if !settings.is_floor(normal) {
            return None;
        }
    }
    Some(position)
}

/// The positions of a box that are in front of a plane, unless that is slanted.
#[inline(always)]
fn in_front(mut room: Bounds, plane: &Plane) -> Option<Bounds> {
    let (side, at) = plane.bound()?;
    let corner = if side.is_positive() { &mut room.min } else { &mut room.max };
    corner[side.axis()] = side.furthest(corner[side.axis()], at);
    Some(room)
}

#[inline]
fn is_slanted(basis: &Basis) -> bool {
    basis.iter().any(|(plane, _)| plane.is_slanted())
}

#[inline]
fn distance(a: Vec3, b: Vec3) -> f64 {
    a.as_dvec3().distance(b.into())
}

/// The nearest position to the start that is in front of some planes. The highest floor lifts a walker straight up.
#[inline]
fn nearest(
    planes: impl Iterator<Item = Plane> + Clone,
    &Ask { body, settings, keeps_height, .. }: &Ask,
) -> Option<Vec3> {
    let (start, up) = (body.position.as_dvec3(), &settings.up);
    let floors = planes.clone().filter(|plane| settings.walks() && settings.is_floor(plane.normal));
    let floor = floors.max_by(|a, b| a.lift(start, up).total_cmp(&b.lift(start, up)));
    let level = Plane::through(start, up.vector());
    let behind = |as_wall: &dyn Fn(Plane) -> Plane| {
        let mut barriers = Barriers::new(*up);
        barriers.floor = floor.map(Barrier::resting);
        let walls = planes.clone().filter(|&plane| Some(plane) != floor);
        walls.for_each(|plane| barriers.add_wall(Barrier::resting(as_wall(plane))));
        barriers.nearest_position(start, None)
    };
    let upright = |plane: Plane| {
        let is_steep = up.height(plane.normal) > 0.0 && !settings.is_floor(plane.normal);
        plane.on(&level, up).filter(|_| is_steep).unwrap_or(plane)
    };
    let sideways = (keeps_height && floor.is_none()).then(|| behind(&upright)).flatten();
    sideways.or_else(|| behind(&|plane| plane))
}
