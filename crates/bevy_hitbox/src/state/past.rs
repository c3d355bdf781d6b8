//! Where the hitboxes with `KeepsPast` were after each of the latest steps.

use std::{
    collections::VecDeque,
    sync::{Arc, OnceLock},
};

use bevy::{ecs::entity::MapEntities, prelude::*};
use hitbox_core::swing::{Pose, arc, radians, slerp};
use hitbox_tree::StaticTree;

use crate::{
    Bounds, CollisionLayers, Hitbox, Solid,
    frame::{hull, parts},
    store::Role,
};

/// Clones of the state share its steps.
#[derive(Clone, Default)]
pub(crate) struct Past {
    /// The number of the latest step.
    pub(crate) latest: u64,
    /// Oldest first.
    pub(super) steps: VecDeque<Arc<PastStep>>,
}

#[derive(Default)]
pub(crate) struct PastStep {
    /// Sorted by entity.
    pub(crate) hitboxes: Vec<PastHitbox>,
    /// Each of those by its position, in a box around its way to the next step. That step makes it, unless a query has to.
    tree: OnceLock<StaticTree>,
}

#[derive(Clone, MapEntities)]
pub(crate) struct PastHitbox {
    #[entities]
    pub(crate) entity: Entity,
    #[entities]
    pub(crate) owner: Entity,
    pub(crate) layers: CollisionLayers,
    pub(crate) solid: Option<Solid>,
    pub(crate) hitbox: Hitbox,
    /// In the world.
    pub(crate) transform: Transform,
    /// Where the next step left it, unless it got there by a jump.
    pub(crate) next: Option<Pose>,
}

impl Past {
    /// Adds a step and keeps the latest `most`. Each hitbox comes with whether it has jumped.
    pub(crate) fn push(&mut self, hitboxes: Vec<(PastHitbox, bool)>, most: usize) {
        if let Some(last) = self.steps.back_mut().map(Arc::make_mut) {
            last.tree.take();
            for (now, _) in hitboxes.iter().filter(|(_, has_jumped)| !has_jumped) {
                if let Some(index) = last.index_of(now.entity) {
                    last.hitboxes[index].go_to(&now.transform);
                }
            }
            // Left to the first ray, it would cost as much as fifty.
            last.tree();
        }
        self.steps
            .push_back(Arc::new(PastStep::new(hitboxes.into_iter().map(|it| it.0).collect())));
        self.steps.drain(..self.steps.len().saturating_sub(most));
        self.latest = self.latest.wrapping_add(1);
    }

    pub(crate) fn get(&self, step: u64) -> Option<&PastStep> {
        let age = usize::try_from(self.latest.checked_sub(step)?).ok()?;
        self.steps.iter().rev().nth(age).map(Arc::as_ref)
    }
}

impl MapEntities for Past {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        for step in &mut self.steps {
            // A rollback maps most entities to themselves, and the step can then stay shared.
            let mut all = step.hitboxes.iter().flat_map(|it| [it.entity, it.owner]);
            if all.any(|entity| mapper.get_mapped(entity) != entity) {
                let mut hitboxes = step.hitboxes.clone();
                hitboxes.map_entities(mapper);
                *step = Arc::new(PastStep::new(hitboxes));
            }
        }
    }
}

/// A clone is made only to be changed, so it takes no tree.
impl Clone for PastStep {
    fn clone(&self) -> Self {
        Self { hitboxes: self.hitboxes.clone(), tree: default() }
    }
}

impl PastStep {
    pub(super) fn new(mut hitboxes: Vec<PastHitbox>) -> Self {
        hitboxes.sort_by_key(|it| it.entity);
        Self { hitboxes, tree: default() }
    }

    pub(crate) fn index_of(&self, entity: Entity) -> Option<usize> {
        self.hitboxes.binary_search_by_key(&entity, |it| it.entity).ok()
    }

    pub(crate) fn tree(&self) -> &StaticTree {
        self.tree.get_or_init(|| {
            let all = (0..).zip(&self.hitboxes);
            let mut tree = StaticTree::default();
            tree.extend(all.filter_map(|(id, it)| Some((id, it.reach()?, it.layers.for_tree()))))
                .expect("the ids are distinct, and the bounds finite");
            tree
        })
    }
}

impl PastHitbox {
    pub(crate) fn role(&self) -> Role {
        Role { owner: self.owner, layers: self.layers, solid: self.solid, ..Role::of(self.entity) }
    }

    /// Mirroring changes a rotation, and is no turn.
    fn go_to(&mut self, next: &Transform) {
        let is_mirrored =
            next.scale.is_negative_bitmask() != self.transform.scale.is_negative_bitmask();
        let rotation = if is_mirrored { self.transform.rotation } else { next.rotation };
        self.next = Some((next.translation, rotation));
    }

    /// Its transform part of the way to the next step.
    pub(crate) fn at(&self, fraction: f32) -> Transform {
        let Some((to, turned)) = self.next.filter(|_| fraction > 0.0) else {
            return self.transform;
        };
        let Transform { translation, mut rotation, scale } = self.transform;
        if rotation != turned {
            rotation = slerp(arc([rotation, turned]), fraction.into()).as_quat();
        }
        let translation = translation.as_dvec3().lerp(to.into(), fraction.into()).as_vec3();
        Transform { translation, rotation, scale }
    }

    /// A box around all of that way.
    fn reach(&self) -> Option<Bounds> {
        let start = hull(&parts(&self.hitbox, &self.transform)?);
        let Some((to, turned)) = self.next else { return Some(start.bounds()) };
        let end = self.transform.with_translation(to).with_rotation(turned);
        let end = parts(&self.hitbox, &end).map_or(start, |parts| hull(&parts));
        // A point at a radius r that turns by an angle a strays from its chord by at most r a² / 8.
        let corner = start.low.abs().max(start.high.abs());
        let radius = if start.is_rectangle() { corner.xy().length() } else { corner.length() };
        let angle = radians(arc([self.transform.rotation, turned])) as f32;
        let margin = radius * angle * angle / 8.0 + 2.0 * start.rounding().max(end.rounding());
        let reach = start.bounds().union(&end.bounds()).grown(margin);
        Some(if reach.is_finite() { reach } else { start.bounds() })
    }
}
