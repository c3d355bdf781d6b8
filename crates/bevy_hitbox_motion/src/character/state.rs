//! What a character is doing, and what it remembers between steps.

use bevy::{math::DQuat, prelude::*};
use bevy_hitbox::prelude::*;

use crate::{
    Character, Intent, MotionState, Velocity,
    math::{Decay, level, turn, up_of},
};

/// A face is a wall if its normal is within this sine of level.
const UPRIGHT: f32 = 0.3;

/// How quickly the eye follows the body up a stair, as a rate of decay. It is halfway after 0.05 s.
const CATCH_UP: f32 = 14.0;

/// What a character is doing, to choose an animation by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[type_path = "bevy_hitbox_motion"]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[derive(Eq, Hash)]
#[non_exhaustive]
pub enum Activity {
    /// On a floor, and not asked to go anywhere.
    #[default]
    Standing,
    /// On a floor, and asked to go somewhere.
    Running,
    /// In the air, on the way up.
    Rising,
    /// In the air, on the way down.
    Falling,
    /// Out of control, after [`CharacterState::knock_back`].
    KnockedBack,
    /// By [`Dash`](crate::Dash).
    Dashing,
    /// By [`WallSlide`](crate::WallSlide).
    WallSliding,
    /// On a ladder, by [`Climb`](crate::Climb).
    Climbing,
    /// By [`Swim`](crate::Swim).
    Swimming,
    /// From a ledge, by [`LedgeGrab`](crate::LedgeGrab).
    Hanging,
    /// On the way from hanging to standing.
    Mantling,
    /// An ability of the game's own, by a number that it chooses.
    Custom(u8),
}

/// What a [`Character`] is doing. The plugin keeps it up to date.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_hitbox_motion"]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
pub struct CharacterState {
    pub(crate) activity: Activity,
    pub(crate) facing: Vec3,
    pub(crate) is_crouching: bool,
    /// How much lower that has made it.
    pub(crate) lost_height: f32,
    /// Its size when it stands. These are zero until it has been measured.
    pub(crate) height: f32,
    pub(crate) width: f32,
    pub(crate) is_2d: bool,
    pub(crate) up: Vec3,

    /// For this step alone: the level and the upward part of its heading, and what its abilities have decided.
    pub(crate) run: Vec3,
    pub(crate) rise: f32,
    pub(crate) is_grounded: bool,
    pub(crate) is_taken: bool,
    pub(crate) drops: bool,
    /// Whether its `DropThrough` is from an ability, and not the game's own.
    pub(crate) was_given_drop: bool,
    teleports: bool,
    pub(crate) speed_scale: f32,

    pub(crate) holds_jump: bool,
    /// Whether it is rising in a jump that letting go would cut short.
    pub(crate) is_jumping: bool,
    /// The normal of the wall that it last ran into in the air.
    pub(crate) wall: Vec3,
    /// For how many more seconds each counts.
    pub(crate) press_time: Option<f32>,
    pub(crate) floor_time: Option<f32>,
    pub(crate) wall_time: Option<f32>,
    pub(crate) no_steering_time: f32,
    stun_time: f32,
    knock: Option<Vec3>,
    eye_lag: f32,
}

impl CharacterState {
    /// What it did in the last step.
    pub fn activity(&self) -> Activity {
        self.activity
    }

    /// The level direction that it faces: the way that it last steered, unless a wall jump, a ledge or a platform has turned it.
    /// It starts as +x in 2D and -z in 3D, and is zero before the first step.
    pub fn facing(&self) -> Vec3 {
        self.facing
    }

    /// Whether [`Crouch`](crate::Crouch) has made it small.
    pub fn is_crouching(&self) -> bool {
        self.is_crouching
    }

    /// What to add to a camera's standing height. It fades to zero after a stair, and stays negative in a crouch.
    /// [`Eye`](crate::Eye) and [`CameraBoom`](crate::CameraBoom) add it for you.
    pub fn eye_lag(&self) -> f32 {
        self.eye_lag
    }

    /// Throws the character with this velocity, and takes its control away for some seconds. That ends any ability but a crouch.
    pub fn knock_back(&mut self, velocity: Vec3, seconds: f32) {
        if velocity.is_finite() && seconds.is_finite() {
            (self.knock, self.stun_time) = (Some(velocity), seconds);
        } else {
            warn_once!("A knock-back that is not finite does nothing.");
        }
    }

    /// Claims the character for this step, and returns whether it was free. It then neither runs nor falls, and moves by the
    /// [`Velocity`] that you give it. Call this in [`MotionSystems::Abilities`](crate::MotionSystems).
    pub fn take_over(&mut self, activity: Activity) -> bool {
        let was_free = self.is_free();
        if was_free {
            (self.activity, self.is_taken, self.is_jumping) = (activity, true, false);
        }
        was_free
    }

    pub(crate) fn is_free(&self) -> bool {
        !self.is_taken && !self.teleports && !self.is_stunned() && self.height > 0.0
    }

    pub(crate) fn is_stunned(&self) -> bool {
        self.stun_time > 0.0
    }

    /// Whether it is on something that gives it back its jumps and dashes in the air.
    pub(crate) fn has_footing(&self) -> bool {
        use Activity::*;
        self.is_grounded || matches!(self.activity, Climbing | Swimming | Hanging)
    }
}

fn count_down(time: Option<f32>, dt: f32) -> Option<f32> {
    time.map(|left| left - dt).filter(|&left| left >= 0.0)
}

pub(crate) fn begin_step(
    mut characters: Query<(
        (&Character, &Intent, &mut CharacterState),
        (&mut Velocity, &mut MotionState),
        (Option<&Up>, &Ground, &MoveHits, Has<Teleport>),
    )>,
    time: Res<Time>,
) {
    let dt = time.delta_secs();
    for (
        (character, intent, mut state),
        (mut velocity, mut motion),
        (up, ground, hits, teleports),
    ) in &mut characters
    {
        let state = &mut *state;
        // Seen from above, a 2D character goes any way in its plane.
        let up = if character.is_top_down && state.is_2d { Vec3::Z } else { up_of(up) };
        if up != state.up && state.up != Vec3::ZERO {
            follow_up(state, up, &mut velocity.0);
        }
        state.up = up;
        // A teleport ends whatever it was doing.
        state.teleports = teleports;
        if teleports {
            motion.drift = Vec3::ZERO;
            (state.knock, state.stun_time, state.no_steering_time) = (None, 0.0, 0.0);
        }
        if let Some(knock) = state.knock.take() {
            (velocity.0, state.is_jumping) = (knock, false);
        }

        let heading = if state.is_2d { intent.heading.with_z(0.0) } else { intent.heading };
        state.run = level(heading, up).clamp_length_max(1.0);
        state.rise = heading.dot(up).clamp(-1.0, 1.0);
        (state.is_taken, state.drops, state.speed_scale) = (false, false, 1.0);
        // What is left of a level velocity after a turn is rounding.
        let is_leaving = velocity.0.dot(up) > 1e-2 * state.height;
        state.is_grounded = character.is_top_down || ground.is_grounded() && !is_leaving;

        let is_pressed = intent.jump && !state.holds_jump;
        state.holds_jump = intent.jump;
        state.press_time =
            if is_pressed { Some(character.jump_buffer) } else { count_down(state.press_time, dt) };
        state.floor_time = match state.is_grounded {
            true => Some(character.coyote_time),
            false => count_down(state.floor_time, dt).filter(|_| !is_leaving),
        };
        state.wall_time = count_down(state.wall_time, dt);
        if !state.is_grounded
            && let Some(hit) = hits.iter().rfind(|hit| hit.normal.dot(up).abs() < UPRIGHT)
        {
            (state.wall, state.wall_time) =
                (level(hit.normal, up).normalize(), Some(character.coyote_time));
        }
    }
}

/// A character that walks round a planet keeps its speed along the ground, and its facing.
#[cold]
fn follow_up(state: &mut CharacterState, up: Vec3, velocity: &mut Vec3) {
    let (from, to) = (state.up.as_dvec3().normalize(), up.as_dvec3().normalize());
    // A sudden change, such as a flip of gravity, has no one turn that leads to it.
    if from.dot(to) > 0.5 {
        let rotation = DQuat::from_rotation_arc(from, to);
        state.facing = turn(rotation, state.facing);
        if state.is_grounded && !state.is_jumping {
            *velocity = turn(rotation, *velocity);
        }
    }
}

pub(crate) fn end_step(
    mut characters: Query<(Entity, &Character, &mut CharacterState, &Ground, &mut Transform)>,
    parents: Query<&ChildOf>,
    time: Res<Time>,
) {
    let dt = time.delta_secs();
    let lag_left = Decay::new(CATCH_UP, dt).left;
    for (entity, character, mut state, ground, mut transform) in &mut characters {
        state.stun_time = (state.stun_time - dt).max(0.0);
        state.no_steering_time = (state.no_steering_time - dt).max(0.0);
        let lag = (state.eye_lag + state.lost_height - ground.stepped()) * lag_left;
        let lag = if lag.abs() > 1e-4 * state.height { lag } else { 0.0 };
        state.eye_lag = lag.clamp(-state.height, state.height) - state.lost_height;

        if ground.turned() == Quat::IDENTITY || state.is_2d || !character.turns_with_platform {
            continue;
        }
        let (turned, up) = (ground.turned().as_dquat(), state.up.as_dvec3());
        let yaw = DQuat::from_vec4(
            (up * turned.xyz().dot(up)).extend(turned.w).normalize_or(DQuat::IDENTITY.into()),
        );
        state.facing = turn(yaw, state.facing);
        // A child has had its parent's turn already.
        if !parents.iter_ancestors(entity).any(|it| Some(it) == ground.entity()) {
            transform.rotation = (yaw * transform.rotation.as_dquat()).normalize().as_quat();
        }
    }
}
