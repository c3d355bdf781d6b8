//! The bodies, and the two trees that are kept in step with them.

pub(crate) mod hitboxes;

use std::{hint::black_box, ops::Index};

use bevy::prelude::*;
use fixedbitset::FixedBitSet;
use hitbox_tree::{DynamicTree, Layers, Rebuilt, StaticTree, Tree};

use crate::{
    Bounds, Solid,
    body::{Body, Role, Slot},
    geometry::placed::Placed,
    step::recycle,
};

const IN_STEP: &str = "a tree holds the finite bounds of each of its bodies, once";

#[derive(Default)]
pub(crate) struct Bodies {
    pub(crate) static_tree: StaticTree,
    pub(crate) dynamic_tree: DynamicTree,
    list: Vec<Option<Body>>,
    free: Vec<Slot>,
    /// Each hitbox's first part, by entity index. No component holds a slot, so no clone or saved
    /// scene can have a stale one.
    slots: Vec<Slot>,
    /// Bodies that wait to enter their trees together.
    arrivals: Vec<Slot>,
    /// Moves that wait to enter the dynamic tree together.
    moves: Vec<(Slot, Bounds)>,
    /// The slots that were filled, emptied or changed since the last search for pairs.
    pub(crate) unsearched: FixedBitSet,
    /// The slots that changed before any search of this step.
    pub(crate) changed: FixedBitSet,
    /// The bodies that this step pushed or left overlapping. They count as changed in the next too,
    /// so that a body which is not looked at is one for which looking would change nothing.
    pub(crate) restless: FixedBitSet,
    /// The bodies that this step leaves out, for being in a pile-up.
    pub(crate) piled: FixedBitSet,
    /// Those that the last step left out.
    pub(crate) was_piled: FixedBitSet,
    pub(crate) dynamic: FixedBitSet,
    pub(crate) kinematic: FixedBitSet,
    pub(crate) swept: FixedBitSet,
    pub(crate) with_history: FixedBitSet,
    /// Whether the next step has restored contacts to go through, even if no body is left.
    pub(crate) is_restored: bool,
    is_batching: bool,
    kinematic_count: usize,
}

impl Bodies {
    pub(crate) fn rebuild(&mut self, rebuild: impl Fn(&mut Tree) -> Rebuilt) -> Rebuilt {
        let mut rebuilt = rebuild(&mut self.static_tree);
        rebuilt += rebuild(&mut self.dynamic_tree);
        rebuilt
    }

    /// Lets the next search for pairs skip what has not changed from now on.
    pub(crate) fn mark_searched(&mut self) {
        self.static_tree.clear_changes();
        self.dynamic_tree.clear_changes();
        self.changed.union_with(&self.unsearched);
        self.unsearched.clear();
    }

    pub(crate) fn both(&self) -> [&Tree; 2] {
        [&self.static_tree, &self.dynamic_tree]
    }

    /// The trees that hold any static or kinematic solid.
    pub(crate) fn with_immovables(&self) -> impl Iterator<Item = &Tree> {
        self.both().into_iter().take(1 + usize::from(self.kinematic_count > 0))
    }

    #[inline]
    pub(crate) fn get(&self, slot: Slot) -> Option<&Body> {
        self.list.get(slot as usize)?.as_ref()
    }

    /// Reads a little of each cache line of some bodies. Their misses then overlap, which they
    /// cannot in the long, branching code that follows.
    #[inline]
    pub(crate) fn preload(&self, slots: &[Slot]) {
        let bodies = slots.iter().filter_map(|&slot| self.get(slot));
        black_box(bodies.fold(0, |all, body| {
            all ^ body.shape.position.x.to_bits()
                ^ body.entity.index_u32()
                ^ body.role.layers.filters
                ^ u32::from(body.previous().is_some())
        }));
    }

    /// One more than the highest slot.
    pub(crate) fn slot_count(&self) -> usize {
        self.list.len()
    }

    /// The bodies that are not in the static tree.
    pub(crate) fn mobile(&self) -> impl Iterator<Item = Slot> {
        (0..self.list.len() as Slot)
            .filter(|&slot| self.get(slot).is_some_and(|body| !body.is_in_static_tree()))
    }

    /// For changes that its tree need not know of.
    #[inline]
    pub(crate) fn body_mut(&mut self, slot: Slot) -> &mut Body {
        self.list[slot as usize].as_mut().expect("the slot is in use")
    }

    fn tree_of(&mut self, slot: Slot) -> &mut Tree {
        if self[slot].is_in_static_tree() { &mut self.static_tree } else { &mut self.dynamic_tree }
    }

    /// Adds a body, which enters its tree at the next [`admit_arrivals`](Self::admit_arrivals).
    pub(crate) fn add(&mut self, body: Body) -> Slot {
        let role = body.role;
        let slot = self.free.pop().unwrap_or(self.list.len() as Slot);
        match self.list.get_mut(slot as usize) {
            Some(vacant) => *vacant = Some(body),
            None => self.list.push(Some(body)),
        }
        if self.changed.len() < self.list.len() {
            let Self {
                changed,
                unsearched,
                restless,
                piled,
                dynamic,
                kinematic,
                swept,
                with_history,
                ..
            } = self;
            for set in
                [changed, unsearched, restless, piled, dynamic, kinematic, swept, with_history]
            {
                set.grow(self.list.len().next_power_of_two());
            }
        }
        self.arrivals.push(slot);
        self.file_under(slot, Some(&role));
        slot
    }

    pub(crate) fn admit_arrivals(&mut self) {
        let arrivals = self
            .arrivals
            .iter()
            .filter_map(|&slot| Some((slot, self.list[slot as usize].as_ref()?)));
        for (tree, is_static) in [(&mut *self.static_tree, true), (&mut *self.dynamic_tree, false)]
        {
            let own = arrivals.clone().filter(|(_, body)| body.is_in_static_tree() == is_static);
            tree.extend(
                own.map(|(slot, body)| (slot, body.tree_bounds(), body.role.layers.for_tree())),
            )
            .expect(IN_STEP);
        }
        recycle(&mut self.arrivals);
    }

    pub(crate) fn remove(&mut self, slot: Slot) {
        self.tree_of(slot).remove(slot).expect(IN_STEP);
        self.list[slot as usize] = None;
        self.free.push(slot);
        self.restless.remove(slot as usize);
        self.piled.remove(slot as usize);
        self.file_under(slot, None);
    }

    fn file_under(&mut self, slot: Slot, role: Option<&Role>) {
        let solid = role.and_then(|role| role.solid);
        self.kinematic_count += usize::from(solid == Some(Solid::Kinematic));
        self.kinematic_count -= usize::from(self.kinematic.contains(slot as usize));
        let has_history = role.is_some_and(Role::has_history) && self[slot].group() == 0;
        for (set, is_member) in [
            (&mut self.unsearched, true),
            (&mut self.dynamic, solid == Some(Solid::Dynamic)),
            (&mut self.kinematic, solid == Some(Solid::Kinematic)),
            (&mut self.swept, role.is_some_and(|role| role.swept)),
            (&mut self.with_history, has_history),
        ] {
            set.set(slot as usize, is_member);
        }
    }

    fn set_role(&mut self, slot: Slot, role: Role) {
        if self[slot].role != role {
            self.file_under(slot, Some(&role));
            self.reinsert(slot, |body| {
                body.role = role;
                body.set_previous(body.previous().filter(|_| role.has_history()));
            });
        }
    }

    /// Gives a body a finite shape, and has its pairs looked for again.
    #[inline(always)]
    fn reshape(&mut self, slot: Slot, shape: Placed) {
        let body = self.body_mut(slot);
        if body.is_in_static_tree() {
            return self.reinsert(slot, move |body| body.shape = shape);
        }
        // From `shape` itself, because reading it back just after it was stored stalls.
        let bounds = body.tree_bounds_as(&shape);
        body.shape = shape;
        self.unsearched.insert(slot as usize);
        self.moves.push((slot, bounds));
        if !self.is_batching {
            self.make_moves();
        }
    }

    /// Runs work that adds, removes and queries no moving body, and then tells the dynamic tree of
    /// all its moves at once.
    #[inline(always)]
    pub(crate) fn batch(&mut self, work: impl FnOnce(&mut Self)) {
        self.is_batching = true;
        work(self);
        self.is_batching = false;
        self.make_moves();
    }

    fn make_moves(&mut self) {
        self.dynamic_tree.set_many(self.moves.drain(..)).expect(IN_STEP);
    }

    /// Has a body's pairs looked for again.
    pub(crate) fn touch(&mut self, slot: Slot) {
        self.reshape(slot, self[slot].shape);
    }

    #[inline(never)]
    fn reinsert(&mut self, slot: Slot, change: impl FnOnce(&mut Body)) {
        self.unsearched.insert(slot as usize);
        self.tree_of(slot).remove(slot).expect(IN_STEP);
        let body = self.body_mut(slot);
        change(body);
        let (bounds, layers) = (body.tree_bounds(), body.role.layers.for_tree());
        self.tree_of(slot).insert_on(slot, bounds, layers).expect(IN_STEP);
    }

    /// Keeps a body of the dynamic tree out of every pair until the end of the step.
    pub(crate) fn leave_out(&mut self, slot: Slot) {
        if !self.piled.put(slot as usize) {
            self.unsearched.insert(slot as usize);
            self.dynamic_tree.set_layers(slot, Layers::NONE).expect(IN_STEP);
        }
    }

    /// Makes where each body is now the start of its next path.
    pub(crate) fn end_step(&mut self) {
        for slot in self.changed.intersection(&self.with_history) {
            let body = self.list[slot].as_mut().expect("the slot is in use");
            body.set_previous(Some((body.shape.position, body.bounds())));
        }
        self.changed.clear();
        self.is_restored = false;
        let mut restless = std::mem::take(&mut self.restless);
        restless.union_with(&self.piled);
        self.batch(|bodies| {
            for slot in slots(&restless) {
                let body = bodies.body_mut(slot);
                body.intended = body.shape.position;
                if bodies.piled.contains(slot as usize) {
                    let layers = bodies[slot].role.layers.for_tree();
                    bodies.tree_of(slot).set_layers(slot, layers).expect(IN_STEP);
                }
                bodies.touch(slot);
            }
        });
        restless.clear();
        self.restless = restless;
        self.was_piled.clone_from(&self.piled);
        self.piled.clear();
    }
}

impl Index<Slot> for Bodies {
    type Output = Body;

    #[inline]
    fn index(&self, slot: Slot) -> &Body {
        self.get(slot).expect("the slot is in use")
    }
}

/// The slots in a set.
pub(crate) fn slots(set: &FixedBitSet) -> impl Iterator<Item = Slot> {
    set.ones().map(|slot| slot as Slot)
}
