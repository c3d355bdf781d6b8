//! A coarse map of where a few bodies are, which tells most of a great many bullets that nothing is
//! near them in a few instructions each.
//!
//! It is a summed-area table: each cell holds the number of occupied cells at or before it on both
//! axes, so four cells give the number in any rectangle.

use bevy::prelude::*;

use crate::Bounds;

/// A larger side would not stay in the cache, or its sums in a `u16`.
const LONGEST_SIDE: usize = 255;

#[derive(Default)]
pub(super) struct Occupancy {
    origin: Vec3A,
    cells_per_unit: Vec3A,
    /// Whether rows run along z, as on the ground of a 3D level, and not along y.
    uses_z: bool,
    side: usize,
    /// It has a row and a column of zeros before the cells.
    sums: Vec<u16>,
}

impl Occupancy {
    /// Maps fewer than 65,536 boxes onto about so many cells, in O(boxes + cells).
    pub(super) fn build(&mut self, boxes: &[Bounds], cells: usize) {
        let all = boxes.iter().copied().reduce(|all, it| all.union(&it));
        let (min, size) = all.map_or((Vec3::ZERO, Vec3::ONE), |all| (all.min, all.size()));
        self.side = cells.isqrt().clamp(1, LONGEST_SIDE);
        self.origin = min.into();
        self.cells_per_unit = (self.side as f32 / size).min(Vec3::MAX).into();
        self.uses_z = size.z.is_finite() && size.z > size.y;

        // Each box marks its four corners, and one summing spreads that over the cells it covers.
        let width = self.side + 2;
        self.sums.clear();
        self.sums.resize(width * width, 0);
        for bounds in boxes {
            let corners = self.corners([bounds.min.into(), bounds.max.into()]);
            for (corner, sign) in corners.into_iter().zip([1, -1, -1, 1]) {
                let cell = &mut self.sums[corner + width + 1];
                *cell = cell.wrapping_add_signed(sign);
            }
        }
        self.sum_up();
        self.sums.iter_mut().for_each(|boxes| *boxes = u16::from(*boxes != 0));
        self.sum_up();
    }

    fn sum_up(&mut self) {
        let mut rows = self.sums.chunks_exact_mut(self.side + 2);
        let Some(mut above) = rows.next() else { return };
        for row in rows {
            let mut sum = 0_u16;
            for (cell, above) in row.iter_mut().zip(&*above) {
                sum = sum.wrapping_add(*cell);
                *cell = sum.wrapping_add(*above);
            }
            above = row;
        }
    }

    /// The positions in `sums` of the four corners of the cells that a box touches. What lies outside
    /// the map counts as in its outermost cells.
    #[inline(always)]
    fn corners(&self, [min, max]: [Vec3A; 2]) -> [usize; 4] {
        let last = Vec3A::splat((self.side - 1) as f32);
        let cell = |point: Vec3A| {
            let cell = ((point - self.origin) * self.cells_per_unit).max(Vec3A::ZERO).min(last);
            // Adding 2²³ leaves the rounded number in the low bits, which is quicker than `as`.
            let [x, y, z] = (cell + 8_388_608.0).to_array();
            let whole = |it: f32| usize::from(it.to_bits() as u8);
            [whole(x), whole(if self.uses_z { z } else { y })]
        };
        let ([left, bottom], [right, top], width) = (cell(min), cell(max), self.side + 2);
        let (below, above) = (bottom * width, (top + 1) * width);
        [below + left, below + right + 1, above + left, above + right + 1]
    }

    /// It is true of each box that touches one of those in the map, and of a few more.
    #[inline(always)]
    pub(super) fn may_touch(&self, corners: [Vec3A; 2]) -> bool {
        let [a, b, c, d] = self.corners(corners);
        self.sums[a].wrapping_add(self.sums[d]) != self.sums[b].wrapping_add(self.sums[c])
    }
}
