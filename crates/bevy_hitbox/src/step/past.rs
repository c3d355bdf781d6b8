//! Adds each step to the past of the hitboxes with `KeepsPast`.

use bevy::prelude::*;

use super::sync::marked;
use crate::{
    CollisionState, Hitbox, KeepsPast, frame::Frame, mistakes::Warnings, state::past::PastHitbox,
    store::Store,
};

pub(super) struct Keeper(QueryState<(&'static Hitbox, &'static Transform)>);

impl Keeper {
    pub(super) fn new(world: &mut World) -> Self {
        Self(world.query())
    }

    /// It keeps so many `steps`.
    pub(super) fn run(
        &mut self,
        store: &Store,
        steps: usize,
        teleported: &[Entity],
        warnings: &mut Warnings,
        world: &mut World,
    ) {
        let tops = marked::<KeepsPast>(world);
        if steps == 0 {
            if let Some(&entity) = tops.first() {
                warnings.once(world, entity, "has `KeepsPast`, which does nothing unless the plugin is added `with_past_steps`.");
            }
            return;
        }
        let below = tops.iter().flat_map(|&top| store.hierarchy.members_below(top));
        let mut entities = Vec::from_iter(below.chain(tops.iter().copied()));
        entities.sort_unstable();
        entities.dedup();
        let mut teleported = teleported.to_vec();
        teleported.sort_unstable();

        self.0.update_archetypes(world);
        let hitboxes = Vec::from_iter(entities.into_iter().filter_map(|entity| {
            let (hitbox, transform) = self.0.get_manual(world, entity).ok()?;
            let (body, parents) = (store.of(entity)?, store.hierarchy.chain_above(entity));
            let has_jumped = store.dirty().launched.contains(body.slot)
                || parents.is_some_and(|it| it.teleports)
                || teleported.binary_search(&entity).is_ok();
            let role = body.role();
            let now = PastHitbox {
                entity,
                owner: role.owner,
                layers: role.layers,
                solid: role.solid,
                hitbox: hitbox.clone(),
                transform: Frame::new(transform, parents, hitbox.is_2d()).in_world(),
                next: None,
            };
            Some((now, has_jumped))
        }));
        world.resource_mut::<CollisionState>().bypass_change_detection().past.push(hitboxes, steps);
    }
}
