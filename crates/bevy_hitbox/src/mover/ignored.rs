//! The solids that a body is left in, or has dealt with, and so no longer meets.

use bevy::prelude::*;
use hitbox_core::plane::Plane;
use smallvec::SmallVec;

use super::{
    crush::Press,
    obstacles::{Obstacle, Obstacles},
};
use crate::store::BodyId;

/// Each is a [pair](Obstacle::pair). A leaf that is no box has the plane in which it met the part, and stands for all the
/// leaves of its composite that reach no further: their edges are inside the surface.
pub(super) type Ignored = SmallVec<[([BodyId; 2], Option<Plane>); 2]>;

impl Obstacles<'_> {
    #[inline]
    pub(super) fn ignore(&mut self, obstacle: &Obstacle, plane: impl FnOnce(&Self) -> Plane) {
        let plane = (obstacle.id.is_leaf() && obstacle.has_outline).then(|| plane(self));
        self.ignored.push((obstacle.pair(), plane));
    }

    /// Ignores the solids that press the mover at a position.
    #[inline]
    pub(crate) fn ignore_presses(&mut self, presses: &[Press], position: Vec3) {
        for Press { by, side, .. } in presses {
            self.ignore(by, |obstacles| {
                let pair = obstacles.pair(&obstacles.part(by.part, position), by);
                // The shortest way out of one leaf may be into the next, so it is the face that presses.
                let (mut normal, mut most) = (side.normal().as_dvec3(), 0.0);
                pair.for_each_way_out(position.into(), |way| {
                    let along = way.normal.dot(side.normal().into());
                    if along > most && pair.is_face_of_solid(way.normal) {
                        (normal, most) = (way.normal, along);
                    }
                });
                pair.plane(normal)
            });
        }
    }

    #[inline]
    pub(super) fn is_ignored(&self, obstacle: &Obstacle) -> bool {
        self.ignored.iter().any(|&(pair @ [part, solid], plane)| {
            let is_of_composite = (part.slot, solid.slot) == (obstacle.part, obstacle.id.slot);
            pair == obstacle.pair()
                || is_of_composite && plane.is_some_and(|plane| self.is_behind(obstacle, plane))
        })
    }

    fn is_behind(&self, leaf: &Obstacle, plane: Plane) -> bool {
        let pair = self.pair(&self.part(leaf.part, self.store.at(leaf.id).position()), leaf);
        pair.plane(plane.normal).offset <= plane.offset + pair.tolerance(plane.normal)
    }
}
