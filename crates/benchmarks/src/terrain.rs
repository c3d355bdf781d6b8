//! A landscape of 500,000 triangles, in metres.

use bevy::prelude::*;

/// It has this many squares of side 1 each way, from the origin.
pub const SIDE: u32 = 500;
/// A rambler's radius, and its length without the caps.
pub const RAMBLER: [f32; 2] = [0.4, 1.0];
/// How far it snaps down.
pub const DROP: f32 = 0.3;

/// No slope of it is steeper than 40 degrees.
pub fn height(at: Vec2) -> f32 {
    4.0 * (at.x / 17.0).sin() + 4.0 * (at.y / 23.0).cos() + 0.7 * (at.x / 3.1 + at.y / 4.3).sin()
}

/// Whether a rambler is on it, give or take its own height.
pub fn is_on_it(at: &Vec3) -> bool {
    (0.0..2.0).contains(&(at.y - height(at.xz())))
}

pub fn vertices() -> Vec<Vec3> {
    let corners = (0..=SIDE).flat_map(|z| (0..=SIDE).map(move |x| uvec2(x, z).as_vec2()));
    corners.map(|at| vec3(at.x, height(at), at.y)).collect()
}

pub fn triangles() -> Vec<[u32; 3]> {
    let squares = (0..SIDE * SIDE).map(|it| it + it / SIDE).map(|near| [near, near + SIDE + 1]);
    squares.flat_map(|[near, far]| [[near, far, near + 1], [near + 1, far, far + 1]]).collect()
}
