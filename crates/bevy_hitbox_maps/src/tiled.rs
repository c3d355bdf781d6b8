//! Hitboxes for the layers of each spawned Tiled map.

mod drawing;
mod layout;
mod objects;
mod prepare;
mod select;
mod shapes;
mod stamp;
mod tile_image;
mod tiles;
mod tileset_grids;
mod walk;

use std::fmt::Debug;

use bevy::{asset::AssetTrackingSystems, ecs::system::SystemParam, prelude::*};
use bevy_ecs_tiled::prelude::{
    LayerCreated, MapCreated, ObjectCreated, TiledEvent, TiledMap, TiledMapAsset,
    TiledPreUpdateSystems::ProcessLoadedMaps, TilemapAnchor,
};
use bevy_hitbox::prelude::*;

use crate::{
    TileTag,
    failures::Format,
    warnings::{Warnings, file},
};
use layout::Layout;
pub use select::Select;
use select::{Chooser, Rule, Source};
use tileset_grids::TilesetGrids;
use walk::Walk;

/// Makes hitboxes of what you select, in every orthogonal, isometric or hexagonal map that `bevy_ecs_tiled` spawns.
/// Where the loader would put tiles or objects in another place than Tiled does, it moves them back.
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

    /// The selected tiles have the shapes from the tileset's collision editor. They go into the layer's grid. But on an
    /// orthogonal map, those that neither fill their cell nor are [`per_cell`](Tile::per_cell) go into a compound [`Hitbox`]
    /// below the layer.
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

#[derive(Resource)]
struct Rules(Vec<Rule>);

const FORMAT: Format = Format {
    extensions: &["tmx", "tmj"],
    causes: &[
        (
            "Missing attribute: source",
            "A tileset has no `tilecount`. Save the map again from a current Tiled.",
        ),
        (
            "Missing attribute: tilecount",
            "A tileset has no `tilecount`. Save it again from a current Tiled.",
        ),
        (
            "got <map>",
            "The loader finds a tileset or a template only if its name ends in `.tsx` or `.tx`, in small letters.",
        ),
        (
            "before root element",
            "It is no XML. The loader reads no JSON, so save it as `.tmx`, and its tilesets as `.tsx`.",
        ),
        ("zstd", "A layer is compressed with Zstandard. Save it as CSV or zlib."),
    ],
};

impl Plugin for TiledHitboxPlugin {
    fn build(&self, app: &mut App) {
        app.register_type::<TileTag>()
            .insert_resource(Rules(self.rules.clone()))
            .init_resource::<TilesetGrids>()
            .add_systems(
                PreUpdate,
                (prepare::follow_reloads, prepare::prepare)
                    .chain()
                    .after(AssetTrackingSystems)
                    .before(ProcessLoadedMaps),
            )
            .configure_sets(PreUpdate, ProcessLoadedMaps.run_if(tileset_grids::are_read))
            // The loader tells of a map before its objects, so the game's observers find those in place.
            .add_observer(add_hitboxes)
            .add_observer(drawing::place_pictures);
        FORMAT.explain_failures(app);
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

/// The entities that the loader has told of by one kind of event.
#[derive(SystemParam)]
struct Created<'w, 's, E: Debug + Copy + Reflect> {
    messages: MessageReader<'w, 's, TiledEvent<E>>,
    /// Those of the maps whose turn is yet to come.
    waiting: Local<'s, Vec<TiledEvent<E>>>,
}

impl<E: Debug + Copy + Reflect> Created<'_, '_, E> {
    fn take(&mut self, map: Entity) -> Vec<Entity> {
        self.waiting.extend(self.messages.read());
        self.waiting.extract_if(.., |it| it.map_entity() == Some(map)).map(|it| it.origin).collect()
    }
}

fn add_hitboxes(
    created: On<TiledEvent<MapCreated>>,
    mut layers: Created<LayerCreated>,
    mut objects: Created<ObjectCreated>,
    maps: Query<(&TiledMap, &TilemapAnchor, Option<&Layers>)>,
    assets: Res<Assets<TiledMapAsset>>,
    grids: Res<TilesetGrids>,
    rules: Res<Rules>,
    mut warnings: Local<Warnings>,
    mut commands: Commands,
) {
    // The event goes on to the map's ancestors.
    if created.entity != created.origin {
        return;
    }
    let (layers, objects) = (layers.take(created.origin), objects.take(created.origin));
    let Ok((TiledMap(handle), anchor, old)) = maps.get(created.origin) else { return };
    let Some(asset) = assets.get(handle) else { return };
    old.iter().flat_map(|old| &old.0).for_each(|&layer| commands.entity(layer).try_despawn());
    commands.entity(created.origin).insert(Layers(layers.clone()));

    let mut warn = |warning: String| warnings.once(format!("{}: {warning}", file(handle)));
    let mut chooser = Chooser::new(&rules.0);
    let mut walk = Walk {
        asset,
        layout: &Layout::new(asset, *anchor),
        diamond_of: &|set| grids.diamond(set),
        layers: layers.into_iter(),
        objects: objects.into_iter(),
        chooser: &mut chooser,
        commands: commands.reborrow(),
        warn: &mut warn,
    };
    walk.layers(asset.map.layers(), &[], false);
    chooser.unused().for_each(warn);
}
