//! The shape of a tile, and its mirror images.

use bevy::prelude::*;

use super::Tile;
use crate::{
    Hitbox,
    grid::traits::{Fill, Kind, Slope, Traits},
};

impl Tile {
    /// Its shape, in a cell that runs from -0.5 to 0.5, or `None` for a plain tile that fills its cell. A slope gives a 2D polygon.
    pub fn shape(self) -> Option<Hitbox> {
        match self.traits().fill {
            Fill::Whole => None,
            Fill::Slope(slope) => Some(Hitbox::convex_hull_2d(slope.corners().map(|it| it - 0.5))),
            Fill::Shape(shape) => Some(shape.into()),
        }
    }

    /// Mirrors its shape from left to right. A one-way's side and a conveyor stay as they are.
    #[must_use]
    pub fn flipped_x(self) -> Self {
        let mirror = Mat3::from_diagonal(vec3(-1.0, 1.0, 1.0));
        self.with_slope(|it| Slope { left: it.right, right: it.left, ..it })
            .unwrap_or_else(|| self.reflected(mirror))
    }

    /// Mirrors its shape from top to bottom.
    #[must_use]
    pub fn flipped_y(self) -> Self {
        let mirror = Mat3::from_diagonal(vec3(1.0, -1.0, 1.0));
        let flipped = |Slope { left, right, is_ceiling }| Slope {
            left: 1.0 - left,
            right: 1.0 - right,
            is_ceiling: !is_ceiling,
        };
        self.with_slope(flipped).unwrap_or_else(|| self.reflected(mirror))
    }

    /// Mirrors its shape in the diagonal from the top left to the bottom right, as Tiled does to turn a tile. A slope
    /// becomes a 2D polygon.
    #[must_use]
    pub fn flipped_diagonally(self) -> Self {
        self.reflected(Mat3::from_cols(Vec3::NEG_Y, Vec3::NEG_X, Vec3::Z))
    }

    fn reflected(self, mirror: Mat3) -> Self {
        self.shape().map_or(self, |shape| self.with_shape(shape.reflected(mirror)))
    }

    /// There is none unless it is a slope.
    fn with_slope(self, change: impl Fn(Slope) -> Slope) -> Option<Self> {
        let kind = match self.kind {
            Kind::Slope(slope) => Kind::Slope(change(slope)),
            Kind::OneWaySlope(slope) => Kind::OneWaySlope(change(slope)),
            Kind::Other(traits @ Traits { fill: Fill::Slope(slope), .. }) => {
                Kind::Other(Traits { fill: Fill::Slope(change(slope)), ..traits })
            }
            _ => return None,
        };
        Some(Self { kind, ..self })
    }
}
