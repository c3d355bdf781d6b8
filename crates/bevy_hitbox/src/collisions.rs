//! Who is in contact now.

use bevy::{
    ecs::{
        entity::{EntityHashSet, MapEntities},
        system::SystemParam,
    },
    prelude::*,
};

use crate::{CollisionState, Hitbox, HitboxDisabled, Part, TileGrid, state::contacts::Open};

/// Matches what is still there to be met.
pub(crate) type Alive = (Or<(With<Hitbox>, With<TileGrid>)>, Without<HitboxDisabled>);

/// Two hitboxes in contact, as of the last step. Where several parts meet, it tells of the deepest.
#[derive(Clone, Copy, Debug, PartialEq, MapEntities, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
#[type_path = "bevy_hitbox"]
pub struct Contact {
    /// The hitbox on this side.
    #[entities]
    pub entity: Entity,
    /// The owner of `entity`, which may be `entity` itself.
    #[entities]
    pub owner: Entity,
    /// The part of `entity`, or its cell if it is a grid.
    pub part: Part,
    /// The hitbox on the other side.
    #[entities]
    pub other: Entity,
    /// The owner of `other`, which may be `other` itself.
    #[entities]
    pub other_owner: Entity,
    /// The part of `other`, or its cell if it is a grid.
    pub other_part: Part,
    /// The direction in which `entity` would leave `other`.
    pub normal: Vec3,
    /// How far `entity` was in `other` along `normal`, before that step's push-out.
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
            part: self.other_part,
            other_part: self.part,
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
    state: Res<'w, CollisionState>,
    alive: Query<'w, 's, (), Alive>,
}

impl Collisions<'_, '_> {
    /// Every contact, once.
    pub fn iter(&self) -> impl Iterator<Item = Contact> {
        let contacts = &self.state.contacts;
        contacts
            .oldest_first()
            .filter(|open| self.is_alive(open))
            .map(|open| contacts.describe(open))
    }

    /// The contacts of an entity, seen from its side.
    pub fn of(&self, entity: Entity) -> impl Iterator<Item = Contact> {
        let contacts = &self.state.contacts;
        let alive = contacts.of(entity).into_iter().filter(|open| self.is_alive(open));
        alive.map(move |open| contacts.describe_for(entity, open))
    }

    /// One contact for each owner that an entity is in contact with: the oldest. An area that hurts in each step then hurts an
    /// enemy once, however many hitboxes either has.
    pub fn one_per_owner(&self, entity: Entity) -> impl Iterator<Item = Contact> {
        let mut listed = EntityHashSet::default();
        self.of(entity).filter(move |contact| listed.insert(contact.other_owner))
    }

    /// The oldest contact between two entities, seen from the side of `a`.
    pub fn get(&self, a: Entity, b: Entity) -> Option<Contact> {
        self.oldest_between(a, b).map(|open| self.state.contacts.describe_for(a, open))
    }

    /// Whether two entities are in contact.
    pub fn contains(&self, a: Entity, b: Entity) -> bool {
        self.oldest_between(a, b).is_some()
    }

    fn oldest_between(&self, a: Entity, b: Entity) -> Option<&Open> {
        self.state.contacts.between(a, b).into_iter().find(|open| self.is_alive(open))
    }

    fn is_alive(&self, open: &Open) -> bool {
        self.state.contacts.parties(open).iter().all(|party| self.alive.contains(party.hitbox))
    }
}
