//! A hitbox from a mesh, or from the meshes of one glTF node.

mod shape;

use std::mem;

use bevy::{
    platform::collections::{HashMap, HashSet},
    prelude::*,
};
use fixedbitset::FixedBitSet;
use smallvec::SmallVec;

use super::nodes::{NodeItem, Nodes};
use crate::Hitbox;

/// Makes the entity's [`Hitbox`] from its [`Mesh3d`]. On a glTF node, it makes one of the meshes of all its materials.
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
const FAILED: &str = "has a `Mesh3d` that could not be loaded, and so no hitbox. Check its path, and that Bevy's feature for its format is on.";
const NO_MESH: &str = "has `HitboxFromMesh` and no `Mesh3d`, and so no hitbox. For the meshes below an entity, use `HitboxesFromScene`.";
const NO_ASSETS: &str = "has `HitboxFromMesh` in an app with no `Assets<Mesh>`, and so no hitbox. Add Bevy's `MeshPlugin`.";

type MeshIds = SmallVec<[AssetId<Mesh>; 1]>;

/// What has been made of each mesh, so that it is done once.
#[derive(Resource, Default)]
pub(super) struct Made {
    hitboxes: HashMap<(MeshIds, HitboxFromMesh), Hitbox>,
    /// The meshes that those were made from, and the ones among them that have changed since the last step.
    used: HashSet<AssetId<Mesh>>,
    outdated: HashSet<AssetId<Mesh>>,
    /// By index, the entities that the last run left done. The rest were new, disabled, or waiting.
    settled: FixedBitSet,
}

/// It runs in every frame, because a step's schedule may skip the frames in which messages live.
pub(super) fn forget_changed_meshes(
    mut events: MessageReader<AssetEvent<Mesh>>,
    mut made: ResMut<Made>,
) {
    let mut changed = HashSet::new();
    for event in events.read() {
        if let AssetEvent::Modified { id } | AssetEvent::Removed { id } | AssetEvent::Unused { id } =
            event
            && made.used.remove(id)
        {
            changed.insert(*id);
        }
    }
    if !changed.is_empty() {
        made.hitboxes.retain(|(ids, _), _| !ids.iter().any(|id| changed.contains(id)));
        made.outdated.extend(changed);
    }
}

/// The meshes of one hitbox, each with its place in the entity's space.
type Sources<'a> = SmallVec<[(Ref<'a, Mesh3d>, Transform); 1]>;

fn primitives_of<'a>(entity: Entity, nodes: &'a Nodes) -> Sources<'a> {
    let source = |it: NodeItem<'a, '_>| Some((it.mesh?, *it.transform?));
    nodes.get(entity).map_or(default(), |it| it.primitives(nodes).filter_map(source).collect())
}

pub(super) fn run(
    mut entities: Query<(Entity, Ref<HitboxFromMesh>, Option<Ref<Mesh3d>>, &mut Hitbox)>,
    nodes: Nodes,
    meshes: Option<Res<Assets<Mesh>>>,
    server: Option<Res<AssetServer>>,
    mut made: ResMut<Made>,
    mut was_settled: Local<FixedBitSet>,
) {
    let Made { hitboxes, used, outdated, settled } = &mut *made;
    let outdated = mem::take(outdated);
    mem::swap(settled, &mut was_settled);
    settled.clear();
    for (entity, kind, own, mut hitbox) in &mut entities {
        let sources = match own {
            Some(mesh) => Sources::from_buf([(mesh, Transform::IDENTITY)]),
            None => primitives_of(entity, &nodes),
        };
        if sources.is_empty() {
            // A mesh may come a step after the rest.
            if !kind.is_added() && hitbox.parts().len() == 0 {
                *hitbox = Hitbox::faulty_mesh(NO_MESH);
            }
            continue;
        }
        let index = entity.index_u32() as usize;
        let has_changed =
            sources.iter().any(|(it, _)| it.is_changed() || outdated.contains(&it.id()));
        if was_settled.contains(index) && !kind.is_changed() && !has_changed {
            settled.grow_and_insert(index);
            continue;
        }
        let ids = MeshIds::from_iter(sources.iter().map(|(it, _)| it.id()));
        let load = |(it, place): &(Ref<Mesh3d>, _)| Some((meshes.as_ref()?.get(it.id())?, *place));
        let has_failed = |&id| server.as_ref().is_some_and(|it| it.load_state(id).is_failed());
        if let Some(loaded) = sources.iter().map(load).collect::<Option<Vec<_>>>() {
            used.extend(ids.iter().copied());
            let make = || shape::make(*kind, &loaded).unwrap_or_else(Hitbox::faulty_mesh);
            hitbox.set_if_neq(hitboxes.entry((ids, *kind)).or_insert_with(make).clone());
            settled.grow_and_insert(index);
        } else if hitbox.fault() == Some(NO_MESH) {
            *hitbox = Hitbox::compound([]);
        } else if meshes.is_none() {
            hitbox.set_if_neq(Hitbox::faulty_mesh(NO_ASSETS));
        } else if ids.iter().any(has_failed) {
            hitbox.set_if_neq(Hitbox::faulty_mesh(FAILED));
        }
    }
}
