//! What one body must stay out of, and the questions that the mover asks about it.

use arrayvec::ArrayVec;
use bevy::prelude::*;
use hitbox_tree::{Next, Tree};
use smallvec::SmallVec;

use super::sweep::{Hit, Sweep};
use crate::{
    Bounds, Side,
    geometry::{ordered, path::Leg, placed::Placed, rank, side::Sides},
    rules::Faces,
    store::{Body, Slot, Store},
};

/// With more than this many obstacles around a move, the trees are quicker than a list.
pub(crate) const MOST_NEIGHBOURS: usize = 16;

/// A body, as one part of the mover meets it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Obstacle {
    pub(crate) part: Slot,
    pub(crate) slot: Slot,
    /// Where it is at the end of the step.
    pub(crate) bounds: Bounds,
    /// Where its path starts, if it has one.
    pub(crate) start: Option<Bounds>,
    pub(crate) is_static: bool,
    pub(crate) faces: Faces,
}

impl Obstacle {
    /// A body that is taken to stand still.
    #[inline]
    pub(crate) fn resting(part: Slot, body: Body, faces: Faces) -> Self {
        let (bounds, is_static) = (body.bounds(), body.is_static());
        Self { part, slot: body.slot, bounds, start: None, is_static, faces }
    }

    pub(crate) fn pair(&self) -> [Slot; 2] {
        [self.part, self.slot]
    }

    pub(crate) fn is_moving(&self) -> bool {
        self.start.is_some()
    }

    #[inline]
    pub(super) fn leg(&self) -> Leg {
        Leg::new(self.start.unwrap_or(self.bounds), self.bounds)
    }

    /// A box around its path.
    #[inline]
    fn reach(&self) -> Bounds {
        self.start.map_or(self.bounds, |start| start.union(&self.bounds))
    }
}

/// A part that is in an obstacle.
#[derive(Clone, Copy)]
pub(crate) struct Blocker {
    part: Placed,
    pub(super) obstacle: Obstacle,
}

impl Blocker {
    /// The coordinate that takes the part out through a side.
    pub(super) fn flush(&self, side: Side) -> f32 {
        self.part.flush(&self.obstacle.bounds, side)
    }
}

/// Says what obstacle a body is to a part, if it is any.
pub(crate) type Admit<'a> = &'a dyn Fn(Slot, Body) -> Option<Obstacle>;

pub(crate) struct Obstacles<'a> {
    store: &'a Store,
    /// They hold each obstacle once, by a box around its path.
    trees: ArrayVec<&'a Tree, 3>,
    admit: Admit<'a>,
    /// Those that are in none of the trees.
    pub(crate) others: &'a [Obstacle],
    /// The mover's parts, each with a number of the caller's choice.
    parts: SmallVec<[(Slot, Placed); 1]>,
    /// Where the mover was after the last step.
    pub(crate) previous: Option<Vec3>,
    /// The [pairs](Obstacle::pair) in which a part cannot get out of a solid.
    pub(crate) ignored: SmallVec<[[Slot; 2]; 2]>,
    /// Leaves out the solids with a path, for questions about the start of the step.
    pub(super) only_resting: bool,
    /// A region, and all the obstacles that reach into it. That saves most searches of the trees.
    known: Option<Bounds>,
    neighbours: ArrayVec<Obstacle, MOST_NEIGHBOURS>,
}

impl<'a> Obstacles<'a> {
    #[inline]
    pub(crate) fn new(
        store: &'a Store,
        trees: impl IntoIterator<Item = &'a Tree>,
        parts: impl IntoIterator<Item = (Slot, Placed)>,
        admit: Admit<'a>,
    ) -> Self {
        let mut obstacles = Self {
            store,
            trees: ArrayVec::new(),
            admit,
            others: &[],
            parts: SmallVec::new(),
            previous: None,
            ignored: SmallVec::new(),
            only_resting: false,
            known: None,
            neighbours: ArrayVec::new(),
        };
        obstacles.trees.extend(trees.into_iter().filter(|tree| !tree.is_empty()));
        parts.into_iter().for_each(|part| obstacles.parts.push(part));
        obstacles
    }

    /// Takes in all the bodies that come into a region, so that no question about that needs a search.
    pub(crate) fn know(&mut self, region: Bounds, near: &[Slot]) {
        for &slot in near {
            for &(part, _) in &self.parts {
                if let Some(obstacle) = (self.admit)(part, self.store.body(slot))
                    && self.neighbours.try_push(obstacle).is_err()
                {
                    return;
                }
            }
        }
        self.known = Some(region);
    }

    /// The mover's parts, were it at a position.
    #[inline]
    pub(crate) fn parts(&self, position: Vec3) -> impl Iterator<Item = (Slot, Placed)> {
        self.parts.iter().map(move |(part, placed)| (*part, placed.at(position)))
    }

    pub(super) fn part(&self, part: Slot, position: Vec3) -> Placed {
        self.parts(position).find(|it| it.0 == part).expect("it is a part of the mover").1
    }

    /// The box around them.
    #[inline]
    pub(super) fn hull(&self, position: Vec3) -> Placed {
        let first = self.parts[0].1.at(position);
        self.parts[1..].iter().fold(first, |hull, (_, part)| hull.union(*part))
    }

    #[inline]
    fn counts(&self, obstacle: &Obstacle) -> bool {
        let is_left_out = self.only_resting && obstacle.is_moving();
        !is_left_out && !self.ignored.contains(&obstacle.pair())
    }

    /// The obstacle that a body is to a part.
    #[inline]
    pub(crate) fn get(&self, part: Slot, slot: Slot) -> Option<Obstacle> {
        (self.admit)(part, self.store.body(slot)).filter(|obstacle| self.counts(obstacle))
    }

    /// A part's obstacles whose paths come into a region, if they are known without a search.
    #[inline]
    fn near(&self, part: Slot, region: Bounds) -> Option<impl Iterator<Item = &Obstacle>> {
        self.known.filter(|known| known.contains(&region))?;
        let own = self.neighbours.iter().filter(move |it| it.part == part);
        Some(own.filter(move |it| it.reach().touches(&region) && self.counts(it)))
    }

    #[inline]
    fn others(&self, part: Slot) -> impl Iterator<Item = &Obstacle> {
        self.others.iter().filter(move |it| it.part == part && self.counts(it))
    }

    /// Calls `found` with the obstacles that touch a region and block a part when it is `placed`.
    #[inline]
    pub(crate) fn touching(
        &self,
        part: Slot,
        placed: &Placed,
        region: Bounds,
        mut found: impl FnMut(&Obstacle),
    ) {
        let mut consider = |obstacle: &Obstacle| {
            if obstacle.bounds.touches(&region) && obstacle.faces.hold(placed, &obstacle.bounds) {
                found(obstacle);
            }
        };
        self.others(part).for_each(&mut consider);
        if let Some(near) = self.near(part, region) {
            return near.for_each(consider);
        }
        for slot in self.trees.iter().flat_map(|tree| tree.query(region)) {
            if let Some(obstacle) = self.get(part, slot) {
                consider(&obstacle);
            }
        }
    }

    /// An obstacle that passes `test` for some part at `position`. The one-ways among them are those
    /// that block at `start`.
    ///
    /// Any would do, but taking the least by place makes the work, and so each limit, repeatable.
    #[inline]
    pub(crate) fn blocker(
        &self,
        position: Vec3,
        start: Vec3,
        test: impl Fn(&Placed, &Obstacle) -> bool,
    ) -> Option<Blocker> {
        let mut least = None::<Blocker>;
        for (part, placed) in self.parts(position) {
            self.touching(part, &placed.at(start), placed.bounds(), |obstacle| {
                if test(&placed, obstacle)
                    && least.is_none_or(|it| rank(&obstacle.bounds) < rank(&it.obstacle.bounds))
                {
                    least = Some(Blocker { part: placed, obstacle: *obstacle });
                }
            });
        }
        least
    }

    /// The blocking sides of obstacles on which the mover lies flush, were it at a position.
    pub(crate) fn flush_sides(&self, position: Vec3) -> Sides {
        let mut all = Sides::NONE;
        for (part, placed) in self.parts(position) {
            self.touching(
                part,
                &placed,
                placed.padded(2.0),
                |Obstacle { bounds, faces, .. }| {
                    let is_flush =
                        |&side: &Side| faces.include(side) && placed.is_flush_on(bounds, side);
                    all = all.union(
                        Side::usable(placed.is_rectangle())
                            .iter()
                            .copied()
                            .filter(is_flush)
                            .collect(),
                    );
                },
            );
        }
        all
    }

    /// Moves from a position towards one side as far as the coordinate `target`. Returns the
    /// coordinate that is reached and the solid that stops the body there. What it starts in does not.
    pub(crate) fn advance(
        &self,
        position: Vec3,
        towards: Side,
        target: f32,
    ) -> (f32, Option<Slot>) {
        let (axis, back) = (towards.axis(), towards.opposite());
        let mut first = None::<(f32, Obstacle)>;
        let order = |(flush, obstacle): &(f32, Obstacle)| {
            (ordered(towards.sign() * flush), rank(&obstacle.bounds))
        };
        for (part, placed) in self.parts(position) {
            let region = placed.bounds().union(&placed.with(axis, target).bounds());
            self.touching(part, &placed, region, |obstacle @ Obstacle { bounds, faces, .. }| {
                if faces.include(back)
                    && placed.is_in_line_with(bounds, axis)
                    && placed.is_clear_of(bounds, back)
                {
                    let stop = (placed.flush(bounds, back), *obstacle);
                    if first.is_none_or(|first| order(&stop) < order(&first)) {
                        first = Some(stop);
                    }
                }
            });
        }
        match first {
            Some((flush, obstacle)) if towards.is_beyond(target, flush) => {
                (towards.furthest(position[axis], flush), Some(obstacle.slot))
            }
            _ => (target, None),
        }
    }

    /// Calls `found` with what a part's current leg runs into. It returns the latest
    /// [`order`](crate::geometry::impact::Impact::order) that is still of interest.
    #[inline]
    pub(crate) fn hits(&self, part: Slot, sweep: &Sweep, mut found: impl FnMut(Hit) -> f64) {
        self.others(part).filter_map(|obstacle| sweep.hit(obstacle)).for_each(|hit| _ = found(hit));
        if let Some(near) = self.near(part, sweep.reach()) {
            return near.filter_map(|obstacle| sweep.hit(obstacle)).for_each(|hit| _ = found(hit));
        }
        let (cast, mut latest) = (sweep.leg().cast(), 1.0);
        for tree in &self.trees {
            tree.cast(&cast, |slot, _| {
                if let Some(hit) = self.get(part, slot).and_then(|obstacle| sweep.hit(&obstacle)) {
                    latest = found(hit);
                }
                Next::Within((2.0 * latest) as f32 + f32::EPSILON)
            });
        }
    }

    /// The first hit of any part, given a sweep for each.
    pub(super) fn first_hit(&self, sweeps: &[Sweep]) -> Option<Hit> {
        let mut first = None::<Hit>;
        for (&(part, _), sweep) in self.parts.iter().zip(sweeps) {
            self.hits(part, sweep, |hit| {
                let earlier = first.filter(|first| first.compare(&hit).is_le());
                first.insert(earlier.unwrap_or(hit)).impact.order
            });
        }
        first
    }
}
