//! Reads a grid.

use bevy::prelude::*;
use hitbox_core::shape::Placed;

use super::components::ComponentsItem;
use crate::{
    Bounds,
    frame::Frame,
    mistakes::Warnings,
    prelude::*,
    store::{Layout, Role, Store},
};

/// A grid counts as turned if an axis leans by more than this share of its length.
const LEAN: f32 = 1e-4;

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
    let layout = layout(grid, &frame, is_kinematic);
    let far = layout.origin + grid.size().as_dvec3() * layout.step;
    let corners = [layout.origin, far].map(|corner| layout.anchor.position + corner.as_vec3());
    if !corners.iter().all(|corner| corner.is_finite()) || !layout.step.as_vec3().is_finite() {
        warnings.once(world, entity, "has a `TileGrid` that is left out until it is finite: its offset, its `Transform` or that of an ancestor is NaN, infinite or too large.");
        return store.remove_grid(entity);
    }
    let (scale, [x, y, z]) = (frame.scale(), Vec3::AXES.map(|axis| frame.turn(axis)));
    if !Mat3::from_cols(x, y, z)
        .abs_diff_eq(Mat3::from_diagonal(scale), LEAN * scale.abs().max_element())
    {
        warnings.once(world, entity, "has a `TileGrid` and is rotated. A grid stays upright, so give it no rotation, or use rotating hitboxes.");
    }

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

/// A static grid is placed from the world's origin, so that each face is rounded only once.
fn layout(grid: &TileGrid, frame: &Frame, is_kinematic: bool) -> Layout {
    let (point, offset) = (Bounds::from_corners(Vec3::ZERO, Vec3::ZERO), frame.turn(grid.offset()));
    let (anchor, origin) = match is_kinematic {
        true => (frame.placed(point), offset),
        false => (Placed::new(Vec3::ZERO, point, grid.is_2d()), frame.position() + offset),
    };
    Layout {
        anchor,
        origin: origin.into(),
        step: grid.cell_size().as_dvec3() * frame.scale().as_dvec3(),
    }
}
