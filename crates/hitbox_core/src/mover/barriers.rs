//! The faces that hold a body back, as planes that its position must stay in front of.
//!
//! Its goal is the nearest such position to where it wants to be. So it follows the crease between two
//! faces, stops at three, and never goes back and forth. A floor differs: it only sets the height.

use arrayvec::ArrayVec;
use glam::{DVec3, Vec3};

use super::groove;
use crate::{
    Side,
    plane::{Plane, project},
    tolerance::{ALONG_WEDGE, GRAZED, ROUNDING_ROOM},
    up::Up,
};

/// With more walls than this the oldest is forgotten. It is met again if it still matters.
pub(super) const MOST_WALLS: usize = 6;

type Planes = ArrayVec<Plane, { MOST_WALLS + 2 }>;

#[derive(Clone, Copy)]
pub(super) struct Barrier {
    pub(super) plane: Plane,
    /// Whether its solid moves. It is then where that ends, and may push the body.
    pub(super) is_moving: bool,
}

impl Barrier {
    pub(super) fn resting(plane: Plane) -> Self {
        Self { plane, is_moving: false }
    }
}

/// How a body that walks is held back by steep faces.
#[derive(Clone, Copy)]
pub(super) struct Gait {
    /// Pushing into them does not lift it above this.
    pub(super) height: f64,
    /// The least dot product of a floor's normal with up. A groove that is no steeper than that is a floor too.
    pub(super) min_floor_dot: f64,
}

/// The faces that hold a body back.
#[derive(Clone, Default)]
pub struct Barriers {
    pub(super) up: Up,
    walls: ArrayVec<Barrier, MOST_WALLS>,
    pub(super) floor: Option<Barrier>,
}

impl Barriers {
    #[inline]
    pub(super) fn new(up: Up) -> Self {
        Self { up, walls: ArrayVec::new(), floor: None }
    }

    /// Whether nothing has held the body back.
    pub fn is_empty(&self) -> bool {
        self.walls.is_empty() && self.floor.is_none()
    }

    /// The direction in which their floor lifts a body, if they have one.
    pub fn lift(&self) -> Option<DVec3> {
        self.floor.map(|_| self.up.vector())
    }

    /// The nearest position to `wanted` that they allow, if there is room.
    pub fn clamp(&self, wanted: DVec3) -> Option<DVec3> {
        self.nearest(wanted, None)
    }

    #[inline]
    pub(super) fn add_wall(&mut self, wall: Barrier) {
        if self.walls.is_full() {
            self.walls.remove(0);
        }
        self.walls.push(wall);
    }

    pub(super) fn all(&self) -> impl Iterator<Item = &Barrier> {
        self.walls.iter().chain(&self.floor)
    }

    pub(super) fn has_walls(&self) -> bool {
        !self.walls.is_empty()
    }

    pub(super) fn remove_moving(&mut self) {
        self.walls.retain(|wall| !wall.is_moving);
        self.floor = self.floor.filter(|floor| !floor.is_moving);
    }

    /// Forgets the resting faces that a body has got behind, round their ends.
    pub(super) fn remove_passed(&mut self, here: DVec3, slack: Vec3) {
        let holds = |it: &Barrier| {
            it.is_moving || it.plane.depth(here) <= GRAZED * it.plane.normal.abs().dot(slack.into())
        };
        self.walls.retain(|it| holds(it));
        self.floor = self.floor.filter(holds);
    }

    /// Forgets the walls with a normal.
    pub(super) fn remove_walls(&mut self, normal: DVec3) {
        self.walls.retain(|wall| wall.plane.normal != normal);
    }

    /// A copy with another offset for each plane.
    pub(super) fn shifted(&self, offset: impl Fn(&Plane) -> f64) -> Self {
        let mut shifted = self.clone();
        for Barrier { plane, .. } in shifted.walls.iter_mut().chain(&mut shifted.floor) {
            plane.offset = offset(plane);
        }
        shifted
    }

    /// Where a body that wants to be at a position can be, if there is room.
    #[inline]
    pub(super) fn nearest(&self, wanted: DVec3, gait: Option<Gait>) -> Option<DVec3> {
        if self.has_walls() {
            return self.nearest_among_walls(wanted, gait);
        }
        let floor = self.floor.map(|it| it.plane).filter(|it| it.depth(wanted) >= 0.0);
        Some(floor.map_or(wanted, |floor| floor.above(wanted, &self.up)))
    }

    fn nearest_among_walls(&self, wanted: DVec3, gait: Option<Gait>) -> Option<DVec3> {
        let up = &self.up;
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
        if let Some(Gait { height, min_floor_dot }) = gait {
            if self.floor.is_none()
                && let Some(end) = groove::walk_along(wanted, &walls, min_floor_dot, up)
            {
                return Some(end);
            }
            let level = Plane { normal: up.vector(), offset: height };
            if up.height(wanted) < height {
                // A body that falls is not even slowed by its push: each wall counts as upright, where it is nearest.
                let lower = Plane { offset: up.height(wanted), ..level };
                let upright = |wall: &Plane| {
                    wall.on(if up.height(wall.normal) > 0.0 { &level } else { &lower }, up)
                };
                let upright =
                    Planes::from_iter(self.walls.iter().filter_map(|wall| upright(&wall.plane)));
                free = project(project(wanted, &upright).unwrap_or(wanted), &walls);
            } else if free.is_some_and(|it| up.height(it) > height) {
                let lid = level.flipped();
                free = project(wanted, &Planes::from_iter(walls.iter().copied().chain([lid])))
                    .or(free);
            }
        }
        let Some(floor) = floor.filter(|floor| free.is_none_or(|free| floor.depth(free) >= 0.0))
        else {
            return free;
        };
        let upright = Planes::from_iter(walls.iter().filter_map(|wall| wall.on(&floor, up)));
        let point = floor.above(project(wanted, &upright)?, up);
        walls.iter().all(|wall| wall.on(&floor, up).is_some() || wall.holds(point)).then_some(point)
    }

    /// [`nearest`](Self::nearest), as a position that an entity can have, rounded to the front of each plane.
    pub(super) fn nearest_position(&self, wanted: DVec3, gait: Option<Gait>) -> Option<Vec3> {
        let exact = self.nearest(wanted, gait)?;
        let position = self.rounded(exact);
        if self.walls.iter().all(|wall| wall.plane.holds(position.into())) {
            return Some(position);
        }
        let mut ulps = exact.abs() * f64::from(f32::EPSILON);
        if let Some(Barrier { plane: Plane { normal, .. }, .. }) = self.floor {
            // The height follows from the other two coordinates once they are rounded, and is itself rounded up.
            let axis = self.rounding_side(normal).axis();
            ulps[axis] += normal.abs().dot(ulps) / normal[axis].abs();
        }
        let mut roomy = self.clone();
        for Barrier { plane, .. } in &mut roomy.walls {
            if plane.is_slanted()
                || self.up.height(plane.normal) < 0.0
                    && self.floor.is_some_and(|it| it.plane.is_slanted())
            {
                plane.offset += ROUNDING_ROOM * plane.normal.abs().dot(ulps);
            } else {
                *plane = plane.rounded();
            }
        }
        // In a gap that only just fits, making room would take the body far along it.
        let is_near = |point: &DVec3| point.distance(exact) <= ALONG_WEDGE * ulps.element_sum();
        Some(roomy.nearest(wanted, gait).filter(is_near).map_or(position, |it| self.rounded(it)))
    }

    fn rounded(&self, exact: DVec3) -> Vec3 {
        let mut position = exact.as_vec3();
        if let Some(Barrier { plane, .. }) = self.floor {
            let side = self.rounding_side(plane.normal);
            let (flush, own) = (plane.flush(position.into(), side), &mut position[side.axis()]);
            *own = if plane.flipped().holds(exact) { flush } else { side.furthest(*own, flush) };
        }
        position
    }

    /// The side towards which a position on a floor is rounded.
    #[inline]
    fn rounding_side(&self, normal: DVec3) -> Side {
        if self.up.is_axis() { self.up.side() } else { Side::towards(normal.as_vec3()) }
    }
}
