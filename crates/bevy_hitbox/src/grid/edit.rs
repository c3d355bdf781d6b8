//! Changes to one cell, and to many at once.

use std::sync::Arc;

use bevy::prelude::*;

use super::{
    Code, GridCell, GridError, Tile, TileGrid, cells_between,
    chunk::{CHUNK_CELLS, Chunk},
    flat_index,
};

/// [`TileGrid::fill_with`] remembers the codes of this many tiles, by their tags.
const REMEMBERED: usize = 64;

impl TileGrid {
    /// Puts a tile in a cell, or empties it with `None`.
    ///
    /// # Errors
    /// If the cell is outside the grid, the tile does not fit in a cell, or the grid has held 65,535 other tiles.
    #[inline]
    pub fn set(
        &mut self,
        cell: impl GridCell,
        tile: impl Into<Option<Tile>>,
    ) -> Result<(), GridError> {
        let (chunk, index) = self.locate(self.inside(cell)?);
        let code = self.palette.code(tile.into(), self.is_2d)?;
        let chunk = &mut self.chunks[chunk];
        if chunk.as_ref().map_or(0, |chunk| chunk.codes()[index]) != code {
            let chunk = chunk.get_or_insert_with(|| Arc::new(Chunk::new([0; CHUNK_CELLS])));
            Arc::make_mut(chunk).set(index, code);
        }
        Ok(())
    }

    /// [Sets](Self::set) all the cells of the box between two opposite corners, which are part of it.
    ///
    /// # Errors
    /// As `set` does. No cell has changed then.
    pub fn fill<C: GridCell>(
        &mut self,
        from: C,
        to: C,
        tile: impl Into<Option<Tile>>,
    ) -> Result<(), GridError> {
        let corners = [self.inside(from)?, self.inside(to)?];
        let code = self.palette.code(tile.into(), self.is_2d)?;
        self.rewrite(corners, |_, _, row| {
            row.fill(code);
            Ok(())
        })
    }

    /// The same with a tile for each cell, which is asked for once, in no set order. In 2D a cell's z is 0.
    ///
    /// # Errors
    /// As `set` does. No cell has changed then.
    ///
    /// ```
    /// # use bevy::prelude::*;
    /// # use bevy_hitbox::{GridError, prelude::*};
    /// let mut chunk = TileGrid::new_3d(UVec3::splat(32), Vec3::ONE)?;
    /// chunk.fill_with(UVec3::ZERO, UVec3::splat(31), |cell| (cell.y < cell.x / 4).then_some(Tile::SOLID))?;
    /// assert_eq!(chunk.get(uvec3(20, 4, 9)), Some(Tile::SOLID));
    /// # Ok::<(), GridError>(())
    /// ```
    pub fn fill_with<C: GridCell>(
        &mut self,
        from: C,
        to: C,
        mut tile_at: impl FnMut(UVec3) -> Option<Tile>,
    ) -> Result<(), GridError> {
        let mut latest = [(Tile::SOLID, 0); REMEMBERED];
        self.rewrite([self.inside(from)?, self.inside(to)?], |grid, start, row| {
            for (code, x) in row.iter_mut().zip(start.x..) {
                // Borrowed, since copying a tile that was just written stalls the processor.
                let Some(tile) = &tile_at(start.with_x(x)) else {
                    *code = 0;
                    continue;
                };
                let known = &mut latest[usize::from(tile.tag()) % REMEMBERED];
                if known.1 == 0 || known.0 != *tile {
                    *known = (*tile, grid.palette.code(Some(*tile), grid.is_2d)?);
                }
                *code = known.1;
            }
            Ok(())
        })
    }

    /// Lends each row of each chunk in a box, with its first cell. A chunk that ends as it was stays shared.
    #[inline]
    fn rewrite(
        &mut self,
        [a, b]: [UVec3; 2],
        mut write: impl FnMut(&mut Self, UVec3, &mut [Code]) -> Result<(), GridError>,
    ) -> Result<(), GridError> {
        let (min, max, bits) = (a.min(b), a.max(b), self.chunk_bits());
        let (sides, mut edited) = (UVec3::ONE << bits, Vec::new());
        for chunk in cells_between(min >> bits, max >> bits) {
            let (index, corner) = (flat_index(chunk, self.chunk_counts), chunk << bits);
            let old = self.chunks[index].as_ref().map_or([0; CHUNK_CELLS], |it| *it.codes());
            let (mut codes, low, high) = (old, min.max(corner), max.min(corner + sides - 1));
            for start in cells_between(low, high.with_x(low.x)) {
                let row = &mut codes[flat_index(start - corner, sides)..];
                write(self, start, &mut row[..=(high.x - low.x) as usize])?;
            }
            if codes != old {
                edited.push((
                    index,
                    (codes != [0; CHUNK_CELLS]).then(|| Arc::new(Chunk::new(codes))),
                ));
            }
        }
        for (index, chunk) in edited {
            self.chunks[index] = chunk;
        }
        Ok(())
    }
}
