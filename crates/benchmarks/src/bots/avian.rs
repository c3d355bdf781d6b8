//! Avian's `MoveAndSlide`, with the ground check and slope rules of its kinematic example.
//!
//! It has no stairs and no snapping, so it does less in a step than the other controllers.

use std::time::Duration;

use avian3d::prelude::*;
use bevy::{ecs::system::SystemState, prelude::*, time::TimeUpdateStrategy};

use super::{
    controller::{Bot, Built, Controller, DT, Engine, LENGTH, MAX_SLOPE, RADIUS},
    level::Level,
};

pub const ENGINE: Engine = Engine { name: "avian", build };

/// The gap that a bot keeps, in metres. It is as wide as Jolt's padding. With the default of half
/// that, more bots shake.
const SKIN: f32 = 0.02;
/// How far down the example looks for ground, in metres.
const GROUND_DISTANCE: f32 = 0.2;
/// How much thinner a capsule it does that with, so as to miss walls.
const GROUND_INSET: f32 = 0.001;
/// The least downward speed that the example takes for slipping, in m/s.
const MIN_SLIP: f32 = 0.001;

struct Avian {
    app: App,
    state: SystemState<MoveAndSlide<'static, 'static>>,
    capsule: Collider,
    thin_capsule: Collider,
    config: MoveAndSlideConfig,
}

fn build(level: &Level, _: &[Bot]) -> Built {
    let (vertices, triangles) = (level.vertices.clone(), level.triangles.clone());
    let mesh = Collider::trimesh(vertices, triangles);
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, TransformPlugin, PhysicsPlugins::default()))
        .insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
    app.finish();
    app.cleanup();
    app.world_mut().spawn((mesh, RigidBody::Static, Transform::IDENTITY));
    // The first update takes no fixed step, and the second makes the level known to queries.
    app.update();
    app.update();
    Ok(Box::new(Avian {
        state: SystemState::new(app.world_mut()),
        app,
        capsule: Collider::capsule(RADIUS, LENGTH),
        thin_capsule: Collider::capsule(RADIUS - GROUND_INSET, LENGTH),
        config: MoveAndSlideConfig { skin_width: SKIN, ..default() },
    }))
}

impl Controller for Avian {
    fn step(&mut self, bots: &mut [Bot]) {
        let mover = self.state.get(self.app.world()).expect("the app has avian's plugins");
        let filter = SpatialQueryFilter::default();
        let min_floor_dot = MAX_SLOPE.to_radians().cos();
        for bot in bots {
            let mut has_hit_floor_or_ceiling = false;
            let moved = mover.move_and_slide(
                &self.capsule,
                bot.position,
                Quat::IDENTITY,
                bot.velocity,
                Duration::from_secs_f32(DT),
                &self.config,
                &filter,
                |hit| {
                    let normal = hit.normal.as_vec3();
                    let is_floor = normal.y >= min_floor_dot;
                    *hit.velocity = limit_on_slope(*hit.velocity, bot.velocity, normal, is_floor);
                    has_hit_floor_or_ceiling |= normal.y.abs() >= min_floor_dot;
                    MoveAndSlideHitResponse::Accept
                },
            );
            bot.position = moved.position;
            if has_hit_floor_or_ceiling {
                bot.velocity.y = moved.projected_velocity.y;
            }
            let ground = mover.spatial_query.cast_shape(
                &self.thin_capsule,
                bot.position,
                Quat::IDENTITY,
                Dir3::NEG_Y,
                &ShapeCastConfig::from_max_distance(GROUND_DISTANCE),
                &filter,
            );
            bot.is_grounded = ground.is_some_and(|hit| hit.normal1.y >= min_floor_dot);
        }
    }
}

/// Keeps a bot from slipping down a floor unless it walks downhill, and from climbing a steeper
/// face unless it is rising already.
fn limit_on_slope(velocity: Vec3, asked: Vec3, normal: Vec3, is_floor: bool) -> Vec3 {
    let contour = normal.cross(Vec3::Y).normalize_or_zero();
    let up_or_down_the_face = |it: Vec3| it - normal * normal.dot(it) - contour * contour.dot(it);
    let slide = up_or_down_the_face(velocity);
    let is_unwanted = if is_floor {
        slide.y < -MIN_SLIP && up_or_down_the_face(asked.with_y(0.0)).y >= -MIN_SLIP
    } else {
        slide.y > 0.0 && asked.y <= 0.0
    };
    if is_unwanted { velocity - slide } else { velocity }
}
