//! The loop of every move: cast, turn at the first hit, and cast again.

use glam::{DVec3, Vec3};
use smallvec::SmallVec;

use super::{
    barriers::Barrier,
    obstacles::Obstacles,
    slide::Slide,
    sweep::{Hit, Sweep},
};
use crate::plane::Plane;

/// A body stops where it is after this many turns. Sliding needs three; bounces and stairs more.
const MOST_TURNS: usize = 256;

/// It also stops after this many turns on one spot, where more faces meet than it keeps in mind.
const MOST_ON_THE_SPOT: usize = 12;

/// No axis counts as rounded more finely than this share of the coarsest. With less, a body with no thickness could go far along a
/// plane to get onto it.
const FINEST: f64 = 1.0 / 256.0;

/// One for each part of a body.
pub(super) type Sweeps = SmallVec<[Sweep; 1]>;

/// How a move goes on from a hit.
#[derive(Clone, Copy)]
pub(super) enum Turn {
    Stop,
    /// With the part of the move that runs along the face.
    Slide,
    /// With the level part of the move, at the height of a floor, up to its `crest`.
    Stand {
        floor: Plane,
        crest: f64,
    },
    /// With the rest of the move mirrored in the face.
    Bounce,
    /// From a plane that is a little way across the face, where the way ahead is clear. The body first moves `aside`.
    Sidestep {
        to: Plane,
        aside: DVec3,
    },
}

/// The sweeps of a move that is made when all obstacles have come to their ends.
pub(super) fn sweeps_afterwards(start: Vec3, goal: Vec3, obstacles: &Obstacles) -> Sweeps {
    obstacles
        .parts(start)
        .map(|(number, part)| Sweep::new(number, &part, goal, Some(Vec3::ZERO)))
        .collect()
}

/// Takes the sweeps of a body's parts to their end. `next_turn` finds the next hit that changes their way, and they all
/// turn at it. Returns whether they got there, and did not give up on the way.
#[inline]
pub(super) fn travel(
    sweeps: &mut [Sweep],
    slide: &mut Slide,
    mut next_turn: impl FnMut(&[Sweep]) -> Option<(Hit, Turn)>,
) -> bool {
    let mut on_the_spot = 0;
    for _ in 0..MOST_TURNS {
        let before = sweeps[0].from.position;
        match &next_turn(sweeps) {
            Some((hit, Turn::Stop)) => {
                sweeps.iter_mut().for_each(|it| it.goal = it.at(hit));
                return true;
            }
            Some((hit, turn)) => take_turn(sweeps, slide, hit, *turn),
            None if sweeps[0].until < 1.0 => {
                sweeps.iter_mut().for_each(Sweep::finish_leg);
                slide.level_off();
            }
            None => return true,
        }
        if slide.is_slanted {
            let (goal, until) = slide.aim(&sweeps[0]);
            debug_assert!(goal.is_finite(), "the goal is {goal}");
            sweeps.iter_mut().for_each(|it| (it.goal.position, it.until) = (goal, until));
            on_the_spot = if sweeps[0].from.position == before { on_the_spot + 1 } else { 0 };
            if on_the_spot > MOST_ON_THE_SPOT {
                break;
            }
        }
    }
    sweeps.iter_mut().for_each(|sweep| (sweep.goal, sweep.until) = (sweep.here(), 1.0));
    false
}

#[inline]
fn take_turn(sweeps: &mut [Sweep], slide: &mut Slide, hit: &Hit, turn: Turn) {
    for sweep in &mut *sweeps {
        match turn {
            Turn::Bounce => sweep.bounce(hit),
            Turn::Sidestep { to, aside } => sweep.sidestep(hit, to, aside),
            _ => sweep.slide(hit),
        }
    }
    let (mut here, is_moving, face, up) =
        (sweeps[0].from.position, hit.is_moving, hit.face.plane, slide.up);
    slide.is_slanted |= face.is_slanted() || !up.is_axis();
    // At a corner the body can be a little behind the face that it has met.
    if hit.face.is_at_corner && face.is_slanted() && !is_moving && face.depth(here) > 0.0 {
        match turn {
            // Falling straight onto a corner: rest on the corner, not on the extended plane.
            Turn::Stand { floor, crest } if up.level(slide.wanted) == up.level(here) => {
                return slide.stand_on(Barrier::resting(Plane::through(here, floor.normal)), crest);
            }
            // Left behind the plane, the body would catch on the next piece.
            Turn::Stand { floor, .. } => here += up.vector() * floor.lift(here, &up),
            Turn::Slide => here = onto_plane(here, &face, sweeps[0].goal.slack().into()),
            _ => {}
        }
        sweeps.iter_mut().for_each(|sweep| sweep.restart_at(here));
    }
    match turn {
        Turn::Bounce => *slide = Slide::new([here.as_vec3(), sweeps[0].goal.position], up, None),
        Turn::Stand { floor, crest } => {
            slide.stand_on(Barrier { plane: floor, is_moving }, crest);
            if let Some(time) = sweeps[0].obstacles_time().filter(|_| is_moving) {
                slide.floor_rise = up.height(hit.obstacle.travel()) * (1.0 - time);
            }
        }
        Turn::Sidestep { to, .. } if to.normal == up.vector() => {
            slide.stand_on(Barrier::resting(to), to.offset)
        }
        Turn::Sidestep { to, .. } => {
            slide.barriers.remove_passed(here, sweeps[0].goal.slack());
            slide.add_wall(Barrier::resting(to), here);
        }
        Turn::Slide | Turn::Stop => slide.add_wall(Barrier { plane: face, is_moving }, here),
    }
}

/// Moves a position that rounding has left behind a plane onto it. Each axis takes its share by its own `slack`, or a coarse one
/// would put the body into a face that lies across a fine one.
fn onto_plane(position: DVec3, plane: &Plane, slack: DVec3) -> DVec3 {
    let slack = slack.max(DVec3::splat(FINEST * slack.max_element()));
    let way = (plane.normal * slack * slack).normalize_or(plane.normal);
    position + way * (plane.depth(position) / way.dot(plane.normal))
}
