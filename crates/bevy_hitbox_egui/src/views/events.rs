//! A log of the latest events.

use std::collections::VecDeque;

use bevy::prelude::*;
use bevy_hitbox::prelude::*;

use crate::{CollisionPanel, egui, names};

/// The log drops its oldest rows past this many.
const MOST_EVENTS: usize = 500;

const KINDS: [&str; 3] = ["Started", "Ended", "Crushed"];

struct Row {
    frame: u64,
    /// A position in `KINDS`.
    kind: usize,
    /// Names are taken at once, because the entities may be about to go.
    sides: [(Entity, Option<Name>); 2],
    normal: Vec3,
    depth: f32,
}

impl Row {
    fn text(&self) -> String {
        let [a, b] =
            self.sides.each_ref().map(|(entity, name)| names::labelled(*entity, name.as_ref()));
        format!("{} {a}, {b}", KINDS[self.kind])
    }

    /// The columns before the text, padded to line up.
    fn figures(&self) -> String {
        let (normal, depth) = (names::normal(self.normal), names::number(self.depth));
        format!("{:>5} {normal} {depth:>5}", self.frame)
    }
}

#[derive(Default)]
pub(crate) struct State {
    rows: VecDeque<Row>,
    frame: u64,
    hidden: [bool; 3],
    only_selected: bool,
    text: String,
}

/// Logs the events of a frame in which the panel was shown, and ends that frame for the panel.
pub(crate) fn record(
    mut panel: ResMut<CollisionPanel>,
    mut collisions: MessageReader<CollisionEvent>,
    mut crushes: MessageReader<CrushEvent>,
    names: Query<&Name>,
) {
    let CollisionPanel { events: state, selected, was_shown, .. } = &mut *panel;
    state.frame += 1;
    if !std::mem::take(was_shown) {
        collisions.clear();
        return crushes.clear();
    }
    let collisions = collisions.read().map(|it| {
        (
            usize::from(it.ended()),
            [it.entity, it.other, it.owner, it.other_owner],
            it.normal,
            it.depth,
        )
    });
    let crushes = crushes
        .read()
        .map(|it| (2, [it.entity, it.by, it.against, it.entity], it.normal, it.depth));
    // Filtered before they are logged, so that a busy scene does not flush out the rare event.
    let wanted = Vec::from_iter(collisions.chain(crushes).filter(|(kind, entities, ..)| {
        !state.hidden[*kind]
            && (!state.only_selected
                || selected.is_some_and(|selected| entities.contains(&selected)))
    }));
    for &(kind, [a, b, ..], normal, depth) in &wanted[wanted.len().saturating_sub(MOST_EVENTS)..] {
        let sides = [a, b].map(|entity| (entity, names.get(entity).ok().cloned()));
        state.rows.truncate(MOST_EVENTS - 1);
        state.rows.push_front(Row { frame: state.frame, kind, sides, normal, depth });
    }
}

pub(crate) fn show(ui: &mut egui::Ui, world: &World, panel: &mut CollisionPanel) {
    let state = &mut panel.events;
    ui.horizontal_wrapped(|ui| {
        for (hidden, kind) in state.hidden.iter_mut().zip(KINDS) {
            let mut is_shown = !*hidden;
            ui.checkbox(&mut is_shown, kind);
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

    let text = state.text.to_lowercase();
    let has_name = |row: &Row| {
        row.sides.iter().flat_map(|(_, name)| name).any(|name| name.to_lowercase().contains(&text))
    };
    let rows = Vec::from_iter(
        state
            .rows
            .iter()
            .filter(|row| !state.hidden[row.kind] && (text.is_empty() || has_name(row))),
    );
    ui.label(format!("{} events, newest first: frame, normal, depth, pair", rows.len()));
    let height = ui.spacing().interact_size.y;
    egui::ScrollArea::both().max_height(400.0).auto_shrink([false, true]).show_rows(
        ui,
        height,
        rows.len(),
        |ui, visible| {
            for row in &rows[visible] {
                let figures = egui::RichText::new(row.figures()).monospace();
                let button = egui::Button::selectable(false, (figures, row.text()));
                let response = ui.add(button.wrap_mode(egui::TextWrapMode::Extend));
                let [a, b] = [row.sides[0].0, row.sides[1].0];
                if response.hovered() {
                    panel.hovered = world.resource::<HitboxTrees>().bounds(a);
                }
                if response.clicked() {
                    (panel.selected, panel.other) = (Some(a), Some(b));
                }
            }
        },
    );
}
