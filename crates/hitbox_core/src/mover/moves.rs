//! The one function that moves a body, for its own move, a carry, a push and a query.

use glam::{BVec3, Vec3};
use smallvec::SmallVec;

use super::{
    barriers::Barriers,
    corner,
    course::{Course, Move},
    crush::Presses,
    curve,
    depenetrate::Search,
    ground,
    log::{Log, TraceAction},
    obstacles::Obstacles,
    settings::Settings,
    slide::Slide,
    snap, step_up,
    step_up::Stance,
    sweep::{Hit, Sweep},
    travel::{Turn, sweeps_afterwards, travel},
};
use crate::tolerance::CORNERED;

/// Where a move went.
#[derive(Clone, Copy, Debug)]
pub struct Outcome {
    /// The body's position at the end.
    pub end: Vec3,
    /// The [axes](crate::up::Up::to_squared) on which something stopped or pushed it along its path.
    pub stopped: BVec3,
    /// How far it has stepped up, or if that is negative, how far it has snapped down beyond its own fall.
    pub stepped: f32,
}

/// What a moving box does at something that it hits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Response {
    /// The move ends there.
    Stop,
    /// It goes on with the part of the move that runs along the face.
    Slide,
    /// It goes on with the rest of the move mirrored in the face.
    Bounce,
    /// It passes through, and the hit is listed.
    Cross,
    /// It passes through, and the hit is not listed.
    Ignore,
}

impl Response {
    #[doc(hidden)]
    #[inline]
    pub fn passes_through(self) -> bool {
        matches!(self, Self::Cross | Self::Ignore)
    }
}

/// Hears of a move's hits, in order. Each comes with the sweep of the body's first part.
pub trait Listener {
    /// What the body does at a hit. Once it has passed through an obstacle, the level must leave that out.
    fn respond(&mut self, _hit: &Hit, _sweep: &Sweep) -> Response {
        Response::Slide
    }

    /// Whether any response may be to pass through. All the hits of a leg are then found at once.
    fn may_pass(&self) -> bool {
        false
    }

    /// A hit has stopped or turned the body. It is not called for one that the body stepped up or was nudged round.
    fn blocked(&mut self, _hit: &Hit, _sweep: &Sweep) {}

    /// The latest of those hits was on the edge of a ledge, which holds the body up as a floor would.
    fn held_up(&mut self) {}
}

impl Listener for () {}

/// Buffers that are reused between moves, and the results of the latest move.
#[derive(Default)]
pub struct Mover {
    /// Before a move, the solids that press the body at its start. After it, those that crush the body, the deepest first.
    pub presses: Presses,
    /// What was done to the body, if that is asked for.
    pub log: Log,
    /// The faces that held back the latest push.
    pub barriers: Barriers,
    pub(super) sweeps: Vec<Sweep>,
    search: Search,
}

impl Mover {
    /// The way of each part in the latest move that had a path. There is none after a [stroll](Self::stroll), which is straight.
    pub fn sweeps(&self) -> &[Sweep] {
        &self.sweeps
    }

    /// Takes a body along its course.
    #[inline]
    pub fn move_body(
        &mut self,
        course: &Course,
        obstacles: &mut Obstacles,
        listener: &mut dyn Listener,
    ) -> Outcome {
        debug_assert!(course.goal.is_finite(), "the goal is {}", course.goal);
        let mut outcome = match course.kind {
            Move::Jump => Outcome { end: course.goal, stopped: BVec3::FALSE, stepped: 0.0 },
            Move::Walk | Move::Push => self.follow_path(course, obstacles, listener),
        };
        if course.kind == Move::Push {
            outcome.end = self.search.remove_slivers(outcome.end, course.settings, obstacles);
            return outcome;
        }
        self.log.note(TraceAction::Jump, outcome.end, None);
        self.presses.ignore_in(obstacles, outcome.end);
        let came_from =
            (course.kind == Move::Jump && course.start != course.goal).then_some(course.start);
        let arrival = outcome.end;
        outcome.end = self.search.depenetrate(
            arrival,
            came_from,
            course.settings,
            obstacles,
            &mut self.presses,
        );
        self.log.push_out(outcome.end, obstacles);
        if outcome.end != arrival && course.kind == Move::Walk && self.presses.is_empty() {
            let settled = snap::settle_again([arrival, outcome.end], course, obstacles);
            outcome.end = settled.unwrap_or(outcome.end);
            self.log.note(TraceAction::Snap, outcome.end, None);
        }
        self.presses.keep_crushing(outcome.end, obstacles);
        outcome
    }

    fn follow_path(
        &mut self,
        course: &Course,
        obstacles: &mut Obstacles,
        listener: &mut dyn Listener,
    ) -> Outcome {
        let (Self { presses, log, barriers, sweeps, search }, settings) = (self, course.settings);
        let is_push = course.kind == Move::Push;
        let (start, carry) = match is_push {
            true => (course.start, Some(Vec3::ZERO)),
            false => begin_walk(course, obstacles, presses, search, log),
        };
        let origin = course.start;
        let course = &Course { start: course.start + carry.unwrap_or_default(), ..*course };

        sweeps.clear();
        for (number, part) in obstacles.parts(start) {
            sweeps.push(Sweep::new(number, &part, course.goal, carry));
        }
        let mut slide = Slide::new([start, course.goal], settings.up, settings.min_floor_dot);
        let mut stance = Stance::new([start, course.goal], course.is_grounded, &settings.up);
        let (mut floor, mut bends, mut stopped) = (None, curve::Bends::new(), BVec3::FALSE);
        let (may_pass, mut has_bounced, mut has_stepped_up) = (listener.may_pass(), false, false);
        let mut stepped = 0.0;
        let has_arrived = travel(sweeps, &mut slide, |sweeps| {
            let mut answer = |hit| (hit, listener.respond(&hit, &sweeps[0]));
            let (hit, response) = if may_pass {
                obstacles.all_hits(sweeps).map(answer).find(|(_, it)| !it.passes_through())?
            } else {
                answer(obstacles.first_hit(sweeps)?)
            };
            let (turn, action) = match response {
                Response::Stop => (Turn::Stop, TraceAction::Hit),
                Response::Bounce => (Turn::Bounce, TraceAction::Bounce),
                _ => help_at(&hit, settings, &mut stance, presses, &sweeps[0], obstacles),
            };
            has_stepped_up |= action == TraceAction::StepUp;
            log.turn(action, turn, &hit, &sweeps[0]);
            let mut side = hit.side();
            match turn {
                Turn::Sidestep { to, .. } => {
                    if action == TraceAction::StepUp {
                        stepped +=
                            to.depth(obstacles.beside(&sweeps[0], &hit).position.into()).max(0.0);
                    }
                    return Some((hit, turn));
                }
                Turn::Stand { .. } => {
                    floor = Some(hit.obstacle);
                    // The axis that is nearest to a slanted up can run along the floor.
                    if settings.up.is_axis() {
                        side = settings.up.side();
                    }
                }
                Turn::Slide if hit.face.may_bend => {
                    bends.push((hit.obstacle, hit.face.plane.normal))
                }
                Turn::Slide => {}
                Turn::Stop => bends.clear(),
                Turn::Bounce => (bends, has_bounced) = (curve::Bends::new(), true),
            }
            listener.blocked(&hit, &sweeps[0]);
            if action == TraceAction::StepUp {
                listener.held_up();
            }
            let is_standing = matches!(turn, Turn::Stand { .. });
            let normal = if is_standing { settings.up.vector().as_vec3() } else { hit.normal() };
            stopped |= settings.up.axes_of(normal);
            // Hit each solid that advances on the body once. If the body cannot then clear it, it is being pressed.
            // A ledge has only held it up, and can still be in its way.
            if hit.advances() && !matches!(action, TraceAction::Bounce | TraceAction::StepUp) {
                presses.add_blow(&hit, side, &sweeps[0], obstacles);
            }
            Some((hit, turn))
        });
        // A body that has given up stands still, and the solids go on.
        while !has_arrived && let Some(hit) = obstacles.first_hit(sweeps) {
            match hit.advances() {
                true => presses.add_blow(&hit, hit.side(), &sweeps[0], obstacles),
                false => obstacles.ignore(&hit.obstacle, hit.face.plane),
            }
        }
        obstacles.ignore_nothing();
        let slid = sweeps[0].goal.position;
        log.travel(slid);

        let mut end = presses.push(slid, obstacles);
        let is_as_on_land = carry.is_some() && start == course.start;
        if !is_as_on_land && obstacles.any_moves() {
            end = undo_breaches([origin, end], &sweeps[0], presses, obstacles);
        }
        log.note(TraceAction::Push, end, presses.last().map(|press| press.by.id));
        let pushed = end;
        let has_left_its_spot = || {
            f64::from(start.distance(end))
                > CORNERED * f64::from(sweeps[0].goal.slack().max_element())
        };
        // The slide's planes tell nothing of a place to which a press has taken the body.
        if !bends.is_empty() && has_left_its_spot() && presses.is_empty() && pushed == slid {
            end = curve::follow(end, bends, may_pass, &slide, obstacles);
            log.travel(end);
        }
        if presses.is_empty()
            && !floor.is_some_and(|floor| snap::is_flush_on(end, &floor, settings, obstacles))
        {
            let unsettled = end;
            end = snap::settle(end, course, &slide, has_stepped_up, obstacles);
            let [before, after, wanted] =
                [unsettled, end, course.goal].map(|it| settings.up.height(it));
            stepped = match stepped > 0.0 {
                true => (stepped + after - before).max(0.0),
                false => (after - before.min(wanted)).min(0.0),
            };
            log.note(TraceAction::Snap, end, None);
        }
        if end != pushed {
            sweeps.iter_mut().for_each(Sweep::mark_goal);
        }
        if is_push {
            *barriers = slide.barriers;
        } else if !has_bounced
            && presses.is_empty()
            && is_set_back(start, end, course, &slide, obstacles)
        {
            (end, stepped) = (start, 0.0);
            log.note(TraceAction::Stop, end, None);
        }
        Outcome { end, stopped, stepped: stepped as f32 }
    }
}

/// Where a walk really starts. If the solids [all go one way](Obstacles::carried_start), it comes with how far they have taken
/// the body along.
#[inline]
fn begin_walk(
    course: &Course,
    obstacles: &mut Obstacles,
    presses: &Presses,
    search: &mut Search,
    log: &mut Log,
) -> (Vec3, Option<Vec3>) {
    log.note(TraceAction::Jump, course.start, None);
    presses.ignore_in(obstacles, course.start);
    let (settings, previous) = (course.settings, obstacles.previous);
    let pinches = &mut Presses::default();
    if presses.is_empty()
        && let Some(carried) = obstacles.carried_start(course.start, course.goal)
    {
        let carry = carried - course.start;
        obstacles.previous = previous.map(|it| it + carry);
        let free = search.depenetrate(carried, None, settings, obstacles, pinches);
        if pinches.is_empty() {
            log.push_out(course.start + (free - carried), obstacles);
            return (free, Some(carry));
        }
        // With no room to be taken along, it has to meet each solid as that moves.
        obstacles.previous = previous;
        obstacles.ignore_nothing();
    }

    // A body that grew into the floor would otherwise fall through it, or snag on the next tile.
    let mut start = obstacles.leave_moving(course.start);
    obstacles.only_resting = true;
    if start != course.start {
        let mut sweeps = sweeps_afterwards(course.start, start, obstacles);
        let mut slide = Slide::new([course.start, start], settings.up, None);
        travel(&mut sweeps, &mut slide, |it| Some((obstacles.first_hit(it)?, Turn::Slide)));
        start = sweeps[0].goal.position;
    }
    let free = search.depenetrate(start, None, settings, obstacles, pinches);
    log.push_out(free, obstacles);
    obstacles.only_resting = false;
    (free, None)
}

/// Where a body ends that has gone from one position to another, once the sheets that have got past its centre have pushed it back.
fn undo_breaches(
    [start, mut end]: [Vec3; 2],
    sweep: &Sweep,
    presses: &mut Presses,
    obstacles: &mut Obstacles,
) -> Vec3 {
    let offset = sweep.goal.offset().as_dvec3();
    let corners = sweep.path().corners().iter().map(|(time, it)| (*time, it.center() - offset));
    let mut way = SmallVec::<[_; 12]>::from_iter([(0.0, start.into())].into_iter().chain(corners));
    way.extend([sweep.goal.position, end].map(|it| (1.0, it.as_dvec3())));
    for breach in obstacles.breaches(&way) {
        if presses.add_breach(&breach, obstacles) {
            end = presses.push(end, obstacles);
        }
    }
    end
}

/// Whether a body has ended no further along its heading than it began, and could have stayed there. In a corner of slanted faces
/// it would otherwise go back and forth, since each move ends by planes that only approximate them.
#[inline]
fn is_set_back(
    start: Vec3,
    end: Vec3,
    course: &Course,
    slide: &Slide,
    obstacles: &Obstacles,
) -> bool {
    let Course { settings, is_grounded, rises, .. } = *course;
    if end == start || !slide.is_slanted && !slide.barriers.is_empty() {
        return false;
    }
    let (wanted, went) = ((course.goal - start).as_dvec3(), (end - start).as_dvec3());
    let is_slight =
        || went.length() <= CORNERED * f64::from(obstacles.envelope(start).slack().max_element());
    // Only a walker is held by a slope. Any other body slides down it.
    let stands = || {
        settings.up.level(wanted).dot(went) <= 0.0
            && (is_grounded && !rises && (settings.walks() || is_slight()))
            && ground::find(start, settings, obstacles).is_some()
    };
    let is_cornered = wanted.dot(went) <= 0.0 && settings.up.height(went) >= 0.0 && is_slight();
    // A fall within rounding hits nothing. Left alone, push-out would then slide a standing body down its slope.
    (is_cornered || (slide.is_slanted || is_slight()) && stands())
        && slide.barriers.all().all(|it| !it.is_moving)
        && obstacles.is_free(start)
}

/// The turn at a hit: onto a floor, up a ledge, round a corner, or else along the face.
#[inline]
fn help_at(
    hit: &Hit,
    settings: &Settings,
    stance: &mut Stance,
    presses: &Presses,
    sweep: &Sweep,
    obstacles: &Obstacles,
) -> (Turn, TraceAction) {
    if presses.forbid_climb(hit, sweep, &settings.up) {
        return (Turn::Stop, TraceAction::Hit);
    }
    let is_floor = settings.is_floor(hit.face.plane.normal);
    let help = if is_floor && settings.walks() {
        Some((snap::stand_on(hit, &settings.up, obstacles), TraceAction::Land))
    } else if let Some(turn) = step_up::at_ledge(settings, stance, sweep, hit, obstacles)
        && stance.admits(&turn, &obstacles.beside(sweep, hit), settings)
    {
        stance.moving_ledges += u8::from(hit.is_moving);
        Some((turn, TraceAction::StepUp))
    } else {
        corner::round_corner(settings, sweep, hit, obstacles)
            .map(|it| (Turn::Sidestep { to: it.to, aside: it.aside }, TraceAction::Nudge))
    };
    let help = help.filter(|(turn, _)| match *turn {
        Turn::Sidestep { to, aside } => {
            !presses.oppose(to.normal) && !obstacles.is_sidestep_cut_off(sweep, hit, to, aside)
        }
        _ => true,
    });
    if is_floor || matches!(help, Some((Turn::Stand { .. }, _))) {
        stance.stand_at(settings.up.height(hit.face.point));
    }
    stance.has_slid |= help.is_none() && hit.face.plane.is_slanted() && !hit.is_moving;
    help.unwrap_or((Turn::Slide, if is_floor { TraceAction::Land } else { TraceAction::Hit }))
}
