//! The cells of a grid that is turned. Each leaf is worked out upright, and then turned with its outline.

use std::sync::Arc;

use bevy::{
    math::{DMat3, DVec3},
    prelude::*,
};
use hitbox_core::{
    bounds::around,
    path::Exact,
    shape::{Outline, Placed, Polytope, composite::Leaf},
};

use super::{Cells, Found};
use crate::{
    Bounds, Part,
    frame::Figure,
    grid::{cells_between, pieces::TilePiece},
};

/// From the axes of a grid to those of the world, and back.
#[derive(PartialEq)]
pub(crate) struct Turn {
    pub(super) forwards: DMat3,
    pub(super) back: DMat3,
}

impl Turn {
    /// There is none if the axes lie in one plane, or are not finite.
    pub(crate) fn new(axes: DMat3) -> Option<Self> {
        let back = (axes.determinant() != 0.0).then(|| axes.inverse())?;
        back.is_finite().then_some(Self { forwards: axes, back })
    }
}

impl Cells {
    /// The normals of its cells' faces in the world, if it is turned.
    pub(crate) fn rotation(&self) -> Option<Mat3> {
        let back = self.turn.as_ref()?.back;
        let [x, y, z] = [0, 1, 2].map(|axis| back.row(axis).normalize().as_vec3());
        Some(Mat3::from_cols(x, y, z))
    }

    /// The box around a turned one, whose corners are given along the grid's axes from its first corner.
    pub(super) fn around_turned(&self, turn: &Turn, [a, b]: [DVec3; 2]) -> Bounds {
        let center = self.origin + turn.forwards * a.midpoint(b);
        let half = turn.forwards.abs() * (b - a).abs() / 2.0;
        Exact { min: center - half, max: center + half }.rounded()
    }

    /// A leaf's box and outline, if the grid is turned.
    #[inline]
    pub(crate) fn turned_leaf(&self, leaf: Leaf, whole: &Placed) -> Option<(Placed, Outline)> {
        let (turn, (block, piece)) = (self.turn.as_ref()?, self.find(leaf));
        Some(self.place_turned(turn, block, piece, whole))
    }

    /// Calls `found` with each cell of a turned leaf that is near a region.
    pub(crate) fn for_each_turned_cell(
        &self,
        leaf: Leaf,
        whole: &Placed,
        region: Bounds,
        mut found: impl FnMut(Part, Figure),
    ) {
        let ((block, piece), range) =
            (self.find(leaf), self.range(self.take_in(region.into(), whole)));
        let Some((turn, [min, max])) = self.turn.as_ref().zip(range) else { return };
        let (first, last) = (min.max(block.first), max.min(block.last));
        for cell in cells_between(first, last).filter(|_| first.cmple(last).all()) {
            let (placed, outline) =
                self.place_turned(turn, Found { first: cell, last: cell, ..block }, piece, whole);
            found(Part::of_grid(cell.as_u16vec3(), block.laid.tile.tag()), (placed, Some(outline)));
        }
    }

    pub(super) fn place_turned(
        &self,
        turn: &Turn,
        block: Found,
        piece: &TilePiece,
        whole: &Placed,
    ) -> (Placed, Outline) {
        let step = self.tiling.step;
        let ends @ [a, b] = [block.first.as_dvec3() + piece.min, block.last.as_dvec3() + piece.max]
            .map(|corner| corner * step);
        let (lowest, center) = (a.min(b), a.midpoint(b));
        let turned = |vector: DVec3| (turn.forwards * vector).as_vec3();
        let placed = |point: DVec3| (self.origin + turn.forwards * point).as_vec3();
        let about_center =
            |reach: Vec3| Bounds { min: placed(center) - reach, max: placed(center) + reach };
        // The corners of a piece are given but for a shift, which its bounds have.
        let from_lowest = |corners: &[Vec2], corner: Vec2| {
            placed(lowest + (corner - around(corners).min.xy()).as_dvec2().extend(0.0)).xy()
        };
        let (extent, outline) = match piece.outline.as_ref() {
            None => {
                let axes = DVec3::AXES.map(|axis| turned(axis * (b - a) / 2.0));
                (self.around_turned(turn, ends), Outline::Turned(axes))
            }
            Some(Outline::Turned(axes)) => {
                let axes = axes.map(|axis| turned(axis.into()));
                (about_center(axes.iter().map(|axis| axis.abs()).sum()), Outline::Turned(axes))
            }
            Some(round @ Outline::Round { .. }) => (about_center(piece.reach), round.clone()),
            Some(&Outline::Capsule { radius, half }) => {
                let half = turned(half.into());
                (about_center(half.abs() + radius), Outline::Capsule { radius, half })
            }
            Some(Outline::Segment(ends)) => {
                let ends = ends.map(|end| from_lowest(ends, end));
                (around(&ends), Outline::Segment(ends))
            }
            Some(Outline::Triangle(corners) | Outline::Facet(corners)) => {
                let corners = corners.map(|corner| from_lowest(corners, corner));
                (around(&corners), Outline::Facet(corners))
            }
            Some(Outline::Hull(polytope)) => {
                let (polytope, extent) = polytope.turned(&turn.forwards, placed(lowest));
                (extent, Outline::Hull(Arc::new(polytope)))
            }
            Some(Outline::Ramp(corners)) => {
                let is_2d = whole.is_rectangle();
                let Some(hull) = piece.prism(corners, is_2d) else {
                    // A scale has left it no area.
                    return (
                        whole.with_extent(about_center(Vec3::ZERO)),
                        Outline::Round { radius: 0.0 },
                    );
                };
                let [x, y, z] = DVec3::AXES.map(turned);
                let along = if is_2d { Vec3::Z } else { z * (b.z - a.z) as f32 };
                let corner = placed(block.first.as_dvec3() * step);
                let (polytope, extent) = Polytope::new(hull, Mat3::from_cols(x, y, along), corner);
                (extent, Outline::Hull(Arc::new(polytope)))
            }
            Some(Outline::Face(_) | Outline::Composite(_)) => unreachable!("a tile has no mesh"),
        };
        (whole.with_extent(extent), outline)
    }
}
