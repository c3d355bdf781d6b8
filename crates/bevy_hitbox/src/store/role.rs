//! What a body is, apart from where.

use bevy::prelude::*;
use hitbox_core::mover::Settings;

use crate::{CollisionLayers, Side, Solid, Touching};

/// What decides how a body pairs. [`rules`](crate::rules) says what follows from it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Role {
    pub(crate) entity: Entity,
    pub(crate) owner: Entity,
    pub(crate) layers: CollisionLayers,
    pub(crate) solid: Option<Solid>,
    /// Only an immovable solid has one.
    pub(crate) one_way: Option<Side>,
    /// Only a trigger has one: the side by which a contact with it must begin.
    pub(crate) trigger_side: Option<Side>,
    /// For a part of a compound, a bit for each side on which another part reaches further.
    pub(crate) inner_sides: u8,
    pub(crate) swept: bool,
    /// Whether it has `SweptRotation`, `Bounce` or `HitsLeft`, and can use that.
    pub(crate) swings: bool,
    pub(crate) bounces: bool,
    pub(crate) is_limited: bool,
    pub(crate) drops_through: bool,
    pub(crate) carries: bool,
    pub(crate) pushes_sideways: bool,
    pub(crate) has_parent: bool,
    /// Whether it is a dynamic solid with `Ground`, or with `StepUp` and so can be part way up a ledge.
    pub(crate) has_footing: bool,
    /// Whether it is a dynamic solid whose up is not +y.
    pub(crate) is_tilted: bool,
    /// Whether it has `MoveHits`, and can use that.
    pub(crate) lists_hits: bool,
    /// Whether it is a composite, or a grid's cells.
    pub(crate) has_leaves: bool,
    pub(crate) is_in_grid: bool,
    /// Whether it is trigger cells of a kinematic grid, which have a path as its solid ones do.
    pub(crate) moves_with_grid: bool,
    /// Whether its cells share their contacts with those of its owner's other grids.
    pub(crate) is_joined: bool,
    /// Whether any of its cells has an outline.
    pub(crate) has_shaped_tiles: bool,
    /// Whether it, or any of its cells, is a conveyor.
    pub(crate) conveys: bool,
}

impl Role {
    /// That of an empty slot.
    pub(super) const VACANT: Self = Self::of(Entity::PLACEHOLDER);

    /// That of a hitbox with no other component.
    pub(crate) const fn of(entity: Entity) -> Self {
        Self {
            entity,
            owner: entity,
            layers: CollisionLayers::ALL,
            solid: None,
            one_way: None,
            trigger_side: None,
            inner_sides: 0,
            swept: false,
            swings: false,
            bounces: false,
            is_limited: false,
            drops_through: false,
            carries: false,
            pushes_sideways: false,
            has_parent: false,
            has_footing: false,
            is_tilted: false,
            lists_hits: false,
            has_leaves: false,
            is_in_grid: false,
            moves_with_grid: false,
            is_joined: false,
            has_shaped_tiles: false,
            conveys: false,
        }
    }

    #[inline]
    pub(super) fn is_vacant(&self) -> bool {
        self.entity == Entity::PLACEHOLDER
    }

    /// Whether it is level geometry, which the static tree holds: a static solid, or a static grid's cells.
    #[inline]
    pub(crate) fn is_level(&self) -> bool {
        self.solid.map_or(self.is_in_grid && !self.moves_with_grid, |solid| solid == Solid::Static)
    }

    /// Whether a step needs to know where it was after the last one. A hitbox that meets nothing has none,
    /// as if it were disabled.
    pub(crate) fn has_history(&self) -> bool {
        match self.solid {
            _ if !self.is_in_grid && !self.layers.meets(CollisionLayers::ALL) => false,
            None if self.is_in_grid => self.moves_with_grid,
            None => self.swept || self.trigger_side.is_some(),
            Some(Solid::Static) => self.one_way.is_some() && !self.is_in_grid,
            Some(Solid::Kinematic | Solid::Dynamic) => true,
        }
    }
}

/// A copy of the components that say how a dynamic solid moves.
#[derive(Clone, Copy, Default)]
pub(crate) struct Walker {
    /// A solid that was made dynamic in place has none until its first step ends.
    pub(crate) touching: Option<Touched>,
    pub(crate) settings: Settings,
    pub(crate) reach_of_help: Vec3A,
    pub(crate) weight: Option<f32>,
    pub(crate) has_ground: bool,
    pub(crate) bounces: bool,
}

impl Walker {
    /// What it stood on after the last step.
    pub(crate) fn ground(&self) -> Option<Entity> {
        self.touching.as_ref()?.get(Side::Below)
    }
}

/// A [`Touching`] as plain numbers, which are quicker to build and to compare. Zero is no entity.
#[derive(Clone, Copy, Default)]
pub(crate) struct Touched([u64; 6]);

impl Touched {
    /// As `==`, which would call `memcmp`.
    #[inline(always)]
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).fold(0, |all, (a, b)| all | a ^ b) == 0
    }

    #[inline(always)]
    pub(crate) fn get(&self, side: Side) -> Option<Entity> {
        Entity::try_from_bits(self.0[side as usize])
    }

    #[inline(always)]
    pub(crate) fn set(&mut self, side: usize, entity: Option<Entity>) {
        self.0[side] = entity.map_or(0, Entity::to_bits);
    }
}

impl From<Touching> for Touched {
    #[inline]
    fn from(touching: Touching) -> Self {
        Self(Side::ALL.map(|side| touching.get(side).map_or(0, Entity::to_bits)))
    }
}

impl From<Touched> for Touching {
    #[inline]
    fn from(touched: Touched) -> Self {
        Self::new(Side::ALL.map(|side| touched.get(side)))
    }
}
