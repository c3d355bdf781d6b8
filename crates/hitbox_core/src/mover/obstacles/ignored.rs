//! The solids that a body is left in, or has dealt with, and so no longer meets.
//!
//! An ignored triangle or edge stands for all the leaves of its body that reach no further than the plane in which it was met: their
//! edges are inside the surface.

use glam::Vec3;

use super::Obstacles;
use crate::{Side, mover::level::Obstacle, plane::Plane};

impl Obstacles<'_> {
    /// Ignores an obstacle that has been met in a plane.
    #[inline]
    pub(in crate::mover) fn ignore(&mut self, obstacle: &Obstacle, plane: Plane) {
        self.ignored
            .push((obstacle.ids(), (obstacle.id.is_leaf() && !obstacle.is_box).then_some(plane)));
    }

    /// Ignores a solid that presses the body at a position towards a side.
    pub(in crate::mover) fn ignore_press(&mut self, by: &Obstacle, side: Side, position: Vec3) {
        let planes = self.with_pair(&self.part(by.part, position), by, |pair| {
            // The shortest way out of one leaf may be into the next, so it is the face that presses.
            let straight = side.normal().as_dvec3();
            let (mut normal, mut most) = (straight, 0.0);
            pair.for_each_way_out(|way| {
                let along = way.normal.dot(straight);
                if along > most && pair.is_face_of_solid(way.normal) {
                    (normal, most) = (way.normal, along);
                }
            });
            // Or it is a corner, which all the leaves that meet there share.
            let [face, corner] = [normal, straight].map(|it| pair.plane(it));
            let is_at_corner = corner.depth(pair.position()) < face.depth(pair.position());
            [Some(face), is_at_corner.then_some(corner)]
        });
        planes.into_iter().flatten().for_each(|plane| self.ignore(by, plane));
    }

    /// Whether the body at a position is in any leaf of an obstacle's hitbox, ignored or not.
    pub(in crate::mover) fn is_in_any_leaf(&mut self, of: &Obstacle, position: Vec3) -> bool {
        let ignored = std::mem::take(&mut self.ignored);
        let blocker = self.blocker(position, position, |obstacles, part, leaf| {
            leaf.id.slot == of.id.slot && obstacles.is_in(part, leaf)
        });
        self.ignored = ignored;
        blocker.is_some()
    }

    #[inline]
    pub(in crate::mover) fn ignore_nothing(&mut self) {
        self.ignored.clear();
    }

    #[inline]
    pub(super) fn is_ignored(&self, obstacle: &Obstacle) -> bool {
        self.ignored.iter().any(|&(ids @ [part, solid], plane)| {
            let is_sibling = (part.slot, solid.slot) == (obstacle.part, obstacle.id.slot);
            ids == obstacle.ids()
                || is_sibling && plane.is_some_and(|plane| self.is_behind(obstacle, plane))
        })
    }

    /// Whether a leaf reaches no further than a plane.
    pub(in crate::mover) fn is_behind(&self, leaf: &Obstacle, plane: Plane) -> bool {
        self.with_pair(&self.part(leaf.part, leaf.bounds.center()), leaf, |pair| {
            pair.plane(plane.normal).offset <= plane.offset + pair.tolerance(plane.normal)
        })
    }
}
