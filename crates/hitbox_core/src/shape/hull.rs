//! The convex hull of some points, by quickhull.
//!
//! It starts with a tetrahedron, and adds the point that stands out furthest until none is left. Which side of
//! a face a point is on is decided exactly, so no input can make the faces disagree. It takes O(points x corners).

use foldhash::{HashMap, HashSet};
use glam::{DVec3, Vec3};

use crate::bounds::ordered;
use robust::{Coord3D, orient3d};

/// A hull has no more corners than this, because each pair of hulls costs about their corners.
pub const MOST_CORNERS: usize = 256;

/// A convex hull in its own space.
#[derive(Debug, PartialEq)]
pub struct Hull {
    /// Sorted, so that the hull of these is the same in every respect.
    pub corners: Vec<Vec3>,
    /// Three corners of each, anticlockwise from outside. A flat hull has two.
    pub(crate) faces: Vec<[usize; 3]>,
    pub(crate) edges: Vec<Edge>,
    /// The corners again, a point among them, and the normal of each face, which has any length.
    pub(crate) points: Vec<DVec3>,
    pub(crate) center: DVec3,
    pub(crate) normals: Vec<DVec3>,
    /// The product of each normal with a corner of its face.
    pub(crate) heights: Vec<f64>,
    /// For each corner, the far end of each of its edges and the way there.
    neighbours: Vec<Vec<(usize, DVec3)>>,
    /// The furthest corner along each of the 26 directions that [`heading_of`] tells apart.
    extremes: [u8; 27],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Edge {
    pub(crate) ends: [usize; 2],
    pub(crate) faces: [usize; 2],
}

impl Hull {
    /// The points must be finite. There is none if they are all in a line.
    pub fn new(mut points: Vec<Vec3>) -> Option<Self> {
        // Each round keeps only the corners, and the last has nothing else.
        loop {
            let (faces, edges) = faces_and_edges(&points)?;
            let mut corners =
                Vec::from_iter(edges.iter().flat_map(|edge| edge.ends).map(|it| points[it] + 0.0));
            corners.sort_unstable_by_key(|corner| corner.to_array().map(ordered));
            corners.dedup();
            if corners == points {
                return Some(Self::of_parts(corners, faces, edges));
            }
            points = corners;
        }
    }

    fn of_parts(corners: Vec<Vec3>, faces: Vec<[usize; 3]>, edges: Vec<Edge>) -> Self {
        let points = Vec::from_iter(corners.iter().map(|corner| corner.as_dvec3()));
        let center = points.iter().sum::<DVec3>() / points.len() as f64;
        let normals = Vec::from_iter(faces.iter().map(|&face| across(&points, face)));
        let heights =
            faces.iter().zip(&normals).map(|(face, normal)| normal.dot(points[face[0]])).collect();
        let mut neighbours = vec![Vec::new(); points.len()];
        for [from, to] in edges.iter().flat_map(|&Edge { ends: [a, b], .. }| [[a, b], [b, a]]) {
            neighbours[from].push((to, points[to] - points[from]));
        }
        let extremes = std::array::from_fn(|index| {
            let direction =
                DVec3::from([index % 3, index / 3 % 3, index / 9].map(|it| it as f64 - 1.0));
            let height = |corner: &usize| points[*corner].dot(direction);
            (0..points.len()).max_by(|a, b| height(a).total_cmp(&height(b))).unwrap_or(0) as u8
        });
        Self { corners, faces, edges, points, center, normals, heights, neighbours, extremes }
    }

    /// The corner that reaches furthest along a direction. A hull is convex, so going uphill from any corner leads there.
    #[inline]
    pub(crate) fn furthest(&self, direction: DVec3, mut corner: usize) -> usize {
        let mut height = self.points[corner].dot(direction);
        let extreme = usize::from(self.extremes[heading_of(direction)]);
        if self.points[extreme].dot(direction) > height {
            (corner, height) = (extreme, self.points[extreme].dot(direction));
        }
        loop {
            let before = corner;
            for &(next, _) in &self.neighbours[before] {
                let next_height = self.points[next].dot(direction);
                if next_height > height {
                    (corner, height) = (next, next_height);
                }
            }
            if corner == before {
                return corner;
            }
        }
    }

    /// As a direction goes straight from `start` to `end`: the first neighbour of a corner to reach further than that, and the share
    /// of the way at which it does.
    #[inline]
    pub(crate) fn next_to_lead(
        &self,
        corner: usize,
        [start, end]: [DVec3; 2],
    ) -> Option<(f64, usize)> {
        let (height, mut first) = (self.points[corner].dot(end), None::<(f64, usize)>);
        for &(next, edge) in &self.neighbours[corner] {
            if self.points[next].dot(end) > height {
                let (behind, ahead) = (-edge.dot(start), edge.dot(end).max(0.0));
                let share = if behind > 0.0 { behind / (behind + ahead) } else { 0.0 };
                first = first.filter(|it| it.0 <= share).or(Some((share, next)));
            }
        }
        first
    }
}

/// Numbers a direction by its sign on each axis. A part that is much the smallest counts as zero.
#[inline]
fn heading_of(direction: DVec3) -> usize {
    let DVec3 { x, y, z } = direction.abs();
    let sign = |along: f64, beside: f64| {
        1 + usize::from(along > 0.4 * beside) - usize::from(along < -0.4 * beside)
    };
    let least = |a: f64, b: f64| if a < b { a } else { b };
    sign(direction.x, least(y, z))
        + 3 * sign(direction.y, least(x, z))
        + 9 * sign(direction.z, least(x, y))
}

struct Triangle {
    corners: [usize; 3],
    /// The points that are outside it, and of those the furthest, with its distance.
    outside: Vec<usize>,
    furthest: (f64, usize),
}

impl Triangle {
    fn new(corners: [usize; 3]) -> Self {
        Self { corners, outside: Vec::new(), furthest: (0.0, 0) }
    }

    fn sides(&self) -> [[usize; 2]; 3] {
        let [a, b, c] = self.corners;
        [[a, b], [b, c], [c, a]]
    }
}

/// How far a point is outside a triangle, times twice the area of that. Its sign is exact.
fn height(points: &[DVec3], triangle: [usize; 3], point: usize) -> f64 {
    let at = |index: usize| Coord3D { x: points[index].x, y: points[index].y, z: points[index].z };
    -orient3d(at(triangle[0]), at(triangle[1]), at(triangle[2]), at(point))
}

fn across(points: &[DVec3], triangle: [usize; 3]) -> DVec3 {
    let [a, b, c] = triangle.map(|index| points[index]);
    (b - a).cross(c - a)
}

fn faces_and_edges(points: &[Vec3]) -> Option<(Vec<[usize; 3]>, Vec<Edge>)> {
    let mut points = Vec::from_iter(points.iter().map(|point| point.as_dvec3()));
    let count = points.len();
    let best = |points: &[DVec3], score: &dyn Fn(usize, &[DVec3]) -> f64| {
        (0..count).map(|it| (score(it, points), it)).reduce(|a, b| if b.0 > a.0 { b } else { a })
    };
    let (_, a) = best(&points, &|it, points| points[it].distance_squared(points[0]))?;
    let (_, b) = best(&points, &|it, points| points[it].distance_squared(points[a]))?;
    let (_, c) =
        best(&points, &|it, points| across(points, [a, b, it]).length()).filter(|it| it.0 > 0.0)?;
    let (thickness, mut apex) = best(&points, &|it, points| height(points, [a, b, c], it).abs())?;
    // A flat hull is found as the base of a pyramid.
    let is_flat = thickness == 0.0;
    if is_flat {
        let size = points[a].length() + points[a].distance(points[b]);
        points.push(points[a] + across(&points, [a, b, c]).normalize() * size);
        apex = count;
    }
    let [a, b] = if height(&points, [a, b, c], apex) > 0.0 { [b, a] } else { [a, b] };
    let start = [[a, b, c], [b, a, apex], [c, b, apex], [a, c, apex]];
    let triangles = grow(&points, start, MOST_CORNERS + usize::from(is_flat));
    if is_flat {
        let rim =
            triangles.iter().filter(|it| it.corners.contains(&apex)).flat_map(Triangle::sides);
        let edges =
            rim.filter(|ends| !ends.contains(&apex)).map(|ends| Edge { ends, faces: [0, 1] });
        return Some((vec![[a, b, c], [c, b, a]], edges.collect()));
    }
    Some(merge(&points, triangles))
}

fn grow(points: &[DVec3], tetrahedron: [[usize; 3]; 4], most_corners: usize) -> Vec<Triangle> {
    let mut triangles = Vec::from(tetrahedron.map(Triangle::new));
    share_out(points, 0..points.len(), &mut triangles);
    // A closed surface of triangles has two more corners than half of those.
    while triangles.len() / 2 + 2 < most_corners {
        let candidates = triangles.iter().filter(|it| !it.outside.is_empty()).map(|it| it.furthest);
        let Some((_, apex)) = candidates.max_by(|a, b| a.0.total_cmp(&b.0)) else { break };
        let seen =
            Vec::from_iter(triangles.extract_if(.., |it| height(points, it.corners, apex) > 0.0));
        let (sides, kept) =
            (HashSet::<_>::from_iter(seen.iter().flat_map(Triangle::sides)), triangles.len());
        let horizon =
            seen.iter().flat_map(Triangle::sides).filter(|&[a, b]| !sides.contains(&[b, a]));
        triangles.extend(horizon.map(|[a, b]| Triangle::new([a, b, apex])));
        share_out(points, seen.into_iter().flat_map(|it| it.outside), &mut triangles[kept..]);
    }
    triangles
}

/// Gives each point to the first triangle that it is outside, if any.
fn share_out(points: &[DVec3], all: impl Iterator<Item = usize>, triangles: &mut [Triangle]) {
    for point in all {
        for triangle in &mut *triangles {
            let height = height(points, triangle.corners, point);
            if height > 0.0 {
                let distance = height / across(points, triangle.corners).length();
                if triangle.outside.is_empty() || distance > triangle.furthest.0 {
                    triangle.furthest = (distance, point);
                }
                triangle.outside.push(point);
                break;
            }
        }
    }
}

/// Makes one face of the triangles in one plane.
fn merge(points: &[DVec3], mut triangles: Vec<Triangle>) -> (Vec<[usize; 3]>, Vec<Edge>) {
    // The largest gives a face the best normal.
    triangles.sort_by(|a, b| {
        across(points, b.corners).length().total_cmp(&across(points, a.corners).length())
    });
    let (mut faces, mut face_at) = (Vec::new(), HashMap::default());
    for triangle in &triangles {
        let holds =
            |&face: &[usize; 3]| triangle.corners.iter().all(|&it| height(points, face, it) == 0.0);
        let face = faces.iter().position(holds).unwrap_or(faces.len());
        if face == faces.len() {
            faces.push(triangle.corners);
        }
        face_at.extend(triangle.sides().map(|side| (side, face)));
    }
    let sides = triangles.iter().flat_map(Triangle::sides).filter(|[a, b]| a < b);
    let edges =
        sides.map(|[a, b]| Edge { ends: [a, b], faces: [face_at[&[a, b]], face_at[&[b, a]]] });
    (faces, edges.filter(|edge| edge.faces[0] != edge.faces[1]).collect())
}
