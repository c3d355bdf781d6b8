//! The solids that one dynamic solid must stay out of.

use bevy::prelude::*;
use smallvec::SmallVec;

use super::push_out::Blocker;
use crate::{
    Bounds, Side,
    bodies::Bodies,
    body::{Body, Slot},
    geometry::{ordered, placed::Placed, rank},
};

/// The static and kinematic solids that block a dynamic one, where they are at the end of the step.
pub(super) struct Obstacles<'a> {
    pub(super) bodies: &'a Bodies,
    /// The dynamic solid's first part.
    pub(super) first: Slot,
    /// Its parts that are pressed, each with a solid that it cannot get out of.
    pub(super) ignored: SmallVec<[[Slot; 2]; 2]>,
    /// Leaves out the solids with a path, for questions about the start of the step.
    pub(super) only_resting: bool,
    /// A region and all immovable solids that touch it, which saves most searches of the trees.
    neighbourhood: Option<(Bounds, SmallVec<[Slot; MOST_NEIGHBOURS]>)>,
}

/// With more than this many solids around a move, the trees are quicker than a list.
const MOST_NEIGHBOURS: usize = 16;

impl<'a> Obstacles<'a> {
    pub(super) fn of(bodies: &'a Bodies, first: Slot) -> Self {
        Self { bodies, first, ignored: SmallVec::new(), only_resting: false, neighbourhood: None }
    }

    /// The same, for many questions about the body's move since the last step.
    pub(super) fn around_move(bodies: &'a Bodies, first: Slot) -> Self {
        let (hull, previous) = (bodies.hull(first), bodies[first].previous());
        let start = hull.at(previous.map_or(hull.position, |(start, _)| start));
        let region =
            start.bounds().union(&hull.bounds()).grown(8.0 * (start.slack() + hull.slack()));
        let mut near = SmallVec::new();
        let is_few = bodies.with_immovables().all(|tree| {
            let solids = tree.query(region).on_layers(bodies[first].role.layers.filters);
            solids
                .filter(|&slot| bodies[slot].is_immovable())
                .all(|slot| (near.len() < MOST_NEIGHBOURS).then(|| near.push(slot)).is_some())
        });
        Self { neighbourhood: is_few.then_some((region, near)), ..Self::of(bodies, first) }
    }

    pub(super) fn are_none_near(&self) -> bool {
        self.neighbourhood.as_ref().is_some_and(|(_, near)| near.is_empty())
    }

    /// The immovable solids that touch a region, if they are known without a search.
    #[inline]
    pub(super) fn near(&self, region: Bounds) -> Option<impl Iterator<Item = Slot>> {
        let (_, near) = self.neighbourhood.as_ref().filter(|(known, _)| known.contains(&region))?;
        Some(near.iter().copied().filter(move |&slot| self.bodies[slot].bounds().touches(&region)))
    }

    /// The dynamic solid's parts, were it at a position.
    #[inline]
    pub(super) fn parts(&self, position: Vec3) -> impl Iterator<Item = (Slot, Placed)> + use<'a> {
        let bodies = self.bodies;
        bodies.parts(self.first).map(move |part| (part, bodies[part].shape.at(position)))
    }

    /// Whether this is an obstacle to a part, from some side at least.
    #[inline]
    pub(super) fn includes(&self, part: Slot, slot: Slot) -> bool {
        let (body, solid) = (&self.bodies[part], &self.bodies[slot]);
        solid.is_immovable()
            && body.pairs_with(solid)
            && body.is_solid_to(solid)
            && !self.ignored.contains(&[part, slot])
            && !(self.only_resting && solid.path_start().is_some())
    }

    /// Calls `found` with the obstacles that touch a region and block a part when it is at `shape`.
    #[inline]
    pub(super) fn touching(
        &self,
        part: Slot,
        shape: &Placed,
        region: Bounds,
        mut found: impl FnMut(Slot, &'a Body),
    ) {
        let mut consider = |slot| {
            let solid = &self.bodies[slot];
            if self.includes(part, slot) && self.bodies[part].is_on_blocking_side(shape, solid) {
                found(slot, solid);
            }
        };
        match self.near(region) {
            Some(near) => near.for_each(consider),
            None => self
                .bodies
                .with_immovables()
                .for_each(|tree| tree.query(region).for_each(&mut consider)),
        }
    }

    /// The least, by place, of the obstacles that pass `test` for some part at `position`. The
    /// one-ways among them are those that block at `start`.
    #[inline]
    pub(super) fn blocker(
        &self,
        position: Vec3,
        start: Vec3,
        test: impl Fn(&Placed, &Body) -> bool,
    ) -> Option<Blocker> {
        let mut least = None;
        for (part, shape) in self.parts(position) {
            self.touching(part, &shape.at(start), shape.bounds(), |_, solid| {
                if test(&shape, solid) {
                    Blocker::new(shape, solid).keep_if_less(&mut least);
                }
            });
        }
        least
    }

    /// Moves from a position towards one side as far as the coordinate `target`. Returns the
    /// coordinate that is reached and the solid that stops the body there. What it starts in does not.
    pub(super) fn advance(
        &self,
        position: Vec3,
        towards: Side,
        target: f32,
    ) -> (f32, Option<Slot>) {
        let (axis, back) = (towards.axis(), towards.opposite());
        let mut first = None::<(f32, Slot)>;
        let key = |(flush, slot): (f32, Slot)| {
            (ordered(towards.sign() * flush), rank(&self.bodies[slot].bounds()))
        };
        for (part, shape) in self.parts(position) {
            let region = shape.bounds().union(&shape.with(axis, target).bounds());
            self.touching(part, &shape, region, |slot, solid| {
                let bounds = solid.bounds();
                if solid.role.one_way.is_none_or(|side| side == back)
                    && shape.is_in_line_with(&bounds, axis)
                    && shape.is_clear_of(&bounds, back)
                {
                    let stop = (shape.flush(&bounds, back), slot);
                    first = first.filter(|&first| key(first) <= key(stop)).or(Some(stop));
                }
            });
        }
        match first {
            Some((flush, slot)) if towards.is_beyond(target, flush) => {
                (towards.furthest(position[axis], flush), Some(slot))
            }
            _ => (target, None),
        }
    }
}
