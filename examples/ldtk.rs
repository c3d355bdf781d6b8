//! Two levels from LDtk, with slopes, coins and a ship. Edit `assets/cave.ldtk` while it runs.

mod common;
#[path = "common/explorer.rs"]
mod explorer;

use bevy::prelude::*;
use bevy_ecs_ldtk::prelude::*;
use bevy_hitbox::prelude::*;
use bevy_hitbox_maps::LdtkHitboxPlugin;

use explorer::{CoinTaken, Sails};

fn main() -> AppExit {
    let plank = Hitbox::rectangle(1.0, 0.25).with_offset(vec3(0.0, 0.375, 0.0));
    let spike = Hitbox::triangle(vec2(-0.5, -0.5), vec2(0.5, -0.5), vec2(0.0, 0.25));
    let coin = Tile::TRIGGER.with_shape(Circle::new(0.25)).per_cell();
    App::new()
        .add_plugins((common::window("LDtk", explorer::HELP), explorer::plugin, LdtkPlugin))
        .add_plugins(
            LdtkHitboxPlugin::default()
                .value("rock", Tile::SOLID)
                .value("hull", Tile::SOLID)
                .value("up", Tile::slope(0.0, 1.0))
                .value("down", Tile::slope(1.0, 0.0))
                .value("ledge", Tile::ONE_WAY.with_shape(plank))
                .value("ladder", Tile::LADDER.with_tag(explorer::LIFTS))
                .value("water", Tile::TRIGGER.with_tag(explorer::LIFTS))
                .value("spikes", Tile::TRIGGER.with_shape(spike).with_tag(explorer::HURTS))
                .value("coin", coin.with_tag(explorer::COIN)),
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
        .add_systems(Update, launch_ships)
        .add_observer(erase_coin)
        .run()
}

/// A layer's grid and its drawn tiles are two children of the level, with the layer's name.
fn launch_ships(
    layers: Query<(Entity, &Name, Has<TileGrid>), Or<(Added<TileGrid>, Added<LayerMetadata>)>>,
    mut commands: Commands,
) {
    for (entity, _, is_grid) in layers.iter().filter(|layer| layer.1.as_str() == "Ship") {
        commands
            .entity(entity)
            .insert(Sails::default())
            .insert_if((Solid::Kinematic, MovingPlatform), || is_grid);
    }
}

fn erase_coin(
    taken: On<CoinTaken>,
    tiles: Query<(Entity, &GridCoords, &ChildOf), With<IntGridCell>>,
    layers: Query<(&Name, &ChildOf)>,
    mut commands: Commands,
) {
    for (tile, &coords, layer) in &tiles {
        if IVec2::from(coords) == taken.cell.as_ivec2()
            && layers.get(layer.parent()).ok() == layers.get(taken.entity).ok()
        {
            commands.entity(tile).despawn();
        }
    }
}
