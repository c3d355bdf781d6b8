//! Who is in contact now.

use bevy::{ecs::system::SystemParam, prelude::*};

use crate::{Hitbox, step::report::contacts::Contacts};

/// Two hitboxes in contact, as of the last step.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
#[non_exhaustive]
pub struct Contact {
    /// The hitbox on this side.
    pub entity: Entity,
    /// The owner of `entity`, which may be `entity` itself.
    pub owner: Entity,
    /// The hitbox on the other side.
    pub other: Entity,
    /// The owner of `other`, which may be `other` itself.
    pub other_owner: Entity,
    /// The direction in which `entity` would leave `other`.
    pub normal: Vec3,
    /// How far `entity` was in `other` along `normal`, before push-out, when either last moved.
    pub depth: f32,
    /// The middle of where they meet. Between rectangles its z is zero.
    pub point: Vec3,
    /// Whether the two block each other, or only report.
    pub blocks: bool,
}

impl Contact {
    /// The same contact from the other side.
    #[must_use]
    pub fn flipped(&self) -> Self {
        Self {
            entity: self.other,
            owner: self.other_owner,
            other: self.entity,
            other_owner: self.owner,
            normal: Vec3::ZERO - self.normal,
            ..*self
        }
    }
}

/// A system parameter for the contacts that are open, oldest first.
///
/// Wherever it takes an entity, an owner stands for all its hitboxes. Contacts with a hitbox that
/// was despawned or disabled since the last step are left out.
#[derive(SystemParam)]
pub struct Collisions<'w, 's> {
    contacts: Res<'w, Contacts>,
    alive: Query<'w, 's, (), With<Hitbox>>,
}

impl Collisions<'_, '_> {
    /// Every contact, once.
    pub fn iter(&self) -> impl Iterator<Item = Contact> {
        self.contacts.oldest_first().filter(|contact| self.is_alive(contact))
    }

    /// The contacts of an entity, seen from its side.
    pub fn of(&self, entity: Entity) -> impl Iterator<Item = Contact> {
        self.contacts.of(entity).filter(|contact| self.is_alive(contact))
    }

    /// The oldest contact between two entities, seen from the side of `a`.
    pub fn get(&self, a: Entity, b: Entity) -> Option<Contact> {
        self.of(a).find(|contact| contact.other == b || contact.other_owner == b)
    }

    /// Whether two entities are in contact.
    pub fn contains(&self, a: Entity, b: Entity) -> bool {
        self.get(a, b).is_some()
    }

    fn is_alive(&self, contact: &Contact) -> bool {
        self.alive.contains(contact.entity) && self.alive.contains(contact.other)
    }
}
