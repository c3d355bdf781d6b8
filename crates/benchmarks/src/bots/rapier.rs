//! Rapier's `KinematicCharacterController`, called directly, with autostep and snap to ground.

use bevy_rapier3d::rapier::{
    control::{CharacterAutostep, CharacterLength, KinematicCharacterController},
    prelude::{Capsule, ColliderBuilder, PhysicsWorld, Pose},
};

use super::{
    controller::{Bot, Built, Controller, DT, Engine, LENGTH, MAX_SLOPE, RADIUS, SNAP, STEP_UP},
    level::Level,
};

pub const ENGINE: Engine = Engine { name: "rapier", build };

/// The room that a bot needs on top of a stair, in metres. With the default, which is 0.42 m for
/// this capsule, autostep leaves many more bots inside the level.
const MIN_TREAD: f32 = 0.1;

struct Rapier {
    world: PhysicsWorld,
    controller: KinematicCharacterController,
}

fn build(level: &Level, _: &[Bot]) -> Built {
    let (vertices, triangles) = (level.vertices.clone(), level.triangles.clone());
    let mut world = PhysicsWorld::new();
    world.insert_collider(ColliderBuilder::trimesh(vertices, triangles)?, None);
    // Queries find a collider only after a step.
    world.step();

    let controller = KinematicCharacterController {
        autostep: Some(CharacterAutostep {
            max_height: CharacterLength::Absolute(STEP_UP),
            min_width: CharacterLength::Absolute(MIN_TREAD),
            ..Default::default()
        }),
        snap_to_ground: Some(CharacterLength::Absolute(SNAP)),
        max_slope_climb_angle: MAX_SLOPE.to_radians(),
        min_slope_slide_angle: MAX_SLOPE.to_radians(),
        ..Default::default()
    };
    Ok(Box::new(Rapier { world, controller }))
}

impl Controller for Rapier {
    fn step(&mut self, bots: &mut [Bot]) {
        let (queries, capsule) =
            (self.world.query_pipeline(), Capsule::new_y(LENGTH / 2.0, RADIUS));
        for bot in bots {
            // As in bevy_rapier's example, a grounded bot gets no gravity. Pressed into a flat
            // floor, it would often stall.
            if bot.is_grounded {
                bot.velocity.y = bot.velocity.y.max(0.0);
            }
            let (pose, asked) = (Pose::from_translation(bot.position), bot.velocity * DT);
            let moved = self.controller.move_shape(DT, &queries, &capsule, &pose, asked, |_| {});
            bot.position += moved.translation;
            bot.set_grounded(moved.grounded);
        }
    }
}
