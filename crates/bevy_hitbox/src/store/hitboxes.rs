//! A hitbox as the list of its parts' bodies.

use bevy::prelude::*;

use super::{Body, NO_SLOT, Piece, Role, Slot, Store, Walker, frame::PartFigure};
use crate::{
    Bounds, Side, Solid,
    geometry::{placed::Placed, shape::Outline},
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

    /// The parts of an entity's hitbox, and the blocks of its grid that touch a region.
    pub(crate) fn pieces(&self, entity: Entity, near: Bounds) -> impl Iterator<Item = Body<'_>> {
        let blocks = self.static_tree().query(near).map(|slot| self.body(slot));
        let own = blocks.filter(move |body| body.entity() == entity && body.role().is_in_grid());
        self.of(entity).into_iter().flat_map(Body::parts).chain(own)
    }

    /// Calls `change` for each part of a hitbox, from this one on.
    #[inline]
    pub(crate) fn for_parts(&mut self, from: Slot, mut change: impl FnMut(&mut Self, Slot)) {
        let mut next = Some(from);
        while let Some(slot) = next {
            next = self.body(slot).next().map(|part| part.slot);
            change(self, slot);
        }
    }

    pub(crate) fn remove_hitbox(&mut self, first: Slot) {
        let index = self.body(first).entity().index_u32();
        self.slots[index as usize] = NO_SLOT;
        self.for_parts(first, Self::remove);
    }

    /// Makes an entity's bodies these finite figures, of which there is at least one. Returns the
    /// first.
    pub(crate) fn set_hitbox(&mut self, role: Role, figures: &[PartFigure]) -> Slot {
        // The index may have been that of an entity whose despawning is still to be seen.
        if let Some(slot) = self.slot_at_index(role.entity)
            && self.body(slot).entity() != role.entity
        {
            self.remove_hitbox(slot);
        }
        let hull = figures.iter().fold(figures[0].figure.0, |hull, it| hull.union(it.figure.0));
        let mut old = self.slot_at_index(role.entity);
        let (mut first, mut last) = (NO_SLOT, NO_SLOT);
        for (PartFigure { part, figure, needs_exact_solids }, index) in
            figures.iter().cloned().zip(0..)
        {
            let role = Role {
                // Only a dynamic solid's count, and a platform that turns would get new ones in every step.
                inner_sides: if role.solid == Some(Solid::Dynamic) {
                    inner_sides(&figure.0, &hull)
                } else {
                    0
                },
                blocks_as_bounds: needs_exact_solids && !self.has_exact_solids,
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
            self.set_piece(slot, Piece::Part { index, part, first, next: NO_SLOT });
            if index == 0 {
                first = slot;
            } else if let Piece::Part { index, part, first, .. } = self.body(last).piece() {
                self.set_piece(last, Piece::Part { index, part, first, next: slot });
            }
            last = slot;
        }
        if let Some(surplus) = old {
            self.for_parts(surplus, Self::remove);
        }
        let index = role.entity.index_u32() as usize;
        self.slots.resize(self.slots.len().max(index + 1), NO_SLOT);
        self.slots[index] = first;
        first
    }

    pub(crate) fn set_walker(&mut self, first: Slot, walker: Walker) {
        self.walkers.insert(first, walker);
    }

    /// Says how a platform whose hitbox turns is turned, or that a hitbox is no such platform.
    pub(crate) fn set_orientation(&mut self, first: Slot, orientation: Option<Mat3>) {
        self.orientations.set(first, orientation);
    }

    #[inline]
    pub(crate) fn is_turntable(&self, first: Slot) -> bool {
        self.orientations.get(first).is_some()
    }

    /// Pushes a hitbox to a position, unless that would take it out of the range of `f32`.
    #[inline]
    pub(crate) fn push_hitbox(&mut self, first: Slot, position: Vec3) {
        if self.body(first).hull().at(position).bounds().is_finite() {
            self.for_parts(first, |store, slot| {
                store.push(slot, store.body(slot).placed().at(position));
            });
        }
    }
}

/// A bit for each side on which a part stops short of the hull.
fn inner_sides(part: &Placed, hull: &Placed) -> u8 {
    let (high, low) = (part.high.cmpne(hull.high), part.low.cmpne(hull.low));
    let is_inner = |side: Side| if side.is_positive() { high } else { low }.test(side.axis());
    Side::ALL.into_iter().map(|side| u8::from(is_inner(side)) << side as u8).sum()
}
