use bevy::prelude::*;
use bevy_hitbox::{Part, prelude::*};

use crate::{
    Activity, Character,
    character::walk::Steered,
    settings::{Check, Settings},
};

/// At the surface, a swimmer's middle is no further above it than this share of its height.
const SURFACE: f32 = 0.2;

/// Lets a character swim while its middle is in [`Water`]. It goes any way, floats up when it is left alone, and can jump at the
/// surface.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_hitbox_motion"]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[require(Character)]
pub struct Swim {
    /// How fast it swims. The default is 0.6 of its top speed.
    pub speed: Option<f32>,
    /// The share of that at which it floats up. It sinks if this is negative. The default is 0.3.
    pub buoyancy: f32,
    /// The seconds that it takes to reach its speed, or to lose as much. The default is 0.12.
    pub acceleration_time: f32,
}

impl Default for Swim {
    fn default() -> Self {
        Self { speed: None, buoyancy: 0.3, acceleration_time: 0.12 }
    }
}

impl Settings for Swim {
    fn check(&mut self, check: &mut Check) {
        check.scaled("`speed`", &mut self.speed);
        check.signed("`buoyancy`", &mut self.buoyancy, Self::default().buoyancy);
        check.amount(
            "`acceleration_time`",
            &mut self.acceleration_time,
            Self::default().acceleration_time,
        );
    }
}

/// Something to [`Swim`] in. Put `Water::default()` on a hitbox that is not solid, or [`Water::tiles`] on a grid.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_hitbox_motion"]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
pub struct Water {
    tag: Option<u16>,
}

impl Water {
    /// For a grid: its cells that have this tag.
    pub const fn tiles(tag: u16) -> Self {
        Self { tag: Some(tag) }
    }
}

pub(crate) fn swim(
    mut characters: Query<(Steered, &Swim)>,
    waters: Query<&Water>,
    (collisions, hitboxes, trees): (Collisions, HitboxQuery, Res<HitboxTrees>),
    time: Res<Time>,
) {
    let is_water = |entity, part: Part| {
        waters.get(entity).is_ok_and(|it| it.tag.is_none() || it.tag == part.tag())
    };
    let is_wet = |point: Vec3| {
        hitboxes
            .parts_at_point(point, &HitboxFilter::all())
            .into_iter()
            .any(|(entity, part)| is_water(entity, part))
    };
    for (mut body, swim) in &mut characters {
        let state = *body.state;
        let touches = collisions.of(body.entity).any(|it| is_water(it.other, it.other_part));
        let Some(bounds) = trees.bounds(body.entity).filter(|_| touches && !state.is_jumping)
        else {
            continue;
        };
        let middle = if state.is_2d { bounds.center().with_z(0.0) } else { bounds.center() };
        let is_under = is_wet(middle);
        let is_afloat = || {
            state.activity == Activity::Swimming
                && is_wet(middle - state.up * (SURFACE * state.height))
        };
        if !is_under && !is_afloat() {
            continue;
        }
        if !is_under && state.press_time.is_some() {
            body.state.floor_time = Some(body.character.coyote_time);
            continue;
        }
        if !body.state.take_over(Activity::Swimming) {
            continue;
        }
        let rise = if state.rise == 0.0 { swim.buoyancy } else { state.rise };
        let rise = if is_under { rise } else { rise.min(0.0) };
        let rise = if body.character.is_top_down { 0.0 } else { rise };
        if !is_under && body.rising_speed() > 0.0 {
            body.set_rising_speed(0.0);
        }
        let speed = swim.speed.unwrap_or(0.6 * body.speed());
        let target = (state.run + state.up * rise).clamp_length_max(1.0) * speed;
        let acceleration = speed.max(state.height) / swim.acceleration_time;
        body.accelerate(body.velocity.0, target, acceleration, time.delta_secs());
        body.state.facing = state.run.normalize_or(state.facing);
        body.motion.drift = Vec3::ZERO;
    }
}
