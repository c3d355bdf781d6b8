//! The plain data that a step keeps for each hitbox, and the rules for a pair.

use bevy::prelude::*;

use crate::{
    Bounds, CollisionLayers, Side, Solid,
    geometry::{impact::Leg, placed::Placed, rank},
};

/// A body's position in [`Bodies`](crate::bodies::Bodies), and its id in its tree.
pub(crate) type Slot = u32;

/// What a hitbox is, apart from where.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Role {
    pub(crate) owner: Entity,
    pub(crate) parent: Option<Entity>,
    pub(crate) layers: CollisionLayers,
    pub(crate) solid: Option<Solid>,
    /// Only an immovable solid has one.
    pub(crate) one_way: Option<Side>,
    pub(crate) swept: bool,
    pub(crate) drops_through: bool,
    pub(crate) carries: bool,
}

/// Why two bodies do not pair.
pub(crate) enum Refusal {
    SameOwner,
    BothImmovable,
    Layers,
}

#[derive(Clone, Debug)]
pub(crate) struct Body {
    pub(crate) entity: Entity,
    pub(crate) role: Role,
    pub(crate) shape: Placed,
    /// The position that the game gave it, before this step's push-out.
    pub(crate) intended: Vec3,
    /// Its position and bounds after the last step, unless it has jumped since.
    pub(crate) previous: Option<(Vec3, Bounds)>,
}

impl Body {
    #[inline]
    pub(crate) fn bounds(&self) -> Bounds {
        self.shape.bounds()
    }

    pub(crate) fn intended_bounds(&self) -> Bounds {
        self.shape.at(self.intended).bounds()
    }

    pub(crate) fn previous_bounds(&self) -> Bounds {
        self.previous.map_or_else(|| self.intended_bounds(), |(_, bounds)| bounds)
    }

    /// What its tree holds. A dynamic solid must also find what it is flush with but for rounding.
    #[inline]
    pub(crate) fn tree_bounds(&self) -> Bounds {
        if self.is_dynamic() {
            self.bounds().grown(2.0 * self.shape.slack())
        } else {
            self.bounds()
        }
    }

    #[inline]
    pub(crate) fn is_dynamic(&self) -> bool {
        self.role.solid == Some(Solid::Dynamic)
    }

    #[inline]
    pub(crate) fn is_static(&self) -> bool {
        self.role.solid == Some(Solid::Static)
    }

    #[inline]
    pub(crate) fn is_immovable(&self) -> bool {
        matches!(self.role.solid, Some(Solid::Static | Solid::Kinematic))
    }

    /// Where this step's path starts, if it has one.
    pub(crate) fn path_start(&self) -> Option<Vec3> {
        let has_paths =
            self.role.swept && !self.is_static() || self.role.solid == Some(Solid::Kinematic);
        let (start, _) = self.previous.filter(|_| has_paths)?;
        (start != self.shape.position || start != self.intended).then_some(start)
    }

    /// Its straight move in this step. Without a path, it stands still where it is now.
    pub(crate) fn leg(&self) -> Leg {
        Leg::new(
            self.shape.at(self.path_start().unwrap_or(self.shape.position)).bounds(),
            self.bounds(),
        )
    }

    /// Why the two cannot be in contact wherever they are, if they cannot.
    #[inline]
    pub(crate) fn refusal(&self, other: &Self) -> Option<Refusal> {
        if self.role.owner == other.role.owner {
            Some(Refusal::SameOwner)
        } else if self.is_immovable() && other.is_immovable() {
            Some(Refusal::BothImmovable)
        } else {
            (!self.role.layers.meets(other.role.layers)).then_some(Refusal::Layers)
        }
    }

    #[inline]
    pub(crate) fn pairs_with(&self, other: &Self) -> bool {
        self.refusal(other).is_none()
    }

    pub(crate) fn ignores_layers_of(&self, solid: &Self) -> bool {
        self.is_dynamic() && self.role.layers.blocked_by & solid.role.layers.memberships == 0
    }

    pub(crate) fn drops_through(&self, solid: &Self) -> bool {
        self.role.drops_through && solid.role.one_way.is_some()
    }

    /// Whether two bodies that pair are solid to each other, from some side at least.
    #[inline]
    pub(crate) fn is_solid_to(&self, other: &Self) -> bool {
        let is_stopped = |body: &Self, by: &Self| {
            body.role.solid.is_some() && !body.ignores_layers_of(by) && !body.drops_through(by)
        };
        is_stopped(self, other) && is_stopped(other, self)
    }

    /// Whether `solid` stops this body when it is at `shape`, as far as one-ways go.
    pub(crate) fn is_on_blocking_side(&self, shape: &Placed, solid: &Self) -> bool {
        let Some(side) = solid.role.one_way else { return true };
        let (was, solid_was) = (self.previous_bounds(), solid.previous_bounds());
        let was = Placed {
            position: was.center(),
            offset: Vec3::ZERO,
            half: was.max / 2.0 - was.min / 2.0,
            ..*shape
        };
        // A path shows where a body came in, so a swept one that came round the edge is not lifted.
        shape.is_clear_of(&solid.bounds(), side)
            || was.is_clear_of(&solid_was, side)
                && (!self.role.swept || was.is_in_line_with(&solid_was, side.axis()))
    }

    /// Whether two bodies that pair block each other where they are.
    #[inline]
    pub(crate) fn blocks(&self, other: &Self) -> bool {
        self.is_solid_to(other)
            && self.is_on_blocking_side(&self.shape, other)
            && other.is_on_blocking_side(&other.shape, self)
    }

    /// The lesser body of a pair is the `entity` of its events: the more mobile, and then by place.
    pub(crate) fn precedence(&self) -> (u8, bool, [i32; 6]) {
        let weight = match self.role.solid {
            Some(Solid::Dynamic) => 0,
            None => 1,
            Some(Solid::Kinematic) => 2,
            Some(Solid::Static) => 3,
        };
        (weight, !self.role.swept, rank(&self.bounds()))
    }
}
