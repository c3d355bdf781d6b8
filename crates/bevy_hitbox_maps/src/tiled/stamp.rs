//! What one tile of a tileset adds to a layer.

use bevy::{math::Affine2, prelude::*};
use bevy_ecs_tiled::prelude::tiled::{LayerTile, TileRenderSize};
use bevy_hitbox::prelude::*;

use super::{
    layout::Layout,
    select::{Label, Source},
    shapes::{Purpose, convert},
    tile_image::{collision, drawn, pixels_of, tile_offset},
    walk::{Walk, label, tile_labels},
};
use crate::tag::flipped;

/// The flag of a tile on a hexagonal map, which the loader leaves in its id.
const TURNED_BY_A_THIRD: u32 = 1 << 28;

/// It is the same wherever the tile is put with the same flips, in the same kind of line.
#[derive(Default)]
pub(super) struct Stamp {
    /// How far the tile's grid lies from the map's cells.
    pub(super) shift: Vec2,
    /// A tile with shapes of several kinds fills its cell in as many grids.
    pub(super) cells: Vec<Tile>,
    /// Around the middle of its cell in that grid.
    pub(super) parts: Vec<(Tile, Hitbox)>,
}

/// The shapes of one kind that are to go into a cell: as parts of a compound, and in the space of a [`Tile`].
struct Group {
    kind: Tile,
    parts: Vec<Hitbox>,
    in_tile: Vec<Hitbox>,
}

impl Walk<'_, '_> {
    pub(super) fn stamp(&mut self, placed: &LayerTile, is_odd: bool, outer: &[Label]) -> Stamp {
        let (set, id, layout) = (placed.get_tileset(), placed.id(), self.layout);
        let Some(tile) = placed.get_tile() else {
            (self.warn)(match id & TURNED_BY_A_THIRD {
                0 => format!("tileset {:?} has no tile {id}, so its cells get no hitboxes. Erase them, or add the tile again.", set.name),
                _ => "the loader neither draws nor knows a tile that is turned by 120 degrees, so it gets no hitbox. Add a \
                      turned copy to its tileset.".into(),
            });
            return default();
        };
        let (pixels, flips) = (pixels_of(&tile), [placed.flip_h, placed.flip_v, placed.flip_d]);
        let size = if placed.flip_d { pixels.yx() } else { pixels };
        // An offset moves a tile of the cells' size, and its cell with it. For any other, it fits the picture to the cell.
        let offset = tile_offset(set);
        let shift = if size == layout.cell_size { offset } else { Vec2::ZERO };
        // Tiled puts a tile in the bottom left corner of its cell, at its own size.
        let to_cell = Affine2::from_translation(offset - shift + (size - layout.cell_size) / 2.0)
            * drawn(pixels, size, flips);
        let corners = Vec::from_iter(
            layout.corners().into_iter().map(|it| to_cell.inverse().transform_point2(it)),
        );

        let labels = tile_labels(outer, &tile);
        let whole = self.chooser.choose(Source::Tiles, &labels);
        let (mut stamp, mut groups) = (Stamp { shift, ..default() }, Vec::<Group>::new());
        let fills_cell = [Hitbox::rectangle(layout.cell_size.x, layout.cell_size.y)];
        for shape in collision(&tile) {
            let rule =
                self.chooser.choose(Source::TileShapes, &[&labels[..], &[label(shape)]].concat());
            let Some((_, kind)) = rule.filter(|rule| whole.is_none_or(|whole| rule.0 < whole.0))
            else {
                continue;
            };
            let is_solid = kind.solid().is_some();
            let (outline, to_pixels) = self.on_tile(shape, &tile, &corners, is_solid);
            let parts = match convert(&outline, to_cell * to_pixels, kind.into()) {
                Ok(parts) => parts,
                Err(flaw) => {
                    (self.warn)(format!(
                        "shape {} of tile {id} in tileset {:?} {flaw}",
                        shape.id(),
                        set.name
                    ));
                    continue;
                }
            };
            if layout.is_orthogonal() && parts == fills_cell {
                stamp.cells.push(kind);
            } else if layout.is_orthogonal() && !kind.is_per_cell() {
                stamp.parts.extend(parts.into_iter().map(|part| (kind, part)));
            } else {
                let to_tile = layout.to_tile(is_odd) * to_cell * to_pixels;
                let purpose = Purpose { is_solid, is_stretched: !layout.has_square_cells() };
                let in_tile = convert(&outline, to_tile, purpose).unwrap_or_default();
                match groups.iter_mut().find(|group| group.kind == kind) {
                    Some(group) => {
                        group.parts.extend(parts);
                        group.in_tile.extend(in_tile);
                    }
                    None => groups.push(Group { kind, parts, in_tile }),
                }
            }
        }
        for Group { kind, parts, in_tile } in groups {
            let shaped = kind.with_shape(Hitbox::compound(in_tile));
            match TileGrid::new(UVec2::ONE, Vec2::ONE)
                .and_then(|mut it| it.set(UVec2::ZERO, shaped))
            {
                Ok(()) => stamp.cells.push(shaped),
                Err(error) => {
                    (self.warn)(format!(
                        "tile {id} in tileset {:?} does not fit in a grid, so it is part of a compound, and its hits name no \
                         cell: {error}. Make its shapes smaller or simpler.",
                        set.name
                    ));
                    stamp.parts.extend(parts.into_iter().map(|part| (kind, part)));
                }
            }
        }

        if stamp.cells.is_empty() && stamp.parts.is_empty() {
            stamp.cells.extend(whole.map(|(_, kind)| layout.fit(flipped(kind, flips), is_odd)));
        }
        let has_hitboxes = !stamp.cells.is_empty() || !stamp.parts.is_empty();
        if let Some(flaw) = misdrawn(placed, pixels, layout).filter(|_| has_hitboxes) {
            (self.warn)(format!("tileset {:?} {flaw}", set.name));
        }
        stamp
    }
}

/// Why the loader does not draw a tile as Tiled does, if moving it cannot mend that. It completes a sentence about the tileset.
fn misdrawn(placed: &LayerTile, pixels: Vec2, layout: &Layout) -> Option<&'static str> {
    if placed.get_tileset().tile_render_size == TileRenderSize::Grid && pixels != layout.cell_size {
        Some(
            "has the map's grid as its tile render size, which the loader ignores. Its tiles and their shapes keep their own size. Scale its image to the grid.",
        )
    } else if placed.flip_d && !layout.is_orthogonal() && !layout.is_isometric() {
        Some(
            "has a tile that is turned by 60 degrees. The loader mirrors it instead, and its shapes with it. Add a turned copy to the tileset.",
        )
    } else if placed.flip_d && pixels.x != pixels.y {
        Some(
            "has a tile that is turned and is not square. The loader draws it squeezed, and its hitboxes are where Tiled has them. Add a turned copy to the tileset.",
        )
    } else {
        None
    }
}
