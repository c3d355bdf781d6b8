//! Brings the store up to date with the entities.
//!
//! Three things can change a body: a component's value, which change ticks show; the set of its
//! components, which an [`ArchetypeDiff`] shows; and either of those in an ancestor.

mod ancestors;
mod archetype_diff;
mod changes;
mod components;
mod drops;
mod flights;
mod grids;
mod hitboxes;
mod levels;
mod transforms;

use bevy::{
    ecs::{
        archetype::{Archetype, ArchetypeEntity},
        system::SystemState,
    },
    prelude::*,
};

use crate::{
    CollisionRecorder, CollisionState,
    buffers::recycle,
    mistakes::{Shapeless, Warnings},
    prelude::*,
    store::{Store, Walker},
};
use ancestors::Ancestors;
use archetype_diff::ArchetypeDiff;
pub(super) use changes::{Watched, for_changed};
use components::ComponentsQuery;
use hitboxes::Hitboxes;
use levels::Levels;
use transforms::Placing;

type OfHitbox<T> = Watched<'static, 'static, T, With<Hitbox>>;

/// The components whose change has a hitbox read in full.
type Edited = (
    OfHitbox<Hitbox>,
    OfHitbox<Solid>,
    OfHitbox<CollisionLayers>,
    OfHitbox<OneWay>,
    OfHitbox<ChildOf>,
    OfHitbox<StepUp>,
    OfHitbox<CornerNudge>,
    OfHitbox<PushWeight>,
    OfHitbox<MaxSlope>,
    OfHitbox<FloorSnap>,
    OfHitbox<CornerForgiveness>,
    OfHitbox<OneWayTrigger>,
    OfHitbox<Conveyor>,
    OfHitbox<Ignores>,
    OfHitbox<HitsLeft>,
);

type OfGrid<T> = Watched<'static, 'static, T, With<TileGrid>>;

/// The same for a grid.
type EditedGrids = (
    OfGrid<TileGrid>,
    OfGrid<Transform>,
    OfGrid<ChildOf>,
    OfGrid<Solid>,
    OfGrid<Conveyor>,
    OfGrid<Ignores>,
);

/// It has change ticks of its own, which a step and a refresh share.
pub(super) struct Reader {
    changes: SystemState<(
        Placing<'static, 'static>,
        Edited,
        OfHitbox<Touching>,
        EditedGrids,
        Option<Res<'static, CollisionState>>,
    )>,
    shapeless: QueryState<Entity, Shapeless>,
    archetypes: ArchetypeDiff,
    grid_archetypes: ArchetypeDiff,
    ancestors: Ancestors,
    components: ComponentsQuery,
    hitboxes: Hitboxes,
    /// The entities to read in full.
    stale: Vec<Entity>,
    /// Those that have been since the last step, while there is a recorder.
    pub(super) reread: Vec<Entity>,
    /// The entities that the last step took `Teleport` from. If it is back by the next, their
    /// archetypes will not show that it was gone.
    teleported: Vec<Entity>,
}

impl Reader {
    pub(super) fn new(world: &mut World) -> Self {
        Self {
            changes: SystemState::new(world),
            shapeless: world.query_filtered(),
            archetypes: ArchetypeDiff::new(world.register_component::<Hitbox>()),
            grid_archetypes: ArchetypeDiff::new(world.register_component::<TileGrid>()),
            ancestors: Ancestors::new(world),
            components: world.query_filtered(),
            hitboxes: default(),
            stale: Vec::new(),
            reread: Vec::new(),
            teleported: Vec::new(),
        }
    }

    /// Refreshes the store for a step, and returns the markers that it uses up.
    pub(super) fn begin_step(
        &mut self,
        store: &mut Store,
        warnings: &mut Warnings,
        world: &mut World,
    ) -> UsedMarkers {
        self.refresh(store, warnings, world);
        store.find_drifts(&mut Levels::new(world));
        store.check_lineages();
        let launched = flights::begin(store, warnings, world);
        drops::update(store);
        store.flush();
        warnings.check_shapeless(world, &mut self.shapeless);

        self.teleported.append(&mut marked::<Teleport>(world));
        UsedMarkers { teleported: self.teleported.clone(), launched }
    }

    pub(super) fn refresh(
        &mut self,
        store: &mut Store,
        warnings: &mut Warnings,
        world: &mut World,
    ) {
        if self.read_changes(store, warnings, world) {
            let mut state = world.resource_mut::<CollisionState>();
            let CollisionState { contacts, history, .. } = state.bypass_change_detection();
            contacts.reindex();
            store.recall(history.as_deref().unwrap_or(&default()));
            // What was restored says where each body was. Reading once more cuts the paths that a
            // step would have cut.
            let with_history = store.kinds().with_history.iter();
            self.stale.extend(with_history.map(|slot| store.body(slot).entity()));
            self.read_changes(store, warnings, world);
        }
    }

    /// The entities that this step has taken `Teleport` from.
    pub(super) fn teleported(&self) -> &[Entity] {
        &self.teleported
    }

    /// Has the next refresh read some entities in full.
    pub(super) fn read_again(&mut self, entities: &[Entity]) {
        self.stale.extend(entities);
    }

    /// The entities whose `Touching` names solids though they are no dynamic solid.
    pub(super) fn take_released(&mut self) -> impl Iterator<Item = Entity> {
        self.hitboxes.released.drain(..)
    }

    /// Returns whether [`CollisionState`] has been restored.
    fn read_changes(&mut self, store: &mut Store, warnings: &mut Warnings, world: &World) -> bool {
        let Self {
            changes,
            archetypes,
            ancestors,
            grid_archetypes,
            components,
            hitboxes,
            stale,
            reread,
            teleported,
            ..
        } = self;
        let (placing, edited, touchings, grids, state) =
            changes.get(world).expect("queries are always valid");
        for_changed(&edited.0, |entity, _| stale.push(entity));
        for_changed(&grids.0, |entity, _| stale.push(entity));
        archetypes.find_changes(world, stale);
        grid_archetypes.find_changes(world, stale);
        ancestors.read(teleported, store, world, stale);
        stale.append(teleported);
        for_changed(&edited.1, |entity, _| stale.push(entity));
        for_changed(&edited.2, |entity, _| stale.push(entity));
        for_changed(&edited.3, |entity, _| stale.push(entity));
        for_changed(&edited.4, |entity, _| stale.push(entity));
        for_changed(&edited.5, |entity, _| stale.push(entity));
        for_changed(&edited.6, |entity, _| stale.push(entity));
        for_changed(&edited.7, |entity, _| stale.push(entity));
        for_changed(&edited.8, |entity, _| stale.push(entity));
        for_changed(&edited.9, |entity, _| stale.push(entity));
        for_changed(&edited.10, |entity, _| stale.push(entity));
        for_changed(&edited.11, |entity, _| stale.push(entity));
        for_changed(&edited.12, |entity, _| stale.push(entity));
        for_changed(&edited.13, |entity, _| stale.push(entity));
        for_changed(&edited.14, |entity, _| stale.push(entity));
        for_changed(&grids.1, |entity, _| stale.push(entity));
        for_changed(&grids.2, |entity, _| stale.push(entity));
        for_changed(&grids.3, |entity, _| stale.push(entity));
        for_changed(&grids.4, |entity, _| stale.push(entity));
        for_changed(&grids.5, |entity, _| stale.push(entity));
        let is_recorded = world.contains_resource::<CollisionRecorder>();
        let mut read_all = |stale: &mut Vec<Entity>, store: &mut Store| {
            hitboxes.read_all(stale, components, store, warnings, world);
            if is_recorded {
                reread.extend_from_slice(stale);
            }
        };
        read_all(stale, store);
        recycle(stale);

        // From here on, no entity's index leads to another's body.
        transforms::read(&placing, store, stale);
        for_changed(&touchings, |entity, &touching| read_touching(entity, touching, store, stale));
        read_all(stale, store);
        stale.clear();

        store.flush();
        state.is_some_and(|state| state.is_changed())
    }
}

/// Most changes to `Touching` are the step's own, which the store knows of.
fn read_touching(entity: Entity, touching: Touching, store: &Store, stale: &mut Vec<Entity>) {
    let known = store.of(entity).and_then(|body| body.walker());
    if !known.is_some_and(|&Walker { touching: known, .. }| known == Some(touching)) {
        stale.push(entity);
    }
}

/// The entities with a marker. A query would miss one on a disabled entity, and leave it there for good.
pub(super) fn marked<T: Component>(world: &mut World) -> Vec<Entity> {
    let marker = world.register_component::<T>();
    let archetypes = world.archetypes().iter().filter(|archetype| archetype.contains(marker));
    archetypes.flat_map(Archetype::entities).map(ArchetypeEntity::id).collect()
}

/// The entities whose `Teleport` or `SweptFrom` a step has used.
#[derive(Default)]
pub(super) struct UsedMarkers {
    pub(super) teleported: Vec<Entity>,
    pub(super) launched: Vec<Entity>,
}

impl UsedMarkers {
    /// Done at the start of a step and not at its end, so that one from an observer is for the next.
    pub(super) fn remove(self, world: &mut World) {
        remove::<Teleport>(self.teleported, world);
        remove::<SweptFrom>(self.launched, world);
    }
}

fn remove<T: Component>(entities: Vec<Entity>, world: &mut World) {
    for entity in entities {
        if let Ok(mut entity) = world.get_entity_mut(entity) {
            entity.remove::<T>();
        }
    }
}
