use bevy::prelude::*;

/// The entity's move since the last step is a path, not a jump.
///
/// A swept hitbox reports all that its path crosses, in order. A swept dynamic solid also stops at
/// the first solid on its path that cannot give way, and slides with the rest of the move. One that can
/// give way is pushed by the face that was met.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_hitbox"]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
pub struct Swept;

/// The entity's latest move is a jump, and so are those of its descendants. The next step removes
/// this marker.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_hitbox"]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[component(storage = "SparseSet")]
pub struct Teleport;

/// Lets a dynamic solid that stands on something walk up a ledge of at most this height, if there
/// is room on top. It does so when it is pushed, too.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, PartialEq)]
#[type_path = "bevy_hitbox"]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[require(Swept)]
pub struct StepUp(pub f32);

/// Moves a rising dynamic solid sideways round a corner that it clips by at most this width, so
/// that the jump goes on. It is never moved against its own sideways motion.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, PartialEq)]
#[type_path = "bevy_hitbox"]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[require(Swept)]
pub struct CornerNudge(pub f32);

/// Moves a dynamic solid round a corner that it clips by at most this much, in any direction: into a corridor
/// seen from above, or over a lip in a dash.
///
/// It is moved against its own motion only if it heads into the face at least twice as fast as along it. With
/// [`MaxSlope`](crate::MaxSlope) it is never moved off a floor, so a body that falls wants that too.
/// [`CornerNudge`] is the same help for jumps alone.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, PartialEq)]
#[type_path = "bevy_hitbox"]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[require(Swept)]
pub struct CornerForgiveness(pub f32);
