use bevy::prelude::*;
use bevy_hitbox::prelude::*;

use crate::{
    Character, CharacterState, Intent,
    math::turn,
    settings::{Check, Settings},
};

/// Lets a character make its hitbox lower, with its feet where they are. It stands up again once there is room.
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_hitbox_motion"]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[require(Character)]
pub struct Crouch {
    /// The share of its height that is left. A capsule gets no lower than it is wide. The default is 0.55.
    pub height_share: f32,
    /// The share of its speed that is left. The default is 0.5.
    pub speed_share: f32,
    /// While it crouches, its hitbox from before.
    standing: Option<Hitbox>,
}

impl Default for Crouch {
    fn default() -> Self {
        Self::new(0.55, 0.5)
    }
}

impl Crouch {
    /// One that leaves these shares of the height and of the speed.
    pub const fn new(height_share: f32, speed_share: f32) -> Self {
        Self { height_share, speed_share, standing: None }
    }
}

impl Settings for Crouch {
    fn check(&mut self, check: &mut Check) {
        check.amount("`height_share`", &mut self.height_share, Self::default().height_share);
        check.amount("`speed_share`", &mut self.speed_share, Self::default().speed_share);
    }
}

pub(crate) fn crouch(
    mut characters: Query<(Entity, &mut Crouch, &mut Hitbox, &mut CharacterState, &Intent)>,
    poses: TransformHelper,
    hitboxes: HitboxQuery,
) {
    for (entity, mut crouch, mut hitbox, mut state, intent) in &mut characters {
        if intent.crouch != crouch.standing.is_some()
            && state.height > 0.0
            && let Ok(pose) = poses.compute_global_transform(entity).map(Transform::from)
        {
            let has_room =
                |it: &mut Hitbox| hitboxes.fits_hitbox(it, pose, &HitboxFilter::blocking(entity));
            if intent.crouch {
                crouch.standing = Some(hitbox.clone());
                lower(&mut hitbox, crouch.height_share.min(1.0), &pose, state.up);
            } else if let Some(standing) = crouch.standing.take_if(has_room) {
                *hitbox = standing;
            }
        }
        state.is_crouching = crouch.standing.is_some();
        let share = crouch.standing.as_ref().map_or(1.0, |it| hitbox.size().y / it.size().y);
        state.lost_height = state.height * (1.0 - share).max(0.0);
        if state.is_crouching && state.is_grounded {
            state.speed_scale *= crouch.speed_share;
        }
    }
}

fn lower(hitbox: &mut Hitbox, share: f32, pose: &Transform, up: Vec3) {
    let size = hitbox.size();
    hitbox.set_size(size.with_y(size.y * share));
    let own_up = turn(pose.rotation.as_dquat().conjugate(), up) * pose.scale;
    let lost = (size.y - hitbox.size().y).copysign(own_up.y);
    hitbox.set_offset(hitbox.offset() - Vec3::Y * lost / 2.0);
}
