//! Choosing an entity by its name.

use bevy::{ecs::entity_disabling::Disabled, prelude::*};

use crate::{egui, names};

const MOST_MATCHES: usize = 8;

#[derive(Default)]
pub(crate) struct State {
    text: String,
    /// Found when the text changes, since that reads every name.
    matches: Vec<Entity>,
}

/// The chosen entity, a search field, and its matches. Entities with no hitbox and disabled ones
/// are offered too, since that may be the answer that is looked for.
pub(crate) fn show(
    ui: &mut egui::Ui,
    world: &mut World,
    title: &str,
    state: &mut State,
    chosen: &mut Option<Entity>,
) {
    ui.horizontal(|ui| {
        let label = ui.strong(title);
        let field = egui::TextEdit::singleline(&mut state.text)
            .hint_text("Find by name")
            .desired_width(120.0);
        if ui.add(field).labelled_by(label.id).changed() {
            state.matches = find(world, &state.text.to_lowercase());
        }
        ui.label(chosen.map_or("none".into(), |entity| names::entity(world, entity)));
    });
    if state.text.is_empty() {
        return;
    }
    ui.horizontal_wrapped(|ui| {
        if state.matches.is_empty() {
            ui.label("No entity has such a name.");
        }
        if let Some(&entity) =
            state.matches.iter().find(|&&entity| ui.button(names::entity(world, entity)).clicked())
        {
            *chosen = Some(entity);
            state.text.clear();
        }
    });
}

fn find(world: &mut World, text: &str) -> Vec<Entity> {
    let mut named = world.query_filtered::<(Entity, &Name), Allow<Disabled>>();
    named
        .iter(world)
        .filter(|(_, name)| name.to_lowercase().contains(text))
        .map(|(entity, _)| entity)
        .take(MOST_MATCHES)
        .collect()
}
