//! Where a ladder ends. Its top cell is also a one-way, in a class of those.

use bevy::prelude::*;
use hitbox_core::shape::{Placed, composite::Leaf};

use super::Cells;
use crate::Tile;

impl Cells {
    #[inline(always)]
    pub(crate) fn has_ladder_tops(&self) -> bool {
        self.tiling.classes()[self.class as usize].has_ladder_tops
    }

    pub(super) fn is_top_of_ladder(&self, cell: UVec3) -> bool {
        !self.tiling.grid.get(self.above(cell)).is_some_and(Tile::is_ladder)
    }

    /// For a ladder at the upper edge of the grid: the middle of the cell that would be next, in the world.
    pub(crate) fn beyond_ladder(&self, leaf: Leaf, whole: &Placed) -> Option<Vec3> {
        let (block, _) = self.find(leaf);
        let next = self.above(block.first);
        let is_beyond = !(0..self.tiling.grid.size.y as i32).contains(&next.y);
        let middle = self.between(next.as_dvec3(), next.as_dvec3() + 1.0).center();
        (is_beyond && block.laid.tile.is_ladder()).then(|| whole.position + middle)
    }

    pub(crate) fn has_ladder_at(&self, point: Vec3, whole: &Placed) -> bool {
        let cell = self.in_cells((point - whole.position).as_dvec3() - self.origin);
        self.tiling.grid.get(cell.floor().as_ivec3()).is_some_and(Tile::is_ladder)
    }

    fn above(&self, cell: UVec3) -> IVec3 {
        cell.as_ivec3() + IVec3::Y * self.tiling.step.y.signum() as i32
    }
}
