//! What happened to a body, for sounds and dust.

use bevy::{ecs::system::SystemParam, prelude::*};

/// A body with [`Gravity`](crate::Gravity) has come down on a floor, or was spawned on one. Observe it, or read it as a message.
#[derive(EntityEvent, Message, Clone, Copy, Debug, PartialEq, Reflect)]
#[type_path = "bevy_hitbox_motion"]
#[non_exhaustive]
pub struct LandEvent {
    /// The body.
    pub entity: Entity,
    /// The solid that it is on.
    pub floor: Entity,
    /// How fast it was falling, relative to the floor, in units a second.
    pub speed: f32,
}

/// A character has jumped. Observe it, or read it as a message.
#[derive(EntityEvent, Message, Clone, Copy, Debug, PartialEq, Reflect)]
#[type_path = "bevy_hitbox_motion"]
#[non_exhaustive]
pub struct JumpEvent {
    /// The character.
    pub entity: Entity,
    /// What it jumped from.
    pub kind: JumpKind,
}

/// What a character jumped from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Reflect)]
#[type_path = "bevy_hitbox_motion"]
#[non_exhaustive]
pub enum JumpKind {
    /// A floor, a ladder, a ledge or the surface of water.
    Ground,
    /// A wall, by [`WallJump`](crate::WallJump).
    Wall,
    /// Nothing, by [`AirJumps`](crate::AirJumps).
    Air,
}

/// Sends an event both to observers and as a message.
#[derive(SystemParam)]
pub(crate) struct Announcer<'w, 's, E: Message> {
    messages: MessageWriter<'w, E>,
    commands: Commands<'w, 's>,
}

impl<E: Message + Copy + for<'a> Event<Trigger<'a>: Default>> Announcer<'_, '_, E> {
    pub(crate) fn send(&mut self, event: E) {
        self.messages.write(event);
        self.commands.trigger(event);
    }
}
