//! Rules that pick the nodes of a scene by their names and custom properties.

use std::{fmt, sync::Arc};

use bevy::prelude::*;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::{
    from_mesh::HitboxFromMesh,
    from_scene::{HitboxesFromScene, Rule},
    nodes::{NodeItem, Nodes},
};
use crate::Solid;

/// Lets a level designer mark collision in the editor, by a node's name or its custom properties. It brings
/// [`HitboxesFromScene`].
///
/// A rule matches a mesh if its predicate is true of the mesh's node, or of any node above it. The first `with` or `without` that
/// matches counts. Any other mesh gets the default of [`HitboxesFromScene`]: a static triangle mesh, unless you give another. The names
/// that [`HitboxesFromScene`] lists come before all rules. Rules are code, so they are not saved with a world.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_hitbox::{SceneNode, prelude::*};
/// fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
///     let is_collider = |node: &SceneNode| node.name().starts_with("COL_");
///     let rules = HitboxSceneRules::default()
///         .with(is_collider, HitboxFromMesh::ConvexHull, Solid::Static)
///         .hiding(is_collider)
///         .with(|node| node.is_marked("trigger"), HitboxFromMesh::Cuboid, None)
///         .without(|_| true);
///     commands.spawn((WorldAssetRoot(assets.load("level.glb#Scene0")), rules));
/// }
/// ```
#[derive(Component, Clone, Default)]
#[require(HitboxesFromScene)]
pub struct HitboxSceneRules {
    rules: Vec<(Predicate, Option<Rule>)>,
    hidden: Vec<Predicate>,
}

type Predicate = Arc<dyn Fn(&SceneNode) -> bool + Send + Sync>;

impl HitboxSceneRules {
    /// Gives this shape to the meshes that match, and makes them this kind of solid, or with `None` triggers.
    #[must_use]
    pub fn with(
        mut self,
        fits: impl Fn(&SceneNode) -> bool + Send + Sync + 'static,
        shape: HitboxFromMesh,
        solid: impl Into<Option<Solid>>,
    ) -> Self {
        self.rules.push((Arc::new(fits), Some(Rule { shape, solid: solid.into() })));
        self
    }

    /// Gives no hitbox to the meshes that match.
    #[must_use]
    pub fn without(mut self, fits: impl Fn(&SceneNode) -> bool + Send + Sync + 'static) -> Self {
        self.rules.push((Arc::new(fits), None));
        self
    }

    /// Hides the meshes that match, for those that are only for collision. They keep their hitboxes,
    /// and can be picked.
    #[must_use]
    pub fn hiding(mut self, fits: impl Fn(&SceneNode) -> bool + Send + Sync + 'static) -> Self {
        self.hidden.push(Arc::new(fits));
        self
    }

    /// What the first rule that fits any of some nodes says, if one does.
    pub(super) fn rule_for(&self, nodes: &[SceneNode]) -> Option<Option<Rule>> {
        self.rules.iter().find(|(fits, _)| nodes.iter().any(&**fits)).map(|&(_, rule)| rule)
    }

    pub(super) fn hides(&self, nodes: &[SceneNode]) -> bool {
        self.hidden.iter().any(|fits| nodes.iter().any(&**fits))
    }
}

impl fmt::Debug for HitboxSceneRules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rules = Vec::from_iter(self.rules.iter().map(|(_, rule)| rule));
        f.debug_struct("HitboxSceneRules").field("rules", &rules).finish_non_exhaustive()
    }
}

/// A node of a scene, as [`HitboxSceneRules`] sees it.
///
/// Its properties are the glTF extras of the node and of its mesh. Blender writes those if you tick "Custom Properties"
/// as you export.
#[derive(Clone, Debug)]
pub struct SceneNode<'a> {
    name: &'a str,
    properties: Map<String, Value>,
}

impl<'a> SceneNode<'a> {
    pub(super) fn new(node: &NodeItem<'a, '_>, nodes: &Nodes) -> Self {
        let of_mesh = node.primitives(nodes).find_map(|it| it.mesh_extras).map(|it| &it.value);
        let texts = of_mesh.into_iter().chain(node.extras.map(|it| &it.value));
        // Extras that are no JSON object have no properties.
        let objects = texts.filter_map(|text| serde_json::from_str::<Map<_, _>>(text).ok());
        Self { name: node.name.map_or("", Name::as_str), properties: objects.flatten().collect() }
    }

    /// Its name, which Blender takes from the object.
    pub fn name(&self) -> &str {
        self.name
    }

    /// A property, if it has one of this name and type.
    pub fn property<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        T::deserialize(self.properties.get(name)?).ok()
    }

    /// Whether it has a property of this name that is neither `false` nor zero.
    pub fn is_marked(&self, name: &str) -> bool {
        self.properties.get(name).is_some_and(|it| *it != false && it.as_f64() != Some(0.0))
    }
}
