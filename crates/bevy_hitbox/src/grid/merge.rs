//! Merges the cells of a chunk into few boxes: each is grown along x, then y, then z, while it
//! meets only the same tile. It takes O(n) in the cells.

use std::sync::Arc;

use bevy::{
    math::{I8Vec3, U16Vec3},
    prelude::*,
};

use super::{CHUNK_CELLS, Tile, TileGrid, cell_of};
use crate::Bounds;

/// A box of cells with one tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Block {
    /// The cell with the lowest coordinates.
    pub(crate) first: U16Vec3,
    /// The number of cells on each axis, negated where the grid is mirrored.
    pub(crate) count: I8Vec3,
    pub(crate) tag: u16,
}

impl Block {
    /// The cell that is nearest to a point, when the block fills these bounds.
    pub(crate) fn cell_at(&self, point: Vec3, bounds: &Bounds) -> U16Vec3 {
        let count = self.count.as_vec3();
        let along = Vec3::select(count.cmplt(Vec3::ZERO), bounds.max - point, point - bounds.min);
        let within = (along * count.abs() / bounds.size()).as_u16vec3();
        self.first + within.min(self.count.abs().as_u16vec3() - 1)
    }

    /// Calls `found` with the cells that are near a region and their bounds, when the block fills `bounds`.
    pub(crate) fn for_each_cell(
        &self,
        bounds: &Bounds,
        region: &Bounds,
        mut found: impl FnMut(U16Vec3, Bounds),
    ) {
        let (count, is_mirrored) = (self.count.abs().as_u16vec3(), self.count.cmplt(I8Vec3::ZERO));
        let (min, size) = (bounds.min.as_dvec3(), bounds.max.as_dvec3() - bounds.min.as_dvec3());
        let corner = |at: U16Vec3| (min + size * at.as_dvec3() / count.as_dvec3()).as_vec3();
        let index = |point: Vec3| {
            ((point.as_dvec3() - min) / size * count.as_dvec3()).as_u16vec3().min(count - 1)
        };
        let (low, high) = (index(region.min), index(region.max));
        let sides = (high - low + 1).as_uvec3();
        for at in (0..sides.element_product() as usize)
            .map(|index| low + cell_of(index, sides).as_u16vec3())
        {
            let cell = self.first + U16Vec3::select(is_mirrored, count - 1 - at, at);
            found(cell, Bounds { min: corner(at), max: corner(at + 1) });
        }
    }
}

impl TileGrid {
    pub(crate) fn chunk_count(&self) -> usize {
        self.chunks.len()
    }

    /// Whether a chunk has not been edited since one of the two was cloned from the other.
    pub(crate) fn shares_chunk(&self, other: &Self, chunk: usize) -> bool {
        let [own, others] = [self, other].map(|grid| grid.chunks[chunk].as_ref().map(Arc::as_ptr));
        own == others
    }

    /// Calls `found` with each block of a chunk, in the order of their first cells' z, y and x.
    pub(crate) fn merge(&self, chunk: usize, mut found: impl FnMut(Block, Tile)) {
        let Some(mut cells) = self.chunks[chunk].as_deref().copied() else { return };
        let bits = self.chunk_bits();
        let (sides, corner) = (UVec3::ONE << bits, cell_of(chunk, self.chunk_counts()) << bits);
        let (row, layer) = (sides.x as usize, (sides.x * sides.y) as usize);
        for start in 0..CHUNK_CELLS {
            let code = cells[start];
            let Some(tile) = self.tile(code) else { continue };
            let first =
                (UVec3::splat(start as u32) >> uvec3(0, bits.x, bits.x + bits.y)) & (sides - 1);
            let mut room = sides - first;
            // Each of a stack of one-ways has a face that blocks.
            tile.one_way_side().into_iter().for_each(|side| room[side.axis()] = 1);
            if let Some(slope) = tile.line() {
                room = room.with_y(1).with_x(if slope.left == slope.right { room.x } else { 1 });
            }

            let width =
                cells[start..][..room.x as usize].iter().take_while(|&&cell| cell == code).count();
            let is_full = |y: usize, z: usize| {
                cells[start + y * row + z * layer..][..width].iter().all(|&cell| cell == code)
            };
            let height = 1 + (1..room.y as usize).take_while(|&y| is_full(y, 0)).count();
            let depth = 1
                + (1..room.z as usize).take_while(|&z| (0..height).all(|y| is_full(y, z))).count();
            for z in 0..depth {
                (0..height).for_each(|y| cells[start + y * row + z * layer..][..width].fill(0));
            }
            let count = I8Vec3::from([width, height, depth].map(|count| count as i8));
            found(Block { first: (corner + first).as_u16vec3(), count, tag: tile.tag() }, tile);
        }
    }
}
