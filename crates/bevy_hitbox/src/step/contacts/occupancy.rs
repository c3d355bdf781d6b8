//! A coarse map of where a few bodies are, which tells most of a great many bullets that nothing is
//! near them in a few instructions each.
//!
//! It is a summed-area table: each cell holds the number of occupied cells at or before it on both
//! axes, so four cells give the number in any rectangle.

use bevy::prelude::*;

use crate::Bounds;

/// The length of a row of the table, so that a `u8` indexes it. A larger table would leave the cache, and overflow its `u16` sums.
const ROW: usize = 256;

/// A row has a place before its cells and one after them.
const LONGEST_SIDE: usize = ROW - 2;

#[derive(Default)]
pub(super) struct Occupancy {
    /// These three hold the table's two axes twice, so that both corners of a box are mapped at once.
    origin: Vec4,
    cells_per_unit: Vec4,
    last_cell: Vec4,
    /// Whether rows run along z, as on the ground of a 3D level, and not along y.
    uses_z: bool,
    /// It has a row and a column of zeros before the cells.
    sums: Vec<[u16; ROW]>,
}

impl Occupancy {
    /// Maps fewer than 65,536 boxes onto about so many cells, in O(boxes + cells).
    pub(super) fn build(&mut self, boxes: &[Bounds], cells: usize) {
        let all = boxes.iter().copied().reduce(|all, it| all.union(&it));
        let (min, size) = all.map_or((Vec3::ZERO, Vec3::ONE), |all| (all.min, all.size()));
        let side = cells.isqrt().clamp(1, LONGEST_SIDE);
        self.uses_z = size.z.is_finite() && size.z > size.y;
        self.origin = self.flat([min.into(); 2]);
        self.cells_per_unit = (side as f32 / self.flat([size.into(); 2])).min(Vec4::MAX);
        self.last_cell = Vec4::splat((side - 1) as f32);

        // Each box marks its four corners, and one summing spreads that over the cells it covers.
        self.sums.clear();
        self.sums.resize(side + 2, [0; ROW]);
        for bounds in boxes {
            let [left, below, right, above] = self.edges([bounds.min.into(), bounds.max.into()]);
            for (x, y, sign) in
                [(left, below, 1), (right, below, -1), (left, above, -1), (right, above, 1)]
            {
                let cell = &mut self.sums[y + 1][x + 1];
                *cell = cell.wrapping_add_signed(sign);
            }
        }
        self.sum_up(|boxes| boxes);
        self.sum_up(|boxes| u16::from(boxes != 0));
    }

    /// Replaces each cell with the sum of the `value`s at or before it.
    fn sum_up(&mut self, value: impl Fn(u16) -> u16) {
        let width = self.sums.len();
        let mut rows = self.sums.iter_mut().map(|row| &mut row[..width]);
        let Some(mut above) = rows.next() else { return };
        for row in rows {
            let mut sum = 0_u16;
            for cell in row.iter_mut() {
                sum = sum.wrapping_add(value(*cell));
                *cell = sum;
            }
            row.iter_mut().zip(&*above).for_each(|(cell, above)| *cell = cell.wrapping_add(*above));
            above = row;
        }
    }

    /// Two points without the axis that the map leaves out.
    #[inline(always)]
    fn flat(&self, [a, b]: [Vec3A; 2]) -> Vec4 {
        if self.uses_z { vec4(a.x, a.z, b.x, b.z) } else { vec4(a.x, a.y, b.x, b.y) }
    }

    /// The first column and row that a box touches, and those after the last. What lies outside the map counts as in its
    /// outermost cells.
    #[inline(always)]
    fn edges(&self, corners: [Vec3A; 2]) -> [usize; 4] {
        let cells = (self.flat(corners) - self.origin) * self.cells_per_unit;
        // Adding 2²³ leaves the rounded number in the low bits, which is quicker than `as`.
        let cells = cells.max(Vec4::ZERO).min(self.last_cell) + 8_388_608.0;
        (cells + vec4(0.0, 0.0, 1.0, 1.0)).to_array().map(|it| usize::from(it.to_bits() as u8))
    }

    /// It is true of each box that touches one of those in the map, and of a few more.
    #[inline(always)]
    pub(super) fn may_touch(&self, corners: [Vec3A; 2]) -> bool {
        let [left, below, right, above] = self.edges(corners);
        let (below, above) = (&self.sums[below], &self.sums[above]);
        below[left].wrapping_add(above[right]) != below[right].wrapping_add(above[left])
    }
}
