//! A character goes on the same after a load.

use std::any::TypeId;

use bevy::{
    asset::{AssetPath, LoadFromPath},
    ecs::entity::EntityHashMap,
    world_serialization::{DynamicWorldBuilder, serde::WorldDeserializer},
};
use bevy_hitbox::CollisionState;
use fastrand::Rng;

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

/// A new game, with other ids, from the text that this one saves.
fn reloaded(g: &mut Game, hero: Entity) -> (Game, Entity) {
    let world = g.app.world_mut();
    let entities = Vec::from_iter(world.query_filtered::<Entity, With<Name>>().iter(world));
    let registry = world.resource::<AppTypeRegistry>().read();
    let builder =
        DynamicWorldBuilder::from_world(world, &registry).deny_component::<GlobalTransform>();
    let builder = builder.extract_entities(entities.into_iter()).deny_all_resources();
    let text = builder
        .allow_resource::<CollisionState>()
        .extract_resources()
        .build()
        .serialize(&registry)
        .unwrap();

    let (mut loaded, mut ids) = (game(), EntityHashMap::default());
    (0..3).for_each(|x| _ = loaded.add((x, 0), ()));
    let seed = WorldDeserializer { type_registry: &registry, load_from_path: &mut NoAssets };
    let saved = ron::Options::default().from_str_seed(&text, seed).unwrap();
    saved.write_to_world(loaded.app.world_mut(), &mut ids).unwrap();
    (loaded, ids[&hero])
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
                let ((mut loaded, twin), next) = (reloaded(&mut g, hero), intent(&mut rng));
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
