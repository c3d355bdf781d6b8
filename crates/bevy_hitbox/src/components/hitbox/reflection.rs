//! The mirror image of a hitbox.

use bevy::prelude::*;

use super::{Form, Hitbox, from_points::RodShape};

impl Hitbox {
    /// Its image in a mirror through the entity's origin, which takes each axis onto an axis. A triangle mesh is only moved.
    pub(crate) fn reflected(&self, mirror: Mat3) -> Self {
        let flat = |point: Vec2| (mirror * point.extend(0.0)).xy();
        let all = |points: Vec<Vec2>| Vec::from_iter(points.into_iter().map(flat));
        let form = match self.form {
            Form::Rectangle(size) => Form::Rectangle(flat(size).abs()),
            Form::Cuboid(size) => Form::Cuboid((mirror * size).abs()),
            Form::Triangle(ref corners) => Form::Triangle(corners.map(flat).into()),
            Form::Polygon(ref polygon) => Form::Polygon(all(polygon.corners()).into()),
            Form::Polyline(ref polyline) => Form::Polyline(all(polyline.corners()).into()),
            Form::ConvexHull(ref hull) => {
                Form::ConvexHull(Vec::from_iter(hull.points().iter().map(|&it| mirror * it)).into())
            }
            Form::CapsuleBetween(ref rod) => {
                Form::CapsuleBetween(RodShape { half: mirror * rod.half, ..***rod }.into())
            }
            Form::Capsule2d(radius, length) | Form::Capsule(radius, length) => {
                let half = mirror.y_axis * length / 2.0;
                let rod = Self::rod(-half, half, radius, self.is_2d());
                return rod.with_offset(mirror * self.offset);
            }
            Form::Compound(_) => {
                return Self::compound(self.parts().map(|it| it.reflected(mirror)));
            }
            Form::Circle(_) | Form::Sphere(_) | Form::TriangleMesh(_) => self.form.clone(),
        };
        Self { form, offset: mirror * self.offset, ..*self }
    }
}
