use std::fmt;

use bevy::prelude::*;
use smallvec::SmallVec;

use crate::{
    rules,
    store::{Body, Role, Store},
};

/// Which hitboxes a query looks at. The default is all of them.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_hitbox::prelude::*;
/// # let (player, walls) = (Entity::PLACEHOLDER, 1);
/// let filter = HitboxFilter::solids().on_layers(walls).excluding([player]);
/// ```
#[derive(Clone, Default)]
pub struct HitboxFilter<'a> {
    pub(super) layers: Option<u32>,
    only_solids: bool,
    pub(super) skips_leaving: bool,
    blocking: Option<Entity>,
    excluded: SmallVec<[Entity; 2]>,
    predicate: Option<&'a (dyn Fn(Entity) -> bool + Sync)>,
}

impl fmt::Debug for HitboxFilter<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("HitboxFilter")
            .field("layers", &self.layers)
            .field("only_solids", &self.only_solids)
            .field("skips_leaving", &self.skips_leaving)
            .field("blocking", &self.blocking)
            .field("excluded", &self.excluded)
            .finish_non_exhaustive()
    }
}

impl<'a> HitboxFilter<'a> {
    /// Every hitbox.
    pub fn all() -> Self {
        Self::default()
    }

    /// Only the hitboxes with [`Solid`](crate::Solid), and the cells that block.
    pub fn solids() -> Self {
        Self { only_solids: true, ..default() }
    }

    /// Only the solids that would block this one, as of the last step. That goes by its layers, its owner,
    /// `Ignores` and `DropThrough`, and takes a one-way only if the entity is on its blocking side.
    ///
    /// Nothing blocks an entity that is not solid, or that no step has seen yet. For those, use
    /// [`solids`](Self::solids).
    pub fn blocking(entity: Entity) -> Self {
        Self { blocking: Some(entity), ..Self::solids() }
    }

    /// Leaves out the hitboxes that are on none of these layers.
    #[must_use]
    pub fn on_layers(self, mask: u32) -> Self {
        Self { layers: Some(mask), ..self }
    }

    /// Leaves out these entities, and the hitboxes that they own.
    #[must_use]
    pub fn excluding(mut self, entities: impl IntoIterator<Item = Entity>) -> Self {
        self.excluded.extend(entities);
        self
    }

    /// Has a ray or a cast pass what it starts in, unless it heads deeper into that.
    ///
    /// A camera boom needs this: its ball may start a little in a low ceiling, and must still swing away from it.
    #[must_use]
    pub fn skipping_what_it_leaves(self) -> Self {
        Self { skips_leaving: true, ..self }
    }

    /// Leaves out the hitboxes for which `predicate` is false. It replaces any earlier one.
    #[must_use]
    pub fn matching(self, predicate: &'a (dyn Fn(Entity) -> bool + Sync)) -> Self {
        Self { predicate: Some(predicate), ..self }
    }

    #[inline]
    pub(super) fn admits(&self, body: Body) -> bool {
        self.admits_role(body.role()) && self.is_blocking(body) && self.matches(body.entity())
    }

    /// The same for a hitbox as it once was. What would block goes by the present.
    pub(super) fn admits_past(&self, role: &Role, store: &Store) -> bool {
        let blocks = || store.of(role.entity).is_some_and(|body| self.is_blocking(body));
        self.admits_role(role) && (self.blocking.is_none() || blocks()) && self.matches(role.entity)
    }

    #[inline]
    fn admits_role(&self, role: &Role) -> bool {
        self.layers.is_none_or(|mask| rules::is_on_layers(role, mask))
            && (!self.only_solids || role.solid.is_some())
            && !self.excluded.iter().any(|&entity| rules::belongs_to(role, entity))
    }

    #[inline]
    pub(super) fn matches(&self, entity: Entity) -> bool {
        self.predicate.is_none_or(|predicate| predicate(entity))
    }

    /// Whether it admits a leaf of a body that it admits, or that body.
    #[inline]
    pub(super) fn admits_leaf(&self, leaf: Body) -> bool {
        !leaf.id().is_leaf() || self.is_blocking(leaf)
    }

    #[inline]
    fn is_blocking(&self, body: Body) -> bool {
        self.blocking
            .is_none_or(|it| body.store.of(it).is_some_and(|it| rules::would_block(it, body)))
    }

    /// Whether it may admit a hitbox that is not solid, and is on some of these layers.
    pub(super) fn admits_triggers_on(&self, memberships: u32) -> bool {
        !self.only_solids && self.layers.is_none_or(|mask| mask & memberships != 0)
    }
}
