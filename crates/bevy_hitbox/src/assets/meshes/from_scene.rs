//! Hitboxes for all the meshes below an entity.

mod giving;

use bevy::prelude::*;

use super::from_mesh::HitboxFromMesh;
use crate::{CollisionLayers, Solid};

pub(super) use giving::run;

/// Makes each [`Mesh3d`] below this entity a static solid, by giving it [`HitboxFromMesh`]. That makes a glTF
/// scene a level, once it has loaded and again after a hot reload.
///
/// An exception holds for each node of that [`Name`] and all below it, and the nearest one wins. A name also
/// matches with a dot and more after it, so `Crate` covers Blender's `Crate.001`. An entity that has a hitbox of
/// its own is left alone, with all below it, and so is a skinned mesh. [`HitboxSceneRules`](crate::HitboxSceneRules)
/// picks nodes in other ways.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_hitbox::prelude::*;
/// fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
///     let hitboxes = HitboxesFromScene::default()
///         .with_named("Lift", HitboxFromMesh::ConvexHull, Solid::Kinematic)
///         .with_named("Lava", HitboxFromMesh::Cuboid, None)
///         .without_named("Grass");
///     commands.spawn((WorldAssetRoot(assets.load("level.glb#Scene0")), hitboxes));
/// }
/// ```
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_hitbox"]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
pub struct HitboxesFromScene {
    rule: Rule,
    exceptions: Vec<(String, Option<Rule>)>,
    layers: CollisionLayers,
}

#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
#[type_path = "bevy_hitbox"]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Rule {
    pub(super) shape: HitboxFromMesh,
    pub(super) solid: Option<Solid>,
}

impl Default for HitboxesFromScene {
    fn default() -> Self {
        Self::new(HitboxFromMesh::TriangleMesh, Solid::Static)
    }
}

impl HitboxesFromScene {
    /// Gives each mesh this shape, and makes it this kind of solid, or with `None` a trigger. A kinematic one is
    /// also a [`MovingPlatform`](crate::MovingPlatform).
    pub fn new(shape: HitboxFromMesh, solid: impl Into<Option<Solid>>) -> Self {
        Self {
            rule: Rule { shape, solid: solid.into() },
            exceptions: Vec::new(),
            layers: default(),
        }
    }

    /// Makes an exception for a name, with the arguments of [`new`](Self::new).
    #[must_use]
    pub fn with_named(
        mut self,
        name: impl Into<String>,
        shape: HitboxFromMesh,
        solid: impl Into<Option<Solid>>,
    ) -> Self {
        self.exceptions.push((name.into(), Some(Rule { shape, solid: solid.into() })));
        self
    }

    /// Makes an exception for a name: it gets no hitbox.
    #[must_use]
    pub fn without_named(mut self, name: impl Into<String>) -> Self {
        self.exceptions.push((name.into(), None));
        self
    }

    /// Puts all the hitboxes on these layers.
    #[must_use]
    pub fn with_layers(self, layers: CollisionLayers) -> Self {
        Self { layers, ..self }
    }

    /// The longest that matches wins, and then the latest.
    fn exception(&self, name: &Name) -> Option<Option<Rule>> {
        let matching = self.exceptions.iter().filter(|(wanted, _)| is_named(name, wanted));
        matching.max_by_key(|(wanted, _)| wanted.len()).map(|&(_, rule)| rule)
    }
}

fn is_named(name: &Name, wanted: &str) -> bool {
    name.strip_prefix(wanted).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}
