//! Hitboxes from Bevy's primitives. A box or a capsule stays upright unless it is then made `rotating`.

use bevy::{
    math::{DQuat, DVec3},
    prelude::*,
};
use hitbox_core::shape::tessellate::circle;

use super::Hitbox;

macro_rules! convert {
    ($($(#[$doc:meta])* $primitive:ty: |$it:ident| $hitbox:expr,)+) => {$(
        $(#[$doc])*
        impl From<$primitive> for Hitbox {
            fn from($it: $primitive) -> Self {
                $hitbox
            }
        }
    )+};
}

convert! {
    /// Upright unless it is then made [`rotating`](Hitbox::rotating).
    Rectangle: |it| Self::rectangle(it.size().x, it.size().y),
    Circle: |it| Self::circle(it.radius),
    Capsule2d: |it| Self::capsule_2d(it.radius, 2.0 * it.half_length),
    /// A [`polygon`](Hitbox::polygon), so it always blocks with its true shape.
    Triangle2d: |it| Self::polygon(it.vertices),
    Rhombus: |it| Self::polygon([Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].map(|way| way * it.half_diagonals)),
    RegularPolygon: |it| Self::polygon(it.vertices(0.0)),
    ConvexPolygon: |it| Self::polygon(it.vertices().iter().copied()),
    Polygon: |it| Self::polygon(it.vertices),
    Segment2d: |it| Self::polyline(it.vertices),
    Polyline2d: |it| Self::polyline(it.vertices),
    /// Upright unless it is then made [`rotating`](Hitbox::rotating).
    Cuboid: |it| Self::cuboid(it.size().x, it.size().y, it.size().z),
    Sphere: |it| Self::sphere(it.radius),
    Capsule3d: |it| Self::capsule(it.radius, 2.0 * it.half_length),
    /// A hull of 32 sides.
    Cylinder: |it| frustum([it.radius; 2], it.half_height),
    /// A hull of 32 sides.
    Cone: |it| frustum([it.radius, 0.0], it.height / 2.0),
    /// A hull of 32 sides.
    ConicalFrustum: |it| frustum([it.radius_bottom, it.radius_top], it.height / 2.0),
    Tetrahedron: |it| Self::convex_hull(it.vertices),
    Triangle3d: |it| Self::convex_hull(it.vertices),
    /// A flat hull that ends where the plane's mesh does.
    Plane3d: |it| {
        let turn = DQuat::from_rotation_arc(DVec3::Y, it.normal.as_dvec3()).as_quat();
        let corners = [Vec2::ONE, vec2(1.0, -1.0), Vec2::NEG_ONE, vec2(-1.0, 1.0)].map(|way| way * it.half_size);
        Self::convex_hull(corners.map(|corner| turn * vec3(corner.x, 0.0, corner.y)))
    },
    /// A [`triangle_mesh`](Hitbox::triangle_mesh), so it cannot be a dynamic solid.
    Torus: |it| torus(it.major_radius, it.minor_radius),
}

impl Hitbox {
    /// A ramp in a 3D box of this full size. It rises towards +x, from nothing to the whole height. It is a
    /// [`convex_hull`](Self::convex_hull), so it turns with its entity.
    pub fn wedge(x: f32, y: f32, z: f32) -> Self {
        let end = |z| [vec3(-x, -y, z), vec3(x, -y, z), vec3(x, y, z)].map(|corner| corner / 2.0);
        Self::convex_hull([z, -z].into_iter().flat_map(end))
    }
}

/// It has 32 sides, as Bevy's meshes of these shapes have.
fn frustum([bottom, top]: [f32; 2], half_height: f32) -> Hitbox {
    let side = |way: Vec2| {
        [(way * bottom).extend(-half_height).xzy(), (way * top).extend(half_height).xzy()]
    };
    Hitbox::convex_hull(circle(3).into_iter().flat_map(side))
}

/// It has 32 rings of 16 sides.
fn torus(major_radius: f32, minor_radius: f32) -> Hitbox {
    let (around, section) = (circle(3), circle(2));
    let vertices = around.iter().flat_map(|&way| {
        section.iter().map(move |it| {
            (way * (major_radius + minor_radius * it.x)).extend(minor_radius * it.y).xzy()
        })
    });
    let (rings, sides) = (around.len() as u32, section.len() as u32);
    let triangles = (0..rings * sides).flat_map(|square| {
        let at = |ring: u32, side: u32| {
            (square / sides + ring) % rings * sides + (square + side) % sides
        };
        [[at(0, 0), at(0, 1), at(1, 0)], [at(1, 0), at(0, 1), at(1, 1)]]
    });
    Hitbox::triangle_mesh(vertices, triangles)
}
