//! Reads an entity with a hitbox or a grid in full.

use std::slice;

use bevy::math::{DMat3, DQuat};
use bevy::prelude::*;
use hitbox_core::buffers::{bucket_sort, recycle};

use super::{
    components::{ComponentsItem, ComponentsQuery},
    grids,
    transforms::note_if_rigid,
};
use crate::{
    frame::{Frame, PartFigure, add_figures, hull, is_finite, parent_chain::Link, split},
    mistakes::Warnings,
    prelude::*,
    store::{Body, Store, Turning, hierarchy::Member},
};

#[derive(Default)]
pub(super) struct Hitboxes {
    figures: Vec<PartFigure>,
    unsorted: Vec<Entity>,
    buckets: Vec<u32>,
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
        recycle(&mut self.unsorted);
        self.unsorted.append(entities);
        let unsorted = slice::from_ref(&self.unsorted);
        bucket_sort(
            unsorted,
            entities,
            &mut self.buckets,
            |it| it.index_u32(),
            |it| (it.index_u32(), it.to_bits()),
        );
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
        store.hierarchy.set_member(entity, member, |it| Link::read(it, world));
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
        if found.up().is_some() || found.grid.is_some() || store.has_side_turns() {
            let turned = |grids: Option<Mat3>| match (grids, found.given_up()) {
                (Some(turn), Some(up)) => {
                    let to_up =
                        DQuat::from_rotation_arc(turn.y_axis.as_dvec3().normalize(), up.vector());
                    Some(DMat3::from_quat(to_up).as_mat3() * turn)
                }
                _ => found.up().map(|up| up.turn().as_mat3()).or(grids),
            };
            let is_one_way =
                |body: &Body| body.role().one_way.or(body.role().trigger_side).is_some();
            store.set_side_turn(entity, |body| {
                is_one_way(&body).then(|| turned(body.grid_turn()))?
            });
        }
        store.set_conveyor(entity, found.conveyor());
        store.set_ignored(entity, found.ignores.map_or(&[], Ignores::entities));
        if found.conveyor.is_some_and(|it| !it.0.is_finite()) {
            warnings.once(
                world,
                entity,
                "has a `Conveyor` that is not finite, and moves nothing until it is.",
            );
        }

        let Some(first) = store.of(entity).filter(|it| it.role().has_history()) else { return };
        let (first, parents) = (first.slot, member.and_then(|it| store.hierarchy.chain(it.parent)));
        if found.teleports
            || store.body(first).has_leapt_to_new_parent()
            || parents.is_some_and(|it| it.teleports)
        {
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
        if let Ok(rest) = world.get_entity(entity) {
            release(entity, rest.get(), rest.get(), &mut self.released);
        }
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
        if (role.solid == Some(Solid::Dynamic) || role.bounces)
            && hitbox.parts().any(|part| part.composite().is_some())
        {
            let everywhere = hull(&self.figures).bounds();
            self.figures = split(everywhere, self.figures.drain(..)).into_vec();
        }
        let may_turn = (role.carries || role.solid == Some(Solid::Kinematic))
            && hitbox.parts().any(|part| part.turns());
        let orientation =
            may_turn.then(|| Frame::new(found.transform, parents, hitbox.is_2d()).orientation());
        let is_root = found.child_of.is_none() && !hitbox.is_compound();
        let first = store.set_hitbox(role, &self.figures);
        store.set_orientation(first, orientation);
        let turning = role.swings.then(|| Turning {
            rotation: found.transform.rotation,
            scale: found.transform.scale,
            parts: hitbox.parts().map(|part| part.turns()).collect(),
        });
        store.set_turning(first, turning);
        if is_root && store.body(first).is_whole() && !store.needs_rotation(first) {
            note_if_rigid(first, hitbox, found.transform, store);
        }
        store.set_hits_left(first, found.hits_left());
        if role.solid == Some(Solid::Dynamic) {
            store.set_walker(first, found.walker());
        } else {
            release(entity, found.touching, found.hits, &mut self.released);
        }
        found.check(warnings, world);
        true
    }
}

fn release(
    entity: Entity,
    touching: Option<&Touching>,
    hits: Option<&MoveHits>,
    released: &mut Vec<Entity>,
) {
    if touching.is_some_and(|touching| *touching != Touching::default())
        || hits.is_some_and(|hits| !hits.is_empty())
    {
        released.push(entity);
    }
}
