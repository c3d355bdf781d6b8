//! The solids that press a body, which is crushed if it has no room to give way.

use bevy::prelude::*;
use hitbox_core::bounds::{face, ordered, rank};
use smallvec::SmallVec;

use super::{
    narrow_gap,
    obstacles::{Obstacle, Obstacles},
};
use crate::{Side, store::BodyId};

#[derive(Clone, Copy)]
pub(crate) struct Press {
    pub(crate) by: Obstacle,
    /// The way that it pushes.
    pub(crate) side: Side,
    /// What keeps the body from giving way, once that is known.
    pub(crate) against: Option<BodyId>,
    /// Whether it ran into the body in this step. It may then have gone right through.
    is_blow: bool,
}

impl Press {
    pub(super) fn new(by: Obstacle, side: Side, against: Option<BodyId>) -> Self {
        Self { by, side, against, is_blow: false }
    }

    /// The coordinate to which it would push the body from a position. One that it was left in comes
    /// out by half its shortest side in a step, so it does not leap however deep it was.
    fn target(&self, position: Vec3, obstacles: &Obstacles) -> f32 {
        let (Self { by, side, .. }, axis) = (*self, self.side.axis());
        let part = obstacles.part(by.part, position);
        let flush = obstacles.flush(&part, &by, side);
        let Some(previous) = obstacles.previous.filter(|_| !self.is_blow) else { return flush };
        let advance = by
            .start
            .map_or(0.0, |start| side.sign() * (face(&by.bounds, side) - face(&start, side)));
        let eased = previous[axis]
            + side.sign() * (advance.max(0.0) + obstacles.hull(position).half().min_element());
        side.opposite().furthest(flush, side.furthest(position[axis], eased))
    }

    /// How far the body at a position is from being clear of the solid.
    pub(crate) fn depth(&self, position: Vec3, obstacles: &Obstacles) -> f32 {
        obstacles.depth(&obstacles.part(self.by.part, position), &self.by, self.side)
    }
}

/// The solids that push one body in this step.
#[derive(Default, Deref)]
pub(crate) struct Presses(SmallVec<[Press; 2]>);

impl Presses {
    fn pairs(&self) -> impl Iterator<Item = [BodyId; 2]> {
        self.iter().map(|press| press.by.pair())
    }

    pub(crate) fn add(&mut self, by: Obstacle, side: Side) {
        if !self.pairs().any(|pair| pair == by.pair()) {
            self.0.push(Press::new(by, side, None));
        }
    }

    /// Adds a solid that has just run into the body.
    pub(super) fn add_blow(&mut self, by: Obstacle, side: Side) {
        self.0.push(Press { is_blow: true, ..Press::new(by, side, None) });
    }

    /// At the end of a path, lets each press push the body as far as it will go, and keeps those
    /// that it is still in.
    pub(super) fn bear_down(&mut self, mut position: Vec3, obstacles: &Obstacles) -> Vec3 {
        self.0.retain(|press| {
            let Press { by, side, .. } = *press;
            let (part, axis) = (obstacles.part(by.part, position), side.axis());
            if !obstacles.is_short_of(&part, &by, side) {
                return false;
            }
            (position[axis], press.against) =
                obstacles.advance(position, side, press.target(position, obstacles));
            obstacles.is_short_of(&part.at(position), &by, side)
        });
        position
    }

    /// If the body is in a gap that is too narrow for it, leaves it in the solids of one side.
    pub(super) fn add_narrow_gap(&mut self, position: Vec3, obstacles: &mut Obstacles) {
        let presses = narrow_gap::find(position, obstacles);
        obstacles.ignore_presses(&presses, position);
        self.0.extend(presses);
    }

    /// Keeps the presses that crush the body where it ends, the deepest first.
    pub(crate) fn settle(&mut self, end: Vec3, obstacles: &Obstacles) {
        self.0.retain(|&mut Press { by, side, is_blow, .. }| {
            let part = obstacles.part(by.part, end);
            let has_gone_through = is_blow && obstacles.is_short_of(&part, &by, side);
            has_gone_through || obstacles.overlaps(&part, &by)
        });
        self.0.sort_by_key(|press| (ordered(-press.depth(end, obstacles)), rank(&press.by.bounds)));
    }
}
