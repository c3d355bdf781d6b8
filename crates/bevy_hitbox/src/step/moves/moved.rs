//! What the moves hand to the later stages: paths, hits and crushes.

use std::{iter, ops::Range};

use bevy::{math::DQuat, prelude::*};
use hitbox_core::{
    pair::Impact,
    path::{Corner, Path},
    shape::BodyId,
};

use super::{immovables::Immovables, outcomes::Outcomes, swings::Swings, touches::Touches};
use crate::{
    Bounds, CrushEvent, Ground, TraceEntry,
    store::{Body, Sparse, Store},
};

/// The first moment in the step at which a path meets a body.
#[derive(Clone, Copy, Debug)]
pub(in crate::step) struct Crossing {
    pub(in crate::step) ids: [BodyId; 2],
    /// Its time is of the whole step, and its face is the second body's.
    pub(in crate::step) impact: Impact,
    pub(in crate::step) blocks: bool,
    /// Whether it is on the edge of a ledge that held the body up.
    pub(in crate::step) is_ledge: bool,
}

/// What came of the moves, besides the positions in the store.
#[derive(Default)]
pub(in crate::step) struct Moved {
    /// For each path that bends, its run of `corners`, which leaves out its end.
    pub(super) bends: Sparse<Range<usize>>,
    pub(super) corners: Vec<Corner>,
    pub(super) swings: Swings,
    /// What stopped or turned the paths. The hits of each hitbox follow each other, in order.
    pub(in crate::step) crossings: Vec<Crossing>,
    pub(in crate::step) touches: Touches,
    pub(in crate::step) crushes: Vec<CrushEvent>,
    pub(in crate::step) immovables: Immovables,
    /// How far each rider was carried.
    pub(in crate::step) carried: Sparse<Vec3>,
    /// How far each has stepped up or snapped down, if at all.
    pub(super) stepped: Sparse<f32>,
    /// What was done to each hitbox, while the step is recorded.
    pub(in crate::step) entries: Vec<(Entity, TraceEntry)>,
    pub(super) is_recorded: bool,
}

impl Moved {
    /// A body's way through the step, to where it is now.
    pub(in crate::step) fn path(&self, body: Body) -> Path {
        let mut path = match self.bends.get(body.slot) {
            Some(run) => Path::through(&self.corners[run.clone()]),
            None => Path::starting_at(body.start_bounds().into()),
        };
        path.push(1.0, body.bounds().into());
        path
    }

    /// The same as `other` sees it. One that bends was walked within its level.
    pub(in crate::step) fn path_beside(&self, body: Body, other: Body) -> Path {
        if !self.is_straight(body) {
            return self.path(body);
        }
        Path::through(&[(0.0, body.start_bounds_beside(other).into()), (1.0, body.bounds().into())])
    }

    #[inline]
    pub(in crate::step) fn has_path(&self, body: Body) -> bool {
        body.has_path() || self.swing(body).is_some()
    }

    /// Whether it does not bend. It may swing.
    #[inline]
    pub(in crate::step) fn is_straight(&self, body: Body) -> bool {
        self.bends.get(body.slot).is_none()
    }

    /// What a body's `Ground` is to say of its move.
    #[inline]
    pub(in crate::step) fn ground_of(&self, body: Body) -> Ground {
        let stepped = self.stepped.get(body.slot).copied().unwrap_or_default();
        let Some(&carried) = self.carried.get(body.slot) else {
            return Ground { stepped, ..Ground::NONE };
        };
        // A stack turns with the platform at its foot. Compounds can stand on each other in a ring.
        let mut grounds =
            iter::successors(body.ground(), |it| it.ground()).take(self.carried.keys().len());
        let turn = grounds.find_map(|it| it.turn().filter(|_| it.role().carries));
        let turned = turn
            .map_or(Quat::IDENTITY, |it| DQuat::from_mat3(&it.as_dmat3()).normalize().as_quat());
        Ground { floor: None, carried, stepped, turned }
    }

    /// Forgets the last step's.
    pub(super) fn begin(&mut self, store: &Store, is_recorded: bool) {
        self.is_recorded = is_recorded;
        self.entries.clear();
        self.bends.clear();
        self.corners.clear();
        self.swings.clear();
        self.crossings.clear();
        self.touches.clear();
        self.crushes.clear();
        self.carried.clear();
        self.stepped.clear();
        self.immovables.update(store);
    }

    pub(super) fn take_paths(&mut self, outcomes: &mut Outcomes) {
        let mut start = self.corners.len();
        for (slot, count) in outcomes.bends.drain(..) {
            self.bends.insert(slot, start..start + count);
            start += count;
        }
        outcomes.stepped.drain(..).for_each(|(slot, it)| self.stepped.insert(slot, it));
        self.corners.append(&mut outcomes.corners);
        self.crossings.append(&mut outcomes.crossings);
        self.entries.append(&mut outcomes.entries);
    }

    /// The box around a body's path.
    #[inline(always)]
    pub(in crate::step) fn reach(&self, body: Body) -> Bounds {
        if self.is_plain(body) {
            return body.reach();
        }
        self.swings.reaches.get(body.slot).copied().unwrap_or_else(|| self.path(body).bounds())
    }

    /// Whether no path bends or swings.
    pub(in crate::step) fn are_all_plain(&self) -> bool {
        self.bends.keys().is_empty() && self.swings.reaches.keys().is_empty()
    }

    /// Whether it neither bends nor swings.
    #[inline(always)]
    pub(in crate::step) fn is_plain(&self, body: Body) -> bool {
        self.is_straight(body) && self.swings.reaches.get(body.slot).is_none()
    }
}
