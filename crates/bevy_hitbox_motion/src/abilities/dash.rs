use bevy::prelude::*;

use crate::{
    Activity, Character, Intent,
    character::walk::Steered,
    settings::{Check, Settings},
};

/// Lets a character dash the way that it is heading or facing, with no fall meanwhile.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_hitbox_motion"]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[require(Character)]
pub struct Dash {
    /// How far it goes. The default is 3 heights.
    pub distance: Option<f32>,
    /// How many seconds that takes. The default is 0.15.
    pub duration: f32,
    /// The seconds from the end of one dash to the start of the next. The default is 0.3.
    pub cooldown: f32,
    /// How many it can make in the air. A floor, a ladder, a ledge or water gives them back. The default is 1.
    pub air_dashes: u32,
    is_held: bool,
    used: u32,
    direction: Vec3,
    /// The seconds that are left of this dash, and until the next may start.
    left: f32,
    wait: f32,
}

impl Default for Dash {
    fn default() -> Self {
        Self {
            distance: None,
            duration: 0.15,
            cooldown: 0.3,
            air_dashes: 1,
            is_held: false,
            used: 0,
            direction: Vec3::ZERO,
            left: 0.0,
            wait: 0.0,
        }
    }
}

impl Dash {
    /// One of this distance, in so many seconds.
    pub fn new(distance: f32, duration: f32) -> Self {
        Self { distance: Some(distance), duration, ..default() }
    }

    /// Sets the seconds from the end of one dash to the start of the next.
    #[must_use]
    pub const fn with_cooldown(self, cooldown: f32) -> Self {
        Self { cooldown, ..self }
    }

    /// Sets how many dashes it can make in the air.
    #[must_use]
    pub const fn with_air_dashes(self, air_dashes: u32) -> Self {
        Self { air_dashes, ..self }
    }
}

impl Settings for Dash {
    fn check(&mut self, check: &mut Check) {
        check.scaled("`distance`", &mut self.distance);
        check.amount("`duration`", &mut self.duration, Self::default().duration);
        check.amount("`cooldown`", &mut self.cooldown, Self::default().cooldown);
    }
}

pub(crate) fn dash(mut characters: Query<(Steered, &mut Dash, &Intent)>, time: Res<Time>) {
    let dt = time.delta_secs();
    for (mut body, mut dash, intent) in &mut characters {
        let (state, is_pressed) = (*body.state, intent.dash && !dash.is_held);
        // A dash of no duration takes one step.
        let duration = dash.duration.max(f32::EPSILON);
        (dash.is_held, dash.wait) = (intent.dash, (dash.wait - dt).max(0.0));
        if state.has_footing() {
            dash.used = 0;
        }
        if is_pressed
            && dash.wait == 0.0
            && state.is_free()
            && (state.has_footing() || dash.used < dash.air_dashes)
        {
            dash.used += u32::from(!state.has_footing());
            dash.direction = state.run.normalize_or(state.facing);
            (dash.left, dash.wait) = (duration, duration + dash.cooldown);
        }
        if dash.left == 0.0 || !body.state.take_over(Activity::Dashing) {
            dash.left = 0.0;
            continue;
        }
        // Its velocity is that of a run, with which it goes on afterwards.
        let (seconds, run) = (dash.left.min(dt), body.speed());
        let distance = dash.distance.unwrap_or(3.0 * state.height) * (seconds / duration);
        body.velocity.0 = body.motion.drift + dash.direction * run;
        body.motion.extra += dash.direction * (distance - run * seconds);
        body.state.facing = dash.direction;
        dash.left -= seconds;
    }
}
