//! The bodies, and the two trees that are kept in step with them.

use std::ops::Index;

use bevy::prelude::*;
use fixedbitset::FixedBitSet;
use hitbox_tree::{DynamicTree, Rebuilt, StaticTree, Tree};

use crate::{
    Solid,
    body::{Body, Role, Slot},
    geometry::placed::Placed,
};

const IN_STEP: &str = "a tree holds the finite bounds of each of its bodies, once";

/// A slot that no body has.
const NO_SLOT: Slot = Slot::MAX;

#[derive(Default)]
pub(crate) struct Bodies {
    pub(crate) static_tree: StaticTree,
    pub(crate) dynamic_tree: DynamicTree,
    list: Vec<Option<Body>>,
    free: Vec<Slot>,
    /// By entity index. No component holds a slot, so no clone or saved scene can have a stale one.
    slots: Vec<Slot>,
    /// Bodies that wait to enter their trees together.
    arrivals: Vec<Slot>,
    /// The slots that were filled, emptied or changed since the last step.
    pub(crate) changed: FixedBitSet,
    pub(crate) dynamic: FixedBitSet,
    pub(crate) kinematic: FixedBitSet,
    pub(crate) swept: FixedBitSet,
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

    #[inline]
    pub(crate) fn slot(&self, entity: Entity) -> Option<Slot> {
        let slot = *self.slots.get(entity.index_u32() as usize)?;
        (self.get(slot)?.entity == entity).then_some(slot)
    }

    pub(crate) fn of(&self, entity: Entity) -> Option<&Body> {
        self.get(self.slot(entity)?)
    }

    #[inline]
    fn body_mut(&mut self, slot: Slot) -> &mut Body {
        self.changed.insert(slot as usize);
        self.list[slot as usize].as_mut().expect("the slot is in use")
    }

    fn tree_mut(&mut self, is_static: bool) -> &mut Tree {
        if is_static { &mut self.static_tree } else { &mut self.dynamic_tree }
    }

    /// Adds a body, which enters its tree at the next [`admit_arrivals`](Self::admit_arrivals).
    pub(crate) fn add(&mut self, entity: Entity, role: Role, shape: Placed) {
        let index = entity.index_u32() as usize;
        self.slots.resize(self.slots.len().max(index + 1), NO_SLOT);
        // The index may have been that of an entity whose despawning is still to be seen.
        self.remove(self.slots[index]);
        let slot = self.free.pop().unwrap_or_else(|| {
            self.list.push(None);
            self.list.len() as Slot - 1
        });
        self.list[slot as usize] =
            Some(Body { entity, role, shape, intended: shape.position, previous: None });
        self.slots[index] = slot;
        self.arrivals.push(slot);
        self.file_under(slot, Some(&role));
    }

    pub(crate) fn admit_arrivals(&mut self) {
        let arrivals = self
            .arrivals
            .iter()
            .filter_map(|&slot| Some((slot, self.list[slot as usize].as_ref()?)));
        for (tree, is_static) in [(&mut *self.static_tree, true), (&mut *self.dynamic_tree, false)]
        {
            let own = arrivals.clone().filter(|(_, body)| body.is_static() == is_static);
            tree.extend(
                own.map(|(slot, body)| (slot, body.tree_bounds(), body.role.layers.for_tree())),
            )
            .expect(IN_STEP);
        }
        self.arrivals.clear();
    }

    /// Removes the body in a slot, if there is one.
    pub(crate) fn remove(&mut self, slot: Slot) {
        let Some(body) = self.list.get_mut(slot as usize).and_then(Option::take) else { return };
        self.tree_mut(body.is_static()).remove(slot).expect(IN_STEP);
        self.slots[body.entity.index_u32() as usize] = NO_SLOT;
        self.free.push(slot);
        self.file_under(slot, None);
    }

    fn file_under(&mut self, slot: Slot, role: Option<&Role>) {
        let solid = role.and_then(|role| role.solid);
        self.kinematic_count += usize::from(solid == Some(Solid::Kinematic));
        self.kinematic_count -= usize::from(self.kinematic.contains(slot as usize));
        for (set, is_member) in [
            (&mut self.changed, true),
            (&mut self.dynamic, solid == Some(Solid::Dynamic)),
            (&mut self.kinematic, solid == Some(Solid::Kinematic)),
            (&mut self.swept, role.is_some_and(|role| role.swept)),
        ] {
            set.grow(self.list.len().next_power_of_two());
            set.set(slot as usize, is_member);
        }
    }

    pub(crate) fn set_role(&mut self, slot: Slot, role: Role) {
        if self[slot].role != role {
            self.file_under(slot, Some(&role));
            self.reinsert(slot, |body| body.role = role);
        }
    }

    /// Gives a body the shape that the game wants it to have.
    #[inline]
    pub(crate) fn set_shape(&mut self, slot: Slot, shape: Placed) {
        if self[slot].shape != shape {
            self.displace(slot, shape);
            self.body_mut(slot).intended = shape.position;
        }
    }

    /// Gives a body a finite shape, and remembers where the game wanted it.
    #[inline]
    pub(crate) fn displace(&mut self, slot: Slot, shape: Placed) {
        if self[slot].is_static() {
            return self.reinsert(slot, |body| body.shape = shape);
        }
        let body = self.body_mut(slot);
        body.shape = shape;
        let bounds = body.tree_bounds();
        self.dynamic_tree.set_bounds(slot, bounds).expect(IN_STEP);
    }

    fn reinsert(&mut self, slot: Slot, change: impl FnOnce(&mut Body)) {
        self.tree_mut(self[slot].is_static()).remove(slot).expect(IN_STEP);
        let body = self.body_mut(slot);
        change(body);
        let (is_static, bounds, layers) =
            (body.is_static(), body.tree_bounds(), body.role.layers.for_tree());
        self.tree_mut(is_static).insert_on(slot, bounds, layers).expect(IN_STEP);
    }

    /// Makes a body's move since the last step a jump.
    pub(crate) fn cut_path(&mut self, slot: Slot) {
        self.body_mut(slot).previous = None;
        self.displace(slot, self[slot].shape);
    }

    /// Makes where each body is now the start of its next path.
    pub(crate) fn end_step(&mut self) {
        for slot in self.changed.ones() {
            if let Some(body) = &mut self.list[slot] {
                body.intended = body.shape.position;
                body.previous = Some((body.shape.position, body.bounds()));
            }
        }
        self.changed.clear();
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
