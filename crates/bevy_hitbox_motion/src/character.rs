//! A character: its settings, and what drives it.

pub(crate) mod grip;
pub(crate) mod state;
pub(crate) mod walk;

use bevy::prelude::*;
use bevy_hitbox::prelude::*;

use crate::{
    CharacterState, Gravity, Velocity,
    settings::{Check, Settings},
};

/// A body that runs and jumps as its [`Intent`] says. Give it a `Hitbox`.
///
/// A length or a speed is in world units. One that is `None` has a default in *heights* of that hitbox, which suits pixels and
/// metres alike. The hitbox is measured once, in the first step in which it has a size.
///
/// The character then gets those of these that it lacks: a [`Gravity`] of 50 heights a second squared in 2D and 12 in 3D, a
/// `MaxSlope` of 50 degrees, a `FloorSnap` of 0.3 heights, a `StepUp` of 0.2 heights, and in 2D a `CornerNudge` of 0.3 widths.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_hitbox_motion"]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[require(Solid::Dynamic, Velocity, Intent, CharacterState, MoveHits, Ground)]
pub struct Character {
    /// Whether it is seen from above. It then goes any way, and neither falls nor jumps.
    pub is_top_down: bool,
    /// Its top speed. The default is 6 heights a second in 2D, and 3 in 3D.
    pub speed: Option<f32>,
    /// The seconds that it takes to reach its top speed on the ground, or to stop. The default is 0.08.
    pub ground_acceleration_time: f32,
    /// The seconds that it takes to reach its top speed in the air, or to stop. The default is 0.2.
    pub air_acceleration_time: f32,
    /// How high a jump goes if it is held. The default is 2.5 heights in 2D, and 0.7 in 3D.
    pub jump_height: Option<f32>,
    /// The share of its rising speed that is left when the jump is let go. At 1, all jumps are alike. The default is 0.5.
    pub jump_cut: f32,
    /// For how many seconds after walking off a floor it can still jump. The default is 0.1.
    pub coyote_time: f32,
    /// For how many seconds before landing a press of jump counts. The default is 0.1.
    pub jump_buffer: f32,
    /// The fastest that it falls. The default is 25 heights a second.
    pub fall_speed: Option<f32>,
    /// Whether a 3D character's `Transform` turns about its up with the platform that it stands on. The default is true.
    pub turns_with_platform: bool,
}

impl Default for Character {
    /// One that is seen from the side if its hitbox is 2D, and else one for a 3D game.
    fn default() -> Self {
        Self {
            is_top_down: false,
            speed: None,
            ground_acceleration_time: 0.08,
            air_acceleration_time: 0.2,
            jump_height: None,
            jump_cut: 0.5,
            coyote_time: 0.1,
            jump_buffer: 0.1,
            fall_speed: None,
            turns_with_platform: true,
        }
    }
}

impl Character {
    /// One that is seen from above. It gets a `CornerForgiveness` in place of gravity and the help with floors.
    pub fn top_down() -> Self {
        Self { is_top_down: true, ..default() }
    }

    /// Sets its top speed, in units a second.
    #[must_use]
    pub const fn with_speed(self, speed: f32) -> Self {
        Self { speed: Some(speed), ..self }
    }

    /// Sets how high it jumps, in world units.
    #[must_use]
    pub const fn with_jump_height(self, height: f32) -> Self {
        Self { jump_height: Some(height), ..self }
    }

    pub(crate) fn speed(&self, state: &CharacterState) -> f32 {
        self.speed.unwrap_or(state.height * if state.is_2d { 6.0 } else { 3.0 })
    }

    pub(crate) fn jump_height(&self, state: &CharacterState) -> f32 {
        self.jump_height.unwrap_or(state.height * if state.is_2d { 2.5 } else { 0.7 })
    }
}

impl Settings for Character {
    fn check(&mut self, check: &mut Check) {
        let default = Self::default();
        check.scaled("`speed`", &mut self.speed);
        check.amount(
            "`ground_acceleration_time`",
            &mut self.ground_acceleration_time,
            default.ground_acceleration_time,
        );
        check.amount(
            "`air_acceleration_time`",
            &mut self.air_acceleration_time,
            default.air_acceleration_time,
        );
        check.scaled("`jump_height`", &mut self.jump_height);
        check.amount("`jump_cut`", &mut self.jump_cut, default.jump_cut);
        check.amount("`coyote_time`", &mut self.coyote_time, default.coyote_time);
        check.amount("`jump_buffer`", &mut self.jump_buffer, default.jump_buffer);
        check.scaled("`fall_speed`", &mut self.fall_speed);
    }
}

/// What a character is asked to do. A player, an AI or a network writes it.
///
/// The buttons say what is held, since a fixed schedule can miss `just_pressed` or see it twice.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_hitbox_motion"]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
pub struct Intent {
    /// Where to go, in the world. The part across up runs, and the part along it climbs, swims or drops down. Each is at
    /// full speed from a length of 1.
    pub heading: Vec3,
    /// Jumps when it is pressed. Letting go cuts the jump short.
    pub jump: bool,
    /// For [`Crouch`](crate::Crouch).
    pub crouch: bool,
    /// For [`Dash`](crate::Dash).
    pub dash: bool,
}

impl Settings for Intent {
    fn check(&mut self, check: &mut Check) {
        check.vector("`heading`", &mut self.heading, Vec3::ZERO);
    }
}

/// Measures each new character, once its hitbox has a size.
pub(crate) fn equip(
    mut characters: Query<(Entity, &Character, &mut CharacterState, &Hitbox)>,
    poses: TransformHelper,
    mut commands: Commands,
) {
    for (entity, character, mut state, hitbox) in &mut characters {
        if state.height > 0.0 {
            continue;
        }
        let scale = poses.compute_global_transform(entity).map_or(Vec3::ONE, |it| it.scale());
        let (size, is_2d) = (hitbox.size() * scale.abs(), hitbox.is_2d());
        if !size.is_finite() || size.y == 0.0 {
            continue;
        }
        let height = size.y;
        (state.height, state.width, state.is_2d) = (height, size.x.max(size.z), is_2d);
        state.facing = if is_2d { Vec3::X } else { Vec3::NEG_Z };

        let mut commands = commands.entity(entity);
        if character.is_top_down {
            commands.try_insert_if_new(CornerForgiveness(0.3 * state.width));
            continue;
        }
        let gravity = Gravity(height * if is_2d { 50.0 } else { 12.0 });
        commands.try_insert_if_new((
            gravity,
            MaxSlope::degrees(50.0),
            FloorSnap(0.3 * height),
            StepUp(0.2 * height),
        ));
        if is_2d {
            commands.try_insert_if_new(CornerNudge(0.3 * state.width));
        }
    }
}
