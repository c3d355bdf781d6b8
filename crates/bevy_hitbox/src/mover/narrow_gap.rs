//! Finds two solids that face each other across a gap which holds a body's middle and is too narrow
//! for it. The body is then left in the kinematic one, or else the upper one.

use bevy::prelude::*;
use hitbox_core::{
    bounds::{face, intersection, ordered, rank},
    shape::placed::Placed,
    surface::is_covered,
};
use smallvec::SmallVec;

use super::{
    crush::Press,
    obstacles::{Blocker, Obstacle, Obstacles},
};
use crate::{Bounds, Side};

/// A body that would be left in more solids than this is buried, and in no gap.
const MOST_PRESSES: usize = 256;

/// One side of a gap: an obstacle in line with a part, wholly to one side of its centre and within
/// its size.
#[derive(Clone, Copy)]
struct Wall {
    part: Placed,
    obstacle: Obstacle,
    /// The coordinate at which the part rests against it.
    flush: f32,
}

struct Gap {
    /// How much too narrow it is.
    shortfall: f32,
    /// The way that the body is pressed, and what it rests against.
    side: Side,
    against: Wall,
}

/// The solids that a body is left in, if it is in such a gap.
pub(super) fn find(position: Vec3, obstacles: &Obstacles) -> SmallVec<[Press; 2]> {
    let sides = Side::usable(obstacles.hull(position).is_rectangle()).iter();
    let gaps = sides.filter(|up| up.is_positive()).filter_map(|&up| gap(position, obstacles, up));
    let Some(Gap { side, against, .. }) = gaps.min_by_key(|gap| ordered(gap.shortfall)) else {
        return pinned(position, obstacles).into_iter().collect();
    };
    let presses = walls(position, obstacles, side.opposite())
        .into_iter()
        .filter(|wall| wall.part.with(side.axis(), against.flush).is_in(&wall.obstacle.bounds))
        .map(|wall| Press::new(wall.obstacle, side, Some(against.obstacle.id)));
    let presses = SmallVec::from_iter(presses.take(MOST_PRESSES + 1));
    if presses.len() > MOST_PRESSES { SmallVec::new() } else { presses }
}

/// Between shapes that are no boxes, a kinematic one that the body cannot leave by its shortest way out.
fn pinned(position: Vec3, obstacles: &Obstacles) -> Option<Press> {
    let presses = |obstacles: &Obstacles, part: &Placed, solid: &Obstacle| {
        obstacles.is_shaped(solid)
            && obstacles.store.at(solid.id).is_immovable()
            && !solid.is_static
            && obstacles.is_in(part, solid)
    };
    let Blocker { part, obstacle } = obstacles.blocker(position, position, presses)?;
    let side =
        Side::towards(obstacles.pair(&part, &obstacle).parting(position.into()).normal.as_vec3());
    let (_, against) = obstacles.advance(position, side, obstacles.flush(&part, &obstacle, side));
    against.map(|against| Press::new(obstacle, side, Some(against)))
}

fn walls(position: Vec3, obstacles: &Obstacles, side: Side) -> SmallVec<[Wall; 4]> {
    let (axis, back, mut walls) = (side.axis(), side.opposite(), SmallVec::new());
    for (slot, part) in obstacles.parts(position) {
        let region = part.bounds().grown(side.normal().abs() * part.half()[axis]);
        obstacles.touching(slot, &part, region, |obstacle @ Obstacle { bounds, faces, .. }| {
            // A round part reaches its bounds only in line with its middle.
            let facing = match obstacles.outline(slot) {
                Some(_) => Placed::new(
                    part.center(),
                    Bounds::from_corners(Vec3::ZERO, Vec3::ZERO),
                    part.is_rectangle(),
                ),
                None => part,
            };
            if faces.include(back)
                && !obstacle.has_outline
                && facing.is_in_line_with(bounds, axis)
                && !side.is_beyond(part.center()[axis], face(bounds, back))
            {
                walls.push(Wall { part, obstacle: *obstacle, flush: part.flush(bounds, back) });
            }
        });
    }
    walls
}

/// The gap on the axis of the positive side `up`, if it is too narrow.
fn gap(position: Vec3, obstacles: &Obstacles, up: Side) -> Option<Gap> {
    let nearest = |side: Side| {
        let mut walls = walls(position, obstacles, side);
        walls.sort_by_key(|wall| (ordered(side.sign() * wall.flush), rank(&wall.obstacle.bounds)));
        walls.into_iter().find(|wall| is_bare(wall, side.opposite(), obstacles))
    };
    let (high, low, axis) = (nearest(up)?, nearest(up.opposite())?, up.axis());
    let width = high.obstacle.bounds.min[axis] - low.obstacle.bounds.max[axis];
    let (shortfall, slack) = (low.flush - high.flush, high.part.union(low.part).slack()[axis]);
    let (side, against) = if high.obstacle.is_static && !low.obstacle.is_static {
        (up, high)
    } else {
        (up.opposite(), low)
    };
    let is_too_narrow = width > slack && shortfall > slack && !is_buried(&low, obstacles);
    is_too_narrow.then_some(Gap { shortfall, side, against })
}

/// Whether the middle of the wall's part is in a solid, and so in no gap.
fn is_buried(wall: &Wall, obstacles: &Obstacles) -> bool {
    let middle = wall.part.center();
    let speck = Bounds::from_corners(middle.map(f32::next_down), middle.map(f32::next_up));
    is_filled(speck, wall, obstacles)
}

/// Whether a wall's face shows anywhere in line with its part. One at a seam between tiles does not.
fn is_bare(wall: &Wall, side: Side, obstacles: &Obstacles) -> bool {
    let (axis, at) = (side.axis(), face(&wall.obstacle.bounds, side));
    let mut patch = intersection(&wall.part.bounds(), &wall.obstacle.bounds);
    let beyond = side.furthest(at.next_up(), at.next_down());
    (patch.min[axis], patch.max[axis]) = (at.min(beyond), at.max(beyond));
    !is_filled(patch, wall, obstacles)
}

fn is_filled(region: Bounds, wall: &Wall, obstacles: &Obstacles) -> bool {
    let mut solids = SmallVec::<[Bounds; 8]>::new();
    obstacles.touching(wall.obstacle.part, &wall.part, region, |obstacle| {
        if obstacle.faces.are_all() && !obstacle.has_outline {
            solids.push(obstacle.bounds);
        }
    });
    is_covered(region, &solids)
}
