//! The solids that one box must stay out of.

use smallvec::SmallVec;

use crate::{
    Bounds, Side,
    bodies::Bodies,
    body::{Body, Slot},
    geometry::{face, ordered, placed::Placed, rank},
};

/// The static and kinematic solids that block a dynamic one, where they are at the end of the step.
pub(crate) struct Obstacles<'a> {
    pub(super) bodies: &'a Bodies,
    pub(super) body: &'a Body,
    /// Solids that press the body, which it cannot get out of.
    pub(super) ignored: SmallVec<[Slot; 4]>,
    /// Leaves out the solids with a path, for questions about the start of the step.
    pub(super) only_resting: bool,
}

impl<'a> Obstacles<'a> {
    pub(super) fn of(bodies: &'a Bodies, body: &'a Body) -> Self {
        Self { bodies, body, ignored: SmallVec::new(), only_resting: false }
    }

    /// Whether this is an obstacle, from some side at least.
    pub(super) fn includes(&self, slot: Slot) -> bool {
        let solid = &self.bodies[slot];
        solid.is_immovable()
            && self.body.pairs_with(solid)
            && self.body.is_solid_to(solid)
            && !self.ignored.contains(&slot)
            && !(self.only_resting && solid.path_start().is_some())
    }

    /// The obstacles that touch a region and block the body when it is at `shape`.
    pub(super) fn touching(
        &self,
        region: Bounds,
        shape: Placed,
    ) -> impl Iterator<Item = (Slot, &'a Body)> {
        let found = self.bodies.with_immovables().flat_map(move |tree| tree.query(region));
        found
            .filter(|&slot| self.includes(slot))
            .map(|slot| (slot, &self.bodies[slot]))
            .filter(move |(_, solid)| self.body.is_on_blocking_side(&shape, solid))
    }

    /// Moves `shape` towards one side as far as the coordinate `target`. Returns the coordinate that
    /// it reaches and the solid that stops it there. What it starts in does not stop it.
    pub(super) fn advance(
        &self,
        shape: &Placed,
        towards: Side,
        target: f32,
    ) -> (f32, Option<Slot>) {
        let (axis, back) = (towards.axis(), towards.opposite());
        let region = shape.bounds().union(&shape.with(axis, target).bounds());
        let first = self
            .touching(region, *shape)
            .filter(|(_, solid)| solid.role.one_way.is_none_or(|side| side == back))
            .map(|(slot, solid)| (slot, solid.bounds()))
            .filter(|(_, bounds)| {
                shape.is_in_line_with(bounds, axis) && shape.is_clear_of(bounds, back)
            })
            .min_by_key(|(_, bounds)| (ordered(towards.sign() * face(bounds, back)), rank(bounds)));
        match first.map(|(slot, bounds)| (slot, shape.flush(&bounds, back))) {
            Some((slot, flush)) if towards.is_beyond(target, flush) => {
                (towards.furthest(shape.position[axis], flush), Some(slot))
            }
            _ => (target, None),
        }
    }
}
