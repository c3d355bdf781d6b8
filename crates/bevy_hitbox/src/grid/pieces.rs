//! The convex pieces of a tile.

use std::sync::{Arc, OnceLock};

use bevy::{math::DVec3, prelude::*};
use hitbox_core::{
    bounds::around,
    shape::{Outline, hull::Hull},
};
use smallvec::{SmallVec, smallvec};

use super::{
    GridError, Tile,
    traits::{Action, Fill, Slope},
};
use crate::{
    Bounds, Hitbox,
    frame::{Figure, figures},
};

/// A piece's number takes this many bits of a leaf's, which is never all ones.
pub(super) const PIECE_BITS: u32 = 6;
const MOST_PIECES: usize = (1 << PIECE_BITS) - 1;

/// A shape that is within this share of a cell from a side of it reaches just to there. The rest is rounding.
const FLUSH: f64 = 1e-5;

/// How many cells a shape may reach out of its own. Each search of a grid reads as many more cells as its shapes do.
const MOST_OVERHANG: f64 = 4.0;

pub(super) type Pieces = SmallVec<[TilePiece; 1]>;

#[derive(Clone, Debug)]
pub(super) struct TilePiece {
    /// The corners of its bounds, from 0 to 1 of the cell. Both are the centre of one that is round.
    pub(super) min: DVec3,
    pub(super) max: DVec3,
    /// How far a round one reaches from there, in the world.
    pub(super) reach: Vec3,
    pub(super) outline: Option<Outline>,
    /// For a ramp in a grid that is turned, once it has been asked for.
    prism: OnceLock<Option<Arc<Hull>>>,
}

impl TilePiece {
    fn new([min, max]: [DVec3; 2], reach: Vec3, outline: Option<Outline>) -> Self {
        Self { min, max, reach, outline, prism: OnceLock::new() }
    }

    /// How many cells of this size it reaches out of its own, on each axis.
    pub(super) fn overhang(&self, cell: Vec3) -> DVec3 {
        let beyond = (-self.min).max(self.max - 1.0) + (self.reach / cell.abs()).as_dvec3();
        // An axis on which the cell has no size gives NaN, and so zero.
        beyond.map(|it| if it > FLUSH { it } else { 0.0 })
    }

    /// A ramp with these corners as a hull, which in 3D runs from 0 to 1 along z.
    pub(super) fn prism(&self, corners: &[Vec2; 4], is_2d: bool) -> Option<Arc<Hull>> {
        let depths = &[0.0, 1.0][..if is_2d { 1 } else { 2 }];
        let points = depths.iter().flat_map(|&z| corners.map(|corner| corner.extend(z)));
        self.prism.get_or_init(|| Hull::new(points.collect()).map(Arc::new)).clone()
    }
}

impl Tile {
    /// Its pieces in a cell of this size in the world, which is negative where that is mirrored.
    pub(super) fn pieces(self, cell: Vec3) -> Pieces {
        match self.traits().fill {
            Fill::Whole => smallvec![TilePiece::new([DVec3::ZERO, DVec3::ONE], Vec3::ZERO, None)],
            Fill::Slope(slope) => smallvec![ramp(slope, cell)],
            Fill::Shape(shape) => {
                shape.hitbox().parts().flat_map(|part| pieces_of(&part, cell)).collect()
            }
        }
    }

    /// The axes along which a row of such cells is one block, if a grid can hold the tile.
    pub(super) fn check(self, is_2d: bool) -> Result<BVec3, GridError> {
        let traits = self.traits();
        match traits.fill {
            Fill::Slope(Slope { left, right, .. })
                if ![left, right].iter().all(|height| (0.0..=1.0).contains(height)) =>
            {
                return Err(GridError::SlopeHeights(left, right));
            }
            Fill::Shape(shape) => check_shape(shape.hitbox(), is_2d).map_err(GridError::Shape)?,
            _ => {}
        }
        if !traits.conveyor.is_finite() {
            return Err(GridError::Conveyor(traits.conveyor));
        }
        let mut merges = BVec3::splat(!traits.is_per_cell && traits.action != Action::Ladder);
        for TilePiece { min, max, outline, .. } in self.pieces(Vec3::ONE) {
            merges &= min.cmpeq(DVec3::ZERO) & max.cmpeq(DVec3::ONE);
            merges &= match outline {
                None => BVec3::TRUE,
                Some(Outline::Ramp(_)) => BVec3::new(false, false, true),
                Some(_) => BVec3::FALSE,
            };
        }
        // Each of a stack of one-ways has a face that blocks.
        if let Some(side) = self.one_way_side() {
            merges.set(side.axis(), false);
        }
        Ok(merges)
    }
}

/// One with a level line is a box.
fn ramp(slope: Slope, cell: Vec3) -> TilePiece {
    let corners = slope.corners();
    let Bounds { min, max } = around(&corners);
    let [min, max] = [DVec3::ZERO.with_y(min.y.into()), DVec3::ONE.with_y(max.y.into())];
    let is_level = slope.left == slope.right;
    let outline = (!is_level).then(|| Outline::Ramp(corners.map(|corner| corner * cell.xy())));
    TilePiece::new([min, max], Vec3::ZERO, outline)
}

fn convex_figures(hitbox: &Hitbox, scale: Vec3) -> Vec<Figure> {
    let pieces = figures(hitbox, &Transform::from_scale(scale)).unwrap_or_default();
    pieces.into_iter().map(|piece| piece.figure).collect()
}

fn pieces_of(part: &Hitbox, cell: Vec3) -> impl Iterator<Item = TilePiece> + use<> {
    let in_unit_cell = convex_figures(part, Vec3::ONE);
    let is_round =
        matches!(in_unit_cell[..], [(_, Some(Outline::Round { .. } | Outline::Capsule { .. }))]);
    let shortest =
        if part.is_2d() { cell.xy().abs().min_element() } else { cell.abs().min_element() };
    let in_world = convex_figures(part, if is_round { cell.signum() * shortest } else { cell });
    in_unit_cell.into_iter().zip(in_world).map(move |((unit, _), (placed, outline))| {
        let [mut min, mut max] = match is_round {
            true => [share(unit.offset()); 2],
            false => [unit.low, unit.high].map(share),
        };
        let mut reach = if is_round { placed.half() } else { Vec3::ZERO };
        if unit.is_rectangle() {
            (min.z, max.z, reach.z) = (0.0, 1.0, 0.0);
        }
        TilePiece::new([min, max], reach, outline)
    })
}

fn share(from_middle: Vec3) -> DVec3 {
    let share = from_middle.as_dvec3() + 0.5;
    share.map(|it| if (it - it.round()).abs() < FLUSH { it.round() } else { it })
}

/// The error completes a sentence about the shape.
fn check_shape(shape: &Hitbox, is_2d: bool) -> Result<(), &'static str> {
    if shape.has_mesh() {
        return Err("is a triangle mesh. Use convex hulls");
    }
    let figures = convex_figures(shape, Vec3::ONE);
    let is_inside = |(placed, _): &Figure| {
        let reach = placed.low.abs().max(placed.high.abs());
        let reach = if is_2d { reach.xy().max_element() } else { reach.max_element() };
        f64::from(reach) < 0.5 + MOST_OVERHANG + FLUSH
    };
    if figures.is_empty() {
        Err("is empty, is not finite or crosses itself")
    } else if shape.parts().any(|part| part.is_2d() != is_2d) {
        Err(if is_2d { "is 3D, and the grid is 2D" } else { "is 2D, and the grid is 3D" })
    } else if figures.len() > MOST_PIECES {
        Err("has more than 63 convex pieces")
    } else if !figures.iter().all(is_inside) {
        Err("reaches out of its cell, which runs from -0.5 to 0.5, by more than four cells")
    } else {
        Ok(())
    }
}
