use bevy::{ecs::entity::MapEntities, prelude::*};

use crate::Side;

/// The solids that blocked each side of a dynamic solid after the last step.
///
/// The plugin adds it and keeps it up to date. Where several solids share a side, it names the one
/// that covers most of it; [`Collisions`](crate::Collisions) has them all.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[cfg_attr(
    feature = "serialize",
    derive(serde::Serialize, serde::Deserialize),
    reflect(Serialize, Deserialize)
)]
pub struct Touching {
    #[entities]
    sides: Sides,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
struct Sides([Option<Entity>; 6]);

impl MapEntities for Sides {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        self.0.iter_mut().for_each(|side| side.map_entities(mapper));
    }
}

impl Touching {
    /// The solid on this side.
    pub fn get(&self, side: Side) -> Option<Entity> {
        self.sides.0[side as usize]
    }

    /// Each side that is blocked, with the solid there.
    pub fn iter(&self) -> impl Iterator<Item = (Side, Entity)> {
        Side::ALL.into_iter().filter_map(|side| Some((side, self.get(side)?)))
    }

    /// Whether a solid is towards -y: the body stands on something.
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

    pub(crate) fn set(&mut self, side: Side, entity: Entity) {
        self.sides.0[side as usize] = Some(entity);
    }
}
