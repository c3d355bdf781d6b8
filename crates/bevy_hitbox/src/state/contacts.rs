//! The open contacts. Each is a key and two snapshots, from which its geometry is worked out when an
//! event is sent or someone asks.

use std::sync::OnceLock;

use bevy::{
    ecs::entity::MapEntities,
    platform::collections::{HashMap, HashSet},
    prelude::*,
};
use smallvec::SmallVec;

use super::{
    by_entity::ByEntity,
    snapshots::{Row, Snapshots},
};
use crate::{
    Contact, Part, Side, Tile,
    grid::Group,
    store::{Body, Store},
};

/// What all pairs of bodies in one contact share, in either order. Entities that reuse the indices
/// share it too, one after another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Key {
    /// The lower index comes first, but a grid's comes second: two entities can each meet the other's grid.
    pub(crate) first_index: u32,
    pub(crate) second_index: u32,
    /// The group of the side that is a grid. Two grids never meet.
    pub(crate) group: Group,
}

impl Key {
    /// A grid is given second.
    #[inline]
    pub(crate) fn new(entities: [Entity; 2], group: Group) -> Self {
        let [first_index, second_index] = in_order(entities.map(Entity::index_u32), group);
        Self { first_index, second_index, group }
    }

    pub(super) fn of_parties([a, b]: [Party; 2], group: Group) -> Self {
        let parties = if a.tag.is_none() { [a, b] } else { [b, a] };
        Self::new(parties.map(|party| party.keyed(group)), group)
    }

    /// That of two hitboxes, without reading their roles.
    #[inline(always)]
    pub(crate) fn of_hitboxes(a: Body, b: Body) -> Self {
        Self::of_indices([a, b].map(Body::entity_index))
    }

    /// The same, given the indices of their entities.
    #[inline(always)]
    pub(crate) fn of_indices(indices: [u32; 2]) -> Self {
        let [first_index, second_index] = in_order(indices, Group::NONE);
        Self { first_index, second_index, group: Group::NONE }
    }

    #[inline]
    pub(crate) fn of(a: Body, b: Body) -> Self {
        if !a.id().is_leaf() && !b.id().is_leaf() {
            return Self::of_hitboxes(a, b);
        }
        let (entities, group) = Self::in_full(a, b);
        Self::new(entities, group)
    }

    /// The same with whole entities, in order.
    #[inline]
    pub(crate) fn in_full(a: Body, b: Body) -> ([Entity; 2], Group) {
        let (a, b) = (a.unit(), b.unit());
        let [hitbox, other] = if a.1 == Group::NONE { [a, b] } else { [b, a] };
        (in_order([hitbox.0, other.0], other.1), other.1)
    }
}

#[inline(always)]
pub(super) fn in_order<T: Copy + Ord>([a, b]: [T; 2], group: Group) -> [T; 2] {
    if group == Group::NONE { [a.min(b), a.max(b)] } else { [a, b] }
}

/// One side of a contact.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Party {
    pub(crate) hitbox: Entity,
    pub(crate) owner: Entity,
    /// Only a grid has one.
    pub(crate) tag: Option<u16>,
}

impl Party {
    #[inline]
    pub(crate) fn new(hitbox: Entity, owner: Entity, part: Part) -> Self {
        Self { hitbox, owner, tag: part.tag() }
    }

    pub(super) fn both(contact: &Contact) -> [Self; 2] {
        [
            Self::new(contact.entity, contact.owner, contact.part),
            Self::new(contact.other, contact.other_owner, contact.other_part),
        ]
    }

    /// Whether a contact with this side can go on with a body of the same key.
    #[inline(always)]
    pub(crate) fn goes_on_with(self, body: Body) -> bool {
        let (role, tag) = (body.role(), body.tile().map(Tile::tag));
        (role.owner, tag) == (self.owner, self.tag)
            && (role.entity == self.hitbox || body.group().is_joined())
    }

    /// The entity in its key.
    fn keyed(self, group: Group) -> Entity {
        if group.is_joined() && self.tag.is_some() { self.owner } else { self.hitbox }
    }

    fn is(self, entity: Entity) -> bool {
        self.hitbox == entity || self.owner == entity
    }
}

/// Two bodies in the order of two parties, if that is who they are.
#[inline(always)]
pub(crate) fn oriented<'a>([a, b]: [Body<'a>; 2], parties: [Party; 2]) -> Option<[Body<'a>; 2]> {
    let are = |a, b| parties[0].goes_on_with(a) && parties[1].goes_on_with(b);
    if are(a, b) { Some([a, b]) } else { are(b, a).then_some([b, a]) }
}

#[derive(Clone, Copy)]
pub(crate) struct Open {
    pub(crate) key: Key,
    /// How many contacts began before this one: an order that does not depend on entity ids.
    pub(crate) serial: u64,
    pub(crate) source: Source,
}

/// Where a contact's geometry comes from.
#[derive(Clone, Copy)]
pub(crate) enum Source {
    Bodies {
        /// In the order that the sides had when the contact began.
        rows: [Row; 2],
        blocks: bool,
        /// The way that the lesser body is pressed, if it is crushed by the other.
        press: Option<Side>,
    },
    /// A position among the contacts that were loaded from a file. They last one step.
    Loaded(u32),
}

impl Source {
    /// That of a contact that starts in this step, until its event has been made.
    pub(crate) const PENDING: Self = Self::Loaded(u32::MAX);

    /// Whether it is of two bodies that block, and press, in this way.
    #[inline(always)]
    pub(crate) fn is_like(self, blocking: bool, pressing: Option<Side>) -> bool {
        matches!(self, Self::Bodies { blocks, press, .. } if (blocks, press) == (blocking, pressing))
    }
}

#[derive(Clone, Default)]
pub(crate) struct Contacts {
    /// Sorted by key.
    pub(crate) open: Vec<Open>,
    pub(crate) snapshots: Snapshots,
    pub(crate) loaded: Vec<Contact>,
    /// By serial number, the greater body's normal where corners meet.
    pub(crate) at_seams: HashMap<u64, Vec3>,
    pub(crate) next_serial: u64,
    /// The serial numbers of the open contacts whose start was not observed, because a side was gone.
    pub(crate) unobserved: HashSet<u64>,
    /// The pairs that overlap and are in no contact, because a one-way trigger was entered by another side.
    pub(crate) turned_away: HashSet<([Entity; 2], Group)>,
    pub(crate) derived: Derived,
}

/// What follows from the open contacts. A clone may be mapped to other entities, so it has none.
#[derive(Default)]
pub(crate) struct Derived {
    /// The number of open contacts between two owners. Most pairs have no entry, and then have none
    /// but that between their own two hitboxes.
    pub(crate) owners: HashMap<[Entity; 2], u32>,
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
    pub(crate) fn forget_indices(&mut self) {
        (self.by_age, self.by_entity) = default();
    }
}

/// The same for both orders.
pub(crate) fn owner_pair(a: Entity, b: Entity) -> [Entity; 2] {
    in_order([a, b], Group::NONE)
}

impl MapEntities for Contacts {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        self.snapshots.map_entities(mapper);
        self.loaded.map_entities(mapper);
        let mapped = self.turned_away.drain().map(|(pair, group)| {
            (in_order(pair.map(|entity| mapper.get_mapped(entity)), group), group)
        });
        self.turned_away = mapped.collect();
        self.derived.forget_indices();
    }
}

impl Contacts {
    /// Puts restored contacts in order again, under the ids that their entities have now.
    pub(crate) fn reindex(&mut self) {
        self.snapshots.let_all_go();
        self.derived = default();
        for index in 0..self.open.len() {
            let [a, b] = self.parties(&self.open[index]);
            let key = &mut self.open[index].key;
            *key = Key::of_parties([a, b], key.group);
            *self.derived.owners.entry(owner_pair(a.owner, b.owner)).or_default() += 1;
        }
        self.open.sort_unstable_by_key(|open| open.key);
    }

    /// Gives the contacts with single cells the numbers that those have now.
    pub(crate) fn renumber_cells(&mut self, store: &Store) {
        for index in 0..self.open.len() {
            let open = self.open[index];
            if open.key.group.is_per_cell() {
                let met = self.describe(&open);
                let sides = [(met.entity, met.part), (met.other, met.other_part)];
                let number = sides
                    .into_iter()
                    .find_map(|(grid, part)| store.number_of_cell(grid, part.cell()?));
                self.open[index].key.group = open.key.group.renumbered(number);
            }
        }
        self.open.sort_by_key(|open| open.key);
        self.derived.forget_indices();
    }

    pub(crate) fn parties(&self, open: &Open) -> [Party; 2] {
        match open.source {
            Source::Loaded(index) => Party::both(&self.loaded[index as usize]),
            Source::Bodies { rows, .. } => rows.map(|row| {
                let traits = self.snapshots.get(row).traits;
                Party { hitbox: traits.entity, owner: traits.owner, tag: traits.label.tag() }
            }),
        }
    }

    /// Works out a contact's geometry.
    pub(crate) fn describe(&self, open: &Open) -> Contact {
        match open.source {
            Source::Loaded(index) => self.loaded[index as usize],
            Source::Bodies { rows, blocks, press } => {
                let [a, b] = rows.map(|row| self.snapshots.get(row));
                let at_seam = || self.at_seams.get(&open.serial).copied();
                let face = if blocks { press.map(Side::normal).or_else(at_seam) } else { None };
                if a.precedes(&b) {
                    a.contact_with(&b, blocks, face)
                } else {
                    b.contact_with(&a, blocks, face).flipped()
                }
            }
        }
    }

    /// Whether the contact that two bodies are part of blocks, if it is open.
    pub(crate) fn blocks(&self, a: Body, b: Body) -> Option<bool> {
        Some(self.describe(self.with_key_of(a, b)?).blocks)
    }

    /// Whether two bodies that meet in this step were in contact after the last, and so start none.
    pub(crate) fn goes_on_between(&self, a: Body, b: Body) -> bool {
        let is_theirs = |open| oriented([a, b], self.parties(open)).is_some();
        self.with_key_of(a, b).is_some_and(is_theirs)
            && !a.store.dirty().launched.contains_either([a.slot, b.slot])
    }

    fn with_key_of(&self, a: Body, b: Body) -> Option<&Open> {
        let index = self.open.binary_search_by_key(&Key::of(a, b), |open| open.key).ok()?;
        Some(&self.open[index])
    }

    /// The same as [`describe`](Self::describe), from the side of one of its hitboxes or owners.
    pub(crate) fn describe_for(&self, entity: Entity, open: &Open) -> Contact {
        let contact = self.describe(open);
        if self.parties(open)[0].is(entity) { contact } else { contact.flipped() }
    }

    pub(crate) fn oldest_first(&self) -> impl Iterator<Item = &Open> {
        let order = self.derived.by_age.get_or_init(|| {
            let mut order = Vec::from_iter(0..self.open.len() as u32);
            order.sort_unstable_by_key(|&index| self.open[index as usize].serial);
            order
        });
        order.iter().map(|&index| &self.open[index as usize])
    }

    fn by_entity(&self) -> &ByEntity {
        let names = |open| self.parties(open).map(|party| [party.hitbox, party.owner]);
        self.derived.by_entity.get_or_init(|| ByEntity::new(self.open.iter().map(names)))
    }

    /// The contacts of a hitbox or an owner, oldest first.
    pub(crate) fn of(&self, entity: Entity) -> SmallVec<[&Open; 8]> {
        self.listed_under(entity, |[a, b]| a.is(entity) || b.is(entity))
    }

    /// The contacts between two hitboxes or owners, oldest first. It goes through those of the one
    /// that has fewer.
    pub(crate) fn between(&self, a: Entity, b: Entity) -> SmallVec<[&Open; 8]> {
        let fewer = std::cmp::min_by_key(a, b, |&entity| self.by_entity().count(entity));
        self.listed_under(fewer, |[first, second]| {
            if first.is(a) { second.is(b) } else { second.is(a) && first.is(b) }
        })
    }

    fn listed_under(
        &self,
        entity: Entity,
        is_wanted: impl Fn([Party; 2]) -> bool,
    ) -> SmallVec<[&Open; 8]> {
        let listed = self.by_entity().get(entity).map(|position| &self.open[position]);
        let mut found = SmallVec::<[&Open; 8]>::new();
        found.extend(listed.filter(|open| is_wanted(self.parties(open))));
        found.sort_unstable_by_key(|open| open.serial);
        found
    }
}
