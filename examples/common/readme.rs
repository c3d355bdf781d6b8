//! Makes `cargo test` compile the README's first game.

#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
struct Readme;
