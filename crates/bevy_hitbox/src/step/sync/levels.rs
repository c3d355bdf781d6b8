//! A level is an entity with a static solid or a static grid on it or below it, or a kinematic solid or grid below it.

use bevy::{ecs::entity::EntityHashMap, prelude::*};

use crate::{
    Teleport,
    store::{Body, Store, Surroundings},
};

pub(super) struct Levels<'a> {
    world: &'a World,
    /// The answers so far in this step, so that no entity is looked at twice.
    known: EntityHashMap<bool>,
    /// The way down in a search: each entity, with the number of its children that are done.
    way: Vec<(Entity, usize)>,
}

impl<'a> Levels<'a> {
    pub(super) fn new(world: &'a World) -> Self {
        Self { world, known: default(), way: Vec::new() }
    }
}

impl Surroundings for Levels<'_> {
    fn is_level(&mut self, top: Entity, store: &Store) -> bool {
        let is_terrain = |entity| match store.of(entity) {
            Some(first) if first.role().is_in_grid => false,
            first => first.is_some_and(Body::is_static) || store.has_grid(entity),
        };
        let way = &mut self.way;
        way.push((top, 0));
        while let Some(&(entity, done)) = way.last() {
            if done == 0
                && entity != top
                && (store.has_grid(entity) || store.of(entity).is_some_and(Body::is_immovable))
            {
                way.pop();
                self.known.extend(way.drain(..).map(|(entity, _)| (entity, true)));
                return true;
            }
            let known = if done == 0 { self.known.get(&entity).copied() } else { None };
            if known.unwrap_or_else(|| is_terrain(entity)) {
                self.known.extend(way.drain(..).map(|(entity, _)| (entity, true)));
                return true;
            }
            self.known.insert(entity, false);
            let children = self.world.get::<Children>(entity).filter(|_| known.is_none());
            way.pop();
            if let Some(&child) = children.and_then(|children| children.get(done)) {
                way.extend([(entity, done + 1), (child, 0)]);
            }
        }
        false
    }

    fn teleports(&self, entity: Entity) -> bool {
        self.world.get::<Teleport>(entity).is_some()
    }
}
