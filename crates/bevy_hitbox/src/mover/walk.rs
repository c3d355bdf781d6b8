//! A dynamic solid's move, with all the help that it asks for.

use bevy::prelude::*;
use smallvec::SmallVec;

use super::{
    Turn,
    barriers::Barriers,
    corner_nudge,
    crush::Presses,
    floor_snap,
    journal::Journal,
    obstacles::Obstacles,
    push_out::{Search, push_out},
    slide::Slide,
    step_up::{self, Stance},
    sweep::{Hit, Sweep},
    travel,
};
use crate::{Side, TraceAction, store::Walker};

/// The way that a body is to go.
#[derive(Clone, Copy)]
pub(crate) struct Course<'a> {
    pub(crate) start: Vec3,
    pub(crate) goal: Vec3,
    pub(crate) walker: &'a Walker,
    /// Whether it starts on a floor, and whether its own move, carry aside, goes up.
    pub(crate) is_grounded: bool,
    pub(crate) rises: bool,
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
/// press it at the end. `stopped_by` hears each hit that it slides from, and the sweep that makes it.
/// `sweeps` is left holding one for each part.
pub(crate) fn walk(
    course: Course,
    obstacles: &mut Obstacles,
    presses: &mut Presses,
    search: &mut Search,
    sweeps: &mut Vec<Sweep>,
    journal: &mut Journal,
    mut stopped_by: impl FnMut(&Hit, &Sweep),
) -> Walk {
    obstacles.ignore_presses(presses, course.start);

    // A body that grew into the floor would otherwise fall through it, or snag on the next tile.
    obstacles.only_resting = true;
    let start = push_out(course.start, obstacles, &mut Presses::default(), search);
    journal.push_out(start, obstacles);
    obstacles.only_resting = false;

    sweeps.clear();
    sweeps.extend(obstacles.parts(start).map(|(_, part)| Sweep::new(&part, course.goal)));
    let mut slide = Slide::new([start, course.goal], course.walker.least_rise);
    let mut floor = None;
    let (mut stopped, mut stance) =
        (BVec3::FALSE, Stance::new([start, course.goal], course.is_grounded));
    travel(sweeps, &mut slide, |sweeps| {
        let hit = obstacles.first_hit(sweeps)?;
        let (turn, action) = turn_at(&hit, course.walker, &mut stance, &sweeps[0], obstacles);
        if journal.is_on {
            journal.turn(action, turn, &hit, &sweeps[0], obstacles.store.at(hit.obstacle.id));
        }
        if !matches!(turn, Turn::Sidestep(_)) {
            stopped_by(&hit, &sweeps[0]);
            if let Turn::Stand { .. } = turn {
                (floor, stopped.y) = (Some(hit.obstacle), true);
            } else {
                stopped |= hit.normal().cmpne(Vec3::ZERO);
            }
            // Hit each moving solid once. If the body cannot then clear it, it is being pressed.
            if hit.obstacle.is_moving() && !matches!(turn, Turn::Bounce) {
                obstacles.ignore(&hit.obstacle, |_| hit.plane());
                presses.add_blow(
                    hit.obstacle,
                    if matches!(turn, Turn::Stand { .. }) { Side::Above } else { hit.side },
                );
            }
        }
        Some((hit, turn))
    });
    obstacles.ignored.clear();
    journal.travel(sweeps[0].goal.position);
    let end = presses.bear_down(sweeps[0].goal.position, obstacles);
    if journal.is_on {
        let presser = presses.iter().last().map(|press| obstacles.store.at(press.by.id));
        journal.note(TraceAction::Push, end, presser);
    }
    let is_flush =
        floor.is_some_and(|floor| floor_snap::is_flush_on(end, &floor, course.walker, obstacles));
    let end = if is_flush { end } else { floor_snap::settle(end, &course, &slide, obstacles) };
    journal.note(TraceAction::Snap, end, None);
    let end = if slide.is_cornered(end, &sweeps[0].goal) { start } else { end };
    journal.note(TraceAction::Stop, end, None);
    Walk { end, stopped }
}

/// The same for a push, after all solids have moved. Returns where it ends, and what held it back.
pub(crate) fn shove(
    course: Course,
    obstacles: &Obstacles,
    search: &mut Search,
) -> (Vec3, Barriers) {
    let sweeps =
        obstacles.parts(course.start).map(|(_, part)| Sweep::afterwards(&part, course.goal));
    let mut sweeps = SmallVec::<[_; 1]>::from_iter(sweeps);
    let mut slide = Slide::new([course.start, course.goal], course.walker.least_rise);
    let mut stance = Stance::new([course.start, course.goal], course.is_grounded);
    // Only a body's own move bounces.
    let walker = &Walker { bounces: false, ..*course.walker };
    travel(&mut sweeps, &mut slide, |sweeps| {
        let hit = obstacles.first_hit(sweeps)?;
        Some((hit, turn_at(&hit, walker, &mut stance, &sweeps[0], obstacles).0))
    });
    let end = floor_snap::settle(sweeps[0].goal.position, &course, &slide, obstacles);
    (search.polish(end, obstacles, Obstacles::is_sliver).unwrap_or(end), slide.barriers)
}

#[inline]
fn turn_at(
    hit: &Hit,
    walker: &Walker,
    stance: &mut Stance,
    sweep: &Sweep,
    obstacles: &Obstacles,
) -> (Turn, TraceAction) {
    if walker.bounces {
        return (Turn::Bounce, TraceAction::Bounce);
    }
    let is_floor = walker.is_floor(hit.normal());
    let help = if is_floor && walker.least_rise.is_some() {
        Some((floor_snap::stand_on(hit, obstacles), TraceAction::Land))
    } else {
        let ledge = (hit.side != Side::Below)
            .then(|| step_up::at_ledge(walker, stance, sweep, hit, obstacles));
        ledge.flatten().map(|turn| (turn, TraceAction::StepUp)).or_else(|| {
            let sidestep = corner_nudge::round_corner(walker, sweep, hit, obstacles)?;
            Some((Turn::Sidestep(sidestep), TraceAction::Nudge))
        })
    };
    if is_floor || matches!(help, Some((Turn::Stand { .. }, _))) {
        stance.stand_at(hit.impact.point);
    }
    stance.has_slid |= help.is_none() && hit.plane().is_slanted() && !hit.obstacle.is_moving();
    help.unwrap_or((Turn::Slide, if is_floor { TraceAction::Land } else { TraceAction::Hit }))
}
