//! The resource that holds the trees.

use bevy::prelude::*;
use hitbox_tree::{DynamicTree, Padding, Rebuilt, StaticTree, Tree, Upkeep};

use crate::{Bounds, store::Store};

/// The static tree, which holds the static solids and the static grids, and the dynamic tree, which holds all other
/// hitboxes.
///
/// The plugin keeps both in shape. This resource is for tuning and for tools; games ask
/// [`HitboxQuery`](crate::HitboxQuery).
#[derive(Resource)]
pub struct HitboxTrees {
    /// How eagerly each step rebuilds worn branches. It affects speed only.
    pub upkeep: Upkeep,
    /// The most pairs of touching boxes that a step takes on, 1,000,000 by default. Past that, it
    /// warns once, and the hitboxes that are piled up stop meeting each other until the pile clears.
    pub pair_limit: usize,
    pub(crate) past_steps: usize,
    pub(crate) store: Store,
}

impl HitboxTrees {
    /// Not `Default`, which would let a game replace the bodies that other resources refer to.
    pub(crate) fn new(past_steps: usize) -> Self {
        Self { upkeep: default(), pair_limit: 1_000_000, past_steps, store: Store::default() }
    }

    /// The tree of static solids and static grids. [`entity`](Self::entity) says what its ids stand for.
    pub fn static_tree(&self) -> &StaticTree {
        self.store.static_tree()
    }

    /// The tree of all other hitboxes. [`entity`](Self::entity) says what its ids stand for.
    ///
    /// A step keeps bullets out of it. While there are any, the first call after a change makes a
    /// copy that has them.
    pub fn dynamic_tree(&self) -> &DynamicTree {
        self.store.whole_dynamic_tree()
    }

    /// The entity that has this id in one of the trees. A compound or a grid can have several ids.
    pub fn entity(&self, id: u32) -> Option<Entity> {
        self.store.get(id).map(|body| body.entity())
    }

    /// The upright box around a hitbox, as of the last step or [refresh](crate::refresh_hitboxes).
    pub fn bounds(&self, entity: Entity) -> Option<Bounds> {
        self.store.of(entity).map(|first| first.envelope().bounds())
    }

    /// A hitbox's owner, as of the last step or [refresh](crate::refresh_hitboxes).
    pub fn owner(&self, entity: Entity) -> Option<Entity> {
        self.store.of(entity).map(|body| body.role().owner)
    }

    /// Changes the dynamic tree's padding. It affects speed only.
    pub fn set_padding(&mut self, padding: Padding) {
        self.store.set_padding(padding);
    }

    /// Rebuilds the worn branches of both trees now.
    pub fn partial_rebuild(&mut self) -> Rebuilt {
        self.store.rebuild(Tree::partial_rebuild)
    }

    /// Builds both trees anew.
    pub fn full_rebuild(&mut self) -> Rebuilt {
        self.store.rebuild(Tree::full_rebuild)
    }

    /// The box in the world around a grid, or around one of its cells. It is `None` for an entity that
    /// has no grid with tiles.
    pub fn grid_bounds(&self, grid: Entity, cell: Option<UVec3>) -> Option<Bounds> {
        let body = self.store.grid_bodies(grid).next()?;
        cell.map_or(Some(body.bounds()), |cell| body.cell_bounds(cell))
    }

    /// Checks the plugin's own data, after a step or [`refresh_hitboxes`](crate::refresh_hitboxes). It is
    /// slow, and meant for tests. An error describes a fault in the plugin.
    pub fn validate(&self) -> Result<(), String> {
        self.store.validate()
    }
}
