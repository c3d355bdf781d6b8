//! Finds the entities with one component that were spawned or despawned, or that gained or lost any
//! other.
//!
//! Each of those moves an entity between archetypes, so comparing each archetype's list of entities
//! with a copy shows them all. Hooks would miss a disabling component that we have never heard of,
//! and `RemovedComponents` would be missed by a schedule that skips a frame.

use bevy::{
    ecs::{
        archetype::{ArchetypeEntity, ArchetypeId},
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
    rows: RowChanges,
}

impl ArchetypeDiff {
    pub(super) fn new(component: ComponentId) -> Self {
        Self { component, known: 0, lists: Vec::new(), rows: RowChanges::default() }
    }

    /// Adds the entities that came or went to `changed`. That
    /// must already hold those that have gained the component.
    ///
    /// The longest list, which is often a whole level, is compared only if it can have changed. Whoever
    /// entered it has gained the component or left another list, and if none has, its length shows
    /// whether any has left.
    pub(super) fn find_changes(&mut self, world: &World, changed: &mut Vec<Entity>) {
        let archetypes = world.archetypes();
        let new = archetypes.iter().skip(self.known).filter(|it| it.contains(self.component));
        self.lists.extend(new.map(|archetype| (archetype.id(), Vec::new())));
        self.known = archetypes.len();

        let longest = (0..self.lists.len()).max_by_key(|&index| self.lists[index].1.len());
        let Some(longest) = longest else { return };
        self.lists.swap(0, longest);
        for (archetype, before) in &mut self.lists[1..] {
            self.rows.compare(before, archetypes[*archetype].entities(), changed);
        }
        let (archetype, before) = &mut self.lists[0];
        let now = archetypes[*archetype].entities();
        let is_in_it = |&entity: &Entity| {
            world.get_entity(entity).is_ok_and(|it| it.location().archetype_id == *archetype)
        };
        if before.len() != now.len() || changed.iter().any(is_in_it) {
            self.rows.compare(before, now, changed);
        }
    }
}

/// Buffers for the entities that have left a row, and those that have come into one. One that has done both has only filled
/// the gap that another left.
#[derive(Default)]
struct RowChanges {
    left: Vec<Entity>,
    came: Vec<Entity>,
    /// By index: the entity that has left a row and not been seen to come into another.
    gone: Vec<Entity>,
}

impl RowChanges {
    /// Makes `before` what `now` is, and lists the entities that are in only one of them.
    fn compare(
        &mut self,
        before: &mut Vec<Entity>,
        now: &[ArchetypeEntity],
        changed: &mut Vec<Entity>,
    ) {
        let Self { left, came, gone } = self;
        left.extend(before.drain(now.len().min(before.len())..));
        for (before, now) in before.chunks_mut(RUN).zip(now.chunks(RUN)) {
            let differences =
                before.iter().zip(now).map(|(old, new)| old.to_bits() ^ new.id().to_bits());
            if differences.fold(0, |all, difference| all | difference) != 0 {
                for (old, new) in before.iter_mut().zip(now).filter(|(old, new)| **old != new.id())
                {
                    left.push(std::mem::replace(old, new.id()));
                    came.push(new.id());
                }
            }
        }
        let added = now[before.len()..].iter().map(ArchetypeEntity::id);
        came.extend(added.clone());
        before.extend(added);

        let index = |entity: &Entity| entity.index_u32() as usize;
        gone.resize(
            left.iter().map(|it| index(it) + 1).fold(gone.len(), usize::max),
            Entity::PLACEHOLDER,
        );
        left.iter().for_each(|entity| gone[index(entity)] = *entity);
        for entity in came.iter() {
            match gone.get_mut(index(entity)).filter(|it| *it == entity) {
                Some(same) => *same = Entity::PLACEHOLDER,
                None => changed.push(*entity),
            }
        }
        changed.extend(
            left.iter()
                .filter(|it| std::mem::replace(&mut gone[index(it)], Entity::PLACEHOLDER) == **it),
        );
        // The next comparison may be a long time coming.
        for list in [left, came] {
            list.clear();
            list.shrink_to(before.len() / 8 + 4096);
        }
    }
}
