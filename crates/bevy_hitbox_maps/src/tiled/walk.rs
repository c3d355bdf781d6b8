//! Goes through a map's layers beside the entities that the loader made of them.

use std::vec;

use bevy::{math::Affine2, platform::collections::HashMap, prelude::*};
use bevy_ecs_tiled::prelude::{
    TiledMapAsset, TilemapAnchor, grid_size_from_map, tile_size,
    tiled::{self, Layer, LayerType, ObjectAlignment, ObjectData, ObjectShape, TileLayer},
};
use bevy_hitbox::{GridError, prelude::*};

use super::{
    TileTag,
    select::{Chooser, Label, Source},
    shapes::{Converted, convert, drawn, on_tile, snapped},
    stamp::Stamp,
};

pub(super) struct Walk<'a, 'r> {
    pub(super) asset: &'a TiledMapAsset,
    pub(super) anchor: &'a TilemapAnchor,
    /// The loader's entities, in the order in which it told of them. Old maps have no ids, and the game's
    /// observers may already have moved or despawned any.
    pub(super) layers: vec::IntoIter<Entity>,
    pub(super) objects: vec::IntoIter<Entity>,
    pub(super) chooser: &'a mut Chooser<'r>,
    pub(super) commands: Commands<'a, 'a>,
    pub(super) warn: &'a mut dyn FnMut(String),
}

pub(super) fn label(object: &ObjectData) -> Label<'_> {
    Label { name: &object.name, class: &object.user_type, properties: &object.properties }
}

/// The labels of a tile's holders, and its own.
pub(super) fn tile_labels<'a>(outer: &[Label<'a>], tile: &'a tiled::Tile) -> Vec<Label<'a>> {
    let set = tile.tileset();
    let own = [
        Label { name: &set.name, class: &set.user_type, properties: &set.properties },
        Label { name: "", class: &tile.user_type, properties: &tile.properties },
    ];
    [outer, &own].concat()
}

pub(super) fn collision<'a>(tile: &'a tiled::Tile) -> &'a [ObjectData] {
    tile.collision.as_ref().map_or(&[], |shapes| shapes.object_data())
}

fn add_hitbox(entity: &mut EntityCommands, hitbox: Hitbox, tile: Tile) {
    entity.insert((hitbox, tile.layers(), TileTag(tile.tag())));
    tile.solid().map(|solid| entity.insert(solid));
    tile.one_way_side().map(|side| entity.insert(OneWay(side)));
    tile.trigger_side().map(|side| entity.insert(OneWayTrigger(side)));
    entity.insert_if(Conveyor(tile.conveyor()), || tile.conveyor() != Vec3::ZERO);
}

impl Walk<'_, '_> {
    pub(super) fn layers<'m>(
        &mut self,
        layers: impl Iterator<Item = Layer<'m>>,
        outer: &[Label],
        is_in_parallax: bool,
    ) {
        for layer in layers {
            let own =
                Label { name: &layer.name, class: &layer.user_type, properties: &layer.properties };
            let labels = [outer, &[own]].concat();
            let has_parallax = is_in_parallax || (layer.parallax_x, layer.parallax_y) != (1.0, 1.0);
            // A group comes after its layers.
            if let LayerType::Group(group) = layer.layer_type() {
                self.layers(group.layers(), &labels, has_parallax);
            }
            let entity =
                self.layers.next().filter(|&it| self.commands.get_spawned_entity(it).is_ok());
            let mut has_hitboxes = false;
            match (layer.layer_type(), entity) {
                (LayerType::Tiles(tiles), Some(entity)) => {
                    match self.tiles(&tiles, entity, &layer.name, &labels) {
                        Ok(any) => has_hitboxes = any,
                        Err(error) => (self.warn)(format!(
                            "layer {:?} gets no hitboxes: {error}.",
                            layer.name
                        )),
                    }
                }
                (LayerType::Objects(objects), _) => {
                    for object in objects.objects() {
                        let Some(entity) = self.objects.next() else { break };
                        has_hitboxes |= self.object(&object, entity, &layer.name, &labels);
                    }
                }
                _ => {}
            }
            if has_hitboxes && has_parallax {
                (self.warn)(format!(
                    "layer {:?} has parallax, so its hitboxes move with the camera, and differ between players. \
                     Set its parallax factor, and those of its groups, to 1.",
                    layer.name
                ));
            }
        }
    }

    /// Returns whether the layer gets any hitbox.
    fn tiles(
        &mut self,
        layer: &TileLayer,
        entity: Entity,
        name: &str,
        labels: &[Label],
    ) -> Result<bool, GridError> {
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
        let any = !grids.is_empty() || !compounds.is_empty();
        let child = || (Name::new(name.to_owned()), ChildOf(entity));
        grids.into_iter().for_each(|(_, grid)| _ = self.commands.spawn((grid, child())));
        for (tile, parts) in compounds {
            add_hitbox(&mut self.commands.spawn(child()), Hitbox::compound(parts), tile);
        }
        Ok(any)
    }

    /// The same for an object.
    fn object(
        &mut self,
        object: &tiled::Object,
        entity: Entity,
        layer: &str,
        outer: &[Label],
    ) -> bool {
        let placed = object.get_tile();
        let tile = placed.as_ref().and_then(|placed| placed.get_tile());
        let mut labels =
            tile.as_ref().map_or_else(|| outer.to_vec(), |tile| tile_labels(outer, tile));
        labels.push(label(object));
        let Some((_, kind)) = self.chooser.choose(Source::Objects, &labels) else { return false };
        let is_solid = kind.solid().is_some();

        let y_up = Affine2::from_scale(vec2(1.0, -1.0));
        let shapes = match (placed.zip(tile.as_ref()), &object.shape) {
            // A tile stands on its position, and every other shape hangs from it.
            (Some((placed, tile)), &ObjectShape::Rect { width, height }) => {
                let (pixels, size, set) =
                    (Vec2::from(tile_size(tile)), vec2(width, height), tile.tileset());
                if !matches!(
                    set.object_alignment,
                    ObjectAlignment::Unspecified | ObjectAlignment::BottomLeft
                ) {
                    (self.warn)(format!(
                        "tileset {:?} has an object alignment, which the loader ignores. Its objects are not drawn \
                         where Tiled draws them, and their hitboxes stay with what is drawn. Use bottom left.",
                        set.name
                    ));
                }
                let corner = Affine2::from_translation(
                    ivec2(set.offset_x, -set.offset_y).as_vec2() * size / pixels,
                );
                let to_object = corner
                    * Affine2::from_translation(size / 2.0)
                    * drawn(pixels, size, [placed.flip_h, placed.flip_v, false]);
                match collision(tile) {
                    [] => vec![(object.shape.clone(), corner)],
                    shapes => shapes
                        .iter()
                        .map(|shape| (snapped(shape, pixels, is_solid), to_object * on_tile(shape)))
                        .collect(),
                }
            }
            _ => vec![(object.shape.clone(), y_up)],
        };
        let converted = Vec::<Converted>::from_iter(
            shapes.into_iter().map(|(shape, to_object)| convert(&shape, to_object, is_solid)),
        );
        let flaw = converted.iter().find_map(|shape| shape.flaw);
        flaw.inspect(|flaw| {
            (self.warn)(format!(
                "object {} {:?} in layer {layer:?} {flaw}.",
                object.id(),
                object.name
            ))
        });
        let hitbox = Hitbox::compound(converted.into_iter().flat_map(|shape| shape.parts));
        let entity =
            self.commands.get_spawned_entity(entity).ok().filter(|_| hitbox.parts().len() > 0);
        entity.map(|mut entity| add_hitbox(&mut entity, hitbox.rotating(), kind)).is_some()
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
