//! Copies of a grid, and of some of its cells, for the recorder.

use std::sync::Arc;

use bevy::prelude::*;

use super::{Tile, TileGrid, cell_of, cells_between, chunk::CHUNK_BYTES};

/// The lowest and the highest cell of a box, and the tile that fills it.
type Run = ([UVec3; 2], Tile);

impl TileGrid {
    /// Whether it is a clone of the other, or was made in the same way.
    pub(crate) fn is_same_as(&self, other: &Self) -> bool {
        let layout = |it: &Self| (it.size, it.cell_size, it.offset, it.is_2d);
        layout(self) == layout(other)
            && (self.palette.is_shared_with(&other.palette)
                || self.palette.tiles().eq(other.palette.tiles()))
            && self.chunks.iter().zip(&other.chunks).all(|pair| match pair {
                (Some(a), Some(b)) => Arc::ptr_eq(a, b) || a.codes() == b.codes(),
                (a, b) => a.is_none() && b.is_none(),
            })
    }

    /// The memory that it does not share with another.
    pub(crate) fn bytes_beside(&self, other: Option<&Self>) -> usize {
        let is_own = |&(index, chunk): &(usize, &Option<Arc<_>>)| {
            let others = other.and_then(|other| other.chunks.get(index)?.as_ref());
            chunk.as_ref().is_some_and(|chunk| !others.is_some_and(|it| Arc::ptr_eq(chunk, it)))
        };
        let own = self.chunks.iter().enumerate().filter(is_own).count();
        size_of::<Self>() + size_of_val(&*self.chunks) + own * CHUNK_BYTES
    }

    /// The same grid with only the tiles between two cells.
    pub(crate) fn cropped(&self, min: UVec3, max: UVec3) -> Self {
        let mut cropped =
            Self { palette: default(), chunks: vec![None; self.chunks.len()], ..*self };
        if self.size.min_element() > 0 {
            for ([from, to], tile) in
                self.runs_between(min.min(self.size - 1), max.min(self.size - 1))
            {
                cropped.fill(from, to, tile).expect("this grid holds them");
            }
        }
        cropped
    }

    /// Boxes that make up all its tiles.
    pub(crate) fn runs(&self) -> Vec<Run> {
        let filled = self.chunks.iter().enumerate().filter(|(_, chunk)| chunk.is_some());
        let corners = Vec::from_iter(filled.map(|(index, _)| cell_of(index, self.chunk_counts)));
        let [min, max] = [UVec3::min, UVec3::max].map(|pick| corners.iter().copied().reduce(pick));
        let (Some((min, max)), bits) = (min.zip(max), self.chunk_bits()) else { return Vec::new() };
        self.runs_between(min << bits, ((max + 1) << bits).min(self.size) - 1)
    }

    /// Rows of one tile, each joined with the like ones above it.
    fn runs_between(&self, min: UVec3, max: UVec3) -> Vec<Run> {
        let (mut runs, mut layer_start) = (Vec::<Run>::new(), 0);
        for start in cells_between(min, max.with_x(min.x)) {
            if start.y == min.y {
                layer_start = runs.len();
            }
            let row = Vec::from_iter((min.x..=max.x).map(|x| start.with_x(x)));
            for cells in row.chunk_by(|&a, &b| self.code_at(a) == self.code_at(b)) {
                let (from, to) = (cells[0], cells[cells.len() - 1]);
                let Some(tile) = self.get(from) else { continue };
                let is_below = |([low, high], other): &&mut Run| {
                    (low.x, high.x, high.y + 1) == (from.x, to.x, to.y) && *other == tile
                };
                match runs[layer_start..].iter_mut().rev().take(2 * row.len()).find(is_below) {
                    Some(([_, high], _)) => *high = to,
                    None => runs.push(([from, to], tile)),
                }
            }
        }
        runs
    }
}
