//! Hitboxes for the layers of each spawned Tiled map.

mod select;
mod shapes;
mod walk;

use bevy::prelude::*;
use bevy_ecs_tiled::prelude::{
    TiledMap, TiledMapAsset, TiledMapStorage, TiledPreUpdateSystems, TilemapAnchor,
    tiled::Orientation,
};
use bevy_hitbox::prelude::*;

use crate::warnings::{Warnings, file};
pub use select::Select;
use select::{Chooser, Rule, Source};
use walk::{Spawned, Walk};

/// Makes hitboxes of what you select, in every orthogonal map that `bevy_ecs_tiled` spawns.
///
/// A [`Tile`] says what each selection is: solid, one-way or a trigger, and on which layers. Of the
/// rules that fit a thing, the first counts.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_hitbox::prelude::*;
/// # use bevy_hitbox_maps::{Select, TiledHitboxPlugin};
/// # App::new()
/// .add_plugins(
///     TiledHitboxPlugin::default()
///         .tiles("Walls", Tile::SOLID)
///         .tile_shapes(Select::class("platform"), Tile::ONE_WAY)
///         .objects(Select::property("hurts"), Tile::TRIGGER),
/// );
/// ```
#[derive(Clone, Debug, Default)]
pub struct TiledHitboxPlugin {
    rules: Vec<Rule>,
}

impl TiledHitboxPlugin {
    /// The selected tiles fill their cells, in a [`TileGrid`] below their layer.
    #[must_use]
    pub fn tiles(self, select: impl Into<Select>, tile: Tile) -> Self {
        self.with(Source::Tiles, select.into(), tile)
    }

    /// The selected tiles have the shapes from the tileset's collision editor. Those that fill
    /// their cell go into the layer's grid, and the rest into a compound [`Hitbox`] below the layer.
    #[must_use]
    pub fn tile_shapes(self, select: impl Into<Select>, tile: Tile) -> Self {
        self.with(Source::TileShapes, select.into(), tile)
    }

    /// The selected objects get a [`Hitbox`], on the entity that the loader made for each.
    #[must_use]
    pub fn objects(self, select: impl Into<Select>, tile: Tile) -> Self {
        self.with(Source::Objects, select.into(), tile)
    }

    fn with(mut self, source: Source, select: Select, tile: Tile) -> Self {
        self.rules.push(Rule { source, select, tile });
        self
    }
}

/// The [tag](Tile::with_tag) of the rule that made an entity's [`Hitbox`]. A grid has its tags in
/// its cells.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Hash, Reflect)]
#[reflect(Component, Clone, Debug, PartialEq)]
#[type_path = "bevy_hitbox_maps"]
pub struct TileTag(pub u16);

#[derive(Resource)]
struct Rules(Vec<Rule>);

impl Plugin for TiledHitboxPlugin {
    fn build(&self, app: &mut App) {
        // In the frame of the map's entities, so that none of them falls through the floor.
        let system = add_hitboxes.after(TiledPreUpdateSystems::ProcessLoadedMaps);
        app.register_type::<TileTag>()
            .insert_resource(Rules(self.rules.clone()))
            .add_systems(PreUpdate, system);
    }
}

fn add_hitboxes(
    maps: Query<(Entity, &TiledMap, &TilemapAnchor, &TiledMapStorage), Changed<TiledMapStorage>>,
    assets: If<Res<Assets<TiledMapAsset>>>,
    spawned: Spawned,
    rules: Res<Rules>,
    mut warnings: Local<Warnings>,
    mut commands: Commands,
) {
    for (entity, TiledMap(handle), anchor, storage) in &maps {
        let Some(asset) = assets.get(handle).filter(|_| storage.layers().next().is_some()) else {
            continue;
        };
        let mut warn = |warning: String| warnings.once(format!("{}: {warning}", file(handle)));
        if asset.map.orientation != Orientation::Orthogonal {
            warn(format!(
                "the map is {}, and gets no hitboxes. Only orthogonal maps do.",
                asset.map.orientation
            ));
            continue;
        }
        let mut chooser = Chooser::new(&rules.0);
        let mut walk = Walk {
            asset,
            anchor,
            spawned: &spawned,
            chooser: &mut chooser,
            commands: commands.reborrow(),
            warn: &mut warn,
        };
        walk.layers(asset.map.layers(), entity, &[]);
        chooser.unused().for_each(warn);
    }
}
