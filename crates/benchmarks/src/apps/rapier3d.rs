//! Rapier in the 3D swarm, with one substep.

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;

use super::{
    engine::{EMPTY, Engine, spawn},
    rapier::count,
    scene::{Kind, LENGTH_UNIT, Scene, Thing},
};

pub fn setups(scene: Scene) -> Vec<Engine> {
    let bodies = Engine { name: "rapier", setup: "bodies", add, spawn: spawn_kind::<true> };
    let bare = Engine { setup: "bare colliders", spawn: spawn_kind::<false>, ..bodies };
    if scene == Scene::Swarm3d { vec![bodies, bare] } else { Vec::new() }
}

fn add(app: &mut App, scene: Scene) {
    (EMPTY.add)(app, scene);
    let dt = Time::<Fixed>::default().timestep().as_secs_f32();
    let plugin = RapierPhysicsPlugin::<NoUserData>::default();
    app.insert_resource(TimestepMode::Fixed { dt, substeps: 1 })
        .add_plugins(plugin.with_length_unit(LENGTH_UNIT).in_schedule(FixedPostUpdate))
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
