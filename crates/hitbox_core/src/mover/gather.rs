//! The obstacles round one move.
//!
//! A move asks about each of them several times. So a pair of shapes is built once, and keeps a plane that separates
//! the two. Whatever is in front of that plane needs no closer look.

use std::cell::Cell;

use glam::DVec3;

use super::level::Obstacle;
use crate::{pair::Pairing, plane::Plane, shape::Placed};

/// With more than this many obstacles around a move, a search is quicker than a list.
pub const MOST_GATHERED: usize = 48;

/// A list that is kept from one move to the next, to save allocating.
#[derive(Default)]
pub struct Gathered {
    pub(super) obstacles: Vec<Obstacle>,
    /// Those beyond the ones in use are left over from earlier moves.
    pub(super) pairings: Vec<Prepared>,
}

#[derive(Default)]
pub(super) struct Prepared {
    pub(super) pairing: Pairing,
    pub(super) separator: Cell<Option<Plane>>,
}

impl Prepared {
    /// Whether a body is sure to stay out of the solid on its way from a position to where it is.
    #[inline]
    pub(super) fn is_plainly_clear(&self, from: DVec3, body: &Placed) -> bool {
        if let Some(plane) = self.separator.get().filter(|plane| plane.holds(from)) {
            return plane.holds(body.position.into());
        }
        let plane = self.pairing.at(body).moved_to(from).any_separator();
        self.separator.set(Some(plane));
        plane.holds(from) && plane.holds(body.position.into())
    }
}
