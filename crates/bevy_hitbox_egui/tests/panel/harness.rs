//! An app with the panel over it, and ways to operate that.

use bevy::{prelude::*, time::TimePlugin};
use bevy_hitbox::prelude::*;
use bevy_hitbox_egui::{CollisionPanel, CollisionPanelPlugin, egui, show_collision_panel};
use egui_kittest::{Harness, kittest::Queryable};

pub(crate) type Panel = Harness<'static, App>;

/// Each frame of the harness is one frame of the app, with the panel shown before the step.
pub(crate) fn panel_over(collisions: CollisionPlugin) -> Panel {
    let mut app = App::new();
    app.add_plugins((TimePlugin, CollisionPanelPlugin::default(), collisions));
    app.finish();
    let frame = |ui: &mut egui::Ui, app: &mut App| {
        show_collision_panel(ui, app.world_mut());
        app.update();
    };
    Harness::builder().with_size([420.0, 900.0]).build_ui_state(frame, app)
}

pub(crate) fn panel() -> Panel {
    panel_over(default())
}

pub(crate) fn world(panel: &mut Panel) -> &mut World {
    panel.state_mut().world_mut()
}

pub(crate) fn state(panel: &mut Panel) -> Mut<'_, CollisionPanel> {
    world(panel).resource_mut()
}

pub(crate) fn spawn(panel: &mut Panel, name: &str, x: f32, bundle: impl Bundle) -> Entity {
    let square = (
        Name::new(name.to_owned()),
        Hitbox::rectangle(10.0, 10.0),
        Transform::from_xyz(x, 0.0, 0.0),
    );
    world(panel).spawn(square).insert(bundle).id()
}

pub(crate) fn click(panel: &mut Panel, label: &str) {
    panel.run_steps(2);
    panel.get_all_by_label_contains(label).next().unwrap().click();
    panel.run_steps(3);
}

pub(crate) fn type_into(panel: &mut Panel, field: &str, text: &str) {
    panel.run_steps(2);
    panel.get_by_role_and_label(egui::accesskit::Role::TextInput, field).focus();
    panel.step();
    panel.get_by_role_and_label(egui::accesskit::Role::TextInput, field).type_text(text);
    panel.run_steps(2);
}

pub(crate) fn shows(panel: &Panel, text: &str) -> bool {
    panel.query_all_by_label_contains(text).next().is_some()
}

pub(crate) fn press(panel: &mut Panel, label: &str) {
    panel.get_by_label(label).click();
    panel.run_steps(3);
}
