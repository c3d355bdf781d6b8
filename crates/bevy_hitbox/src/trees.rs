//! The resource that holds the trees.

use bevy::prelude::*;
use hitbox_tree::{DynamicTree, Padding, Rebuilt, StaticTree, Tree, Upkeep};

use crate::{Bounds, bodies::Bodies, body::Body};

/// The static tree, which holds the static solids, and the dynamic tree, which holds all other
/// hitboxes.
///
/// The plugin keeps both in shape. This resource is for tuning and for tools; games ask
/// [`HitboxQuery`](crate::HitboxQuery).
#[derive(Resource, Default)]
pub struct HitboxTrees {
    /// How eagerly each step rebuilds worn branches. It affects speed only.
    pub upkeep: Upkeep,
    pub(crate) bodies: Bodies,
}

impl HitboxTrees {
    /// The tree of static solids. [`entity`](Self::entity) says what its ids stand for.
    pub fn static_tree(&self) -> &StaticTree {
        &self.bodies.static_tree
    }

    /// The tree of all other hitboxes. [`entity`](Self::entity) says what its ids stand for.
    pub fn dynamic_tree(&self) -> &DynamicTree {
        &self.bodies.dynamic_tree
    }

    /// The entity that has this id in one of the trees.
    pub fn entity(&self, id: u32) -> Option<Entity> {
        self.bodies.get(id).map(|body| body.entity)
    }

    /// A hitbox's box in the world, as of the last step or [refresh](crate::refresh_hitboxes).
    pub fn bounds(&self, entity: Entity) -> Option<Bounds> {
        self.bodies.of(entity).map(Body::bounds)
    }

    /// A hitbox's owner, as of the last step or [refresh](crate::refresh_hitboxes).
    pub fn owner(&self, entity: Entity) -> Option<Entity> {
        self.bodies.of(entity).map(|body| body.role.owner)
    }

    /// Changes the dynamic tree's padding. It affects speed only.
    pub fn set_padding(&mut self, padding: Padding) {
        self.bodies.dynamic_tree.set_padding(padding);
    }

    /// Rebuilds the worn branches of both trees now.
    pub fn partial_rebuild(&mut self) -> Rebuilt {
        self.bodies.rebuild(Tree::partial_rebuild)
    }

    /// Builds both trees anew.
    pub fn full_rebuild(&mut self) -> Rebuilt {
        self.bodies.rebuild(Tree::full_rebuild)
    }
}
