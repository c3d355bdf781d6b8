//! Finds two solids that face each other across a gap which holds a body's middle and is too narrow
//! for it. The body is then left in the kinematic one, or else the upper one.

use glam::Vec3;
use smallvec::SmallVec;

use super::{
    crush::Press,
    level::{Mobility, Obstacle},
    obstacles::{Blocker, Obstacles},
};
use crate::{
    Bounds, Side,
    bounds::{face, intersection, ordered, rank},
    pair::Penetration,
    plane::is_slanted,
    shape::Placed,
    surface,
};

/// A body that would be left in more solids than this is buried, and in no gap.
const MOST_PRESSES: usize = 256;

/// Two directions with a smaller dot product than this are opposite. With more, a square corner would pinch.
const OPPOSITE: f64 = -0.5;

/// One side of a gap: an upright face that is in line with a part, to one side of its centre and within its size.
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
pub(super) fn find(position: Vec3, up: Side, obstacles: &Obstacles) -> SmallVec<[Press; 2]> {
    let sides = Side::usable(obstacles.envelope(position).is_rectangle()).iter();
    let gaps = sides
        .filter(|side| side.is_positive())
        .filter_map(|&side| gap(position, obstacles, side, up));
    let Some(Gap { side, against, .. }) = gaps.min_by_key(|gap| ordered(gap.shortfall)) else {
        let press = pinned(position, obstacles).or_else(|| pinched(position, obstacles));
        return press.into_iter().collect();
    };
    let presses = walls(position, obstacles, side.opposite())
        .into_iter()
        .filter(|wall| obstacles.is_in(&wall.part.with(side.axis(), against.flush), &wall.obstacle))
        .map(|wall| Press::new(wall.obstacle, side, Some(against.obstacle.id)));
    let presses = SmallVec::from_iter(presses.take(MOST_PRESSES + 1));
    if presses.len() > MOST_PRESSES { SmallVec::new() } else { presses }
}

/// A kinematic solid that presses the body with a slanted or round face, while another keeps it from leaving. One
/// that is moving needs no other: the body could not get clear nearby.
fn pinned(position: Vec3, obstacles: &Obstacles) -> Option<Press> {
    let presses = |obstacles: &Obstacles, part: &Placed, solid: &Obstacle| {
        solid.mobility == Mobility::Kinematic
            && obstacles.with_pair(part, solid, |it| {
                it.is_in() && (it.is_round() || is_slanted(it.penetration().normal))
            })
    };
    let Blocker { part, obstacle } = obstacles.blocker(position, position, presses)?;
    let side = Side::towards(
        obstacles.with_pair(&part, &obstacle, |it| it.penetration().normal.as_vec3()),
    );
    let against =
        obstacles.stop(position, side, obstacles.flush(&part, &obstacle, side)).map(|it| it.solid);
    (against.is_some() || obstacle.start.is_some()).then(|| Press::new(obstacle, side, against))
}

/// A press for a body whose middle lies between two solids at any angle, if leaving the nearer takes it into the other. One of
/// the two must be kinematic, and the body is left in that.
fn pinched(position: Vec3, obstacles: &Obstacles) -> Option<Press> {
    let mut all = SmallVec::<[_; 4]>::new();
    for (number, part) in obstacles.parts(position) {
        obstacles.touching(number, &part, part.bounds(), |solid| {
            if obstacles.is_in(&part, solid) {
                all.push((way_to_middle(&part, solid, obstacles), part, *solid));
            }
        });
    }
    let nearest = all.into_iter().max_by_key(|it| (ordered(it.0.depth as f32), rank(&it.2.bounds)));
    let (away, part, first) = nearest.filter(|(away, ..)| away.depth < 0.0)?;
    let exit = obstacles.with_pair(&part, &first, |pair| {
        let own_side =
            first.faces.sides.iter().find(|_| !pair.is_among(first.faces.sides, away.normal));
        pair.plane(own_side.map_or(away.normal, |side| side.normal().into()))
    });
    let outside = position + (exit.normal * exit.depth(position.into())).as_vec3();
    let is_kinematic = |solid: &Obstacle| solid.mobility == Mobility::Kinematic;
    let Blocker { obstacle: second, .. } =
        obstacles.blocker(outside, position, |obstacles, part, solid| {
            (is_kinematic(&first) || is_kinematic(solid))
                && obstacles.is_in(part, solid)
                && way_to_middle(&part.at(position), solid, obstacles).normal.dot(exit.normal)
                    < OPPOSITE
        })?;
    let side = Side::towards(exit.normal.as_vec3());
    Some(match is_kinematic(&first) {
        true => Press::new(first, side, Some(second.id)),
        false => Press::new(second, side.opposite(), Some(first.id)),
    })
}

/// How a part's middle would leave a solid.
fn way_to_middle(part: &Placed, solid: &Obstacle, obstacles: &Obstacles) -> Penetration {
    let speck = part.with_extent(Bounds::from_corners(part.offset(), part.offset()));
    obstacles.level.pairing(&speck, None, solid.id).at(&speck).penetration()
}

fn walls(position: Vec3, obstacles: &Obstacles, side: Side) -> SmallVec<[Wall; 4]> {
    let (axis, back, mut walls) = (side.axis(), side.opposite(), SmallVec::new());
    for (number, part) in obstacles.parts(position) {
        let region = part.bounds().grown(side.normal().abs() * part.half()[axis]);
        obstacles.touching(
            number,
            &part,
            region,
            |obstacle @ Obstacle { bounds, faces, .. }| {
                if faces.sides.contains(back)
                    && !side.is_beyond(part.center()[axis], face(bounds, back))
                    && let Some(exit) = obstacles.with_pair(&part, obstacle, |pair| pair.exit(back))
                    && !exit.is_slanted()
                {
                    walls.push(Wall {
                        part,
                        obstacle: *obstacle,
                        flush: exit.flush(position.into(), back),
                    });
                }
            },
        );
    }
    walls
}

/// The gap on the axis of a positive side, if it is too narrow.
fn gap(position: Vec3, obstacles: &Obstacles, positive: Side, up: Side) -> Option<Gap> {
    let nearest = |side: Side| {
        let mut walls = walls(position, obstacles, side);
        walls.sort_by_key(|wall| (ordered(side.sign() * wall.flush), rank(&wall.obstacle.bounds)));
        walls.into_iter().find(|wall| is_bare(wall, side.opposite(), obstacles))
    };
    let rising = if positive.axis() == up.axis() { up } else { positive };
    let (high, low, axis) = (nearest(rising)?, nearest(rising.opposite())?, rising.axis());
    let width = rising.sign()
        * (face(&high.obstacle.bounds, rising.opposite()) - face(&low.obstacle.bounds, rising));
    let (shortfall, slack) =
        (rising.sign() * (low.flush - high.flush), high.part.union(low.part).slack()[axis]);
    let is_static = |wall: &Wall| wall.obstacle.mobility == Mobility::Static;
    let (side, against, by) = if is_static(&high) && !is_static(&low) {
        (rising, high, low)
    } else {
        (rising.opposite(), low, high)
    };
    // To be left in a thin static wall must not be to end on its far side.
    let (middle, far) = (by.part.with(axis, against.flush).center()[axis], side.opposite());
    if is_static(&by) && far.is_beyond(middle, face(&by.obstacle.bounds, far)) {
        return None;
    }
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
    let mut solids = SmallVec::<[Obstacle; 8]>::new();
    obstacles.touching(wall.obstacle.part, &wall.part, region, |it| {
        solids.extend(it.faces.are_all().then_some(*it))
    });
    let bounds = SmallVec::<[Bounds; 8]>::from_iter(solids.iter().map(|it| it.bounds));
    // Bounds are rounded, and the corners of other shapes are not.
    let rounding =
        |solid: &Obstacle| if solid.is_box { Vec3::ZERO } else { wall.part.rounding() / 4.0 };
    surface::is_filled(region, &bounds, |point| {
        let speck = Placed::new(
            point,
            Bounds::from_corners(Vec3::ZERO, Vec3::ZERO),
            wall.part.is_rectangle(),
        );
        let holds = |solid: &Obstacle| {
            obstacles
                .level
                .pairing(&speck, None, solid.id)
                .with_slack(rounding(solid))
                .at(&speck)
                .is_deeper_than(-1.0)
        };
        solids.iter().any(|solid| solid.bounds.touches(&speck.bounds()) && holds(solid))
    })
}
