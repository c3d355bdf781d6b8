//! Gives the entities of a scene what its rules ask for, and takes it back when they no longer do.

use bevy::{
    ecs::{entity_disabling::Disabled, system::SystemParam},
    platform::collections::HashSet,
    prelude::*,
};

use super::{HitboxesFromScene, Rule, is_named};
use crate::{
    CollisionLayers, Hitbox, HitboxFromMesh, HitboxSceneRules, MovingPlatform, SceneNode, Solid,
    assets::meshes::nodes::{NodeItem, Nodes, lineage},
    components::hitbox::StandsIn,
    mistakes,
};

/// What a scene has given an entity. The game's own changes to that stand until the scene would give another.
#[derive(Component, Clone, Copy, PartialEq)]
pub(crate) struct Given(Rule, CollisionLayers);

type Touched = Or<(
    Added<Mesh3d>,
    Added<Hitbox>,
    Changed<ChildOf>,
    Changed<Name>,
    Changed<HitboxesFromScene>,
    Changed<HitboxSceneRules>,
)>;

#[derive(SystemParam)]
pub(crate) struct Scenes<'w, 's> {
    nodes: Nodes<'w, 's>,
    roots: Query<
        'w,
        's,
        (&'static HitboxesFromScene, Option<&'static HitboxSceneRules>),
        Allow<Disabled>,
    >,
    spawners: Query<'w, 's, (), (With<WorldAssetRoot>, Allow<Disabled>)>,
    given: Query<'w, 's, &'static Given, Allow<Disabled>>,
    with_own_hitbox: Query<'w, 's, (), (With<Hitbox>, Without<Given>, Allow<Disabled>)>,
}

/// What a scene asks for the meshes of a node.
struct Verdict {
    root: Entity,
    given: Option<Given>,
    /// Whether a name or a rule asks for that, and not the scene's default.
    is_picked: bool,
    is_hidden: bool,
}

pub(crate) fn run(
    touched: Query<Entity, (Touched, Or<(With<Mesh3d>, With<Children>)>, Allow<Disabled>)>,
    mut orphaned: RemovedComponents<ChildOf>,
    mut without_rules: RemovedComponents<HitboxSceneRules>,
    scenes: Scenes,
    mut checked: Local<HashSet<Entity>>,
    mut commands: Commands,
) {
    let (nodes, mut seen) = (&scenes.nodes, HashSet::new());
    // Each is looked at once, in an order that the world decides.
    let mut waiting =
        Vec::from_iter(touched.iter().chain(orphaned.read()).chain(without_rules.read()));
    while let Some(entity) = waiting.pop() {
        let Some(node) = nodes.get(entity).ok().filter(|_| seen.insert(entity)) else { continue };
        waiting.extend(node.children());
        let old = scenes.given.get(entity).ok().copied();
        if node.mesh.is_none() && old.is_none() && node.primitives(nodes).next().is_none() {
            continue;
        }
        let verdict = scenes.verdict(entity);
        let wanted = verdict.as_ref().and_then(|it| it.given);
        let wanted = wanted.filter(|&Given(rule, _)| scenes.holds_hitbox(&node, rule));
        if wanted != old {
            give(commands.entity(entity), old, wanted);
        }
        let Some(Verdict { root, given, is_picked, is_hidden }) = verdict else { continue };
        if is_hidden && node.mesh.is_some() {
            commands.entity(entity).try_insert((Visibility::Hidden, StandsIn));
        }
        if node.is_skinned && is_picked && given.is_some() && checked.insert(entity) {
            commands.queue(move |world: &mut World| {
                warn!(
                    "{} has a skin, so it is drawn where its bones are, and gets no hitbox. Put hitboxes on its bones.",
                    mistakes::describe(world, entity)
                );
            });
        }
        if checked.insert(root) {
            scenes.warn_of_unused_names(root);
            checked.retain(|&entity| nodes.contains(entity));
        }
    }
}

impl Scenes<'_, '_> {
    /// There is none for an entity that is in no scene, or is at or below a hitbox of the game's own.
    fn verdict(&self, entity: Entity) -> Option<Verdict> {
        let depth = lineage(entity, &self.nodes).position(|it| self.roots.contains(it.entity))?;
        let mut line = Vec::from_iter(lineage(entity, &self.nodes).take(depth + 1));
        // The root's own hitbox is not that of the meshes below it.
        if line[..depth.max(1)].iter().any(|it| self.with_own_hitbox.contains(it.entity)) {
            return None;
        }
        let root = line[depth].entity;
        let (scene, rules) = self.roots.get(root).ok()?;
        // A primitive's name is that of its mesh's data, which many nodes can share.
        line.retain(|it| !it.is_primitive());
        let mut picked = line.iter().find_map(|it| scene.exception(it.name?));
        let mut is_hidden = false;
        if let Some(rules) = rules {
            let objects = line.iter().filter(|it| self.is_object(it, root));
            let line = Vec::from_iter(objects.map(|it| SceneNode::new(it, &self.nodes)));
            picked = picked.or_else(|| rules.rule_for(&line));
            is_hidden = rules.hides(&line);
        }
        let given = picked.unwrap_or(Some(scene.rule)).map(|rule| Given(rule, scene.layers));
        Some(Verdict { root, given, is_picked: picked.is_some(), is_hidden })
    }

    /// Whether an entity is an object in the editor. The game's root is none, and neither is the entity that Bevy makes for a
    /// whole scene.
    fn is_object(&self, node: &NodeItem, root: Entity) -> bool {
        let is_whole_scene = node.child_of.is_some_and(|it| self.spawners.contains(it.parent()));
        let has_meshes = node.mesh.is_some() || node.primitives(&self.nodes).next().is_some();
        has_meshes || node.entity != root && !is_whole_scene
    }

    /// A mesh holds its own hitbox. But the materials of one node make one hull or box, which the node holds.
    fn holds_hitbox(&self, node: &NodeItem, rule: Rule) -> bool {
        let joins = |node: &NodeItem| {
            let is_free =
                |it: &NodeItem| !it.is_skinned && !self.with_own_hitbox.contains(it.entity);
            rule.shape != HitboxFromMesh::TriangleMesh
                && node.mesh.is_none()
                && node.primitives(&self.nodes).count() > 1
                && node.primitives(&self.nodes).all(|it| is_free(&it))
        };
        if node.mesh.is_none() {
            return joins(node);
        }
        let parent = node.child_of.and_then(|it| self.nodes.get(it.parent()).ok());
        let is_joined = node.is_primitive() && parent.is_some_and(|parent| joins(&parent));
        !node.is_skinned && !is_joined
    }

    fn warn_of_unused_names(&self, root: Entity) {
        let Ok((scene, _)) = self.roots.get(root) else { return };
        let (mut names, mut waiting) = (Vec::new(), vec![root]);
        while let Some(node) = waiting.pop().and_then(|entity| self.nodes.get(entity).ok()) {
            names.extend(node.name.filter(|_| !node.is_primitive()));
            waiting.extend(node.children().iter().filter(|&&child| child != root));
        }
        for (wanted, _) in &scene.exceptions {
            if !names.iter().any(|name| is_named(name, wanted)) {
                let root = mistakes::name(root, self.nodes.get(root).ok().and_then(|it| it.name));
                warn!(
                    "{root} has `HitboxesFromScene` with an exception for \"{wanted}\", and no node below it has that name. Check its spelling and its case."
                );
            }
        }
    }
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
