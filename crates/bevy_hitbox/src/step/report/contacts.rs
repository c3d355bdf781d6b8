//! The open contacts.

use std::sync::OnceLock;

use bevy::{
    ecs::entity::MapEntities,
    platform::collections::{HashMap, HashSet},
    prelude::*,
};
use smallvec::SmallVec;

use super::by_entity::ByEntity;
use crate::{CollisionEvent, Contact, body::Body};

/// What the meetings of one contact share, in either order. Entities that reuse the indices share
/// it too, one after another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[repr(C, packed(4))]
pub(crate) struct Key {
    indices: u64,
    /// The [group](Body::group) of the side that is a grid. Two grids never meet.
    pub(super) group: u32,
}

impl Key {
    #[inline]
    fn new(entities: [Entity; 2], group: u32) -> Self {
        let [a, b] = entities.map(|entity| u64::from(entity.index_u32()));
        Self { indices: a.min(b) << 32 | a.max(b), group }
    }

    #[inline]
    pub(crate) fn of(a: &Body, b: &Body) -> Self {
        Self::new([a.entity, b.entity], a.group() | b.group())
    }
}

#[derive(Clone, Copy, Debug, MapEntities)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Open {
    /// How many contacts began before this one: an order that does not depend on entity ids.
    pub(super) serial: u64,
    pub(super) group: u32,
    #[entities]
    pub(super) contact: Contact,
}

impl Open {
    #[inline]
    pub(super) fn key(&self) -> Key {
        Key::new([self.contact.entity, self.contact.other], self.group)
    }
}

/// An event, with the serial number of its contact.
pub(crate) type Delivery = (CollisionEvent, u64);

#[derive(Clone, Default)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Contacts {
    /// Sorted by key.
    pub(super) open: Vec<Open>,
    pub(super) next_serial: u64,
    /// The serial numbers of the open contacts whose start was not observed, because a side was gone.
    pub(super) unobserved: HashSet<u64>,
    #[cfg_attr(feature = "serialize", serde(skip))]
    pub(super) derived: Derived,
}

/// What follows from the open contacts. A clone may be mapped to other entities, so it has none.
#[derive(Default)]
pub(super) struct Derived {
    /// The number of open contacts between each two owners.
    pub(super) owners: HashMap<[Entity; 2], u32>,
    /// Made when first asked for after a step: the contacts by serial, and by entity.
    by_age: OnceLock<Vec<u32>>,
    by_entity: OnceLock<ByEntity>,
}

impl Clone for Derived {
    fn clone(&self) -> Self {
        default()
    }
}

impl Derived {
    pub(super) fn forget_indices(&mut self) {
        (self.by_age, self.by_entity) = default();
    }
}

/// The same for both orders.
pub(super) fn owner_pair(a: Entity, b: Entity) -> [Entity; 2] {
    [a.min(b), a.max(b)]
}

impl MapEntities for Contacts {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        self.open.map_entities(mapper);
        self.derived.forget_indices();
    }
}

impl Contacts {
    /// Puts restored contacts in order again, under the ids that their entities have now.
    pub(crate) fn reindex(&mut self) {
        self.open.sort_unstable_by_key(Open::key);
        self.derived = default();
        for Open { contact, .. } in &self.open {
            *self
                .derived
                .owners
                .entry(owner_pair(contact.owner, contact.other_owner))
                .or_default() += 1;
        }
    }

    pub(crate) fn oldest_first(&self) -> impl Iterator<Item = Contact> {
        let order = self.derived.by_age.get_or_init(|| {
            let mut order = Vec::from_iter(0..self.open.len() as u32);
            order.sort_unstable_by_key(|&index| self.open[index as usize].serial);
            order
        });
        order.iter().map(|&index| self.open[index as usize].contact)
    }

    /// The contacts of a hitbox or an owner, from its side, oldest first.
    pub(crate) fn of(&self, entity: Entity) -> impl Iterator<Item = Contact> {
        let index = self.derived.by_entity.get_or_init(|| ByEntity::new(&self.open));
        let mut found = SmallVec::<[&Open; 8]>::from_iter(
            index.get(entity).map(|position| &self.open[position]),
        );
        found.sort_unstable_by_key(|open| open.serial);
        found.into_iter().filter_map(move |open| {
            let sides = [open.contact, open.contact.flipped()];
            sides.into_iter().find(|contact| contact.entity == entity || contact.owner == entity)
        })
    }

    pub(crate) fn len(&self) -> usize {
        self.open.len()
    }
}
