//! Velocity, and what changes it between hits.

use bevy::{ecs::query::QueryFilter, math::DMat3, prelude::*};
use bevy_hitbox::prelude::*;

use crate::{
    math::{Decay, approach, level, up_of},
    settings::{Check, Settings},
};

/// Moves an entity by so many units a second, in the world.
///
/// On a dynamic solid it brings `Swept`, and each face that is hit takes the part that goes into it. It is relative to what
/// carries the body: leaving a platform adds that one's velocity, and landing takes it off.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_hitbox_motion"]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[require(Transform, MotionState)]
pub struct Velocity(pub Vec3);

/// Acceleration against the body's [`Up`], in units a second, each second. An arc is the same at any frame rate.
///
/// It goes on each body, and a positive value pulls down. The default is 0, so give a value, such as 9.81 in metres.
/// A [`Character`](crate::Character) without one gets one that suits its height.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_hitbox_motion"]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[require(Velocity)]
pub struct Gravity(pub f32);

/// Bounciness: the share of its speed into a face that a body gets back, from 0 to 1. Without this it is 0, or 1 with `Bounce`.
/// Small bounces die out, and the body rests.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_hitbox_motion"]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[require(Velocity)]
pub struct Restitution(pub f32);

/// Deceleration along the ground, in units a second, each second. It is not a coefficient. A body with no [`Gravity`] is seen from above, and is always
/// on the ground.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_hitbox_motion"]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[require(Velocity)]
pub struct Friction(pub f32);

/// Linear damping: the rate at which speed decays, in the air or on the ground. At 1, a second leaves 37% of the speed.
///
/// Bevy 0.19's prelude has a `Drag` too, for picking. To name either as a type, import it by name: `use bevy_hitbox_motion::Drag;`.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_hitbox_motion"]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[require(Velocity)]
pub struct Drag(pub f32);

impl Settings for Velocity {
    fn check(&mut self, check: &mut Check) {
        check.vector("value", &mut self.0, Vec3::ZERO);
    }
}

impl Settings for Gravity {
    fn check(&mut self, check: &mut Check) {
        check.signed("value", &mut self.0, 0.0);
    }
}

macro_rules! amounts {
    ($($type:ty),+) => {$(
        impl Settings for $type {
            fn check(&mut self, check: &mut Check) {
                check.amount("value", &mut self.0, 0.0);
            }
        }
    )+};
}
amounts!(Restitution, Friction, Drag);

/// What the plugin remembers of a body with a [`Velocity`]. Save it and roll it back with that.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_hitbox_motion"]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
pub struct MotionState {
    pub(crate) was_grounded: bool,
    /// The level velocity that the body took from the platform that it last left.
    pub(crate) drift: Vec3,
    /// For this step alone: how much of its gravity acts, and how far it moves beyond its velocity.
    pub(crate) gravity_scale: f32,
    pub(crate) extra: Vec3,
}

impl Default for MotionState {
    fn default() -> Self {
        Self { was_grounded: false, drift: Vec3::ZERO, gravity_scale: 1.0, extra: Vec3::ZERO }
    }
}

/// Gives the bodies that solids stop what is needed to hear of that. Only dynamic solids have `Touching`.
pub(crate) fn equip(
    bodies: Query<
        Entity,
        (
            With<Velocity>,
            Or<(With<Touching>, With<Bounce>)>,
            Or<(Without<MoveHits>, Without<Ground>)>,
        ),
    >,
    mut commands: Commands,
) {
    for entity in &bodies {
        commands.entity(entity).try_insert_if_new((MoveHits::default(), Ground::default()));
    }
}

pub(crate) fn advance<F: QueryFilter>(
    mut bodies: Query<
        (
            Entity,
            (&mut Velocity, &MotionState, Option<&ChildOf>),
            (Option<&Gravity>, Option<&Friction>, Option<&Drag>),
            (Option<&Up>, Option<&Ground>, Has<MaxSlope>),
        ),
        F,
    >,
    mut transforms: Query<(&mut Transform, Option<&ChildOf>)>,
    time: Res<Time>,
) {
    let dt = time.delta_secs();
    for (entity, (mut velocity, state, child_of), (gravity, friction, drag), (up, ground, walks)) in
        &mut bodies
    {
        let up = up_of(up);
        let pull = up * -gravity.map_or(0.0, |it| it.0 * state.gravity_scale);
        let (mut end, mut way) = fly(velocity.0, pull, drag.map_or(0.0, |it| it.0), dt);
        if let Some(&Friction(friction)) = friction {
            // A walker moves as on level ground, whatever the slope.
            let floor =
                ground.and_then(Ground::normal).map(|normal| if walks { up } else { normal });
            if let Some(normal) = gravity.map_or(Some(Vec3::ZERO), |_| floor) {
                (end, way) = brake([velocity.0, end], way, normal, friction, dt);
            }
        }
        velocity.set_if_neq(Velocity(end));

        way += state.extra;
        if let Some(child_of) = child_of {
            way = in_frame_of(child_of.parent(), way, &transforms.as_readonly());
        }
        if way != Vec3::ZERO
            && let Ok((mut transform, _)) = transforms.get_mut(entity)
        {
            transform.translation += way;
        }
    }
}

/// The velocity after a step of free flight, and the distance that is covered in it.
fn fly(velocity: Vec3, pull: Vec3, drag: f32, dt: f32) -> (Vec3, Vec3) {
    if drag == 0.0 {
        return (velocity + pull * dt, (velocity + pull * (dt / 2.0)) * dt);
    }
    let Decay { left, mean, gain } = Decay::new(drag, dt);
    (velocity * left + pull * (mean * dt), (velocity * mean + pull * (gain * dt)) * dt)
}

/// Takes friction off the part of a flight that runs along a floor. A body that it holds does not creep down a slope.
fn brake([start, end]: [Vec3; 2], way: Vec3, normal: Vec3, friction: f32, dt: f32) -> (Vec3, Vec3) {
    let [start_along, end_along] = [start, end].map(|it| level(it, normal));
    let braked = end_along.move_towards(Vec3::ZERO, friction * dt);
    let along = match braked == Vec3::ZERO {
        true => approach(start_along, Vec3::ZERO, friction, dt).1,
        false => level(way, normal) + (braked - end_along) * (dt / 2.0),
    };
    (end - end_along + braked, normal * way.dot(normal) + along)
}

/// A vector of the world, in the space of an entity. It is zero if a scale leaves that space flat.
pub(crate) fn in_frame_of(
    entity: Entity,
    vector: Vec3,
    transforms: &Query<(&Transform, Option<&ChildOf>)>,
) -> Vec3 {
    let (mut to_world, mut next) = (DMat3::IDENTITY, Some(entity));
    while let Some((transform, child_of)) = next.and_then(|it| transforms.get(it).ok()) {
        let scale = DMat3::from_diagonal(transform.scale.as_dvec3());
        to_world = DMat3::from_quat(transform.rotation.as_dquat()) * scale * to_world;
        next = child_of.map(ChildOf::parent).filter(|&parent| parent != entity);
    }
    if to_world.determinant() == 0.0 {
        return Vec3::ZERO;
    }
    (to_world.inverse() * vector.as_dvec3()).as_vec3()
}
