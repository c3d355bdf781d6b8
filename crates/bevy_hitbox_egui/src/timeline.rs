//! Recording, and choosing a step to look at.

mod breakpoint;

use std::collections::BTreeMap;

use bevy::prelude::*;
use bevy_hitbox::{CollisionRecorder, Rewind};

use crate::{CollisionPanel, clock, egui, happening::Happening, overlay::egui_color};
use breakpoint::Breakpoint;

#[derive(Default)]
pub(crate) struct State {
    /// The step that is shown in place of the present.
    pub(crate) step: Option<u64>,
    breakpoint: Breakpoint,
    /// Worked out once for each step, for the entity that was selected then.
    marks: BTreeMap<u64, Mark>,
    marked_for: Option<Entity>,
}

/// What a step has to show.
#[derive(Clone, Copy, Default)]
struct Mark {
    has_events: bool,
    /// Whether the selected entity is in one of them.
    has_own_events: bool,
    has_crushes: bool,
}

impl Mark {
    fn of(recorder: &CollisionRecorder, step: u64, selected: Option<Entity>) -> Self {
        let is_own = |selected| Happening::in_step(recorder, step).any(|it| it.involves(selected));
        Self {
            has_events: !recorder.events(step).is_empty(),
            has_own_events: selected.is_some_and(is_own),
            has_crushes: !recorder.crushes(step).is_empty(),
        }
    }
}

/// The switch that starts the recorder, and stops it.
pub(crate) fn switch(ui: &mut egui::Ui, world: &mut World, panel: &mut CollisionPanel) {
    let mut is_on = world.contains_resource::<CollisionRecorder>();
    let response = ui.checkbox(&mut is_on, "Record");
    if response.on_hover_text("Keeps the latest steps, to rewind and trace.").changed() {
        (panel.timeline, panel.trace) = default();
        if is_on {
            world.init_resource::<CollisionRecorder>();
        } else {
            world.remove_resource::<CollisionRecorder>();
        }
    }
}

pub(crate) fn show(ui: &mut egui::Ui, world: &mut World, panel: &mut CollisionPanel) {
    let state = &mut panel.timeline;
    let Some(recorder) = world.get_resource::<CollisionRecorder>() else { return };
    let steps = recorder.steps();
    if std::mem::replace(&mut state.marked_for, panel.selected) != panel.selected {
        state.marks.clear();
    }
    state.marks.retain(|step, _| steps.contains(step));
    for step in steps.clone() {
        state.marks.entry(step).or_insert_with(|| Mark::of(recorder, step, panel.selected));
    }

    let latest = steps.end.saturating_sub(1);
    let shown = state.step.unwrap_or(latest);
    let mut chosen = slider(ui, &state.marks, steps.start, latest, shown);
    ui.horizontal(|ui| {
        chosen = buttons(ui, state, shown).or(chosen);
        if ui.add_enabled(state.step.is_some(), egui::Button::new("Now")).clicked() {
            state.step = None;
        }
        ui.label(match state.step {
            Some(step) => format!("Step {step}, {} back", latest.saturating_sub(step)),
            None => format!(
                "{} kept, {:.1} MiB",
                steps.end - steps.start,
                recorder.memory() as f64 / 1_048_576.0
            ),
        });
    });
    state.breakpoint.edit(ui);

    if let Some(step) = chosen.filter(|step| steps.contains(step)) {
        state.step = Some(step);
        clock::pause(world);
    }
    rewind_to(state.step, world);
}

/// Returns the step that it has been moved to.
fn slider(
    ui: &mut egui::Ui,
    marks: &BTreeMap<u64, Mark>,
    first: u64,
    last: u64,
    mut step: u64,
) -> Option<u64> {
    let strip = ui.allocate_response(egui::vec2(ui.available_width(), 12.0), egui::Sense::hover());
    let strip = strip
        .on_hover_text("Grey: events. Orange: events of the selected hitbox. Red: crushes.")
        .rect;
    let slider = egui::Slider::new(&mut step, first..=last)
        .show_value(false)
        .smart_aim(false)
        .clamping(egui::SliderClamping::Edits)
        .handle_shape(egui::style::HandleShape::Circle);
    let response = ui.scope(|ui| {
        ui.spacing_mut().slider_width = strip.width();
        ui.add(slider)
    });
    let response = response.inner;
    response.widget_info(|| egui::WidgetInfo::slider(true, step as f64, "Timeline"));

    // The handle stops its radius short of each end.
    let rail = response.rect.x_range().shrink(response.rect.height() / 2.5);
    for (&at, mark) in marks {
        let x = egui::lerp(rail, (at - first) as f32 / (last - first).max(1) as f32);
        let ticks = [
            (mark.has_crushes, 1.0, egui::Color32::RED),
            (mark.has_own_events, 0.7, egui_color(0)),
            (mark.has_events, 0.3, egui::Color32::GRAY),
        ];
        for (_, height, color) in ticks.into_iter().filter(|tick| tick.0) {
            ui.painter().vline(
                x,
                strip.bottom() - height * strip.height()..=strip.bottom(),
                (1.5, color),
            );
        }
    }
    (response.changed() || response.is_pointer_button_down_on()).then_some(step)
}

/// Returns the step that one of them leads to.
fn buttons(ui: &mut egui::Ui, state: &State, shown: u64) -> Option<u64> {
    let stands_out = |(&step, mark): (&u64, &Mark)| {
        let has_events =
            if state.marked_for.is_some() { mark.has_own_events } else { mark.has_events };
        (has_events || mark.has_crushes).then_some(step)
    };
    let (mut before, mut after) =
        (state.marks.range(..shown).rev(), state.marks.range(shown + 1..));
    let targets = [
        ("<<", "To the mark before", before.clone().find_map(stands_out)),
        ("<", "One step back", before.next().map(|it| *it.0)),
        (">", "One step on", after.clone().next().map(|it| *it.0)),
        (">>", "To the next mark", after.find_map(stands_out)),
    ];
    let mut chosen = None;
    for (title, help, target) in targets {
        let button = egui::Button::new(title).min_size(egui::vec2(26.0, 0.0));
        if ui.add_enabled(target.is_some(), button).on_hover_text(help).clicked() {
            chosen = target;
        }
    }
    chosen
}

/// Has the gizmos and the pointer go by a step, or else by the present.
fn rewind_to(step: Option<u64>, world: &mut World) {
    if step == world.get_resource::<Rewind>().and_then(Rewind::step) {
        return;
    }
    let rewind = world.remove_resource::<Rewind>();
    if let Some((step, recorder)) = step.zip(world.get_resource::<CollisionRecorder>()) {
        let mut rewind = rewind.unwrap_or_default();
        rewind.show(recorder, step);
        world.insert_resource(rewind);
    }
}

/// Leaves the past once the game runs or the panel is gone, and pauses at the breakpoint.
pub(crate) fn follow_game(world: &mut World) {
    world.resource_scope(|world, mut panel: Mut<CollisionPanel>| {
        let CollisionPanel { timeline: state, selected, was_shown, has_window, is_open, .. } =
            &mut *panel;
        let recorder = world.get_resource::<CollisionRecorder>();
        let is_kept = recorder.zip(state.step).is_some_and(|(it, step)| it.steps().contains(&step));
        state.step = state.step.filter(|_| is_kept && *was_shown && !clock::is_running(world));
        if let Some(step) = recorder.and_then(|it| state.breakpoint.find(it, *selected, world)) {
            state.step = Some(step);
            *is_open |= *has_window;
            clock::pause(world);
        }
        rewind_to(state.step, world);
    });
}
