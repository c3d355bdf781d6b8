//! Copies a step into the [`CollisionRecorder`], while there is one.

use bevy::{
    ecs::{entity::EntityHashSet, system::SystemState},
    prelude::*,
};

use super::{
    follow::Placements,
    sync::{UsedMarkers, Watched, for_changed},
};
use crate::{
    CollisionEvent, CollisionRecorder, CollisionState, CrushEvent, Rewind, SweptFrom, TraceEntry,
    collisions::Alive,
    frame::parent_chain::Link,
    grid::Group,
    state::contacts::{Key, Source},
    store::{Body, Store},
    tools::recorder::{
        components::{Components, Found},
        record::{Pairing, Record},
        scene::Scene,
    },
};

pub(super) struct Recording {
    /// Whether this step is being recorded. Between steps it says so of the last.
    pub(super) is_on: bool,
    record: Record,
    transforms: SystemState<Watched<'static, 'static, Transform, Alive>>,
    found: QueryState<Found, Alive>,
    /// Those that this step has read.
    ancestors: EntityHashSet,
}

impl Recording {
    pub(super) fn new(world: &mut World) -> Self {
        Self {
            is_on: false,
            record: default(),
            transforms: SystemState::new(world),
            found: world.query_filtered(),
            ancestors: default(),
        }
    }

    /// Notes what the game has changed. `stale` has the entities of which that can be more than the transform.
    pub(super) fn begin(
        &mut self,
        stale: &mut Vec<Entity>,
        used: &UsedMarkers,
        store: &Store,
        world: &mut World,
    ) {
        let was_on =
            std::mem::replace(&mut self.is_on, world.contains_resource::<CollisionRecorder>());
        if !self.is_on {
            self.record = default();
            return stale.clear();
        }
        let mut recorder = world.resource_mut::<CollisionRecorder>();
        let mut scene = std::mem::take(&mut recorder.scene);
        self.found.update_archetypes(world);
        self.record.clear();
        self.record.clock =
            super::sync::clock(world).filter(|_| !store.kinds().conveying.is_empty());
        let is_new = scene.indices().is_empty();
        if is_new {
            self.read_start(&mut scene, store, world);
        }
        if is_new || !was_on {
            stale.extend(scene.indices().filter_map(|index| Some(scene.at(index)?.0.entity)));
            stale.extend(store.bodies().map(|body| body.entity()));
        }

        let transforms = self.transforms.get(world).expect("queries are always valid");
        for_changed(&transforms, |entity, transform| {
            scene.set_transform(entity.index_u32(), transform, &mut self.record)
        });
        self.ancestors.clear();
        stale.drain(..).for_each(|entity| self.read_with_ancestors(entity, &mut scene, world));
        self.record.teleported.extend(&used.teleported);
        let starts =
            used.launched.iter().filter_map(|&it| Some((it, world.get::<SweptFrom>(it)?.0)));
        self.record.launched.extend(starts);
        self.record.jumped.extend(store.jumped().map(Body::entity));
        self.record.jumped.sort_unstable();
        world.resource_mut::<CollisionRecorder>().scene = scene;
    }

    /// Fills the scene of a new recorder with all that the store knows of the step before.
    fn read_start(&mut self, scene: &mut Scene, store: &Store, world: &World) {
        self.ancestors.clear();
        let is_new = |body: Body| body.role().has_history() && body.recorded().is_none();
        for body in store.bodies().filter(|&body| !is_new(body)) {
            self.read_with_ancestors(body.entity(), scene, world);
            if let Some(start) = body.recorded().filter(|_| !body.role().has_parent) {
                let is_2d = body.placed().is_rectangle();
                let put_back = |now: Vec3| if is_2d { start.with_z(now.z) } else { start };
                scene.push(body.entity_index(), put_back, &mut self.record);
            }
        }
        self.record.clear();
    }

    fn read_with_ancestors(&mut self, entity: Entity, scene: &mut Scene, world: &World) {
        let mut parent = self.read(entity, scene, world);
        while let Some(ancestor) = parent.filter(|&it| self.ancestors.insert(it)) {
            parent = self.read(ancestor, scene, world);
        }
    }

    /// Returns its parent.
    fn read(&mut self, entity: Entity, scene: &mut Scene, world: &World) -> Option<Entity> {
        let (index, record) = (entity.index_u32(), &mut self.record);
        if let Ok(found) = self.found.get_manual(world, entity) {
            scene.set_transform(index, found.transform, record);
            if !scene.at(index).is_some_and(|(old, _)| old.are(&found)) {
                scene.set_components(index, Some(Components::new(&found)), record);
            }
        } else if world.get::<Children>(entity).is_some() {
            let link = Link::read(entity, world);
            scene.set_transform(index, &link.transform, record);
            if !scene.get(entity).is_some_and(|(old, _)| old.are_of_ancestor(&link)) {
                scene.set_components(
                    index,
                    Some(Components::of_ancestor(entity, world.get(entity), &link)),
                    record,
                );
            }
        } else if scene.get(entity).is_some() {
            scene.set_components(index, None, record);
        }
        scene.get(entity)?.0.parent
    }

    /// Notes what the solvers did.
    pub(super) fn solved(
        &mut self,
        entries: &[(Entity, TraceEntry)],
        placements: &Placements,
        world: &mut World,
    ) {
        let Some(mut recorder) = world.get_resource_mut::<CollisionRecorder>() else { return };
        self.record.entries.extend_from_slice(entries);
        let scene = &mut recorder.scene;
        for placement in &placements.all {
            scene.push(placement.entity.index_u32(), |old| placement.apply(old), &mut self.record);
        }
    }

    /// Hands the step over, before any observer hears of it.
    pub(super) fn end(
        &mut self,
        events: impl Iterator<Item = CollisionEvent>,
        crushes: &[CrushEvent],
        world: &mut World,
    ) {
        let record = &mut self.record;
        record.events.extend(events);
        if record.is_idle() {
            return;
        }
        record.crushes.extend(crushes);
        let contacts = &world.resource::<CollisionState>().contacts;
        record.contacts.extend(contacts.open.iter().map(|open| {
            let blocks = match open.source {
                Source::Bodies { blocks, .. } => blocks,
                Source::Loaded(_) => contacts.describe(open).blocks,
            };
            // The key of two hitboxes names them, which saves two reads from afar.
            let Key { first_index, second_index, group } = open.key;
            if group == Group::NONE {
                return Pairing { indices: [first_index, second_index], tag: None, blocks };
            }
            let [a, b] = contacts.parties(open);
            let indices = [a.hitbox, b.hitbox].map(Entity::index_u32);
            Pairing { indices, tag: a.tag.or(b.tag), blocks }
        }));
        let is_rewound = world.contains_resource::<Rewind>();
        // A recorder that the game has put in during the step has seen none of it.
        let recorder = world.get_resource_mut::<CollisionRecorder>();
        if let Some(mut recorder) = recorder.filter(|it| !it.scene.indices().is_empty()) {
            // A clone has no room to spare.
            recorder.keep(record.clone(), is_rewound);
        }
    }
}
