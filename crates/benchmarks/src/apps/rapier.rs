//! Rapier, with one substep. Walkers and bullets have no collider, and cast one.

use bevy::prelude::*;
use bevy_rapier2d::prelude::*;

use super::{
    engine::{Engine, Starts, move_transforms, spawn},
    scene::{
        BULLET, HIKER, Kind, LENGTH_UNIT, LONG_PRESSER, MAX_SLOPE, Motion, SNAP, Scene, Thing,
        WALKER, range, steer,
    },
};

pub fn setups(scene: Scene) -> Vec<Engine> {
    let bodies = Engine { name: "rapier", setup: "bodies", add, spawn: spawn_kind::<true> };
    let bare = Engine { setup: "bare colliders", spawn: spawn_kind::<false>, ..bodies };
    match scene {
        Scene::Swarm3d | Scene::Terrain | Scene::Barrels => Vec::new(),
        Scene::Swarm | Scene::Circles | Scene::Level => vec![bodies, bare],
        _ => vec![bodies],
    }
}

fn add(app: &mut App, scene: Scene) {
    let dt = Time::<Fixed>::default().timestep().as_secs_f32();
    let plugin = RapierPhysicsPlugin::<NoUserData>::default();
    app.insert_resource(TimestepMode::Fixed { dt, substeps: 1 })
        .add_plugins(plugin.with_length_unit(LENGTH_UNIT).in_schedule(FixedPostUpdate))
        .add_systems(Update, count(|event| matches!(event, CollisionEvent::Started(..))));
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

pub fn count<M: Message>(is_start: fn(&M) -> bool) -> impl Fn(MessageReader<M>, Res<Starts>) {
    move |mut events, starts| starts.add(events.read().filter(|event| is_start(event)).count())
}

fn square(side: f32) -> Collider {
    Collider::cuboid(side / 2.0, side / 2.0)
}

fn spawn_kind<const HAS_BODIES: bool>(world: &mut World, kind: Kind, things: &[Thing]) {
    let sensor = |size: Vec3| {
        let events = (ActiveEvents::COLLISION_EVENTS, ActiveCollisionTypes::all());
        let shape = match kind {
            Kind::Circle => Collider::ball(size.x / 2.0),
            _ => Collider::cuboid(size.x / 2.0, size.y / 2.0),
        };
        (shape, Sensor, events)
    };
    match kind {
        Kind::Mover | Kind::Circle if HAS_BODIES => {
            spawn(world, things, |size| (sensor(size), RigidBody::KinematicPositionBased));
        }
        Kind::Mover | Kind::Circle => spawn(world, things, sensor),
        Kind::Mover3d | Kind::Terrain | Kind::Rambler | Kind::Barrel => {
            unreachable!("the 3D scenes have set-ups of their own")
        }
        Kind::Lift => spawn(world, things, |size| {
            (square(size.x), RigidBody::KinematicVelocityBased, Velocity::linear(Vec2::X * 64.0))
        }),
        Kind::Tile | Kind::Target => spawn(world, things, |size| square(size.x)),
        Kind::Range => spawn(world, things, |_| Collider::polyline(range(), None)),
        Kind::Presser | Kind::RoundPresser | Kind::LongPresser => spawn(world, things, |size| {
            let free = (GravityScale(0.0), Friction::new(0.0), LockedAxes::ROTATION_LOCKED);
            let shape = match kind {
                Kind::Presser => square(size.x),
                Kind::RoundPresser => Collider::ball(size.x / 2.0),
                _ => Collider::capsule_y(LONG_PRESSER[1] / 2.0, LONG_PRESSER[0]),
            };
            (shape, RigidBody::Dynamic, Velocity::zero(), free)
        }),
        Kind::Walker | Kind::Hiker => {
            let mut contexts = world.query_filtered::<Entity, With<DefaultRapierContext>>();
            let link = RapierContextEntityLink(contexts.single(world).expect("there is a context"));
            let mut controller = KinematicCharacterController {
                custom_shape: Some((square(WALKER), Vec2::ZERO, 0.0)),
                snap_to_ground: None,
                apply_impulse_to_dynamic_bodies: false,
                ..default()
            };
            if kind == Kind::Hiker {
                let capsule = Collider::capsule_y(HIKER[1] / 2.0, HIKER[0]);
                controller.custom_shape = Some((capsule, Vec2::ZERO, 0.0));
                controller.snap_to_ground = Some(CharacterLength::Absolute(SNAP));
                controller.max_slope_climb_angle = MAX_SLOPE.to_radians();
                controller.min_slope_slide_angle = MAX_SLOPE.to_radians();
            }
            spawn(world, things, |_| (controller.clone(), link));
        }
        Kind::Bullet => spawn(world, things, |_| ()),
    }
}

fn walk(mut walkers: Query<(&mut KinematicCharacterController, &Motion)>) {
    for (mut controller, motion) in &mut walkers {
        controller.translation = Some(motion.velocity.xy());
    }
}

fn press(mut bodies: Query<(&mut Velocity, &Motion)>, time: Res<Time>) {
    for (mut velocity, motion) in &mut bodies {
        velocity.linear = motion.velocity.xy() / time.delta_secs();
    }
}

/// A bullet that begins inside a target has started to touch it only if the bullet is new.
fn shoot(
    bullets: Query<(&Transform, Ref<Motion>)>,
    context: ReadRapierContext,
    starts: Res<Starts>,
) {
    let Ok(context) = context.single() else { return };
    let (shape, options) = (square(BULLET), ShapeCastOptions::with_max_time_of_impact(1.0));
    bullets.par_iter().for_each(|(transform, motion)| {
        let (from, path) = (transform.translation.xy(), motion.velocity.xy());
        let hit = context.cast_shape(from, 0.0, path, &*shape.raw, options, default());
        if hit.is_some_and(|(_, hit)| hit.time_of_impact > 0.0 || motion.is_added()) {
            starts.add(1);
        }
    });
}
