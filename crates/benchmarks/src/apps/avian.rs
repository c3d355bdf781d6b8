//! Avian, with one substep and `parallel`. Walkers and bullets have no collider, and cast one.

use avian2d::prelude::*;
use avian3d::prelude as solid;
use bevy::prelude::*;

use super::{
    engine::{EMPTY, Engine, Starts, move_transforms, spawn},
    scene::{
        BULLET, HIKER, Kind, LENGTH_UNIT, LONG_PRESSER, Motion, Scene, Thing, WALKER, range, steer,
    },
};

pub fn setups(scene: Scene) -> Vec<Engine> {
    let bodies = Engine { name: "avian", setup: "bodies", add, spawn: spawn_kind::<true> };
    let bare = Engine { setup: "bare colliders", spawn: spawn_kind::<false>, ..bodies };
    match scene {
        Scene::Terrain | Scene::Barrels => Vec::new(),
        _ if scene.is_horde() => vec![bodies],
        _ => vec![bodies, bare],
    }
}

fn add(app: &mut App, scene: Scene) {
    if scene == Scene::Swarm3d {
        (EMPTY.add)(app, scene);
        app.add_plugins(solid::PhysicsPlugins::default().with_length_unit(LENGTH_UNIT))
            .insert_resource(solid::SubstepCount(1))
            .add_systems(Update, count::<solid::CollisionStart>);
        return;
    }
    app.add_plugins(PhysicsPlugins::default().with_length_unit(LENGTH_UNIT))
        .insert_resource(SubstepCount(1))
        .insert_resource(Gravity::ZERO)
        .add_systems(Update, count::<CollisionStart>);
    match scene {
        Scene::Walkers | Scene::Lift | Scene::Hills => {
            app.add_systems(FixedUpdate, walk.after(steer))
        }
        _ if scene.is_horde() => app.add_systems(FixedUpdate, press.after(steer)),
        Scene::Bullets | Scene::Ignoring | Scene::Shots => {
            app.add_systems(FixedUpdate, (shoot, move_transforms).chain().after(steer))
        }
        _ => app.add_systems(FixedUpdate, move_transforms.after(steer)),
    };
}

fn count<M: Message>(mut events: MessageReader<M>, starts: Res<Starts>) {
    starts.add(events.read().count());
}

fn spawn_kind<const HAS_BODIES: bool>(world: &mut World, kind: Kind, things: &[Thing]) {
    let flat = |size: Vec3| Collider::rectangle(size.x, size.y);
    let sensor = |size| (flat(size), Sensor, CollisionEventsEnabled);
    let round_sensor =
        |size: Vec3| (Collider::circle(size.x / 2.0), Sensor, CollisionEventsEnabled);
    let sensor_3d = |size: Vec3| {
        (
            solid::Collider::cuboid(size.x, size.y, size.z),
            solid::Sensor,
            solid::CollisionEventsEnabled,
        )
    };
    match kind {
        Kind::Mover if HAS_BODIES => {
            spawn(world, things, |size| (sensor(size), RigidBody::Kinematic))
        }
        Kind::Mover => spawn(world, things, sensor),
        Kind::Circle if HAS_BODIES => {
            spawn(world, things, |size| (round_sensor(size), RigidBody::Kinematic));
        }
        Kind::Circle => spawn(world, things, round_sensor),
        Kind::Lift => spawn(world, things, |size| {
            (flat(size), RigidBody::Kinematic, LinearVelocity(Vec2::X * 64.0))
        }),
        Kind::Mover3d if HAS_BODIES => {
            spawn(world, things, |size| (sensor_3d(size), solid::RigidBody::Kinematic));
        }
        Kind::Mover3d => spawn(world, things, sensor_3d),
        Kind::Terrain | Kind::Rambler | Kind::Barrel => unreachable!("it has no set-up for these"),
        Kind::Tile | Kind::Target if HAS_BODIES => {
            spawn(world, things, |size| (flat(size), RigidBody::Static));
        }
        Kind::Tile | Kind::Target => spawn(world, things, flat),
        Kind::Range if HAS_BODIES => {
            spawn(world, things, |_| (Collider::polyline(range(), None), RigidBody::Static))
        }
        Kind::Range => spawn(world, things, |_| Collider::polyline(range(), None)),
        Kind::Presser | Kind::RoundPresser | Kind::LongPresser => spawn(world, things, |size| {
            let shape = match kind {
                Kind::Presser => flat(size),
                Kind::RoundPresser => Collider::circle(size.x / 2.0),
                _ => Collider::capsule(LONG_PRESSER[0], LONG_PRESSER[1]),
            };
            (shape, RigidBody::Dynamic, LockedAxes::ROTATION_LOCKED, Friction::ZERO)
        }),
        Kind::Walker | Kind::Hiker | Kind::Bullet => spawn(world, things, |_| ()),
    }
}

fn walk(
    mut walkers: Query<(&mut Transform, &Motion), Without<Collider>>,
    slide: MoveAndSlide,
    scene: Res<Scene>,
    time: Res<Time>,
) {
    let shape = match *scene {
        Scene::Hills => Collider::capsule(HIKER[0], HIKER[1]),
        _ => Collider::rectangle(WALKER, WALKER),
    };
    let (config, filter) = (default(), default());
    walkers.par_iter_mut().for_each(|(mut transform, motion)| {
        let (from, velocity) =
            (transform.translation.xy(), motion.velocity.xy() / time.delta_secs());
        let accept = |_: MoveAndSlideHitData| MoveAndSlideHitResponse::Accept;
        let moved = slide.move_and_slide(
            &shape,
            from,
            0.0,
            velocity,
            time.delta(),
            &config,
            &filter,
            accept,
        );
        transform.translation = moved.position.extend(0.0);
    });
}

fn press(mut bodies: Query<(&mut LinearVelocity, &Motion)>, time: Res<Time>) {
    for (mut velocity, motion) in &mut bodies {
        velocity.0 = motion.velocity.xy() / time.delta_secs();
    }
}

/// A bullet that begins inside a target has started to touch it only if the bullet is new.
fn shoot(bullets: Query<(&Transform, Ref<Motion>)>, query: SpatialQuery, starts: Res<Starts>) {
    let (shape, filter) = (Collider::rectangle(BULLET, BULLET), default());
    bullets.par_iter().for_each(|(transform, motion)| {
        let Ok((direction, length)) = Dir2::new_and_length(motion.velocity.xy()) else { return };
        let config = ShapeCastConfig::from_max_distance(length);
        let hit =
            query.cast_shape(&shape, transform.translation.xy(), 0.0, direction, &config, &filter);
        if hit.is_some_and(|hit| hit.distance > 0.0 || motion.is_added()) {
            starts.add(1);
        }
    });
}
