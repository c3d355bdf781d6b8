use bevy::prelude::*;
use bevy_hitbox::{Contact, prelude::*};

use super::MEANT;
use crate::{
    Activity, Character,
    character::{grip::Grip, walk::Steered},
    settings::{Check, Settings},
};

/// Lets a character climb a [`Ladder`], or the cells of a grid that are `Tile::LADDER`. It takes hold when its heading is up or
/// down, and can jump off.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_hitbox_motion"]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[require(Character)]
pub struct Climb {
    /// How fast it climbs. The default is half its top speed.
    pub speed: Option<f32>,
    #[entities]
    grip: Option<Grip>,
}

impl Climb {
    /// One of this speed.
    pub const fn new(speed: f32) -> Self {
        Self { speed: Some(speed), grip: None }
    }
}

/// Makes a hitbox that is not solid something to [`Climb`].
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_hitbox_motion"]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
pub struct Ladder;

impl Settings for Climb {
    fn check(&mut self, check: &mut Check) {
        check.scaled("`speed`", &mut self.speed);
    }
}

pub(crate) fn climb(
    mut characters: Query<(Steered, &mut Climb, &Ground)>,
    ladders: Query<(Has<Ladder>, Option<&TileGrid>)>,
    collisions: Collisions,
    poses: TransformHelper,
    time: Res<Time>,
) {
    let is_ladder = |contact: &Contact| {
        ladders.get(contact.other).is_ok_and(|(is_ladder, grid)| {
            let tile = grid.zip(contact.other_part.cell()).and_then(|(grid, cell)| grid.get(cell));
            is_ladder || tile.is_some_and(Tile::is_ladder)
        })
    };
    for (mut body, mut climb, ground) in &mut characters {
        let (state, entity) = (*body.state, body.entity);
        let is_asked = state.rise.abs() >= MEANT && !state.is_jumping;
        if !is_asked && climb.grip.is_none() {
            continue;
        }
        // A contact that blocks is that of standing on top.
        let touching =
            |blocks| collisions.of(entity).find(|it| it.blocks == blocks && is_ladder(it));
        let goes_down = state.rise <= -MEANT && state.is_free();
        let top = touching(true).filter(|_| goes_down);
        let is_at_foot = state.is_grounded && state.rise < MEANT && top.is_none();
        let jumps = climb.grip.is_some() && state.press_time.is_some();

        let ladder = touching(false).or(top).filter(|_| !is_at_foot && !jumps);
        let position = poses.compute_global_transform(entity).map(|it| it.translation());
        let (Some(ladder), Ok(position), true) = (ladder, position, state.is_free()) else {
            if let Some(grip) = climb.grip.take() {
                grip.release(&mut body);
                body.state.floor_time = Some(body.character.coyote_time);
            }
            continue;
        };
        let carried =
            climb.grip.as_mut().and_then(|it| it.follow(position, &poses, time.delta_secs()));
        if carried.is_none() {
            climb.grip = Grip::new(ladder.other, &poses);
        }
        body.state.take_over(Activity::Climbing);
        // It passes the ladder's top, and no other floor.
        body.state.drops = top.is_some();
        body.motion.drift = Vec3::ZERO;
        body.motion.extra +=
            carried.filter(|_| !ground.is_grounded()).map_or(Vec3::ZERO, |it| it.0);
        body.velocity.0 =
            (state.run + state.up * state.rise) * climb.speed.unwrap_or(body.speed() / 2.0);
    }
}
