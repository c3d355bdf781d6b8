//! Convex hulls and triangle meshes. Each is checked once, and is saved as what is left of its input.

use std::sync::Arc;

use bevy::{platform::collections::HashMap, prelude::*};
use hitbox_core::{
    bounds::bounds_around,
    shape::{
        composite::{Composite, Leaves},
        hull::Hull,
    },
};
use serde::{Deserialize, Serialize};

use super::{Form, Hitbox, outlines::Fault};
use crate::Bounds;

/// As many as a mesh can use that shares none.
const MOST_VERTICES: usize = 3 * Hitbox::MAX_TRIANGLES;

const TOO_LARGE: Fault = "has a mesh or a hull with more than 4,194,304 triangles or three times as many points, and is left out. Use a coarser mesh, or split it among several entities.";
const NOT_FINITE: Fault = "has a mesh or a hull with a point that is NaN or infinite, and is left out. Remove that point.";

impl Hitbox {
    /// The most triangles of a [`triangle_mesh`](Self::triangle_mesh). It can have three times as many
    /// vertices, and a [`convex_hull`](Self::convex_hull) be given as many points.
    pub const MAX_TRIANGLES: usize = 1 << 22;

    /// The smallest convex 3D shape around some points. It turns, scales and mirrors with its entity.
    ///
    /// It may be flat. If it would have more than 256 corners, it keeps the 256 that stand out most. One whose
    /// points are all in a line, or not finite, is left out, with a warning.
    pub fn convex_hull(points: impl IntoIterator<Item = Vec3>) -> Self {
        Self::new(Form::ConvexHull(match collect(points, MOST_VERTICES) {
            Some(points) => points.into(),
            None => ConvexHull(Arc::new(Err((Vec::new(), TOO_LARGE)))),
        }))
    }

    /// A 3D surface of triangles, each of three indices into `vertices`. It turns, scales and mirrors with its
    /// entity, and its clones share their data.
    ///
    /// Triangles block from both sides, and [`Part::triangle`](crate::Part::triangle) says which was hit. A
    /// mesh has no inside, and cannot be a dynamic solid. One with an index out of range, a vertex that is not
    /// finite, no area, or more than [`MAX_TRIANGLES`](Self::MAX_TRIANGLES) is left out, with a warning.
    pub fn triangle_mesh(
        vertices: impl IntoIterator<Item = Vec3>,
        triangles: impl IntoIterator<Item = [u32; 3]>,
    ) -> Self {
        let triangles = collect(triangles, Self::MAX_TRIANGLES);
        match triangles.and_then(|triangles| Some((collect(vertices, MOST_VERTICES)?, triangles))) {
            Some(input) => Self::new(Form::TriangleMesh(input.into())),
            None => Self::faulty_mesh(TOO_LARGE),
        }
    }

    /// A [`triangle_mesh`](Self::triangle_mesh) through a grid of heights, of this full `size` on x and z
    /// around the origin. The heights come in rows of `columns` along +x, and the rows follow along +z.
    ///
    /// Square `n`, counted in the same order, is triangles `2n` and `2n + 1`. They meet on the diagonal from its
    /// corner at +x and -z. Unless there are whole rows, at least two of two, it is left out, with a warning.
    ///
    /// ```
    /// # use bevy::prelude::*;
    /// # use bevy_hitbox::prelude::*;
    /// let valley = Hitbox::height_field([3.0, 0.0, 3.0, 3.0, 0.0, 3.0], 3, vec2(20.0, 50.0));
    /// assert_eq!(valley.size(), vec3(20.0, 3.0, 50.0));
    /// ```
    pub fn height_field(
        heights: impl IntoIterator<Item = f32>,
        columns: usize,
        size: Vec2,
    ) -> Self {
        let Some(heights) = collect(heights, MOST_VERTICES) else {
            return Self::faulty_mesh(TOO_LARGE);
        };
        if columns < 2 || heights.len() / columns < 2 || !heights.len().is_multiple_of(columns) {
            return Self::faulty_mesh(
                "has a height field that is left out. Its heights must fill at least two whole rows, of at least two columns.",
            );
        }
        let (across, along) = (columns as u32 - 1, (heights.len() / columns) as u32 - 1);
        let vertices = heights.into_iter().enumerate().map(|(index, height)| {
            let share = vec2((index % columns) as f32, (index / columns) as f32).as_dvec2()
                / uvec2(across, along).as_dvec2();
            let at = ((share - 0.5) * size.as_dvec2()).as_vec2();
            vec3(at.x, height, at.y)
        });
        let triangles = (0..2 * across * along).map(|index| {
            let near = index / 2 + index / 2 / across;
            let far = near + across + 1;
            if index % 2 == 0 { [near, far, near + 1] } else { [near + 1, far, far + 1] }
        });
        Self::triangle_mesh(vertices, triangles)
    }

    /// One that is left out, for a reason that the step warns of.
    pub(crate) fn faulty_mesh(fault: Fault) -> Self {
        Self::new(Form::TriangleMesh(TriangleMesh(Arc::new(Err((default(), fault))))))
    }
}

/// There are none past a limit, which most iterators tell without being read.
fn collect<T>(items: impl IntoIterator<Item = T>, most: usize) -> Option<Vec<T>> {
    let items = items.into_iter();
    if items.size_hint().0 > most {
        return None;
    }
    Some(Vec::from_iter(items.take(most + 1))).filter(|all| all.len() <= most)
}

fn check(points: &[Vec3]) -> Result<(), Fault> {
    if points.len() > MOST_VERTICES {
        Err(TOO_LARGE)
    } else if !points.iter().all(|point| point.is_finite()) {
        Err(NOT_FINITE)
    } else {
        Ok(())
    }
}

#[derive(Clone, Debug, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(opaque, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "Vec<Vec3>", into = "Vec<Vec3>")]
pub(crate) struct ConvexHull(Arc<Result<Arc<Hull>, (Vec<Vec3>, Fault)>>);

impl ConvexHull {
    pub(crate) fn hull(&self) -> Result<&Arc<Hull>, Fault> {
        (*self.0).as_ref().map_err(|faulty| faulty.1)
    }

    pub(crate) fn points(&self) -> &[Vec3] {
        (*self.0).as_ref().map_or_else(|faulty| &faulty.0, |hull| &hull.corners)
    }

    pub(super) fn extent(&self) -> Bounds {
        bounds_around(self.points())
    }

    pub(super) fn stretched(&self, by: Vec3) -> Self {
        Vec::from_iter(self.points().iter().map(|point| point * by)).into()
    }
}

impl From<Vec<Vec3>> for ConvexHull {
    fn from(points: Vec<Vec3>) -> Self {
        let empty =
            "has an empty hull, and is left out. It needs three points that are not in a line.";
        let made = check(&points).and_then(|()| Hull::new(points.clone()).ok_or(empty));
        Self(Arc::new(made.map(Arc::new).map_err(|fault| (points, fault))))
    }
}

impl From<ConvexHull> for Vec<Vec3> {
    fn from(hull: ConvexHull) -> Self {
        hull.points().into()
    }
}

/// Vertices, and triangles.
type Input = (Vec<Vec3>, Vec<[u32; 3]>);

#[derive(Clone, Debug, Reflect, Serialize, Deserialize)]
#[reflect(opaque, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "Input", into = "Input")]
pub(crate) struct TriangleMesh(Arc<Result<Arc<Composite>, (Input, Fault)>>);

impl PartialEq for TriangleMesh {
    /// One with a NaN equals its clones, so that it is not taken to change in every step.
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0 == other.0
    }
}

impl TriangleMesh {
    pub(crate) fn composite(&self) -> Result<&Arc<Composite>, Fault> {
        (*self.0).as_ref().map_err(|faulty| faulty.1)
    }

    pub(super) fn extent(&self) -> Bounds {
        self.composite().map_or(Bounds::from_corners(Vec3::ZERO, Vec3::ZERO), |it| it.bounds)
    }

    pub(super) fn stretched(&self, by: Vec3) -> Self {
        let (mut vertices, triangles) = Input::from(self.clone());
        vertices.iter_mut().for_each(|vertex| *vertex *= by);
        (vertices, triangles).into()
    }
}

impl From<Input> for TriangleMesh {
    fn from((vertices, mut triangles): Input) -> Self {
        let is_in_range = |&index: &u32| (index as usize) < vertices.len();
        let fault = match check(&vertices) {
            Err(fault) => fault,
            Ok(()) if triangles.len() > Hitbox::MAX_TRIANGLES => TOO_LARGE,
            Ok(()) if !triangles.as_flattened().iter().all(is_in_range) => {
                "has a mesh with an index past its last vertex, and is left out. Count indices from 0, within its own vertices."
            }
            Ok(()) => {
                let vertices = weld(&vertices, &mut triangles);
                let made = Composite::new(vertices, Leaves::Faces(triangles)).map(Arc::new);
                let empty = "has an empty mesh, and is left out. It needs a triangle with an area.";
                return Self(Arc::new(made.ok_or((default(), empty))));
            }
        };
        Self(Arc::new(Err(((vertices, triangles), fault))))
    }
}

impl From<TriangleMesh> for Input {
    fn from(mesh: TriangleMesh) -> Self {
        match &*mesh.0 {
            Ok(composite) => (composite.vertices.clone(), composite.triangles().into()),
            Err((input, _)) => input.clone(),
        }
    }
}

/// Keeps the first of each set of equal vertices, and has the triangles use that.
fn weld(vertices: &[Vec3], triangles: &mut Vec<[u32; 3]>) -> Vec<Vec3> {
    let (mut kept, mut known) = (Vec::new(), HashMap::with_capacity(vertices.len()));
    let places = Vec::from_iter(vertices.iter().map(|&vertex| {
        // Adding zero turns -0 into 0.
        *known.entry((vertex + 0.0).to_array().map(f32::to_bits)).or_insert_with(|| {
            kept.push(vertex);
            kept.len() as u32 - 1
        })
    }));
    triangles.as_flattened_mut().iter_mut().for_each(|index| *index = places[*index as usize]);
    triangles.shrink_to_fit();
    kept.shrink_to_fit();
    kept
}
