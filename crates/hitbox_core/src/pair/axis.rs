//! Moves of a body along one axis. Between two upright boxes they are exact.

use glam::DVec3;

use super::{Pair, entry::Move};
use crate::{Side, bounds::depth, plane::Plane, side::Sides, tolerance::CONTACT_MARGIN};

impl Pair<'_> {
    /// The face that the body lies on once it has moved out through a side of the solid. There is none if it would pass
    /// by.
    pub fn exit(&self, side: Side) -> Option<Plane> {
        let Some(shapes) = self.shapes else {
            let is_in_line =
                self.body.at(self.at.as_vec3()).is_in_line_with(self.solid, side.axis());
            return is_in_line.then(|| Plane::beyond(side, self.body.flush(self.solid, side)));
        };
        let (axis, out) = (side.axis(), side.normal().as_dvec3());
        let (mut from, length) = (self.flat(self.at), self.across()[axis]);
        from[axis] = f64::from(side.sign()) * (shapes.reach(out) + length / 2.0);
        let way = Move::within_step(from, -2.0 * length * out, self.slack().into());
        Some(self.plane(shapes.entry(&way)?.normal?))
    }

    /// The coordinate at which the body lies flush on a side of the solid. There is none if a shape would pass by. Two
    /// boxes always have one.
    #[inline]
    pub fn flush(&self, side: Side) -> Option<f32> {
        match self.shapes {
            None => Some(self.body.flush(self.solid, side)),
            Some(_) => Some(self.exit(side)?.flush(self.at, side)),
        }
    }

    /// How far the body must move towards a side to lie flush there.
    pub fn depth(&self, side: Side) -> f32 {
        match self.shapes {
            None => depth(&self.body.bounds(), self.solid, side),
            Some(_) => self
                .flush(side)
                .map_or(0.0, |it| side.sign() * (it - self.body.position[side.axis()])),
        }
    }

    /// Whether the body is in line with the solid, and has yet to get out through a side of it.
    pub fn is_short_of(&self, side: Side) -> bool {
        match self.shapes {
            None => {
                self.body.is_in_line_with(self.solid, side.axis())
                    && !self.body.is_clear_of(self.solid, side)
            }
            Some(_) => self.depth(side) > CONTACT_MARGIN * self.slack().element_sum(),
        }
    }

    /// The coordinate at which some sides of the solid would stop the body as it moves towards a `target`, and the normal
    /// there. The coordinate may be beyond the target. A solid that the body starts in does not stop it.
    #[inline(always)]
    pub fn stop(&self, sides: Sides, towards: Side, target: f32) -> Option<(f32, DVec3)> {
        let (axis, back) = (towards.axis(), towards.opposite());
        if self.shapes.is_none() {
            let stops = sides.contains(back)
                && self.body.is_in_line_with(self.solid, axis)
                && self.body.is_clear_of(self.solid, back);
            return stops.then(|| (self.body.flush(self.solid, back), back.normal().into()));
        }
        let goal = self.body.with(axis, target).position.as_dvec3();
        let normal = self.first_touch(goal - self.at)?.normal;
        self.is_among(sides, normal).then(|| (self.plane(normal).flush(self.at, back), normal))
    }
}
