//! Pausing the game, and advancing it by one step.
//!
//! It is virtual time that stops. Stopping only the collision step would let a game that goes on
//! moving things drop them through the floor.

use bevy::{prelude::*, time::TimeSystems};

use crate::egui;

#[derive(Resource)]
struct StepRequested;

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(First, advance.after(TimeSystems).run_if(resource_exists::<StepRequested>));
}

pub(crate) fn pause(world: &mut World) {
    if let Some(mut time) = world.get_resource_mut::<Time<Virtual>>() {
        time.pause();
    }
}

/// Whether time passes, or is about to for one step.
pub(crate) fn is_running(world: &World) -> bool {
    world.contains_resource::<StepRequested>()
        || world.get_resource::<Time<Virtual>>().is_some_and(|time| !time.is_paused())
}

pub(crate) fn controls(ui: &mut egui::Ui, world: &mut World) {
    let Some(mut time) = world.get_resource_mut::<Time<Virtual>>() else { return };
    let is_paused = time.is_paused();
    if ui.button(if is_paused { "Resume" } else { "Pause" }).clicked() {
        if is_paused { time.unpause() } else { time.pause() }
    }
    if ui.add_enabled(is_paused, egui::Button::new("Step")).clicked() {
        world.insert_resource(StepRequested);
    }
}

/// One frame that lasts one fixed timestep is one step, in a fixed schedule or not.
fn advance(
    mut time: ResMut<Time>,
    mut virtual_time: ResMut<Time<Virtual>>,
    fixed: Res<Time<Fixed>>,
    mut commands: Commands,
) {
    virtual_time.advance_by(fixed.timestep());
    *time = virtual_time.as_generic();
    commands.remove_resource::<StepRequested>();
}
