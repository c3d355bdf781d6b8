//! How the hitboxes with `SweptRotation` are turned, and their ancestors.

use bevy::prelude::*;
use hitbox_core::swing::{Swing, turned_round};
use smallvec::SmallVec;

use super::{Body, Slot, Store};

/// The transforms of an entity and of each of its ancestors, from the bottom up. A scale of zero is not known.
pub(crate) type Poses = SmallVec<[Transform; 2]>;

/// What the store has no other copy of.
pub(crate) struct Turning {
    /// Both are in the space of its parent.
    pub(crate) rotation: Quat,
    pub(crate) scale: Vec3,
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
    /// For the first part of a hitbox with `SweptRotation`: its own transform, and those above it.
    pub(super) fn poses(self) -> Option<Poses> {
        let (hierarchy, entity) = (&self.store.hierarchy, self.entity());
        let &Turning { rotation, scale, .. } = self.store.turnings.get(self.slot)?;
        let translation = hierarchy.member(entity).map_or(self.position(), |it| it.translation);
        let above =
            hierarchy.ancestors(entity).filter_map(|it| Some(hierarchy.link(it)?.transform));
        Some([Transform { translation, rotation, scale }].into_iter().chain(above).collect())
    }

    /// For such a part: its motion since the last step, if it has a path and anything has turned or flipped.
    pub(crate) fn swing(self) -> Option<Swing> {
        let before = self.recorded().and(self.store.history.poses.get(self.slot))?;
        let (all, is_2d) = (self.poses()?, self.placed().is_rectangle());
        let (mut joints, mut has_turned) = (SmallVec::<[_; 2]>::new(), false);
        for (before, now) in before.iter().zip(&all) {
            let flips = Vec3::select(
                (before.scale * now.scale).cmplt(Vec3::ZERO),
                Vec3::NEG_ONE,
                Vec3::ONE,
            );
            let [from, to] = [before, now].map(|it| (it.translation, it.rotation));
            let mirrored =
                turned_round(from, to, if is_2d { flips.with_z(1.0) } else { flips }, is_2d);
            let mut start = mirrored.unwrap_or(from);
            // The last is placed in the world, which has no middle to be mirrored in.
            if joints.len() + 1 == all.len() {
                start.0 = from.0;
            }
            has_turned |= mirrored.is_some() || from.1 != to.1;
            // Its own scale is part of its shape.
            joints.push(([start, to], if joints.is_empty() { Vec3::ONE } else { now.scale }));
        }
        has_turned.then(|| Swing::new(joints.into_iter(), is_2d))?
    }

    /// For any part of such a hitbox: whether its shape turns with the entity, and not only its offset.
    pub(crate) fn turns(self) -> bool {
        let turning = self.store.turnings.get(self.first().slot);
        turning.is_some_and(|it| it.parts[self.piece().part as usize])
    }
}
