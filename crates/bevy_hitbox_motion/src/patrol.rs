use bevy::prelude::*;
use bevy_hitbox::prelude::*;

use crate::{
    Character, CharacterState, Intent, Velocity,
    math::level,
    settings::{Check, Settings},
};

/// Walks a character to and fro. It turns at walls and at ledges, and not at slopes or at stairs that it can take.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_hitbox_motion"]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[require(Character)]
pub struct Patrol {
    /// The way that it is going, as in an [`Intent`]. It is reversed at each turn.
    pub heading: Vec3,
    /// Whether it turns at ledges, or walks off them. By default it turns.
    pub turns_at_ledges: bool,
}

impl Patrol {
    /// One that starts this way. At a length of 1 it goes at the character's top speed.
    pub const fn new(heading: Vec3) -> Self {
        Self { heading, turns_at_ledges: true }
    }
}

impl Default for Patrol {
    /// It starts towards +x, at a third of the top speed.
    fn default() -> Self {
        Self::new(Vec3::X / 3.0)
    }
}

impl Settings for Patrol {
    fn check(&mut self, check: &mut Check) {
        check.vector("`heading`", &mut self.heading, Self::default().heading);
    }
}

pub(crate) fn patrol(
    mut patrols: Query<(
        (Entity, &mut Patrol, &mut Intent, &CharacterState),
        (&Character, &Velocity),
        (&Ground, &MoveHits, Option<(&MaxSlope, &FloorSnap)>),
    )>,
    hitboxes: HitboxQuery,
    trees: Res<HitboxTrees>,
    time: Res<Time>,
) {
    for ((entity, mut patrol, mut intent, state), (character, velocity), (ground, hits, walking)) in
        &mut patrols
    {
        // On a planet, it goes on along the ground.
        let way = level(patrol.heading, state.up).normalize_or_zero();
        let is_at_wall = hits
            .iter()
            .any(|hit| (!hit.is_floor || walking.is_none()) && hit.normal.dot(way) < -0.5);
        let is_at_ledge = || {
            let ((slope, snap), here, up) = (walking?, ground.normal()?, Dir3::new(state.up).ok()?);
            let middle = trees.bounds(entity)?.center();
            // It turns in time to stop with all of itself on the floor.
            let ahead = velocity.0.dot(way).max(0.0)
                * (time.delta_secs() + character.ground_acceleration_time / 2.0);
            // The floor ahead may be lower by as much as its slope, or that of the floor here, explains.
            let most = |normal: Vec3| {
                snap.0 + (state.width + ahead) * level(normal, *up).length() / normal.dot(*up)
            };
            let (start, solids) =
                (middle + way * (state.width / 2.0 + ahead), HitboxFilter::blocking(entity));
            let goes_on = hitboxes
                .ray(start, -up, 2.0 * (state.height + state.width), &solids)
                .is_some_and(|hit| {
                    let drop = hit.distance - state.height / 2.0;
                    drop <= most(here)
                        || hit.normal.is_some_and(|it| slope.admits(it, up) && drop <= most(it))
                });
            Some(!goes_on && !hitboxes.ray_any(middle, way, state.width / 2.0 + ahead, &solids))
        };
        let turns = is_at_wall || patrol.turns_at_ledges && is_at_ledge() == Some(true);
        if way != Vec3::ZERO {
            patrol.heading = way * patrol.heading.length() * if turns { -1.0 } else { 1.0 };
        }
        intent.heading = patrol.heading;
    }
}
