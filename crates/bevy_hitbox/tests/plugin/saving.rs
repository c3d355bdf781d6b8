//! A world that is saved in the middle of play goes on as it would have.

mod combat;
mod fairground;
mod meshes;
mod mid_play;
#[cfg(feature = "mesh")]
mod models;
mod shapes;
mod slopes;
mod tiles;
mod ups;

use std::any::TypeId;

use bevy::{
    asset::{AssetPath, LoadFromPath},
    ecs::entity::EntityHashMap,
    world_serialization::{
        DynamicWorld, DynamicWorldBuilder,
        serde::{DynamicWorldSerializer, WorldDeserializer},
    },
};
use bevy_hitbox::CollisionState;
use serde::de::DeserializeSeed;

use crate::scene::*;

/// What the first release saved of [`level`]. Every later one must open it as it is.
const VERSION_1: &str = include_str!("../fixtures/version_1.scn.ron");

fn registered() -> Scene {
    let mut s = Scene::with_plugin(default(), CollisionPlugin::default().with_past_steps(3));
    s.app
        .register_type::<Name>()
        .register_type::<Transform>()
        .register_type::<ChildOf>()
        .register_type::<Children>();
    s
}

/// Each component, each shape and each kind of state.
fn level() -> Scene {
    let (mut s, name) = (registered(), Name::new);
    let mut grid = TileGrid::new(uvec2(40, 3), Vec2::splat(16.0))
        .unwrap()
        .with_offset(vec3(-64.0, -16.0, 0.0));
    (0..40).for_each(|x| grid.set(uvec2(x, 0), Tile::SOLID).unwrap());
    grid.set(uvec2(5, 1), Tile::TRIGGER.with_tag(3)).unwrap();
    grid.set(uvec2(6, 2), Tile::ONE_WAY.with_layers(CollisionLayers::new(1, 1))).unwrap();
    s.node((0, 0), (name("Level"), grid));
    let helps = (Swept, StepUp(4.0), CornerNudge(2.0), PushSideways);
    let player = s.spawn((12, 8), (16, 16), (name("Player"), Solid::Dynamic, helps));
    let sword = Hitbox::compound([
        Hitbox::circle(3.0),
        Hitbox::triangle(Vec2::ZERO, vec2(20.0, 0.0), vec2(0.0, 4.0)),
    ]);
    s.node((8, 0), (name("Sword"), sword, ChildOf(player)));
    s.node((30, 8), (name("Orb"), Hitbox::sphere(4.0).with_offset(Vec3::Y), HitboxOwner));
    s.node((60, 8), (name("Blade"), Hitbox::cuboid(4.0, 9.0, 2.0).rotating()));
    s.spawn(
        (200, 40),
        (60, 4),
        (name("Lift"), Solid::Kinematic, MovingPlatform, OneWay::default()),
    );
    s.spawn((200, 46), (8, 8), (name("Rider"), Solid::Dynamic));
    let ghost = CollisionLayers::new(2, 3).with_blocked_by(1);
    s.spawn((180, 46), (8, 8), (name("Ghost"), Solid::Dynamic, DropThrough, ghost));
    s.spawn((300, 22), (40, 8), (name("Press"), Solid::Kinematic));
    s.spawn((300, 8), (16, 16), (name("Victim"), Solid::Dynamic));
    s.spawn((-50, 9), (2, 2), (name("Bullet"), Swept));
    s.step();
    play(&mut s, 2);
    let jumper = s.spawn((400, 9), (2, 2), (name("Jumper"), Swept));
    s.step().edit(jumper).insert(Teleport);
    s
}

/// Moves things by their names, and tells what came of it.
fn play(s: &mut Scene, steps: usize) -> Vec<String> {
    let mut named = s.world().query::<(Entity, &Name)>();
    let mut all =
        Vec::from_iter(named.iter(s.world()).map(|(entity, name)| (name.to_string(), entity)));
    all.sort();
    let name = |entity| all.iter().find(|known| known.1 == entity).map_or("", |known| &known.0);
    let mut log = Vec::new();
    for _ in 0..steps {
        for (name, entity) in &all {
            match name.as_str() {
                "Player" => s.shift(*entity, (3, -2)),
                "Lift" => s.shift(*entity, (2, 1)),
                "Rider" | "Ghost" | "Press" => s.shift(*entity, (0, -2)),
                "Bullet" => s.shift(*entity, (25, 0)),
                "Jumper" => s.shift(*entity, (-130, 0)),
                _ => s,
            };
        }
        log.extend(s.step().events.iter().map(|it| {
            format!(
                "{} {} {:?} {:?} {}",
                name(it.entity),
                name(it.other),
                it.phase,
                it.other_part,
                it.point
            )
        }));
        log.extend(
            s.crushes.iter().map(|it| format!("{} {} {}", name(it.entity), it.normal, it.depth)),
        );
        log.extend(all.iter().map(|(name, entity)| format!("{name} {:?}", s.at(*entity))));
    }
    log
}

fn extract(s: &mut Scene) -> DynamicWorld {
    let world = s.world();
    let entities = Vec::from_iter(world.query_filtered::<Entity, With<Name>>().iter(world));
    let registry = world.resource::<AppTypeRegistry>().read();
    let builder =
        DynamicWorldBuilder::from_world(world, &registry).deny_component::<GlobalTransform>();
    let builder = builder.extract_entities(entities.into_iter()).deny_all_resources();
    builder.allow_resource::<CollisionState>().extract_resources().build()
}

fn save(s: &mut Scene) -> String {
    extract(s).serialize(&s.world().resource::<AppTypeRegistry>().read()).unwrap()
}

fn save_bytes(s: &mut Scene) -> Vec<u8> {
    let (saved, registry) = (extract(s), s.world().resource::<AppTypeRegistry>().read());
    postcard::to_allocvec(&DynamicWorldSerializer::new(&saved, &registry)).unwrap()
}

struct NoAssets;

impl LoadFromPath for NoAssets {
    fn load_from_path_erased(&mut self, _: TypeId, path: AssetPath<'static>) -> UntypedHandle {
        panic!("the level has no asset, and so no {path}")
    }
}

/// Into a world that has been played in, so that ids differ and the trees hold leftovers.
fn load_with(read: impl FnOnce(WorldDeserializer) -> DynamicWorld) -> Scene {
    let mut s = registered();
    (0..5).for_each(|x| _ = s.player((x, 0)));
    s.step().clear().step();
    let registry = s.world().resource::<AppTypeRegistry>().clone();
    let seed = WorldDeserializer { type_registry: &registry.read(), load_from_path: &mut NoAssets };
    read(seed).write_to_world(s.world(), &mut EntityHashMap::default()).unwrap();
    s
}

fn load(text: &str) -> Scene {
    load_with(|seed| ron::Options::default().from_str_seed(text, seed).unwrap())
}

fn load_bytes(bytes: &[u8]) -> Scene {
    load_with(|seed| seed.deserialize(&mut postcard::Deserializer::from_bytes(bytes)).unwrap())
}

/// A scene as it comes back from being saved now, and from what a release saved of it, in both formats.
fn reloaded(mut s: Scene, text: &str, bytes: &[u8]) -> [Scene; 4] {
    [load(&save(&mut s)), load_bytes(&save_bytes(&mut s)), load(text), load_bytes(bytes)]
}

#[test]
fn a_saved_world_goes_on_the_same() {
    let mut s = level();
    let text = save(&mut s);
    assert_eq!(play(&mut load(&text), 20), play(&mut s, 20));
}

#[test]
fn weights_are_saved_even_if_infinite() {
    let (mut s, weights) = (registered(), [0.25, f32::INFINITY]);
    for (weight, x) in weights.into_iter().zip([0, 20]) {
        s.spawn((x, 0), (8, 8), (Name::new("Crate"), Solid::Dynamic, PushWeight(weight)));
    }
    s.step();
    let text = include_str!("../fixtures/version_5.weights.scn.ron");
    for mut s in reloaded(s, text, include_bytes!("../fixtures/version_5.weights.postcard")) {
        let mut all = s.world().query::<&PushWeight>();
        let mut loaded = Vec::from_iter(all.iter(s.world()).map(|weight| weight.0));
        loaded.sort_by(f32::total_cmp);
        assert_eq!(loaded, weights);
    }
}

#[test]
fn a_world_saved_by_the_first_release_goes_on_the_same() {
    assert_eq!(play(&mut load(VERSION_1), 20), play(&mut level(), 20));
}

#[test]
fn a_grid_whose_saved_cells_do_not_fit_it_is_refused() {
    let mut grid = TileGrid::new(uvec2(2, 2), Vec2::ONE).unwrap();
    grid.set(uvec2(1, 1), Tile::SOLID).unwrap();
    let text = ron::to_string(&grid).unwrap();
    assert_eq!(ron::from_str::<TileGrid>(&text).unwrap().get(uvec2(1, 1)), Some(Tile::SOLID));
    for (runs, cause) in [("(9,1)]", "hold 12 cells"), ("(1,2)]", "has no tile 2")] {
        let error = ron::from_str::<TileGrid>(&text.replace("(1,1)]", runs)).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

/// A player who stands on one-way cells, in a level that is about to rise.
fn rising_level() -> Scene {
    let mut s = registered();
    let mut grid = TileGrid::new(uvec2(8, 1), Vec2::splat(16.0)).unwrap();
    (0..8).for_each(|x| grid.set(uvec2(x, 0), Tile::ONE_WAY).unwrap());
    let level = s.node((0, 0), (Name::new("Lift"), grid));
    s.spawn((12, 24), (16, 16), (Name::new("Rider"), Solid::Dynamic, ChildOf(level)));
    s.step();
    s
}

#[test]
fn a_level_can_move_in_the_first_step_after_it_is_loaded() {
    let mut s = rising_level();
    let text = save(&mut s);
    let expected = play(&mut s, 3);
    assert_eq!(expected.last().unwrap(), "Rider (12.0, 24.0)");
    assert_eq!(play(&mut load(&text), 3), expected);
}

#[test]
fn a_state_of_no_earlier_release_is_refused_by_its_version() {
    let state = CollisionState::default();
    for version in [4, 99] {
        let text =
            ron::to_string(&state).unwrap().replace("version:6", &format!("version:{version}"));
        let error = ron::from_str::<CollisionState>(&text).err().unwrap().to_string();
        assert!(error.contains(&format!("format version {version},")), "{error}");
    }

    let mut bytes = postcard::to_allocvec(&state).unwrap();
    assert!(postcard::from_bytes::<CollisionState>(&bytes).is_ok());
    // The version, and then nine empty lists and an empty past.
    assert_eq!(bytes.split_off(bytes.len() - 12), [6, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]);
    bytes.extend([99, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]);
    assert!(postcard::from_bytes::<CollisionState>(&bytes).is_err());
}
