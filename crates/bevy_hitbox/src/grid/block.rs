//! Names the cells of a box that they have merged into.

use bevy::{
    math::{I8Vec3, U16Vec3},
    prelude::*,
};

use hitbox_core::shape::Outline;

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
    /// The cell that is nearest to a point, when the block has these bounds and this outline. In a grid that is turned, that
    /// outline's axes are the grid's.
    pub(crate) fn part_at(&self, point: Vec3, bounds: &Bounds, outline: Option<&Outline>) -> Part {
        let count = self.count.as_vec3();
        let within = match outline {
            Some(Outline::Turned(axes)) => {
                // An isometric grid's axes are not at right angles. In 2D the third has no length.
                let z = if axes[2] == Vec3::ZERO { Vec3::Z } else { axes[2] };
                let to_block = Mat3::from_cols(axes[0], axes[1], z).as_dmat3().inverse();
                let shares = (to_block * (point - bounds.center()).as_dvec3()).as_vec3();
                (shares + 1.0) / 2.0 * count.abs()
            }
            Some(Outline::Hull(ramp)) => {
                Vec3::Z * ramp.share_along_z(point - bounds.min) * count.abs()
            }
            _ => {
                let along =
                    Vec3::select(count.cmplt(Vec3::ZERO), bounds.max - point, point - bounds.min);
                along * count.abs() / bounds.size()
            }
        };
        let within = within.as_u16vec3();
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
