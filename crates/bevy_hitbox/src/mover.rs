//! One body against obstacles. These are plain functions that change nothing in the store, so the
//! step and [`HitboxQuery::move_box`](crate::HitboxQuery::move_box) share them, on any thread.
//!
//! A [`walk`] has these phases:
//!
//! 1. It leaves the resting solids that it starts in, by [`push_out`].
//! 2. It [`travel`]s, and at each hit tries each kind of help before it slides.
//! 3. The solids that moved into it bear down on it.
//!
//! Being stopped and being pushed are one thing: after a hit, the body's goal is held flush with
//! where that face is at the end of the step.

mod corner_nudge;
pub(crate) mod crush;
mod narrow_gap;
pub(crate) mod obstacles;
pub(crate) mod push_out;
mod sidestep;
pub(crate) mod step_up;
pub(crate) mod sweep;

use bevy::prelude::*;

use crate::{Side, store::Walker};
use crush::Presses;
use obstacles::Obstacles;
use push_out::{Search, push_out};
use sidestep::Sidestep;
use sweep::{Hit, Sweep};

/// A body stops where it is after this many turns. Sliding needs three; bounces and stairs more.
const MOST_TURNS: usize = 256;

/// How a move goes on from a hit.
#[derive(Clone, Copy)]
pub(crate) enum Turn {
    Stop,
    /// With the part of the move that runs along the face.
    Slide,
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
    mut next_turn: impl FnMut(&[Sweep]) -> Option<(Hit, Turn)>,
) {
    for _ in 0..MOST_TURNS {
        let Some((hit, turn)) = next_turn(sweeps) else { return };
        for sweep in &mut *sweeps {
            match turn {
                Turn::Stop => sweep.goal = sweep.at(&hit),
                Turn::Slide => sweep.slide(&hit),
                Turn::Bounce => sweep.bounce(&hit),
                Turn::Sidestep(Sidestep { way, to }) => sweep.sidestep(&hit, way, to),
            }
        }
        if matches!(turn, Turn::Stop) {
            return;
        }
    }
    for sweep in sweeps {
        sweep.goal = sweep.here();
    }
}

/// Where a walk went.
pub(crate) struct Walk {
    pub(crate) end: Vec3,
    /// The axes on which something stopped or pushed the body.
    pub(crate) stopped: BVec3,
}

/// Follows a dynamic solid's path among solids that move at the same time.
///
/// `presses` holds the solids that pressed the body at the start, and is left holding those that
/// press it at the end. `stopped_by` hears each hit that it slides from, with its time in the step.
/// `sweeps` is left holding one for each part.
pub(crate) fn walk(
    [start, goal]: [Vec3; 2],
    walker: &Walker,
    obstacles: &mut Obstacles,
    presses: &mut Presses,
    search: &mut Search,
    sweeps: &mut Vec<Sweep>,
    mut stopped_by: impl FnMut(&Hit, f64),
) -> Walk {
    obstacles.ignored.extend(presses.pairs());

    // A body that grew into the floor would otherwise fall through it, or snag on the next tile.
    obstacles.only_resting = true;
    let start = push_out(start, obstacles, &mut Presses::default(), search);
    obstacles.only_resting = false;

    sweeps.clear();
    sweeps.extend(obstacles.parts(start).map(|(_, part)| Sweep::new(&part, goal)));
    let (mut stopped, mut is_standing) = (BVec3::FALSE, walker.ground().is_some());
    travel(sweeps, |sweeps| {
        let hit = obstacles.first_hit(sweeps)?;
        is_standing |= hit.side == Side::Above;
        let help = match hit.side {
            Side::Above => None,
            Side::Below => corner_nudge::round_corner(walker, &sweeps[0], &hit, obstacles),
            _ if is_standing => step_up::onto_ledge(walker, &sweeps[0], &hit, obstacles),
            _ => None,
        };
        if let Some(sidestep) = help {
            return Some((hit, Turn::Sidestep(sidestep)));
        }
        stopped_by(&hit, sweeps[0].fraction(&hit));
        stopped.set(hit.side.axis(), true);
        // Hit each moving solid once. If the body cannot then clear it, it is being pressed.
        if hit.obstacle.is_moving() {
            obstacles.ignored.push(hit.obstacle.pair());
            presses.add_blow(hit.obstacle, hit.side);
        }
        Some((hit, Turn::Slide))
    });
    obstacles.ignored.clear();
    let end = presses.bear_down(sweeps[0].goal.position, obstacles);
    Walk { end, stopped }
}
