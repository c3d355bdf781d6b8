//! The tree that both kinds share, split by operation.
//!
//! A node has eight lanes. A lane holds an object with its exact bounds, or a branch with a box
//! around the padded boxes of all objects below it. Edits only ever grow those boxes, so the tree
//! is valid at all times. Refitting and rebuilding are what shrink them again.

mod build;
pub(crate) mod cast;
mod edit;
pub(crate) mod frozen;
pub(crate) mod gather;
mod ids;
pub(crate) mod inspect;
mod node;
pub(crate) mod pairs;
pub(crate) mod query;
mod query_many;
mod refit;
pub(crate) mod split;
mod update;
pub(crate) mod upkeep;
pub(crate) mod validate;

use std::hint::black_box;

use crate::{Bounds, Layers, Padding};
use build::Scratch;
use ids::Ids;
use node::{Entry, Node, Place, lanes};
use split::Split;

/// The index of the root node, which is always there.
const ROOT: u32 = 0;

/// What a [`DynamicTree`](crate::DynamicTree) and a [`StaticTree`](crate::StaticTree) share:
/// insertion, removal, queries, pairs and rebuilding.
///
/// Objects are named by any `u32` that the caller likes. Ids below 2²² are looked up in a table
/// that is about as long as the highest of them; higher ones are hashed.
#[derive(Clone, Debug)]
pub struct Tree {
    nodes: Vec<Node>,
    free_nodes: Vec<u32>,
    ids: Ids,
    /// Whether every object so far has been a rectangle. Then z need not be read or written.
    all_rectangles: bool,
    split: Split,
    pub(crate) padding: Padding,
    /// Whether no object has a padded box, as after a refit. Then none is given one but by a move.
    pub(crate) is_tight: bool,
    /// Whether it is that of a [`FrozenTree`](frozen::FrozenTree), whose objects have no records.
    is_frozen: bool,
    /// How many objects [`Tree::maintain`] has rebuilt since it last regrouped the upper levels.
    rebuilt_since_regroup: usize,
    scratch: Scratch,
}

impl Tree {
    pub(crate) fn new(split: Split, padding: Padding) -> Self {
        Self {
            nodes: vec![Node::EMPTY],
            free_nodes: Vec::new(),
            ids: Ids::default(),
            all_rectangles: true,
            split,
            padding,
            is_tight: false,
            is_frozen: false,
            rebuilt_since_regroup: 0,
            scratch: Scratch::default(),
        }
    }

    /// The number of objects.
    pub fn len(&self) -> usize {
        self.ids.len()
    }

    /// Whether there are no objects.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Removes every object, and keeps the memory.
    pub fn clear(&mut self) {
        self.nodes.truncate(1);
        *self.node_mut(ROOT) = Node::EMPTY;
        self.free_nodes.clear();
        self.ids.clear();
        (self.all_rectangles, self.is_tight, self.rebuilt_since_regroup) = (true, false, 0);
    }

    #[inline]
    fn node(&self, index: u32) -> &Node {
        &self.nodes[index as usize]
    }

    #[inline]
    fn node_mut(&mut self, index: u32) -> &mut Node {
        &mut self.nodes[index as usize]
    }

    /// Reads a little of what a search needs of some of a node's children. Their cache misses then
    /// overlap, which they cannot in the branching code that follows.
    #[inline(always)]
    fn preload(&self, node: &Node, among: u8) {
        let children = lanes(among).map(|lane| self.node(node.children[lane]));
        black_box(children.fold(0, |all, child| {
            let [x, y, _] = &child.axes;
            all ^ (x.min.as_array()[0] + y.min.as_array()[0]).to_bits()
                ^ child.children[0]
                ^ child.layers[0].filters
        }));
    }

    /// An empty node that nothing points to yet.
    fn new_node(&mut self) -> u32 {
        if let Some(index) = self.free_nodes.pop() {
            self.node_mut(index).reset();
            return index;
        }
        self.nodes.push(Node::EMPTY);
        self.nodes.len() as u32 - 1
    }

    /// Fills a lane and points its new occupant back at it.
    #[inline]
    fn attach(&mut self, place: Place, entry: &Entry) {
        self.node_mut(place.node()).put(place.lane(), entry);
        if entry.is_object {
            self.ids.set_place(entry.child, place);
        } else {
            self.node_mut(entry.child).parent = Some(place);
        }
    }

    /// The box that the nodes above an entry must contain.
    #[inline]
    fn outer_bounds(&self, entry: &Entry) -> Bounds {
        let padded = (entry.is_object && !self.is_tight).then(|| self.ids.padded(entry.child));
        padded.filter(|&padded| padded != Bounds::EMPTY).unwrap_or(entry.bounds)
    }

    /// Recounts a node's objects, and returns the tightest entry that can stand for it.
    fn summarize(&mut self, index: u32) -> Entry {
        let node = self.node(index);
        let (mut bounds, mut layers, mut count) = (Bounds::EMPTY, Layers::NONE, 0);
        for entry in lanes(node.used()).map(|lane| node.entry(lane)) {
            bounds = bounds.union(&self.outer_bounds(&entry));
            layers = layers.union(entry.layers);
            count += if entry.is_object { 1 } else { self.node(entry.child).count };
        }
        let changed = node.changed != 0;
        self.node_mut(index).count = count;
        Entry { bounds, layers, child: index, is_object: false, changed }
    }
}
