//! Finds two solids that face each other across a gap which holds a body's middle and is too narrow
//! for it. The body is then left in the kinematic one, or else the upper one.

use bevy::prelude::*;
use smallvec::SmallVec;

use super::obstacles::Obstacles;
use crate::{
    Bounds, Side,
    body::{Body, Slot},
    geometry::{face, intersection, ordered, placed::Placed, rank},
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
        let jaws = jaws(position, obstacles, side).into_iter();
        jaws.filter(|jaw| is_bare(jaw, side.opposite(), obstacles)).min_by_key(key)
    };
    let (high, low, axis) = (nearest(up)?, nearest(up.opposite())?, up.axis());
    let width = high.solid.bounds().min[axis] - low.solid.bounds().max[axis];
    let (depth, slack) = (low.flush - high.flush, high.shape.union(low.shape).slack()[axis]);
    let (side, against) = if high.solid.is_static() && !low.solid.is_static() {
        (up, high)
    } else {
        (up.opposite(), low)
    };
    (width > slack && depth > slack && !is_buried(&low, obstacles))
        .then_some((depth, side, against))
}

/// Whether the middle of the jaw's part is in a solid, and so in no gap.
fn is_buried(jaw: &Jaw, obstacles: &Obstacles) -> bool {
    let middle = jaw.shape.center();
    is_filled(
        Bounds::from_corners(middle.map(f32::next_down), middle.map(f32::next_up)),
        jaw,
        obstacles,
    )
}

/// Whether a jaw's face shows anywhere in line with its part. One at a seam between tiles does not.
fn is_bare(jaw: &Jaw, side: Side, obstacles: &Obstacles) -> bool {
    let (axis, at) = (side.axis(), face(&jaw.solid.bounds(), side));
    let mut patch = intersection(&jaw.shape.bounds(), &jaw.solid.bounds());
    let beyond = side.furthest(at.next_up(), at.next_down());
    (patch.min[axis], patch.max[axis]) = (at.min(beyond), at.max(beyond));
    !is_filled(patch, jaw, obstacles)
}

fn is_filled(region: Bounds, jaw: &Jaw, obstacles: &Obstacles) -> bool {
    let mut solids = SmallVec::<[Bounds; 8]>::new();
    obstacles.touching(jaw.part, &jaw.shape, region, |_, solid| {
        solids.extend(solid.role.one_way.is_none().then(|| solid.bounds()));
    });
    is_covered(region, &solids)
}

/// Whether the solids together fill a region. What one leaves over is left to those after it.
fn is_covered(mut region: Bounds, solids: &[Bounds]) -> bool {
    let Some(index) = solids.iter().position(|solid| solid.overlaps(&region)) else { return false };
    Side::ALL.into_iter().all(|side| {
        let (axis, cut, mut rest) = (side.axis(), face(&solids[index], side), region);
        if !side.is_beyond(face(&region, side), cut) {
            return true;
        }
        if side.is_positive() {
            (rest.min[axis], region.max[axis]) = (cut, cut);
        } else {
            (rest.max[axis], region.min[axis]) = (cut, cut);
        }
        is_covered(rest, &solids[index + 1..])
    })
}
