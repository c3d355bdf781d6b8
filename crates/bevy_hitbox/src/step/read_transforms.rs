//! Brings the bodies up to date with the entities.
//!
//! Three things can change a body: a component's value, which change ticks show; the set of its
//! components, which the [`Roster`] shows; and its ancestors, which [`Ancestry`] watches.

pub(crate) mod ancestry;
mod changes;
pub(crate) mod frame;
mod grids;
mod moves;
mod roster;

use bevy::{
    ecs::{
        archetype::{Archetype, ArchetypeEntity},
        query::QueryData,
        system::SystemState,
    },
    prelude::*,
};

use crate::{
    CollisionState,
    bodies::{
        Bodies,
        hitboxes::{Figure, Mover},
        slots,
    },
    body::Role,
    mistakes::{self, Warnings},
    prelude::*,
};
use ancestry::Ancestry;
use changes::{Watched, list_changed};
use frame::{figures, is_finite};
use grids::{GridQuery, Grids};
use moves::Placing;
use roster::Roster;

pub(crate) fn run(world: &mut World, shapeless: &mut QueryState<Entity, mistakes::Shapeless>) {
    with_reader(world, |reader, bodies, world| {
        reader.refresh(bodies, world);
        reader.warnings.check_shapeless(world, shapeless);
        reader.is_stepping = true;
    });
    // Removed now and not at the end, so that one inserted by an observer is for the next step.
    // A query would leave it on a disabled parent, for good.
    let teleport = world.register_component::<Teleport>();
    let marked = world.archetypes().iter().filter(|archetype| archetype.contains(teleport));
    for entity in Vec::from_iter(marked.flat_map(Archetype::entities).map(ArchetypeEntity::id)) {
        if let Ok(mut entity) = world.get_entity_mut(entity) {
            entity.remove::<Teleport>();
        }
        // If the marker is back by the next step, the roster will not have seen it go.
        world.resource_mut::<Reader>().teleported.push(entity);
    }
}

/// Lets [`HitboxQuery`] see what was spawned, moved or changed since the last step. It pushes
/// nothing out, and advances no path and no contact.
///
/// Add it as a system between the one that spawns and the one that asks, or queue it with
/// `commands.queue(refresh_hitboxes)`. Between the stages of a step it does nothing, so in the
/// plugin's own schedule, order it before or after [`CollisionSystems`].
pub fn refresh_hitboxes(world: &mut World) {
    with_reader(world, |reader, bodies, world| {
        if !reader.is_stepping {
            reader.refresh(bodies, world);
        }
    });
}

pub(super) fn with_reader(
    world: &mut World,
    work: impl FnOnce(&mut Reader, &mut Bodies, &mut World),
) {
    // Made on first use, so that its queries know the disabling components of later plugins.
    world.init_resource::<Reader>();
    world.resource_scope(|world, mut reader: Mut<Reader>| {
        world.try_resource_scope(|world, mut trees: Mut<HitboxTrees>| {
            work(&mut reader, &mut trees.bodies, world)
        });
    });
}

#[derive(QueryData)]
struct Components {
    hitbox: &'static Hitbox,
    transform: &'static Transform,
    child_of: Option<&'static ChildOf>,
    solid: Option<&'static Solid>,
    layers: Option<&'static CollisionLayers>,
    one_way: Option<&'static OneWay>,
    owns: Has<HitboxOwner>,
    swept: Has<Swept>,
    teleports: Has<Teleport>,
    drops_through: Has<DropThrough>,
    carries: Has<MovingPlatform>,
    pushes_sideways: Has<PushSideways>,
}

type Edited<'w, 's> = (
    Watched<'w, 's, Hitbox>,
    Watched<'w, 's, Solid>,
    Watched<'w, 's, CollisionLayers>,
    Watched<'w, 's, OneWay>,
    Watched<'w, 's, ChildOf>,
);

/// It has change ticks of its own, which a step and a refresh share.
#[derive(Resource)]
pub(crate) struct Reader {
    changes: SystemState<(
        Placing<'static, 'static>,
        Edited<'static, 'static>,
        GridQuery<'static, 'static>,
        Option<Res<'static, CollisionState>>,
    )>,
    components: QueryState<Components>,
    roster: Roster,
    pub(super) ancestry: Ancestry,
    /// The entities to read in full.
    pub(super) stale: Vec<Entity>,
    /// The entities that the last step took `Teleport` from.
    teleported: Vec<Entity>,
    /// Whether later stages still hold slots, which a refresh could free.
    pub(super) is_stepping: bool,
    grids: Grids,
    figures: Vec<Figure>,
    warnings: Warnings,
}

impl FromWorld for Reader {
    fn from_world(world: &mut World) -> Self {
        Self {
            changes: SystemState::new(world),
            components: world.query(),
            roster: Roster::new(world.register_component::<Hitbox>()),
            ancestry: Ancestry::default(),
            stale: Vec::new(),
            teleported: Vec::new(),
            is_stepping: false,
            grids: default(),
            figures: Vec::new(),
            warnings: default(),
        }
    }
}

impl Reader {
    fn refresh(&mut self, bodies: &mut Bodies, world: &mut World) {
        if self.read_changes(bodies, world) {
            // What was restored says where each body was. Reading once more cuts the paths that a
            // step would have cut.
            let mut state = world.resource_mut::<CollisionState>();
            let state = state.bypass_change_detection();
            state.contacts.reindex();
            state.history.recall(bodies, |lineage, scale| self.ancestry.recall(lineage, scale));
            self.stale.extend(slots(&bodies.with_history).map(|slot| bodies[slot].entity));
            self.read_changes(bodies, world);
        }
    }

    /// Returns whether [`CollisionState`] has been restored.
    fn read_changes(&mut self, bodies: &mut Bodies, world: &World) -> bool {
        self.stale.append(&mut self.teleported);
        self.roster.find_changes(world.archetypes(), &mut self.stale);
        self.ancestry.find_changes(world, bodies, &mut self.stale);
        let (placing, (hitboxes, solids, layers, one_ways, parents), grids, state) =
            self.changes.get(world).expect("queries are always valid");
        list_changed(&hitboxes, &mut self.stale);
        list_changed(&solids, &mut self.stale);
        list_changed(&layers, &mut self.stale);
        list_changed(&one_ways, &mut self.stale);
        list_changed(&parents, &mut self.stale);
        bodies.batch(|bodies| moves::read(&placing, &self.ancestry, bodies, &mut self.stale));
        self.grids.read(&grids, bodies, &mut self.warnings, world);
        let is_restored = state.is_some_and(|state| state.is_changed());
        self.read_stale(bodies, world, Mover::Game);
        is_restored
    }

    /// Reads the stale entities in full.
    pub(super) fn read_stale(&mut self, bodies: &mut Bodies, world: &World, mover: Mover) {
        let mut stale = std::mem::take(&mut self.stale);
        // The stable sort makes use of the runs, one from each kind of change.
        stale.sort_by_key(|entity| (entity.index_u32(), entity.to_bits()));
        stale.dedup();
        self.components.update_archetypes(world);
        for &entity in &stale {
            if !self.read(entity, bodies, world, mover)
                && let Some(slot) = bodies.slot(entity)
            {
                bodies.remove_hitbox(slot);
            }
        }

        super::recycle(&mut stale);
        self.stale = stale;
        bodies.admit_arrivals();
    }

    /// Returns whether the entity has any body.
    fn read(&mut self, entity: Entity, bodies: &mut Bodies, world: &World, mover: Mover) -> bool {
        let Ok(found) = self.components.get_manual(world, entity) else { return false };
        let parent = found.child_of.map(ChildOf::parent);
        let above = parent.map(|parent| self.ancestry.watch(parent, world));
        self.figures.clear();
        self.figures.extend(figures(found.hitbox, found.transform, above));
        if !self.figures.iter().all(is_finite) {
            self.warnings.once(world, entity, "has a hitbox that is left out until it is finite: its size or offset, its `Transform` or that of an ancestor is NaN, infinite or too large.");
            return false;
        }
        if self.figures.is_empty() {
            return false;
        }

        let solid = found.solid.copied();
        let inherited =
            above.and_then(|above| above.owner).filter(|_| solid.is_none() && !found.owns);
        let is_immovable = solid.is_some_and(|solid| solid != Solid::Dynamic);
        let role = Role {
            owner: inherited.unwrap_or(entity),
            parent,
            layers: found.layers.copied().unwrap_or_default(),
            solid,
            one_way: found.one_way.filter(|_| is_immovable).map(|one_way| one_way.0),
            swept: found.swept && solid != Some(Solid::Static),
            drops_through: found.drops_through,
            carries: found.carries && solid == Some(Solid::Kinematic),
            pushes_sideways: found.pushes_sideways && solid == Some(Solid::Dynamic),
        };
        if let Some(slot) = bodies.slot(entity)
            && (found.teleports
                || bodies[slot].role.parent != parent
                || above.is_some_and(|above| above.teleports))
        {
            bodies.cut_path(slot);
        }
        bodies.set_hitbox(entity, role, &self.figures, mover);
        mistakes::check_role(
            &mut self.warnings,
            world,
            entity,
            solid,
            found.one_way.is_some(),
            found.carries,
        );
        if mover == Mover::Step
            && is_immovable
            && let Some(above) = above
        {
            mistakes::check_follower(&mut self.warnings, world, bodies, entity, &above.lineage);
        }
        true
    }
}
