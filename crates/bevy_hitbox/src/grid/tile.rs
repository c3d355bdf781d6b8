use std::hash::{Hash, Hasher};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{CollisionLayers, Side, Solid};

/// What a cell of a [`TileGrid`](crate::TileGrid) holds.
///
/// A hitbox has one contact with all the cells of a grid that are of one kind (solid, one-way or
/// trigger) and have one tag.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Reflect, Serialize, Deserialize)]
#[type_path = "bevy_hitbox"]
pub struct Tile {
    kind: Kind,
    layers: CollisionLayers,
    tag: u16,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Reflect, Serialize, Deserialize)]
enum Kind {
    Solid,
    OneWay(Side),
    Trigger,
    Slope(Slope),
    OneWaySlope(Slope),
}

/// The line across a cell, by its heights as shares of the cell.
#[derive(Clone, Copy, Debug, Reflect, Serialize, Deserialize)]
pub(crate) struct Slope {
    pub(crate) left: f32,
    pub(crate) right: f32,
    /// Whether the solid is above the line.
    pub(crate) is_ceiling: bool,
}

impl Slope {
    fn bits(&self) -> (u32, u32, bool) {
        ((self.left + 0.0).to_bits(), (self.right + 0.0).to_bits(), self.is_ceiling)
    }

    pub(super) fn is_valid(&self) -> bool {
        [self.left, self.right].iter().all(|height| (0.0..=1.0).contains(height))
    }
}

impl PartialEq for Slope {
    fn eq(&self, other: &Self) -> bool {
        self.bits() == other.bits()
    }
}

impl Eq for Slope {}

impl Hash for Slope {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.bits().hash(state);
    }
}

impl Tile {
    /// Blocks, like a static solid.
    pub const SOLID: Self = Self::new(Kind::Solid);

    /// Blocks only what comes from above.
    pub const ONE_WAY: Self = Self::one_way(Side::Above);

    /// Only reports: spikes, water, a ladder.
    pub const TRIGGER: Self = Self::new(Kind::Trigger);

    const fn new(kind: Kind) -> Self {
        Self { kind, layers: CollisionLayers::ALL, tag: 0 }
    }

    /// Blocks only what comes from this side.
    pub const fn one_way(side: Side) -> Self {
        Self::new(Kind::OneWay(side))
    }

    /// Solid below the line between these heights, from 0 at the bottom of its cell to 1 at the top. In a 3D
    /// grid it is level along z.
    pub const fn slope(left: f32, right: f32) -> Self {
        Self::new(Kind::Slope(Slope { left, right, is_ceiling: false }))
    }

    /// Solid above the line between these heights.
    pub const fn ceiling_slope(left: f32, right: f32) -> Self {
        Self::new(Kind::Slope(Slope { left, right, is_ceiling: true }))
    }

    /// A [`slope`](Self::slope) that blocks only what comes from above it.
    pub const fn one_way_slope(left: f32, right: f32) -> Self {
        Self::new(Kind::OneWaySlope(Slope { left, right, is_ceiling: false }))
    }

    /// Puts the tile on these layers. The default is all.
    #[must_use]
    pub const fn with_layers(self, layers: CollisionLayers) -> Self {
        Self { layers, ..self }
    }

    /// Gives the tile a number of your own, which tells spikes from water. The default is 0. A hit
    /// has it as [`Part::tag`](crate::Part::tag).
    #[must_use]
    pub const fn with_tag(self, tag: u16) -> Self {
        Self { tag, ..self }
    }

    /// [`Solid::Static`], unless it is a trigger.
    pub fn solid(self) -> Option<Solid> {
        (self.kind != Kind::Trigger).then_some(Solid::Static)
    }

    /// The only side from which it blocks, if it is a one-way.
    pub const fn one_way_side(self) -> Option<Side> {
        match self.kind {
            Kind::OneWay(side) => Some(side),
            Kind::OneWaySlope(_) => Some(Side::Above),
            _ => None,
        }
    }

    /// There is none if it fills its cell.
    pub(crate) const fn line(self) -> Option<Slope> {
        if let Kind::Slope(slope) | Kind::OneWaySlope(slope) = self.kind {
            Some(slope)
        } else {
            None
        }
    }

    /// Its layers.
    pub const fn layers(self) -> CollisionLayers {
        self.layers
    }

    /// Its tag.
    pub const fn tag(self) -> u16 {
        self.tag
    }
}
