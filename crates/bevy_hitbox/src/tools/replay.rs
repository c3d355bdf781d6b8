//! Recorded entities in a world of their own, to be looked at or stepped again.

mod export;
mod neighbourhood;
mod rewind;
mod test_source;

use std::{sync::Arc, time::Duration};

use bevy::{
    ecs::entity::{EntityHashMap, EntityHashSet},
    prelude::*,
};

use crate::{
    CollisionPlugin, Ignores,
    mistakes::Muted,
    tools::recorder::{
        components::{Change, Components},
        scene::{Index, Scene},
    },
};

pub use export::ExportError;
pub use rewind::Rewind;

/// One entity at one moment.
#[derive(Clone)]
struct Item {
    components: Arc<Components>,
    transform: Transform,
}

/// Some places of a scene. Two that are compared have the same places.
type Items = Vec<Option<Item>>;

fn items(scene: &Scene, indices: impl IntoIterator<Item = Index>) -> Items {
    let item =
        |index| scene.at(index).map(|(it, &transform)| Item { components: it.clone(), transform });
    indices.into_iter().map(item).collect()
}

/// One statement of a replay. It names entities by their recorded ids.
enum Edit<'a> {
    Spawn(&'a Components, Vec<Change<'a>>),
    Change(Entity, Vec<Change<'a>>),
    SetParent(Entity, Option<Entity>),
    SetIgnores(Entity, &'a [Entity]),
    Despawn(Entity),
    /// The length of the next step, and the fixed timestep.
    SetClock([Duration; 2]),
}

/// What turns some items into others. All are spawned before any is named, and none goes before its children have left.
fn edits<'a>(old: &'a Items, new: &'a Items, nothing: &'a Components) -> Vec<Edit<'a>> {
    let (mut edits, mut links, mut despawns) = (Vec::new(), Vec::new(), Vec::new());
    // A bone without a hitbox stays in the scene after its parent has gone.
    let [were_there, are_there] = [old, new].map(|items| {
        EntityHashSet::from_iter(items.iter().flatten().map(|it| it.components.entity))
    });
    for (index, new) in new.iter().enumerate() {
        let mut old = old.get(index).and_then(Option::as_ref);
        let entity = new.as_ref().map(|new| new.components.entity);
        if let Some(gone) = old.take_if(|old| Some(old.components.entity) != entity) {
            links.extend(
                gone.components.parent.map(|_| Edit::SetParent(gone.components.entity, None)),
            );
            despawns.push(Edit::Despawn(gone.components.entity));
        }
        let Some((new, entity)) = new.as_ref().zip(entity) else { continue };
        let (before, after) = (old.map_or(nothing, |old| &old.components), &*new.components);
        let mut changes =
            if std::ptr::eq(before, after) { Vec::new() } else { before.changes_to(after) };
        if old.is_none_or(|old| old.transform != new.transform) {
            changes.push(Change::Insert(&new.transform));
        }
        match old {
            None => edits.push(Edit::Spawn(after, changes)),
            Some(_) if !changes.is_empty() => edits.push(Edit::Change(entity, changes)),
            Some(_) => {}
        }
        let parent = after.parent.filter(|it| are_there.contains(it));
        if before.parent.filter(|it| were_there.contains(it)) != parent {
            links.push(Edit::SetParent(entity, parent));
        }
        if before.ignores != after.ignores {
            links.push(Edit::SetIgnores(
                entity,
                after.ignores.as_ref().map_or(&[], Ignores::entities),
            ));
        }
    }
    edits.into_iter().chain(links).chain(despawns).collect()
}

/// The recorded entity that one in a [`Sandbox`] stands for.
#[derive(Component)]
struct Original(Entity);

/// A world with the plugin, and with stand-ins for recorded entities.
struct Sandbox {
    world: World,
    stand_ins: EntityHashMap<Entity>,
}

impl Default for Sandbox {
    fn default() -> Self {
        let mut app = App::new();
        app.add_plugins(CollisionPlugin::default()).insert_resource(Muted);
        Self { world: std::mem::take(app.world_mut()), stand_ins: default() }
    }
}

impl Sandbox {
    fn apply(&mut self, edit: &Edit) {
        let (world, stand_ins) = (&mut self.world, &mut self.stand_ins);
        match *edit {
            Edit::Spawn(&Components { entity, .. }, ref changes)
            | Edit::Change(entity, ref changes) => {
                let stand_in =
                    *stand_ins.entry(entity).or_insert_with(|| world.spawn(Original(entity)).id());
                let mut stand_in = world.entity_mut(stand_in);
                for change in changes {
                    match change {
                        Change::Insert(setting) => setting.insert(&mut stand_in),
                        Change::Remove(setting) => setting.remove(&mut stand_in),
                    }
                }
            }
            Edit::SetParent(entity, parent) => {
                let mut child = world.entity_mut(stand_ins[&entity]);
                match parent.and_then(|parent| stand_ins.get(&parent)) {
                    Some(&parent) => child.insert(ChildOf(parent)),
                    None => child.remove::<ChildOf>(),
                };
            }
            Edit::SetIgnores(entity, ignored) => {
                let ignored = ignored.iter().filter_map(|it| stand_ins.get(it).copied());
                world.entity_mut(stand_ins[&entity]).insert(Ignores::new(ignored));
            }
            Edit::SetClock([step, fixed]) => {
                world.insert_resource(Time::<Fixed>::from_duration(fixed));
                world.get_resource_or_init::<Time>().advance_by(step);
            }
            Edit::Despawn(entity) => {
                world.despawn(stand_ins.remove(&entity).expect("it was spawned"));
            }
        }
    }
}
