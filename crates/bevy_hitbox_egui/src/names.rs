//! How things are written in the panel.

use bevy::prelude::*;
use bevy_hitbox::{Bounds, Hitbox, Part, TileGrid};

pub(crate) fn entity(world: &World, entity: Entity) -> String {
    labelled(entity, world.get(entity))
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
    match (part.cell().zip(world.get::<TileGrid>(entity)), part.index()) {
        (Some((cell, grid)), _) => {
            format!(", cell ({})", joined(cell.as_vec3(), grid.is_2d(), ", "))
        }
        (_, Some(index)) if is_compound => format!(", part {index}{triangle}"),
        _ => triangle,
    }
}
