//! An egui panel that shows the trees of `bevy_hitbox`, times its steps, rewinds them, and says why two entities
//! did not collide.
//!
//! ```no_run
//! # use bevy::prelude::*;
//! # use bevy_hitbox::prelude::*;
//! use bevy_hitbox_egui::CollisionPanelPlugin;
//!
//! App::new()
//!     .add_plugins((DefaultPlugins, CollisionPlugin::default()))
//!     .add_plugins(CollisionPanelPlugin::default())
//!     .run();
//! ```
//!
//! [`bevy_hitbox::manual::panel`] describes each view.
#![forbid(unsafe_code)]

mod clock;
mod happening;
mod keyboard;
mod names;
mod overlay;
mod panel;
mod pointer;
mod timeline;
mod views;

use bevy::{gizmos::GizmoPlugin, prelude::*, window::WindowPlugin};
use bevy_egui::{EguiContext, EguiPlugin, EguiPrimaryContextPass, PrimaryEguiContext};
use bevy_hitbox::{CollisionDiagnosticsPlugin, prelude::*};

pub use bevy_egui::egui;
pub use panel::{CollisionPanel, PanelView, show_collision_panel};

/// Adds the panel over a 2D or a 3D game, and the [`CollisionPanel`] resource that controls it.
///
/// It adds `EguiPlugin`, [`HitboxGizmosPlugin`] and [`CollisionDiagnosticsPlugin`] unless the game
/// does, before or after it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct CollisionPanelPlugin {}

impl Plugin for CollisionPanelPlugin {
    fn build(&self, app: &mut App) {
        let end_frame = (timeline::follow_game, views::events::record, panel::end_frame).chain();
        app.init_resource::<CollisionPanel>()
            .add_plugins((clock::plugin, keyboard::plugin))
            .add_systems(EguiPrimaryContextPass, show_window)
            .add_systems(Last, end_frame.run_if(resource_exists::<HitboxTrees>));
    }

    // Only now is it known what the game has added itself.
    fn finish(&self, app: &mut App) {
        if app.is_plugin_added::<WindowPlugin>() {
            add_late(app, EguiPlugin::default);
        }
        add_late(app, CollisionDiagnosticsPlugin::default);
        let owns_outlines = add_late(app, HitboxGizmosPlugin::default);
        if app.is_plugin_added::<GizmoPlugin>() {
            overlay::add(app, owns_outlines);
        }
    }
}

/// Adds a plugin unless it is there, and returns whether it did. Bevy does not finish a plugin that
/// is added this late, so this does.
fn add_late<P: Plugin>(app: &mut App, plugin: fn() -> P) -> bool {
    let is_missing = !app.is_plugin_added::<P>();
    if is_missing {
        app.add_plugins(plugin());
        plugin().finish(app);
    }
    is_missing
}

fn show_window(
    world: &mut World,
    contexts: &mut QueryState<&mut EguiContext, With<PrimaryEguiContext>>,
    mut was_open: Local<bool>,
) {
    let mut is_open = world.resource::<CollisionPanel>().is_open;
    let is_new = !std::mem::replace(&mut *was_open, is_open);
    if is_open && let Ok(mut context) = contexts.single_mut(world) {
        let context = context.get_mut().clone();
        // If Tab has opened it, that must not focus a button too, or the next jump would press it.
        if is_new {
            context.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
        }
        egui::Window::new("Collisions")
            .open(&mut is_open)
            .default_size([370.0, 560.0])
            .pivot(egui::Align2::RIGHT_TOP)
            .default_pos(context.content_rect().right_top() + egui::vec2(-8.0, 8.0))
            .show(&context, |ui| show_collision_panel(ui, world));
        let mut panel = world.resource_mut::<CollisionPanel>();
        (panel.is_open, panel.has_window) = (is_open, true);
    }
}
