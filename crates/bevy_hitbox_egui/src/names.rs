//! How things are written in the panel.

use bevy::prelude::*;
use bevy_hitbox::{Bounds, CollisionRecorder, Part, prelude::*};

pub(crate) fn entity(world: &World, entity: Entity) -> String {
    labelled(entity, name(world, entity))
}

/// The recorder may still know that of one that is gone.
pub(crate) fn name(world: &World, entity: Entity) -> Option<&Name> {
    match world.get_entity(entity) {
        Ok(entity) => entity.get(),
        Err(_) => world.get_resource::<CollisionRecorder>()?.name(entity),
    }
}

pub(crate) fn labelled(entity: Entity, name: Option<&Name>) -> String {
    name.map_or_else(|| entity.to_string(), |name| format!("{name} ({entity})"))
}

/// A number with at most two decimals, or three digits if it is small.
pub(crate) fn number(value: f32) -> String {
    let scale = if value.abs() < 1.0 { 1000.0 } else { 100.0 };
    format!("{}", ((f64::from(value) * scale).round() / scale) as f32 + 0.0)
}

fn joined(vector: Vec3, is_flat: bool, between: &str) -> String {
    vector.to_array().map(number)[..if is_flat { 2 } else { 3 }].join(between)
}

/// A box as its size and its centre.
pub(crate) fn bounds(bounds: Bounds) -> String {
    let is_flat = bounds.is_rectangle();
    format!(
        "{} at ({})",
        joined(bounds.size(), is_flat, " × "),
        joined(bounds.center(), is_flat, ", ")
    )
}

/// A normal as an axis, such as "+y", or else as its coordinates.
pub(crate) fn normal(normal: Vec3) -> String {
    let axis = normal.abs().max_position();
    if normal[axis].abs() != 1.0 {
        return format!("({})", joined(normal, normal.z == 0.0, ", "));
    }
    format!("{}{}", if normal[axis] < 0.0 { '-' } else { '+' }, ['x', 'y', 'z'][axis])
}

/// A grid's size in cells, and the size of a cell.
pub(crate) fn grid(grid: &TileGrid) -> String {
    let sizes = [grid.size().as_vec3(), grid.cell_size()];
    let [cells, cell] = sizes.map(|size| joined(size, grid.is_2d(), " × "));
    format!("{cells} cells of {cell}")
}

/// Which cell, part or triangle of an entity this is, after a comma. It is empty for a single shape.
pub(crate) fn part(world: &World, entity: Entity, part: Part) -> String {
    let is_compound = world.get::<Hitbox>(entity).is_some_and(|hitbox| hitbox.parts().len() > 1);
    let triangle = part.triangle().map_or_else(String::new, |it| format!(", triangle {it}"));
    match (part.cell(), part.index()) {
        (Some(at), _) => format!(", {}", cell(world, entity, at, part.tag())),
        (_, Some(index)) if is_compound => format!(", part {index}{triangle}"),
        _ => triangle,
    }
}

/// A cell with its tile's kind and tag. If it had a `tag` that it no longer has, the kind is not known.
pub(crate) fn cell(world: &World, grid: Entity, at: UVec3, tag: Option<u16>) -> String {
    let grid = world.get::<TileGrid>(grid);
    let tile =
        grid.and_then(|grid| grid.get(at)).filter(|it| tag.is_none_or(|tag| tag == it.tag()));
    let kind = tile.map(|tile| format!("{} ", kind_of(tile))).unwrap_or_default();
    let tag = tag.or(tile.map(Tile::tag)).map(|tag| format!(", tag {tag}")).unwrap_or_default();
    format!(
        "{kind}cell ({}){tag}",
        joined(at.as_vec3(), grid.map_or(at.z == 0, TileGrid::is_2d), ", ")
    )
}

fn kind_of(tile: Tile) -> &'static str {
    match tile.solid() {
        _ if tile.is_ladder() => "ladder",
        Some(_) if tile.one_way_side().is_some() => "one-way",
        Some(_) => "solid",
        None if tile.trigger_side().is_some() => "one-way trigger",
        None => "trigger",
    }
}

pub(crate) fn ground(world: &World, ground: &Ground) -> String {
    let (Some(floor), Some(up)) = (ground.entity(), ground.normal()) else {
        return "in the air".into();
    };
    let part = ground.part().map(|it| part(world, floor, it)).unwrap_or_default();
    format!("on {}{part}, normal {}", entity(world, floor), normal(up))
}
