//! Writes the pushed positions to the transforms.

use bevy::prelude::*;

use super::follow::Placements;
use crate::{
    mistakes::{self, Warnings},
    store::Store,
};

pub(super) struct Writer(QueryState<&'static mut Transform>);

impl Writer {
    pub(super) fn new(world: &mut World) -> Self {
        Self(world.query())
    }

    pub(super) fn run(
        &mut self,
        placements: &mut Placements,
        store: &Store,
        warnings: &mut Warnings,
        world: &mut World,
    ) {
        let mut transforms = self.0.query_mut(&mut *world);
        for placement in &placements.all[placements.written..] {
            if let Ok(mut transform) = transforms.get_mut(placement.entity) {
                transform.translation = placement.apply(transform.translation);
            }
        }
        placements.written = placements.all.len();
        for entity in placements.immovable_followers.drain(..) {
            mistakes::check_follower(warnings, world, store, entity);
        }
    }
}
