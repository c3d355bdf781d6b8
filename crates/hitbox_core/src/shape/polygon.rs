//! From the corners of a polygon to triangles, and from points to a polygon.

use glam::{DVec2, Vec2};

use crate::{Bounds, bounds::ordered};
use std::ops::ControlFlow;

use earcut::Earcut;
use hitbox_tree::{Layers, StaticTree};

/// Why some corners make no polygon.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NoPolygon {
    /// They all lie on one line.
    NoArea,
    /// Two edges cross.
    CrossesItself,
}

/// Triangles that fill a polygon with finite corners, in either winding. It may touch itself.
pub fn triangulate(corners: &[Vec2]) -> Result<Vec<[u32; 3]>, NoPolygon> {
    if any_edges_cross(corners) {
        return Err(NoPolygon::CrossesItself);
    }
    let mut indices = Vec::<u32>::new();
    Earcut::new().earcut(
        corners.iter().map(|corner| corner.as_dvec2().to_array()),
        &[],
        &mut indices,
    );
    let area = |triangle: &[u32; 3]| {
        let [a, b, c] = triangle.map(|index| corners[index as usize]);
        turn(a, b, c).abs()
    };
    let triangles =
        Vec::from_iter(indices.as_chunks().0.iter().copied().filter(|it| area(it) != 0.0));
    // An outline that crosses itself just at a corner winds both ways, and its areas do not add up.
    let filled: f64 = triangles.iter().map(area).sum();
    let enclosed: f64 = corners.array_windows().map(|&[b, c]| turn(corners[0], b, c)).sum();
    if (filled - enclosed.abs()).abs() > 1e-6 * filled {
        Err(NoPolygon::CrossesItself)
    } else if triangles.is_empty() {
        Err(NoPolygon::NoArea)
    } else {
        Ok(triangles)
    }
}

/// The corners of the smallest convex polygon round some finite points, anticlockwise.
pub fn convex_ring(mut points: Vec<Vec2>) -> Vec<Vec2> {
    points.sort_unstable_by_key(|point| (*point + 0.0).to_array().map(ordered));
    points.dedup();
    if points.len() < 3 {
        return points;
    }
    [half_ring(points.iter()), half_ring(points.iter().rev())].concat()
}

/// Andrew's monotone chain: the corners at which a way through sorted points turns left, without the last.
fn half_ring<'a>(points: impl Iterator<Item = &'a Vec2>) -> Vec<Vec2> {
    let mut chain = Vec::new();
    for &next in points {
        while let [.., a, b] = chain[..]
            && turn(a, b, next) <= 0.0
        {
            chain.pop();
        }
        chain.push(next);
    }
    chain.pop();
    chain
}

/// Twice a triangle's area, which is negative if it runs clockwise.
fn turn(a: Vec2, b: Vec2, c: Vec2) -> f64 {
    let [a, b, c] = [a, b, c].map(DVec2::from);
    (b - a).perp_dot(c - a)
}

/// Only edges whose bounds touch are compared.
fn any_edges_cross(corners: &[Vec2]) -> bool {
    let edge = |index: u32| [index, index + 1].map(|end| corners[end as usize % corners.len()]);
    let mut tree = StaticTree::new();
    let entries = (0..corners.len() as u32).map(|index| {
        let [from, to] = edge(index);
        (index, Bounds::from_corners(from, to), Layers::ALL)
    });
    tree.extend(entries).expect("the corners are finite");

    let straddles = |[a, b]: [Vec2; 2], [c, d]: [Vec2; 2]| turn(a, b, c) * turn(a, b, d) < 0.0;
    let mut any = false;
    tree.pairs().for_each(|a, b| {
        any |= straddles(edge(a), edge(b)) && straddles(edge(b), edge(a));
        if any { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    any
}
