//! The entities of a scene. Bevy spawns a glTF node with a child for each of its materials, called a primitive.

use bevy::{
    ecs::{entity_disabling::Disabled, query::QueryData},
    gltf::{GltfExtras, GltfMaterialName, GltfMeshExtras, GltfMeshName},
    mesh::skinning::SkinnedMesh,
    prelude::*,
};

use crate::frame::parent_chain::DEEPEST;

#[derive(QueryData)]
pub(super) struct Node {
    pub(super) entity: Entity,
    pub(super) child_of: Option<&'static ChildOf>,
    pub(super) children: Option<Ref<'static, Children>>,
    pub(super) name: Option<&'static Name>,
    pub(super) transform: Option<&'static Transform>,
    pub(super) mesh: Option<Ref<'static, Mesh3d>>,
    pub(super) extras: Option<&'static GltfExtras>,
    pub(super) mesh_extras: Option<&'static GltfMeshExtras>,
    pub(super) is_skinned: Has<SkinnedMesh>,
    has_mesh_name: Has<GltfMeshName>,
    has_material_name: Has<GltfMaterialName>,
}

pub(super) type Nodes<'w, 's> = Query<'w, 's, Node, Allow<Disabled>>;

impl NodeItem<'_, '_> {
    pub(super) fn is_primitive(&self) -> bool {
        self.mesh.is_some() && is_primitive(self.has_mesh_name || self.has_material_name, self.name)
    }

    pub(super) fn children(&self) -> &[Entity] {
        self.children.as_deref().map_or(&[], |children| children)
    }

    pub(super) fn primitives<'a, 's>(
        &self,
        nodes: &'a Nodes<'_, 's>,
    ) -> impl Iterator<Item = NodeItem<'a, 's>> {
        self.children().iter().filter_map(|&it| nodes.get(it).ok()).filter(NodeItem::is_primitive)
    }
}

/// Bevy names a primitive after its mesh and its material, and `Mesh` if neither has a name.
fn is_primitive(has_gltf_names: bool, name: Option<&Name>) -> bool {
    has_gltf_names || name.is_some_and(|name| name.as_str() == "Mesh")
}

/// An entity, and then its ancestors.
pub(super) fn lineage<'a, 's>(
    entity: Entity,
    nodes: &'a Nodes<'_, 's>,
) -> impl Iterator<Item = NodeItem<'a, 's>> {
    let parent = |node: &NodeItem| nodes.get(node.child_of?.parent()).ok();
    std::iter::successors(nodes.get(entity).ok(), parent).take(DEEPEST)
}

/// The node and the file that an entity's mesh is from, for a warning.
pub(crate) fn origin(world: &World, entity: Entity) -> Option<String> {
    let as_primitive = |entity: Entity| {
        let it = world.get_entity(entity).ok()?;
        let has_gltf_names = it.contains::<GltfMeshName>() || it.contains::<GltfMaterialName>();
        is_primitive(has_gltf_names, it.get()).then_some(it)
    };
    let children = world.get::<Children>(entity).into_iter().flatten().copied();
    let Some(primitive) = std::iter::once(entity).chain(children).find_map(as_primitive) else {
        return Some(format!("from {}", world.get::<Mesh3d>(entity)?.0.path()?));
    };
    let node = world.get::<Name>(primitive.get::<ChildOf>()?.parent())?;
    let file = primitive.get::<Mesh3d>()?.0.path()?.without_label();
    Some(format!("from the node \"{node}\" of {file}"))
}
