//! `CollisionState` as it is stored. These types are the format, and owe nothing to how a step
//! keeps its data.
//!
//! A format with no field names, such as postcard, has only the order of the fields. So a version
//! adds fields at the end and changes none. Version 1 stated no version, and a later one says that
//! more follows by ending [`History::lineages`] with an empty one.

mod past;

use std::{fmt, iter, sync::Arc};

use bevy::{
    ecs::entity::{EntityHashMap, EntityHashSet},
    prelude::*,
};
use serde::{
    Deserialize, Deserializer, Serialize, Serializer,
    de::{Error, MapAccess, SeqAccess, Visitor, value::MapAccessDeserializer},
};

use super::{
    CollisionState,
    contacts::{self, Key, Party, Source},
    pressed,
};
use crate::{Bounds, Part, Side, grid::Group, store::history};

/// Those that releases have written. The last is this one's.
const VERSIONS: [u32; 3] = [1, 5, 6];

const MORE_FOLLOWS: (u32, Vec3) = (0, Vec3::ZERO);

#[derive(Serialize, Deserialize)]
#[serde(rename = "CollisionState")]
struct Saved {
    contacts: Contacts,
    pressed: Pressed,
    history: History,
    /// Version 1 has neither this field nor those after it.
    #[serde(default = "first_version")]
    version: u32,
    /// Where the ancestors in the history were in the world.
    #[serde(default)]
    origins: Vec<(Entity, Vec3)>,
    /// Each body that is falling through a lift, with that lift.
    #[serde(default)]
    drops: Vec<(Entity, Entity)>,
    /// The bodies whose `Ground` had a floor.
    #[serde(default)]
    grounded: Vec<Entity>,
    /// The platforms whose hitboxes turn, each with the directions of its axes.
    #[serde(default)]
    orientations: Vec<(Entity, Mat3)>,
    /// The pairs in which a one-way trigger was entered by another side, each with its group.
    #[serde(default)]
    turned_away: Vec<(Entity, Entity, u32)>,
    /// The hitboxes with `SweptRotation`, each with its own translation and rotation and then
    /// those of its ancestors.
    #[serde(default)]
    poses: Vec<(Entity, Vec<(Vec3, Quat)>)>,
    #[serde(default)]
    past: past::Past,
    /// Version 6 adds this field and those after it. For each of the `poses`, the scales.
    #[serde(default)]
    scales: Vec<Vec<Vec3>>,
    /// For each of the `drops`, the height on the lift above which it lets the body pass.
    #[serde(default)]
    drop_heights: Vec<f32>,
    /// The dynamic solids whose up was not +y, each with that up.
    #[serde(default)]
    ups: Vec<(Entity, Vec3)>,
}

const FIELDS: &[&str] = &[
    "contacts",
    "pressed",
    "history",
    "version",
    "origins",
    "drops",
    "grounded",
    "orientations",
    "turned_away",
    "poses",
    "past",
    "scales",
    "drop_heights",
    "ups",
];

fn first_version() -> u32 {
    1
}

#[derive(Serialize, Deserialize)]
struct Contacts {
    open: Vec<Open>,
    next_serial: u64,
    unobserved: Vec<u64>,
}

#[derive(Serialize, Deserialize)]
struct Open {
    serial: u64,
    /// The number of a [`Group`].
    group: u32,
    contact: Contact,
}

#[derive(Serialize, Deserialize)]
struct Contact {
    entity: Entity,
    owner: Entity,
    part: Part,
    other: Entity,
    other_owner: Entity,
    other_part: Part,
    normal: Vec3,
    depth: f32,
    point: Vec3,
    blocks: bool,
}

#[derive(Serialize, Deserialize)]
struct Pressed(Vec<Held>);

#[derive(Serialize, Deserialize)]
struct Held {
    entity: Entity,
    by: Entity,
    side: Side,
    front: f32,
}

#[derive(Default, Serialize, Deserialize)]
struct History {
    /// The parts of a hitbox follow each other, in order.
    places: Vec<Place>,
    /// Each parent of a hitbox, followed by its ancestors.
    ancestors: Vec<Entity>,
    /// For each of those parents, the length of its run in `ancestors`, and its scale in the world.
    lineages: Vec<(u32, Vec3)>,
}

#[derive(Serialize, Deserialize)]
struct Place {
    entity: Entity,
    parent: Option<Entity>,
    position: Vec3,
    /// Both are the position if they were not kept, as a trigger's are not.
    corners: [Vec3; 2],
}

impl Serialize for CollisionState {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let contacts = Contacts::from(&self.contacts);
        let held = self.pressed.iter();
        let pressed = Pressed(Vec::from_iter(held.map(|it| Held {
            entity: it.entity,
            by: it.by,
            side: it.side,
            front: it.front,
        })));
        let known = self.history.clone().unwrap_or_default();
        let mut history = History::from(&*known);
        history.lineages.push(MORE_FOLLOWS);
        let origin = |&entity: &Entity| Some((entity, known.ancestors.get(&entity)?.origin?));
        let mut origins = Vec::from_iter(history.ancestors.iter().filter_map(origin));
        origins.sort_unstable_by_key(|&(entity, _)| entity);
        origins.dedup();
        let drops = known.drops.iter().map(|drop| drop.entities.into()).collect();
        let grounded = known.iter().filter(|(_, place)| place.is_grounded);
        let mut grounded = Vec::from_iter(grounded.map(|(_, place)| place.entity));
        grounded.sort_unstable();
        let mut orientations = Vec::from_iter(known.orientations.clone());
        orientations.sort_unstable_by_key(|&(entity, _)| entity);
        let mut ups = Vec::from_iter(known.ups.clone());
        ups.sort_unstable_by_key(|&(entity, _)| entity);
        let turned_away = self.contacts.turned_away.iter().map(|&([a, b], group)| (a, b, group.0));
        let mut turned_away = Vec::from_iter(turned_away);
        turned_away.sort_unstable();
        let mut poses = Vec::from_iter(known.poses());
        poses.sort_unstable_by_key(|&(entity, _)| entity);
        let pose = |it: &Transform| (it.translation, it.rotation);
        Saved {
            poses: poses
                .iter()
                .map(|&(entity, all)| (entity, all.iter().map(pose).collect()))
                .collect(),
            scales: poses.iter().map(|(_, all)| all.iter().map(|it| it.scale).collect()).collect(),
            drop_heights: known.drops.iter().map(|drop| drop.height).collect(),
            past: (&self.past).into(),
            turned_away,
            contacts,
            pressed,
            history,
            version: VERSIONS[VERSIONS.len() - 1],
            origins,
            drops,
            grounded,
            orientations,
            ups,
        }
        .serialize(serializer)
    }
}

/// Reads as many fields as the version has.
struct AnyVersion;

impl<'de> Visitor<'de> for AnyVersion {
    type Value = Saved;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a `CollisionState`")
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<Saved, A::Error> {
        let saved = Saved::deserialize(MapAccessDeserializer::new(fields))?;
        check_version(saved.version).map(|_| saved)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut fields: A) -> Result<Saved, A::Error> {
        let missing = A::Error::missing_field;
        let mut saved = Saved {
            contacts: fields.next_element()?.ok_or_else(|| missing("contacts"))?,
            pressed: fields.next_element()?.ok_or_else(|| missing("pressed"))?,
            history: fields.next_element()?.ok_or_else(|| missing("history"))?,
            version: first_version(),
            origins: Vec::new(),
            drops: Vec::new(),
            grounded: Vec::new(),
            orientations: Vec::new(),
            turned_away: Vec::new(),
            poses: Vec::new(),
            past: default(),
            scales: Vec::new(),
            drop_heights: Vec::new(),
            ups: Vec::new(),
        };
        if saved.history.lineages.last() == Some(&MORE_FOLLOWS) {
            let version = fields.next_element()?.ok_or_else(|| missing("version"))?;
            saved.version = check_version(version)?;
            saved.origins = fields.next_element()?.ok_or_else(|| missing("origins"))?;
            saved.drops = fields.next_element()?.ok_or_else(|| missing("drops"))?;
            saved.grounded = fields.next_element()?.ok_or_else(|| missing("grounded"))?;
            saved.orientations = fields.next_element()?.ok_or_else(|| missing("orientations"))?;
            saved.turned_away = fields.next_element()?.ok_or_else(|| missing("turned_away"))?;
            saved.poses = fields.next_element()?.ok_or_else(|| missing("poses"))?;
            saved.past = fields.next_element()?.ok_or_else(|| missing("past"))?;
        }
        if saved.version >= 6 {
            saved.scales = fields.next_element()?.ok_or_else(|| missing("scales"))?;
            saved.drop_heights = fields.next_element()?.ok_or_else(|| missing("drop_heights"))?;
            saved.ups = fields.next_element()?.ok_or_else(|| missing("ups"))?;
        }
        Ok(saved)
    }
}

fn check_version<E: Error>(version: u32) -> Result<u32, E> {
    if VERSIONS.contains(&version) {
        return Ok(version);
    }
    Err(E::custom(format!(
        "this `CollisionState` has format version {version}, and this release of bevy_hitbox \
         reads {VERSIONS:?}"
    )))
}

impl<'de> Deserialize<'de> for CollisionState {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let saved = deserializer.deserialize_struct("CollisionState", FIELDS, AnyVersion)?;
        let mut history = history::History::try_from(saved.history).map_err(D::Error::custom)?;
        let heights = saved.drop_heights.into_iter().chain(iter::repeat(f32::MIN));
        let drops = saved.drops.into_iter().zip(heights);
        history.drops =
            drops.map(|(pair, height)| history::Fall { entities: pair.into(), height }).collect();
        history.drops.sort_unstable_by_key(|drop| drop.entities);
        history.orientations = saved.orientations.into_iter().collect();
        history.ups = saved.ups.into_iter().collect();
        let grounded = EntityHashSet::from_iter(saved.grounded);
        let scales = saved.scales.into_iter().chain(iter::repeat(Vec::new()));
        let poses = saved.poses.into_iter().zip(scales).map(|((entity, poses), scales)| {
            let all = poses.into_iter().zip(scales.into_iter().chain(iter::repeat(Vec3::ZERO)));
            (
                entity,
                all.map(|((translation, rotation), scale)| Transform {
                    translation,
                    rotation,
                    scale,
                })
                .collect(),
            )
        });
        let mut poses = EntityHashMap::from_iter(poses);
        for (place, row) in history.places.values_mut().iter_mut().zip(0..) {
            place.is_grounded = place.part == 0 && grounded.contains(&place.entity);
            history.poses.set(row, poses.remove(&place.entity));
        }
        for (entity, origin) in saved.origins {
            history.ancestors.entry(entity).and_modify(|ancestor| ancestor.origin = Some(origin));
        }
        let mut state =
            Self { contacts: saved.contacts.into(), history: Some(Arc::new(history)), ..default() };
        state.past = saved.past.try_into().map_err(D::Error::custom)?;
        let turned_away = saved.turned_away.into_iter();
        state.contacts.turned_away = turned_away
            .map(|(a, b, group)| (contacts::in_order([a, b], Group(group)), Group(group)))
            .collect();
        state.pressed.replace(saved.pressed.0.into_iter().map(|it| pressed::Held {
            entity: it.entity,
            by: it.by,
            side: it.side,
            front: it.front,
        }));
        Ok(state)
    }
}

/// Copies a contact between the saved type and the public one.
macro_rules! convert_contact {
    ($from:expr => $($to:ident)::+) => {{
        let from = $from;
        $($to)::+ {
            entity: from.entity,
            owner: from.owner,
            part: from.part,
            other: from.other,
            other_owner: from.other_owner,
            other_part: from.other_part,
            normal: from.normal,
            depth: from.depth,
            point: from.point,
            blocks: from.blocks,
        }
    }};
}

impl From<&contacts::Contacts> for Contacts {
    fn from(contacts: &contacts::Contacts) -> Self {
        let open = contacts.oldest_first().map(|open| Open {
            serial: open.serial,
            group: open.key.group.0,
            contact: convert_contact!(contacts.describe(open) => Contact),
        });
        let mut unobserved = Vec::from_iter(contacts.unobserved.iter().copied());
        unobserved.sort_unstable();
        Self { open: open.collect(), next_serial: contacts.next_serial, unobserved }
    }
}

impl From<Contacts> for contacts::Contacts {
    fn from(Contacts { open, next_serial, unobserved }: Contacts) -> Self {
        let mut contacts =
            Self { next_serial, unobserved: unobserved.into_iter().collect(), ..default() };
        for (Open { serial, group, contact }, index) in open.into_iter().zip(0..) {
            let contact = convert_contact!(contact => crate::Contact);
            let key = Key::of_parties(Party::both(&contact), Group(group));
            contacts.open.push(contacts::Open { key, serial, source: Source::Loaded(index) });
            contacts.loaded.push(contact);
        }
        contacts
    }
}

impl From<&history::History> for History {
    fn from(history: &history::History) -> Self {
        let mut places = Vec::from_iter(history.iter());
        places.sort_unstable_by_key(|(_, place)| (place.entity, place.part));
        let mut parents = Vec::from_iter(places.iter().filter_map(|(_, place)| place.parent));
        parents.sort_unstable();
        parents.dedup();

        let mut saved = Self::default();
        for (position, history::Place { entity, parent, bounds, .. }) in places {
            let corners = bounds.map_or([position; 2], |bounds| [bounds.min, bounds.max]);
            saved.places.push(Place { entity, parent, position, corners });
        }
        for parent in parents {
            let Some(scale) = history.ancestors.get(&parent).and_then(|it| it.scale) else {
                continue;
            };
            let above = |entity: &Entity| history.ancestors.get(entity)?.parent;
            // A loaded state could hold a loop.
            let lineage = std::iter::successors(Some(parent), above).take(history.ancestors.len());
            let start = saved.ancestors.len();
            saved.ancestors.extend(lineage);
            saved.lineages.push(((saved.ancestors.len() - start) as u32, scale));
        }
        saved
    }
}

impl TryFrom<History> for history::History {
    type Error = &'static str;

    fn try_from(saved: History) -> Result<Self, Self::Error> {
        let mut history = Self::default();
        for parts in saved.places.chunk_by(|a, b| a.entity == b.entity) {
            for (&Place { entity, parent, position, corners: [min, max] }, part) in
                parts.iter().zip(0..)
            {
                let bounds = ([min, max] != [position; 2]).then_some(Bounds { min, max });
                let row = history.places.keys().len() as u32;
                history.insert(
                    row,
                    position,
                    history::Place { entity, parent, part, bounds, is_grounded: false },
                );
            }
        }
        let mut rest = saved.ancestors.as_slice();
        for (length, scale) in saved.lineages {
            let lineage = rest
                .split_off(..length as usize)
                .ok_or("this `CollisionState` has fewer ancestors than its lineages count")?;
            for (index, &entity) in lineage.iter().enumerate() {
                let ancestor = history.ancestors.entry(entity).or_default();
                ancestor.parent = lineage.get(index + 1).copied();
                if index == 0 {
                    ancestor.scale = Some(scale);
                }
            }
        }
        Ok(history)
    }
}
