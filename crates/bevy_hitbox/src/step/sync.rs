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

use std::time::Duration;

use bevy::{
    ecs::entity::EntityHashSet,
    ecs::{
        archetype::{Archetype, ArchetypeEntity},
        system::{SystemParam, SystemState},
    },
    prelude::*,
};
use hitbox_core::buffers::recycle;

use crate::{
    CollisionRecorder, CollisionState,
    mistakes::{Shapeless, Warnings},
    prelude::*,
    store::Store,
};
use ancestors::Ancestors;
use archetype_diff::ArchetypeDiff;
use changes::list_changed;
use components::ComponentsQuery;
use hitboxes::Hitboxes;
use levels::Levels;
use transforms::Placing;

pub(super) use changes::{Watched, for_changed};

type OfHitbox<'w, 's, T> = Watched<'w, 's, T, With<Hitbox>>;

type OfGrid<'w, 's, T> = Watched<'w, 's, T, With<TileGrid>>;

/// A marker only comes and goes, which its entity's archetype shows.
macro_rules! watch {
    (values { $($field:ident: $type:ty,)+ } $($rest:tt)+) => {
        /// The components, but for the hitbox and the grid themselves, whose change has an entity read in full.
        #[derive(SystemParam)]
        struct Edited<'w, 's> {
            $($field: OfHitbox<'w, 's, $type>,)+
            layers: OfHitbox<'w, 's, CollisionLayers>,
            ignores: OfHitbox<'w, 's, Ignores>,
            parent: OfHitbox<'w, 's, ChildOf>,
            grids_transform: OfGrid<'w, 's, Transform>,
            grids_parent: OfGrid<'w, 's, ChildOf>,
            grids_solid: OfGrid<'w, 's, Solid>,
            grids_up: OfGrid<'w, 's, Up>,
            grids_conveyor: OfGrid<'w, 's, Conveyor>,
            grids_ignores: OfGrid<'w, 's, Ignores>,
        }

        impl Edited<'_, '_> {
            fn list(&self, stale: &mut Vec<Entity>) {
                $(list_changed(&self.$field, stale);)+
                list_changed(&self.layers, stale);
                list_changed(&self.ignores, stale);
                list_changed(&self.parent, stale);
                list_changed(&self.grids_transform, stale);
                list_changed(&self.grids_parent, stale);
                list_changed(&self.grids_solid, stale);
                list_changed(&self.grids_up, stale);
                list_changed(&self.grids_conveyor, stale);
                list_changed(&self.grids_ignores, stale);
            }
        }
    };
}
crate::components::table::with_components!(watch);

/// It has change ticks of its own, which a step and a refresh share.
pub(super) struct Reader {
    changes: SystemState<(
        Placing<'static, 'static>,
        (OfHitbox<'static, 'static, Hitbox>, OfGrid<'static, 'static, TileGrid>),
        Edited<'static, 'static>,
        OfHitbox<'static, 'static, Touching>,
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
        if store.dirty().has_resized_grid {
            let mut state = world.resource_mut::<CollisionState>();
            state.bypass_change_detection().contacts.renumber_cells(store);
        }
        store.belt_scale = clock(world).map_or(1.0, |[step, fixed]| step.div_duration_f32(fixed));
        store.find_drifts(&mut Levels::new(world));
        store.check_lineages();
        let launched = flights::begin(store, warnings, world);
        drops::update(store);
        store.flush_lazily();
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

    /// Takes note of the archetypes that some entities have moved to by losing `SweptFrom`, which changes no body. Each comes
    /// with the number of components that it had.
    pub(super) fn overlook_launches(&mut self, mut launched: Vec<(Entity, usize)>, world: &World) {
        if launched.is_empty() {
            return;
        }
        // An observer may have done more to it.
        launched.retain(|&(entity, before)| component_count(entity, world) + 1 == before);
        let (known, expected) =
            (self.stale.len(), EntityHashSet::from_iter(launched.iter().map(|it| it.0)));
        self.archetypes.find_changes(world, &mut self.stale);
        let others = self.stale.split_off(known).into_iter().filter(|it| !expected.contains(it));
        self.stale.extend(others);
    }

    /// The entities that this step has taken `Teleport` from.
    pub(super) fn teleported(&self) -> &[Entity] {
        &self.teleported
    }

    /// Has the next refresh read some entities in full.
    pub(super) fn read_again(&mut self, entities: &[Entity]) {
        self.stale.extend(entities);
    }

    /// The entities whose `Touching` or `MoveHits` name solids though they are no dynamic solid.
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
        let (placing, shapes, edited, touchings, state) =
            changes.get(world).expect("queries are always valid");
        list_changed(&shapes.0, stale);
        list_changed(&shapes.1, stale);
        archetypes.find_changes(world, stale);
        grid_archetypes.find_changes(world, stale);
        ancestors.read(teleported, store, world, stale);
        stale.append(teleported);
        edited.list(stale);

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

        store.flush_lazily();
        state.is_some_and(|state| state.is_changed())
    }
}

/// The length of this step and the timestep of the fixed clock, if there are clocks.
pub(super) fn clock(world: &World) -> Option<[Duration; 2]> {
    Some([world.get_resource::<Time>()?.delta(), world.get_resource::<Time<Fixed>>()?.timestep()])
}

/// Most changes to `Touching` are the step's own, which the store knows of.
fn read_touching(entity: Entity, touching: Touching, store: &Store, stale: &mut Vec<Entity>) {
    let known = store.of(entity).and_then(|body| body.walker()?.touching.as_ref());
    if !known.is_some_and(|known| known.is_same(&touching.into())) {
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
    ///
    /// Returns those that had `SweptFrom`, each with the number of components that it had then.
    pub(super) fn remove(self, world: &mut World) -> Vec<(Entity, usize)> {
        let launched = self.launched.iter().map(|&it| (it, component_count(it, world))).collect();
        remove::<Teleport>(self.teleported, world);
        remove::<SweptFrom>(self.launched, world);
        launched
    }
}

fn component_count(entity: Entity, world: &World) -> usize {
    world.get_entity(entity).map_or(0, |it| it.archetype().component_count())
}

fn remove<T: Component>(entities: Vec<Entity>, world: &mut World) {
    for entity in entities {
        if let Ok(mut entity) = world.get_entity_mut(entity) {
            entity.remove::<T>();
        }
    }
}
