//! Where each bot starts and what its player presses. A script is the same for every engine.

use std::{f32::consts::TAU, iter, ops::Range};

use bevy::{math::DVec3, prelude::*};
use fastrand::Rng;

use super::{
    geometry::{HALF_SIZE, Surface, Triangle},
    level::Level,
};

/// In m/s, each as likely as the next: from standing, through running, to a dash.
const SPEEDS: [f32; 10] = [0.0, 0.5, 2.0, 5.0, 5.0, 5.0, 5.0, 9.0, 9.0, 30.0];
/// For how many steps a heading is held.
const HOLD: Range<usize> = 20..90;
/// The share of headings that are among the eight that keys give. These meet walls squarely.
const KEYBOARD_SHARE: f32 = 0.25;
/// The share of headings during which the player jumps.
const JUMPING_SHARE: f32 = 0.25;
/// The chance of pressing jump in each step of such a heading.
const JUMP_CHANCE: f32 = 0.08;
/// The least upward part of the normal of a triangle that a bot starts over.
const MIN_FLOOR_DOT: f64 = 0.75;
/// How far over its floor a bot starts, in metres.
const DROP: f64 = 0.4;
/// The room around a start, in metres. It is more than any engine's padding.
const CLEARANCE: f64 = 0.05;
/// After this many places with no room, a level is taken to have none.
const TRIES: usize = 1000;

pub struct Script {
    pub start: Vec3,
    /// One for each step.
    pub inputs: Vec<Input>,
}

#[derive(Clone, Copy, PartialEq, Default)]
pub struct Input {
    /// The horizontal velocity.
    pub walk: Vec3,
    /// Has no effect unless the bot is grounded.
    pub jump: bool,
}

impl Script {
    pub fn for_level(
        level: &Level,
        bots: usize,
        steps: usize,
        seed: u64,
    ) -> Result<Vec<Self>, &'static str> {
        let (floors, mut rng) = (Floors::of(&level.surface), Rng::with_seed(seed));
        let script = |_| {
            // With a generator of its own, a bot begins alike in a longer or a shorter run.
            let mut rng = Rng::with_seed(rng.u64(..));
            let start = (0..TRIES)
                .filter_map(|_| floors.pick(&mut rng))
                .map(|point| point + DVec3::Y * (HALF_SIZE.y + DROP))
                .find(|&centre| level.surface.near(centre, CLEARANCE).next().is_none())
                .ok_or("no floor has room for a bot; is the level in metres, with y up?")?;
            let inputs = iter::repeat_with(|| hold_a_heading(&mut rng)).flatten().take(steps);
            Ok(Self { start: start.as_vec3(), inputs: inputs.collect() })
        };
        (0..bots).map(script).collect()
    }
}

fn hold_a_heading(rng: &mut Rng) -> Vec<Input> {
    let turns = if rng.f32() < KEYBOARD_SHARE { f32::from(rng.u8(..8)) / 8.0 } else { rng.f32() };
    let walk = Quat::from_rotation_y(turns * TAU) * Vec3::X * SPEEDS[rng.usize(..SPEEDS.len())];
    let jump_chance = if rng.f32() < JUMPING_SHARE { JUMP_CHANCE } else { 0.0 };
    (0..rng.usize(HOLD)).map(|_| Input { walk, jump: rng.f32() < jump_chance }).collect()
}

/// Each floor triangle, with the sum of the weights up to it.
struct Floors<'a>(Vec<(&'a Triangle, f64)>);

impl<'a> Floors<'a> {
    /// A triangle weighs the root of its area. By area, most bots would start on open ground.
    fn of(surface: &'a Surface) -> Self {
        let mut sum = 0.0;
        let floors = surface.0.iter().filter(|it| it.normal.y > MIN_FLOOR_DOT).map(|floor| {
            sum += floor.area.sqrt();
            (floor, sum)
        });
        Self(floors.collect())
    }

    /// A random point on a random floor.
    fn pick(&self, rng: &mut Rng) -> Option<DVec3> {
        let target = self.0.last()?.1 * rng.f64();
        let [a, b, c] = self.0[self.0.partition_point(|&(_, sum)| sum < target)].0.corners;
        Some(a.lerp(b.lerp(c, rng.f64()), rng.f64().sqrt()))
    }
}
