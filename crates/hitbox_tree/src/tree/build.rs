//! Building a branch from the top down, in O(n log n).

use std::mem;

use smallvec::SmallVec;

use super::{
    ROOT, Tree,
    node::{Entry, Node, Place, WIDTH, lanes},
    split::{Group, Point, Points, Split},
};
use crate::{Bounds, Layers, Rebuilt};

/// Below this depth a build splits by median, which bounds the height whatever the boxes are.
const UNEVEN_DEPTH: usize = 10;

/// A frozen tree splits groups of at most this many by median. Neighbouring triangles are much alike, so that
/// costs its queries little, and fills its nodes.
const MOST_TO_PACK: usize = 512;

/// What a rebuild takes apart.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Dissolve {
    Everything,
    /// All but the nodes that hold only objects.
    UpperLevels,
}

/// Buffers that are kept, so that steady upkeep allocates nothing.
#[derive(Clone, Debug, Default)]
pub(super) struct Scratch {
    entries: Vec<Entry>,
    points: Points,
    /// Branches that upkeep found worn, with their wear.
    pub(super) worn: Vec<(f32, u32)>,
    /// For each node, the lanes that wait for a refit.
    pub(super) moved: Vec<u8>,
    pub(super) fits: Vec<Option<super::refit::Fit>>,
    /// Objects that a refit found far from their nodes.
    pub(super) strays: Vec<Entry>,
}

impl Scratch {
    pub(super) fn memory(&self) -> usize {
        size_of::<Entry>() * self.entries.capacity()
            + self.points.memory()
            + size_of::<(f32, u32)>() * self.worn.capacity()
            + size_of::<Entry>() * self.strays.capacity()
            + self.moved.capacity()
            + size_of::<Option<super::refit::Fit>>() * self.fits.capacity()
    }
}

impl Tree {
    /// Starts over, with the objects in the tree and these registered ones.
    pub(super) fn rebuild_all(&mut self, mut entries: Vec<Entry>) -> Rebuilt {
        self.dissolve(ROOT, Dissolve::Everything, &mut entries);
        self.nodes.clear();
        self.nodes.reserve(entries.len().div_ceil(WIDTH - 2) + 1);
        self.nodes.push(Node::EMPTY);
        self.free_nodes.clear();
        self.rebuilt_since_regroup = 0;
        self.build(ROOT, &entries, &mut Points::default())
    }

    /// Builds everything below a node anew.
    pub(super) fn rebuild(&mut self, index: u32, what: Dissolve) -> Rebuilt {
        let mut entries = mem::take(&mut self.scratch.entries);
        let mut points = mem::take(&mut self.scratch.points);
        entries.clear();
        self.dissolve(index, what, &mut entries);
        let rebuilt = self.build(index, &entries, &mut points);
        (self.scratch.entries, self.scratch.points) = (entries, points);
        rebuilt
    }

    /// Empties a node into `entries`, and frees the nodes below it that are not kept.
    fn dissolve(&mut self, index: u32, what: Dissolve, entries: &mut Vec<Entry>) {
        for lane in lanes(self.node(index).used()) {
            let entry = self.node(index).entry(lane);
            if entry.is_object
                || what == Dissolve::UpperLevels && self.node(entry.child).branches == 0
            {
                entries.push(entry);
            } else {
                self.dissolve(entry.child, what, entries);
                self.free_nodes.push(entry.child);
            }
        }
        self.node_mut(index).reset();
    }

    fn build(&mut self, index: u32, entries: &[Entry], points: &mut Points) -> Rebuilt {
        points.all.clear();
        points
            .all
            .extend(entries.iter().enumerate().map(|(i, entry)| Point::new(i, &entry.bounds)));
        let mut build = Build { tree: self, entries, points, rebuilt: Rebuilt::default() };
        build.fill(index, Group::new(entries.len()), 0);
        let rebuilt = build.rebuilt;
        self.refit_above(index);
        rebuilt
    }
}

struct Build<'a> {
    tree: &'a mut Tree,
    entries: &'a [Entry],
    points: &'a mut Points,
    rebuilt: Rebuilt,
}

impl Build<'_> {
    /// Builds a group into an empty node, and returns the node's entry.
    fn fill(&mut self, index: u32, group: Group, depth: usize) -> Entry {
        let entries = self.entries;
        self.rebuilt.nodes += 1;
        if group.len <= WIDTH {
            let points = self.points.all[group.range()].iter();
            return self.tree.write_node(
                index,
                points.map(|point| &entries[point.index as usize]),
                &mut self.rebuilt,
            );
        }
        let is_even =
            depth >= UNEVEN_DEPTH || self.tree.is_frozen && depth > 0 && group.len <= MOST_TO_PACK;
        let split = if is_even { Split::Median } else { self.tree.split };
        let mut children = SmallVec::<[Entry; WIDTH]>::new();
        for group in self.lanes_for(group, split) {
            children.push(if let [point] = self.points.all[group.range()] {
                entries[point.index as usize]
            } else {
                let child = self.tree.new_node();
                self.fill(child, group, depth + 1)
            });
        }
        self.tree.write_node(index, children.iter(), &mut self.rebuilt)
    }

    /// Divides a group into at most eight, one for each lane.
    fn lanes_for(&mut self, group: Group, split: Split) -> SmallVec<[Group; WIDTH]> {
        let capacity = split.lane_capacity(group.len);
        let mut groups = SmallVec::<[Group; WIDTH]>::new();
        groups.push(group);
        while groups.len() < WIDTH
            && let Some(largest) = groups.iter_mut().max_by_key(|group| group.len)
            && largest.len > capacity
        {
            let [low, high] = self.points.divide(split, *largest, self.entries, capacity);
            *largest = low;
            groups.push(high);
        }
        groups
    }
}

impl Tree {
    /// Puts up to eight entries in an empty node, and returns the node's entry.
    #[inline]
    fn write_node<'a>(
        &mut self,
        index: u32,
        entries: impl Iterator<Item = &'a Entry>,
        rebuilt: &mut Rebuilt,
    ) -> Entry {
        let (mut bounds, mut layers) = (Bounds::EMPTY, Layers::NONE);
        let node = &mut self.nodes[index as usize];
        let (mut objects, mut branches, mut changed) = (0, 0, 0);
        for (lane, entry) in (0..WIDTH).zip(entries) {
            node.put_content(lane, entry);
            layers = layers.union(entry.layers);
            changed |= u8::from(entry.changed) << lane;
            if entry.is_object {
                // Padding afresh saves reading the old box from wherever it lies.
                let padded = (!self.is_tight).then(|| self.padding.around(&entry.bounds));
                if !self.is_frozen {
                    self.ids.set_place(entry.child, Place::new(index, lane));
                    padded.inspect(|&it| self.ids.set_padded(entry.child, it));
                }
                bounds = bounds.union(&padded.unwrap_or(entry.bounds));
                objects |= 1 << lane;
            } else {
                bounds = bounds.union(&entry.bounds);
                branches |= 1 << lane;
            }
        }
        (node.objects, node.branches, node.changed) = (objects, branches, changed);
        node.built_area = if index == ROOT { 0.0 } else { bounds.area() };
        rebuilt.objects += objects.count_ones() as usize;

        let (mut count, mut disturbed) = (objects.count_ones(), false);
        for lane in lanes(branches) {
            let child = self.node_mut(self.node(index).children[lane]);
            child.parent = Some(Place::new(index, lane));
            count += child.count;
            disturbed |= child.disturbed;
        }
        let node = self.node_mut(index);
        (node.count, node.disturbed) = (count, disturbed);
        Entry { bounds, layers, child: index, is_object: false, changed: changed != 0 }
    }
}
