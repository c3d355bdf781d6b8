//! Solids, one-ways and triggers for `bevy_hitbox`, from the maps that your loader has loaded.
//!
//! | Feature | Plugin | Loader |
//! |---|---|---|
//! | `ldtk` | `LdtkHitboxPlugin` | `bevy_ecs_ldtk` |
//! | `tiled` | `TiledHitboxPlugin` | `bevy_ecs_tiled` |
//!
//! [`bevy_hitbox::manual::maps`] says what becomes of each kind of layer and shape.
#![forbid(unsafe_code)]

#[cfg(any(feature = "ldtk", feature = "tiled"))]
mod headless;
#[cfg(feature = "ldtk")]
mod ldtk;
#[cfg(feature = "tiled")]
mod tiled;
#[cfg(any(feature = "ldtk", feature = "tiled"))]
mod warnings;

#[cfg(any(feature = "ldtk", feature = "tiled"))]
pub use headless::HeadlessMapsPlugin;
#[cfg(feature = "ldtk")]
pub use ldtk::{IntGridValue, LdtkHitboxPlugin};
#[cfg(feature = "tiled")]
pub use tiled::{Select, TileTag, TiledHitboxPlugin};
