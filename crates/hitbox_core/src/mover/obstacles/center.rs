//! Where a body's centre is, which says what side of a thin solid the body is on.

use glam::Vec3;

use super::Obstacles;
use crate::{Bounds, pair::Pair, shape::Placed};

impl Obstacles<'_> {
    /// Whether the centre is in a solid when the body is at a position.
    pub(in crate::mover) fn is_center_in(&self, position: Vec3) -> bool {
        self.any_meets_center([position; 2], |pair| pair.is_deeper_than(0.0))
    }

    /// Whether the centre runs into a solid on a straight way. One that starts in a solid can go anywhere.
    pub(in crate::mover) fn is_center_blocked(&self, from: Vec3, to: Vec3) -> bool {
        let travel = to.as_dvec3() - from.as_dvec3();
        !self.is_center_in(from)
            && self.any_meets_center([from, to], |pair| pair.first_touch(travel).is_some())
    }

    /// Whether a test holds for a speck at the centre of the first part, and any solid near its way that is no one-way.
    fn any_meets_center(&self, [from, to]: [Vec3; 2], test: impl Fn(Pair) -> bool) -> bool {
        let ((number, part), mut any) = (self.parts[0], false);
        let extent = Bounds::from_center_size(part.offset(), part.at(from).slack());
        let speck = Placed::new(from, extent, part.is_rectangle());
        self.around(number, speck.bounds().union(&speck.at(to).bounds()), |solid| {
            any = any
                || solid.faces.are_all()
                    && test(self.level.pairing(&speck, None, solid.id).at(&speck));
        });
        any
    }
}
