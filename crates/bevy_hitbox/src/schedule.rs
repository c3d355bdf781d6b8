//! The system sets of a step.

mod animation;

use bevy::prelude::*;

pub(crate) use animation::AfterAnimation;

/// The stages of a step, which a game can order its systems by. In the plugin's schedule, move things
/// before `ReadTransforms` and read results after `Report`.
///
/// In `PostUpdate` the step runs after Bevy's `AnimationSystems`, unless the game orders it before them.
///
/// They run in the order in which they are listed, and [`CollisionDiagnosticsPlugin`] times each.
///
/// [`CollisionDiagnosticsPlugin`]: crate::CollisionDiagnosticsPlugin
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum CollisionSystems {
    /// Brings the trees up to date with the entities.
    ReadTransforms,
    /// Follows paths, pushes dynamic solids out, and writes their transforms.
    Resolve,
    /// Finds the pairs whose boxes touch, among those in which something changed.
    BroadPhase,
    /// Decides which of those are contacts, which block, and what paths cross. A shot that has made its last hit
    /// is put back to there.
    NarrowPhase,
    /// Updates [`Collisions`](crate::Collisions) and [`Touching`](crate::Touching), and sends the
    /// events.
    Report,
}

/// The step's own systems within `ReadTransforms` and `Report`, for others of ours to go round.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum StepSystems {
    /// The hitboxes that follow sprites.
    #[cfg(any(feature = "frames", feature = "mesh", feature = "sprite"))]
    Art,
    Sync,
    Events,
}
