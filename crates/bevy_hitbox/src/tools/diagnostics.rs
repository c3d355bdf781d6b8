//! The time and the work of each step, as Bevy diagnostics.

use bevy::{
    diagnostic::{Diagnostic, DiagnosticPath, Diagnostics, RegisterDiagnostic},
    prelude::*,
};

use crate::{
    CollisionPlugin, CollisionState,
    CollisionSystems::{self, *},
    measures::Measures,
    schedule::StepSystems,
};

/// Measures each step. Bevy's `LogDiagnosticsPlugin` can print the results.
///
/// The time of `Report` includes the game's observers.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct CollisionDiagnosticsPlugin {}

impl CollisionDiagnosticsPlugin {
    /// Each stage, with the path of its time in milliseconds.
    pub const STAGES: &[(CollisionSystems, DiagnosticPath)] = &[
        (ReadTransforms, DiagnosticPath::const_new("collision/read_transforms")),
        (Resolve, DiagnosticPath::const_new("collision/resolve")),
        (BroadPhase, DiagnosticPath::const_new("collision/broad_phase")),
        (NarrowPhase, DiagnosticPath::const_new("collision/narrow_phase")),
        (Report, DiagnosticPath::const_new("collision/report")),
    ];

    /// The number of pairs of nearby hitboxes that the step found. Those in which nothing changed are mostly left out.
    /// Round a dynamic solid it searches with a margin, so not all of them touch.
    pub const CANDIDATES: DiagnosticPath = DiagnosticPath::const_new("collision/candidates");

    /// The number of open contacts.
    pub const CONTACTS: DiagnosticPath = DiagnosticPath::const_new("collision/contacts");
}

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
        app.add_systems(schedule, publish.in_set(Report).after(StepSystems::Events));
    }
}

fn publish(
    mut measures: ResMut<Measures>,
    state: Res<CollisionState>,
    mut diagnostics: Diagnostics,
) {
    use CollisionDiagnosticsPlugin as Paths;

    for ((_, path), time) in Paths::STAGES.iter().zip(std::mem::take(&mut measures.stages)) {
        diagnostics.add_measurement(path, || time.as_secs_f64() * 1e3);
    }
    diagnostics.add_measurement(&Paths::CANDIDATES, || measures.candidates as f64);
    diagnostics.add_measurement(&Paths::CONTACTS, || state.contacts.open.len() as f64);
}
