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
    /// The share of a body's way, from a position to where it is, for which it is sure to stay out of the solid. There is none if
    /// it does so all the way.
    #[inline]
    pub(super) fn clear_until(&self, from: DVec3, body: &Placed) -> Option<f64> {
        let plane = match self.separator.get().filter(|plane| plane.holds(from)) {
            Some(plane) => plane,
            None => {
                let plane = self.pairing.any_separator(body, from);
                self.separator.set(Some(plane));
                if !plane.holds(from) {
                    return Some(0.0);
                }
                plane
            }
        };
        let [start, end] = [from, body.position.into()].map(|it| plane.depth(it));
        (!plane.holds(body.position.into())).then(|| start.min(0.0) / (start.min(0.0) - end))
    }
}
