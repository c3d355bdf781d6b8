//! The hitboxes, the grids and their ancestors at one moment.

use std::{iter, mem, sync::Arc};

use bevy::prelude::*;

use super::{components::Components, record::Record};
use crate::frame::{
    Frame,
    parent_chain::{DEEPEST, Link, ParentChain},
};

/// An entity's index, which is its place in a scene.
pub(crate) type Index = u32;

#[derive(Clone, Default)]
pub(crate) struct Scene {
    transforms: Vec<Transform>,
    components: Vec<Option<Arc<Components>>>,
    /// The number of those that are there.
    count: usize,
}

impl Scene {
    pub(crate) fn indices(&self) -> std::ops::Range<Index> {
        0..self.components.len() as Index
    }

    #[inline]
    pub(crate) fn at(&self, index: Index) -> Option<(&Arc<Components>, &Transform)> {
        Some((self.components.get(index as usize)?.as_ref()?, &self.transforms[index as usize]))
    }

    #[inline]
    pub(crate) fn get(&self, entity: Entity) -> Option<(&Arc<Components>, &Transform)> {
        self.at(entity.index_u32()).filter(|(components, _)| components.entity == entity)
    }

    pub(super) fn bytes(&self) -> usize {
        self.transforms.capacity() * size_of::<Transform>()
            + self.components.capacity() * size_of::<Arc<Components>>()
            + self.count * size_of::<Components>()
    }

    /// An entity's parent, and then that one's.
    pub(crate) fn ancestors(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        let parent = |&entity: &Entity| self.get(entity)?.0.parent;
        iter::successors(parent(&entity), parent).take(DEEPEST + 1)
    }

    /// It places things just as the step does, and knows no owner.
    pub(crate) fn chain_above(&self, entity: Entity) -> Option<ParentChain> {
        let ancestors = Vec::from_iter(self.ancestors(entity));
        let transform = |entity| self.get(entity).map_or(Transform::IDENTITY, |it| *it.1);
        let then = |chain: ParentChain, &entity| {
            chain.then(entity, &Link { transform: transform(entity), ..default() })
        };
        (!ancestors.is_empty()).then(|| ancestors.iter().rev().fold(ParentChain::EMPTY, then))
    }

    /// Where an entity with a hitbox or a grid is in the world.
    pub(crate) fn position(&self, entity: Entity) -> Option<Vec3> {
        let (components, transform) = self.get(entity)?;
        Some(
            Frame::new(transform, self.chain_above(entity).as_ref(), components.is_2d()?)
                .position(),
        )
    }

    /// Gives an entity a transform, and `record` the old one.
    #[inline(always)]
    pub(crate) fn set_transform(&mut self, index: Index, new: &Transform, record: &mut Record) {
        if self.transforms.len() <= index as usize {
            self.transforms.resize(index as usize + 1, Transform::IDENTITY);
        }
        let old = &mut self.transforms[index as usize];
        let bits = |vector: Vec3| vector.to_array().map(f32::to_bits);
        if old.rotation != new.rotation || old.scale != new.scale {
            record.transforms.push((index, mem::replace(old, *new)));
        } else if bits(old.translation) != bits(new.translation) {
            record.translations.push((index, mem::replace(&mut old.translation, new.translation)));
        }
    }

    /// The same for its components. It must have been given a transform.
    pub(crate) fn set_components(
        &mut self,
        index: Index,
        new: Option<Components>,
        record: &mut Record,
    ) {
        if self.components.len() <= index as usize {
            self.components.resize(index as usize + 1, None);
        }
        let slot = &mut self.components[index as usize];
        let old = mem::replace(slot, new.map(Arc::new));
        self.count = self.count + usize::from(slot.is_some()) - usize::from(old.is_some());
        record.held_bytes += old.as_ref().map_or(0, |old| old.bytes_beside(slot.as_deref()));
        record.components.push((index, old));
    }

    /// The same for a translation that the step has changed.
    #[inline]
    pub(crate) fn push(
        &mut self,
        index: Index,
        change: impl Fn(Vec3) -> Vec3,
        record: &mut Record,
    ) {
        let Some(Transform { translation, .. }) = self.transforms.get_mut(index as usize) else {
            return;
        };
        let new = change(*translation);
        if new != *translation {
            record.pushed.push((index, *translation));
        }
        *translation = new;
    }

    /// From after a step to how the game had left things for it.
    pub(crate) fn undo_pushes(&mut self, record: &Record) {
        for &(index, old) in record.pushed.iter().rev() {
            self.transforms[index as usize].translation = old;
        }
    }

    /// From there to after the step before.
    pub(crate) fn undo_edits(&mut self, record: &Record) {
        for &(index, old) in &record.translations {
            self.transforms[index as usize].translation = old;
        }
        for &(index, old) in &record.transforms {
            self.transforms[index as usize] = old;
        }
        for (index, old) in record.components.iter().rev() {
            self.components[*index as usize].clone_from(old);
        }
    }
}

/// The scenes of one step.
pub(crate) struct Moments {
    pub(crate) before: Scene,
    /// As the game left it for the step.
    pub(crate) asked: Scene,
    pub(crate) after: Scene,
}

impl Moments {
    pub(crate) fn new(after: Scene, record: &Record) -> Self {
        let mut asked = after.clone();
        asked.undo_pushes(record);
        let mut before = asked.clone();
        before.undo_edits(record);
        Self { before, asked, after }
    }
}
