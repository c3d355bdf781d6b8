//! Hitboxes for all the meshes below an entity.

use bevy::{
    ecs::{entity_disabling::Disabled, query::QueryData},
    platform::collections::HashSet,
    prelude::*,
};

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

#[derive(QueryData)]
pub(super) struct Node {
    child_of: Option<&'static ChildOf>,
    name: Option<&'static Name>,
    transform: Option<&'static Transform>,
    scene: Option<&'static HitboxesFromScene>,
    given: Option<&'static Given>,
    children: Option<&'static Children>,
    has_hitbox: Has<Hitbox>,
    has_mesh: Has<Mesh3d>,
}

type Nodes<'w, 's> = Query<'w, 's, Node, Allow<Disabled>>;

type Touched =
    Or<(Added<Mesh3d>, Added<Hitbox>, Changed<ChildOf>, Changed<Name>, Changed<HitboxesFromScene>)>;

pub(super) fn run(
    touched: Query<Entity, (Touched, Or<(With<Mesh3d>, With<Children>)>, Allow<Disabled>)>,
    mut orphaned: RemovedComponents<ChildOf>,
    nodes: Nodes,
    mut checked: Local<HashSet<Entity>>,
    mut commands: Commands,
) {
    // Each is looked at once, in an order that the world decides.
    let (mut seen, mut waiting) =
        (HashSet::new(), Vec::from_iter(touched.iter().chain(orphaned.read())));
    let mut split = HashSet::new();
    while let Some(entity) = waiting.pop() {
        let Some(node) = nodes.get(entity).ok().filter(|_| seen.insert(entity)) else { continue };
        waiting.extend(node.children.into_iter().flatten());
        if !node.has_mesh {
            continue;
        }
        let above = scene_above(entity, &nodes);
        let wanted = above.and_then(|(root, scene)| {
            Some(Given(rule_for(entity, root, scene, &nodes)?, scene.layers))
        });
        if wanted.as_ref() != node.given {
            give(commands.entity(entity), node.given.copied(), wanted);
            if let Some(ChildOf(parent)) = node.child_of
                && wanted.is_some_and(|Given(rule, _)| rule.solid == Some(Solid::Dynamic))
                && has_meshes_in_one_place(*parent, &nodes)
                && split.insert(*parent)
            {
                let parent =
                    mistakes::name(*parent, nodes.get(*parent).ok().and_then(|it| it.name));
                warn!(
                    "{parent} has several meshes, which become dynamic solids that push each other apart. Give it one material, or a `Hitbox` of its own."
                );
            }
        }
        if let Some((root, scene)) = above.filter(|&(root, _)| checked.insert(root)) {
            warn_of_unused_names(root, scene, &nodes);
            checked.retain(|&root| nodes.contains(root));
        }
    }
}

/// A glTF node has a child for each of its materials.
fn has_meshes_in_one_place(parent: Entity, nodes: &Nodes) -> bool {
    let children = nodes.get(parent).ok().and_then(|node| node.children).into_iter().flatten();
    let is_in_place =
        |node: &NodeItem| node.has_mesh && node.transform == Some(&Transform::IDENTITY);
    children.filter_map(|&child| nodes.get(child).ok()).filter(is_in_place).nth(1).is_some()
}

/// An entity, and then its ancestors.
fn lineage(entity: Entity, nodes: &Nodes) -> impl Iterator<Item = Entity> {
    let parent = |&entity: &Entity| nodes.get(entity).ok()?.child_of.map(ChildOf::parent);
    std::iter::successors(Some(entity), parent).take(DEEPEST)
}

fn scene_above<'a>(entity: Entity, nodes: &'a Nodes) -> Option<(Entity, &'a HitboxesFromScene)> {
    lineage(entity, nodes).find_map(|root| Some((root, nodes.get(root).ok()?.scene?)))
}

fn rule_for(
    entity: Entity,
    root: Entity,
    scene: &HitboxesFromScene,
    nodes: &Nodes,
) -> Option<Rule> {
    let mut exception = None;
    for above in lineage(entity, nodes) {
        let node = nodes.get(above).ok()?;
        // The root's own hitbox is not that of the meshes below it.
        let stands_for_it = above != root || above == entity;
        if node.has_hitbox && node.given.is_none() && stands_for_it {
            return None;
        }
        exception = exception.or_else(|| scene.exception(node.name?));
        if above == root {
            break;
        }
    }
    exception.unwrap_or(Some(scene.rule))
}

fn give(mut entity: EntityCommands, old: Option<Given>, wanted: Option<Given>) {
    if let Some(Given(Rule { solid, .. }, layers)) = old {
        entity.queue_silenced(move |mut entity: EntityWorldMut| {
            entity.remove::<(Given, HitboxFromMesh, Hitbox)>();
            if solid.is_some() && entity.get() == solid.as_ref() {
                entity.remove::<(Solid, MovingPlatform)>();
            }
            if entity.get() == Some(&layers) {
                entity.remove::<CollisionLayers>();
            }
        });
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

fn warn_of_unused_names(root: Entity, scene: &HitboxesFromScene, nodes: &Nodes) {
    let name_of = |entity| nodes.get(entity).ok().and_then(|node| node.name);
    let (mut names, mut waiting) = (Vec::new(), vec![root]);
    while let Some(node) = waiting.pop().and_then(|entity| nodes.get(entity).ok()) {
        names.extend(node.name);
        waiting.extend(node.children.into_iter().flatten().filter(|&&child| child != root));
    }
    for (wanted, _) in &scene.exceptions {
        if !names.iter().any(|name| is_named(name, wanted)) {
            let root = mistakes::name(root, name_of(root));
            warn!(
                "{root} has `HitboxesFromScene` with an exception for \"{wanted}\", and nothing below it has that name. Check its spelling and its case."
            );
        }
    }
}
