//! Distances and depths by brute force, which shares no code with the plugin.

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

impl Posed {
    /// The shape as the hull of some points, which are given from an origin, and a radius round that.
    fn core(&self, origin: DVec3, is_2d: bool) -> (Vec<DVec3>, f64) {
        let (points, radius) = match &self.form {
            &Form::Box(size) => {
                let signs = (0..if is_2d { 4 } else { 8 })
                    .map(|bits| BVec3::new(bits & 1 != 0, bits & 2 != 0, bits & 4 != 0));
                (signs.map(|it| Vec3::select(it, size, -size) / 2.0).collect(), 0.0)
            }
            &Form::Ball(radius) => (vec![Vec3::ZERO], radius),
            &Form::Capsule(radius, length) => {
                (vec![Vec3::Y * length / 2.0, Vec3::Y * -length / 2.0], radius)
            }
            Form::Hull(corners) => (corners.iter().map(|it| it.extend(0.0)).collect(), 0.0),
            Form::Polytope(points) => (points.clone(), 0.0),
        };
        let (turn, at) =
            (self.pose.rotation.as_dquat().normalize(), self.pose.translation.as_dvec3() - origin);
        let placed = points.iter().map(|point| turn * point.as_dvec3() + at);
        (placed.map(|it| if is_2d { it.with_z(0.0) } else { it }).collect(), radius.into())
    }
}

/// Cores that are nearer than this are taken to meet.
const TOUCHING: f64 = 1e-7;

/// The distance between two shapes, or else minus their depth.
pub(crate) fn gap(a: &Posed, b: &Posed, is_2d: bool) -> f64 {
    let origin = a.pose.translation.as_dvec3();
    let [(a, own_radius), (b, others_radius)] = [a, b].map(|it| it.core(origin, is_2d));
    let apart = Some(distance(&a, &b)).filter(|&it| it > TOUCHING);
    apart.unwrap_or_else(|| -depth(&a, &b, is_2d)) - own_radius - others_radius
}

/// Whether two shapes touch or overlap. It is much quicker than finding their depth.
pub(crate) fn meet(a: &Posed, b: &Posed, is_2d: bool) -> bool {
    let origin = a.pose.translation.as_dvec3();
    let [(a, own_radius), (b, others_radius)] = [a, b].map(|it| it.core(origin, is_2d));
    let is_apart_along = |axis: DVec3| {
        (furthest(&b, -axis) - furthest(&a, axis)).dot(axis) > own_radius + others_radius + TOUCHING
    };
    !DVec3::AXES.into_iter().any(|axis| is_apart_along(axis) || is_apart_along(-axis))
        && distance(&a, &b) <= own_radius + others_radius + TOUCHING
}

fn furthest(points: &[DVec3], direction: DVec3) -> DVec3 {
    points.iter().copied().max_by(|a, b| a.dot(direction).total_cmp(&b.dot(direction))).unwrap()
}

/// Between two hulls, by Gilbert, Johnson and Keerthi's method. It goes on until a round gains nothing.
fn distance(a: &[DVec3], b: &[DVec3]) -> f64 {
    let (mut nearest, mut simplex) = (a[0] - b[0], vec![a[0] - b[0]]);
    while simplex.len() < 4 {
        simplex.push(furthest(a, -nearest) - furthest(b, nearest));
        let faces = (1..1 << simplex.len()).map(|bits| {
            Vec::from_iter(
                (0..simplex.len())
                    .filter(|index| bits >> index & 1 != 0)
                    .map(|index| simplex[index]),
            )
        });
        let feet = faces.filter_map(|face| Some((foot_within(&face)?, face)));
        let best = feet.min_by(|a, b| a.0.length().total_cmp(&b.0.length())).unwrap();
        if best.0.length() >= nearest.length() {
            break;
        }
        (nearest, simplex) = best;
    }
    nearest.length()
}

/// The point of a simplex's line, plane or space that is nearest to the origin, if that is within it.
fn foot_within(simplex: &[DVec3]) -> Option<DVec3> {
    let volume = |a: DVec3, b: DVec3, c: DVec3| a.dot(b.cross(c));
    let weights = match *simplex {
        [_] => vec![1.0],
        [a, b] => vec![b.dot(b - a), a.dot(a - b)],
        [a, b, c] => {
            let normal = (b - a).cross(c - a);
            vec![volume(normal, b, c), volume(normal, c, a), volume(normal, a, b)]
        }
        [a, b, c, d] => vec![volume(b, c, d), -volume(a, c, d), volume(a, b, d), -volume(a, b, c)],
        _ => unreachable!("a simplex has at most four corners"),
    };
    let sum: f64 = weights.iter().sum();
    let point = simplex.iter().zip(&weights).map(|(corner, weight)| corner * (weight / sum)).sum();
    (sum != 0.0 && weights.iter().all(|weight| weight / sum >= 0.0)).then_some(point)
}

/// Of two hulls that meet: the least overlap along the axes that are square to two edges.
fn depth(a: &[DVec3], b: &[DVec3], is_2d: bool) -> f64 {
    let all = [edges(a, is_2d), edges(b, is_2d), DVec3::AXES.to_vec()].concat();
    let others = if is_2d { &[DVec3::Z] } else { &all[..] };
    let axes = all
        .iter()
        .flat_map(|edge| others.iter().filter_map(|other| edge.cross(*other).try_normalize()));
    let overlap = |axis: DVec3| (furthest(b, axis) - furthest(a, -axis)).dot(axis);
    axes.map(|axis| overlap(axis).min(overlap(-axis))).fold(f64::MAX, f64::min)
}

/// The directions of a hull's edges, and perhaps of more lines between its points.
fn edges(points: &[DVec3], is_2d: bool) -> Vec<DVec3> {
    let is_face = |a: DVec3, b: DVec3, c: DVec3| {
        let Some(normal) = (b - a).cross(c - a).try_normalize() else { return false };
        [normal, -normal]
            .into_iter()
            .any(|normal| points.iter().all(|it| (it - a).dot(normal) < TOUCHING))
    };
    let pairs = (0..points.len()).flat_map(|i| points[..i].iter().map(move |&b| (points[i], b)));
    let on_hull = pairs
        .filter(|&(a, b)| is_2d || points.len() < 4 || points.iter().any(|&c| is_face(a, b, c)));
    on_hull.map(|(a, b)| b - a).collect()
}
