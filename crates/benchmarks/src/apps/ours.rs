use bevy::prelude::*;
use bevy_hitbox::prelude::*;

use super::{
    engine::{EMPTY, Engine, Starts, spawn},
    scene::{BARREL, HIKER, Kind, LONG_PRESSER, MAX_SLOPE, SNAP, Scene, Thing, range},
};
use crate::terrain::{self, DROP, RAMBLER};

pub const ENGINE: Engine = Engine { name: "bevy_hitbox", setup: "", add, spawn: spawn_kind };

fn add(app: &mut App, scene: Scene) {
    (EMPTY.add)(app, scene);
    app.add_plugins(CollisionPlugin::new(FixedPostUpdate)).add_systems(Update, count);
}

pub fn count(mut events: MessageReader<CollisionEvent>, starts: Res<Starts>) {
    starts.add(events.read().filter(|event| event.started()).count());
}

fn spawn_kind(world: &mut World, kind: Kind, things: &[Thing]) {
    let flat = |size: Vec3| Hitbox::rectangle(size.x, size.y);
    let apart = CollisionLayers::new(1, !1);
    match kind {
        Kind::Mover | Kind::Target => spawn(world, things, flat),
        Kind::Mover3d => spawn(world, things, |size| Hitbox::cuboid(size.x, size.y, size.z)),
        Kind::Circle => spawn(world, things, |size| Hitbox::circle(size.x / 2.0)),
        Kind::Lift => spawn(world, things, |size| (flat(size), Solid::Kinematic, MovingPlatform)),
        Kind::Tile => spawn(world, things, |size| (flat(size), Solid::Static)),
        Kind::Walker => spawn(world, things, |size| (flat(size), Solid::Dynamic, Swept, apart)),
        Kind::Presser => spawn(world, things, |size| (flat(size), Solid::Dynamic)),
        Kind::RoundPresser => {
            spawn(world, things, |size| (Hitbox::circle(size.x / 2.0), Solid::Dynamic))
        }
        Kind::LongPresser => spawn(world, things, |_| {
            (Hitbox::capsule_2d(LONG_PRESSER[0], LONG_PRESSER[1]), Solid::Dynamic)
        }),
        Kind::Barrel => {
            let barrel = Hitbox::from(Cylinder::new(BARREL[0], BARREL[1]));
            spawn(world, things, |_| (barrel.clone(), Solid::Dynamic));
        }
        Kind::Range => spawn(world, things, |_| (Hitbox::polyline(range()), Solid::Static)),
        Kind::Hiker => spawn(world, things, |_| {
            let walks = (MaxSlope::degrees(MAX_SLOPE), FloorSnap(SNAP));
            (Hitbox::capsule_2d(HIKER[0], HIKER[1]), Solid::Dynamic, walks, apart)
        }),
        Kind::Terrain => spawn(world, things, |_| {
            (Hitbox::triangle_mesh(terrain::vertices(), terrain::triangles()), Solid::Static)
        }),
        Kind::Rambler => spawn(world, things, |_| {
            let walks = (MaxSlope::degrees(MAX_SLOPE), FloorSnap(DROP));
            (Hitbox::capsule(RAMBLER[0], RAMBLER[1]), Solid::Dynamic, walks, apart)
        }),
        Kind::Bullet => spawn_bullets(world, things, apart),
    }
}

fn spawn_bullets(world: &mut World, things: &[Thing], layers: CollisionLayers) {
    let bullets = things.iter().map(|it| {
        let (hitbox, at) =
            (Hitbox::rectangle(it.size.x, it.size.y), Transform::from_translation(it.at));
        (hitbox, layers, at, SweptFrom(it.at), it.motion.unwrap_or_default())
    });
    if *world.resource::<Scene>() == Scene::Ignoring {
        let targets = Vec::from_iter(world.query_filtered::<Entity, With<Hitbox>>().iter(world));
        world.spawn_batch(bullets.zip(targets.iter().cycle().map(|&it| Ignores::new([it]))));
    } else {
        world.spawn_batch(bullets);
    }
}
