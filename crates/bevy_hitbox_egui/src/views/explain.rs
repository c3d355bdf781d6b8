//! Why two entities do or do not collide.

use bevy::prelude::*;
use bevy_hitbox::{explain, explain_cell};

use super::picker;
use crate::{CollisionPanel, egui, names};

pub(crate) fn show(ui: &mut egui::Ui, world: &mut World, panel: &mut CollisionPanel) {
    ui.label("Left-click one hitbox in the world and right-click another, or find them by name.");
    picker::show(ui, world, "First", &mut panel.pickers[0], &mut panel.selected);
    picker::show(ui, world, "Second", &mut panel.pickers[1], &mut panel.other);
    let Some((a, b)) = panel.selected.zip(panel.other) else { return };
    let explanation = match panel.cell.filter(|&(grid, _)| a != b && (grid == a || grid == b)) {
        Some((grid, cell)) => {
            ui.horizontal_wrapped(|ui| {
                ui.label(format!("Only the {}", names::cell(world, grid, cell, None)));
                if ui.button("Whole grid").clicked() {
                    panel.cell = None;
                }
            });
            explain_cell(world, if grid == a { b } else { a }, grid, cell)
        }
        None => explain(world, a, b),
    };
    ui.separator();
    ui.heading(if explanation.in_contact() { "In contact" } else { "No contact" });
    ui.strong(explanation.describe(|entity| names::entity(world, entity)));
}
