//! What is kept of one step.

use std::{sync::Arc, time::Duration};

use bevy::prelude::*;

use super::{components::Components, scene::Index};
use crate::{CollisionEvent, CrushEvent, TraceEntry};

#[derive(Clone, Default)]
pub(crate) struct Record {
    /// What the game has replaced since the step before. Most entities change only their translation.
    pub(super) translations: Vec<(Index, Vec3)>,
    pub(super) transforms: Vec<(Index, Transform)>,
    pub(super) components: Vec<(Index, Option<Arc<Components>>)>,
    /// The memory that those components keep alive.
    pub(super) held_bytes: usize,
    /// The translations that the step has replaced.
    pub(super) pushed: Vec<(Index, Vec3)>,
    /// The markers that it has used up.
    pub(crate) teleported: Vec<Entity>,
    pub(crate) launched: Vec<(Entity, Vec3)>,
    /// Its length and the fixed timestep, if a conveyor went by them.
    pub(crate) clock: Option<[Duration; 2]>,
    /// The hitboxes with a history that had no path, sorted.
    pub(crate) jumped: Vec<Entity>,
    /// What the mover and the crowd solver did. A move that was made again begins anew with its `Ask`.
    pub(crate) entries: Vec<(Entity, TraceEntry)>,
    pub(crate) events: Vec<CollisionEvent>,
    pub(crate) crushes: Vec<CrushEvent>,
    /// The contacts that it has left open.
    pub(crate) contacts: Vec<Pairing>,
}

/// A contact without its geometry, which follows from the scene.
#[derive(Clone, Copy)]
pub(crate) struct Pairing {
    pub(crate) indices: [Index; 2],
    /// That of the side that is a grid.
    pub(crate) tag: Option<u16>,
    pub(crate) blocks: bool,
}

impl Record {
    /// Whether the step has changed nothing.
    pub(crate) fn is_idle(&self) -> bool {
        self.translations.is_empty()
            && self.transforms.is_empty()
            && self.components.is_empty()
            && self.pushed.is_empty()
            && self.events.is_empty()
    }

    pub(super) fn bytes(&self) -> usize {
        let lists = [
            size_of_val(&*self.translations),
            size_of_val(&*self.transforms),
            size_of_val(&*self.components),
            size_of_val(&*self.pushed),
            size_of_val(&*self.teleported),
            size_of_val(&*self.launched),
            size_of_val(&*self.jumped),
            size_of_val(&*self.entries),
            size_of_val(&*self.events),
            size_of_val(&*self.crushes),
            size_of_val(&*self.contacts),
        ];
        size_of::<Self>() + self.held_bytes + lists.iter().sum::<usize>()
    }

    /// Empties it for the next step, and keeps its room.
    pub(crate) fn clear(&mut self) {
        self.translations.clear();
        self.transforms.clear();
        self.components.clear();
        self.held_bytes = 0;
        self.pushed.clear();
        self.teleported.clear();
        self.launched.clear();
        self.jumped.clear();
        self.entries.clear();
        self.events.clear();
        self.crushes.clear();
        self.contacts.clear();
    }
}
