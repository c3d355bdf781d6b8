//! From the vertices of some meshes to one shape.

use std::borrow::Cow;

use bevy::{
    asset::RenderAssetUsages,
    mesh::{Indices, PrimitiveTopology, VertexAttributeValues},
    prelude::*,
};

use super::HitboxFromMesh;
use crate::Hitbox;

/// Completes a sentence about an entity.
type Fault = &'static str;

const NOT_KEPT: Fault = "has a `Mesh3d` that is not kept on the CPU, and so no hitbox. Give the mesh `RenderAssetUsages::MAIN_WORLD`, as is the default.";
const NO_POSITIONS: Fault = "has a `Mesh3d` with no positions, and so no hitbox. Give the mesh `ATTRIBUTE_POSITION`, as `Float32x3`.";
const NOT_FINITE: Fault =
    "has a `Mesh3d` with a vertex that is NaN or infinite, and so no hitbox. Remove that vertex.";
const NOT_TRIANGLES: Fault = "has a `Mesh3d` of points or lines, and so no hitbox. Export it as triangles, or use `HitboxFromMesh::ConvexHull`.";
const LEFT_OVER: Fault = "has a `Mesh3d` with corners left over after its last triangle, and so no hitbox. Give it three indices for each triangle.";
const PAST_THE_END: Fault = "has a `Mesh3d` with an index past its last vertex, and so no hitbox. Count indices from 0, within its own vertices.";

/// Each mesh comes with its place in the entity's space.
pub(super) fn make(kind: HitboxFromMesh, meshes: &[(&Mesh, Transform)]) -> Result<Hitbox, Fault> {
    let mut points = Vec::new();
    for &(mesh, transform) in meshes {
        let own = match kind {
            HitboxFromMesh::TriangleMesh => corners_of_triangles(mesh)?,
            _ => used_vertices(mesh)?,
        };
        points.extend(own.into_iter().map(|point| transform * point));
    }
    match kind {
        HitboxFromMesh::TriangleMesh => {
            let firsts = (0..points.len() as u32).step_by(3);
            Ok(Hitbox::triangle_mesh(points, firsts.map(|it| [it, it + 1, it + 2])))
        }
        HitboxFromMesh::ConvexHull => Ok(Hitbox::convex_hull(points)),
        HitboxFromMesh::Cuboid if !points.iter().all(|it| it.is_finite()) => Err(NOT_FINITE),
        HitboxFromMesh::Cuboid => {
            let [min, max] = [Vec3::min, Vec3::max].map(|pick| points.iter().copied().reduce(pick));
            let (min, max) = min.zip(max).ok_or(NO_POSITIONS)?;
            let size = max - min;
            Ok(Hitbox::cuboid(size.x, size.y, size.z).with_offset(min.midpoint(max)).rotating())
        }
    }
}

/// The positions of a mesh whose indices are all in range.
fn positions(mesh: &Mesh) -> Result<&[[f32; 3]], Fault> {
    // It is refused even while it is still there, so that a server and a client agree.
    if !mesh.asset_usage.contains(RenderAssetUsages::MAIN_WORLD) {
        return Err(NOT_KEPT);
    }
    let positions = mesh.try_attribute_option(Mesh::ATTRIBUTE_POSITION).map_err(|_| NOT_KEPT)?;
    let positions = positions.and_then(VertexAttributeValues::as_float3).ok_or(NO_POSITIONS)?;
    let mut indices = mesh.indices().into_iter().flat_map(Indices::iter);
    if indices.all(|index| index < positions.len()) { Ok(positions) } else { Err(PAST_THE_END) }
}

/// Several meshes can share one list of vertices, of which each uses a few.
fn used_vertices(mesh: &Mesh) -> Result<Vec<Vec3>, Fault> {
    let positions = positions(mesh)?;
    let mut is_used = vec![mesh.indices().is_none(); positions.len()];
    mesh.indices().into_iter().flat_map(Indices::iter).for_each(|index| is_used[index] = true);
    Ok(positions.iter().zip(is_used).filter(|it| it.1).map(|(&it, _)| it.into()).collect())
}

fn corners_of_triangles(mesh: &Mesh) -> Result<Vec<Vec3>, Fault> {
    let count = positions(mesh)?.len() as u32;
    let mut mesh = Cow::Borrowed(mesh);
    if mesh.indices().is_none() {
        mesh.to_mut().insert_indices(Indices::U32((0..count).collect()));
    }
    let has_whole_triangles = mesh.indices().is_some_and(|it| it.len().is_multiple_of(3));
    if mesh.primitive_topology() == PrimitiveTopology::TriangleList && !has_whole_triangles {
        return Err(LEFT_OVER);
    }
    Ok(mesh.triangles().map_err(|_| NOT_TRIANGLES)?.flat_map(|it| it.vertices).collect())
}
