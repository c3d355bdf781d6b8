//! A grid as it is stored, which says nothing of chunks.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Tile, TileGrid, cell_of};

#[derive(Serialize, Deserialize)]
#[serde(rename = "TileGrid")]
pub(super) struct Saved {
    size: UVec3,
    cell_size: Vec3,
    offset: Vec3,
    is_2d: bool,
    tiles: Vec<Tile>,
    /// Runs of cells along x, then y, then z: how many, and 0 or one more than a place in `tiles`.
    runs: Vec<(u32, u16)>,
}

impl From<TileGrid> for Saved {
    fn from(grid: TileGrid) -> Self {
        let mut runs = Vec::<(u32, u16)>::new();
        for index in 0..grid.size.element_product() as usize {
            let code = grid.code_at(cell_of(index, grid.size));
            match runs.last_mut() {
                Some((count, last)) if *last == code => *count += 1,
                _ => runs.push((1, code)),
            }
        }
        let TileGrid { size, cell_size, offset, is_2d, palette, .. } = grid;
        Self { size, cell_size, offset, is_2d, tiles: palette.tiles().collect(), runs }
    }
}

impl TryFrom<Saved> for TileGrid {
    type Error = Box<dyn std::error::Error>;

    fn try_from(
        Saved { size, cell_size, offset, is_2d, tiles, runs }: Saved,
    ) -> Result<Self, Self::Error> {
        let mut grid = Self::empty(size, cell_size, is_2d)?.with_offset(offset);
        let cells: u64 = runs.iter().map(|&(count, _)| u64::from(count)).sum();
        if cells != u64::from(size.element_product()) || is_2d && size.z != 1 {
            return Err(format!(
                "the grid's runs hold {cells} cells, which does not fit its size, {size}"
            )
            .into());
        }
        let codes =
            runs.iter().flat_map(|&(count, code)| std::iter::repeat_n(code, count as usize));
        for (index, code) in codes.enumerate().filter(|&(_, code)| code != 0) {
            let tile = tiles
                .get(usize::from(code) - 1)
                .ok_or_else(|| format!("the grid has no tile {code}"))?;
            grid.set(cell_of(index, size), *tile)?;
        }
        Ok(grid)
    }
}
