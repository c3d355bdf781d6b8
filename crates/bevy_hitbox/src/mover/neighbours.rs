//! The obstacles round one move, with what the mover has learnt of each.
//!
//! A move asks about each of them several times. So a pair of shapes is built once, and keeps a plane that
//! parts the two. Whatever is in front of that needs no closer look.

use std::cell::{Cell, RefCell};

use bevy::{math::DVec3, platform::cell::SyncCell};
use hitbox_core::{pair::ShapePair, plane::Plane, shape::placed::Placed};

use super::obstacles::{Obstacle, Obstacles};
use crate::{Bounds, store::BodyId};

/// With more than this many obstacles around a move, the trees are quicker than a list.
pub(crate) const MOST_NEIGHBOURS: usize = 48;

/// What is kept from one move to the next, to save allocating.
pub(crate) struct Room(SyncCell<Neighbours>);

impl Default for Room {
    fn default() -> Self {
        Self(SyncCell::new(Neighbours::default()))
    }
}

#[derive(Default)]
pub(super) struct Neighbours {
    pub(super) all: Vec<Obstacle>,
    /// For those that are no boxes, or that a part which is none meets.
    shapes: Vec<Shapes>,
}

struct Shapes {
    pair: RefCell<ShapePair>,
    parting: Cell<Option<Plane>>,
}

impl<'a> Obstacles<'a> {
    /// Takes in all the bodies that come into a region, so that no question about that needs a search.
    pub(crate) fn know(&mut self, region: Bounds, near: &[BodyId], room: &'a mut Room) {
        let room = room.0.get();
        room.all.clear();
        room.shapes.clear();
        for &id in near {
            for (slot, part) in &self.parts {
                let Some(mut obstacle) = (self.admit)(*slot, self.store.at(id)) else { continue };
                if room.all.len() == MOST_NEIGHBOURS {
                    return;
                }
                if self.is_shaped(&obstacle) {
                    obstacle.shapes = Some(room.shapes.len() as u8);
                    room.shapes.push(Shapes {
                        pair: self.pair(part, &obstacle).into(),
                        parting: None.into(),
                    });
                }
                room.all.push(obstacle);
            }
        }
        self.known = Some((region, room));
    }

    #[inline(always)]
    fn known_shapes(&self, obstacle: &Obstacle) -> Option<&Shapes> {
        self.known?.1.shapes.get(usize::from(obstacle.shapes?))
    }

    /// Lends their [pair](Self::pair). `work` must not ask for it again.
    #[inline(always)]
    pub(super) fn with_pair<T>(
        &self,
        part: &Placed,
        obstacle: &Obstacle,
        work: impl FnOnce(&ShapePair) -> T,
    ) -> T {
        let Some(shapes) = self.known_shapes(obstacle) else {
            return work(&self.pair(part, obstacle));
        };
        let mut pair = shapes.pair.borrow_mut();
        pair.set_tolerance(part);
        work(&pair)
    }

    /// Whether a part is sure to stay out of an obstacle between two positions.
    #[inline]
    pub(super) fn is_plainly_clear(&self, obstacle: &Obstacle, [from, to]: [DVec3; 2]) -> bool {
        let Some(Shapes { pair, parting }) = self.known_shapes(obstacle) else { return false };
        let plane = parting.get().filter(|plane| plane.holds(from)).unwrap_or_else(|| {
            let pair = pair.borrow();
            pair.plane(pair.parting(from).normal)
        });
        parting.set(Some(plane));
        plane.holds(from) && plane.holds(to)
    }
}
