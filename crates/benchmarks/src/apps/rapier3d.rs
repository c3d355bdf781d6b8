//! Rapier in the 3D scenes, with one substep.

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;

use super::{
    engine::{EMPTY, Engine, spawn},
    rapier::count,
    scene::{BARREL, Kind, LENGTH_UNIT, MAX_SLOPE, Motion, Scene, Thing, steer},
};
use crate::terrain::{self, DROP, RAMBLER};

pub fn setups(scene: Scene) -> Vec<Engine> {
    let bodies = Engine { name: "rapier", setup: "bodies", add, spawn: spawn_kind::<true> };
    let bare = Engine { setup: "bare colliders", spawn: spawn_kind::<false>, ..bodies };
    match scene {
        Scene::Swarm3d => vec![bodies, bare],
        Scene::Terrain => vec![Engine { setup: "controller", spawn: spawn_on_terrain, ..bodies }],
        Scene::Barrels => vec![Engine { spawn: spawn_barrels, ..bodies }],
        _ => Vec::new(),
    }
}

fn add(app: &mut App, scene: Scene) {
    match scene {
        Scene::Terrain => _ = app.add_systems(FixedUpdate, walk.after(steer)),
        Scene::Barrels => _ = app.add_systems(FixedUpdate, press.after(steer)),
        _ => (EMPTY.add)(app, scene),
    }
    let length_unit = if scene == Scene::Terrain { 1.0 } else { LENGTH_UNIT };
    let dt = Time::<Fixed>::default().timestep().as_secs_f32();
    let plugin = RapierPhysicsPlugin::<NoUserData>::default();
    app.insert_resource(TimestepMode::Fixed { dt, substeps: 1 })
        .add_plugins(plugin.with_length_unit(length_unit).in_schedule(FixedPostUpdate))
        .add_systems(Update, count(|event| matches!(event, CollisionEvent::Started(..))));
}

fn spawn_kind<const HAS_BODIES: bool>(world: &mut World, _: Kind, things: &[Thing]) {
    let sensor = |size: Vec3| {
        let events = (ActiveEvents::COLLISION_EVENTS, ActiveCollisionTypes::all());
        (Collider::cuboid(size.x / 2.0, size.y / 2.0, size.z / 2.0), Sensor, events)
    };
    if HAS_BODIES {
        spawn(world, things, |size| (sensor(size), RigidBody::KinematicPositionBased));
    } else {
        spawn(world, things, sensor);
    }
}

fn spawn_barrels(world: &mut World, _: Kind, things: &[Thing]) {
    let barrel = Collider::cylinder(BARREL[1] / 2.0, BARREL[0]);
    spawn(world, things, |_| {
        let free = (GravityScale(0.0), Friction::new(0.0), LockedAxes::ROTATION_LOCKED);
        (barrel.clone(), RigidBody::Dynamic, Velocity::zero(), free)
    });
}

fn press(mut bodies: Query<(&mut Velocity, &Motion)>, time: Res<Time>) {
    for (mut velocity, motion) in &mut bodies {
        velocity.linear = motion.velocity / time.delta_secs();
    }
}

/// Ramblers have no collider, and cast one.
fn spawn_on_terrain(world: &mut World, kind: Kind, things: &[Thing]) {
    if kind == Kind::Terrain {
        return spawn(world, things, |_| {
            Collider::trimesh(terrain::vertices(), terrain::triangles()).expect("it has triangles")
        });
    }
    let mut contexts = world.query_filtered::<Entity, With<DefaultRapierContext>>();
    let link = RapierContextEntityLink(contexts.single(world).expect("there is a context"));
    let controller = KinematicCharacterController {
        custom_shape: Some((
            Collider::capsule_y(RAMBLER[1] / 2.0, RAMBLER[0]),
            Vec3::ZERO,
            Quat::IDENTITY,
        )),
        snap_to_ground: Some(CharacterLength::Absolute(DROP)),
        max_slope_climb_angle: MAX_SLOPE.to_radians(),
        min_slope_slide_angle: MAX_SLOPE.to_radians(),
        apply_impulse_to_dynamic_bodies: false,
        ..default()
    };
    spawn(world, things, |_| (controller.clone(), link));
}

fn walk(mut ramblers: Query<(&mut KinematicCharacterController, &Motion)>) {
    for (mut controller, motion) in &mut ramblers {
        controller.translation = Some(motion.velocity);
    }
}
