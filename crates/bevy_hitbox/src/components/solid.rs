use bevy::{
    ecs::{lifecycle::HookContext, world::DeferredWorld},
    prelude::*,
};

use crate::Touching;

/// Makes the entity's [`Hitbox`](crate::Hitbox) block, and makes the entity the owner of the
/// hitboxes below it.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Hash, Reflect)]
#[reflect(Component, Clone, Debug, PartialEq)]
#[type_path = "bevy_hitbox"]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[component(on_insert = add_touching)]
pub enum Solid {
    /// Level geometry. Moving it is correct, only slower.
    Static,
    /// Moved by the game. It pushes what is in its path, and is never pushed.
    Kinematic,
    /// Moved by the game, and pushed out of other solids. It gets a [`Touching`].
    Dynamic,
}

/// A required component would put `Touching` on every tile too.
fn add_touching(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    if world.get(entity) == Some(&Solid::Dynamic) {
        world.commands().entity(entity).try_insert_if_new(Touching::default());
    }
}

/// Two dynamic solids that both have this marker push each other only along x, so that one fighter
/// never stands on the other's head.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_hitbox"]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
pub struct PushSideways;
