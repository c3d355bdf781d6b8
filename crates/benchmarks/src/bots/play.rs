//! Plays the scripts with one engine, and records each move and each step's time.

use std::error::Error;

use bevy::{math::DVec3, prelude::*};

use super::{
    controller::{Bot, DT, Engine, GRAVITY},
    level::Level,
    script::{Input, Script},
};
use crate::apps::engine::time;

/// In m/s. A jump is about 1 m high.
const JUMP_SPEED: f32 = 6.0;
/// In m/s.
const MAX_FALL_SPEED: f32 = 25.0;
/// A bot that falls this many metres below the level goes back to its start.
const PIT_DEPTH: f32 = 1.0;

/// One step of one bot.
#[derive(Clone, Copy)]
pub struct Move {
    pub input: Input,
    pub from: DVec3,
    /// The move that the controller was asked for, with gravity and any jump.
    pub asked: DVec3,
    pub to: DVec3,
}

impl Move {
    pub fn made(&self) -> DVec3 {
        self.to - self.from
    }
}

pub struct Recording {
    /// For each bot, a move for each step.
    pub paths: Vec<Vec<Move>>,
    /// For each step, the controller's time for one bot, in µs.
    pub times: Vec<f64>,
}

impl Recording {
    pub fn keep_quicker_times(&mut self, other: &Self) {
        for (time, other) in self.times.iter_mut().zip(&other.times) {
            *time = time.min(*other);
        }
    }
}

pub fn play(
    engine: &Engine,
    level: &Level,
    scripts: &[Script],
) -> Result<Recording, Box<dyn Error>> {
    let mut bots = Vec::from_iter(scripts.iter().map(|script| Bot::new(script.start)));
    let mut controller = (engine.build)(level, &bots)?;
    // The first step is not timed, since an engine may finish building the level in it.
    controller.step(&mut bots);

    let mut recording = Recording { paths: vec![Vec::new(); bots.len()], times: Vec::new() };
    for step in 0..scripts[0].inputs.len() {
        for (bot, script) in bots.iter_mut().zip(scripts) {
            if bot.position.y < level.bottom - PIT_DEPTH {
                *bot = Bot::new(script.start);
            } else {
                steer(bot, script.inputs[step]);
            }
        }
        let before = bots.clone();
        let ms = time(|| controller.step(&mut bots));
        recording.times.push(ms * 1e3 / bots.len() as f64);
        for (index, path) in recording.paths.iter_mut().enumerate() {
            path.push(Move {
                input: scripts[index].inputs[step],
                from: before[index].position.as_dvec3(),
                asked: (before[index].velocity * DT).as_dvec3(),
                to: bots[index].position.as_dvec3(),
            });
        }
    }
    Ok(recording)
}

fn steer(bot: &mut Bot, input: Input) {
    let rise =
        if input.jump && bot.is_grounded { JUMP_SPEED } else { bot.velocity.y - GRAVITY * DT };
    bot.velocity = input.walk.with_y(rise.max(-MAX_FALL_SPEED));
    bot.is_new = false;
}
