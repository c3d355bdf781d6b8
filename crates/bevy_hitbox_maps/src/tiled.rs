//! Hitboxes for the layers of each spawned Tiled map.

mod select;
mod shapes;
mod stamp;
mod walk;

use std::fmt::Debug;

use bevy::prelude::*;
use bevy_ecs_tiled::prelude::{
    LayerCreated, MapCreated, ObjectCreated, TiledEvent, TiledMap, TiledMapAsset,
    TiledPreUpdateSystems, TilemapAnchor, tiled::Orientation,
};
use bevy_hitbox::prelude::*;

use crate::warnings::{Warnings, file};
pub use select::Select;
use select::{Chooser, Rule, Source};
use walk::Walk;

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
    /// their cell, or whose tile is [`per_cell`](Tile::per_cell), go into the layer's grid, and the rest into a
    /// compound [`Hitbox`] below the layer.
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

/// The layers that the loader last made for a map. It forgets those of a map that has no layer ids.
#[derive(Component)]
struct Layers(Vec<Entity>);

/// The loader has one of these names on Bevy 0.19 and the other on 0.20. Its own method comes before a trait's.
#[allow(dead_code, reason = "each version needs only a part of it")]
trait MapEntity {
    fn map_entity(&self) -> Option<Entity>;
    fn get_map_entity(&self) -> Option<Entity>;
}

impl<E: Debug + Copy + Reflect> MapEntity for TiledEvent<E> {
    fn map_entity(&self) -> Option<Entity> {
        self.get_map_entity()
    }

    fn get_map_entity(&self) -> Option<Entity> {
        self.map_entity()
    }
}

fn add_hitboxes(
    mut created: If<MessageReader<TiledEvent<MapCreated>>>,
    mut layers: If<MessageReader<TiledEvent<LayerCreated>>>,
    mut objects: If<MessageReader<TiledEvent<ObjectCreated>>>,
    maps: Query<(&TiledMap, &TilemapAnchor, Option<&Layers>)>,
    assets: If<Res<Assets<TiledMapAsset>>>,
    rules: Res<Rules>,
    mut warnings: Local<Warnings>,
    mut commands: Commands,
) {
    let layers = Vec::from_iter(layers.read().map(|it| (it.map_entity(), it.origin)));
    let objects = Vec::from_iter(objects.read().map(|it| (it.map_entity(), it.origin)));
    for entity in created.read().map(|it| it.origin) {
        let Ok((TiledMap(handle), anchor, old)) = maps.get(entity) else { continue };
        let Some(asset) = assets.get(handle) else { continue };
        let [layers, objects] = [&layers, &objects]
            .map(|all| Vec::from_iter(all.iter().filter(|it| it.0 == Some(entity)).map(|it| it.1)));
        old.iter().flat_map(|old| &old.0).for_each(|&layer| commands.entity(layer).try_despawn());
        commands.entity(entity).insert(Layers(layers.clone()));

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
            layers: layers.into_iter(),
            objects: objects.into_iter(),
            chooser: &mut chooser,
            commands: commands.reborrow(),
            warn: &mut warn,
        };
        walk.layers(asset.map.layers(), &[], false);
        chooser.unused().for_each(warn);
    }
}
