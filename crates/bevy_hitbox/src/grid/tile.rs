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
        if let Kind::OneWay(side) = self.kind { Some(side) } else { None }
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
