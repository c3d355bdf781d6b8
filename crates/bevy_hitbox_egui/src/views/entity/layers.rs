//! Switches for an entity's layers.

use bevy::prelude::*;
use bevy_hitbox::prelude::*;

use super::row;
use crate::egui;

/// That of a row of 16 switches.
const WIDTH: f32 = 16.0 * 15.0;

pub(super) fn show(ui: &mut egui::Ui, world: &mut World, entity: Entity) {
    let names = world.get_resource::<LayerNames>().copied().unwrap_or_default();
    let before = world.get::<CollisionLayers>(entity).copied().unwrap_or_default();
    let mut layers = before;
    for (title, mask) in [
        ("On layers", &mut layers.memberships),
        ("Meets", &mut layers.filters),
        ("Blocked by", &mut layers.blocked_by),
    ] {
        row(ui, title, |ui| _ = ui.vertical(|ui| edit_mask(ui, title, mask, &names)));
    }
    if layers != before {
        world.entity_mut(entity).insert(layers);
    }
}

/// The layers that have names, and then all by number, in two rows.
fn edit_mask(ui: &mut egui::Ui, title: &str, mask: &mut u32, names: &LayerNames) {
    ui.set_max_width(WIDTH);
    ui.spacing_mut().item_spacing = egui::Vec2::splat(1.0);
    ui.spacing_mut().interact_size.y = 15.0;
    let mut switch = |ui: &mut egui::Ui, bit: u32, text: String, size: f32| {
        let is_set = *mask >> bit & 1 != 0;
        let button = egui::Button::new(egui::RichText::new(&text).size(size)).selected(is_set);
        let response = ui.add(button.min_size(egui::vec2(14.0, 15.0)));
        let label = format!("{title} {text}");
        response.widget_info(|| {
            egui::WidgetInfo::selected(egui::WidgetType::Checkbox, true, is_set, &label)
        });
        *mask ^= u32::from(response.clicked()) << bit;
    };
    let named = Vec::from_iter((0..32).filter_map(|bit| Some((bit, names.get(1 << bit)?))));
    if !named.is_empty() {
        ui.horizontal_wrapped(|ui| {
            named.iter().for_each(|&(bit, name)| switch(ui, bit, name.into(), 12.0))
        });
    }
    ui.spacing_mut().button_padding = egui::Vec2::ZERO;
    for bits in [0..16, 16..32] {
        ui.horizontal(|ui| bits.for_each(|bit| switch(ui, bit, bit.to_string(), 10.0)));
    }
    ui.add_space(3.0);
}
