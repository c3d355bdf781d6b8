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

/// How hard a dynamic solid is for others to push. Two share a push in inverse proportion to their
/// weights, and one without this component weighs 1.
///
/// No dynamic solid moves one that weighs `f32::INFINITY`, and two of those only stop each other. A weight
/// that is zero, negative or NaN counts as 1, with a warning.
///
/// ```
/// # use bevy_hitbox::prelude::*;
/// // A player who walks into it gets a quarter as far as they would have.
/// let heavy_crate = (Hitbox::rectangle(16.0, 16.0), Solid::Dynamic, PushWeight(3.0));
/// ```
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_hitbox"]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
pub struct PushWeight(pub f32);

impl Default for PushWeight {
    fn default() -> Self {
        Self(1.0)
    }
}

impl PushWeight {
    /// The weight, unless it is not a valid one.
    pub(crate) fn valid(self) -> Option<f32> {
        (self.0 > 0.0).then_some(self.0)
    }
}
