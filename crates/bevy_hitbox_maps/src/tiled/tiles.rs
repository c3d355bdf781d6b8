//! The grids and the compounds of a tile layer.

use bevy::{platform::collections::HashMap, prelude::*};
use bevy_ecs_tiled::prelude::tiled::TileLayer;
use bevy_hitbox::{GridError, prelude::*};

use super::{select::Label, stamp::Stamp, walk::Walk};
use crate::tag::add_hitbox;

impl Walk<'_, '_> {
    /// Returns whether the layer gets any hitbox.
    pub(super) fn tiles(
        &mut self,
        layer: &TileLayer,
        entity: Entity,
        name: &str,
        labels: &[Label],
    ) -> Result<bool, GridError> {
        let (asset, layout, mut placed) = (self.asset, self.layout, Vec::new());
        asset.for_each_tile(layer, |tile, _, at, _| placed.push((uvec2(at.x, at.y), tile)));
        // An infinite layer's chunks come in no set order.
        placed.sort_by_key(|(cell, _)| (cell.y, cell.x));

        let mut stamps = HashMap::new();
        let (mut grids, mut compounds) = (Vec::new(), Vec::new());
        for (cell, tile) in placed {
            let (flips, is_odd) = ([tile.flip_h, tile.flip_v, tile.flip_d], layout.is_odd(cell));
            let stamp = stamps.entry((tile.tileset_index(), tile.id(), flips, is_odd));
            let Stamp { shift, cells, parts } =
                stamp.or_insert_with(|| self.stamp(&tile, is_odd, labels));
            for (depth, &tile) in cells.iter().enumerate() {
                entry(&mut grids, (*shift, depth), || layout.grid(*shift))?.set(cell, tile)?;
            }
            let center = (layout.center(cell) + *shift).extend(0.0);
            for (kind, part) in parts {
                let part = part.clone().with_offset(center + part.offset());
                entry(&mut compounds, *kind, || Ok(Vec::new()))?.push(part);
            }
        }

        let any = !grids.is_empty() || !compounds.is_empty();
        let below = |parent| (Name::new(name.to_owned()), ChildOf(parent));
        for (_, grid) in grids {
            match layout.isometric_transforms() {
                Some([outer, inner]) => {
                    let parent =
                        self.commands.spawn((Name::new("Projection"), outer, ChildOf(entity))).id();
                    self.commands.spawn((grid, inner, below(parent)))
                }
                None => self.commands.spawn((grid, below(entity))),
            };
        }
        for (tile, parts) in compounds {
            add_hitbox(&mut self.commands.spawn(below(entity)), Hitbox::compound(parts), tile);
        }
        Ok(any)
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
