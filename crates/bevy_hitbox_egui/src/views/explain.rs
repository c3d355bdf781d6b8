//! Why two entities do or do not collide.

use bevy::prelude::*;
use bevy_hitbox::explain;

use super::picker;
use crate::{CollisionPanel, egui, names};

pub(crate) fn show(ui: &mut egui::Ui, world: &mut World, panel: &mut CollisionPanel) {
    ui.label("Left-click one hitbox in the world and right-click another, or find them by name.");
    picker::show(ui, world, "First", &mut panel.pickers[0], &mut panel.selected);
    picker::show(ui, world, "Second", &mut panel.pickers[1], &mut panel.other);
    if let Some((a, b)) = panel.selected.zip(panel.other) {
        ui.separator();
        let explanation = explain(world, a, b);
        ui.heading(if explanation.in_contact() { "In contact" } else { "No contact" });
        ui.label(
            egui::RichText::new(explanation.describe(|entity| names::entity(world, entity)))
                .strong(),
        );
    }
}
