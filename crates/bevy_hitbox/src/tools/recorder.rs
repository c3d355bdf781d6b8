//! The latest steps, for finding out what happened in one.
//!
//! The recorder has one copy of the entities, as the latest step left them, and for each step the values that it
//! replaced. So a step costs what changed in it, and an earlier scene is found by undoing.

pub(crate) mod components;
pub(crate) mod record;
pub(crate) mod scene;
pub(crate) mod source;
mod traces;

use std::{collections::VecDeque, ops::Range};

use bevy::prelude::*;

use crate::{CollisionEvent, CrushEvent};
use record::Record;
use scene::Scene;

/// Records each step while this resource exists, for [`trace`](Self::trace), [`export`](Self::export) and the
/// [panel](crate::manual::panel). It changes no result.
///
/// Steps are numbered from 0. One in which nothing changes is left out, so a pause loses none.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_hitbox::{CollisionRecorder, prelude::*};
/// let mut app = App::new();
/// app.add_plugins(CollisionPlugin::default()).init_resource::<CollisionRecorder>();
/// let square = Hitbox::rectangle(10.0, 10.0);
/// app.world_mut().spawn((square.clone(), Solid::Static));
/// let body = app.world_mut().spawn((square, Solid::Dynamic, Transform::from_xyz(8.0, 0.0, 0.0))).id();
/// app.update();
///
/// let recorder = app.world().resource::<CollisionRecorder>();
/// let trace = recorder.trace(recorder.steps().end - 1, body).unwrap();
/// assert!(trace.to_string().contains("Pushed (2, 0) out of"));
/// ```
#[derive(Resource)]
pub struct CollisionRecorder {
    most_steps: usize,
    most_bytes: usize,
    /// The entities as they are now.
    pub(crate) scene: Scene,
    records: VecDeque<Record>,
    /// The number of the oldest record, and the memory of all.
    first: u64,
    bytes: usize,
}

impl Default for CollisionRecorder {
    /// Keeps 300 steps, within 128 MiB.
    fn default() -> Self {
        Self::new(300, 128 << 20)
    }
}

impl CollisionRecorder {
    /// Keeps so many steps, or fewer if its [`memory`](Self::memory) would pass so many bytes. It always keeps
    /// the latest.
    pub fn new(steps: usize, bytes: usize) -> Self {
        Self {
            most_steps: steps,
            most_bytes: bytes,
            scene: default(),
            records: default(),
            first: 0,
            bytes: 0,
        }
    }

    /// The numbers of the steps that are kept. They count from 0, and skip no number for a step that is left out.
    pub fn steps(&self) -> Range<u64> {
        self.first..self.first + self.records.len() as u64
    }

    /// The bytes that the steps and its copy of the entities take. A mesh or a grid's cells count once the game has
    /// replaced them.
    pub fn memory(&self) -> usize {
        self.bytes + self.scene.bytes()
    }

    /// The starts and ends of a step. There are none if it is not kept.
    pub fn events(&self, step: u64) -> &[CollisionEvent] {
        self.record(step).map_or(&[], |record| &record.events)
    }

    /// The crushes of a step. There are none if it is not kept.
    pub fn crushes(&self, step: u64) -> &[CrushEvent] {
        self.record(step).map_or(&[], |record| &record.crushes)
    }

    /// The name that an entity had in a kept step, even if it has been despawned since.
    pub fn name(&self, entity: Entity) -> Option<&Name> {
        let replaced = self.records.iter().rev().flat_map(|record| &record.components);
        let earlier =
            replaced.filter(|it| it.0 == entity.index_u32()).filter_map(|it| it.1.as_ref());
        let mut all = self.scene.get(entity).map(|it| it.0).into_iter().chain(earlier);
        all.find(|components| components.entity == entity)?.name.as_ref()
    }

    pub(crate) fn record(&self, step: u64) -> Option<&Record> {
        self.records.get(usize::try_from(step.checked_sub(self.first)?).ok()?)
    }

    /// The entities as a step left them.
    pub(crate) fn scene_after(&self, step: u64) -> Option<Scene> {
        self.record(step)?;
        let mut scene = self.scene.clone();
        for record in self.records.range((step - self.first) as usize + 1..).rev() {
            scene.undo_pushes(record);
            scene.undo_edits(record);
        }
        Some(scene)
    }

    /// Adds a step that is over, and forgets the oldest. While one is looked at, only the limit on memory holds.
    pub(crate) fn keep(&mut self, record: Record, is_rewound: bool) {
        self.bytes += record.bytes();
        self.records.push_back(record);
        while !is_rewound && self.records.len() > self.most_steps.max(1)
            || self.records.len() > 1 && self.memory() > self.most_bytes
        {
            self.bytes -= self.records.pop_front().map_or(0, |oldest| oldest.bytes());
            self.first += 1;
        }
    }
}
