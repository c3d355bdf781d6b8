//! Why the selected body ended a step where it did.

mod diagram;
mod export;

use bevy::prelude::*;
use bevy_hitbox::{CollisionRecorder, Rewind, Trace, TraceAction};

use super::{MOST_ROWS, contact_list, picker};
use crate::{CollisionPanel, egui, happening::Happening, overlay};

#[derive(Default)]
pub(crate) struct State {
    /// The step and the entity that the rest is of. A trace is found by undoing steps, so it is kept.
    subject: Option<(u64, Entity)>,
    pub(crate) trace: Option<Trace>,
    /// The entry under the pointer.
    pub(crate) hovered: Option<usize>,
    export: Option<export::Export>,
}

/// The place in the palette of the colour that an action is listed and drawn in.
pub(crate) fn color_of(action: TraceAction) -> usize {
    use TraceAction::*;

    match action {
        Ask => 1,
        Travel | Slide | Jump => 2,
        StepUp | Nudge | Snap => 3,
        Carry | Follow => 4,
        Hit | Land | Bounce => 0,
        _ => 5,
    }
}

pub(crate) fn show(ui: &mut egui::Ui, world: &mut World, panel: &mut CollisionPanel) {
    picker::show(ui, world, "Body", &mut panel.pickers[0], &mut panel.selected);
    ui.separator();
    let Some(recorder) = world.get_resource::<CollisionRecorder>() else {
        panel.trace = default();
        ui.label("Tick Record, play until the fault shows, and drag the timeline back to it.");
        return;
    };
    let step = panel.timeline.step.unwrap_or(recorder.steps().end.saturating_sub(1));
    let subject = panel.selected.filter(|_| !recorder.steps().is_empty()).map(|it| (step, it));
    if panel.trace.subject != subject {
        let trace = subject.and_then(|(step, entity)| recorder.trace(step, entity));
        panel.trace = State { subject, trace, ..default() };
    }
    let Some((entity, trace)) = panel.selected.zip(panel.trace.trace.clone()) else {
        ui.label(match panel.selected {
            Some(_) => "It is not in this step.",
            None => "Click a hitbox in the world, or find it by name.",
        });
        return;
    };

    let wants_export = ui.horizontal(|ui| {
        ui.strong(format!("Why it ended step {step} here"));
        ui.button("Export as a test").clicked()
    });
    diagram::show(ui, &trace, panel.trace.hovered);
    list_entries(ui, &trace, panel);
    list_happenings(ui, world, Happening::in_step(recorder, step).filter(|it| it.involves(entity)));
    if let Some(rewind) = world.get_resource::<Rewind>() {
        let contacts = rewind.stand_in(entity).map_or(&[][..], |it| rewind.contacts_of(it));
        let contacts = contacts.iter().filter_map(|it| Some((rewind.original(it.other)?, it)));
        contact_list(ui, world, panel, contacts.collect());
    }

    let is_new = wants_export.inner;
    if is_new {
        panel.trace.export = Some(export::Export::new(recorder, step, entity));
        // The next step would replace it.
        panel.timeline.step = Some(step);
        crate::clock::pause(world);
    }
    if let Some(export) = &mut panel.trace.export {
        ui.separator();
        export.show(ui, is_new);
    }
}

/// A click on an entry selects what caused it.
fn list_entries(ui: &mut egui::Ui, trace: &Trace, panel: &mut CollisionPanel) {
    panel.trace.hovered = None;
    for (index, entry) in trace.entries.iter().enumerate() {
        ui.horizontal_top(|ui| {
            ui.colored_label(
                overlay::egui_color(color_of(entry.action)),
                format!("{}.", index + 1),
            );
            let label = egui::Label::new(trace.describe(entry)).wrap().selectable(false);
            let response = ui.add(label.sense(egui::Sense::click()));
            if response.hovered() {
                panel.trace.hovered = Some(index);
            }
            if response.clicked() {
                panel.selected = entry.other.or(panel.selected);
            }
        });
    }
    ui.label(trace.to_string().lines().last().unwrap_or_default());
}

fn list_happenings(ui: &mut egui::Ui, world: &World, happenings: impl Iterator<Item = Happening>) {
    let happenings = Vec::from_iter(happenings);
    ui.strong(format!("Events: {}", happenings.len()));
    for it in happenings.iter().take(MOST_ROWS) {
        let text = it.text(world, [0, 1].map(|side| crate::names::name(world, it.entities[side])));
        ui.label(format!("{text}, {}", it.figures()));
    }
}
