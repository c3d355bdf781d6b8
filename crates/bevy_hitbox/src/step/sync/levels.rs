//! A level is an entity with a static solid or a grid on it or below it.

use bevy::{ecs::entity::EntityHashMap, prelude::*};

use crate::{Solid, TileGrid};

/// The answers so far in one step, so that no entity is looked at twice.
#[derive(Default)]
pub(super) struct Levels(EntityHashMap<bool>);

impl Levels {
    pub(super) fn contains(&mut self, top: Entity, world: &World) -> bool {
        // The way down from `top`, each entity with the number of its children that are done.
        let mut way = vec![(top, 0)];
        while let Some(&(entity, done)) = way.last() {
            let known = if done == 0 { self.0.get(&entity).copied() } else { None };
            if known.unwrap_or_else(|| is_terrain(entity, world)) {
                self.0.extend(way.into_iter().map(|(entity, _)| (entity, true)));
                return true;
            }
            self.0.insert(entity, false);
            let children = world.get::<Children>(entity).filter(|_| known.is_none());
            way.pop();
            if let Some(&child) = children.and_then(|children| children.get(done)) {
                way.extend([(entity, done + 1), (child, 0)]);
            }
        }
        false
    }
}

fn is_terrain(entity: Entity, world: &World) -> bool {
    world.get(entity) == Some(&Solid::Static) || world.get::<TileGrid>(entity).is_some()
}
