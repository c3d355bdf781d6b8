//! Reads a grid.

use std::sync::Arc;

use bevy::{math::DMat3, prelude::*};
use hitbox_core::shape::Placed;

use super::components::ComponentsItem;
use crate::{
    Bounds,
    frame::Frame,
    grid::Turn,
    mistakes::Warnings,
    prelude::*,
    store::{Layout, Role, Store},
};

/// The entity's hitbox is yet to be read. Its place in the hierarchy has been.
pub(super) fn read(
    found: &ComponentsItem,
    grid: &TileGrid,
    store: &mut Store,
    warnings: &mut Warnings,
    world: &World,
) {
    let entity = found.entity;
    if found.layers.is_some() && found.hitbox.is_none() {
        warnings.once(world, entity, "has a `TileGrid`, on which `CollisionLayers` does nothing. Give the layers to its tiles, with `Tile::with_layers`.");
    }
    let parents = store.hierarchy.chain_above(entity);
    let frame = Frame::new(found.transform, parents, grid.is_2d());
    // Beside a hitbox, `Solid` is that one's.
    let is_kinematic = found.solid == Some(&Solid::Kinematic) && found.hitbox.is_none();
    let Some(layout) = layout(grid, &frame, is_kinematic) else {
        warnings.once(world, entity, "has a `TileGrid` that is left out until it is finite: its offset, its `Transform` or that of an ancestor is NaN, infinite or too large, or turns a 2D grid on edge.");
        return store.remove_grid(entity);
    };

    // A solid is its own owner, unless it is one of the grids that an owner joins.
    let joined_to = parents.filter(|it| it.joins_grids && !found.owns).and_then(|it| it.owner);
    let owner = joined_to.filter(|_| is_kinematic).unwrap_or_else(|| found.owner(parents));
    let role = Role {
        owner,
        solid: Some(if is_kinematic { Solid::Kinematic } else { Solid::Static }),
        carries: is_kinematic && found.carries,
        conveys: found.conveyor().is_some(),
        has_parent: parents.is_some(),
        is_joined: if owner == entity {
            found.joins_grids
        } else {
            parents.is_some_and(|it| it.joins_grids)
        },
        ..Role::of(entity)
    };
    store.set_grid(role, grid, &layout);
}

/// A static grid is placed from the world's origin, so that each face is rounded only once. There is no layout that is not finite.
fn layout(grid: &TileGrid, frame: &Frame, is_kinematic: bool) -> Option<Layout> {
    let (point, offset) = (Bounds::from_corners(Vec3::ZERO, Vec3::ZERO), frame.turn(grid.offset()));
    let (anchor, origin) = match is_kinematic {
        true => (frame.placed(point), offset),
        false => (Placed::new(Vec3::ZERO, point, grid.is_2d()), frame.position() + offset),
    };
    let (axes, scale) =
        (frame.axes(), if grid.is_2d() { frame.scale().with_z(1.0) } else { frame.scale() });
    let is_upright = axes == Mat3::from_diagonal(scale) || scale.cmpeq(Vec3::ZERO).any();
    let unscaled = axes.as_dmat3() * DMat3::from_diagonal(scale.as_dvec3().recip());
    let turn = if is_upright { None } else { Some(Arc::new(Turn::new(unscaled)?)) };

    let step = grid.cell_size().as_dvec3() * frame.scale().as_dvec3();
    let size = (grid.size().as_dvec3() * step).as_vec3();
    let far = if is_upright {
        [size; 2]
    } else {
        [-1.0, 1.0].map(|it| Vec3::splat(it * size.abs().element_sum()))
    };
    let is_finite = [Vec3::ZERO, far[0], far[1]]
        .iter()
        .all(|&it| (anchor.position + (origin + it)).is_finite());
    let orientation = is_kinematic.then(|| frame.orientation());
    (is_finite && step.as_vec3().is_finite()).then(|| Layout {
        anchor,
        origin: origin.into(),
        step,
        turn,
        orientation,
    })
}
