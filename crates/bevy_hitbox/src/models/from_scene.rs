//! Hitboxes for all the meshes below an entity.

use bevy::{platform::collections::HashSet, prelude::*};

use super::from_mesh::HitboxFromMesh;
use crate::{
    CollisionLayers, Hitbox, MovingPlatform, Solid, frame::parent_chain::DEEPEST, mistakes,
};

/// Makes each [`Mesh3d`] below this entity a static solid, by giving it [`HitboxFromMesh`]. That makes a glTF
/// scene a level, once it has loaded and again after a hot reload.
///
/// An exception holds for each entity of that [`Name`] and all below it, and the nearest one wins. A name also
/// matches with a dot and more after it, so `Crate` covers Blender's `Crate.001`. An entity that has a hitbox of
/// its own is left alone, with all below it.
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
struct Rule {
    shape: HitboxFromMesh,
    solid: Option<Solid>,
}

impl Default for HitboxesFromScene {
    fn default() -> Self {
        Self::new(HitboxFromMesh::TriangleMesh, Solid::Static)
    }
}

impl HitboxesFromScene {
    /// Gives each mesh this shape, and makes it this kind of solid, or with `None` a trigger. A kinematic one is
    /// also a [`MovingPlatform`].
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

/// What a scene has given a mesh. The game's own changes to that stand until the scene would give another.
#[derive(Component, Clone, Copy, PartialEq)]
pub(super) struct Given(Rule, CollisionLayers);

type Node = (
    Option<&'static ChildOf>,
    Option<&'static Name>,
    Option<&'static HitboxesFromScene>,
    Has<Hitbox>,
    Option<&'static Given>,
);

type Touched = Or<(Added<Mesh3d>, Changed<ChildOf>, Changed<Name>, Changed<HitboxesFromScene>)>;

pub(super) fn run(
    touched: Query<Entity, (Touched, Or<(With<Mesh3d>, With<Children>)>)>,
    nodes: Query<Node>,
    children: Query<&Children>,
    meshes: Query<Option<&Given>, With<Mesh3d>>,
    mut checked: Local<HashSet<Entity>>,
    mut commands: Commands,
) {
    // Each is looked at once, in an order that the world decides.
    let (mut seen, mut waiting) = (HashSet::new(), Vec::from_iter(&touched));
    while let Some(entity) = waiting.pop() {
        if !seen.insert(entity) {
            continue;
        }
        waiting.extend(children.get(entity).into_iter().flatten());
        let Some((given, (root, scene))) = meshes.get(entity).ok().zip(scene_above(entity, &nodes))
        else {
            continue;
        };
        let wanted = rule_for(entity, root, scene, &nodes).map(|rule| Given(rule, scene.layers));
        if wanted.as_ref() != given {
            give(commands.entity(entity), given.is_some(), wanted);
        }
        if checked.insert(root) {
            warn_of_unused_names(root, scene, &nodes, &children);
            checked.retain(|&root| nodes.contains(root));
        }
    }
}

/// An entity, and then its ancestors.
fn lineage(entity: Entity, nodes: &Query<Node>) -> impl Iterator<Item = Entity> {
    let parent = |&entity: &Entity| nodes.get(entity).ok()?.0.map(ChildOf::parent);
    std::iter::successors(Some(entity), parent).take(DEEPEST)
}

fn scene_above<'a>(
    entity: Entity,
    nodes: &'a Query<Node>,
) -> Option<(Entity, &'a HitboxesFromScene)> {
    lineage(entity, nodes).find_map(|root| Some((root, nodes.get(root).ok()?.2?)))
}

fn rule_for(
    entity: Entity,
    root: Entity,
    scene: &HitboxesFromScene,
    nodes: &Query<Node>,
) -> Option<Rule> {
    let mut exception = None;
    for above in lineage(entity, nodes) {
        let (_, name, _, has_hitbox, given) = nodes.get(above).ok()?;
        if has_hitbox && given.is_none() && (above != root || above == entity) {
            return None;
        }
        exception = exception.or_else(|| scene.exception(name?));
        if above == root {
            break;
        }
    }
    exception.unwrap_or(Some(scene.rule))
}

fn give(mut entity: EntityCommands, had_any: bool, wanted: Option<Given>) {
    if had_any {
        entity
            .try_remove::<(Given, HitboxFromMesh, Hitbox, Solid, MovingPlatform, CollisionLayers)>(
            );
    }
    let Some(given @ Given(Rule { shape, solid }, layers)) = wanted else { return };
    // What the file or the game has put there stands.
    entity.try_insert_if_new((given, shape, layers));
    if let Some(solid) = solid {
        entity.try_insert_if_new(solid);
    }
    if solid == Some(Solid::Kinematic) {
        entity.try_insert(MovingPlatform);
    }
}

fn warn_of_unused_names(
    root: Entity,
    scene: &HitboxesFromScene,
    nodes: &Query<Node>,
    children: &Query<&Children>,
) {
    let name_of = |entity| nodes.get(entity).ok().and_then(|node| node.1);
    let names = Vec::from_iter(children.iter_descendants(root).chain([root]).filter_map(name_of));
    for (wanted, _) in &scene.exceptions {
        if !names.iter().any(|name| is_named(name, wanted)) {
            let root = mistakes::name(root, name_of(root));
            warn!(
                "{root} has `HitboxesFromScene` with an exception for \"{wanted}\", and nothing below it has that name. Check its spelling and its case."
            );
        }
    }
}
