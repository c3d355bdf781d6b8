//! Running, falling and jumping: what a character does while no ability has it.

use bevy::{ecs::query::QueryData, prelude::*};

use crate::{
    Activity, Character, CharacterState, Gravity, JumpEvent, JumpKind, MotionState, Velocity,
    events::Announcer,
    math::{approach, level},
};

/// A character, as an ability steers it.
#[derive(QueryData)]
#[query_data(mutable)]
pub(crate) struct Steered {
    pub(crate) entity: Entity,
    pub(crate) character: &'static Character,
    pub(crate) state: &'static mut CharacterState,
    pub(crate) velocity: &'static mut Velocity,
    pub(crate) motion: &'static mut MotionState,
    gravity: Option<&'static Gravity>,
}

impl SteeredItem<'_, '_> {
    pub(crate) fn speed(&self) -> f32 {
        self.character.speed(&self.state)
    }

    pub(crate) fn rising_speed(&self) -> f32 {
        self.velocity.0.dot(self.state.up)
    }

    pub(crate) fn set_rising_speed(&mut self, speed: f32) {
        self.velocity.0 = level(self.velocity.0, self.state.up) + self.state.up * speed;
    }

    fn gravity(&self) -> f32 {
        self.gravity.map_or(0.0, |it| it.0.max(0.0))
    }

    /// Uses up the press, and jumps to a height.
    pub(crate) fn jump(&mut self, height: f32, kind: JumpKind, jumps: &mut Announcer<JumpEvent>) {
        let speed = (2.0 * self.gravity() * height).sqrt();
        // A press that was let go before it could count is a short jump.
        self.set_rising_speed(if self.state.holds_jump {
            speed
        } else {
            speed * self.character.jump_cut.min(1.0)
        });
        self.motion.gravity_scale = 1.0;
        let state = &mut *self.state;
        (state.press_time, state.floor_time, state.wall_time) = (None, None, None);
        (state.activity, state.is_jumping, state.is_grounded) =
            (Activity::Rising, state.holds_jump, false);
        jumps.send(JumpEvent { entity: self.entity, kind });
    }

    /// Lets gravity take it to this speed, and no faster.
    pub(crate) fn limit_fall(&mut self, speed: f32, dt: f32) {
        let (room, gain) = (speed + self.rising_speed(), self.gravity() * dt);
        if room < gain && gain > 0.0 {
            self.motion.gravity_scale = (room / gain).max(0.0);
        }
    }

    /// Changes one part of its velocity, and moves it as far as it goes meanwhile.
    pub(crate) fn accelerate(&mut self, part: Vec3, target: Vec3, acceleration: f32, dt: f32) {
        let (end, way) = approach(part, target, acceleration, dt);
        self.velocity.0 = self.velocity.0 - part + end;
        self.motion.extra += way - end * dt;
    }
}

pub(crate) fn walk_and_jump(
    mut characters: Query<Steered>,
    time: Res<Time>,
    mut jumps: Announcer<JumpEvent>,
) {
    let dt = time.delta_secs();
    for mut body in &mut characters {
        if body.state.is_taken {
            body.motion.gravity_scale = 0.0;
            continue;
        }
        // A swimmer's jump is measured from the surface.
        let depth =
            if body.state.activity == Activity::Swimming { body.state.height / 2.0 } else { 0.0 };
        run(&mut body, dt);
        let (state, character) = (*body.state, body.character);
        if character.is_top_down {
            continue;
        }
        if state.is_jumping && (!state.holds_jump || body.rising_speed() <= 0.0) {
            let speed = body.rising_speed();
            body.set_rising_speed(speed.min(speed * character.jump_cut));
            body.state.is_jumping = false;
        }
        body.limit_fall(character.fall_speed.unwrap_or(25.0 * state.height), dt);
        if state.press_time.is_some() && state.floor_time.is_some() && state.is_free() {
            body.jump(character.jump_height(&state) + depth, JumpKind::Ground, &mut jumps);
        }
    }
}

fn run(body: &mut SteeredItem, dt: f32) {
    let (state, speed) = (*body.state, body.speed());
    let is_stunned = state.is_stunned();
    let steers = !is_stunned && state.no_steering_time == 0.0;
    body.state.activity = match state.is_grounded {
        _ if is_stunned => Activity::KnockedBack,
        true if state.run == Vec3::ZERO => Activity::Standing,
        true => Activity::Running,
        false if body.rising_speed() > 0.0 => Activity::Rising,
        false => Activity::Falling,
    };
    // Out of control, only a floor slows it.
    if !steers && !state.is_grounded {
        return;
    }
    let run = if steers { state.run } else { Vec3::ZERO };
    body.state.facing = run.normalize_or(state.facing);
    let drift = if state.is_grounded { Vec3::ZERO } else { body.motion.drift };
    let seconds = if state.is_grounded && steers {
        body.character.ground_acceleration_time
    } else {
        body.character.air_acceleration_time
    };
    // One that cannot run must still come to rest.
    let acceleration = speed.max(state.height) / seconds;
    body.accelerate(
        level(body.velocity.0, state.up),
        drift + run * (speed * state.speed_scale),
        acceleration,
        dt,
    );
}
