//! A hitbox from one mesh.

use std::mem;

use bevy::{
    asset::RenderAssetUsages,
    mesh::{PrimitiveTopology, VertexAttributeValues},
    platform::collections::{HashMap, HashSet},
    prelude::*,
};
use fixedbitset::FixedBitSet;

use crate::Hitbox;

/// Makes the entity's [`Hitbox`] from its [`Mesh3d`].
///
/// It follows a new handle and a hot reload, and needs no renderer. Until the mesh has loaded the entity keeps
/// the hitbox that it has, which by default has no parts. Entities with one mesh share one shape. Skins and morph
/// targets are ignored.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_hitbox::prelude::*;
/// fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
///     let rock = Mesh3d(assets.load("rock.glb#Mesh0/Primitive0"));
///     commands.spawn((rock, HitboxFromMesh::ConvexHull, Solid::Dynamic));
/// }
/// ```
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_hitbox"]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[require(Hitbox = Hitbox::compound([]))]
#[non_exhaustive]
pub enum HitboxFromMesh {
    /// A [`Hitbox::triangle_mesh`], with the triangles in the mesh's order.
    #[default]
    TriangleMesh,
    /// The [`Hitbox::convex_hull`] of its vertices.
    ConvexHull,
    /// The [`rotating`](Hitbox::rotating) cuboid around its vertices.
    Cuboid,
}

/// Each completes a sentence about an entity.
const NOT_KEPT: &str = "has a `Mesh3d` that is not kept on the CPU, and so no hitbox. Give the mesh `RenderAssetUsages::MAIN_WORLD`, as is the default.";
const NO_POSITIONS: &str = "has a `Mesh3d` with no positions, and so no hitbox. Give the mesh `ATTRIBUTE_POSITION`, as `Float32x3`.";
const NOT_FINITE: &str =
    "has a `Mesh3d` with a vertex that is NaN or infinite, and so no hitbox. Remove that vertex.";
const NOT_TRIANGLES: &str = "has a `Mesh3d` whose topology is not `TriangleList`, and so no hitbox. Export it as triangles, or use `HitboxFromMesh::ConvexHull`.";
const LEFT_OVER: &str = "has a `Mesh3d` with corners left over after its last triangle, and so no hitbox. Give it three indices for each triangle.";
const FAILED: &str = "has a `Mesh3d` that could not be loaded, and so no hitbox. Check its path, and that Bevy's feature for its format is on.";
const NO_MESH: &str = "has `HitboxFromMesh` and no `Mesh3d`, and so no hitbox. For the meshes below an entity, use `HitboxesFromScene`.";
const NO_ASSETS: &str = "has `HitboxFromMesh` in an app with no `Assets<Mesh>`, and so no hitbox. Add Bevy's `MeshPlugin`.";

impl HitboxFromMesh {
    fn make(self, mesh: &Mesh) -> Result<Hitbox, &'static str> {
        // It is refused even while it is still there, so that a server and a client agree.
        if !mesh.asset_usage.contains(RenderAssetUsages::MAIN_WORLD) {
            return Err(NOT_KEPT);
        }
        let positions =
            mesh.try_attribute_option(Mesh::ATTRIBUTE_POSITION).map_err(|_| NOT_KEPT)?;
        let positions = positions.and_then(VertexAttributeValues::as_float3).ok_or(NO_POSITIONS)?;
        let vertices = positions.iter().copied().map(Vec3::from);
        match self {
            Self::ConvexHull => Ok(Hitbox::convex_hull(vertices)),
            Self::Cuboid if !vertices.clone().all(Vec3::is_finite) => Err(NOT_FINITE),
            Self::Cuboid => {
                let (min, max) = vertices
                    .clone()
                    .reduce(Vec3::min)
                    .zip(vertices.reduce(Vec3::max))
                    .ok_or(NO_POSITIONS)?;
                let size = max - min;
                Ok(Hitbox::cuboid(size.x, size.y, size.z).with_offset(min.midpoint(max)).rotating())
            }
            Self::TriangleMesh if mesh.primitive_topology() != PrimitiveTopology::TriangleList => {
                Err(NOT_TRIANGLES)
            }
            Self::TriangleMesh => {
                let indices = match mesh.try_indices_option().map_err(|_| NOT_KEPT)? {
                    Some(indices) => Vec::from_iter(indices.iter().map(|index| index as u32)),
                    None => Vec::from_iter(0..positions.len() as u32),
                };
                let (triangles, []) = indices.as_chunks() else { return Err(LEFT_OVER) };
                Ok(Hitbox::triangle_mesh(vertices, triangles.iter().copied()))
            }
        }
    }
}

/// What has been made of each mesh, so that it is done once.
#[derive(Resource, Default)]
pub(super) struct Made {
    hitboxes: HashMap<AssetId<Mesh>, HashMap<HitboxFromMesh, Hitbox>>,
    /// The meshes that were among those, and have changed since the last step.
    outdated: HashSet<AssetId<Mesh>>,
    /// By index, the entities that the last run left done. The rest were new, disabled, or waiting.
    settled: FixedBitSet,
}

/// It runs in every frame, because a step's schedule may skip the frames in which messages live.
pub(super) fn forget_changed_meshes(
    mut events: MessageReader<AssetEvent<Mesh>>,
    mut made: ResMut<Made>,
) {
    for event in events.read() {
        if let AssetEvent::Modified { id } | AssetEvent::Removed { id } | AssetEvent::Unused { id } =
            event
            && made.hitboxes.remove(id).is_some()
        {
            made.outdated.insert(*id);
        }
    }
}

pub(super) fn run(
    mut entities: Query<(Entity, Ref<HitboxFromMesh>, Ref<Mesh3d>, &mut Hitbox)>,
    mut without_mesh: Query<(Ref<HitboxFromMesh>, &mut Hitbox), Without<Mesh3d>>,
    meshes: Option<Res<Assets<Mesh>>>,
    server: Option<Res<AssetServer>>,
    mut made: ResMut<Made>,
    mut was_settled: Local<FixedBitSet>,
) {
    // A mesh may come a step after the rest.
    for (kind, mut hitbox) in &mut without_mesh {
        if !kind.is_added() && hitbox.parts().len() == 0 {
            *hitbox = Hitbox::faulty_mesh(NO_MESH);
        }
    }
    let Made { hitboxes, outdated, settled } = &mut *made;
    let outdated = mem::take(outdated);
    mem::swap(settled, &mut was_settled);
    settled.clear();
    for (entity, kind, handle, mut hitbox) in &mut entities {
        let index = entity.index_u32() as usize;
        let is_new = kind.is_changed() || handle.is_changed() || !was_settled.contains(index);
        if !is_new && !outdated.contains(&handle.id()) {
            settled.grow_and_insert(index);
        } else if let Some(mesh) = meshes.as_ref().and_then(|meshes| meshes.get(&handle.0)) {
            let known = hitboxes.entry(handle.id()).or_default().entry(*kind);
            hitbox.set_if_neq(
                known
                    .or_insert_with(|| kind.make(mesh).unwrap_or_else(Hitbox::faulty_mesh))
                    .clone(),
            );
            settled.grow_and_insert(index);
        } else if hitbox.fault() == Some(NO_MESH) {
            *hitbox = Hitbox::compound([]);
        } else if meshes.is_none() {
            hitbox.set_if_neq(Hitbox::faulty_mesh(NO_ASSETS));
        } else if server.as_ref().is_some_and(|server| server.load_state(&handle.0).is_failed()) {
            hitbox.set_if_neq(Hitbox::faulty_mesh(FAILED));
        }
    }
}
