//! The time and the work of each step, as Bevy diagnostics.

use bevy::{
    diagnostic::{Diagnostic, DiagnosticPath, Diagnostics, RegisterDiagnostic},
    platform::time::Instant,
    prelude::*,
};

use crate::{
    CollisionPlugin,
    CollisionSystems::{self, *},
    step::{Step, report::contacts::Contacts},
};

/// Measures each step. Bevy's `LogDiagnosticsPlugin` can print the results.
///
/// A stage's time runs from the end of the one before, so it includes any of the game's systems
/// that Bevy runs between the two. That of `Report` includes the game's observers.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct CollisionDiagnosticsPlugin {}

impl CollisionDiagnosticsPlugin {
    /// Each stage, with the path of its time in milliseconds.
    pub const STAGES: &[(CollisionSystems, DiagnosticPath)] = &[
        (ReadTransforms, DiagnosticPath::const_new("collision/read_transforms")),
        (BroadPhase, DiagnosticPath::const_new("collision/broad_phase")),
        (NarrowPhase, DiagnosticPath::const_new("collision/narrow_phase")),
        (Resolve, DiagnosticPath::const_new("collision/resolve")),
        (Report, DiagnosticPath::const_new("collision/report")),
    ];

    /// The number of pairs that the broad phase found. Pairs in which nothing changed are not among
    /// them.
    pub const CANDIDATES: DiagnosticPath = DiagnosticPath::const_new("collision/candidates");

    /// The number of open contacts.
    pub const CONTACTS: DiagnosticPath = DiagnosticPath::const_new("collision/contacts");
}

/// When the current stage began.
#[derive(Resource, Default)]
struct Stopwatch(Option<Instant>);

impl Plugin for CollisionDiagnosticsPlugin {
    fn build(&self, app: &mut App) {
        for (_, path) in Self::STAGES {
            app.register_diagnostic(Diagnostic::new(path.clone()).with_suffix(" ms"));
        }
        app.register_diagnostic(Diagnostic::new(Self::CANDIDATES))
            .register_diagnostic(Diagnostic::new(Self::CONTACTS));
    }

    fn finish(&self, app: &mut App) {
        let Some(schedule) =
            app.get_added_plugins::<CollisionPlugin>().first().map(|plugin| plugin.schedule)
        else {
            return warn!("There is no `CollisionPlugin`, so there are no steps to measure.");
        };
        // Exclusive like the first stage, so that waiting for other systems to end is not counted.
        let start = |world: &mut World| world.resource_mut::<Stopwatch>().0 = Some(Instant::now());
        app.init_resource::<Stopwatch>().add_systems(schedule, start.before(ReadTransforms));
        for (index, (stage, path)) in Self::STAGES.iter().enumerate() {
            let lap = move |mut stopwatch: ResMut<Stopwatch>,
                            step: Res<Step>,
                            contacts: Res<Contacts>,
                            mut diagnostics: Diagnostics| {
                let elapsed = stopwatch
                    .0
                    .replace(Instant::now())
                    .map(|start| start.elapsed())
                    .unwrap_or_default();
                diagnostics.add_measurement(path, || elapsed.as_secs_f64() * 1e3);
                match stage {
                    BroadPhase => diagnostics
                        .add_measurement(&Self::CANDIDATES, || step.candidates.len() as f64),
                    Report => {
                        diagnostics.add_measurement(&Self::CONTACTS, || contacts.len() as f64)
                    }
                    _ => {}
                }
            };
            match Self::STAGES.get(index + 1) {
                Some(&(next, _)) => app.add_systems(
                    schedule,
                    lap.after_ignore_deferred(*stage).before_ignore_deferred(next),
                ),
                None => app.add_systems(schedule, lap.after(*stage)),
            };
        }
    }
}
