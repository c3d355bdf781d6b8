//! Arithmetic that gives the same bits on every platform, and the same motion for any length of step.

use bevy::{math::DQuat, prelude::*};
use bevy_hitbox::Up;

/// The direction of an entity's [`Up`], which is +y if it has none that is finite.
pub(crate) fn up_of(up: Option<&Up>) -> Vec3 {
    up.map(|up| *up.0).filter(|up| up.is_finite()).unwrap_or(Vec3::Y)
}

/// A vector without its part along up.
pub(crate) fn level(vector: Vec3, up: Vec3) -> Vec3 {
    vector - up * vector.dot(up)
}

/// `Quat * Vec3` rounds differently with and without SIMD.
pub(crate) fn turn(rotation: DQuat, vector: Vec3) -> Vec3 {
    (rotation * vector.as_dvec3()).as_vec3()
}

/// What a rate of decay does over one step.
pub(crate) struct Decay {
    /// The share of a speed that is left.
    pub(crate) left: f32,
    /// The mean of that share over the step.
    pub(crate) mean: f32,
    /// The distance that a steady acceleration adds, as a share of acceleration times step squared. It is 1/2 with no decay.
    pub(crate) gain: f32,
}

impl Decay {
    /// These come from the exponential's series, because a platform's own exponential can differ in its last bits.
    pub(crate) fn new(rate: f32, seconds: f32) -> Self {
        let x = (rate * seconds).min(1e6);
        let rest = 1.0 + x * (0.5 + x * (1.0 / 6.0 + x / 24.0));
        let left = 1.0 / (1.0 + x * rest);
        let gain = 0.5 + x * (1.0 / 3.0 + x * (0.125 + x / 24.0));
        Self { left, mean: rest * left, gain: gain * left }
    }
}

/// A velocity that accelerates towards a target for a step, and the distance that it covers meanwhile.
pub(crate) fn approach(velocity: Vec3, target: Vec3, acceleration: f32, dt: f32) -> (Vec3, Vec3) {
    let gap = velocity.distance(target);
    if gap == 0.0 {
        (target, target * dt)
    } else if gap <= acceleration * dt {
        (target, target * dt + (velocity - target) * (gap / acceleration / 2.0))
    } else {
        let end = velocity + (target - velocity) * (acceleration * dt / gap);
        (end, (velocity + end) * (dt / 2.0))
    }
}
