use bevy::prelude::*;
use bevy_hitbox::prelude::*;

use super::MEANT;
use crate::{
    Activity, Character,
    character::walk::Steered,
    settings::{Check, Settings},
};

/// Slows the fall of a character that leans on a wall.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_hitbox_motion"]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[require(Character)]
pub struct WallSlide {
    /// The fastest that it slides. The default is 3 heights a second.
    pub speed: Option<f32>,
}

impl Settings for WallSlide {
    fn check(&mut self, check: &mut Check) {
        check.scaled("`speed`", &mut self.speed);
    }
}

pub(crate) fn slide(mut characters: Query<(Steered, &WallSlide, &MoveHits)>, time: Res<Time>) {
    for (mut body, ability, hits) in &mut characters {
        let state = *body.state;
        let leans = state.wall_time.is_some()
            && -state.run.dot(state.wall) >= MEANT
            && hits.iter().any(|hit| hit.normal.dot(state.wall) > MEANT);
        if leans && state.activity == Activity::Falling {
            let speed = ability.speed.unwrap_or(3.0 * state.height);
            let rising = body.rising_speed().max(-speed);
            body.set_rising_speed(rising);
            body.limit_fall(speed, time.delta_secs());
            body.state.activity = Activity::WallSliding;
        }
    }
}
