//! The system sets of a step.

mod animation;

use bevy::prelude::*;

pub(crate) use animation::AfterAnimation;

/// The points in a step that a game can order its systems by. In the plugin's schedule, move things
/// before `ReadTransforms` and read results after `Report`.
///
/// In `PostUpdate` the step runs after Bevy's `AnimationSystems`, unless the game orders it before them.
///
/// They also name the kinds of work that [`CollisionDiagnosticsPlugin`] times. All that lies between
/// reading and reporting is run in `Resolve`.
///
/// [`CollisionDiagnosticsPlugin`]: crate::CollisionDiagnosticsPlugin
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum CollisionSystems {
    /// Brings the trees up to date with the entities.
    ReadTransforms,
    /// Finds the pairs whose boxes touch, among those in which something changed.
    BroadPhase,
    /// Decides which of those are contacts, which block, and what paths cross.
    NarrowPhase,
    /// Follows paths, pushes dynamic solids out, and writes their transforms.
    Resolve,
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
