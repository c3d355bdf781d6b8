//! The obstacles round one move.
//!
//! A move asks about each of them several times. So a pair of shapes is built once, and keeps a plane that separates
//! the two. Whatever is in front of that plane needs no closer look.

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
};

use glam::DVec3;

use super::level::Obstacle;
use crate::{
    pair::Pairing,
    plane::Plane,
    shape::{BodyId, Placed},
};

/// With more than this many obstacles around a move, a search is quicker than a list.
pub const MOST_GATHERED: usize = 48;

/// A move keeps no more pairings than this, each of a few kilobytes.
const MOST_KEPT: usize = 256;

/// The pairings [worth keeping](Pairing::is_worth_keeping) with obstacles that were not gathered.
#[derive(Default)]
pub(super) struct Kept(RefCell<Vec<([BodyId; 2], Rc<Pairing>)>>);

impl Kept {
    pub(super) fn get(&self, obstacle: &Obstacle) -> Option<Rc<Pairing>> {
        self.0.borrow().iter().find(|it| it.0 == obstacle.ids()).map(|it| it.1.clone())
    }

    pub(super) fn add(&self, obstacle: &Obstacle, pairing: Pairing) -> Rc<Pairing> {
        let (mut all, pairing) = (self.0.borrow_mut(), Rc::new(pairing));
        if all.len() < MOST_KEPT {
            all.push((obstacle.ids(), pairing.clone()));
        }
        pairing
    }
}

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
