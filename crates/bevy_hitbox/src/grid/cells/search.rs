//! Finds a grid's leaves in a region, along a line, or by distance. Each search is taken into the grid's own
//! space, in which a cell is 1 wide, and reads the cells there.

use std::ops::ControlFlow;

use bevy::{math::DVec3, prelude::*};
use hitbox_core::{
    path::Exact,
    shape::{Placed, composite::Leaf},
};
use hitbox_tree::Next;

use super::{Cells, Found};
use crate::{
    Bounds,
    grid::{
        cells_between,
        chunk::{Chunk, cell_in_chunk},
        flat_index,
        tiling::{LaidTile, Tiling},
    },
};

/// A cast reads the cells round this many of its way at a time. More would read cells that it never nears.
const STRIDE: f64 = 4.0;
/// A search by distance halves a box of cells until it has no more than this.
const FEW_CELLS: u32 = 32;

/// The first and the last cell of a box of cells.
type Range = [UVec3; 2];

impl Cells {
    /// Calls `found` with each leaf whose box touches a region, in an order that depends only on the cells.
    #[inline]
    pub(crate) fn query(
        &self,
        region: Bounds,
        whole: &Placed,
        mut found: impl FnMut(Leaf) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let Some(range) = self.range(self.take_in(region.into(), whole)) else {
            return ControlFlow::Continue(());
        };
        self.for_each_block(range, |block| {
            for (piece, leaf) in block.laid.pieces.iter().zip(self.first_leaf(block)..) {
                if self.place(block, piece, whole).bounds().touches(&region) {
                    found(leaf)?;
                }
            }
            ControlFlow::Continue(())
        })
    }

    /// Calls `found` once with each leaf that a moving box may reach by a time. The nearer come first, roughly.
    #[inline]
    pub(crate) fn cast(
        &self,
        (from, travel): (Exact, DVec3),
        until: f32,
        whole: &Placed,
        mut found: impl FnMut(Leaf) -> Next,
    ) {
        let (from, travel) = (self.take_in(from, whole), self.in_cells(travel));
        let whole_grid = [UVec3::ZERO, self.tiling.grid.size - 1];
        let Some([mut time, end]) = times_in(whole_grid, &from, travel) else { return };
        let stride = STRIDE.max((from.max - from.min).min_element()) / travel.abs().max_element();
        // A box that is far longer than the grid would take any number of those.
        let stride = stride.max((end - time) / f64::from(self.tiling.grid.size.max_element()));
        let (mut until, mut before) = (end.min(until.into()), None::<Range>);
        while time <= until {
            let next = (time + stride).max(time.next_up());
            let [a, b] = [time, next.min(until).min(f64::MAX)].map(|time| travel * time);
            let range = self.range(Exact { min: from.min + a.min(b), max: from.max + a.max(b) });
            let flow = range.into_iter().try_for_each(|range| {
                self.for_each_block(range, |block @ Found { first, last, laid }| {
                    let is_old =
                        before.is_some_and(|[min, max]| (first.cmple(max) & min.cmple(last)).all());
                    if is_old
                        || times_in([first, last], &from, travel).is_none_or(|it| it[0] > until)
                    {
                        return ControlFlow::Continue(());
                    }
                    for leaf in (self.first_leaf(block)..).take(laid.pieces.len()) {
                        match found(leaf) {
                            Next::Stop => return ControlFlow::Break(()),
                            Next::Within(time) => until = until.min(time.into()),
                            _ => {}
                        }
                    }
                    ControlFlow::Continue(())
                })
            });
            if flow.is_break() || next >= until {
                return;
            }
            (time, before) = (next, range);
        }
    }

    /// A search by any `distance` to a box in the world, the nearer first. `found` returns the distance that is
    /// still of interest, and may be given a leaf more than once.
    pub(crate) fn search(
        &self,
        whole: &Placed,
        mut limit: f32,
        distance: &impl Fn(Bounds) -> f32,
        found: &mut impl FnMut(Leaf) -> f32,
    ) {
        let (grid, bits) = (&self.tiling.grid, self.tiling.grid.chunk_bits());
        let measured = |range @ [min, max]: Range| {
            let extent = self.around_shapes(min.as_dvec3(), (max + 1).as_dvec3());
            (distance(whole.with_extent(extent).bounds()), range)
        };
        let mut waiting = smallvec::SmallVec::<[_; 32]>::new();
        waiting.push(measured([UVec3::ZERO, grid.size - 1]));
        while let Some((away, range @ [min, max])) = waiting.pop() {
            let is_in_one_chunk = min >> bits == max >> bits;
            if away > limit || is_in_one_chunk && self.chunk(min >> bits).is_none() {
                continue;
            }
            if !is_in_one_chunk || (max - min + 1).element_product() > FEW_CELLS {
                let unit = if is_in_one_chunk { UVec3::ZERO } else { bits };
                let [a, b] = halves(range, unit).map(measured);
                waiting.extend(if a.0 <= b.0 { [b, a] } else { [a, b] });
                continue;
            }
            _ = self.for_each_block(range, |block| {
                for (piece, leaf) in block.laid.pieces.iter().zip(self.first_leaf(block)..) {
                    if distance(self.place(block, piece, whole).bounds()) <= limit {
                        limit = limit.min(found(leaf));
                    }
                }
                ControlFlow::Continue(())
            });
        }
    }

    /// It is zero on an axis on which the cells have no size, as z is in 2D.
    #[inline(always)]
    fn cells_per_unit(&self) -> DVec3 {
        let step = self.tiling.step;
        DVec3::select(step.cmpeq(DVec3::ZERO), DVec3::ZERO, step.recip())
    }

    /// A vector of the world, in its own space.
    #[inline(always)]
    pub(super) fn in_cells(&self, vector: DVec3) -> DVec3 {
        self.turn.as_ref().map_or(vector, |turn| turn.back * vector) * self.cells_per_unit()
    }

    /// A box in its own space around one in the world, with room for all rounding on the way. It holds the cell of
    /// each shape that touches the box.
    #[inline(always)]
    pub(super) fn take_in(&self, region: Exact, whole: &Placed) -> Exact {
        let (origin, scale) = (whole.position.as_dvec3() + self.origin, self.cells_per_unit());
        let room = 2.0 * whole.rounding().as_dvec3();
        let mut corners = [region.min - room, region.max + room].map(|corner| corner - origin);
        if let Some(turn) = &self.turn {
            // A rectangle spans all of z, which is only as much as the grid does.
            if corners[1].z - corners[0].z >= f64::from(f32::MAX) {
                let own = if whole.is_rectangle() {
                    [origin; 2]
                } else {
                    [whole.exact().min, whole.exact().max]
                };
                (corners[0].z, corners[1].z) = (own[0].z - origin.z, own[1].z - origin.z);
            }
            let [min, max] = corners;
            let (center, half) =
                (turn.back * min.midpoint(max), turn.back.abs() * (max - min) / 2.0);
            corners = [center - half, center + half];
        }
        let [a, b] = corners.map(|corner| corner * scale);
        let is_flat = scale.cmpeq(DVec3::ZERO);
        Exact {
            min: DVec3::select(is_flat, DVec3::ZERO, a.min(b) - self.tiling.overhang),
            max: DVec3::select(
                is_flat,
                self.tiling.grid.size.as_dvec3(),
                a.max(b) + self.tiling.overhang,
            ),
        }
    }

    /// The cells that such a box touches, if any.
    #[inline(always)]
    pub(super) fn range(&self, Exact { min, max }: Exact) -> Option<Range> {
        let size = self.tiling.grid.size;
        let touches = (max.cmpge(DVec3::ZERO) & min.cmple(size.as_dvec3())).all();
        touches.then(|| [min, max].map(|corner| corner.as_uvec3().min(size - 1)))
    }

    /// A chunk, if it may have cells of the class.
    #[inline(always)]
    fn chunk(&self, at: UVec3) -> Option<&Chunk> {
        let (grid, class) = (&self.tiling.grid, &self.tiling.classes()[self.class as usize]);
        let chunk = grid.chunks[flat_index(at, grid.chunk_counts)].as_deref();
        chunk.filter(|chunk| chunk.code_bits & class.code_bits != 0)
    }

    /// Calls `found` once with each block of the class that has a cell in a range.
    #[inline(always)]
    fn for_each_block<'a>(
        &'a self,
        [min, max]: Range,
        mut found: impl FnMut(Found<'a>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let Tiling { grid, tiles, .. } = &*self.tiling;
        let bits = grid.chunk_bits();
        let sides = UVec3::ONE << bits;
        for at in cells_between(min >> bits, max >> bits) {
            let Some(chunk) = self.chunk(at) else { continue };
            let (merged, corner) = (chunk.merged(bits, &grid.palette), at << bits);
            let (low, high) = (min.max(corner) - corner, max.min(corner + sides - 1) - corner);
            for mut cell in cells_between(low, high.with_x(low.x)) {
                while cell.x <= high.x {
                    let it = merged[flat_index(cell, sides)];
                    if it.code == 0 {
                        cell.x += 1;
                        continue;
                    }
                    let [first, last] = [it.first, it.last].map(|index| cell_in_chunk(index, bits));
                    let laid = &tiles[usize::from(it.code) - 1];
                    if first.max(low) == cell && self.has(laid, corner + cell) {
                        found(Found { first: corner + first, last: corner + last, laid })?;
                    }
                    cell.x = last.x + 1;
                }
            }
        }
        ControlFlow::Continue(())
    }

    /// Whether a tile in a cell is of the class.
    #[inline(always)]
    fn has(&self, laid: &LaidTile, cell: UVec3) -> bool {
        laid.class == self.class
            || laid.class_on_top == Some(self.class) && self.is_top_of_ladder(cell)
    }
}

/// When a moving box first and last touches some cells, from time 0 on.
#[inline(always)]
fn times_in([first, last]: Range, from: &Exact, travel: DVec3) -> Option<[f64; 2]> {
    let (ahead, behind) = (first.as_dvec3() - from.max, (last + 1).as_dvec3() - from.min);
    let (mut start, mut end) = (0.0, f64::MAX);
    for axis in 0..3 {
        if travel[axis] != 0.0 {
            let (a, b) = (ahead[axis] / travel[axis], behind[axis] / travel[axis]);
            (start, end) = (a.min(b).max(start), a.max(b).min(end));
        } else if ahead[axis] > 0.0 || behind[axis] < 0.0 {
            return None;
        }
    }
    (start <= end).then_some([start, end])
}

/// Cuts a range across its longest side, at a multiple of a power of two.
fn halves([min, max]: Range, bits: UVec3) -> [Range; 2] {
    let (low, high) = (min >> bits, max >> bits);
    let axis = ((high - low) << bits).max_position();
    let (mut end, mut start) = (max, min);
    start[axis] = (low[axis].midpoint(high[axis]) + 1) << bits[axis];
    end[axis] = start[axis] - 1;
    [[min, end], [start, max]]
}
