//! What a step leaves for tools: its times, and its paths.

use std::time::Duration;

use bevy::{platform::time::Instant, prelude::*};

use crate::CollisionSystems;

/// What the latest step took.
#[derive(Resource, Default)]
pub(crate) struct Measures {
    started: Option<Instant>,
    /// In the order of [`CollisionSystems`].
    pub(crate) stages: [Duration; 5],
    pub(crate) candidates: usize,
}

impl Measures {
    fn start(&mut self) {
        self.started = Some(Instant::now());
    }

    /// Adds the time since the last start to a stage's.
    fn lap(&mut self, stage: CollisionSystems) {
        self.stages[stage as usize] +=
            self.started.take().map_or(Duration::ZERO, |it| it.elapsed());
    }
}

/// A system whose time is added to a stage's.
pub(crate) fn timed<Marker>(
    stage: CollisionSystems,
    system: impl IntoSystem<(), (), Marker>,
) -> impl System<In = (), Out = ()> {
    let start = |mut measures: ResMut<Measures>| measures.start();
    let stop = move |mut measures: ResMut<Measures>| measures.lap(stage);
    IntoSystem::into_system(start.pipe(system).pipe(stop))
}

/// The straight parts of the last step's paths, which are kept only while gizmos draw them.
#[derive(Resource, Default)]
pub(crate) struct Trails {
    pub(crate) are_wanted: bool,
    pub(crate) lines: Vec<[Vec3; 2]>,
}
