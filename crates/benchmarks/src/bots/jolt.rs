//! Jolt's `CharacterVirtual`, set up as in Jolt's own sample, and moved by its extended update.

use bevy::prelude::*;
use oxijolt::{
    BodySettings, CharacterError, CharacterId, CharacterSettings, ExtendedUpdateSettings,
    GroundState, PhysicsWorld, QueryFilter, RVec3, Shape, WorldSettings,
};

use super::{
    controller::{
        Bot, Built, Controller, DT, Engine, GRAVITY, LENGTH, MAX_SLOPE, RADIUS, SNAP, STEP_UP,
    },
    level::Level,
};

pub const ENGINE: Engine = Engine { name: "Jolt", build };

/// Jolt's default, in metres.
const PADDING: f32 = 0.02;
/// From a character's position to the centre of its capsule, which Jolt raises by the padding.
const TO_CENTRE: Vec3 = Vec3::new(0.0, PADDING + RADIUS + LENGTH / 2.0, 0.0);

struct Jolt {
    world: PhysicsWorld,
    characters: Vec<CharacterId>,
    update: ExtendedUpdateSettings,
}

fn build(level: &Level, bots: &[Bot]) -> Built {
    let mut world = PhysicsWorld::new(WorldSettings::default())?;
    let vertices = Vec::from_iter(level.vertices.iter().copied().map(vector));
    // The binding leaves out slivers that are too thin for Jolt, and too thin to fall through.
    let (mesh, _slivers) = Shape::new_mesh(&vertices, &level.triangles)?;
    world.create_body(&mesh, &BodySettings::new_static())?;

    let settings = CharacterSettings::humanoid(LENGTH + 2.0 * RADIUS, RADIUS)?
        .character_padding(PADDING)
        .max_slope_angle(MAX_SLOPE.to_radians())
        // Only the capsule's lower half sphere can stand on something.
        .supporting_volume(vector(Vec3::Y), -RADIUS);
    let characters = bots
        .iter()
        .map(|bot| world.create_character(&settings, feet(bot), oxijolt::Quat::IDENTITY))
        .collect::<Result<_, _>>()?;
    let update = ExtendedUpdateSettings::default()
        .stick_to_floor_step_down(vector(Vec3::NEG_Y * SNAP))
        .walk_stairs_step_up(vector(Vec3::Y * STEP_UP));
    Ok(Box::new(Jolt { world, characters, update }))
}

impl Controller for Jolt {
    fn step(&mut self, bots: &mut [Bot]) {
        for (bot, &id) in bots.iter_mut().zip(&self.characters) {
            walk(&mut self.world, id, &self.update, bot).expect("a bot is within Jolt's limits");
        }
    }
}

fn walk(
    world: &mut PhysicsWorld,
    id: CharacterId,
    update: &ExtendedUpdateSettings,
    bot: &mut Bot,
) -> Result<(), CharacterError> {
    let filter = QueryFilter::new();
    if bot.is_new {
        world.character_mut(id)?.set_position(feet(bot))?;
        world.refresh_character_contacts(id, &filter)?;
    }
    world.character_mut(id)?.set_linear_velocity(vector(bot.velocity))?;
    world.update_character(id, DT, vector(Vec3::NEG_Y * GRAVITY), update, &filter)?;
    let character = world.character(id)?;
    let position = character.position();
    bot.position = vec3(position.x, position.y, position.z) + TO_CENTRE;
    bot.set_grounded(character.ground_state() == GroundState::OnGround);
    Ok(())
}

fn feet(bot: &Bot) -> RVec3 {
    let feet = bot.position - TO_CENTRE;
    RVec3::new(feet.x, feet.y, feet.z)
}

fn vector(it: Vec3) -> oxijolt::Vec3 {
    oxijolt::Vec3::new(it.x, it.y, it.z)
}
