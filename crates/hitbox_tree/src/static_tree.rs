use std::ops::{Deref, DerefMut};

use crate::{Padding, Tree, tree::split::Split};

/// A tree for objects that stay where they are. It dereferences to [`Tree`] for edits and queries.
///
/// It has no padding, and spends longer on a build (binned surface-area heuristic) to make queries
/// cheaper. Edits take effect at once, so answers are right before a rebuild too.
#[derive(Clone, Debug)]
pub struct StaticTree(Tree);

impl StaticTree {
    /// An empty tree.
    pub fn new() -> Self {
        Self(Tree::new(Split::SurfaceArea, Padding::Absolute(0.0)))
    }
}

impl Default for StaticTree {
    fn default() -> Self {
        Self::new()
    }
}

impl Deref for StaticTree {
    type Target = Tree;

    fn deref(&self) -> &Tree {
        &self.0
    }
}

impl DerefMut for StaticTree {
    fn deref_mut(&mut self) -> &mut Tree {
        &mut self.0
    }
}
