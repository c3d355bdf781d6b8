//! All that one step hands to the next.

mod by_entity;
pub(crate) mod contacts;
pub(crate) mod past;
pub(crate) mod pressed;
#[cfg(feature = "serialize")]
mod saved;
pub(crate) mod snapshot;
mod snapshots;

use std::sync::Arc;

use bevy::{ecs::entity::MapEntities, prelude::*};

use crate::store::history::History;
use contacts::Contacts;
use past::Past;
use pressed::Pressed;

/// What the plugin remembers from step to step: the open contacts, and where things were.
///
/// To roll back, clone it with the game's state, put the clone back, and map its entities. The next
/// step or [refresh](crate::refresh_hitboxes) notices, and brings the trees in line. The
/// [manual](crate::manual::rollback) has the whole list of what to roll back.
#[derive(Resource, Clone, Default)]
#[component(map_entities)]
#[cfg_attr(
    feature = "serialize",
    derive(Reflect),
    reflect(opaque, Resource, Clone, Default, Serialize, Deserialize),
    type_path = "bevy_hitbox"
)]
pub struct CollisionState {
    // The plugin's own writes bypass change detection, so that a change means a restore.
    pub(crate) contacts: Contacts,
    pub(crate) pressed: Pressed,
    pub(crate) past: Past,
    pub(crate) history: Option<Arc<History>>,
}

impl MapEntities for CollisionState {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        self.contacts.map_entities(mapper);
        self.pressed.map_entities(mapper);
        self.past.map_entities(mapper);
        if let Some(history) = &mut self.history {
            Arc::make_mut(history).map_entities(mapper);
        }
    }
}
