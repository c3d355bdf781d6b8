//! What the character controllers have in common: the bot, and how it should walk.

use std::error::Error;

use bevy::prelude::*;

use super::level::Level;

/// The length of a step, in seconds.
pub const DT: f32 = 1.0 / 60.0;
/// The radius of a bot's upright capsule. All lengths are in metres.
pub const RADIUS: f32 = 0.3;
/// The length of the capsule's straight part.
pub const LENGTH: f32 = 1.2;
/// The steepest floor, in degrees.
pub const MAX_SLOPE: f32 = 45.0;
/// How far down a bot is snapped to a floor.
pub const SNAP: f32 = 0.4;
/// The highest ledge that a bot walks up.
pub const STEP_UP: f32 = 0.35;
/// In m/s².
pub const GRAVITY: f32 = 18.0;

#[derive(Clone, Copy)]
pub struct Engine {
    pub name: &'static str,
    /// Builds the level, with a character for each bot.
    pub build: fn(&Level, &[Bot]) -> Built,
}

pub type Built = Result<Box<dyn Controller>, Box<dyn Error>>;

pub trait Controller {
    /// Moves each bot by its velocity for one step. All of this call is timed.
    ///
    /// It sets each bot's position, whether it is grounded, and the vertical speed that it keeps.
    fn step(&mut self, bots: &mut [Bot]);
}

#[derive(Clone, Copy)]
pub struct Bot {
    /// The centre of the capsule.
    pub position: Vec3,
    pub velocity: Vec3,
    /// Whether the controller would let the bot jump.
    pub is_grounded: bool,
    /// Whether the bot has just been put at its position. It then has no velocity.
    pub is_new: bool,
}

impl Bot {
    pub fn new(position: Vec3) -> Self {
        Self { position, velocity: Vec3::ZERO, is_grounded: false, is_new: true }
    }

    /// Notes whether the bot is on the ground, which ends a fall but not a jump.
    pub fn set_grounded(&mut self, is_grounded: bool) {
        self.is_grounded = is_grounded;
        if is_grounded {
            self.velocity.y = self.velocity.y.max(0.0);
        }
    }
}
