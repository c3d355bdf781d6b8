//! What one tile of a tileset adds to a layer.

use bevy::{math::Affine2, prelude::*};
use bevy_ecs_tiled::prelude::{
    TilePos, TilemapTileSize, tile_size,
    tiled::{LayerTile, Tileset},
};
use bevy_hitbox::prelude::*;

use super::{
    select::{Label, Source},
    shapes::{Converted, convert, drawn, on_tile, snapped},
    walk::{Walk, collision, label, tile_labels},
};

/// It is the same wherever the tile is put with the same flips.
#[derive(Default)]
pub(super) struct Stamp {
    /// From the layer's origin to the middle of cell (0, 0), as the tile's tileset is drawn.
    pub(super) origin: Vec2,
    pub(super) fills: Option<Tile>,
    /// Around the middle of its cell.
    pub(super) parts: Vec<(Tile, Hitbox)>,
}

/// The loader draws no layer's tiles from a collection of images of mixed sizes.
fn is_drawn(set: &Tileset) -> bool {
    let mut sizes =
        set.tiles().filter_map(|(_, tile)| tile.image.as_ref().map(|it| (it.width, it.height)));
    let first = sizes.next();
    sizes.all(|size| Some(size) == first)
}

impl Walk<'_, '_> {
    pub(super) fn stamp(&mut self, placed: &LayerTile, cell_size: Vec2, outer: &[Label]) -> Stamp {
        let (set, id) = (placed.get_tileset(), placed.id());
        let Some(tile) = placed.get_tile() else {
            (self.warn)(format!(
                "tileset {:?} has no tile {id}, so its cells get no hitboxes.",
                set.name
            ));
            return default();
        };
        let (pixels, flips) =
            (Vec2::from(tile_size(&tile)), [placed.flip_h, placed.flip_v, placed.flip_d]);
        // The loader centres a tile on its cell. Tiled puts it in the bottom left corner, at its own size.
        let (slot, to_cell) = if is_drawn(set) {
            let size = uvec2(set.tile_width, set.tile_height).as_vec2();
            (size, drawn(pixels, size, flips))
        } else {
            let size = if placed.flip_d { pixels.yx() } else { pixels };
            (
                cell_size,
                Affine2::from_translation((size - cell_size) / 2.0) * drawn(pixels, size, flips),
            )
        };
        let origin = self.asset.tile_relative_position(
            &TilePos::new(0, 0),
            &TilemapTileSize::from(slot),
            self.anchor,
        );
        let mut stamp =
            Stamp { origin: origin + ivec2(set.offset_x, -set.offset_y).as_vec2(), ..default() };

        let labels = tile_labels(outer, &tile);
        let whole = self.chooser.choose(Source::Tiles, &labels);
        let mut in_cell = Vec::new();
        for shape in collision(&tile) {
            let rule =
                self.chooser.choose(Source::TileShapes, &[&labels[..], &[label(shape)]].concat());
            let Some((_, kind)) = rule.filter(|rule| whole.is_none_or(|whole| rule.0 < whole.0))
            else {
                continue;
            };
            let is_solid = kind.solid().is_some();
            let (outline, to_cell) = (snapped(shape, pixels, is_solid), to_cell * on_tile(shape));
            let Converted { parts, mut flaw } = convert(&outline, to_cell, is_solid);
            if kind.is_per_cell() && flaw.is_none() {
                let unit =
                    convert(&outline, Affine2::from_scale(cell_size.recip()) * to_cell, is_solid)
                        .parts;
                let shaped = kind.with_shape(Hitbox::compound([&in_cell[..], &unit].concat()));
                if (stamp.fills.is_none() || !in_cell.is_empty()) && fits_a_grid(shaped) {
                    in_cell.extend(unit);
                    stamp.fills = Some(shaped);
                    continue;
                }
                flaw = Some(
                    "does not fit in its cell, so it is part of a compound and is not `per_cell`",
                );
            }
            if let Some(flaw) = flaw {
                (self.warn)(format!(
                    "shape {} of tile {id} in tileset {:?} {flaw}.",
                    shape.id(),
                    set.name
                ));
            }
            if stamp.fills.is_none() && parts == [Hitbox::rectangle(cell_size.x, cell_size.y)] {
                stamp.fills = Some(kind);
            } else {
                stamp.parts.extend(parts.into_iter().map(|part| (kind, part)));
            }
        }
        if stamp.fills.is_none() && stamp.parts.is_empty() {
            stamp.fills = whole.map(|(_, kind)| kind);
        }
        if slot != cell_size && (stamp.fills.is_some() || !stamp.parts.is_empty()) {
            (self.warn)(format!(
                "tileset {:?} has tiles of another size than the map's cells. The loader does not draw them where \
                 Tiled does, and their hitboxes stay with what is drawn. Cut them up, or place them as objects.",
                set.name
            ));
        }
        stamp
    }
}

fn fits_a_grid(tile: Tile) -> bool {
    TileGrid::new(UVec2::ONE, Vec2::ONE).and_then(|mut grid| grid.set(UVec2::ZERO, tile)).is_ok()
}
