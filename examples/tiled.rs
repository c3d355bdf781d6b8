//! A level from Tiled, with whole tiles, shapes on tiles, and objects. Edit `assets/meadow.tmx`
//! while it runs.

mod common;
#[path = "common/explorer.rs"]
mod explorer;

use bevy::prelude::*;
use bevy_ecs_tiled::prelude::{TiledMap, TiledPlugin, TilemapAnchor};
use bevy_hitbox::prelude::*;
use bevy_hitbox_maps::{Select, TiledHitboxPlugin};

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
                .tiles("Ground", Tile::SOLID)
                .tiles("Water", Tile::TRIGGER.with_tag(explorer::LIFTS))
                .objects("Zones", Tile::TRIGGER.with_tag(explorer::LIFTS)),
        )
        .add_systems(Startup, |mut commands: Commands, assets: Res<AssetServer>| {
            commands.spawn((TiledMap(assets.load("meadow.tmx")), TilemapAnchor::TopLeft));
        })
        .run()
}
