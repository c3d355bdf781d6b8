//! A tree that is built once, and keeps nothing that only an edit would need.

use smallvec::SmallVec;

use super::{
    ROOT, Tree,
    cast::{Cast, Next},
    inspect::NodeView,
    node::{Entry, Node, lanes},
    query::Candidates,
    split::Split,
};
use crate::{Bounds, Layers, Padding};

/// The most nodes that are tested together.
const BATCH: usize = 64;

/// It is for the meshes of `bevy_hitbox`.
#[doc(hidden)]
#[derive(Clone, Debug)]
pub struct FrozenTree(Tree);

impl FrozenTree {
    /// The bounds must be finite.
    pub fn new(objects: impl Iterator<Item = (u32, Bounds)>) -> Self {
        let entries = Vec::from_iter(objects.map(|(child, bounds)| Entry {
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

    /// As [`Tree::query_many`], where each query has a tree of its own. `found` returns whether it goes on.
    #[inline]
    pub fn query_each(queries: &[(&Self, Bounds)], mut found: impl FnMut(usize, u32) -> bool) {
        for (queries, first) in queries.chunks(BATCH).zip((0..).step_by(BATCH)) {
            let mut waiting = SmallVec::<[_; 4 * BATCH]>::new();
            for (query, (tree, _)) in queries.iter().enumerate() {
                waiting.push((query, tree.0.node(ROOT)));
            }
            let (mut batch, mut ended) = ([(0, &Node::EMPTY, 0); BATCH], 0_u64);
            while !waiting.is_empty() {
                let rest = waiting.len().saturating_sub(BATCH);
                let batch = &mut batch[..waiting.len() - rest];
                for (tested, &(query, node)) in batch.iter_mut().zip(&waiting[rest..]) {
                    *tested = (query, node, node.touching::<3>(&queries[query].1));
                }
                waiting.truncate(rest);
                for &mut (query, node, hits) in batch {
                    for lane in lanes(hits) {
                        if ended >> query & 1 != 0 {
                            break;
                        } else if !node.holds_object(lane) {
                            waiting.push((query, queries[query].0.0.node(node.children[lane])));
                        } else if !found(first + query, node.children[lane]) {
                            ended |= 1 << query;
                        }
                    }
                }
            }
        }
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
