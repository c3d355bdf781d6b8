//! An index of the open contacts by hitbox and by owner, made in O(n) with no hashing.

use std::iter;

use bevy::prelude::*;

use super::contacts::Open;

/// The end of a list.
const NONE: u32 = u32::MAX;

/// A linked list for each entity index.
#[derive(Clone, Default)]
pub(super) struct ByEntity {
    heads: Vec<u32>,
    /// A contact's position, and the next link.
    links: Vec<(u32, u32)>,
}

impl ByEntity {
    pub(super) fn new(open: &[Open]) -> Self {
        let mut index = Self { heads: Vec::new(), links: Vec::with_capacity(2 * open.len()) };
        for (Open { contact, .. }, position) in open.iter().zip(0..) {
            for (hitbox, owner) in
                [(contact.entity, contact.owner), (contact.other, contact.other_owner)]
            {
                index.push(hitbox, position);
                if owner != hitbox {
                    index.push(owner, position);
                }
            }
        }
        index
    }

    fn push(&mut self, entity: Entity, position: u32) {
        let index = entity.index_u32() as usize;
        if self.heads.len() <= index {
            self.heads.resize((index + 1).next_power_of_two(), NONE);
        }
        self.links.push((position, self.heads[index]));
        self.heads[index] = self.links.len() as u32 - 1;
    }

    /// The positions of the contacts that name an entity with this one's index.
    pub(super) fn get(&self, entity: Entity) -> impl Iterator<Item = usize> {
        let first = self
            .heads
            .get(entity.index_u32() as usize)
            .and_then(|&link| self.links.get(link as usize));
        iter::successors(first, |&&(_, next)| self.links.get(next as usize))
            .map(|&(position, _)| position as usize)
    }
}
