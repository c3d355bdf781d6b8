//! Hitboxes from Bevy's primitives. A box or a capsule stays upright unless it is then made `rotating`.

use bevy::prelude::*;

use super::Hitbox;

macro_rules! convert {
    ($($primitive:ty: |$it:ident| $hitbox:expr,)+) => {$(
        impl From<$primitive> for Hitbox {
            fn from($it: $primitive) -> Self {
                $hitbox
            }
        }
    )+};
}

convert! {
    Rectangle: |it| Self::rectangle(it.size().x, it.size().y),
    Circle: |it| Self::circle(it.radius),
    Capsule2d: |it| Self::capsule_2d(it.radius, 2.0 * it.half_length),
    Triangle2d: |it| Self::polygon(it.vertices),
    Rhombus: |it| Self::polygon([Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].map(|way| way * it.half_diagonals)),
    RegularPolygon: |it| Self::polygon(it.vertices(0.0)),
    ConvexPolygon: |it| Self::polygon(it.vertices().iter().copied()),
    Polygon: |it| Self::polygon(it.vertices),
    Segment2d: |it| Self::polyline(it.vertices),
    Polyline2d: |it| Self::polyline(it.vertices),
    Cuboid: |it| Self::cuboid(it.size().x, it.size().y, it.size().z),
    Sphere: |it| Self::sphere(it.radius),
    Capsule3d: |it| Self::capsule(it.radius, 2.0 * it.half_length),
}
