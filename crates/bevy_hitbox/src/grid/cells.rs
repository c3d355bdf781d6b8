//! The cells of one class, in the world. They are one body, whose leaves are the pieces of its blocks.
//!
//! A leaf is worked out when it is asked for, so moving a grid costs nothing for each cell. Its number is that
//! of its block's first cell, followed by that of the piece.

mod ladders;
mod search;
mod turned;

use std::sync::Arc;

use bevy::{math::DVec3, prelude::*};
use hitbox_core::shape::{Outline, Placed, composite::Leaf};

use super::{
    Block, Group, Tile,
    chunk::cell_in_chunk,
    pieces::{PIECE_BITS, TilePiece},
    tiling::{LaidTile, Tiling},
};
use crate::Bounds;

pub(crate) use turned::Turn;

/// Its methods take its box as `whole`.
#[derive(Clone)]
pub(crate) struct Cells {
    pub(crate) tiling: Arc<Tiling>,
    /// From the body's position to the lowest corner of cell (0, 0).
    pub(crate) origin: DVec3,
    /// There is none while the grid is upright.
    pub(crate) turn: Option<Arc<Turn>>,
    pub(crate) class: u32,
}

/// A block as a search finds it: its first and last cell, and its tile.
#[derive(Clone, Copy)]
struct Found<'a> {
    first: UVec3,
    last: UVec3,
    laid: &'a LaidTile,
}

impl Cells {
    /// The box around the whole grid, from its position.
    pub(crate) fn extent(&self) -> Bounds {
        self.around_shapes(DVec3::ZERO, self.tiling.grid.size.as_dvec3())
    }

    /// The box around the shapes of the cells between two corners.
    #[inline(always)]
    fn around_shapes(&self, min: DVec3, max: DVec3) -> Bounds {
        self.between(min - self.tiling.overhang, max + self.tiling.overhang)
    }

    /// The box around one cell, from its position.
    pub(crate) fn extent_of(&self, cell: UVec3) -> Bounds {
        self.between(cell.as_dvec3(), cell.as_dvec3() + 1.0)
    }

    /// The number of a cell, if the grid has it. It depends on the grid's size.
    pub(crate) fn number_of(&self, cell: UVec3) -> Option<u32> {
        cell.cmplt(self.tiling.grid.size).all().then(|| (cell << self.tiling.shifts).element_sum())
    }

    pub(crate) fn cell_size(&self) -> Vec3 {
        self.extent_of(UVec3::ZERO).size()
    }

    /// Neighbours compute the face between them from the same numbers, so there is no gap.
    #[inline(always)]
    fn between(&self, a: DVec3, b: DVec3) -> Bounds {
        if let Some(turn) = &self.turn {
            return self.around_turned(turn, [a, b].map(|corner| corner * self.tiling.step));
        }
        let [a, b] = [a, b].map(|corner| (self.origin + corner * self.tiling.step).as_vec3());
        Bounds { min: a.min(b), max: a.max(b) }
    }

    #[inline(always)]
    fn place(&self, block: Found, piece: &TilePiece, whole: &Placed) -> Placed {
        if let Some(turn) = &self.turn {
            return self.place_turned(turn, block, piece, whole).0;
        }
        let Bounds { min, max } =
            self.between(block.first.as_dvec3() + piece.min, block.last.as_dvec3() + piece.max);
        whole.with_extent(Bounds { min: min - piece.reach, max: max + piece.reach })
    }

    #[inline(always)]
    fn first_leaf(&self, block: Found) -> Leaf {
        (block.first << self.tiling.shifts).element_sum() << PIECE_BITS
    }

    #[inline(always)]
    fn find(&self, leaf: Leaf) -> (Found<'_>, &TilePiece) {
        let Tiling { grid, shifts, masks, tiles, .. } = &*self.tiling;
        let (first, bits) =
            (UVec3::splat(leaf >> PIECE_BITS) >> *shifts & *masks, grid.chunk_bits());
        let (chunk, index) = grid.locate(first);
        let chunk = grid.chunks[chunk].as_ref().expect("no leaf outlives an edit of its chunk");
        let merged = chunk.merged(bits, &grid.palette)[index];
        let last = (first >> bits << bits) + cell_in_chunk(merged.last, bits);
        let laid = &tiles[usize::from(merged.code) - 1];
        (Found { first, last, laid }, &laid.pieces[(leaf % (1 << PIECE_BITS)) as usize])
    }

    #[inline]
    pub(crate) fn leaf_box(&self, leaf: Leaf, whole: &Placed) -> Placed {
        let (block, piece) = self.find(leaf);
        self.place(block, piece, whole)
    }

    #[inline]
    pub(crate) fn outline(&self, leaf: Leaf) -> Option<&Outline> {
        self.find(leaf).1.outline.as_ref()
    }

    #[inline]
    pub(crate) fn tile(&self, leaf: Leaf) -> Tile {
        self.find(leaf).0.laid.tile
    }

    #[inline]
    pub(crate) fn group(&self, leaf: Leaf, is_joined: bool) -> Group {
        Group::new(self.tile(leaf), leaf >> PIECE_BITS, is_joined)
    }

    pub(crate) fn groups(&self) -> Option<usize> {
        self.tiling.classes()[self.class as usize].groups
    }

    pub(crate) fn block(&self, leaf: Leaf) -> Block {
        let (Found { first, last, laid }, _) = self.find(leaf);
        let count = (last - first + 1).as_i8vec3() * self.tiling.step.signum().as_i8vec3();
        Block { first: first.as_u16vec3(), count, tag: laid.tile.tag() }
    }

    /// Whether two have their first corner in one place, and are turned alike.
    pub(crate) fn lies_as(&self, other: &Self) -> bool {
        self.origin == other.origin && self.turn == other.turn
    }

    /// The boxes outside which `new` has the same leaves, unless it lies in another way.
    pub(crate) fn edits<'a>(
        &'a self,
        new: &'a Self,
        whole: &'a Placed,
    ) -> Option<impl Iterator<Item = Bounds>> {
        let is_in_place = self.lies_as(new) && self.tiling.step == new.tiling.step;
        let chunks = self.tiling.edits(&new.tiling.grid).filter(|_| is_in_place)?;
        let sides = (UVec3::ONE << self.tiling.grid.chunk_bits()).as_dvec3();
        // The top of a ladder depends on the next cell.
        let around = move |first: DVec3| new.around_shapes(first - 1.0, first + sides + 1.0);
        Some(chunks.map(move |first| whole.with_extent(around(first.as_dvec3())).bounds()))
    }
}
