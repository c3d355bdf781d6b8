//! What a body is, apart from where.

use bevy::prelude::*;

use crate::{CollisionLayers, Side, Solid, Touching};

/// What decides how a body pairs. [`rules`](crate::rules) says what follows from it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Role {
    pub(crate) entity: Entity,
    pub(crate) owner: Entity,
    pub(crate) layers: CollisionLayers,
    /// The bodies of one entity and one group share their contacts. A hitbox is group 0, and a grid
    /// has one for each tag and kind of tile.
    pub(crate) group: u32,
    pub(crate) solid: Option<Solid>,
    /// Only an immovable solid has one.
    pub(crate) one_way: Option<Side>,
    /// For a part of a compound, a bit for each side on which another part reaches further.
    pub(crate) inner_sides: u8,
    pub(crate) swept: bool,
    pub(crate) drops_through: bool,
    pub(crate) carries: bool,
    pub(crate) pushes_sideways: bool,
    pub(crate) has_parent: bool,
    /// Whether it is a dynamic solid with `Ground`, or with `StepUp` and so can be part way up a ledge.
    pub(crate) has_footing: bool,
    /// Whether its outline counts only for events and queries.
    pub(crate) blocks_as_bounds: bool,
    /// Whether its outline is a composite.
    pub(crate) has_leaves: bool,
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
            group: 0,
            solid: None,
            one_way: None,
            inner_sides: 0,
            swept: false,
            drops_through: false,
            carries: false,
            pushes_sideways: false,
            has_parent: false,
            has_footing: false,
            blocks_as_bounds: false,
            has_leaves: false,
        }
    }

    #[inline]
    pub(crate) fn is_in_grid(&self) -> bool {
        self.group != 0
    }

    /// Whether it is level geometry, which the static tree holds: a static solid, or any cells.
    #[inline]
    pub(crate) fn is_level(&self) -> bool {
        self.solid == Some(Solid::Static) || self.is_in_grid()
    }

    /// Whether a step needs to know where it was after the last one.
    pub(crate) fn has_history(&self) -> bool {
        match self.solid {
            None => self.swept,
            Some(Solid::Static) => self.one_way.is_some() && !self.is_in_grid(),
            Some(Solid::Kinematic | Solid::Dynamic) => true,
        }
    }
}

/// A copy of the components that say how a dynamic solid moves.
#[derive(Clone, Copy, Default)]
pub(crate) struct Walker {
    /// A solid that was made dynamic in place has none until its first step ends.
    pub(crate) touching: Option<Touching>,
    pub(crate) step_up: Option<f32>,
    pub(crate) corner_nudge: Option<f32>,
    pub(crate) weight: Option<f32>,
    /// From `MaxSlope`: the least y of a floor's normal.
    pub(crate) least_rise: Option<f32>,
    pub(crate) floor_snap: Option<f32>,
    pub(crate) has_ground: bool,
}

impl Walker {
    /// Whether a face with this outward normal is a floor to it.
    #[inline]
    pub(crate) fn is_floor(&self, normal: Vec3) -> bool {
        match self.least_rise {
            Some(least) => normal.y >= least,
            None => Side::towards(normal) == Side::Above,
        }
    }

    /// What it stood on after the last step.
    pub(crate) fn ground(&self) -> Option<Entity> {
        self.touching?.get(Side::Below)
    }
}
