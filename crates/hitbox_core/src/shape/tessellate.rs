//! The surface of a convex shape as flat pieces, for navigation meshes, shadows and maps. Corners lie on the surface.

use glam::{DVec2, Mat3, Vec2, Vec3, Vec3Swizzles, vec2};

use super::{Outline, Placed, polygon::convex_ring};
use crate::{Bounds, bounds::around};

/// Three corners, anticlockwise from outside.
pub type Triangle = [Vec3; 3];

/// A circle has 32 sides, and is within 0.5% of its radius.
const CIRCLE_HALVINGS: usize = 3;
/// A ball has 16 sides round each way, and is within 4% of its radius.
const BALL_HALVINGS: usize = 2;

/// The corners of a regular polygon in the unit circle, with four times two to the power of `halvings` sides. They
/// come from halving angles, because a platform's own sine can differ in its last bits.
pub fn circle(halvings: usize) -> Vec<Vec2> {
    let halved = |corners: Vec<DVec2>, _| {
        let pairs = corners.iter().zip(corners.iter().cycle().skip(1));
        pairs.flat_map(|(&a, &b)| [a, (a + b).normalize()]).collect()
    };
    let square = vec![DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y];
    (0..halvings).fold(square, halved).iter().map(|corner| corner.as_vec2()).collect()
}

/// The corners of a shape as it is seen from +z, anticlockwise. A line has two, and a point one.
pub fn ring(placed: &Placed, outline: Option<&Outline>) -> Vec<Vec2> {
    let (Bounds { min, max }, center) = (placed.bounds(), placed.center().xy());
    // These corners are given but for a shift, which the bounds have.
    let in_bounds = |corners: &[Vec2]| {
        let origin = (placed.position + (placed.low - around(corners).min)).xy();
        Vec::from_iter(corners.iter().map(|&corner| origin + corner))
    };
    let rounded = |radius: f32, half: Vec2| {
        let (along, unit) = (half.normalize_or(Vec2::X), circle(CIRCLE_HALVINGS));
        let cap = |end: Vec2| unit.iter().map(move |&it| center + end + along.rotate(it) * radius);
        cap(half).chain(cap(-half)).collect()
    };
    convex_ring(match outline {
        None | Some(Outline::Composite(_)) => {
            vec![min.xy(), vec2(max.x, min.y), max.xy(), vec2(min.x, max.y)]
        }
        Some(&Outline::Round { radius }) => rounded(radius, Vec2::ZERO),
        Some(&Outline::Capsule { radius, half }) => rounded(radius, half.xy()),
        Some(&Outline::Turned([x, y, z])) => {
            let ends = [-x - y, x - y, x + y, y - x].map(|corner| [corner - z, corner + z]);
            ends.as_flattened().iter().map(|corner| center + corner.xy()).collect()
        }
        Some(Outline::Hull(hull)) => {
            hull.corners().map(|corner| (min.as_dvec3() + corner).as_vec3().xy()).collect()
        }
        Some(Outline::Segment(ends)) => in_bounds(ends),
        Some(Outline::Triangle(corners) | Outline::Facet(corners)) => in_bounds(corners),
        Some(Outline::Face(corners)) => in_bounds(&corners.map(Vec3::xy)),
        Some(Outline::Ramp(corners)) => in_bounds(corners),
    })
}

/// The surface of a 3D shape, or the area of a 2D one at z = 0.
pub fn triangles(placed: &Placed, outline: Option<&Outline>) -> Vec<Triangle> {
    if placed.is_rectangle() {
        return fan(&ring(placed, outline), 0.0).collect();
    }
    let (Bounds { min, max }, center) = (placed.bounds(), placed.center());
    match outline {
        Some(&Outline::Round { radius }) => capsule(center, Vec3::ZERO, radius),
        Some(&Outline::Capsule { radius, half }) => capsule(center, half, radius),
        Some(&Outline::Turned([x, y, z])) => {
            let z = if x.cross(y).dot(z) < 0.0 { -z } else { z };
            let square = [Vec2::NEG_ONE, vec2(1.0, -1.0), Vec2::ONE, vec2(-1.0, 1.0)];
            let place = |corner: Vec3| center + Mat3::from_cols(x, y, z) * corner;
            prism(&square, -1.0, 1.0).map(|corners| corners.map(place)).collect()
        }
        Some(Outline::Hull(hull)) => hull
            .triangles()
            .map(|it| it.map(|corner| (min.as_dvec3() + corner).as_vec3()))
            .collect(),
        Some(Outline::Face(corners)) => vec![corners.map(|corner| placed.position + corner)],
        // A box or a ramp.
        _ => prism(&ring(placed, outline), min.z, max.z).collect(),
    }
}

/// Fills a convex ring at a height.
fn fan(ring: &[Vec2], z: f32) -> impl Iterator<Item = Triangle> {
    ring.array_windows().skip(1).map(move |&[b, c]| [ring[0], b, c].map(|corner| corner.extend(z)))
}

fn prism(ring: &[Vec2], back: f32, front: f32) -> impl Iterator<Item = Triangle> {
    let edges = ring.iter().zip(ring.iter().cycle().skip(1));
    let sides = edges.flat_map(move |(a, b)| {
        quad([a.extend(back), b.extend(back), b.extend(front), a.extend(front)])
    });
    sides.chain(fan(ring, front)).chain(fan(ring, back).map(|[a, b, c]| [a, c, b])).filter(has_area)
}

/// Turns half a capsule's outline about its axis.
fn capsule(center: Vec3, half: Vec3, radius: f32) -> Vec<Triangle> {
    let (axis, unit) = (half.normalize_or(Vec3::Y), circle(BALL_HALVINGS));
    let ((u, v), quarter) = (axis.any_orthonormal_pair(), unit.len() / 4);
    // From pole to pole: the middle of each ring, and its radius.
    let cap = |end: Vec3, arc: &[Vec2]| {
        Vec::from_iter(arc.iter().map(|it| (center + end + axis * it.x * radius, it.y * radius)))
    };
    let rings = [cap(half, &unit[..=quarter]), cap(-half, &unit[quarter..=2 * quarter])].concat();
    let corner =
        |(middle, radius): (Vec3, f32), way: Vec2| middle + (u * way.x + v * way.y) * radius;
    let mut triangles = Vec::new();
    for &[upper, lower] in rings.array_windows() {
        for (&a, &b) in unit.iter().zip(unit.iter().cycle().skip(1)) {
            let corners = [corner(lower, a), corner(lower, b), corner(upper, b), corner(upper, a)];
            triangles.extend(quad(corners).into_iter().filter(has_area));
        }
    }
    triangles
}

fn quad([a, b, c, d]: [Vec3; 4]) -> [Triangle; 2] {
    [[a, b, c], [a, c, d]]
}

fn has_area(&[a, b, c]: &Triangle) -> bool {
    a != b && b != c && c != a
}
