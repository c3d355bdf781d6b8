//! The panel's tabs, and the widgets that they share.

pub(crate) mod entity;
pub(crate) mod events;
pub(crate) mod explain;
pub(crate) mod picker;
pub(crate) mod probe;
pub(crate) mod timing;
pub(crate) mod trace;
pub(crate) mod trees;

use bevy::prelude::*;
use bevy_hitbox::Contact;

use crate::{CollisionPanel, egui, names, overlay::Shown};

/// A list shows this many rows, and then how many more there are.
const MOST_ROWS: usize = 30;

/// An entity's name, which lights its box when hovered and selects it when clicked.
fn entity_link(ui: &mut egui::Ui, world: &World, panel: &mut CollisionPanel, entity: Entity) {
    let response =
        ui.selectable_label(panel.selected == Some(entity), names::entity(world, entity));
    if response.hovered() {
        panel.hovered = Shown::of(world).bounds(entity, None);
    }
    if response.clicked() {
        panel.selected = Some(entity);
    }
}

/// Rows of an entity and a remark on it.
fn entity_list(
    ui: &mut egui::Ui,
    world: &World,
    panel: &mut CollisionPanel,
    rows: impl ExactSizeIterator<Item = (Entity, String)>,
) {
    let more = rows.len().saturating_sub(MOST_ROWS);
    for (entity, remark) in rows.take(MOST_ROWS) {
        ui.horizontal_wrapped(|ui| {
            entity_link(ui, world, panel, entity);
            ui.label(remark);
        });
    }
    if more > 0 {
        ui.label(format!("and {more} more"));
    }
}

/// Each contact comes with the other entity.
fn contact_list(
    ui: &mut egui::Ui,
    world: &World,
    panel: &mut CollisionPanel,
    contacts: Vec<(Entity, &Contact)>,
) {
    ui.strong(format!("Contacts: {}", contacts.len()));
    let rows = contacts.into_iter().map(|(other, contact)| {
        let verb = if contact.blocks { "blocks" } else { "overlaps" };
        let (normal, depth) = (names::normal(contact.normal), names::number(contact.depth));
        let part = names::part(world, other, contact.other_part);
        (other, format!("{verb}{part}, normal {normal}, depth {depth}"))
    });
    entity_list(ui, world, panel, rows);
}
