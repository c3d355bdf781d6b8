//! Hitboxes from a game's assets. These modules only write `Hitbox` components, before the step.

#[cfg(feature = "mesh")]
pub(crate) mod meshes;
#[cfg(any(feature = "frames", feature = "sprite"))]
pub(crate) mod sprites;
