//! The event at which the game pauses by itself.

use bevy::prelude::*;
use bevy_hitbox::CollisionRecorder;

use crate::{
    egui,
    happening::{Happening, Kind},
    names,
};

#[derive(Default)]
pub(super) struct Breakpoint {
    kind: Option<Kind>,
    only_selected: bool,
    /// A part of the name of either side.
    text: String,
    /// The first step that has not been looked at.
    next: u64,
}

impl Breakpoint {
    pub(super) fn edit(&mut self, ui: &mut egui::Ui) {
        ui.horizontal_wrapped(|ui| {
            ui.label("Pause on");
            for (kind, title) in Kind::ALL.into_iter().zip(["a start", "an end", "a crush"]) {
                if ui.selectable_label(self.kind == Some(kind), title).clicked() {
                    self.kind = (self.kind != Some(kind)).then_some(kind);
                }
            }
        });
        if self.kind.is_some() {
            ui.horizontal(|ui| {
                ui.checkbox(&mut self.only_selected, "of the selected");
                let label = ui.label("with");
                let field = egui::TextEdit::singleline(&mut self.text).hint_text("any name");
                ui.add(field.desired_width(120.0)).labelled_by(label.id);
            });
        }
    }

    /// The first new step that has such an event.
    pub(super) fn find(
        &mut self,
        recorder: &CollisionRecorder,
        selected: Option<Entity>,
        world: &World,
    ) -> Option<u64> {
        let end = recorder.steps().end;
        let (mut new_steps, kind) = (std::mem::replace(&mut self.next, end)..end, self.kind?);
        let text = self.text.to_lowercase();
        let is_named =
            |entity| names::name(world, entity).is_some_and(|it| it.to_lowercase().contains(&text));
        let is_wanted = |it: Happening| {
            it.kind == kind
                && (!self.only_selected || selected.is_some_and(|selected| it.involves(selected)))
                && (text.is_empty() || it.entities.into_iter().any(is_named))
        };
        new_steps.find(|&step| Happening::in_step(recorder, step).any(is_wanted))
    }
}
