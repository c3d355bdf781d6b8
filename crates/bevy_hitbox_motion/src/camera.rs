//! Cameras that follow a character.

use bevy::prelude::*;
use bevy_hitbox::prelude::*;

use crate::{
    CharacterState,
    math::Decay,
    settings::{Check, Settings},
    velocity::in_frame_of,
};

/// How quickly a boom that a wall has shortened grows back, as a rate of decay. It is halfway after 0.12 s.
const LENGTHENING: f32 = 6.0;

/// A first-person camera's place, in the character's space. Put it on a child of the character. The plugin sets that child's
/// translation, so that it glides over stairs and sinks in a crouch.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_hitbox_motion"]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[require(Transform)]
pub struct Eye(pub Vec3);

impl Settings for Eye {
    fn check(&mut self, check: &mut Check) {
        check.vector("value", &mut self.0, Vec3::ZERO);
    }
}

pub(crate) fn place_eyes(
    eyes: Query<(Entity, &Eye, &ChildOf)>,
    characters: Query<&CharacterState>,
    mut transforms: Query<(&mut Transform, Option<&ChildOf>)>,
) {
    for (entity, eye, child_of) in &eyes {
        let Ok(state) = characters.get(child_of.parent()) else { continue };
        let lag =
            in_frame_of(child_of.parent(), state.up * state.eye_lag(), &transforms.as_readonly());
        if let Ok((transform, _)) = transforms.get_mut(entity) {
            transform.map_unchanged(|it| &mut it.translation).set_if_neq(eye.0 + lag);
        }
    }
}

/// Keeps a camera that has no parent behind a target, and in front of any solid that would hide that. You turn the camera, and
/// this places it once a frame. It glides over stairs if the target is a character.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, PartialEq)]
#[type_path = "bevy_hitbox_motion"]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[require(Transform)]
pub struct CameraBoom {
    /// What the camera follows. If that is a dynamic solid, the camera is blocked by what blocks it, and otherwise by all other solids.
    #[entities]
    pub target: Entity,
    /// The point that the camera looks at, in the target's space.
    pub pivot: Vec3,
    /// How far back from there it is, if nothing is in the way.
    pub length: f32,
    /// How far it stays from solids. The default is a thirtieth of the length.
    pub radius: Option<f32>,
    /// How much shorter it is now.
    shortfall: f32,
}

impl CameraBoom {
    /// One of this length, from the target's origin.
    pub const fn new(target: Entity, length: f32) -> Self {
        Self { target, pivot: Vec3::ZERO, length, radius: None, shortfall: 0.0 }
    }

    /// Sets the point that it looks at.
    #[must_use]
    pub const fn with_pivot(self, pivot: Vec3) -> Self {
        Self { pivot, ..self }
    }

    /// Sets how far the camera stays from solids.
    #[must_use]
    pub const fn with_radius(self, radius: f32) -> Self {
        Self { radius: Some(radius), ..self }
    }
}

impl Settings for CameraBoom {
    fn check(&mut self, check: &mut Check) {
        check.vector("`pivot`", &mut self.pivot, Vec3::ZERO);
        check.amount("`length`", &mut self.length, 0.0);
        check.scaled("`radius`", &mut self.radius);
    }
}

pub(crate) fn swing_booms(
    mut booms: Query<(Entity, &mut CameraBoom)>,
    mut transforms: ParamSet<(TransformHelper, Query<&mut Transform>)>,
    characters: Query<&CharacterState>,
    solids: Query<&Solid>,
    hitboxes: HitboxQuery,
    time: Res<Time>,
) {
    for (camera, mut boom) in &mut booms {
        let Ok(target) = transforms.p0().compute_global_transform(boom.target) else { continue };
        let mut poses = transforms.p1();
        let Ok(mut pose) = poses.get_mut(camera) else { continue };
        let lag = characters.get(boom.target).map_or(Vec3::ZERO, |it| it.up * it.eye_lag());
        let (pivot, back) = (target.transform_point(boom.pivot) + lag, *pose.back());

        let lens = Hitbox::sphere(boom.radius.unwrap_or(boom.length / 30.0));
        let walls = match solids.get(boom.target) {
            Ok(Solid::Dynamic) => HitboxFilter::blocking(boom.target),
            _ => HitboxFilter::solids().excluding([boom.target]),
        };
        let hit = hitboxes.cast_hitbox(
            &lens,
            Transform::from_translation(pivot),
            back,
            boom.length,
            &walls.skipping_what_it_leaves(),
        );
        // It comes in at once, so that no wall is ever in front of it, and goes out gently.
        let eased = boom.shortfall * Decay::new(LENGTHENING, time.delta_secs()).left;
        boom.shortfall =
            hit.map_or(0.0, |hit| boom.length - hit.distance).max(eased).min(boom.length);
        pose.translation = pivot + back * (boom.length - boom.shortfall);
    }
}
