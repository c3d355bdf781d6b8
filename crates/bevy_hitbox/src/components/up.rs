use bevy::prelude::*;

/// Which way is up for a dynamic solid, in the world. Without it, that is +y.
///
/// Floors, steps, snapping, nudges, carrying, [`Ground`](crate::Ground) and [`Touching`](crate::Touching) follow it. It may
/// change in every step. It does not turn the hitbox, so turn the `Transform` of a
/// [`rotating`](crate::Hitbox::rotating) one too.
///
/// On a [`OneWay`](crate::OneWay) or a [`OneWayTrigger`](crate::OneWayTrigger), it turns the side that blocks.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_hitbox::prelude::*;
/// /// The planet is at the origin.
/// fn stand_on_planet(mut walkers: Query<(&mut Up, &mut Transform)>) {
///     for (mut up, mut transform) in &mut walkers {
///         up.0 = Dir3::new(transform.translation).unwrap_or(up.0);
///         transform.rotation = Quat::from_rotation_arc(*transform.up(), *up.0) * transform.rotation;
///     }
/// }
/// ```
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_hitbox"]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
pub struct Up(pub Dir3);

impl Default for Up {
    fn default() -> Self {
        Self(Dir3::Y)
    }
}

impl Up {
    /// The shortest rotation that takes +y to this up. For an up of -y, it is a half turn about z. [`Touching`](crate::Touching) and
    /// [`OneWay`](crate::OneWay) name their sides as they were before that turn.
    pub fn rotation(self) -> Quat {
        let turn = self.exact(false).unwrap_or_default().turn();
        bevy::math::DQuat::from_mat3(&turn).as_quat()
    }

    /// There is none if it is not finite, or if it has no part in the plane of a 2D hitbox.
    pub(crate) fn exact(self, is_2d: bool) -> Option<hitbox_core::up::Up> {
        // A quarter turn is not exact in `f32`, and would leave it a few ulps off its axis.
        let is_rounding = self.0.abs().cmplt(Vec3::splat(4.0 * f32::EPSILON));
        let vector =
            Vec3::select(is_rounding | BVec3::new(false, false, is_2d), Vec3::ZERO, *self.0);
        (vector.is_finite() && vector != Vec3::ZERO).then(|| hitbox_core::up::Up::new(vector))
    }
}
