//! One hitbox: what it is, what it meets, and fields to edit it.

use bevy::{ecs::system::SystemState, prelude::*};
use bevy_hitbox::{explain, prelude::*};

use super::{entity_link, entity_list, picker};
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
    egui::Grid::new("entity").striped(true).show(ui, |ui| {
        if let Some(grid) = grid {
            row(ui, "Grid", |ui| _ = ui.label(grid));
        }
        if let Some((bounds, owner)) = placed {
            row(ui, "Box", |ui| _ = ui.label(names::bounds(bounds)));
            row(ui, "Kind", |ui| _ = ui.label(kind(world.entity(entity))));
            row(ui, "Owner", |ui| entity_link(ui, world, panel, owner));
            edit_box(ui, world, entity);
            edit_layers(ui, world, entity);
        }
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
    ui.strong(format!("Contacts: {}", contacts.len()));
    let rows = contacts.iter().map(|contact| {
        let verb = if contact.blocks { "blocks" } else { "overlaps" };
        let (normal, depth) = (names::normal(contact.normal), names::number(contact.depth));
        let part = names::part(world, contact.other, contact.other_part);
        (contact.other, format!("{verb}{part}, normal {normal}, depth {depth}"))
    });
    entity_list(ui, world, panel, rows);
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
    let (axes, speed) =
        (if edited.is_2d() { 2 } else { 3 }, size.abs().max_element().max(0.1) / 200.0);
    for (title, vector) in [("Size", &mut size), ("Offset", &mut offset)] {
        row(ui, title, |ui| {
            for (axis, name) in ["x ", "y ", "z "].into_iter().enumerate().take(axes) {
                ui.add(egui::DragValue::new(&mut vector[axis]).prefix(name).speed(speed));
            }
        });
    }
    edited.set_size(size);
    hitbox.set_if_neq(edited.with_offset(offset));
}

fn edit_layers(ui: &mut egui::Ui, world: &mut World, entity: Entity) {
    let before = world.get::<CollisionLayers>(entity).copied().unwrap_or_default();
    let mut layers = before;
    for (title, mask) in [
        ("On layers", &mut layers.memberships),
        ("Meets", &mut layers.filters),
        ("Blocked by", &mut layers.blocked_by),
    ] {
        row(ui, title, |ui| _ = ui.vertical(|ui| edit_mask(ui, title, mask)));
    }
    if layers != before {
        world.entity_mut(entity).insert(layers);
    }
}

/// A switch for each layer, in two rows.
fn edit_mask(ui: &mut egui::Ui, title: &str, mask: &mut u32) {
    ui.spacing_mut().item_spacing = egui::Vec2::splat(1.0);
    ui.spacing_mut().button_padding = egui::Vec2::ZERO;
    ui.spacing_mut().interact_size.y = 15.0;
    for bits in [0..16, 16..32] {
        ui.horizontal(|ui| {
            for bit in bits {
                let is_set = *mask >> bit & 1 != 0;
                let text = egui::RichText::new(bit.to_string()).size(10.0);
                let response = ui.add_sized([16.0, 15.0], egui::Button::new(text).selected(is_set));
                response.widget_info(|| {
                    egui::WidgetInfo::selected(
                        egui::WidgetType::Checkbox,
                        true,
                        is_set,
                        format!("{title} {bit}"),
                    )
                });
                *mask ^= u32::from(response.clicked()) << bit;
            }
        });
    }
    ui.add_space(3.0);
}
