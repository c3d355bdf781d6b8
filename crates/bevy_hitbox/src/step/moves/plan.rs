//! One body's move, before it is made.

use bevy::prelude::*;
use hitbox_core::{
    mover::{Course, Move, Obstacle, Settings},
    shape::Placed,
    tolerance::GATHER_MARGIN,
};
use hitbox_tree::Layers;

use super::riders::Carry;
use crate::{Bounds, store::Body};

/// The way that a body is to go.
pub(super) struct Plan<'a> {
    pub(super) body: Body<'a>,
    pub(super) envelope: Placed,
    pub(super) start: Vec3,
    pub(super) goal: Vec3,
    pub(super) carry: Option<Carry>,
    /// The dynamic solids that are obstacles to it.
    pub(super) firm: &'a [Obstacle],
}

impl<'a> Plan<'a> {
    #[inline(always)]
    pub(super) fn new(body: Body<'a>, carry: Option<Carry>, firm: &'a [Obstacle]) -> Self {
        let envelope = body.envelope().at(body.intended());
        let [start, goal] = match body.previous() {
            Some(start) if body.is_a_move_from(start) => {
                [start, carry.map_or(envelope.position, |carry| carry.goal)]
            }
            _ => [envelope.position; 2],
        };
        Self { body, envelope, start, goal, carry, firm }
    }

    #[inline]
    pub(super) fn reach(&self) -> Bounds {
        self.envelope.at(self.start).bounds().union(&self.envelope.at(self.goal).bounds())
    }

    /// Without a path, the body jumps to where the game put it.
    #[inline(always)]
    pub(super) fn course<'b>(&self, has_path: bool, settings: &'b Settings) -> Course<'b> {
        let rises = || {
            self.body
                .previous()
                .is_some_and(|it| settings.up.height(self.envelope.position - it) > 0.0)
        };
        Course {
            kind: if has_path { Move::Walk } else { Move::Jump },
            start: self.start,
            goal: if has_path { self.goal } else { self.envelope.position },
            settings,
            is_grounded: has_path && self.body.stood(),
            rises: self.carry.map_or_else(rises, |it| it.rises),
        }
    }

    /// Where to look for obstacles: the reach, with room for rounding, and for floors that rise and fall.
    #[inline(always)]
    pub(super) fn region(&self) -> (Bounds, Layers) {
        let mut region = self.envelope.at(self.goal).padded_way(self.start, GATHER_MARGIN);
        if let Some(walker) = self.body.walker().filter(|walker| walker.has_ground) {
            region = walker.settings.with_room_for_floors(region, self.goal - self.start);
        }
        (region, self.body.layers_for_tree())
    }
}
