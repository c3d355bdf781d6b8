//! The obstacles round one move.
//!
//! A move asks about each of them several times. So a pair of shapes is built once, and keeps a plane that separates
//! the two. Whatever is in front of that plane needs no closer look.

use std::cell::Cell;

use glam::DVec3;

use super::level::Obstacle;
use crate::{
    pair::{Pair, Pairing},
    plane::Plane,
};

/// With more than this many obstacles around a move, a search is quicker than a list.
pub const MOST_GATHERED: usize = 48;

/// A list that is kept from one move to the next, to save allocating.
#[derive(Default)]
pub struct Gathered {
    pub(super) obstacles: Vec<Obstacle>,
    pub(super) pairings: Vec<Prepared>,
}

pub(super) struct Prepared {
    pub(super) pairing: Pairing,
    pub(super) separator: Cell<Option<Plane>>,
}

impl Prepared {
    /// Whether the body is sure to stay out of the solid on its way from a position to where `pair` has it.
    #[inline]
    pub(super) fn is_plainly_clear(&self, from: DVec3, pair: &Pair) -> bool {
        let known = self.separator.get().filter(|plane| plane.holds(from));
        let plane = known.unwrap_or_else(|| pair.plane(pair.moved_to(from).penetration().normal));
        self.separator.set(Some(plane));
        plane.holds(from) && plane.holds(pair.position())
    }
}
