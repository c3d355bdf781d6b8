//! A level from Tiled, with slopes, coins, a ship and objects. Edit `assets/meadow.tmx` while it runs.

mod common;
#[path = "common/explorer.rs"]
mod explorer;

use bevy::prelude::*;
use bevy_ecs_tiled::prelude::{TilePos, TileStorage, TiledMap, TiledPlugin, TilemapAnchor};
use bevy_hitbox::prelude::*;
use bevy_hitbox_maps::{Select, TiledHitboxPlugin};

use explorer::{CoinTaken, Sails};

fn main() -> AppExit {
    App::new()
        .add_plugins((
            common::window("Tiled", explorer::HELP),
            explorer::plugin,
            TiledPlugin::default(),
        ))
        .add_plugins(
            TiledHitboxPlugin::default()
                .tile_shapes(Select::class("plank"), Tile::ONE_WAY)
                .tile_shapes(Select::class("stairs"), Tile::SOLID)
                .tile_shapes(Select::property("hurts"), Tile::TRIGGER.with_tag(explorer::HURTS))
                .tile_shapes(Select::class("slope"), Tile::SOLID)
                .tile_shapes(
                    Select::class("coin"),
                    Tile::TRIGGER.with_tag(explorer::COIN).per_cell(),
                )
                .tiles("Ground", Tile::SOLID)
                .tiles("Ship", Tile::SOLID)
                .tiles("Water", Tile::TRIGGER.with_tag(explorer::LIFTS))
                .objects("Zones", Tile::TRIGGER.with_tag(explorer::LIFTS)),
        )
        .add_systems(Startup, |mut commands: Commands, assets: Res<AssetServer>| {
            commands.spawn((TiledMap(assets.load("meadow.tmx")), TilemapAnchor::TopLeft));
        })
        .add_systems(Update, launch_ships)
        .add_observer(erase_coin)
        .run()
}

/// A layer's grid and its drawn tiles are both below it, so the layer sails.
fn launch_ships(grids: Query<(Entity, &Name, &ChildOf), Added<TileGrid>>, mut commands: Commands) {
    for (grid, _, layer) in grids.iter().filter(|grid| grid.1.as_str() == "Ship") {
        commands.entity(grid).insert((Solid::Kinematic, MovingPlatform));
        commands.entity(layer.parent()).insert(Sails::default());
    }
}

fn erase_coin(
    taken: On<CoinTaken>,
    grids: Query<&ChildOf>,
    mut tilemaps: Query<(&mut TileStorage, &ChildOf)>,
    mut commands: Commands,
) -> Result {
    let layer = grids.get(taken.entity)?;
    for (mut tiles, _) in tilemaps.iter_mut().filter(|tilemap| tilemap.1 == layer) {
        if let Some(tile) = tiles.remove(&TilePos::from(taken.cell)) {
            commands.entity(tile).despawn();
        }
    }
    Ok(())
}
