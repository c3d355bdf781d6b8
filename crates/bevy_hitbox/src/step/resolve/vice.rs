//! Finds two solids that face each other across a gap which holds a body's middle and is too narrow
//! for it. The body is then left in the kinematic one, or else the upper one.

use bevy::prelude::*;
use smallvec::SmallVec;

use super::obstacles::Obstacles;
use crate::{
    Side,
    body::{Body, Slot},
    geometry::{depths, face, intersection, ordered, placed::Placed, rank},
};

pub(super) struct Vice {
    /// The way that the body is pressed, and the solid that it rests against.
    pub(super) side: Side,
    pub(super) against: Slot,
    /// The parts that are left in solids, each with one of those.
    pub(super) pressing: SmallVec<[[Slot; 2]; 4]>,
}

/// An obstacle in line with a part, wholly to one side of its centre and within its size.
#[derive(Clone, Copy)]
struct Jaw<'a> {
    part: Slot,
    shape: Placed,
    slot: Slot,
    solid: &'a Body,
    /// The coordinate at which the part rests against it.
    flush: f32,
}

pub(super) fn find(position: Vec3, obstacles: &Obstacles) -> Option<Vice> {
    let sides = Side::usable(obstacles.bodies[obstacles.first].shape.is_rectangle());
    let gaps = sides
        .iter()
        .filter(|side| side.is_positive())
        .filter_map(|&up| narrow_gap(position, obstacles, up));
    let (_, side, against) = gaps.min_by_key(|&(depth, ..)| ordered(depth))?;
    let is_left_in =
        |jaw: &Jaw| jaw.shape.with(side.axis(), against.flush).is_in(&jaw.solid.bounds());
    let pressing = jaws(position, obstacles, side.opposite()).into_iter().filter(is_left_in);
    Some(Vice {
        side,
        against: against.slot,
        pressing: pressing.map(|jaw| [jaw.part, jaw.slot]).collect(),
    })
}

fn jaws<'a>(position: Vec3, obstacles: &Obstacles<'a>, side: Side) -> SmallVec<[Jaw<'a>; 4]> {
    let (axis, back, mut jaws) = (side.axis(), side.opposite(), SmallVec::new());
    for (part, shape) in obstacles.parts(position) {
        let region = shape.bounds().grown(side.normal().abs() * shape.half()[axis]);
        obstacles.touching(part, &shape, region, |slot, solid| {
            let bounds = solid.bounds();
            if solid.role.one_way.is_none_or(|blocking| blocking == back)
                && shape.is_in_line_with(&bounds, axis)
                && !side.is_beyond(shape.center()[axis], face(&bounds, back))
            {
                jaws.push(Jaw { part, shape, slot, solid, flush: shape.flush(&bounds, back) });
            }
        });
    }
    jaws
}

/// By how much the gap on the axis of the positive side `up` is too narrow, the way that the body
/// is pressed, and the jaw that it is pressed against.
fn narrow_gap<'a>(
    position: Vec3,
    obstacles: &Obstacles<'a>,
    up: Side,
) -> Option<(f32, Side, Jaw<'a>)> {
    let nearest = |side: Side| {
        let key = |jaw: &Jaw| (ordered(side.sign() * jaw.flush), rank(&jaw.solid.bounds()));
        jaws(position, obstacles, side).into_iter().min_by_key(key)
    };
    let (high, low, axis) = (nearest(up)?, nearest(up.opposite())?, up.axis());
    let both = high.shape.union(low.shape);
    let mut gap = both.bounds();
    (gap.min[axis], gap.max[axis]) = (low.solid.bounds().max[axis], high.solid.bounds().min[axis]);
    // Two tiles of one floor face each other too, but across a seam or across other tiles.
    let mut is_filled = false;
    obstacles.touching(low.part, &low.shape, gap, |_, solid| {
        let between = intersection(&solid.bounds(), &gap);
        let faces = |jaw: Jaw| {
            depths(&between, &jaw.solid.bounds()).cmpgt(Vec3::ZERO).bitmask() | 1 << axis == 7
        };
        is_filled |= solid.bounds().overlaps(&gap)
            && (faces(low) && faces(high) || solid.bounds().contains(&gap));
    });
    let (depth, slack) = (low.flush - high.flush, both.slack()[axis]);
    let (side, against) = if high.solid.is_static() && !low.solid.is_static() {
        (up, high)
    } else {
        (up.opposite(), low)
    };
    (gap.size()[axis] > slack && depth > slack && !is_filled).then_some((depth, side, against))
}
