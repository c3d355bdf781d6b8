//! One hitbox: what it is, what it meets, and fields to edit it.

mod components;
mod layers;

use bevy::{ecs::system::SystemState, prelude::*};
use bevy_hitbox::{explain, prelude::*};

use super::{contact_list, entity_link, entity_list, picker};
use crate::{CollisionPanel, egui, names};

pub(crate) fn show(ui: &mut egui::Ui, world: &mut World, panel: &mut CollisionPanel) {
    picker::show(ui, world, "Hitbox", &mut panel.pickers[0], &mut panel.selected);
    ui.separator();
    let Some(entity) = panel.selected else {
        ui.label("Click a hitbox in the world, or find it by name.");
        return;
    };
    let trees = world.resource::<HitboxTrees>();
    let placed = trees.bounds(entity).zip(trees.owner(entity));
    let placed = placed.filter(|_| world.get::<Hitbox>(entity).is_some());
    let grid = world.get::<TileGrid>(entity).map(names::grid);
    if placed.is_none() && grid.is_none() {
        ui.label(explain(world, entity, entity).describe(|entity| names::entity(world, entity)));
        return;
    }
    egui::Grid::new("entity").striped(true).num_columns(2).show(ui, |ui| {
        if let Some(grid) = grid {
            row(ui, "Grid", |ui| _ = ui.label(grid));
        }
        if let Some((_, cell)) = panel.cell.filter(|it| it.0 == entity) {
            row(ui, "Clicked", |ui| _ = ui.label(names::cell(world, entity, cell, None)));
            let names = world.get_resource::<LayerNames>().copied().unwrap_or_default();
            if let Some(tile) = world.get::<TileGrid>(entity).and_then(|grid| grid.get(cell)) {
                row(ui, "On", |ui| _ = ui.label(names.describe(tile.layers().memberships)));
                row(ui, "Meets", |ui| _ = ui.label(names.describe(tile.layers().filters)));
            }
        }
        if let Some((bounds, owner)) = placed {
            row(ui, "Box", |ui| _ = ui.label(names::bounds(bounds)));
            row(ui, "Kind", |ui| _ = ui.label(kind(world.entity(entity))));
            row(ui, "Owner", |ui| entity_link(ui, world, panel, owner));
            edit_box(ui, world, entity);
        }
        components::show(ui, world, entity, panel.other);
    });
    if let Some(touching) = world.get::<Touching>(entity) {
        let sides = Vec::from_iter(
            touching.iter().map(|(side, other)| (other, format!("{side:?}").to_lowercase())),
        );
        ui.strong(format!("Touching: {}", sides.len()));
        entity_list(ui, world, panel, sides.into_iter());
    }
    let contacts = SystemState::<Collisions>::new(world)
        .get(world)
        .map(|it| Vec::from_iter(it.of(entity)))
        .unwrap_or_default();
    contact_list(ui, world, panel, contacts.iter().map(|it| (it.other, it)).collect());
    if placed.is_some() && world.get_entity(entity).is_ok() {
        ui.separator();
        egui::Grid::new("layers").striped(true).show(ui, |ui| layers::show(ui, world, entity));
    }
}

fn row(ui: &mut egui::Ui, title: &str, contents: impl FnOnce(&mut egui::Ui)) {
    ui.label(title);
    ui.horizontal(contents);
    ui.end_row();
}

fn kind(entity: EntityRef) -> String {
    let solid =
        entity.get::<Solid>().map_or("Not solid".into(), |solid| format!("{solid:?} solid"));
    let one_way =
        entity.get::<OneWay>().map(|OneWay(side)| format!("one-way from {side:?}").to_lowercase());
    let markers = [
        (entity.contains::<Swept>(), "swept"),
        (entity.contains::<MovingPlatform>(), "carries"),
        (entity.contains::<DropThrough>(), "drops through"),
    ];
    let markers = markers.into_iter().filter(|&(has, _)| has).map(|(_, name)| name.into());
    let parts = entity.get::<Hitbox>().map(|hitbox| hitbox.parts().len());
    let parts = parts.filter(|&parts| parts > 1).map(|parts| format!("{parts} parts"));
    Vec::from_iter([solid].into_iter().chain(one_way).chain(markers).chain(parts)).join(", ")
}

fn edit_box(ui: &mut egui::Ui, world: &mut World, entity: Entity) {
    let Some(mut hitbox) = world.get_mut::<Hitbox>(entity) else { return };
    let mut edited = hitbox.clone();
    let (mut size, mut offset) = (edited.size(), edited.offset());
    let (is_2d, speed) = (edited.is_2d(), size.abs().max_element().max(0.1) / 200.0);
    row(ui, "Size", |ui| {
        if edit_vector(ui, &mut size, is_2d, speed) {
            edited.set_size(size);
        }
    });
    row(ui, "Offset", |ui| _ = edit_vector(ui, &mut offset, is_2d, speed));
    hitbox.set_if_neq(edited.with_offset(offset));
}

/// Returns whether it has changed.
fn edit_vector(ui: &mut egui::Ui, vector: &mut Vec3, is_2d: bool, speed: f32) -> bool {
    let mut has_changed = false;
    for (axis, name) in ["x ", "y ", "z "].into_iter().enumerate().take(if is_2d { 2 } else { 3 }) {
        has_changed |=
            ui.add(egui::DragValue::new(&mut vector[axis]).prefix(name).speed(speed)).changed();
    }
    has_changed
}
