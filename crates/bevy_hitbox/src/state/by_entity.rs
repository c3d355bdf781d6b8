//! An index of the open contacts by hitbox and by owner, made in O(n) with no hashing.

use std::iter;

use bevy::prelude::*;

/// The end of a list.
const NONE: u32 = u32::MAX;

/// A linked list for each entity index.
pub(super) struct ByEntity {
    /// The first link of each list, and its length.
    heads: Vec<(u32, u32)>,
    /// A contact's position, and the next link.
    links: Vec<(u32, u32)>,
}

impl ByEntity {
    /// Each contact is given as the hitbox and the owner of each side.
    pub(super) fn new(contacts: impl ExactSizeIterator<Item = [[Entity; 2]; 2]>) -> Self {
        let mut index = Self { heads: Vec::new(), links: Vec::with_capacity(2 * contacts.len()) };
        for (sides, position) in contacts.zip(0..) {
            for [hitbox, owner] in sides {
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
            self.heads.resize((index + 1).next_power_of_two(), (NONE, 0));
        }
        let (first, count) = self.heads[index];
        self.heads[index] = (self.links.len() as u32, count + 1);
        self.links.push((position, first));
    }

    fn head(&self, entity: Entity) -> (u32, u32) {
        self.heads.get(entity.index_u32() as usize).copied().unwrap_or((NONE, 0))
    }

    /// The length of [`get`](Self::get).
    pub(super) fn count(&self, entity: Entity) -> u32 {
        self.head(entity).1
    }

    /// The positions of the contacts that name an entity with this one's index.
    pub(super) fn get(&self, entity: Entity) -> impl Iterator<Item = usize> {
        let link = |index: u32| self.links.get(index as usize);
        iter::successors(link(self.head(entity).0), move |&&(_, next)| link(next))
            .map(|&(position, _)| position as usize)
    }
}
