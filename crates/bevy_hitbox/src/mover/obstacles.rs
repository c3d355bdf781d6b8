//! What one body must stay out of, and the questions that the mover asks about it.

use std::ops::ControlFlow;

use arrayvec::ArrayVec;
use bevy::prelude::*;
use hitbox_core::{
    bounds::{ordered, rank},
    path::Leg,
    shape::{Outline, placed::Placed},
    side::Sides,
};
use hitbox_tree::Tree;
use smallvec::SmallVec;

use super::{ignored::Ignored, neighbours::Neighbours};
use crate::{
    Bounds, Side,
    rules::Faces,
    store::{Body, BodyId, Slot, Store},
};

/// One question looks at no more leaves of one body, so that a huge mover in a grid takes a bounded time.
const MOST_LEAVES: usize = 1 << 15;

/// A body, as one part of the mover meets it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Obstacle {
    pub(crate) part: Slot,
    pub(crate) id: BodyId,
    /// Where it is at the end of the step.
    pub(crate) bounds: Bounds,
    /// Where its path starts, if it has one.
    pub(crate) start: Option<Bounds>,
    pub(crate) is_static: bool,
    /// Whether it blocks as something other than its bounds.
    pub(crate) has_outline: bool,
    pub(crate) faces: Faces,
    /// The place of its shapes among those of the [`Neighbours`].
    pub(crate) shapes: Option<u8>,
}

impl Obstacle {
    /// A body that is taken to stand still.
    #[inline]
    pub(crate) fn resting(part: Slot, body: Body, faces: Faces) -> Self {
        let (bounds, is_static) = (body.bounds(), body.is_static());
        let has_outline = body.has_outline();
        Self {
            part,
            id: body.id(),
            bounds,
            start: None,
            is_static,
            has_outline,
            faces,
            shapes: None,
        }
    }

    pub(crate) fn pair(&self) -> [BodyId; 2] {
        [self.part.into(), self.id]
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
    pub(super) part: Placed,
    pub(super) obstacle: Obstacle,
}

/// Says what obstacle a body is to a part, if it is any.
pub(crate) type Admit<'a> = &'a dyn Fn(Slot, Body) -> Option<Obstacle>;

pub(crate) struct Obstacles<'a> {
    pub(crate) store: &'a Store,
    /// They hold each obstacle once, by a box around its path.
    pub(super) trees: ArrayVec<&'a Tree, 3>,
    pub(super) admit: Admit<'a>,
    /// Those that are in none of the trees.
    pub(crate) others: &'a [Obstacle],
    /// The mover's parts, each with a number of the caller's choice.
    pub(super) parts: SmallVec<[(Slot, Placed); 1]>,
    /// The outlines of those that are no upright boxes, in the order of their numbers.
    outlines: SmallVec<[(Slot, &'a Outline); 1]>,
    /// The least y of a floor's normal, if the mover walks.
    pub(crate) least_rise: Option<f32>,
    /// Where the mover was after the last step.
    pub(crate) previous: Option<Vec3>,
    pub(super) ignored: Ignored,
    /// Leaves out the solids with a path, for questions about the start of the step.
    pub(super) only_resting: bool,
    /// A region, and all the obstacles that reach into it. That saves most searches of the trees.
    pub(super) known: Option<(Bounds, &'a Neighbours)>,
}

impl<'a> Obstacles<'a> {
    #[inline(always)]
    pub(crate) fn new(
        store: &'a Store,
        trees: impl IntoIterator<Item = &'a Tree>,
        parts: impl IntoIterator<Item = (Slot, Placed, Option<&'a Outline>)>,
        admit: Admit<'a>,
    ) -> Self {
        let mut obstacles = Self {
            store,
            trees: ArrayVec::new(),
            admit,
            others: &[],
            parts: SmallVec::new(),
            outlines: SmallVec::new(),
            least_rise: None,
            previous: None,
            ignored: SmallVec::new(),
            only_resting: false,
            known: None,
        };
        obstacles.trees.extend(trees.into_iter().filter(|tree| !tree.is_empty()));
        for (part, placed, outline) in parts {
            obstacles.parts.push((part, placed));
            if let Some(outline) = outline {
                obstacles.outlines.push((part, outline));
            }
        }
        obstacles.outlines.sort_unstable_by_key(|&(part, _)| part);
        obstacles
    }

    /// The mover's parts, were it at a position.
    #[inline]
    pub(crate) fn parts(&self, position: Vec3) -> impl Iterator<Item = (Slot, Placed)> {
        self.parts.iter().map(move |(part, placed)| (*part, placed.at(position)))
    }

    pub(crate) fn part(&self, part: Slot, position: Vec3) -> Placed {
        self.parts(position).find(|it| it.0 == part).expect("it is a part of the mover").1
    }

    #[inline]
    pub(super) fn outline(&self, part: Slot) -> Option<&'a Outline> {
        let index = self.outlines.binary_search_by_key(&part, |&(part, _)| part).ok()?;
        Some(self.outlines[index].1)
    }

    /// The box around them.
    #[inline]
    pub(crate) fn hull(&self, position: Vec3) -> Placed {
        let first = self.parts[0].1.at(position);
        self.parts[1..].iter().fold(first, |hull, (_, part)| hull.union(*part))
    }

    #[inline]
    fn counts(&self, obstacle: &Obstacle) -> bool {
        let is_left_out = self.only_resting && obstacle.is_moving();
        !is_left_out && !self.is_ignored(obstacle)
    }

    /// The obstacle that a body is to a part.
    #[inline]
    pub(crate) fn get(&self, part: Slot, body: Body) -> Option<Obstacle> {
        (self.admit)(part, body).filter(|obstacle| self.counts(obstacle))
    }

    /// A part's obstacles whose paths come into a region, if they are known without a search.
    #[inline]
    pub(super) fn near(
        &self,
        part: Slot,
        region: Bounds,
    ) -> Option<impl Iterator<Item = &Obstacle>> {
        let (_, neighbours) = self.known.filter(|(known, _)| known.contains(&region))?;
        let own = neighbours.all.iter().filter(move |it| it.part == part);
        Some(own.filter(move |it| it.reach().touches(&region) && self.counts(it)))
    }

    #[inline]
    pub(super) fn others(&self, part: Slot) -> impl Iterator<Item = &Obstacle> {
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
        self.around(part, region, |obstacle| {
            if self.holds(placed, obstacle) {
                found(obstacle);
            }
        });
    }

    /// The same, with the one-ways that do not block it.
    #[inline]
    pub(super) fn around(&self, part: Slot, region: Bounds, mut found: impl FnMut(&Obstacle)) {
        let mut consider = |obstacle: &Obstacle| {
            if obstacle.bounds.touches(&region) {
                found(obstacle);
            }
        };
        self.others(part).for_each(&mut consider);
        if let Some(near) = self.near(part, region) {
            return near.for_each(consider);
        }
        for slot in self.trees.iter().flat_map(|tree| tree.query(region)) {
            let mut count = 0;
            _ = self.store.body(slot).for_each_leaf(region, |body| {
                self.get(part, body).iter().for_each(&mut consider);
                count += 1;
                if count < MOST_LEAVES { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            });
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
        test: impl Fn(&Self, &Placed, &Obstacle) -> bool,
    ) -> Option<Blocker> {
        let mut least = None::<Blocker>;
        for (part, placed) in self.parts(position) {
            self.touching(part, &placed.at(start), placed.bounds(), |obstacle| {
                if test(self, &placed, obstacle)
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
                |obstacle @ Obstacle { bounds, faces, .. }| {
                    if let Some(pair) = self.shapes(&placed, obstacle) {
                        let backs = |normal: &Vec3| {
                            normal.abs().max_element() == 1.0
                                || self.least_rise.is_some_and(|least| normal.y >= least)
                        };
                        let normal =
                            faces.touch(&pair, position.into(), 1).map(|it| it.normal.as_vec3());
                        all = all.union(
                            normal
                                .filter(backs)
                                .map(|it| if it.y > 0.0 { Side::Above } else { Side::towards(it) })
                                .into_iter()
                                .collect(),
                        );
                        return;
                    }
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
    ) -> (f32, Option<BodyId>) {
        let axis = towards.axis();
        let mut first = None::<(f32, Obstacle)>;
        let order = |(flush, obstacle): &(f32, Obstacle)| {
            (ordered(towards.sign() * flush), rank(&obstacle.bounds))
        };
        for (part, placed) in self.parts(position) {
            let region = placed.bounds().union(&placed.with(axis, target).bounds());
            self.touching(part, &placed, region, |obstacle| {
                if let Some(flush) = self.stop(&placed, obstacle, towards, target) {
                    let stop = (flush, *obstacle);
                    if first.is_none_or(|first| order(&stop) < order(&first)) {
                        first = Some(stop);
                    }
                }
            });
        }
        match first {
            Some((flush, obstacle)) if towards.is_beyond(target, flush) => {
                (towards.furthest(position[axis], flush), Some(obstacle.id))
            }
            _ => (target, None),
        }
    }
}
