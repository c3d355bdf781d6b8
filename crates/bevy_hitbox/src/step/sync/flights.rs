//! Begins the flights that `SweptFrom` asks for.

use bevy::prelude::*;

use super::marked;
use crate::{CollisionState, SweptFrom, mistakes::Warnings, store::Store};

/// Returns the entities that have the component.
pub(super) fn begin(store: &mut Store, warnings: &mut Warnings, world: &mut World) -> Vec<Entity> {
    let entities = marked::<SweptFrom>(world);
    if entities.is_empty() {
        return entities;
    }
    // Ancestors go first, so that a hitbox's own start overrides the one that it gets from above.
    let (mut starts, mut by_depth) = (Vec::new(), entities.clone());
    by_depth.sort_by_cached_key(|&entity| store.hierarchy.depth(entity));
    for entity in by_depth {
        let SweptFrom(start) = *world.get(entity).expect("it is marked");
        if !start.is_finite() {
            warnings.once(
                world,
                entity,
                "has a `SweptFrom` that is not finite, and so has no path in this step.",
            );
        }
        starts.push((entity, start));
        if let Some(chain) = store.hierarchy.chain(entity) {
            let below = store.hierarchy.members_below(entity).filter_map(|it| store.of(it));
            starts.extend(below.map(|it| (it.entity(), it.position() - chain.origin() + start)));
        }
    }
    let mut state = world.resource_mut::<CollisionState>();
    store.launch(&starts, &mut state.bypass_change_detection().history);
    entities
}
