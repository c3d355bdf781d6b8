//! A tree that is built once, and keeps nothing that only an edit would need.

use super::{
    Tree,
    cast::{Cast, Next},
    inspect::NodeView,
    node::Entry,
    query::Candidates,
    split::Split,
};
use crate::{Bounds, Layers, Padding};

/// It is for the meshes of `bevy_hitbox`.
#[doc(hidden)]
#[derive(Clone, Debug)]
pub struct FrozenTree(Tree);

impl FrozenTree {
    /// The bounds must be finite.
    pub fn new(objects: impl Iterator<Item = (u32, Bounds)>) -> Self {
        let mut entries = Vec::with_capacity(objects.size_hint().1.unwrap_or(0));
        entries.extend(objects.map(|(child, bounds)| Entry {
            bounds,
            layers: Layers::ALL,
            child,
            is_object: true,
            changed: false,
        }));
        let mut tree = Tree::new(Split::SurfaceArea, Padding::Absolute(0.0));
        (tree.is_tight, tree.is_frozen) = (true, true);
        tree.rebuild_all(entries);
        tree.nodes.shrink_to_fit();
        Self(tree)
    }

    /// As [`Tree::query`].
    #[inline]
    pub fn query(&self, bounds: Bounds) -> Candidates<'_> {
        self.0.query(bounds)
    }

    /// As [`Tree::cast`].
    #[inline]
    pub fn cast(&self, cast: &Cast, found: impl FnMut(u32, f32) -> Next) {
        self.0.cast(cast, found);
    }

    /// As [`Tree::root`].
    pub fn root(&self) -> Option<NodeView<'_>> {
        self.0.root()
    }
}
