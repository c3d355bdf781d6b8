use bevy::{ecs::entity::MapEntities, prelude::*};

use crate::Side;

/// The solids that blocked each side of a dynamic solid after the last step.
///
/// The plugin adds it and keeps it up to date. Where several solids share a side, it names the one
/// that covers most of it; [`Collisions`](crate::Collisions) has them all.
///
/// The sides are those of the body's [`Up`](crate::Up). The axes that are named here are for an up of +y.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, MapEntities, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_hitbox"]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
pub struct Touching {
    #[entities]
    sides: [Option<Entity>; 6],
}

impl Touching {
    /// The solid on this side.
    pub fn get(&self, side: Side) -> Option<Entity> {
        self.sides[side as usize]
    }

    /// Each side that is blocked, with the solid there.
    pub fn iter(&self) -> impl Iterator<Item = (Side, Entity)> {
        Side::ALL.into_iter().filter_map(|side| Some((side, self.get(side)?)))
    }

    /// Whether a solid is towards -y. It may be too steep to stand on, which [`Ground`](crate::Ground) tells.
    pub fn below(&self) -> bool {
        self.get(Side::Below).is_some()
    }

    /// Whether a solid is towards +y.
    pub fn above(&self) -> bool {
        self.get(Side::Above).is_some()
    }

    /// Whether a solid is towards -x.
    pub fn left(&self) -> bool {
        self.get(Side::Left).is_some()
    }

    /// Whether a solid is towards +x.
    pub fn right(&self) -> bool {
        self.get(Side::Right).is_some()
    }

    /// Whether a solid is towards +z.
    pub fn back(&self) -> bool {
        self.get(Side::Back).is_some()
    }

    /// Whether a solid is towards -z.
    pub fn forward(&self) -> bool {
        self.get(Side::Forward).is_some()
    }

    /// The sides are in the order of [`Side::ALL`].
    pub(crate) fn new(sides: [Option<Entity>; 6]) -> Self {
        Self { sides }
    }
}
