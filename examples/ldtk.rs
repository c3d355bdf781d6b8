//! Two levels from LDtk. Edit `assets/cave.ldtk` while it runs.

mod common;
#[path = "common/explorer.rs"]
mod explorer;

use bevy::prelude::*;
use bevy_ecs_ldtk::prelude::*;
use bevy_hitbox::prelude::*;
use bevy_hitbox_maps::LdtkHitboxPlugin;

fn main() -> AppExit {
    App::new()
        .add_plugins((common::window("LDtk", explorer::HELP), explorer::plugin, LdtkPlugin))
        .add_plugins(
            LdtkHitboxPlugin::default()
                .value("rock", Tile::SOLID)
                .value("ledge", Tile::ONE_WAY)
                .value("ladder", Tile::TRIGGER.with_tag(explorer::LIFTS))
                .value("water", Tile::TRIGGER.with_tag(explorer::LIFTS))
                .value("spikes", Tile::TRIGGER.with_tag(explorer::HURTS)),
        )
        .insert_resource(LevelSelection::index(0))
        .insert_resource(LdtkSettings {
            level_spawn_behavior: LevelSpawnBehavior::UseWorldTranslation {
                load_level_neighbors: true,
            },
            ..default()
        })
        .add_systems(Startup, |mut commands: Commands, assets: Res<AssetServer>| {
            commands.spawn(LdtkWorldBundle {
                ldtk_handle: assets.load("cave.ldtk").into(),
                ..default()
            });
        })
        .run()
}
