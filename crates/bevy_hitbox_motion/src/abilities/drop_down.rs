use bevy::prelude::*;
use bevy_hitbox::prelude::*;

use super::MEANT;
use crate::{Character, CharacterState, Climb};

/// Lets a character drop through one-ways while its heading is down, by giving it a `DropThrough` for that time.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_hitbox_motion"]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[require(Character)]
pub struct DropDown;

pub(crate) fn drop_down(
    mut characters: Query<
        (Entity, &mut CharacterState, Has<DropDown>, Has<DropThrough>),
        Or<(With<DropDown>, With<Climb>)>,
    >,
    mut commands: Commands,
) {
    for (entity, mut state, is_able, is_dropping) in &mut characters {
        let drops = state.drops || is_able && state.is_free() && state.rise <= -MEANT;
        if drops && !is_dropping {
            commands.entity(entity).try_insert(DropThrough);
            state.was_given_drop = true;
        } else if !drops && state.was_given_drop {
            commands.entity(entity).try_remove::<DropThrough>();
            state.was_given_drop = false;
        }
    }
}
