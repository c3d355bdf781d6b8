//! Brings the bodies up to date with the entities.
//!
//! Three things can change a body: a component's value, which change ticks show; the set of its
//! components, which the [`Roster`] shows; and its ancestors, which [`Ancestry`] watches.

pub(crate) mod ancestry;
mod roster;

use bevy::{
    ecs::{entity::EntityHashSet, query::QueryData, system::SystemState},
    prelude::*,
};

use crate::{
    bodies::Bodies,
    body::{Role, Slot},
    geometry::placed::Placed,
    prelude::*,
};
use ancestry::{Ancestry, place};
use roster::Roster;

pub(crate) fn run(world: &mut World, teleports: &mut QueryState<Entity, With<Teleport>>) {
    refresh_hitboxes(world);
    // Removed now and not at the end, so that one inserted by an observer is for the next step.
    for entity in teleports.iter(world).collect::<Vec<_>>() {
        if let Ok(mut entity) = world.get_entity_mut(entity) {
            entity.remove::<Teleport>();
        }
        // If the marker is back by the next step, the roster will not have seen it go.
        world.resource_mut::<Reader>().stale.push(entity);
    }
}

/// Lets [`HitboxQuery`] see what was spawned, moved or changed since the last step. It pushes
/// nothing out, and advances no path and no contact.
///
/// Add it as a system between the one that spawns and the one that asks, or queue it with
/// `commands.queue(refresh_hitboxes)`.
pub fn refresh_hitboxes(world: &mut World) {
    with_reader(world, |reader, bodies, world| reader.refresh(bodies, world));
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
}

type Edited = Or<(
    Changed<Hitbox>,
    Changed<Solid>,
    Changed<CollisionLayers>,
    Changed<OneWay>,
    Changed<ChildOf>,
)>;

/// It has change ticks of its own, which a step and a refresh share.
#[derive(Resource)]
pub(super) struct Reader {
    changes: SystemState<(
        Query<
            'static,
            'static,
            (Entity, &'static Hitbox, &'static Transform, Has<ChildOf>),
            Changed<Transform>,
        >,
        Query<'static, 'static, Entity, (With<Hitbox>, Edited)>,
    )>,
    components: QueryState<Components>,
    roster: Roster,
    pub(super) ancestry: Ancestry,
    /// The entities to read in full.
    pub(super) stale: Vec<Entity>,
    /// The hitboxes that are left out for not being finite, and have been warned of.
    not_finite: EntityHashSet,
}

impl FromWorld for Reader {
    fn from_world(world: &mut World) -> Self {
        Self {
            changes: SystemState::new(world),
            components: world.query(),
            roster: Roster::new(world.register_component::<Hitbox>()),
            ancestry: Ancestry::default(),
            stale: Vec::new(),
            not_finite: EntityHashSet::default(),
        }
    }
}

impl Reader {
    fn refresh(&mut self, bodies: &mut Bodies, world: &World) {
        self.roster.find_changes(world.archetypes(), &mut self.stale);
        self.ancestry.find_changes(world, bodies, &mut self.stale);
        let (moved, edited) = self.changes.get(world).expect("queries are always valid");
        edited.iter().for_each(|entity| self.stale.push(entity));
        // Nearly every change is a plain move, which needs no more than this.
        moved.iter().for_each(|(entity, hitbox, transform, has_parent)| {
            if !has_parent
                && let Some(slot) = bodies.slot(entity)
                && let shape = place(hitbox, transform, None)
                && shape.bounds().is_finite()
            {
                bodies.set_shape(slot, shape);
            } else {
                self.stale.push(entity);
            }
        });
        self.read_stale(bodies, world, Bodies::set_shape);
    }

    /// Reads the stale entities. `reshape` is how a body that stays gets its new shape.
    pub(super) fn read_stale(&mut self, bodies: &mut Bodies, world: &World, reshape: Reshape) {
        let mut stale = std::mem::take(&mut self.stale);
        stale.sort_unstable_by_key(|entity| (entity.index_u32(), entity.to_bits()));
        stale.dedup();
        self.components.update_archetypes(world);
        for entity in stale.drain(..) {
            self.read(entity, bodies, world, reshape);
        }
        self.stale = stale;
        bodies.admit_arrivals();
    }

    fn read(&mut self, entity: Entity, bodies: &mut Bodies, world: &World, reshape: Reshape) {
        let slot = bodies.slot(entity);
        let Ok(found) = self.components.get_manual(world, entity) else {
            self.not_finite.remove(&entity);
            return slot.into_iter().for_each(|slot| bodies.remove(slot));
        };
        let parent = found.child_of.map(ChildOf::parent);
        let above = parent.map(|parent| self.ancestry.watch(parent, world));
        let shape = place(found.hitbox, found.transform, above);
        if !shape.bounds().is_finite() {
            if self.not_finite.insert(entity) {
                let name =
                    world.get::<Name>(entity).map(|name| format!(" ({name})")).unwrap_or_default();
                warn!(
                    "The hitbox of {entity}{name} is left out until it is finite: its size or offset, \
                     its `Transform` or that of an ancestor is NaN, infinite or too large."
                );
            }
            return slot.into_iter().for_each(|slot| bodies.remove(slot));
        }
        self.not_finite.remove(&entity);

        let solid = found.solid.copied();
        let inherited =
            above.and_then(|above| above.owner).filter(|_| solid.is_none() && !found.owns);
        let role = Role {
            owner: inherited.unwrap_or(entity),
            parent,
            layers: found.layers.copied().unwrap_or_default(),
            solid,
            one_way: found
                .one_way
                .filter(|_| solid.is_some_and(|solid| solid != Solid::Dynamic))
                .map(|one_way| one_way.0),
            swept: found.swept,
            drops_through: found.drops_through,
            carries: found.carries && solid == Some(Solid::Kinematic),
        };
        let Some(slot) = slot else { return bodies.add(entity, role, shape) };
        if found.teleports
            || bodies[slot].role.parent != parent
            || above.is_some_and(|above| above.teleports)
        {
            bodies.cut_path(slot);
        }
        bodies.set_role(slot, role);
        reshape(bodies, slot, shape);
    }
}

type Reshape = fn(&mut Bodies, Slot, Placed);
