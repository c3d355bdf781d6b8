//! A log of the latest events.

use std::collections::VecDeque;

use bevy::prelude::*;
use bevy_hitbox::prelude::*;

use super::MOST_ROWS;
use crate::{
    CollisionPanel, egui,
    happening::{Happening, Kind},
};

/// The log drops its oldest rows past this many.
const MOST_EVENTS: usize = 500;

struct Row {
    frame: u64,
    happening: Happening,
    /// Taken at once, because the entities may be about to go.
    names: [Option<Name>; 2],
}

#[derive(Default)]
pub(crate) struct State {
    rows: VecDeque<Row>,
    frame: u64,
    hidden: [bool; 3],
    only_selected: bool,
    text: String,
    page: usize,
}

/// Logs the events of a frame in which the panel was shown.
pub(crate) fn record(
    mut panel: ResMut<CollisionPanel>,
    mut collisions: MessageReader<CollisionEvent>,
    mut crushes: MessageReader<CrushEvent>,
    names: Query<&Name>,
) {
    let CollisionPanel { events: state, selected, was_shown, .. } = &mut *panel;
    state.frame += 1;
    if !*was_shown {
        collisions.clear();
        return crushes.clear();
    }
    let all = collisions.read().map(Happening::from).chain(crushes.read().map(Happening::from));
    // Filtered before they are logged, so that a busy scene does not flush out the rare event.
    let wanted = Vec::from_iter(all.filter(|it| {
        !state.hidden[it.kind as usize]
            && (!state.only_selected || selected.is_some_and(|selected| it.involves(selected)))
    }));
    for &happening in &wanted[wanted.len().saturating_sub(MOST_EVENTS)..] {
        let names = [0, 1].map(|side| names.get(happening.entities[side]).ok().cloned());
        state.rows.truncate(MOST_EVENTS - 1);
        state.rows.push_front(Row { frame: state.frame, happening, names });
    }
}

pub(crate) fn show(ui: &mut egui::Ui, world: &World, panel: &mut CollisionPanel) {
    let state = &mut panel.events;
    edit_filters(ui, state);
    let text = state.text.to_lowercase();
    let has_name =
        |row: &Row| row.names.iter().flatten().any(|it| it.to_lowercase().contains(&text));
    let is_shown = |row: &&Row| {
        !state.hidden[row.happening.kind as usize] && (text.is_empty() || has_name(row))
    };
    let rows = Vec::from_iter(state.rows.iter().filter(is_shown));

    let last_page = rows.len().saturating_sub(1) / MOST_ROWS;
    state.page = state.page.min(last_page);
    ui.horizontal(|ui| {
        ui.label(format!("{} events, newest first", rows.len()));
        state.page -=
            usize::from(ui.add_enabled(state.page > 0, egui::Button::new("Newer")).clicked());
        state.page += usize::from(
            ui.add_enabled(state.page < last_page, egui::Button::new("Older")).clicked(),
        );
    });
    for Row { frame, happening, names } in
        rows.into_iter().skip(state.page * MOST_ROWS).take(MOST_ROWS)
    {
        let text = happening.text(world, names.each_ref().map(Option::as_ref));
        let text = format!("{text}\n    frame {frame}, {}", happening.figures());
        let response = ui.add(egui::Button::selectable(false, text).wrap());
        let [a, b, ..] = happening.entities;
        if response.hovered() {
            panel.hovered = world.resource::<HitboxTrees>().bounds(a);
        }
        if response.clicked() {
            (panel.selected, panel.other, panel.cell) = (Some(a), Some(b), happening.cell());
        }
    }
}

fn edit_filters(ui: &mut egui::Ui, state: &mut State) {
    ui.horizontal_wrapped(|ui| {
        for (hidden, kind) in state.hidden.iter_mut().zip(Kind::ALL) {
            let mut is_shown = !*hidden;
            ui.checkbox(&mut is_shown, format!("{kind:?}"));
            *hidden = !is_shown;
        }
        ui.checkbox(&mut state.only_selected, "Only selected");
    });
    ui.horizontal(|ui| {
        let label = ui.label("Name");
        ui.add(egui::TextEdit::singleline(&mut state.text).desired_width(160.0))
            .labelled_by(label.id);
        if ui.button("Clear").clicked() {
            state.rows.clear();
        }
    });
}
