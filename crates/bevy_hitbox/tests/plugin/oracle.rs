//! Distances by parry, which shares no code with the plugin.

use crate::scene::*;

/// A convex shape that both can make.
#[derive(Clone, Debug)]
pub(crate) enum Form {
    /// By its full size. In 2D its z is zero.
    Box(Vec3),
    Ball(f32),
    Capsule(f32, f32),
    /// Only in 2D: a segment, or the corners of a convex polygon.
    Hull(Vec<Vec2>),
    /// Only in 3D: a triangle, or the hull of some points.
    Polytope(Vec<Vec3>),
}

#[derive(Clone, Debug)]
pub(crate) struct Posed {
    pub(crate) form: Form,
    pub(crate) pose: Transform,
}

impl Form {
    pub(crate) fn hitbox(&self, is_2d: bool) -> Hitbox {
        match (self, is_2d) {
            (Self::Box(size), true) => Hitbox::rectangle(size.x, size.y),
            (Self::Box(size), false) => Hitbox::cuboid(size.x, size.y, size.z),
            (&Self::Ball(radius), true) => Hitbox::circle(radius),
            (&Self::Ball(radius), false) => Hitbox::sphere(radius),
            (&Self::Capsule(radius, length), true) => Hitbox::capsule_2d(radius, length),
            (&Self::Capsule(radius, length), false) => Hitbox::capsule(radius, length),
            (Self::Hull(ends), _) if ends.len() == 2 => Hitbox::polyline(ends.clone()),
            (Self::Hull(corners), _) => Hitbox::polygon(corners.clone()),
            (Self::Polytope(points), _) => Hitbox::convex_hull(points.clone()),
        }
        .rotating()
    }

    pub(crate) fn at(&self, translation: Vec3) -> Posed {
        Posed { form: self.clone(), pose: Transform::from_translation(translation) }
    }
}

/// A box counts as one that is smaller by this, with this radius.
const SKIN: f64 = 1e-5;

/// The distance between two shapes, or else minus their depth. The first is put at the origin, because
/// parry's tolerances grow with the coordinates. Radii are taken off afterwards, because it is least sure of
/// shapes that just touch.
pub(crate) fn gap(a: &Posed, b: &Posed, is_2d: bool) -> f64 {
    let origin = a.pose.translation.as_dvec3();
    let radii = [a, b].map(|it| {
        if let Form::Ball(radius) | Form::Capsule(radius, _) = it.form {
            radius.into()
        } else if let Form::Box(_) = it.form {
            SKIN
        } else {
            0.0
        }
    });
    (if is_2d { gap_2d([a, b], origin) } else { gap_3d([a, b], origin) }) - radii[0] - radii[1]
}

fn gap_2d(both: [&Posed; 2], origin: DVec3) -> f64 {
    use parry2d_f64::{
        math::{Pose, Vector},
        query::{contact, distance},
        shape::SharedShape,
    };
    let [a, b] = both.map(|Posed { form, pose }| {
        let (at, turn) = (pose.translation.as_dvec3() - origin, pose.rotation.as_dquat());
        let point = |corner: &Vec2| Vector::new(corner.x.into(), corner.y.into());
        let shape = match form {
            Form::Box(size) => {
                SharedShape::cuboid(f64::from(size.x) / 2.0 - SKIN, f64::from(size.y) / 2.0 - SKIN)
            }
            Form::Ball(_) => SharedShape::ball(0.0),
            &Form::Capsule(_, length) => SharedShape::capsule_y(f64::from(length) / 2.0, 0.0),
            Form::Hull(ends) if ends.len() == 2 => {
                SharedShape::segment(point(&ends[0]), point(&ends[1]))
            }
            Form::Polytope(_) => unreachable!("polytopes are 3D"),
            Form::Hull(corners) => {
                SharedShape::convex_hull(&Vec::from_iter(corners.iter().map(point))).unwrap()
            }
        };
        (Pose::new(Vector::new(at.x, at.y), 2.0 * turn.z.atan2(turn.w)), shape)
    });
    let apart = distance(&a.0, &*a.1, &b.0, &*b.1).unwrap().distance;
    let depth = || contact(&a.0, &*a.1, &b.0, &*b.1, 0.0).unwrap().map_or(0.0, |it| it.dist);
    if apart > 0.0 { apart } else { depth() }
}

fn gap_3d(both: [&Posed; 2], origin: DVec3) -> f64 {
    use parry3d_f64::{
        math::{Pose, Rotation},
        query::{contact, distance},
        shape::SharedShape,
    };
    let [a, b] = both.map(|Posed { form, pose }| {
        let (at, turn) =
            (pose.translation.as_dvec3() - origin, pose.rotation.as_dquat().normalize());
        let shape = match form {
            Form::Box(size) => {
                let half = size.as_dvec3() / 2.0 - SKIN;
                SharedShape::cuboid(half.x, half.y, half.z)
            }
            Form::Ball(_) => SharedShape::ball(0.0),
            &Form::Capsule(_, length) => SharedShape::capsule_y(f64::from(length) / 2.0, 0.0),
            Form::Hull(_) => unreachable!("hulls are 2D"),
            Form::Polytope(points) => {
                match Vec::from_iter(points.iter().map(|it| it.as_dvec3().to_array().into()))[..] {
                    [a, b, c] => SharedShape::triangle(a, b, c),
                    ref points => SharedShape::convex_hull(points).unwrap(),
                }
            }
        };
        (Pose::from_parts(at.to_array().into(), Rotation::from_array(turn.to_array())), shape)
    });
    let apart = distance(&a.0, &*a.1, &b.0, &*b.1).unwrap().distance;
    let depth = || contact(&a.0, &*a.1, &b.0, &*b.1, 0.0).unwrap().map_or(0.0, |it| it.dist);
    if apart > 0.0 { apart } else { depth() }
}
