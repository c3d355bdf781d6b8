//! Warnings of easy mistakes, one for each entity and cause.

use bevy::{ecs::entity::EntityHashSet, platform::collections::HashSet, prelude::*};

use crate::{
    Bounce, HitsLeft, Ignores, MovingPlatform, OneWay, Solid, SweptRotation, TileGrid,
    components::hitbox::Hitbox,
    rules::{self, Relation},
    store::{Body, Store},
};

/// An entity with a component that does nothing without a hitbox.
pub(crate) type Shapeless = (
    Or<(With<Solid>, With<OneWay>, With<MovingPlatform>, (OfAWeapon, Without<TileGrid>))>,
    Without<Hitbox>,
);

type OfAWeapon = Or<(With<Ignores>, With<HitsLeft>, With<Bounce>, With<SweptRotation>)>;

/// An entity as a warning names it.
pub(crate) fn name(entity: Entity, name: Option<&Name>) -> String {
    name.map_or_else(|| format!("Entity {entity}"), |name| format!("Entity {entity} ({name})"))
}

/// An entity as a warning names it, with the node and the file of its mesh.
pub(crate) fn describe(world: &World, entity: Entity) -> String {
    let name = name(entity, world.get(entity));
    #[cfg(feature = "mesh")]
    if let Some(origin) = crate::assets::meshes::nodes::origin(world, entity) {
        return format!("{name}, {origin},");
    }
    name
}

/// In a world that replays what the game has been warned of already.
#[derive(Resource)]
pub(crate) struct Muted;

#[derive(Default)]
pub(crate) struct Warnings {
    given: HashSet<(Entity, &'static str)>,
    /// The number of warnings at which those of despawned entities are next forgotten.
    sweep_at: usize,
    /// The entities that lacked a hitbox in the last step.
    shapeless: EntityHashSet,
}

impl Warnings {
    /// Warns that an entity "has" or "is" something, unless that has been said.
    pub(crate) fn once(&mut self, world: &World, entity: Entity, cause: &'static str) {
        if self.given.insert((entity, cause)) && !world.contains_resource::<Muted>() {
            warn!("{} {cause}", describe(world, entity));
        }
        if self.given.len() > self.sweep_at {
            self.given.retain(|&(entity, _)| world.get_entity(entity).is_ok());
            self.sweep_at = 2 * self.given.len();
        }
    }

    /// A hitbox may come a step after the rest, so only the second step without one is warned of.
    pub(crate) fn check_shapeless(
        &mut self,
        world: &World,
        shapeless: &mut QueryState<Entity, Shapeless>,
    ) {
        let before = std::mem::replace(&mut self.shapeless, shapeless.iter(world).collect());
        for entity in before.into_iter().filter(|&entity| shapeless.get(world, entity).is_ok()) {
            let cause = if world.get::<TileGrid>(entity).is_some() {
                if world.get(entity) == Some(&Solid::Kinematic)
                    && world.get::<OneWay>(entity).is_none()
                {
                    continue;
                }
                "has a `TileGrid`, and its tiles say what blocks. Only `Solid::Kinematic` does anything on it, and with that `MovingPlatform`."
            } else if world.get::<Solid>(entity).is_some() {
                "has `Solid` but no `Hitbox`, so it blocks nothing. Put a hitbox on the same entity, a compound for several boxes: those of its children only report."
            } else if world.get::<Ignores>(entity).is_some() {
                "has `Ignores` but no `Hitbox`. Put it on each entity whose hitbox is to ignore them."
            } else if world.get::<OneWay>(entity).is_some()
                || world.get::<MovingPlatform>(entity).is_some()
            {
                "has `OneWay` or `MovingPlatform` but no `Hitbox`. Put them on the entity with the hitbox and `Solid`."
            } else {
                "has `HitsLeft`, `Bounce` or `SweptRotation` but no `Hitbox`. Put them on the entity with the hitbox, and not on its parent."
            };
            self.once(world, entity, cause);
        }
    }
}

/// Warns of an immovable solid that has just followed a pushed ancestor, and is still in its way.
pub(crate) fn check_follower(
    warnings: &mut Warnings,
    world: &World,
    store: &Store,
    entity: Entity,
) {
    let Some(solid) = store.of(entity) else { return };
    let is_pushed =
        |body: Body| rules::relation(body, solid) == Relation::Block && body.is_in(solid);
    if store.hierarchy.ancestors(entity).filter_map(|ancestor| store.of(ancestor)).any(is_pushed) {
        warnings.once(world, entity, "is a solid that overlaps its own dynamic ancestor, which it pushes and follows without end. Move it clear, take its `Solid` away, or part the two with `CollisionLayers`.");
    }
}
