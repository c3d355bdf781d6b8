//! Holds a character on to a ladder or a ledge that may move.

use bevy::{ecs::entity::MapEntities, math::DQuat, prelude::*};

use crate::{
    character::walk::SteeredItem,
    math::{level, turn},
};

#[derive(Clone, Copy, Debug, PartialEq, MapEntities, Reflect)]
#[type_path = "bevy_hitbox_motion"]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Grip {
    #[entities]
    entity: Entity,
    /// Where that was in the last step.
    translation: Vec3,
    rotation: Quat,
    /// How fast it took the character along then.
    velocity: Vec3,
}

impl Grip {
    pub(crate) fn new(entity: Entity, poses: &TransformHelper) -> Option<Self> {
        let (_, rotation, translation) =
            poses.compute_global_transform(entity).ok()?.to_scale_rotation_translation();
        Some(Self { entity, translation, rotation, velocity: Vec3::ZERO })
    }

    /// How far the entity has taken a point along since the last step, and how it has turned. There is nothing if it is gone.
    pub(crate) fn follow(
        &mut self,
        point: Vec3,
        poses: &TransformHelper,
        dt: f32,
    ) -> Option<(Vec3, DQuat)> {
        let now = Self::new(self.entity, poses)?;
        let (mut way, mut rotation) = (now.translation - self.translation, DQuat::IDENTITY);
        if now.rotation != self.rotation {
            rotation = (now.rotation.as_dquat() * self.rotation.as_dquat().conjugate()).normalize();
            way += turn(rotation, point - self.translation) - (point - self.translation);
        }
        *self = Self { velocity: way / dt, ..now };
        way.is_finite().then_some((way, rotation))
    }

    /// Lets a character go, with the level speed of what it held.
    pub(crate) fn release(self, body: &mut SteeredItem) {
        if !body.state.is_grounded {
            let drift = level(self.velocity, body.state.up);
            body.motion.drift = drift;
            body.velocity.0 += drift;
        }
    }
}
