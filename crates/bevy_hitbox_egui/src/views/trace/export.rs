//! A step as the source of a test, and ways to get that out of the game.

use std::{fs::File, io::Write};

use bevy::prelude::*;
use bevy_hitbox::{CollisionRecorder, ExportError};

use crate::egui;

/// Laying out more would slow each frame.
const MOST_LINES: usize = 200;

pub(super) struct Export {
    source: Result<String, ExportError>,
    path: String,
    /// What came of the last button.
    outcome: String,
}

impl Export {
    pub(super) fn new(recorder: &CollisionRecorder, step: u64, entity: Entity) -> Self {
        let path = format!("collision_step_{step}.rs");
        Self { source: recorder.export(step, entity), path, outcome: String::new() }
    }

    pub(super) fn show(&mut self, ui: &mut egui::Ui, is_new: bool) {
        if is_new {
            ui.scroll_to_cursor(Some(egui::Align::Center));
        }
        let source = match &self.source {
            Ok(source) => source,
            Err(error) => {
                ui.label(format!("There is no test: {error}."));
                return;
            }
        };
        ui.horizontal(|ui| {
            let label = ui.label("File");
            ui.add(egui::TextEdit::singleline(&mut self.path).desired_width(170.0))
                .labelled_by(label.id);
            if ui.button("Save").on_hover_text("It never replaces a file.").clicked() {
                let path = &self.path;
                self.outcome = match File::create_new(path)
                    .and_then(|mut it| it.write_all(source.as_bytes()))
                {
                    Ok(()) => format!("Saved as {path}."),
                    Err(error) => format!("{path} is not saved: {error}."),
                };
            }
            if ui.button("Log it").clicked() {
                info!("A test of the recorded step:\n{source}");
                self.outcome = "It is in the log.".into();
            }
        });
        if !self.outcome.is_empty() {
            ui.label(&self.outcome);
        }
        let lines = Vec::from_iter(source.lines());
        let text = egui::RichText::new(lines[..lines.len().min(MOST_LINES)].join("\n"))
            .monospace()
            .size(10.0);
        egui::ScrollArea::horizontal().show(ui, |ui| ui.add(egui::Label::new(text).extend()));
        if lines.len() > MOST_LINES {
            ui.label(format!("and {} more lines", lines.len() - MOST_LINES));
        }
    }
}
