//! The two commonest moves, made with no list of pairs and no search for a way out.
//!
//! Each gives up at anything but the plain case, and [`Mover::move_body`](super::Mover::move_body) then makes the move.

mod boxes;
mod stroll;

pub use stroll::{Edge, MOST_EDGES, Strolled};

use crate::shape::{Outline, Placed};

/// A body of one part.
#[derive(Clone, Copy)]
pub struct Single<'a> {
    /// The part's number.
    pub part: u32,
    /// Its box, at any position.
    pub placed: Placed,
    /// With none, it is that box.
    pub outline: Option<&'a Outline>,
}
