//! Jolt's `CharacterVirtual` on the terrain. Its binding moves one character at a time.

use bevy::prelude::*;
use oxijolt::{
    BodySettings, CharacterId, CharacterSettings, ExtendedUpdateSettings, PhysicsWorld,
    QueryFilter, RVec3, Shape, WorldSettings,
};

use super::{
    engine::Engine,
    scene::{Kind, MAX_SLOPE, Motion, Scene, Thing, steer},
};
use crate::terrain::{self, DROP, RAMBLER};

const VALID: &str = "the scene is within Jolt's limits";

pub fn setups(scene: Scene) -> Vec<Engine> {
    let engine = Engine { name: "jolt", setup: "", add, spawn };
    if scene == Scene::Terrain { vec![engine] } else { Vec::new() }
}

#[derive(Component)]
struct Character(CharacterId);

fn add(app: &mut App, _: Scene) {
    app.insert_non_send(PhysicsWorld::new(WorldSettings::default()).expect(VALID))
        .add_systems(FixedUpdate, walk.after(steer));
}

fn vector(it: Vec3) -> oxijolt::Vec3 {
    oxijolt::Vec3::new(it.x, it.y, it.z)
}

fn spawn(world: &mut World, kind: Kind, things: &[Thing]) {
    if kind == Kind::Terrain {
        let vertices = Vec::from_iter(terrain::vertices().into_iter().map(vector));
        let (mesh, _) = Shape::new_mesh(&vertices, &terrain::triangles()).expect(VALID);
        world
            .non_send_mut::<PhysicsWorld>()
            .create_body(&mesh, &BodySettings::new_static())
            .expect(VALID);
        return;
    }
    let capsule = Shape::new_capsule(RAMBLER[1] / 2.0, RAMBLER[0]).expect(VALID);
    let settings = CharacterSettings::new(&capsule).max_slope_angle(MAX_SLOPE.to_radians());
    for &Thing { at, motion, .. } in things {
        let mut physics = world.non_send_mut::<PhysicsWorld>();
        let id = physics.create_character(
            &settings,
            RVec3::new(at.x, at.y, at.z),
            oxijolt::Quat::IDENTITY,
        );
        world.spawn((
            Character(id.expect(VALID)),
            Transform::from_translation(at),
            motion.unwrap_or_default(),
        ));
    }
}

fn walk(
    mut characters: Query<(&Character, &Motion, &mut Transform)>,
    mut physics: NonSendMut<PhysicsWorld>,
    time: Res<Time>,
) {
    let (dt, filter, gravity) = (time.delta_secs(), QueryFilter::new(), vector(Vec3::NEG_Y * 9.81));
    let help = ExtendedUpdateSettings::default()
        .stick_to_floor_step_down(vector(Vec3::NEG_Y * DROP))
        .walk_stairs_step_up(vector(Vec3::ZERO));
    for (&Character(id), motion, mut transform) in &mut characters {
        physics
            .character_mut(id)
            .expect(VALID)
            .set_linear_velocity(vector(motion.velocity / dt))
            .expect(VALID);
        physics.update_character(id, dt, gravity, &help, &filter).expect(VALID);
        let at = physics.character(id).expect(VALID).position();
        transform.translation = vec3(at.x, at.y, at.z);
    }
}
