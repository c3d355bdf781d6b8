//! Finds the entities with one component that were spawned or despawned, or that gained or lost any
//! other.
//!
//! Each of those moves an entity between archetypes, so comparing each archetype's list of entities
//! with a copy shows them all. Hooks would miss a disabling component that we have never heard of,
//! and `RemovedComponents` would be missed by a schedule that skips a frame.

use bevy::{
    ecs::{
        archetype::{ArchetypeEntity, ArchetypeId, Archetypes},
        component::ComponentId,
    },
    prelude::*,
};

use super::changes::RUN;

pub(super) struct ArchetypeDiff {
    component: ComponentId,
    /// The number of archetypes that have been looked at. Bevy only ever adds to them.
    known: usize,
    /// Each archetype with the component, and the entities that it last had.
    lists: Vec<(ArchetypeId, Vec<Entity>)>,
}

impl ArchetypeDiff {
    pub(super) fn new(component: ComponentId) -> Self {
        Self { component, known: 0, lists: Vec::new() }
    }

    /// Adds the entities that came or went, and a few that only changed places, to `changed`.
    pub(super) fn find_changes(&mut self, archetypes: &Archetypes, changed: &mut Vec<Entity>) {
        let new = archetypes
            .iter()
            .skip(self.known)
            .filter(|archetype| archetype.contains(self.component));
        self.lists.extend(new.map(|archetype| (archetype.id(), Vec::new())));
        self.known = archetypes.len();

        for (archetype, before) in &mut self.lists {
            let now = archetypes[*archetype].entities();
            changed.extend(before.drain(now.len().min(before.len())..));
            for (before, now) in before.chunks_mut(RUN).zip(now.chunks(RUN)) {
                let differences =
                    before.iter().zip(now).map(|(old, new)| old.to_bits() ^ new.id().to_bits());
                if differences.fold(0, |all, difference| all | difference) != 0 {
                    for (old, new) in
                        before.iter_mut().zip(now).filter(|(old, new)| **old != new.id())
                    {
                        changed.extend([std::mem::replace(old, new.id()), new.id()]);
                    }
                }
            }
            let added = now[before.len()..].iter().map(ArchetypeEntity::id);
            changed.extend(added.clone());
            before.extend(added);
        }
    }
}
