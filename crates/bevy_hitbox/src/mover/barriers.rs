//! The faces that hold a body back, as planes that its position must stay in front of.
//!
//! Its goal is the nearest such position to where it wants to be. So it follows the crease between two
//! faces, stops at three, and never goes back and forth. A floor differs: it only sets the height.

use arrayvec::ArrayVec;
use bevy::{math::DVec3, prelude::*};
use hitbox_core::plane::{Plane, project};

use super::groove;
use crate::Side;

/// With more walls than this the oldest is forgotten. It is met again if it still matters.
const MOST_WALLS: usize = 6;

/// A slanted plane is moved out by this many ulps, if the position on it rounds to one behind it.
const ROUNDING_ROOM: f64 = 0.75;

type Planes = ArrayVec<Plane, { MOST_WALLS + 2 }>;

#[derive(Clone, Copy)]
pub(crate) struct Barrier {
    pub(crate) plane: Plane,
    /// Whether its solid moves. It is then where that ends, and may push the body.
    pub(crate) is_moving: bool,
}

impl Barrier {
    pub(crate) fn resting(plane: Plane) -> Self {
        Self { plane, is_moving: false }
    }
}

/// How a body that walks is held back by steep faces.
#[derive(Clone, Copy)]
pub(crate) struct Gait {
    /// Pushing into them does not lift it above this.
    pub(super) height: f64,
    /// The least y of a floor's normal. A groove that is no steeper than that is a floor too.
    pub(super) least_rise: f64,
}

#[derive(Clone, Default)]
pub(crate) struct Barriers {
    walls: ArrayVec<Barrier, MOST_WALLS>,
    pub(crate) floor: Option<Barrier>,
}

impl Barriers {
    #[inline]
    pub(crate) fn add_wall(&mut self, wall: Barrier) {
        if self.walls.is_full() {
            self.walls.remove(0);
        }
        self.walls.push(wall);
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = &Barrier> {
        self.walls.iter().chain(&self.floor)
    }

    pub(super) fn has_walls(&self) -> bool {
        !self.walls.is_empty()
    }

    pub(super) fn remove_moving(&mut self) {
        self.walls.retain(|wall| !wall.is_moving);
        self.floor = self.floor.filter(|floor| !floor.is_moving);
    }

    /// The same with another offset for each plane.
    pub(super) fn shifted(&self, offset: impl Fn(&Plane) -> f64) -> Self {
        let mut shifted = self.clone();
        for Barrier { plane, .. } in shifted.walls.iter_mut().chain(&mut shifted.floor) {
            plane.offset = offset(plane);
        }
        shifted
    }

    /// Where a body that wants to be at a position can be, if there is room.
    pub(crate) fn nearest(&self, wanted: DVec3, gait: Option<Gait>) -> Option<DVec3> {
        let mut walls = Planes::from_iter(self.walls.iter().map(|wall| wall.plane));
        // A floor that only a ceiling brings the body down on is one more wall.
        let floor = self.floor.map(|it| it.plane);
        let (floor, below) = if floor.is_some_and(|it| it.depth(wanted) < 0.0) {
            (None, floor)
        } else {
            (floor, None)
        };
        walls.extend(below);
        let mut free = project(wanted, &walls);
        if let Some(Gait { height, least_rise }) = gait {
            if self.floor.is_none()
                && let Some(end) = groove::walk_along(wanted, &walls, least_rise)
            {
                return Some(end);
            }
            let level = Plane { normal: DVec3::Y, offset: height };
            if wanted.y < height {
                // One that falls is not even slowed by its push.
                let steep = self.walls.iter().filter(|wall| wall.plane.normal.y > 0.0);
                let upright = Planes::from_iter(steep.filter_map(|wall| wall.plane.on(&level)));
                free = project(project(wanted, &upright).unwrap_or(wanted), &walls);
            } else if free.is_some_and(|it| it.y > height) {
                let lid = Plane { normal: DVec3::NEG_Y, offset: -height };
                free = project(wanted, &Planes::from_iter(walls.iter().copied().chain([lid])))
                    .or(free);
            }
        }
        let Some(floor) = floor.filter(|floor| free.is_none_or(|free| floor.depth(free) >= 0.0))
        else {
            return free;
        };
        let upright = Planes::from_iter(walls.iter().filter_map(|wall| wall.on(&floor)));
        let mut point = project(wanted, &upright)?.with_y(0.0);
        point.y = floor.depth(point) / floor.normal.y;
        walls.iter().all(|wall| wall.on(&floor).is_some() || wall.holds(point)).then_some(point)
    }

    /// The same as a position that an entity can have, rounded to the front of each plane.
    pub(super) fn nearest_position(&self, wanted: DVec3, gait: Option<Gait>) -> Option<Vec3> {
        let exact = self.nearest(wanted, gait)?;
        let position = self.rounded(exact);
        if self.walls.iter().all(|wall| wall.plane.holds(position.into())) {
            return Some(position);
        }
        let mut ulps = exact.abs() * f64::from(f32::EPSILON);
        if let Some(Barrier { plane: Plane { normal, .. }, .. }) = self.floor {
            // The height follows from x and z once they are rounded, and is itself rounded up.
            ulps.y += normal.abs().dot(ulps) / normal.y;
        }
        let mut roomy = self.clone();
        for Barrier { plane, .. } in &mut roomy.walls {
            if plane.is_slanted()
                || plane.normal.y < 0.0 && self.floor.is_some_and(|it| it.plane.is_slanted())
            {
                plane.offset += ROUNDING_ROOM * plane.normal.abs().dot(ulps);
            } else {
                let side = Side::towards(plane.normal.as_vec3());
                *plane = Plane::beyond(side, plane.flush(exact, side));
            }
        }
        // In a gap that only just fits, making room would take the body far along it.
        let is_near = |point: &DVec3| point.distance(exact) <= 64.0 * ulps.element_sum();
        Some(roomy.nearest(wanted, gait).filter(is_near).map_or(position, |it| self.rounded(it)))
    }

    fn rounded(&self, exact: DVec3) -> Vec3 {
        let mut position = exact.as_vec3();
        if let Some(Barrier { plane, .. }) = self.floor {
            let height = plane.flush(position.into(), Side::Above);
            let is_on_it = Plane { normal: -plane.normal, offset: -plane.offset }.holds(exact);
            position.y = if is_on_it { height } else { position.y.max(height) };
        }
        position
    }
}
