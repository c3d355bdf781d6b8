//! Plots of the collision diagnostics.

use bevy::{
    diagnostic::{DiagnosticPath, DiagnosticsStore},
    prelude::*,
};
use bevy_hitbox::CollisionDiagnosticsPlugin as Paths;
use egui_plot::{GridInput, GridMark, Line, Plot, PlotPoints};

use crate::{egui, overlay::egui_color};

pub(crate) fn show(ui: &mut egui::Ui, world: &World) {
    let Some(store) = world.get_resource::<DiagnosticsStore>() else { return };
    ui.strong("Milliseconds a step");
    let stages = Paths::STAGES.iter().map(|(stage, path)| (format!("{stage:?}"), path.clone()));
    plot(ui, store, "stages", stages.collect(), 3);
    ui.separator();
    ui.strong("Pairs");
    let pairs = vec![
        ("Candidates that changed".into(), Paths::CANDIDATES),
        ("Contacts".into(), Paths::CONTACTS),
    ];
    plot(ui, store, "pairs", pairs, 0);
    ui.weak("Candidates are the pairs whose bounds touch, of which a side has changed. Each figure is a mean.");
}

/// Two to four round values. The default marks go by tens, and a plot this low can fall between two.
fn marks(input: GridInput) -> Vec<GridMark> {
    let top = input.bounds.1;
    let power = 10_f64.powf(top.log10().floor());
    let steps = [2.0, 1.0, 0.5].map(|factor| factor * power);
    let step_size = steps.into_iter().find(|step| top / step >= 2.0).unwrap_or(1.0);
    let marks = (0..5).map(|i| GridMark { value: f64::from(i) * step_size, step_size });
    marks.filter(|mark| mark.value <= top).collect()
}

/// A plot of the latest steps, and below it a legend with each line's mean.
fn plot(
    ui: &mut egui::Ui,
    store: &DiagnosticsStore,
    id: &str,
    lines: Vec<(String, DiagnosticPath)>,
    decimals: usize,
) {
    let lines = || {
        lines
            .iter()
            .zip((0..).map(egui_color))
            .filter_map(|((name, path), color)| Some((name, store.get(path)?, color)))
    };
    let plot = Plot::new(id).height(130.0).include_y(0.0).show_axes([false, true]);
    // Marks stay at least one of the last shown digit apart.
    let plot = plot.include_y(2.0 / 10_f64.powi(decimals as i32));
    let plot = plot.y_axis_min_width(40.0).y_grid_spacer(marks);
    plot.allow_drag(false).allow_zoom(false).allow_scroll(false).allow_boxed_zoom(false).show(
        ui,
        |plot| {
            for (name, diagnostic, color) in lines() {
                let values = Vec::from_iter(diagnostic.values().copied());
                plot.line(Line::new(name, PlotPoints::from_ys_f64(&values)).color(color));
            }
        },
    );
    egui::Grid::new((id, "legend")).min_col_width(150.0).show(ui, |ui| {
        for (name, diagnostic, color) in lines() {
            ui.colored_label(color, name);
            ui.monospace(format!("{:.decimals$}", diagnostic.average().unwrap_or(0.0)));
            ui.end_row();
        }
    });
}
