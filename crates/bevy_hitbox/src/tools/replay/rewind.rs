//! A recorded step, to be drawn and clicked on.

use bevy::{ecs::entity::EntityHashMap, prelude::*};
use hitbox_core::bounds::ordered;

use super::{Items, Original, Sandbox, edits, items};
use crate::{
    CollisionRecorder, Contact, HitboxTrees, TraceAction, TraceEntry, refresh_hitboxes, rules,
    state::snapshot::Snapshot,
    store::Store,
    tools::recorder::{
        components::Components,
        record::{Pairing, Record},
        scene::Moments,
    },
};

/// The hitboxes as a recorded step left them, for a timeline of your own like the panel's.
///
/// It has a world of its own, with a *stand-in* for each recorded entity, so the game is not changed. While
/// this resource exists, the gizmos draw it in place of the present.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_hitbox::{CollisionRecorder, Rewind};
/// fn show_the_oldest_step(recorder: Res<CollisionRecorder>, mut commands: Commands) {
///     let mut rewind = Rewind::default();
///     rewind.show(&recorder, recorder.steps().start);
///     commands.insert_resource(rewind);
/// }
/// ```
#[derive(Resource, Default)]
pub struct Rewind {
    sandbox: Sandbox,
    items: Items,
    step: Option<u64>,
    /// By stand-in, seen from its side.
    contacts: EntityHashMap<Vec<Contact>>,
    pub(crate) paths: Vec<[Vec3; 2]>,
}

impl Rewind {
    /// The step that it shows.
    pub fn step(&self) -> Option<u64> {
        self.step
    }

    /// Shows a step. If the recorder does not have that step, nothing changes.
    pub fn show(&mut self, recorder: &CollisionRecorder, step: u64) {
        let Some((scene, record)) = recorder.scene_after(step).zip(recorder.record(step)) else {
            return;
        };
        let (items, nothing) =
            (items(&scene, scene.indices()), Components::empty(Entity::PLACEHOLDER));
        edits(&self.items, &items, &nothing).iter().for_each(|edit| self.sandbox.apply(edit));
        refresh_hitboxes(&mut self.sandbox.world);
        self.sandbox.world.resource_mut::<HitboxTrees>().partial_rebuild();
        (self.items, self.step) = (items, Some(step));

        let contacts = Vec::from_iter(record.contacts.iter().filter_map(|it| self.contact(it)));
        self.contacts.clear();
        for contact in contacts.into_iter().flat_map(|contact| [contact, contact.flipped()]) {
            self.contacts.entry(contact.entity).or_default().push(contact);
        }
        self.paths = self.paths(&Moments::new(scene, record), record);
    }

    /// The world of the stand-ins, for queries.
    pub fn world(&self) -> &World {
        &self.sandbox.world
    }

    /// The world of the stand-ins, for running a system with a [`HitboxQuery`](crate::HitboxQuery) in it.
    pub fn world_mut(&mut self) -> &mut World {
        &mut self.sandbox.world
    }

    /// The entity in that world that stands for a recorded one.
    pub fn stand_in(&self, entity: Entity) -> Option<Entity> {
        self.sandbox.stand_ins.get(&entity).copied()
    }

    /// The recorded entity that a stand-in stands for.
    pub fn original(&self, stand_in: Entity) -> Option<Entity> {
        self.world().get(stand_in).map(|&Original(entity)| entity)
    }

    /// The contacts that the step left open for a stand-in.
    pub fn contacts_of(&self, stand_in: Entity) -> &[Contact] {
        self.contacts.get(&stand_in).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn store(&self) -> &Store {
        &self.world().resource::<HitboxTrees>().store
    }

    /// Works out the geometry of a contact, where it is deepest.
    fn contact(&self, pairing: &Pairing) -> Option<Contact> {
        let stand_in =
            |index| self.stand_in(self.items.get(index as usize)?.as_ref()?.components.entity);
        let ([own, other], mut found) = (pairing.indices.map(stand_in), Vec::new());
        let (own, other, store) = (own?, other?, self.store());
        for (a, b) in store.all_of(own).flat_map(|a| store.all_of(other).map(move |b| (a, b))) {
            a.for_each_leaf_pair(
                b,
                8.0 * (a.placed().rounding() + b.placed().rounding()),
                |[a, b]| {
                    let is_meant = a.label().tag().or(b.label().tag()) == pairing.tag
                        && (!pairing.blocks || rules::can_block(a, b) || rules::can_block(b, a));
                    if is_meant && rules::in_contact(a, b, pairing.blocks) {
                        found.push(Snapshot::with_pair(a, b, |[a, b]| {
                            a.contact_with(&b, pairing.blocks, None)
                        }));
                    }
                },
            );
        }
        found.into_iter().max_by_key(|contact| ordered(contact.depth))
    }

    /// The straight parts of the ways that the middles of the hitboxes went.
    fn paths(&self, moments: &Moments, record: &Record) -> Vec<[Vec3; 2]> {
        let mut noted = EntityHashMap::<Vec<TraceEntry>>::default();
        record
            .entries
            .iter()
            .for_each(|&(entity, entry)| noted.entry(entity).or_default().push(entry));
        let mut lines = Vec::new();
        for entity in self.items.iter().flatten().map(|item| item.components.entity) {
            let body = self.stand_in(entity).and_then(|it| self.store().of(it));
            let Some(body) = body.filter(|body| body.role().has_history()) else { continue };
            let (offset, noted) =
                (body.envelope().offset(), noted.remove(&entity).unwrap_or_default());
            let entries = moments.entries(record, entity, noted).into_iter().flatten();
            let gone =
                entries.filter(|entry| !entry.is_wish() && entry.action != TraceAction::Jump);
            lines.extend(gone.map(|entry| [entry.from + offset, entry.to + offset]));
        }
        lines
    }
}
