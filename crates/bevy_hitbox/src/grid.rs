//! Tile grids: many cells on one entity.

mod block;
mod cell;
mod cells;
mod chunk;
mod edit;
mod group;
mod palette;
mod pieces;
mod runs;
mod saved;
mod tile;
mod tiling;
mod traits;

use std::sync::Arc;

use bevy::{math::I64Vec3, prelude::*};
use serde::{Deserialize, Serialize};

use crate::Hitbox;
pub(crate) use block::Block;
pub use cell::GridCell;
pub(crate) use cells::{Cells, Turn};
use chunk::Chunk;
pub(crate) use group::Group;
use palette::{Code, Palette};
pub use tile::Tile;
pub(crate) use tiling::{ClassInUse, Tiling};
pub(crate) use traits::{Action, Fill, Slope};

/// Solids, one-ways and triggers in a 2D or 3D grid, with no entity for each tile.
///
/// Cell (0, 0) has its lowest corner at the entity's origin, and y counts upwards. The grid follows
/// translation, rotation and scale, at no cost for each cell. Edits take effect in the next step, and a clone shares
/// its cells until one of the two is edited.
///
/// It is static, unless its entity has [`Solid::Kinematic`](crate::Solid::Kinematic) and no [`Hitbox`].
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_hitbox::{GridError, prelude::*};
/// let mut grid = TileGrid::new(uvec2(40, 20), vec2(16.0, 16.0))?;
/// grid.fill(uvec2(0, 0), uvec2(39, 0), Tile::SOLID)?;
/// grid.set(uvec2(7, 0), None)?;
/// assert_eq!((grid.get(uvec2(6, 0)), grid.get(uvec2(7, 0))), (Some(Tile::SOLID), None));
/// # Ok::<(), GridError>(())
/// ```
#[derive(Component, Clone, Reflect, Serialize, Deserialize)]
#[reflect(opaque, Component, Clone, Serialize, Deserialize)]
#[type_path = "bevy_hitbox"]
#[serde(try_from = "saved::Saved", into = "saved::Saved")]
#[require(Transform)]
pub struct TileGrid {
    size: UVec3,
    cell_size: Vec3,
    offset: Vec3,
    is_2d: bool,
    palette: Palette,
    chunk_counts: UVec3,
    chunks: Vec<Option<Arc<Chunk>>>,
}

/// Why a grid could not be made or edited.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum GridError {
    /// The grid would have this size, which is past [`TileGrid::MAX_CELLS`] or [`TileGrid::MAX_SIDE`].
    #[error(
        "a grid of {0} cells is too large: the limits are {cells} in all and {side} on a side, so split it",
        cells = TileGrid::MAX_CELLS,
        side = TileGrid::MAX_SIDE
    )]
    TooLarge(UVec3),
    /// The cells would have this size, which is not positive and finite.
    #[error("a cell's size must be positive and finite, and {0} is not")]
    CellSize(Vec3),
    /// This cell is not in the grid.
    #[error("cell {0} is outside the grid")]
    Outside(I64Vec3),
    /// The grid has held 65,535 different tiles already.
    #[error("a grid can hold at most 65,535 different tiles")]
    TooManyTiles,
    /// A slope has these heights, of which one is not from 0 to 1.
    #[error("a slope's heights must be from 0 to 1 of its cell, and {0} and {1} are not")]
    SlopeHeights(f32, f32),
    /// A tile's [shape](Tile::with_shape) cannot be used, for this reason.
    #[error("a tile's shape {0}")]
    Shape(&'static str),
    /// A tile has this [conveyor](Tile::with_conveyor), which is not finite.
    #[error("a tile's conveyor must be finite, and {0} is not")]
    Conveyor(Vec3),
}

impl TileGrid {
    /// The most cells in one grid: 4,096 x 4,096, or 256 x 256 x 256.
    pub const MAX_CELLS: u32 = 1 << 24;

    /// The most cells on one side.
    pub const MAX_SIDE: u32 = u16::MAX as u32;

    /// An empty 2D grid with this many cells of this size.
    ///
    /// # Errors
    /// If it is too large, or the cell size is not positive and finite.
    pub fn new(size: UVec2, cell_size: Vec2) -> Result<Self, GridError> {
        Self::empty(size.extend(1), cell_size.extend(1.0), true)
    }

    /// An empty 3D grid with this many cells of this size.
    ///
    /// # Errors
    /// If it is too large, or the cell size is not positive and finite.
    pub fn new_3d(size: UVec3, cell_size: Vec3) -> Result<Self, GridError> {
        Self::empty(size, cell_size, false)
    }

    fn empty(size: UVec3, cell_size: Vec3, is_2d: bool) -> Result<Self, GridError> {
        if size.max_element() > Self::MAX_SIDE
            || size.as_u64vec3().element_product() > u64::from(Self::MAX_CELLS)
        {
            return Err(GridError::TooLarge(size));
        }
        if !cell_size.is_finite() || cell_size.min_element() <= 0.0 {
            return Err(GridError::CellSize(cell_size));
        }
        let bits = chunk_bits(size);
        let chunk_counts = (size + (UVec3::ONE << bits) - 1) >> bits;
        let chunks = vec![None; chunk_counts.element_product() as usize];
        Ok(Self {
            size,
            cell_size,
            offset: Vec3::ZERO,
            is_2d,
            palette: default(),
            chunk_counts,
            chunks,
        })
    }

    /// Puts the lowest corner of cell (0, 0) this far from the entity's origin.
    #[must_use]
    pub fn with_offset(self, offset: Vec3) -> Self {
        Self { offset, ..self }
    }

    /// A hitbox around all cells and their shapes, with no parts if there is no tile.
    pub(crate) fn hull(&self) -> Hitbox {
        let size = self.size.as_vec3() * self.cell_size;
        let has_tiles =
            self.chunks.iter().flatten().any(|chunk| chunk.codes().iter().any(|&it| it != 0));
        let pieces = self.palette.tiles().flat_map(|tile| tile.pieces(self.cell_size));
        let overhang =
            pieces.fold(Vec3::ZERO, |most, it| most.max(it.overhang(self.cell_size).as_vec3()));
        let Vec3 { x, y, z } = size + 2.0 * overhang * self.cell_size;
        let hull = if self.is_2d { Hitbox::rectangle(x, y) } else { Hitbox::cuboid(x, y, z) };
        Hitbox::compound(has_tiles.then(|| hull.rotating().with_offset(self.offset + size / 2.0)))
    }

    /// The number of cells on each side. In 2D its z is 1.
    pub fn size(&self) -> UVec3 {
        self.size
    }

    /// The size of a cell, before scale. In 2D its z is 1.
    pub fn cell_size(&self) -> Vec3 {
        self.cell_size
    }

    /// Where the lowest corner of cell (0, 0) is, from the entity's origin.
    pub fn offset(&self) -> Vec3 {
        self.offset
    }

    /// Whether this ignores z.
    pub fn is_2d(&self) -> bool {
        self.is_2d
    }

    /// The middle of a cell, from the entity's origin. In 2D its z is 0.
    pub fn cell_center(&self, cell: impl GridCell) -> Vec3 {
        let center = self.offset + (cell.widened().as_vec3() + 0.5) * self.cell_size;
        if self.is_2d { center.with_z(0.0) } else { center }
    }

    /// The cell at a point that is given from the entity's origin, if the grid reaches there.
    pub fn cell_at(&self, point: Vec3) -> Option<UVec3> {
        let cell = ((point - self.offset) / self.cell_size).floor();
        let cell = if self.is_2d { cell.with_z(0.0) } else { cell };
        (cell.cmpge(Vec3::ZERO) & cell.cmplt(self.size.as_vec3())).all().then(|| cell.as_uvec3())
    }

    /// The tile in a cell. There is none outside the grid.
    pub fn get(&self, cell: impl GridCell) -> Option<Tile> {
        self.palette.tile(self.code_at(self.inside(cell).ok()?))
    }

    #[inline]
    fn code_at(&self, cell: UVec3) -> Code {
        let (chunk, index) = self.locate(cell);
        self.chunks[chunk].as_ref().map_or(0, |chunk| chunk.codes()[index])
    }

    #[inline]
    fn inside(&self, cell: impl GridCell) -> Result<UVec3, GridError> {
        let cell = cell.widened();
        let inside = UVec3::try_from(cell).ok().filter(|cell| cell.cmplt(self.size).all());
        inside.ok_or(GridError::Outside(cell))
    }

    #[inline(always)]
    fn chunk_bits(&self) -> UVec3 {
        chunk_bits(self.size)
    }

    /// A cell's chunk, and its place in that.
    #[inline(always)]
    fn locate(&self, cell: UVec3) -> (usize, usize) {
        let bits = self.chunk_bits();
        let chunk = cell >> bits;
        (
            flat_index(chunk, self.chunk_counts),
            flat_index(cell - (chunk << bits), UVec3::ONE << bits),
        )
    }
}

impl std::fmt::Debug for TileGrid {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { size, cell_size, offset, .. } = self;
        f.debug_struct("TileGrid")
            .field("size", size)
            .field("cell_size", cell_size)
            .field("offset", offset)
            .finish_non_exhaustive()
    }
}

/// The place of a cell in a list that runs along x, then y, then z.
#[inline]
fn flat_index(cell: UVec3, size: UVec3) -> usize {
    (cell.x + size.x * (cell.y + size.y * cell.z)) as usize
}

/// The reverse of [`flat_index`].
fn cell_of(index: usize, size: UVec3) -> UVec3 {
    let index = index as u32;
    uvec3(index % size.x, index / size.x % size.y, index / size.x / size.y)
}

/// The sides of a chunk in a grid of this size, as powers of two.
#[inline(always)]
fn chunk_bits(size: UVec3) -> UVec3 {
    if size.z == 1 { uvec3(5, 5, 0) } else { uvec3(4, 3, 3) }
}

/// The cells of a box from its lowest to its highest, along x, then y, then z.
#[inline(always)]
fn cells_between(min: UVec3, max: UVec3) -> impl Iterator<Item = UVec3> {
    std::iter::successors(Some(min), move |cell| {
        if cell.x < max.x {
            Some(cell.with_x(cell.x + 1))
        } else if cell.y < max.y {
            Some(uvec3(min.x, cell.y + 1, cell.z))
        } else {
            (cell.z < max.z).then(|| min.with_z(cell.z + 1))
        }
    })
}
