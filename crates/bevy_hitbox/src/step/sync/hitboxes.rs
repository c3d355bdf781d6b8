//! Reads all the components of an entity with a hitbox or a grid.

use bevy::{ecs::query::QueryData, prelude::*};

use super::grids;
use crate::{
    collisions::Alive,
    components::hitbox::Form,
    frame::{
        Frame, PartFigure, add_figures, is_finite,
        parent_chain::{Link, ParentChain},
    },
    mistakes::{self, Warnings},
    prelude::*,
    store::{Role, Store, Walker, hierarchy::Member},
};

#[derive(QueryData)]
pub(super) struct Components {
    pub(super) entity: Entity,
    pub(super) hitbox: Option<&'static Hitbox>,
    grid: Option<&'static TileGrid>,
    pub(super) transform: &'static Transform,
    child_of: Option<&'static ChildOf>,
    pub(super) solid: Option<&'static Solid>,
    pub(super) layers: Option<&'static CollisionLayers>,
    one_way: Option<&'static OneWay>,
    one_way_trigger: Option<&'static OneWayTrigger>,
    conveyor: Option<&'static Conveyor>,
    touching: Option<&'static Touching>,
    step_up: Option<&'static StepUp>,
    corner_nudge: Option<&'static CornerNudge>,
    corner_forgiveness: Option<&'static CornerForgiveness>,
    weight: Option<&'static PushWeight>,
    max_slope: Option<&'static MaxSlope>,
    floor_snap: Option<&'static FloorSnap>,
    has_ground: Has<Ground>,
    pub(super) owns: Has<HitboxOwner>,
    swept: Has<Swept>,
    teleports: Has<Teleport>,
    drops_through: Has<DropThrough>,
    pub(super) joins_grids: Has<JoinGrids>,
    pub(super) carries: Has<MovingPlatform>,
    pushes_sideways: Has<PushSideways>,
}

impl ComponentsItem<'_, '_> {
    pub(super) fn owner(&self, parents: Option<&ParentChain>) -> Entity {
        let inherited =
            parents.and_then(|it| it.owner).filter(|_| self.solid.is_none() && !self.owns);
        inherited.unwrap_or(self.entity)
    }

    pub(super) fn conveyor(&self) -> Option<Vec3> {
        self.conveyor.map(|it| it.0).filter(|&by| by.is_finite() && by != Vec3::ZERO)
    }

    fn role(&self, parents: Option<&ParentChain>) -> Role {
        let solid = self.solid.copied();
        let is_immovable = solid.is_some_and(|solid| solid != Solid::Dynamic);
        Role {
            owner: self.owner(parents),
            layers: self.layers.copied().unwrap_or_default(),
            solid,
            one_way: self.one_way.filter(|_| is_immovable).map(|one_way| one_way.0),
            trigger_side: self.one_way_trigger.filter(|_| solid.is_none()).map(|it| it.0),
            conveys: is_immovable && self.conveyor().is_some(),
            swept: self.swept && solid != Some(Solid::Static),
            drops_through: self.drops_through,
            carries: self.carries && matches!(solid, Some(Solid::Kinematic | Solid::Dynamic)),
            pushes_sideways: self.pushes_sideways && solid == Some(Solid::Dynamic),
            has_footing: solid == Some(Solid::Dynamic)
                && (self.has_ground || self.step_up.is_some()),
            has_parent: parents.is_some(),
            ..Role::of(self.entity)
        }
    }

    fn walker(&self) -> Walker {
        Walker {
            touching: self.touching.copied(),
            step_up: self.step_up.map(|it| it.0),
            corner_nudge: self.corner_nudge.map(|it| it.0),
            corner_forgiveness: self.corner_forgiveness.map(|it| it.0),
            weight: self.weight.and_then(|it| it.valid()),
            least_rise: self.max_slope.map(|it| it.least_rise()),
            floor_snap: self.floor_snap.map(|it| it.0),
            has_ground: self.has_ground,
        }
    }
}

pub(super) type ComponentsQuery = QueryState<Components, Alive>;

#[derive(Default)]
pub(super) struct Hitboxes {
    figures: Vec<PartFigure>,
    /// The entities that have a `Touching` to clear.
    pub(super) released: Vec<Entity>,
}

impl Hitboxes {
    pub(super) fn read_all(
        &mut self,
        entities: &mut Vec<Entity>,
        components: &mut ComponentsQuery,
        store: &mut Store,
        warnings: &mut Warnings,
        world: &World,
    ) {
        // The stable sort makes use of the runs, one from each kind of change.
        entities.sort_by_key(|entity| (entity.index_u32(), entity.to_bits()));
        entities.dedup();
        components.update_archetypes(world);
        for &entity in &*entities {
            self.read(entity, components.get_manual(world, entity).ok(), store, warnings, world);
        }
    }

    fn read(
        &mut self,
        entity: Entity,
        found: Option<ComponentsItem>,
        store: &mut Store,
        warnings: &mut Warnings,
        world: &World,
    ) {
        let member = found.as_ref().and_then(|found| {
            let parent = found.child_of?.parent();
            Some(Member { parent, translation: found.transform.translation })
        });
        let is_reparented = store.hierarchy.set_member(entity, member, |it| Link::read(it, world));
        let Some(found) = found else {
            store.remove_grid(entity);
            return self.remove_hitbox(entity, store, world);
        };
        if found.hitbox.is_none() {
            self.remove_hitbox(entity, store, world);
        }
        match found.grid {
            Some(grid) => grids::read(&found, grid, store, warnings, world),
            None => store.remove_grid(entity),
        }
        if found
            .hitbox
            .is_some_and(|hitbox| !self.read_hitbox(&found, hitbox, store, warnings, world))
        {
            self.remove_hitbox(entity, store, world);
        }
        store.set_conveyor(entity, found.conveyor());
        if found.conveyor.is_some_and(|it| !it.0.is_finite()) {
            warnings.once(
                world,
                entity,
                "has a `Conveyor` that is not finite, and moves nothing until it is.",
            );
        }

        let Some(first) = store.of(entity).filter(|it| it.role().has_history()) else { return };
        let (first, parents) = (first.slot, member.and_then(|it| store.hierarchy.chain(it.parent)));
        if found.teleports || is_reparented || parents.is_some_and(|it| it.teleports) {
            store.cut_path(first);
        }
        // It may be read for a new ancestor or `Touching`, which the step has to look at too.
        if found.hitbox.is_some() {
            store.for_parts(first, Store::touch);
        }
    }

    fn remove_hitbox(&mut self, entity: Entity, store: &mut Store, world: &World) {
        if let Some(first) = store.of(entity).filter(|first| !first.role().is_in_grid) {
            store.remove_hitbox(first.slot);
        }
        release(entity, world.get(entity), &mut self.released);
    }

    /// Returns whether the hitbox has any body.
    fn read_hitbox(
        &mut self,
        found: &ComponentsItem,
        hitbox: &Hitbox,
        store: &mut Store,
        warnings: &mut Warnings,
        world: &World,
    ) -> bool {
        let entity = found.entity;
        let parents = found.child_of.and_then(|child_of| store.hierarchy.chain(child_of.parent()));
        self.figures.clear();
        add_figures(hitbox, found.transform, parents, &mut self.figures);
        if !self.figures.iter().all(|it| is_finite(&it.figure)) {
            warnings.once(world, entity, "has a hitbox that is left out until it is finite: its size or offset, its `Transform` or that of an ancestor is NaN, infinite or too large.");
            return false;
        }
        if self.figures.is_empty() {
            hitbox.fault().into_iter().for_each(|fault| warnings.once(world, entity, fault));
            return false;
        }

        let role = found.role(parents);
        if role.solid == Some(Solid::Dynamic) && hitbox.has_mesh() {
            warnings.once(world, entity, "is a dynamic solid with a triangle mesh, which has no inside, and is left out. Use `Hitbox::convex_hull` or a compound of hulls, or make it `Solid::Kinematic`.");
            return false;
        }
        // The mover needs a body for each convex piece of what it moves.
        if role.solid == Some(Solid::Dynamic)
            && hitbox.parts().any(|part| part.composite().is_some())
        {
            for part in std::mem::take(&mut self.figures) {
                let everywhere = part.figure.0.bounds();
                part.split(everywhere, &mut self.figures);
            }
        }
        let is_exact = |part: &Hitbox| store.has_exact_solids || !part.needs_exact_solids();
        // A compound is read here whenever it turns, so its boxes need no warning while they are upright.
        let is_compound = matches!(hitbox.form, Form::Compound(_));
        let is_misjudged =
            |it: &PartFigure| it.needs_exact_solids && (it.figure.1.is_some() || !is_compound);
        if role.solid.is_some()
            && !store.has_exact_solids
            && !store.has_warned_of_bounds
            && self.figures.iter().any(is_misjudged)
        {
            store.has_warned_of_bounds = true;
            warnings.once(world, entity, "is a round, slanted or rotating solid that blocks as its upright bounds, as do all others like it. Add the plugin `with_exact_solids()` to have them block as they are.");
        }
        let is_turntable =
            role.carries && hitbox.parts().any(|part| part.turns() && is_exact(&part));
        let orientation = is_turntable
            .then(|| Frame::new(found.transform, parents, hitbox.is_2d()).orientation());
        let first = store.set_hitbox(role, &self.figures);
        store.set_orientation(first, orientation);
        if role.solid == Some(Solid::Dynamic) {
            store.set_walker(first, found.walker());
        } else {
            release(entity, found.touching, &mut self.released);
        }
        if found.weight.is_some_and(|weight| weight.valid().is_none()) {
            warnings.once(world, entity, "has a `PushWeight` that is zero, negative or NaN. It counts as 1 until it is above zero.");
        }
        if found.max_slope.is_some_and(|it| !it.is_valid()) {
            warnings.once(
                world,
                entity,
                "has a `MaxSlope` that is negative or NaN. It counts as 0 degrees.",
            );
        }
        if found.conveyor.is_some()
            && role.solid.is_none_or(|it| it == Solid::Dynamic)
            && found.grid.is_none()
        {
            warnings.once(
                world,
                entity,
                "has `Conveyor`, which does nothing without `Solid::Static` or `Solid::Kinematic`.",
            );
        }
        if found.one_way_trigger.is_some() && role.solid.is_some() {
            warnings.once(world, entity, "has `OneWayTrigger`, which does nothing on a solid. Use `OneWay`, or take `Solid` away.");
        }
        let is_one_way = found.one_way.is_some();
        mistakes::check_role(warnings, world, entity, role.solid, is_one_way, found.carries);
        true
    }
}

fn release(entity: Entity, touching: Option<&Touching>, released: &mut Vec<Entity>) {
    if touching.is_some_and(|touching| *touching != Touching::default()) {
        released.push(entity);
    }
}
