//! A hitbox as the list of its parts' bodies.

use std::iter;

use bevy::prelude::*;

use super::Bodies;
use crate::{
    Bounds, Side,
    body::{Body, NO_SLOT, Piece, Role, Slot, set_boxed},
    geometry::{convex::Outline, placed::Placed},
};

/// One part of a hitbox, in the world.
pub(crate) type Figure = (Placed, Option<Outline>);

/// Who has moved a hitbox.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Mover {
    Game,
    Step,
}

impl Bodies {
    /// The first part of an entity's hitbox.
    #[inline]
    pub(crate) fn slot(&self, entity: Entity) -> Option<Slot> {
        let slot = *self.slots.get(entity.index_u32() as usize)?;
        (self.get(slot)?.entity == entity).then_some(slot)
    }

    pub(crate) fn of(&self, entity: Entity) -> Option<&Body> {
        self.get(self.slot(entity)?)
    }

    /// The first part of the hitbox that a body belongs to.
    #[inline]
    pub(crate) fn first(&self, slot: Slot) -> Slot {
        if let Piece::Part { first, .. } = self[slot].piece { first } else { slot }
    }

    #[inline]
    fn next(&self, slot: Slot) -> Option<Slot> {
        let Piece::Part { next, .. } = self[slot].piece else { return None };
        (next != NO_SLOT).then_some(next)
    }

    /// The parts of a hitbox, from its first.
    #[inline]
    pub(crate) fn parts(&self, first: Slot) -> impl Iterator<Item = Slot> + Clone {
        iter::successors(Some(first), |&slot| self.next(slot))
    }

    /// Calls `change` for each part of a hitbox.
    #[inline]
    pub(crate) fn for_parts(&mut self, first: Slot, mut change: impl FnMut(&mut Self, Slot)) {
        let mut next = Some(first);
        while let Some(slot) = next {
            next = self.next(slot);
            change(self, slot);
        }
    }

    /// The box around all parts of a hitbox.
    #[inline]
    pub(crate) fn hull(&self, first: Slot) -> Placed {
        self.parts(first).skip(1).fold(self[first].shape, |hull, part| hull.union(self[part].shape))
    }

    /// The parts of an entity's hitbox, and the blocks of its grid that touch a region.
    pub(crate) fn pieces(&self, entity: Entity, near: Bounds) -> impl Iterator<Item = Slot> {
        let is_block = move |slot: &Slot| self[*slot].entity == entity && self[*slot].group() != 0;
        let parts = self.slot(entity).into_iter().flat_map(|first| self.parts(first));
        parts.chain(self.static_tree.query(near).filter(is_block))
    }

    pub(crate) fn remove_hitbox(&mut self, first: Slot) {
        let index = self[first].entity.index_u32() as usize;
        self.slots[index] = NO_SLOT;
        self.for_parts(first, Self::remove);
    }

    /// Makes an entity's bodies these finite figures, of which there is at least one.
    pub(crate) fn set_hitbox(
        &mut self,
        entity: Entity,
        role: Role,
        figures: &[Figure],
        mover: Mover,
    ) {
        let index = entity.index_u32() as usize;
        self.slots.resize(self.slots.len().max(index + 1), NO_SLOT);
        // The index may have been that of an entity whose despawning is still to be seen.
        if self.get(self.slots[index]).is_some_and(|body| body.entity != entity) {
            self.remove_hitbox(self.slots[index]);
        }
        let hull = figures.iter().fold(figures[0].0, |hull, figure| hull.union(figure.0));
        let (mut old, mut last) = (self.slot(entity), None);
        for (&(shape, outline), part) in figures.iter().zip(0..) {
            let (high, low) = (shape.high.cmpne(hull.high), shape.low.cmpne(hull.low));
            let is_inner =
                |side: Side| if side.is_positive() { high } else { low }.test(side.axis());
            let inner =
                Side::ALL.into_iter().map(|side| u8::from(is_inner(side)) << side as u8).sum();
            let slot = old.unwrap_or_else(|| {
                let piece = Piece::Part { index: part, first: NO_SLOT, next: NO_SLOT, inner };
                let mut body = Body::new(entity, role, piece, shape);
                let start = last.and_then(|_| self[self.slots[index]].previous());
                body.set_previous(start.map(|(start, _)| (start, shape.at(start).bounds())));
                body.outline = outline.map(Box::new);
                self.add(body)
            });
            if old.is_some() {
                self.set_role(slot, role);
                self.set_figure(slot, (shape, outline), mover);
                if !matches!(self[slot].piece, Piece::Part { inner: was, .. } if was == inner) {
                    self.touch(slot);
                }
                old = self.next(slot);
            }
            match last.map(|last| &mut self.body_mut(last).piece) {
                Some(Piece::Part { next, .. }) => *next = slot,
                _ => self.slots[index] = slot,
            }
            let first = self.slots[index];
            self.body_mut(slot).piece = Piece::Part { index: part, first, next: NO_SLOT, inner };
            last = Some(slot);
        }
        old.into_iter().for_each(|surplus| self.for_parts(surplus, Self::remove));
    }

    /// Gives one part a finite figure.
    #[inline(always)]
    pub(crate) fn set_figure(&mut self, slot: Slot, (shape, outline): Figure, mover: Mover) {
        let body = self.body_mut(slot);
        if body.shape == shape && body.outline.as_deref() == outline.as_ref() {
            return;
        }
        set_boxed(&mut body.outline, outline);
        match mover {
            Mover::Game => body.intended = shape.position,
            Mover::Step => self.restless.insert(slot as usize),
        }
        self.reshape(slot, shape);
    }

    /// Moves a hitbox, unless that would take it out of the range of `f32`, and remembers where the
    /// game wanted it.
    #[inline]
    pub(crate) fn displace(&mut self, first: Slot, position: Vec3) {
        if position == self[first].shape.position
            || !self.hull(first).at(position).bounds().is_finite()
        {
            return;
        }
        self.for_parts(first, |bodies, slot| {
            bodies.restless.insert(slot as usize);
            bodies.reshape(slot, bodies[slot].shape.at(position));
        });
    }

    /// Makes a hitbox's move since the last step a jump.
    pub(crate) fn cut_path(&mut self, first: Slot) {
        self.for_parts(first, |bodies, slot| {
            if bodies[slot].previous().is_some() {
                bodies.body_mut(slot).set_previous(None);
                bodies.touch(slot);
            }
        });
    }
}
