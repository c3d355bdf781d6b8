//! How the hitboxes with `SweptRotation` are turned, and their ancestors.

use bevy::prelude::*;
use hitbox_core::swing::{Pose, Swing};
use smallvec::SmallVec;

use super::{Body, Slot, Store};

/// Those of an entity and of each of its ancestors, from the bottom up.
pub(crate) type Poses = SmallVec<[Pose; 2]>;

/// What the store has no other copy of.
pub(crate) struct Turning {
    /// In the space of its parent.
    pub(crate) rotation: Quat,
    /// Whether each of the hitbox's parts turns with it.
    pub(crate) parts: SmallVec<[bool; 8]>,
}

impl Store {
    pub(crate) fn set_turning(&mut self, first: Slot, turning: Option<Turning>) {
        self.turnings.set(first, turning);
    }

    /// Whether a step needs to know how a hitbox is turned, besides the shape that this gives it.
    #[inline]
    pub(crate) fn needs_rotation(&self, first: Slot) -> bool {
        self.orientations.get(first).is_some() || self.turnings.get(first).is_some()
    }
}

impl Body<'_> {
    /// For the first part of a hitbox with `SweptRotation`: its own transform, and those above it. Its own scale is
    /// part of its shape.
    fn transforms(self) -> Option<impl Iterator<Item = Transform>> {
        let (hierarchy, entity) = (&self.store.hierarchy, self.entity());
        let rotation = self.store.turnings.get(self.slot)?.rotation;
        let translation = hierarchy.member(entity).map_or(self.position(), |it| it.translation);
        let above =
            hierarchy.ancestors(entity).filter_map(|it| Some(hierarchy.link(it)?.transform));
        Some([Transform { translation, rotation, scale: Vec3::ONE }].into_iter().chain(above))
    }

    pub(super) fn poses(self) -> Option<Poses> {
        Some(self.transforms()?.map(|it| (it.translation, it.rotation)).collect())
    }

    /// For such a part: its motion since the last step, if it has a path and anything has turned.
    pub(crate) fn swing(self) -> Option<Swing> {
        let before = self.recorded().and(self.store.history.poses.get(self.slot))?;
        let links = before.iter().zip(self.transforms()?);
        let links = SmallVec::<[_; 2]>::from_iter(
            links.map(|(&before, now)| ([before, (now.translation, now.rotation)], now.scale)),
        );
        if links.iter().all(|([before, now], _)| before.1 == now.1) {
            return None;
        }
        Swing::new(links.into_iter(), self.placed().is_rectangle())
    }

    /// For any part of such a hitbox: whether its shape turns with the entity, and not only its offset.
    pub(crate) fn turns(self) -> bool {
        let turning = self.store.turnings.get(self.first().slot);
        turning.is_some_and(|it| it.parts[self.piece().part as usize])
    }
}
