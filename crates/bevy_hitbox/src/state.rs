//! All that one step hands to the next.

pub(crate) mod history;

use bevy::{ecs::entity::MapEntities, prelude::*};

use crate::step::{report::contacts::Contacts, resolve::Pressed};
use history::History;

/// What the plugin remembers from step to step: the open contacts, and where things were.
///
/// To roll back, clone it with the game's state, put the clone back, and map its entities. The next
/// step or [refresh](crate::refresh_hitboxes) notices, and brings the trees in line. The
/// [manual](crate::manual::rollback) has the whole list of what to roll back.
#[derive(Resource, Clone, Default)]
#[component(map_entities)]
#[cfg_attr(
    feature = "serialize",
    derive(Reflect, serde::Serialize, serde::Deserialize),
    reflect(opaque, Resource, Clone, Default, Serialize, Deserialize),
    type_path = "bevy_hitbox"
)]
pub struct CollisionState {
    // The plugin's own writes bypass change detection, so that a change means a restore.
    pub(crate) contacts: Contacts,
    pub(crate) pressed: Pressed,
    pub(crate) history: History,
}

impl MapEntities for CollisionState {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        self.contacts.map_entities(mapper);
        self.pressed.map_entities(mapper);
        self.history.map_entities(mapper);
    }
}
