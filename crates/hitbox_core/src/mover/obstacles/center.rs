//! Where a body's centre is, which says what side of a polyline or a mesh the body is on.

use glam::Vec3;

use super::Obstacles;
use crate::{Bounds, shape::Placed};

impl Obstacles<'_> {
    /// Whether the centre of the first part runs into an edge or a triangle on a straight way between two positions. One-ways
    /// do not count.
    pub(in crate::mover) fn center_crosses_sheet(&self, from: Vec3, to: Vec3) -> bool {
        let ((number, part), mut any) = (self.parts[0], false);
        let extent = Bounds::from_center_size(part.offset(), part.at(from).slack());
        let speck = Placed::new(from, extent, part.is_rectangle());
        self.around(number, speck.bounds().union(&speck.at(to).bounds()), |solid| {
            if !any && !solid.is_box && solid.faces.are_all() {
                let pairing = self.level.pairing(&speck, None, solid.id);
                let pair = pairing.at(&speck);
                any = pair.is_solid_a_sheet()
                    && pair.first_touch(to.as_dvec3() - from.as_dvec3()).is_some();
            }
        });
        any
    }
}
