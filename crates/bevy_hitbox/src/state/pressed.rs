//! Which solids a crushed body was left in.
//!
//! Depth alone would say, once a press is deep enough, that the way out is sideways.

use bevy::{ecs::entity::MapEntities, prelude::*};
use hitbox_core::bounds::face;

use crate::{Side, rules, store::Body};

/// Sorted by the body, and then the deepest first.
#[derive(Clone, Default, Deref)]
pub(crate) struct Pressed(Vec<Held>);

/// A body that is left in a solid.
#[derive(Clone, Copy, MapEntities)]
pub(crate) struct Held {
    #[entities]
    pub(crate) entity: Entity,
    #[entities]
    pub(crate) by: Entity,
    /// The way that it pushes, and where its face on that side is, which tells a grid's boxes apart.
    pub(crate) side: Side,
    pub(crate) front: f32,
}

impl Held {
    pub(crate) fn is_by(&self, solid: Body) -> bool {
        let reaches_further = self.side.is_beyond(face(&solid.bounds(), self.side), self.front);
        solid.entity() == self.by
            && rules::blocking_sides(solid).contains(self.side)
            && !(solid.is_static() && reaches_further)
    }
}

impl MapEntities for Pressed {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        self.0.map_entities(mapper);
        self.0.sort_by_key(|held| held.entity);
    }
}

impl Pressed {
    pub(crate) fn replace(&mut self, all: impl IntoIterator<Item = Held>) {
        self.0.clear();
        self.0.extend(all);
        self.0.sort_by_key(|held| held.entity);
    }

    /// The solids that press a body.
    #[inline]
    pub(crate) fn on(&self, entity: Entity) -> impl Iterator<Item = &Held> {
        let from = self.partition_point(|held| held.entity < entity);
        self[from..].iter().take_while(move |held| held.entity == entity)
    }

    /// The way that a solid presses a body, if it does.
    pub(crate) fn way(&self, entity: Entity, solid: Body) -> Option<Side> {
        self.on(entity).find(|held| held.is_by(solid)).map(|held| held.side)
    }
}
