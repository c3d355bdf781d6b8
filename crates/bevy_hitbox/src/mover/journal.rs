//! Notes what the mover does, while the recorder is on.

use bevy::prelude::*;

use super::{
    Turn,
    obstacles::Obstacles,
    sweep::{Hit, Sweep},
};
use crate::{TraceAction, TraceEntry, store::Body};

/// While it is off, each call costs one branch.
pub(crate) struct Journal {
    pub(crate) is_on: bool,
    pub(crate) entries: Vec<(Entity, TraceEntry)>,
    /// The body that is being moved, where the entries so far have left it, and what its next stretch is called.
    entity: Entity,
    position: Vec3,
    stretch: TraceAction,
}

impl Default for Journal {
    fn default() -> Self {
        Self {
            is_on: false,
            entries: Vec::new(),
            entity: Entity::PLACEHOLDER,
            position: Vec3::ZERO,
            stretch: TraceAction::Travel,
        }
    }
}

impl Journal {
    /// Begins the move that the game has made with a body. `carry` is its ground, and its goal with that one's move.
    #[inline]
    pub(crate) fn begin(&mut self, body: Body, carry: impl FnOnce() -> Option<(Entity, Vec3)>) {
        if !self.is_on {
            return;
        }
        let (entity, wanted) = (body.entity(), body.intended());
        let start = body.previous().unwrap_or(wanted);
        (self.entity, self.position, self.stretch) = (entity, start, TraceAction::Travel);
        self.entries.push((entity, TraceEntry::new(TraceAction::Ask, start, wanted)));
        if let Some((ground, goal)) = carry() {
            let entry = TraceEntry::new(TraceAction::Carry, wanted, goal);
            self.entries.push((entity, TraceEntry { other: Some(ground), ..entry }));
        }
    }

    /// Notes a move, unless it is none.
    #[inline]
    pub(crate) fn note(&mut self, action: TraceAction, to: Vec3, other: Option<Body>) {
        if self.is_on && to != self.position {
            self.add(action, to, other.map(|other| (other, to)), None);
        }
    }

    /// Notes a stretch of the path.
    #[inline]
    pub(super) fn travel(&mut self, to: Vec3) {
        self.note(self.stretch, to, None);
    }

    /// Notes a push-out that has ended at a position.
    #[inline]
    pub(crate) fn push_out(&mut self, to: Vec3, obstacles: &Obstacles) {
        if self.is_on && to != self.position {
            let blocker = obstacles.blocker(self.position, self.position, Obstacles::overlaps);
            self.note(
                TraceAction::PushOut,
                to,
                blocker.map(|it| obstacles.store.at(it.obstacle.id)),
            );
        }
    }

    /// Notes the way to a hit, and the turn there.
    #[inline(never)]
    pub(super) fn turn(
        &mut self,
        action: TraceAction,
        turn: Turn,
        hit: &Hit,
        sweep: &Sweep,
        other: Body,
    ) {
        let mut position = sweep.at(hit).position;
        self.travel(position);
        match turn {
            Turn::Sidestep(sidestep) => position[sidestep.way.axis()] = sidestep.to,
            Turn::Bounce => self.stretch = TraceAction::Travel,
            _ => self.stretch = TraceAction::Slide,
        }
        self.add(action, position, Some((other, hit.impact.point)), Some(hit.normal()));
    }

    /// `other` comes with a point that is near the part of it that is meant.
    fn add(
        &mut self,
        action: TraceAction,
        to: Vec3,
        other: Option<(Body, Vec3)>,
        normal: Option<Vec3>,
    ) {
        let from = std::mem::replace(&mut self.position, to);
        let (other, other_part) =
            other.map(|(body, point)| (body.entity(), body.part_at(point))).unzip();
        self.entries
            .push((self.entity, TraceEntry { action, from, to, other, other_part, normal }));
    }
}
