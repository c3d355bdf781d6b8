//! Notes what the mover does, for a recorder.

use glam::Vec3;

use super::{
    obstacles::Obstacles,
    sweep::{Hit, Sweep},
    travel::Turn,
};
use crate::shape::BodyId;

/// The kind of a `TraceEntry`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TraceAction {
    /// The move that the game made.
    Ask,
    /// What a platform or a conveyor added to that move.
    Carry,
    /// A move with no path: the hitbox is new, has no `Swept`, or was teleported.
    Jump,
    /// A stretch of the path.
    Travel,
    /// A face that turned the path.
    Hit,
    /// A face that is a floor to it.
    Land,
    /// A stretch of the path after a hit or a landing.
    Slide,
    /// A face that it bounced off.
    Bounce,
    /// A ledge that it climbed, or that held it up, by `StepUp`.
    StepUp,
    /// A move round a corner, by `CornerNudge` or `CornerForgiveness`.
    Nudge,
    /// A move down onto a floor.
    Snap,
    /// The way out of an immovable solid that it was in.
    PushOut,
    /// A push by a solid that moves, or by a dynamic one.
    Push,
    /// A move with an ancestor or a dynamic platform that was pushed.
    Follow,
    /// A move back: to its last hit by `HitsLeft`, or to its start if it is cornered.
    Stop,
    /// It has no room to give way.
    Crush,
}

/// One thing that the mover did.
#[derive(Clone, Copy, Debug)]
pub struct Entry {
    /// What it was.
    pub action: TraceAction,
    /// The body's position before and after.
    pub way: [Vec3; 2],
    /// The solid that caused it, and a point near the part of that solid which is meant.
    pub other: Option<(BodyId, Vec3)>,
    /// The outward direction of the face that was met.
    pub normal: Option<Vec3>,
}

/// While it is off, each note costs one branch.
#[derive(Default)]
pub struct Log {
    /// What has been noted. The owner takes them away.
    pub entries: Vec<Entry>,
    /// Where the entries so far have left the body. There is none while the log is off.
    position: Option<Vec3>,
    /// Whether a face has turned the path.
    is_sliding: bool,
}

impl Log {
    /// Begins a move from a position, or turns the log off.
    #[inline]
    pub fn begin(&mut self, start: Option<Vec3>) {
        (self.position, self.is_sliding) = (start, false);
    }

    #[inline]
    pub(super) fn is_on(&self) -> bool {
        self.position.is_some()
    }

    /// Notes a move, unless it is none.
    #[inline]
    pub(super) fn note(&mut self, action: TraceAction, to: Vec3, other: Option<BodyId>) {
        if let Some(from) = self.position.filter(|&from| from != to) {
            self.add(Entry {
                action,
                way: [from, to],
                other: other.map(|id| (id, to)),
                normal: None,
            });
        }
    }

    /// Notes a stretch of the path.
    #[inline]
    pub(super) fn travel(&mut self, to: Vec3) {
        self.note(if self.is_sliding { TraceAction::Slide } else { TraceAction::Travel }, to, None);
    }

    /// Notes a push-out that has ended at a position.
    #[inline]
    pub(super) fn push_out(&mut self, to: Vec3, obstacles: &Obstacles) {
        if let Some(from) = self.position.filter(|&from| from != to) {
            let blocker = obstacles.blocker(from, from, Obstacles::overlaps);
            self.note(TraceAction::PushOut, to, blocker.map(|it| it.obstacle.id));
        }
    }

    /// Notes the way to a hit, and the turn there.
    #[inline]
    pub(super) fn turn(&mut self, action: TraceAction, turn: Turn, hit: &Hit, sweep: &Sweep) {
        if self.position.is_none() {
            return;
        }
        let here = sweep.at(hit).position;
        let from = sweep.in_world(here, hit);
        self.travel(from);
        let mut to = from.as_dvec3();
        match turn {
            Turn::Sidestep { to: plane, .. } => to += plane.normal * plane.depth(here.into()),
            _ => self.is_sliding = !matches!(turn, Turn::Bounce),
        }
        let other = Some((hit.obstacle.id, hit.face.point));
        self.add(Entry { action, way: [from, to.as_vec3()], other, normal: Some(hit.normal()) });
    }

    #[cold]
    fn add(&mut self, entry: Entry) {
        self.position = Some(entry.way[1]);
        self.entries.push(entry);
    }
}
