//! A hitbox as the list of its parts' bodies.

use bevy::prelude::*;
use hitbox_core::shape::{Outline, Placed};
use smallvec::SmallVec;

use super::{Body, NO_SLOT, Piece, Role, Slot, SlotSet, Store, Touched, Walker};
use crate::{
    Side, Solid,
    frame::{PartFigure, hull},
};

impl Store {
    /// The first part of an entity's hitbox.
    #[inline]
    pub(crate) fn of(&self, entity: Entity) -> Option<Body<'_>> {
        self.slot_at_index(entity).map(|slot| self.body(slot)).filter(|it| it.entity() == entity)
    }

    /// The first part of the hitbox whose entity has, or had, the same index as this one.
    #[inline(always)]
    pub(crate) fn slot_at_index(&self, entity: Entity) -> Option<Slot> {
        self.slots.get(entity.index_u32() as usize).copied().filter(|&slot| slot != NO_SLOT)
    }

    /// The parts of an entity's hitbox, and the bodies of its grid.
    pub(crate) fn all_of(&self, entity: Entity) -> impl Iterator<Item = Body<'_>> {
        let hitbox = self.of(entity).filter(|first| !first.role().is_in_grid);
        hitbox.into_iter().flat_map(Body::parts).chain(self.grid_bodies(entity))
    }

    /// Calls `change` for each part of a hitbox, from this one on.
    #[inline(always)]
    pub(crate) fn for_parts(&mut self, from: Slot, mut change: impl FnMut(&mut Self, Slot)) {
        let mut next = Some(from);
        while let Some(slot) = next {
            next = self.body(slot).next().map(|part| part.slot);
            change(self, slot);
        }
    }

    /// Whether any hitbox has several bodies. It only skips work.
    #[inline]
    pub(crate) fn has_parts(&self) -> bool {
        !self.pieces.keys().is_empty()
    }

    /// Adds to a set the other parts of each hitbox that has a part in it.
    pub(crate) fn add_other_parts(&self, set: &mut SlotSet) {
        if !self.has_parts() {
            return;
        }
        let parts = set.iter().map(|slot| self.body(slot)).filter(|body| !body.is_whole());
        let mut firsts = Vec::from_iter(parts.map(|part| part.first().slot));
        firsts.sort_unstable();
        firsts.dedup();
        set.extend(firsts.into_iter().flat_map(|it| self.body(it).parts()).map(|part| part.slot));
    }

    /// Removes the bodies that an entity's index leads to.
    pub(crate) fn remove_hitbox(&mut self, first: Slot) {
        let Role { entity, is_in_grid, .. } = *self.body(first).role();
        if is_in_grid {
            return self.remove_grid(entity);
        }
        self.slots[entity.index_u32() as usize] = NO_SLOT;
        self.for_parts(first, Self::remove);
    }

    /// Makes an entity's bodies these finite figures, of which there is at least one. Returns the
    /// first.
    pub(crate) fn set_hitbox(&mut self, role: Role, figures: &[PartFigure]) -> Slot {
        let hull = hull(figures);
        let mut old = self.of(role.entity).map(|first| first.slot);
        let mut parts = SmallVec::<[(Slot, u32); 8]>::new();
        for PartFigure { part, figure } in figures.iter().cloned() {
            let role = Role {
                // Only a dynamic solid's count, and a platform that turns would get new ones in every step.
                inner_sides: if role.solid == Some(Solid::Dynamic) {
                    inner_sides(&figure.0, &hull)
                } else {
                    0
                },
                has_leaves: matches!(figure.1, Some(Outline::Composite(_))),
                ..role
            };
            let slot = match old {
                Some(slot) => {
                    old = self.body(slot).next().map(|part| part.slot);
                    self.set_role(slot, role);
                    self.set_figure(slot, figure);
                    slot
                }
                None => self.add(role, Piece::WHOLE, figure),
            };
            parts.push((slot, part));
        }
        if let Some(surplus) = old {
            self.for_parts(surplus, Self::remove);
        }
        self.list_parts(role.entity, &parts);
        parts[0].0
    }

    /// Makes some bodies the parts of an entity. Each comes with the number that the game knows it by.
    pub(super) fn list_parts(&mut self, entity: Entity, parts: &[(Slot, u32)]) {
        // The index may have been that of an entity whose despawning is still to be seen.
        if let Some(slot) = self.slot_at_index(entity)
            && self.body(slot).entity() != entity
        {
            self.remove_hitbox(slot);
        }
        for (&(slot, part), index) in parts.iter().zip(0..) {
            let first = if index == 0 { NO_SLOT } else { parts[0].0 };
            let next = parts.get(index as usize + 1).map_or(NO_SLOT, |next| next.0);
            self.set_piece(slot, Piece { index, part, first, next });
        }
        let index = entity.index_u32() as usize;
        self.slots.resize(self.slots.len().max(index + 1), NO_SLOT);
        self.slots[index] = parts[0].0;
    }

    /// Says how far all the solid bodies of an entity move what stands on them, or that they do not.
    pub(crate) fn set_conveyor(&mut self, entity: Entity, conveyor: Option<Vec3>) {
        if conveyor.is_some() || !self.conveyors.keys().is_empty() {
            for slot in SmallVec::<[_; 8]>::from_iter(self.all_of(entity).map(|body| body.slot)) {
                self.conveyors.set(slot, conveyor);
            }
        }
    }

    /// Says which entities and owners all the bodies of an entity ignore.
    pub(crate) fn set_ignored(&mut self, entity: Entity, ignored: &[Entity]) {
        if ignored.is_empty() && self.ignored.keys().is_empty() {
            return;
        }
        let mut ignored = SmallVec::from_slice(ignored);
        ignored.sort_unstable();
        let outdated = self.all_of(entity).filter(|body| *body.ignored() != *ignored);
        for slot in SmallVec::<[_; 8]>::from_iter(outdated.map(|body| body.slot)) {
            self.ignored.set(slot, (!ignored.is_empty()).then(|| ignored.clone()));
            self.touch(slot);
        }
    }

    pub(crate) fn set_walker(&mut self, first: Slot, walker: Walker) {
        self.walkers.insert(first, walker);
    }

    pub(crate) fn set_touching(&mut self, first: Slot, touching: Touched) {
        self.walkers.get_mut(first).expect("it is dynamic").touching = Some(touching);
    }

    /// Says how a kinematic solid or a platform whose hitbox turns is turned, or that a hitbox is neither.
    pub(crate) fn set_orientation(&mut self, first: Slot, orientation: Option<Mat3>) {
        self.orientations.set(first, orientation);
    }

    /// Says how the sides of all an entity's one-ways are turned, or that they are not.
    pub(crate) fn set_side_turn(&mut self, entity: Entity, turn: impl Fn(Body) -> Option<Mat3>) {
        let turns = self.all_of(entity).map(|body| (body.slot, turn(body)));
        for (slot, turn) in SmallVec::<[_; 4]>::from_iter(turns) {
            if self.side_turns.get(slot) != turn.as_ref() {
                self.side_turns.set(slot, turn);
                self.touch(slot);
            }
        }
    }

    pub(crate) fn has_side_turns(&self) -> bool {
        !self.side_turns.keys().is_empty()
    }

    pub(crate) fn set_hits_left(&mut self, first: Slot, hits: Option<u32>) {
        self.hits_left.set(first, hits);
    }

    /// Pushes a hitbox to a position, unless that would take it out of the range of `f32`.
    #[inline(always)]
    pub(crate) fn push_hitbox(&mut self, first: Slot, position: Vec3) {
        let ([low, high], at) = (self.body(first).extent(), Vec3A::from(position));
        if ((at + low).cmpge(Vec3A::MIN) & (at + high).cmple(Vec3A::MAX)).all() {
            self.for_parts(
                first,
                #[inline(always)]
                |store, slot| {
                    store.note_push(slot);
                    store.boxes.set_position(slot, at);
                },
            );
        }
    }
}

/// A bit for each side on which a part stops short of the hull.
fn inner_sides(part: &Placed, hull: &Placed) -> u8 {
    let (high, low) = (part.high.cmpne(hull.high), part.low.cmpne(hull.low));
    let is_inner = |side: Side| if side.is_positive() { high } else { low }.test(side.axis());
    Side::ALL.into_iter().map(|side| u8::from(is_inner(side)) << side as u8).sum()
}
