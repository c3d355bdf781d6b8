//! How a part lies to one obstacle. Two upright boxes are answered from their bounds, exactly, and any
//! other two as a [`ShapePair`].

use bevy::math::DVec3;
use hitbox_core::{bounds::depth, pair::ShapePair, path::Exact, shape::placed::Placed};

use super::obstacles::{Obstacle, Obstacles};
use crate::Side;

impl Obstacles<'_> {
    /// Whether the obstacle or the part that it is one to is no upright box.
    #[inline]
    pub(crate) fn is_shaped(&self, obstacle: &Obstacle) -> bool {
        obstacle.has_outline || self.outline(obstacle.part).is_some()
    }

    /// The two as shapes, with the obstacle where it ends.
    #[inline(always)]
    pub(crate) fn pair(&self, part: &Placed, obstacle: &Obstacle) -> ShapePair {
        self.store.at(obstacle.id).met_by(part, self.outline(obstacle.part))
    }

    /// The same, unless both are upright boxes.
    #[inline]
    pub(crate) fn shapes(&self, part: &Placed, obstacle: &Obstacle) -> Option<ShapePair> {
        self.is_shaped(obstacle).then(|| self.pair(part, obstacle))
    }

    /// Whether the obstacle blocks the part where that is.
    #[inline]
    pub(super) fn holds(&self, part: &Placed, obstacle: &Obstacle) -> bool {
        if obstacle.faces.hold_anywhere() || !self.is_shaped(obstacle) {
            return obstacle.faces.hold(part, &obstacle.bounds);
        }
        obstacle.faces.hold_shape(&self.pair(part, obstacle), part.position.into())
    }

    #[inline]
    pub(crate) fn overlaps(&self, part: &Placed, obstacle: &Obstacle) -> bool {
        if !self.is_shaped(obstacle) {
            return part.bounds().overlaps(&obstacle.bounds);
        }
        self.is_deeper_than(0.0, part, obstacle)
    }

    /// Whether they overlap by more than rounding explains.
    #[inline]
    pub(crate) fn is_in(&self, part: &Placed, obstacle: &Obstacle) -> bool {
        if !self.is_shaped(obstacle) {
            return part.is_in(&obstacle.bounds);
        }
        self.is_deeper_than(1.0, part, obstacle)
    }

    #[inline]
    fn is_deeper_than(&self, tolerances: f64, part: &Placed, obstacle: &Obstacle) -> bool {
        let at = part.position.into();
        !self.is_plainly_clear(obstacle, [at; 2])
            && self.with_pair(part, obstacle, |pair| pair.is_deeper_than(tolerances, at))
    }

    /// The same when the obstacle was at the start of its path.
    pub(crate) fn was_in(&self, part: &Placed, obstacle: &Obstacle) -> bool {
        match self.shapes(part, obstacle) {
            Some(pair) => pair.is_deeper_than(1.0, part.position.as_dvec3() + obstacle.travel()),
            None => part.is_in(&obstacle.start.unwrap_or(obstacle.bounds)),
        }
    }

    /// The coordinate that takes a part which is in line with an obstacle out through a side.
    pub(super) fn flush(&self, part: &Placed, obstacle: &Obstacle, side: Side) -> f32 {
        match self.shapes(part, obstacle) {
            Some(pair) => {
                pair.flush(part.position.into(), side).unwrap_or(part.position[side.axis()])
            }
            None => part.flush(&obstacle.bounds, side),
        }
    }

    /// How far that is.
    pub(super) fn depth(&self, part: &Placed, obstacle: &Obstacle, side: Side) -> f32 {
        if !self.is_shaped(obstacle) {
            return depth(&part.bounds(), &obstacle.bounds, side);
        }
        side.sign() * (self.flush(part, obstacle, side) - part.position[side.axis()])
    }

    /// Whether a part is in line with an obstacle, and has yet to get out through a side of it.
    pub(super) fn is_short_of(&self, part: &Placed, obstacle: &Obstacle, side: Side) -> bool {
        match self.shapes(part, obstacle) {
            Some(pair) => {
                f64::from(self.depth(part, obstacle, side)) > 2.0 * pair.tolerance(DVec3::ONE)
            }
            None => {
                part.is_in_line_with(&obstacle.bounds, side.axis())
                    && !part.is_clear_of(&obstacle.bounds, side)
            }
        }
    }

    /// The coordinate at which an obstacle would stop a part that moves towards one side. It may be beyond
    /// the `target`. What the part starts in does not stop it.
    #[inline]
    pub(super) fn stop(
        &self,
        part: &Placed,
        obstacle: &Obstacle,
        towards: Side,
        target: f32,
    ) -> Option<f32> {
        let (Obstacle { bounds, faces, .. }, axis, back) =
            (obstacle, towards.axis(), towards.opposite());
        let Some(pair) = self.shapes(part, obstacle) else {
            let stops = faces.include(back)
                && part.is_in_line_with(bounds, axis)
                && part.is_clear_of(bounds, back);
            return stops.then(|| part.flush(bounds, back));
        };
        let from = part.position.as_dvec3();
        let normal = pair.meeting(from, part.with(axis, target).position.as_dvec3() - from)?.normal;
        faces.admit(normal, &pair).then(|| pair.plane(normal).flush(from, back))
    }
}

impl Obstacle {
    /// Its move in this step.
    #[inline]
    pub(super) fn travel(&self) -> DVec3 {
        let center = |bounds| Exact::from(bounds).center();
        self.start.map_or(DVec3::ZERO, |start| center(self.bounds) - center(start))
    }
}
