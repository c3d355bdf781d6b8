mod shapes;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::traits::{Action, Fill, Kind, SharedShape, Slope, Traits};
use crate::{CollisionLayers, Hitbox, Side, Solid};

/// What a cell of a [`TileGrid`](crate::TileGrid) holds.
///
/// A hitbox has one contact with all the cells of a grid that are of one kind (solid, one-way or
/// trigger) and have one tag, unless their tile is [`per_cell`](Self::per_cell).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Reflect, Serialize, Deserialize)]
#[type_path = "bevy_hitbox"]
pub struct Tile {
    kind: Kind,
    layers: CollisionLayers,
    tag: u16,
}

impl Tile {
    /// Blocks, like a static solid.
    pub const SOLID: Self = Self::new(Kind::Solid);
    /// Blocks only what comes from above.
    pub const ONE_WAY: Self = Self::one_way(Side::Above);
    /// Only reports: spikes, water, a coin.
    pub const TRIGGER: Self = Self::new(Kind::Trigger);
    /// A trigger that is also a one-way where there is no ladder in the cell above. Standing on a ladder and
    /// climbing it are one contact, which `blocks` only at the top.
    pub const LADDER: Self = Self::new(Kind::Other(Traits::new(Action::Ladder, Fill::Whole)));

    const fn new(kind: Kind) -> Self {
        Self { kind, layers: CollisionLayers::ALL, tag: 0 }
    }

    /// Blocks only what comes from this side.
    pub const fn one_way(side: Side) -> Self {
        Self::new(Kind::OneWay(side))
    }

    /// Reports only what enters from this side, like a [`OneWayTrigger`](crate::OneWayTrigger).
    pub const fn one_way_trigger(side: Side) -> Self {
        Self::new(Kind::Other(Traits::new(Action::OneWayTrigger(side), Fill::Whole)))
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

    /// Makes the tile fill only this part of its cell, which is 1 wide and has its middle at the origin.
    ///
    /// The shape is 2D in a 2D grid and 3D in a 3D one, is no triangle mesh, and has at most 63 convex
    /// pieces. It may reach up to four cells out of its own. It stretches with the cell, but a round one stays round and takes the
    /// shortest side. Each different shape is kept until the program ends.
    ///
    /// ```
    /// # use bevy::prelude::*;
    /// # use bevy_hitbox::prelude::*;
    /// let lower_half = Hitbox::cuboid(1.0, 0.5, 1.0).with_offset(vec3(0.0, -0.25, 0.0));
    /// let top_step = Hitbox::cuboid(0.5, 0.5, 1.0).with_offset(vec3(0.25, 0.25, 0.0));
    /// let slab = Tile::SOLID.with_shape(lower_half.clone());
    /// let stairs = Tile::SOLID.with_shape(Hitbox::compound([lower_half, top_step]));
    ///
    /// let tooth = Hitbox::triangle(vec2(-0.5, -0.5), vec2(0.5, -0.5), vec2(0.0, 0.0));
    /// let spike = Tile::TRIGGER.with_shape(tooth);
    /// ```
    #[must_use]
    pub fn with_shape(self, shape: impl Into<Hitbox>) -> Self {
        let fill = Fill::Shape(SharedShape::from(shape.into()));
        Self { kind: Kind::Other(Traits { fill, ..self.traits() }), ..self }
    }

    /// Gives each such cell a contact of its own, with its own start and end: for coins, and for blocks that
    /// break.
    #[must_use]
    pub const fn per_cell(self) -> Self {
        Self { kind: Kind::Other(Traits { is_per_cell: true, ..self.traits() }), ..self }
    }

    /// Makes the tile move what stands on it this far in each fixed timestep, like a [`Conveyor`](crate::Conveyor).
    #[must_use]
    pub const fn with_conveyor(self, conveyor: Vec3) -> Self {
        Self { kind: Kind::Other(Traits { conveyor, ..self.traits() }), ..self }
    }

    /// Puts the tile on these layers. The default is all.
    #[must_use]
    pub const fn with_layers(self, layers: CollisionLayers) -> Self {
        Self { layers, ..self }
    }

    /// Gives the tile a number of your own, which tells spikes from water. The default is 0. A hit
    /// has it as [`Part::tag`](crate::Part::tag).
    #[must_use]
    pub const fn with_tag(mut self, tag: u16) -> Self {
        self.tag = tag;
        self
    }

    /// [`Solid::Static`], unless it is a trigger or a ladder.
    pub fn solid(self) -> Option<Solid> {
        matches!(self.traits().action, Action::Solid | Action::OneWay(_)).then_some(Solid::Static)
    }

    /// The only side from which it blocks, if it is a one-way.
    pub const fn one_way_side(self) -> Option<Side> {
        if let Action::OneWay(side) = self.traits().action { Some(side) } else { None }
    }

    /// The only side from which it reports, if it is a one-way trigger.
    pub const fn trigger_side(self) -> Option<Side> {
        if let Action::OneWayTrigger(side) = self.traits().action { Some(side) } else { None }
    }

    /// Whether it was made from [`LADDER`](Self::LADDER).
    pub const fn is_ladder(self) -> bool {
        matches!(self.traits().action, Action::Ladder)
    }

    /// Whether each such cell has a contact of its own.
    pub const fn is_per_cell(self) -> bool {
        self.traits().is_per_cell
    }

    /// How far it moves what stands on it in each fixed timestep.
    pub const fn conveyor(self) -> Vec3 {
        self.traits().conveyor
    }

    /// Its layers.
    pub const fn layers(self) -> CollisionLayers {
        self.layers
    }

    /// Its tag.
    pub const fn tag(self) -> u16 {
        self.tag
    }

    pub(crate) const fn traits(self) -> Traits {
        self.kind.traits()
    }
}
