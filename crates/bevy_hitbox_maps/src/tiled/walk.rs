//! Goes through a map's layers beside the entities that the loader made of them.

use bevy::{ecs::system::SystemParam, math::Affine2, platform::collections::HashMap, prelude::*};
use bevy_ecs_tiled::prelude::{
    TilePos, TiledLayer, TiledMapAsset, TiledObject, TilemapAnchor, TilemapTileSize,
    grid_size_from_map, tile_size,
    tiled::{self, Layer, LayerTile, LayerType, ObjectData, ObjectShape, TileLayer},
};
use bevy_hitbox::{GridError, prelude::*};

use super::{
    TileTag,
    select::{Chooser, Label, Source},
    shapes::{Converted, SLANTED, convert, drawn, on_tile},
};

/// The loader's entities. They are matched by their order, because old maps have no ids.
#[derive(SystemParam)]
pub(super) struct Spawned<'w, 's> {
    children: Query<'w, 's, &'static Children>,
    mirrored: Query<'w, 's, (), Or<(With<TiledLayer>, With<TiledObject>)>>,
}

impl Spawned<'_, '_> {
    /// The latest `count` layers or objects below an entity.
    fn below(&self, parent: Entity, count: usize) -> Vec<Entity> {
        let all = self
            .children
            .relationship_sources::<Children>(parent)
            .filter(|&child| self.mirrored.contains(child));
        let mut all = Vec::from_iter(all);
        all.split_off(all.len().saturating_sub(count))
    }
}

pub(super) struct Walk<'a, 'r, 'w, 's> {
    pub(super) asset: &'a TiledMapAsset,
    pub(super) anchor: &'a TilemapAnchor,
    pub(super) spawned: &'a Spawned<'w, 's>,
    pub(super) chooser: &'a mut Chooser<'r>,
    pub(super) commands: Commands<'a, 'a>,
    pub(super) warn: &'a mut dyn FnMut(String),
}

/// What one tile of a tileset adds, wherever it is put with the same flips.
#[derive(Default)]
struct Stamp {
    /// From the layer's origin to the middle of this tile in cell (0, 0).
    origin: Vec2,
    fills: Option<Tile>,
    /// Around the middle of its cell.
    parts: Vec<(Tile, Hitbox)>,
}

fn label(object: &ObjectData) -> Label<'_> {
    Label { name: &object.name, class: &object.user_type, properties: &object.properties }
}

/// The labels of a tile's holders, and its own.
fn tile_labels<'a>(outer: &[Label<'a>], tile: &'a tiled::Tile) -> Vec<Label<'a>> {
    let set = tile.tileset();
    let own = [
        Label { name: &set.name, class: &set.user_type, properties: &set.properties },
        Label { name: "", class: &tile.user_type, properties: &tile.properties },
    ];
    [outer, &own].concat()
}

fn collision<'a>(tile: &'a tiled::Tile) -> &'a [ObjectData] {
    tile.collision.as_ref().map_or(&[], |shapes| shapes.object_data())
}

fn add_hitbox(entity: &mut EntityCommands, hitbox: Hitbox, tile: Tile) {
    entity.insert((hitbox, tile.layers(), TileTag(tile.tag())));
    tile.solid().map(|solid| entity.insert(solid));
    tile.one_way_side().map(|side| entity.insert(OneWay(side)));
}

impl Walk<'_, '_, '_, '_> {
    pub(super) fn layers<'m>(
        &mut self,
        layers: impl ExactSizeIterator<Item = Layer<'m>>,
        parent: Entity,
        outer: &[Label],
    ) {
        for (entity, layer) in self.spawned.below(parent, layers.len()).into_iter().zip(layers) {
            let labels = [
                outer,
                &[Label {
                    name: &layer.name,
                    class: &layer.user_type,
                    properties: &layer.properties,
                }],
            ]
            .concat();
            match layer.layer_type() {
                LayerType::Group(group) => self.layers(group.layers(), entity, &labels),
                LayerType::Tiles(tiles) => {
                    if let Err(error) = self.tiles(&tiles, entity, &layer.name, &labels) {
                        (self.warn)(format!("layer {:?} gets no hitboxes: {error}.", layer.name));
                    }
                }
                LayerType::Objects(objects) => {
                    for (entity, object) in self
                        .spawned
                        .below(entity, objects.objects().len())
                        .into_iter()
                        .zip(objects.objects())
                    {
                        self.object(&object, entity, &layer.name, &labels);
                    }
                }
                LayerType::Image(_) => {}
            }
        }
    }

    fn tiles(
        &mut self,
        layer: &TileLayer,
        entity: Entity,
        name: &str,
        labels: &[Label],
    ) -> Result<(), GridError> {
        let (asset, mut placed) = (self.asset, Vec::new());
        asset.for_each_tile(layer, |tile, _, position, _| {
            placed.push((uvec2(position.x, position.y), tile))
        });
        // An infinite layer's chunks come in no set order.
        placed.sort_by_key(|(cell, _)| (cell.y, cell.x));

        let cell_size = Vec2::from(grid_size_from_map(&asset.map));
        let mut stamps = HashMap::new();
        let (mut grids, mut compounds) =
            (Vec::<(Vec2, TileGrid)>::new(), Vec::<(Tile, Vec<Hitbox>)>::new());
        for (cell, tile) in placed {
            let key = (tile.tileset_index(), tile.id(), [tile.flip_h, tile.flip_v, tile.flip_d]);
            let Stamp { origin, fills, parts } =
                stamps.entry(key).or_insert_with(|| self.stamp(&tile, cell_size, labels));
            if fills.is_some() {
                // A tileset with an offset, or with tiles of another size, is drawn on a grid of its own.
                let grid = entry(&mut grids, *origin, || {
                    Ok(TileGrid::new(asset.tilemap_size.into(), cell_size)?
                        .with_offset((*origin - cell_size / 2.0).extend(0.0)))
                })?;
                grid.set(cell, *fills)?;
            }
            let center = (*origin + cell.as_vec2() * cell_size).extend(0.0);
            for (kind, part) in parts {
                entry(&mut compounds, *kind, || Ok(Vec::new()))?
                    .push(part.clone().with_offset(center + part.offset()));
            }
        }
        let child = || (Name::new(name.to_owned()), ChildOf(entity));
        grids.into_iter().for_each(|(_, grid)| _ = self.commands.spawn((grid, child())));
        for (tile, parts) in compounds {
            add_hitbox(&mut self.commands.spawn(child()), Hitbox::compound(parts), tile);
        }
        Ok(())
    }

    fn stamp(&mut self, placed: &LayerTile, cell_size: Vec2, outer: &[Label]) -> Stamp {
        let (set, id) = (placed.get_tileset(), placed.id());
        let Some(tile) = placed.get_tile() else {
            (self.warn)(format!(
                "tileset {:?} has no tile {id}, so its cells get no hitboxes.",
                set.name
            ));
            return default();
        };
        let size = uvec2(set.tile_width, set.tile_height).as_vec2();
        let origin = self.asset.tile_relative_position(
            &TilePos::new(0, 0),
            &TilemapTileSize::from(size),
            self.anchor,
        );
        let mut stamp =
            Stamp { origin: origin + ivec2(set.offset_x, -set.offset_y).as_vec2(), ..default() };

        let labels = tile_labels(outer, &tile);
        let whole = self.chooser.choose(Source::Tiles, &labels);
        let to_cell =
            drawn(tile_size(&tile).into(), size, [placed.flip_h, placed.flip_v, placed.flip_d]);
        for shape in collision(&tile) {
            let rule =
                self.chooser.choose(Source::TileShapes, &[&labels[..], &[label(shape)]].concat());
            let Some((_, kind)) = rule.filter(|rule| whole.is_none_or(|whole| rule.0 < whole.0))
            else {
                continue;
            };
            let Converted { parts, flaw } =
                convert(&shape.shape, to_cell * on_tile(shape), kind.solid().is_some());
            flaw.inspect(|flaw| {
                (self.warn)(format!(
                    "shape {} of tile {id} in tileset {:?} {flaw}.",
                    shape.id(),
                    set.name
                ))
            });
            if stamp.fills.is_none() && parts == [Hitbox::rectangle(cell_size.x, cell_size.y)] {
                stamp.fills = Some(kind);
            } else {
                stamp.parts.extend(parts.into_iter().map(|part| (kind, part)));
            }
        }
        if stamp.fills.is_none() && stamp.parts.is_empty() {
            stamp.fills = whole.map(|(_, kind)| kind);
        }
        stamp
    }

    fn object(&mut self, object: &tiled::Object, entity: Entity, layer: &str, outer: &[Label]) {
        let placed = object.get_tile();
        let tile = placed.as_ref().and_then(|placed| placed.get_tile());
        let mut labels =
            tile.as_ref().map_or_else(|| outer.to_vec(), |tile| tile_labels(outer, tile));
        labels.push(label(object));
        let Some((_, kind)) = self.chooser.choose(Source::Objects, &labels) else { return };

        let y_up = Affine2::from_scale(vec2(1.0, -1.0));
        let shapes = match (placed.zip(tile.as_ref()), &object.shape) {
            // A tile stands on its position, and every other shape hangs from it.
            (Some((placed, tile)), &ObjectShape::Rect { width, height }) => {
                let (pixels, size, set) =
                    (Vec2::from(tile_size(tile)), vec2(width, height), tile.tileset());
                let corner = Affine2::from_translation(
                    ivec2(set.offset_x, -set.offset_y).as_vec2() * size / pixels,
                );
                let to_object = corner
                    * Affine2::from_translation(size / 2.0)
                    * drawn(pixels, size, [placed.flip_h, placed.flip_v, false]);
                match collision(tile) {
                    [] => vec![(&object.shape, corner)],
                    shapes => shapes
                        .iter()
                        .map(|shape| (&shape.shape, to_object * on_tile(shape)))
                        .collect(),
                }
            }
            _ => vec![(&object.shape, y_up)],
        };
        let is_solid = kind.solid().is_some();
        let converted = Vec::from_iter(
            shapes.into_iter().map(|(shape, to_object)| convert(shape, to_object, is_solid)),
        );
        let flaw = converted
            .iter()
            .find_map(|shape| shape.flaw)
            .or((is_solid && object.rotation % 90.0 != 0.0).then_some(SLANTED));
        flaw.inspect(|flaw| {
            (self.warn)(format!(
                "object {} {:?} in layer {layer:?} {flaw}.",
                object.id(),
                object.name
            ))
        });
        let hitbox = Hitbox::compound(converted.into_iter().flat_map(|shape| shape.parts));
        if hitbox.parts().len() > 0 {
            add_hitbox(&mut self.commands.entity(entity), hitbox.rotating(), kind);
        }
    }
}

/// The value under a key in a short list, which is added if it is not there.
fn entry<K: PartialEq, V>(
    list: &mut Vec<(K, V)>,
    key: K,
    new: impl FnOnce() -> Result<V, GridError>,
) -> Result<&mut V, GridError> {
    let index = list.iter().position(|(known, _)| *known == key).unwrap_or(list.len());
    if index == list.len() {
        list.push((key, new()?));
    }
    Ok(&mut list[index].1)
}
