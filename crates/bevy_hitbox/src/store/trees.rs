//! The trees, and which body is in which.
//!
//! Edits wait for a [`flush`](Store::flush), so that a tree hears of all moves at once. A step moves the bodies of a
//! crowd several times, so within it a refit is [put off](Store::flush_lazily) until something reads the dynamic tree.
//!
//! Swept triggers that cannot meet each other, as bullets usually are, are *loose*: in no tree. Each
//! finds its pairs by the search along its path that it needs anyway. They would leave their nodes
//! in every step, so a tree of them is built only when a query asks for one.

use std::{mem, sync::OnceLock};

use bevy::prelude::*;
use hitbox_core::tolerance::CONTACT_MARGIN;
use hitbox_tree::{DynamicTree, Layers, Padding, Rebuilt, StaticTree, Tree};

use super::{Body, Boxes, Role, Slot, SlotSet, Store};
use crate::{Bounds, parallel};

const IN_STEP: &str = "a tree holds the finite bounds of each of its bodies, once";

/// A refit of fewer bodies than this is not worth waking a thread for.
const LEAST_TO_REFIT: usize = 4000;

/// With fewer dynamic solids than this, a refit costs less than the copy of the tree that a reader would need.
const LEAST_TO_PUT_OFF: usize = 64;

#[derive(Default)]
pub(super) struct Trees {
    static_tree: StaticTree,
    dynamic_tree: DynamicTree,
    in_static_tree: SlotSet,
    in_dynamic_tree: SlotSet,
    loose: SlotSet,
    /// The union of the layers of all that have been loose since none was.
    loose_layers: Option<Layers>,
    /// What waits for a flush.
    arrived: SlotSet,
    moved: SlotSet,
    /// The moves that have been flushed, but which the dynamic tree has yet to hear of.
    put_off: SlotSet,
    /// The bodies that have arrived or moved since the last search for pairs.
    unsearched: SlotSet,
    batch: Vec<Slot>,
    /// Made on demand: a tree of the loose bodies, and the dynamic tree with them in it.
    loose_tree: OnceLock<DynamicTree>,
    whole_tree: OnceLock<DynamicTree>,
    /// Made on demand: the dynamic tree after the moves that were put off.
    caught_up: OnceLock<DynamicTree>,
}

impl Trees {
    /// Takes a body out of where its old role put it, and lets it arrive anew.
    pub(super) fn refile(&mut self, slot: Slot, old: &Role, new: &Role) {
        if !old.is_vacant() {
            self.take_out(slot);
        }
        self.arrived.set(slot, !new.is_vacant());
        self.unsearched.insert(slot);
    }

    fn take_out(&mut self, slot: Slot) {
        if self.in_static_tree.remove(slot) {
            self.static_tree.remove(slot).expect(IN_STEP);
        } else if self.in_dynamic_tree.remove(slot) {
            self.adopt_caught_up();
            self.put_off.remove(slot);
            self.dynamic_tree.remove(slot).expect(IN_STEP);
            self.whole_tree.take();
        } else if self.loose.remove(slot) {
            (self.loose_tree, self.whole_tree) = default();
            self.loose_layers = self.loose_layers.filter(|_| !self.loose.is_empty());
        }
    }

    #[inline(always)]
    pub(super) fn moved_mut(&mut self) -> &mut SlotSet {
        &mut self.moved
    }

    /// Keeps the work that a reader has had done. It must come before any edit of the dynamic tree.
    fn adopt_caught_up(&mut self) {
        if let Some(tree) = self.caught_up.take() {
            self.dynamic_tree = tree;
            self.put_off.clear();
        }
    }

    fn take_moves(&mut self) {
        self.adopt_caught_up();
        if self.moved.and(&self.loose).next().is_some() {
            self.loose_tree.take();
        }
        // The static tree has no moves, so those bodies leave it and arrive again.
        self.batch.extend(self.moved.and(&self.in_static_tree));
        while let Some(slot) = self.batch.pop() {
            self.take_out(slot);
            self.arrived.insert(slot);
        }
        self.unsearched.union_with(&self.moved);
        self.moved.intersect_with(&self.in_dynamic_tree);
        self.put_off.union_with(&self.moved);
        self.moved.clear();
    }

    fn admit_arrivals(&mut self, roles: &[Role], bounds: impl Fn(Slot) -> Bounds) {
        let mut arrived = mem::take(&mut self.arrived);
        for slot in arrived.iter() {
            let role = &roles[slot as usize];
            if role.is_level() {
                self.in_static_tree.insert(slot);
            } else if self.try_loosen(slot, role) {
                self.loose_tree.take();
            } else {
                self.in_dynamic_tree.insert(slot);
            }
        }
        let entry = |slot: Slot| (slot, bounds(slot), roles[slot as usize].layers.for_tree());
        for (tree, members) in [
            (&mut *self.static_tree, &self.in_static_tree),
            (&mut *self.dynamic_tree, &self.in_dynamic_tree),
        ] {
            self.batch.extend(arrived.and(members));
            tree.extend(self.batch.drain(..).map(entry)).expect(IN_STEP);
        }
        arrived.clear();
        self.arrived = arrived;
    }

    /// Makes a body loose if it can be.
    fn try_loosen(&mut self, slot: Slot, role: &Role) -> bool {
        let (own, known) = (role.layers.for_tree(), self.loose_layers.unwrap_or(Layers::NONE));
        let all = Layers::new(known.memberships | own.memberships, known.filters | own.filters);
        let can_be = role.swept && role.solid.is_none() && !own.meets(all);
        if can_be {
            self.loose.insert(slot);
            self.loose_layers = Some(all);
        }
        can_be
    }
}

/// Gives the `moved` bodies in a tree their bounds. A refit is shared with at most as many threads as `helpers` says.
fn make_moves(tree: &mut DynamicTree, moved: &SlotSet, store: (&Boxes, &SlotSet), helpers: usize) {
    let (boxes, dynamic) = store;
    if !tree.prefers_refit(moved.len()) {
        for slot in moved.iter() {
            tree.set_bounds(slot, tree_bounds(boxes, slot, dynamic)).expect(IN_STEP);
        }
        return;
    }
    tree.refit(|stretches| {
        parallel::for_each(stretches, helpers, |stretch| {
            stretch.gather(
                |slot| boxes.prefetch(slot),
                |slot| moved.contains(slot),
                #[inline(always)]
                |slot| tree_bounds(boxes, slot, dynamic),
            );
        });
    });
}

/// A dynamic solid must also find what it is flush with but for rounding.
#[inline(always)]
fn tree_bounds(boxes: &Boxes, slot: Slot, dynamic: &SlotSet) -> Bounds {
    let [min, max] = if dynamic.contains(slot) {
        boxes.padded(slot, CONTACT_MARGIN)
    } else {
        boxes.corners(slot)
    };
    Bounds { min: min.into(), max: max.into() }
}

impl Body<'_> {
    /// The box that its tree holds.
    #[inline]
    pub(crate) fn tree_bounds(self) -> Bounds {
        tree_bounds(&self.store.boxes, self.slot, &self.store.kinds.dynamic)
    }

    /// For a dynamic solid, the corners of that box.
    #[inline(always)]
    pub(crate) fn padded_corners(self) -> [Vec3A; 2] {
        self.store.boxes.padded(self.slot, CONTACT_MARGIN)
    }

    /// What a tree needs to hold it.
    pub(crate) fn tree_entry(self) -> (Slot, Bounds, Layers) {
        (self.slot, self.tree_bounds(), self.layers_for_tree())
    }

    #[inline]
    pub(crate) fn layers_for_tree(self) -> Layers {
        self.role().layers.for_tree()
    }
}

impl Store {
    /// Brings the trees up to date with the bodies.
    pub(crate) fn flush(&mut self) {
        self.flush_lazily();
        self.catch_up();
    }

    /// The same, but a refit that is mostly for a crowd waits until the dynamic tree is read. So if a body is pushed after this,
    /// the tree may have its old box or its new one, and no result may depend on which.
    pub(crate) fn flush_lazily(&mut self) {
        if self.trees.moved.is_empty() && self.trees.arrived.is_empty() {
            return;
        }
        self.dirty.changed.union_with(&self.trees.moved);
        self.trees.whole_tree.take();
        self.trees.take_moves();
        let Trees { dynamic_tree, put_off, .. } = &self.trees;
        let solids = put_off.count_in(&self.kinds.dynamic);
        if solids < LEAST_TO_PUT_OFF || !dynamic_tree.prefers_refit(solids) {
            self.catch_up();
        }
        let Self { trees, boxes, roles, kinds, .. } = self;
        trees.admit_arrivals(roles, |slot| tree_bounds(boxes, slot, &kinds.dynamic));
    }

    fn catch_up(&mut self) {
        self.trees.adopt_caught_up();
        let Trees { dynamic_tree, put_off, .. } = &mut self.trees;
        if !put_off.is_empty() {
            let helpers = put_off.len() / LEAST_TO_REFIT;
            make_moves(dynamic_tree, put_off, (&self.boxes, &self.kinds.dynamic), helpers);
            put_off.clear();
        }
    }

    /// Level geometry.
    pub(crate) fn static_tree(&self) -> &StaticTree {
        &self.trees.static_tree
    }

    /// All other bodies that are not loose.
    #[inline]
    pub(crate) fn dynamic_tree(&self) -> &DynamicTree {
        let Trees { dynamic_tree, put_off, caught_up, .. } = &self.trees;
        if put_off.is_empty() {
            return dynamic_tree;
        }
        caught_up.get_or_init(|| {
            let mut tree = dynamic_tree.clone();
            // Other threads may be waiting for this one, so it cannot wait for them.
            make_moves(&mut tree, put_off, (&self.boxes, &self.kinds.dynamic), 0);
            tree
        })
    }

    pub(crate) fn in_dynamic_tree(&self) -> &SlotSet {
        &self.trees.in_dynamic_tree
    }

    /// Whether a body is level geometry, without reading its role.
    #[inline]
    pub(crate) fn is_level(&self, slot: Slot) -> bool {
        self.trees.in_static_tree.contains(slot)
    }

    /// All bodies that are not loose.
    pub(crate) fn in_trees(&self) -> impl Iterator<Item = Slot> {
        self.trees.in_static_tree.iter().chain(self.trees.in_dynamic_tree.iter())
    }

    pub(crate) fn loose(&self) -> &SlotSet {
        &self.trees.loose
    }

    /// At least the layers of all loose bodies.
    pub(crate) fn loose_layers(&self) -> Layers {
        self.trees.loose_layers.unwrap_or(Layers::NONE)
    }

    /// The loose bodies, at the cost of a build if any has changed since the last call.
    pub(crate) fn loose_tree(&self) -> &Tree {
        self.trees
            .loose_tree
            .get_or_init(|| self.with_loose(DynamicTree::with_padding(Padding::Absolute(0.0))))
    }

    /// All that is not level geometry, as tools are shown it.
    pub(crate) fn whole_dynamic_tree(&self) -> &DynamicTree {
        if self.loose().is_empty() {
            return self.dynamic_tree();
        }
        self.trees.whole_tree.get_or_init(|| self.with_loose(self.dynamic_tree().clone()))
    }

    fn with_loose(&self, mut tree: DynamicTree) -> DynamicTree {
        tree.extend(self.loose().iter().map(|slot| self.body(slot).tree_entry())).expect(IN_STEP);
        tree
    }

    /// The bodies whose pairs may have changed since [`mark_searched`](Self::mark_searched).
    pub(crate) fn unsearched(&self) -> &SlotSet {
        &self.trees.unsearched
    }

    /// Lets the next search for pairs skip what does not change from now on.
    pub(crate) fn mark_searched(&mut self) {
        self.trees.static_tree.clear_changes();
        self.trees.dynamic_tree.clear_changes();
        self.trees.unsearched.clear();
    }

    pub(crate) fn rebuild(&mut self, rebuild: impl Fn(&mut Tree) -> Rebuilt) -> Rebuilt {
        self.trees.adopt_caught_up();
        let mut rebuilt = rebuild(&mut self.trees.static_tree);
        rebuilt += rebuild(&mut self.trees.dynamic_tree);
        if rebuilt != Rebuilt::default() {
            self.trees.whole_tree.take();
        }
        rebuilt
    }

    pub(crate) fn set_padding(&mut self, padding: Padding) {
        self.catch_up();
        self.trees.dynamic_tree.set_padding(padding);
        self.trees.whole_tree.take();
    }
}
