//! Finds the ancestors of hitboxes that have changed.

use bevy::{
    ecs::{entity_disabling::DefaultQueryFilters, system::SystemState},
    prelude::*,
};

use super::{
    archetype_diff::ArchetypeDiff,
    changes::{Watched, for_changed, list_changed},
};
use crate::{frame::parent_chain::Link, store::Store};

type OfParent<T> = Watched<'static, 'static, T, With<Children>>;

pub(super) struct Ancestors {
    changes: SystemState<(OfParent<Transform>, OfParent<ChildOf>, OfParent<Children>)>,
    archetypes: ArchetypeDiff,
    /// Those whose links have to be read in full.
    stale: Vec<Entity>,
}

impl Ancestors {
    pub(super) fn new(world: &mut World) -> Self {
        Self {
            // A disabled parent still places its children, so these queries are made without the
            // filters that would hide it.
            changes: world
                .resource_scope(|world, _: Mut<DefaultQueryFilters>| SystemState::new(world)),
            archetypes: ArchetypeDiff::new(world.register_component::<Children>()),
            stale: Vec::new(),
        }
    }

    /// Brings the hierarchy up to date, and lists the hitboxes `below` what has changed.
    pub(super) fn read(
        &mut self,
        teleported: &[Entity],
        store: &mut Store,
        world: &World,
        below: &mut Vec<Entity>,
    ) {
        let (transforms, parents, children) =
            self.changes.get(world).expect("queries are always valid");
        let (hierarchy, read) = (&mut store.hierarchy, |entity| Link::read(entity, world));
        list_changed(&children, &mut self.stale);
        self.archetypes.find_changes(world, &mut self.stale);
        if !hierarchy.is_empty() {
            self.stale.extend(teleported);
            list_changed(&parents, &mut self.stale);
            for &entity in &self.stale {
                if hierarchy.link(entity).is_some() {
                    hierarchy.set_link(entity, read(entity), read);
                }
            }
            for_changed(&transforms, |entity, &transform| {
                hierarchy.set_transform(entity, transform)
            });
            hierarchy.propagate(below);
        }
        hitbox_core::buffers::recycle(&mut self.stale);
    }
}
