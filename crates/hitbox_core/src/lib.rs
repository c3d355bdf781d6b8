#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

pub mod bounds;
pub mod buffers;
pub mod crowd;
pub mod mover;
pub mod pair;
pub mod path;
pub mod plane;
pub mod shape;
pub mod side;
pub mod spin;
pub mod surface;
pub mod swing;
pub mod threads;
pub mod tolerance;
pub mod up;

pub use hitbox_tree::Bounds;
pub use side::Side;
