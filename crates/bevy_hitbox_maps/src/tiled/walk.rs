//! Goes through a map's layers beside the entities that the loader made of them.

use std::vec;

use bevy::prelude::*;
use bevy_ecs_tiled::prelude::{
    TiledMapAsset,
    tiled::{self, Layer, LayerType, ObjectData, Tileset},
};

use super::{
    layout::Layout,
    select::{Chooser, Label},
};

pub(super) struct Walk<'a, 'r> {
    pub(super) asset: &'a TiledMapAsset,
    pub(super) layout: &'a Layout,
    /// The size of an isometric tileset's diamond.
    pub(super) diamond_of: &'a dyn Fn(&Tileset) -> Option<Vec2>,
    /// The loader's entities, in the order in which it told of them. Old maps have no ids, and the game's
    /// observers may already have despawned any.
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
}
