use bevy::prelude::*;

use crate::Side;

/// Makes a static or kinematic solid block only what comes from one side. By default that is above.
///
/// A body that passes through it is reported like any overlap, with `blocks` false. An [`Up`](crate::Up) on the entity turns
/// the side.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_hitbox"]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
pub struct OneWay(pub Side);

/// A dynamic solid passes through every [`OneWay`] while it has this marker.
///
/// One step of falling is enough to drop through a platform: once the body is in it, it no longer
/// comes from above.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_hitbox"]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[component(storage = "SparseSet")]
pub struct DropThrough;

/// Makes a kinematic or dynamic solid carry the dynamic solids that stand on it, and those that stand on
/// them. A dynamic one carries them as far as it really went, after walls and pushes.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_hitbox"]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
pub struct MovingPlatform;

/// Makes a static or kinematic solid, or a grid, move the dynamic solids that stand on it this far in the world, in each
/// timestep of `Time<Fixed>`. They are carried as on a [`MovingPlatform`].
///
/// A step of another length scales the distance. In an app with no clock, it is for each step.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_hitbox"]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
pub struct Conveyor(pub Vec3);

/// Makes a hitbox that is not solid report only what enters it from one side: spikes that are safe to walk
/// through, or a finish line. By default that side is above.
///
/// What enters by another side has no contact with it until it has left. A slanted or round surface counts if it
/// looks that way at all and the move goes against that side, so a walker passes through pointed spikes. Of a
/// hitbox that is neither solid nor `Swept` no move is known, and its shortest way out decides. Queries see it
/// from all sides.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_hitbox"]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
pub struct OneWayTrigger(pub Side);
