//! Solids, one-ways and triggers for `bevy_hitbox`, from the levels that your loader has loaded, and navigation meshes
//! from those.
//!
//! | Feature | Plugin | For |
//! |---|---|---|
//! | `ldtk` | `LdtkHitboxPlugin` | `bevy_ecs_ldtk` |
//! | `tiled` | `TiledHitboxPlugin` | `bevy_ecs_tiled` |
//! | `trenchbroom` | `TrenchBroomHitboxPlugin` | `bevy_trenchbroom` |
//! | `rerecast` | `HitboxNavmeshPlugin` | `bevy_rerecast` |
//!
//! [`bevy_hitbox::manual::maps`] is about LDtk and Tiled, [`bevy_hitbox::manual::trenchbroom`] about TrenchBroom, and
//! [`bevy_hitbox::manual::navigation`] about navigation meshes.
#![forbid(unsafe_code)]

#[cfg(any(feature = "ldtk", feature = "tiled", feature = "trenchbroom"))]
mod failures;
#[cfg(any(feature = "ldtk", feature = "tiled", feature = "trenchbroom"))]
mod headless;
#[cfg(feature = "ldtk")]
mod ldtk;
#[cfg(feature = "rerecast")]
mod navmesh;
#[cfg(any(feature = "ldtk", feature = "tiled"))]
mod tag;
#[cfg(feature = "tiled")]
mod tiled;
#[cfg(feature = "trenchbroom")]
mod trenchbroom;
#[cfg(any(feature = "ldtk", feature = "tiled"))]
mod warnings;

#[cfg(any(feature = "ldtk", feature = "tiled", feature = "trenchbroom"))]
pub use headless::HeadlessMapsPlugin;
#[cfg(feature = "ldtk")]
pub use ldtk::{IntGridValue, LdtkHitboxPlugin};
#[cfg(feature = "rerecast")]
pub use navmesh::HitboxNavmeshPlugin;
#[cfg(any(feature = "ldtk", feature = "tiled"))]
pub use tag::TileTag;
#[cfg(feature = "tiled")]
pub use tiled::{Select, TiledHitboxPlugin};
#[cfg(feature = "trenchbroom")]
pub use trenchbroom::{BrushTrigger, TrenchBroomHitboxPlugin};
