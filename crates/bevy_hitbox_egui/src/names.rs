//! How things are written in the panel.

use bevy::prelude::*;
use bevy_hitbox::Bounds;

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

/// A normal along an axis, such as "+y".
pub(crate) fn normal(normal: Vec3) -> String {
    let axis = normal.abs().max_position();
    format!("{}{}", if normal[axis] < 0.0 { '-' } else { '+' }, ['x', 'y', 'z'][axis])
}
