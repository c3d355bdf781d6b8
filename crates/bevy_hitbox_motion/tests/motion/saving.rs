//! A character goes on the same after a load.

use std::any::TypeId;

use bevy::{
    asset::{AssetPath, LoadFromPath},
    ecs::entity::EntityHashMap,
    world_serialization::{DynamicWorld, DynamicWorldBuilder, serde::WorldDeserializer},
};
use bevy_hitbox::CollisionState;
use fastrand::Rng;
use serde::de::DeserializeSeed;

use crate::{
    game::*,
    level::{intent, level},
};

struct NoAssets;

impl LoadFromPath for NoAssets {
    fn load_from_path_erased(&mut self, _: TypeId, path: AssetPath<'static>) -> UntypedHandle {
        panic!("the level has no asset, and so no {path}")
    }
}

fn game() -> Game {
    let mut g = Game::new(30);
    g.app.register_type::<(Name, Transform)>();
    g
}

fn extract(g: &mut Game) -> DynamicWorld {
    let world = g.app.world_mut();
    let entities = Vec::from_iter(world.query_filtered::<Entity, With<Name>>().iter(world));
    let registry = world.resource::<AppTypeRegistry>().read();
    let builder =
        DynamicWorldBuilder::from_world(world, &registry).deny_component::<GlobalTransform>();
    let builder = builder.extract_entities(entities.into_iter()).deny_all_resources();
    builder.allow_resource::<CollisionState>().extract_resources().build()
}

fn save(g: &mut Game) -> String {
    extract(g).serialize(&g.app.world().resource::<AppTypeRegistry>().read()).unwrap()
}

/// A new game, with other ids.
fn load_with(read: impl FnOnce(WorldDeserializer) -> DynamicWorld) -> Game {
    let mut g = game();
    (0..3).for_each(|x| _ = g.add((x, 0), ()));
    let registry = g.app.world().resource::<AppTypeRegistry>().clone();
    let seed = WorldDeserializer { type_registry: &registry.read(), load_from_path: &mut NoAssets };
    read(seed).write_to_world(g.app.world_mut(), &mut EntityHashMap::default()).unwrap();
    g
}

fn load(text: &str) -> Game {
    load_with(|seed| ron::Options::default().from_str_seed(text, seed).unwrap())
}

fn named(g: &mut Game, name: &str) -> Entity {
    let mut all = g.app.world_mut().query::<(Entity, &Name)>();
    all.iter(g.app.world()).find(|it| it.1.as_str() == name).unwrap().0
}

#[test]
fn it_can_be_saved_in_each_activity() {
    let mut seen = std::collections::HashSet::new();
    for seed in 0..12 {
        let (mut g, mut rng) = (game(), Rng::with_seed(seed));
        let hero = level(g.app.world_mut(), &mut rng);
        for _ in 0..40 {
            g.hold(hero, intent(&mut rng), 0.2);
            if seen.insert(g.activity(hero)) {
                let (mut loaded, next) = (load(&save(&mut g)), intent(&mut rng));
                let twin = named(&mut loaded, "Hero");
                g.hold(hero, next, 0.5);
                loaded.hold(twin, next, 0.5);
                assert_eq!(
                    (g.at(hero), g.get::<CharacterState>(hero)),
                    (loaded.at(twin), loaded.get(twin))
                );
            }
        }
    }
    assert!(seen.contains(&Activity::Hanging) && seen.contains(&Activity::Climbing), "{seen:?}");
}

/// Every component of the crate, with a hero in the middle of a jump.
fn yard() -> Game {
    let (mut g, name) = (game(), Name::new);
    g.block([-400, -20, 400, 0], (name("Floor"), Solid::Static));
    g.block([20, 0, 30, 80], (name("Ladder"), Ladder));
    g.block([60, 0, 200, 30], (name("Pond"), Water::default()));
    let ball =
        (Velocity(Vec3::X * 40.0), Gravity(500.0), Restitution(0.5), Friction(9.0), Drag(0.1));
    g.add((-300, 30), (name("Ball"), Hitbox::circle(4.0), Solid::Dynamic, ball));
    g.hero((300, 0), (name("Guard"), Patrol::new(Vec3::X * 0.5)));
    let abilities = (
        (Crouch::default(), Dash::default(), AirJumps::default(), WallSlide::default()),
        (WallJump::default(), Climb::default(), Swim::default(), LedgeGrab::default(), DropDown),
    );
    let hero = g.hero((0, 0), (name("Hero"), abilities));
    g.add((0, 0), (name("Eye"), Eye(Vec3::Y * 18.0), ChildOf(hero)));
    g.add((0, 0), (name("Boom"), CameraBoom::new(hero, 50.0)));
    g.hold(hero, Intent { jump: true, ..go(1, 0) }, 0.1);
    g
}

#[test]
fn what_the_first_release_with_characters_saved_goes_on_the_same() {
    let go_on = |mut g: Game| {
        let all = ["Hero", "Guard", "Ball", "Eye", "Boom"].map(|name| named(&mut g, name));
        g.hold(all[0], go(1, 0), 1.0);
        (g.activity(all[0]), all.map(|it| g.at(it)))
    };
    let expected = go_on(yard());
    assert_eq!(expected.0, Activity::Swimming);
    assert_eq!(go_on(load(include_str!("../fixtures/version_6.yard.scn.ron"))), expected);
    let bytes = &mut postcard::Deserializer::from_bytes(include_bytes!(
        "../fixtures/version_6.yard.postcard"
    ));
    assert_eq!(go_on(load_with(|seed| seed.deserialize(bytes).unwrap())), expected);
}
