use bevy::prelude::*;

use crate::{
    Character, JumpEvent, JumpKind,
    character::walk::Steered,
    events::Announcer,
    math::level,
    settings::{Check, Settings},
};

/// Lets a character in the air jump off a wall that it has just run into.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_hitbox_motion"]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[require(Character)]
pub struct WallJump {
    /// How high it goes. The default is that of the character's own jump.
    pub height: Option<f32>,
    /// Its speed away from the wall. The default is the character's top speed.
    pub kick: Option<f32>,
    /// For how many seconds it cannot steer back. The default is 0.15.
    pub commit_time: f32,
}

impl Default for WallJump {
    fn default() -> Self {
        Self { height: None, kick: None, commit_time: 0.15 }
    }
}

impl Settings for WallJump {
    fn check(&mut self, check: &mut Check) {
        check.scaled("`height`", &mut self.height);
        check.scaled("`kick`", &mut self.kick);
        check.amount("`commit_time`", &mut self.commit_time, Self::default().commit_time);
    }
}

pub(crate) fn jump(mut characters: Query<(Steered, &WallJump)>, mut jumps: Announcer<JumpEvent>) {
    for (mut body, ability) in &mut characters {
        let state = *body.state;
        if state.press_time.is_some() && state.wall_time.is_some() && state.is_free() {
            let along_wall = level(body.velocity.0, state.wall);
            body.velocity.0 = along_wall + state.wall * ability.kick.unwrap_or(body.speed());
            body.motion.extra = Vec3::ZERO;
            (body.state.facing, body.state.no_steering_time) = (state.wall, ability.commit_time);
            body.jump(
                ability.height.unwrap_or(body.character.jump_height(&state)),
                JumpKind::Wall,
                &mut jumps,
            );
        }
    }
}
