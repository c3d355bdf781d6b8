use bevy::prelude::*;
use bevy_hitbox::prelude::*;

use super::MEANT;
use crate::{Character, CharacterState, Climb};

/// Lets a character drop through one-ways while its heading is down. The plugin then adds and removes its `DropThrough`.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_hitbox_motion"]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[require(Character)]
pub struct DropDown;

pub(crate) fn drop_down(
    characters: Query<
        (Entity, &CharacterState, Has<DropDown>, Has<DropThrough>),
        Or<(With<DropDown>, With<Climb>)>,
    >,
    mut commands: Commands,
) {
    for (entity, state, is_able, is_dropping) in &characters {
        let drops = state.drops || is_able && state.is_free() && state.rise <= -MEANT;
        if drops && !is_dropping {
            commands.entity(entity).try_insert(DropThrough);
        } else if is_dropping && !drops {
            commands.entity(entity).try_remove::<DropThrough>();
        }
    }
}
