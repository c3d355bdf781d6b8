//! Names the cells of a box that they have merged into.

use bevy::{
    math::{I8Vec3, U16Vec3},
    prelude::*,
};

use super::cells_between;
use crate::{Bounds, Part};

/// A box of cells with one tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Block {
    /// The cell with the lowest coordinates.
    pub(super) first: U16Vec3,
    /// The number of cells on each axis, negated where the grid is mirrored.
    pub(super) count: I8Vec3,
    pub(crate) tag: u16,
}

impl Block {
    /// The cell that is nearest to a point, when the block fills these bounds.
    pub(crate) fn part_at(&self, point: Vec3, bounds: &Bounds) -> Part {
        let count = self.count.as_vec3();
        let along = Vec3::select(count.cmplt(Vec3::ZERO), bounds.max - point, point - bounds.min);
        let within = (along * count.abs() / bounds.size()).as_u16vec3();
        Part::of_grid(self.first + within.min(self.count.abs().as_u16vec3() - 1), self.tag)
    }

    /// Calls `found` with the cells that are near a region and their bounds, when the block fills `bounds`.
    pub(crate) fn for_each_cell(
        &self,
        bounds: &Bounds,
        region: &Bounds,
        mut found: impl FnMut(Part, Bounds),
    ) {
        let (count, is_mirrored) = (self.count.abs().as_uvec3(), self.count.cmplt(I8Vec3::ZERO));
        let (min, size) = (bounds.min.as_dvec3(), bounds.max.as_dvec3() - bounds.min.as_dvec3());
        let corner = |at: UVec3| (min + size * at.as_dvec3() / count.as_dvec3()).as_vec3();
        let index = |point: Vec3| {
            ((point.as_dvec3() - min) / size * count.as_dvec3()).as_uvec3().min(count - 1)
        };
        for at in cells_between(index(region.min), index(region.max)) {
            let cell = self.first + UVec3::select(is_mirrored, count - 1 - at, at).as_u16vec3();
            found(Part::of_grid(cell, self.tag), Bounds { min: corner(at), max: corner(at + 1) });
        }
    }
}
