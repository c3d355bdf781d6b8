//! Read-only views of a tree, for tools.

use super::{
    ROOT, Tree,
    node::{Node, lanes},
};
use crate::{Bounds, Layers};

/// An object as the tree holds it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Object {
    /// The caller's id.
    pub id: u32,
    /// The exact bounds.
    pub bounds: Bounds,
    /// The box that it can move in without changing a node.
    pub padded: Bounds,
    /// Its layers.
    pub layers: Layers,
}

/// One of the up to eight things in a node.
#[derive(Clone, Copy, Debug)]
pub enum Child<'a> {
    /// Another node.
    Node(NodeView<'a>),
    /// An object.
    Object(Object),
}

/// A node of a tree.
#[derive(Clone, Copy, Debug)]
pub struct NodeView<'a> {
    tree: &'a Tree,
    index: u32,
}

impl<'a> NodeView<'a> {
    /// A box around the padded boxes of all objects below this node.
    pub fn bounds(&self) -> Bounds {
        let node = self.tree.node(self.index);
        match node.parent {
            Some(place) => self.tree.node(place.node()).bounds(place.lane()),
            None => lanes(node.used())
                .map(|lane| self.tree.outer_bounds(&node.entry(lane)))
                .fold(Bounds::EMPTY, |all, bounds| all.union(&bounds)),
        }
    }

    /// The number of objects in and below this node.
    pub fn object_count(&self) -> usize {
        self.tree.node(self.index).count as usize
    }

    /// What the node holds.
    pub fn children(&self) -> impl Iterator<Item = Child<'a>> + use<'a> {
        let (tree, node) = (self.tree, self.tree.node(self.index));
        lanes(node.used()).map(move |lane| {
            if node.holds_object(lane) {
                Child::Object(tree.object_in(node, lane))
            } else {
                Child::Node(NodeView { tree, index: node.children[lane] })
            }
        })
    }
}

/// The size and the state of a tree.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct TreeStats {
    /// The number of objects.
    pub objects: usize,
    /// The number of nodes.
    pub nodes: usize,
    /// The number of nodes on the longest path from the root.
    pub height: usize,
    /// The bytes that the tree has allocated.
    pub memory: usize,
    /// The surface-area cost: the area of all nodes over that of the root, which is how many nodes
    /// a random line through the tree meets. Lower is better.
    pub cost: f32,
    /// The area of all nodes over their area when they were built. It is 1 after a full rebuild,
    /// and infinite if a tree of many nodes has never been built.
    pub wear: f32,
}

impl Tree {
    /// The object with this id.
    pub fn get(&self, id: u32) -> Option<Object> {
        let place = self.ids.place(id)?;
        Some(self.object_in(self.node(place.node()), place.lane()))
    }

    /// The root node, unless the tree is empty.
    pub fn root(&self) -> Option<NodeView<'_>> {
        (self.node(ROOT).used() != 0).then_some(NodeView { tree: self, index: ROOT })
    }

    /// Measures the tree. It reads every node.
    pub fn stats(&self) -> TreeStats {
        let memory = size_of::<Node>() * self.nodes.capacity()
            + size_of::<u32>() * self.free_nodes.capacity()
            + self.ids.memory()
            + self.scratch.memory();
        let Some(root) = self.root() else {
            return TreeStats { memory, wear: 1.0, ..TreeStats::default() };
        };
        let cost = self.cost(ROOT);
        TreeStats {
            objects: self.len(),
            nodes: self.nodes.len() - self.free_nodes.len(),
            height: self.height(ROOT),
            memory,
            cost: 1.0 + (cost.area / f64::from(root.bounds().area().max(f32::MIN_POSITIVE))) as f32,
            wear: cost.wear(),
        }
    }

    fn height(&self, index: u32) -> usize {
        let node = self.node(index);
        1 + lanes(node.branches).map(|lane| self.height(node.children[lane])).max().unwrap_or(0)
    }

    fn object_in(&self, node: &Node, lane: usize) -> Object {
        let id = node.children[lane];
        Object {
            id,
            bounds: node.bounds(lane),
            padded: self.ids.padded(id).union(&node.bounds(lane)),
            layers: node.layers[lane],
        }
    }
}
