//! Makes `cargo test --doc` play the manual's page on avian, which no other package depends on.

#[cfg(doctest)]
#[doc = include_str!("../../bevy_hitbox/docs/avian.md")]
struct BesideAvian;
