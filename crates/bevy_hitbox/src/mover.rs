//! One body against obstacles. These are plain functions that change nothing in the store, so the
//! step and the immediate moves of [`HitboxQuery`](crate::HitboxQuery) share them, on any thread.
//!
//! A [`walk`](walk::walk) has these phases:
//!
//! 1. It leaves the resting solids that it starts in, by [`push_out`].
//! 2. It [`travel`]s, and at each hit tries each kind of help before it slides.
//! 3. The solids that moved into it bear down on it.
//! 4. It settles onto a floor, by [`floor_snap`].
//!
//! Being stopped and being pushed are one thing: after a hit, the body's goal is held flush with
//! where that face is at the end of the step.

pub(crate) mod barriers;
mod clearance;
mod corner_nudge;
pub(crate) mod crush;
mod floor_snap;
pub(crate) mod footing;
mod groove;
mod hits;
mod ignored;
pub(crate) mod journal;
mod ledge;
mod narrow_gap;
pub(crate) mod neighbours;
pub(crate) mod obstacles;
pub(crate) mod push_out;
mod sidestep;
pub(crate) mod slide;
pub(crate) mod step_up;
pub(crate) mod sweep;
pub(crate) mod walk;

use bevy::prelude::*;
use hitbox_core::plane::Plane;

use crate::Side;
use barriers::Barrier;
use sidestep::Sidestep;
use slide::Slide;
use sweep::{Hit, Sweep};

/// A body stops where it is after this many turns. Sliding needs three; bounces and stairs more.
const MOST_TURNS: usize = 256;

/// It also stops after this many turns on one spot, where more faces meet than it keeps in mind.
const MOST_ON_THE_SPOT: usize = 12;

/// How a move goes on from a hit.
#[derive(Clone, Copy)]
pub(crate) enum Turn {
    Stop,
    /// With the part of the move that runs along the face.
    Slide,
    /// With the horizontal part of the move, at the height of a floor, up to its `crest`.
    Stand {
        floor: Plane,
        crest: f32,
    },
    /// With the rest of the move mirrored in the face.
    Bounce,
    /// From a little way across the face, where the way ahead is clear.
    Sidestep(Sidestep),
}

/// Takes the sweeps of a body's parts to their end. `next_turn` finds the next hit that changes their
/// way, and they all turn at it.
#[inline]
pub(crate) fn travel(
    sweeps: &mut [Sweep],
    slide: &mut Slide,
    mut next_turn: impl FnMut(&[Sweep]) -> Option<(Hit, Turn)>,
) {
    let mut on_the_spot = 0;
    for _ in 0..MOST_TURNS {
        let before = sweeps[0].position;
        match &next_turn(sweeps) {
            Some((hit, Turn::Stop)) => {
                return sweeps.iter_mut().for_each(|it| it.goal = it.at(hit));
            }
            Some((hit, turn)) => take_turn(sweeps, slide, hit, *turn),
            None if sweeps[0].until < 1.0 => {
                sweeps.iter_mut().for_each(Sweep::finish_leg);
                slide.level_off();
            }
            None => return,
        }
        if slide.has_shapes {
            let (goal, until) = slide.aim(&sweeps[0]);
            sweeps.iter_mut().for_each(|it| (it.goal.position, it.until) = (goal, until));
            on_the_spot = if sweeps[0].position == before { on_the_spot + 1 } else { 0 };
            if on_the_spot > MOST_ON_THE_SPOT {
                break;
            }
        }
    }
    for sweep in sweeps {
        sweep.goal =
            if slide.has_shapes { sweep.goal.at(sweep.position.as_vec3()) } else { sweep.here() };
    }
}

#[inline]
fn take_turn(sweeps: &mut [Sweep], slide: &mut Slide, hit: &Hit, turn: Turn) {
    for sweep in &mut *sweeps {
        match turn {
            Turn::Bounce => sweep.bounce(hit),
            Turn::Sidestep(Sidestep { way, to }) => sweep.sidestep(hit, way, to),
            _ => sweep.slide(hit),
        }
    }
    let (mut here, is_moving) = (sweeps[0].position, hit.obstacle.is_moving());
    slide.has_shapes |= !hit.is_between_boxes();
    // At a corner the body can be a little behind the face that it has met.
    let (face, falls_straight) = (hit.plane(), slide.wanted.as_dvec3().xz() == here.xz());
    let is_behind =
        hit.is_at_corner && !hit.is_between_boxes() && !is_moving && face.depth(here) > 0.0;
    match turn {
        // It is on the corner, and the face's plane is in the air there.
        Turn::Stand { floor, crest } if is_behind && falls_straight => {
            return slide.stand_on(Barrier::resting(Plane::through(here, floor.normal)), crest);
        }
        // It would catch on the next piece.
        Turn::Stand { floor, .. } if is_behind => here.y += floor.depth(here) / floor.normal.y,
        Turn::Slide if is_behind => here += face.normal * face.depth(here),
        _ => {}
    }
    if is_behind {
        sweeps.iter_mut().for_each(|sweep| sweep.restart_at(here));
    }
    match turn {
        Turn::Bounce => *slide = Slide::new([here.as_vec3(), sweeps[0].goal.position], None),
        Turn::Stand { floor, crest } => slide.stand_on(Barrier { plane: floor, is_moving }, crest),
        Turn::Sidestep(Sidestep { way: Side::Above, to }) => {
            slide.stand_on(Barrier::resting(Plane::beyond(Side::Above, to)), to)
        }
        Turn::Sidestep(Sidestep { way, to }) => {
            slide.add_wall(Barrier::resting(Plane::beyond(way, to)), here)
        }
        Turn::Slide | Turn::Stop => slide.add_wall(Barrier { plane: face, is_moving }, here),
    }
}
