//! Takes each dynamic solid, and all else that bounces, along its path and out of the static and kinematic solids.
//!
//! No body's move depends on another's, so they are shared among threads. Only a body that rides on
//! a rider waits, for the wave that has its ground in it.

mod children;
mod conveyors;
mod immovables;
mod journal;
mod presses;
mod revise;
mod riders;
mod swings;

use std::ops::Range;

use arrayvec::ArrayVec;
use bevy::{platform::cell::SyncCell, prelude::*};
use hitbox_core::{
    bounds::rank,
    mover::{Course, Gathered, Hit, Listener, Move, Mover, Obstacle, Response, Settings, Sweep},
    pair::Impact,
    path::{Corner, Path},
    shape::{BodyId, Placed},
    tolerance::GATHER_MARGIN,
};
use hitbox_tree::Layers;

use crate::{
    Bounds, CrushEvent, TraceEntry,
    parallel::Jobs,
    state::pressed::{Held, Pressed},
    store::{Body, Slot, SlotSet, Sparse, Store},
};
use immovables::{Near, admit};
use riders::{Carry, Riders};
use swings::Swings;

pub(super) use immovables::{Immovables, obstacles_of};
pub(super) use riders::{ground_of, part_of_carry};

/// The bodies whose obstacles are looked for together.
const RUN: usize = 32;

/// The first moment in the step at which a path meets a body.
#[derive(Clone, Copy, Debug)]
pub(super) struct Crossing {
    pub(super) ids: [BodyId; 2],
    /// Its time is of the whole step, and its face is the second body's.
    pub(super) impact: Impact,
    pub(super) blocks: bool,
}

/// What came of the moves, besides the positions in the store.
#[derive(Default)]
pub(super) struct Moved {
    /// For each path that bends, its run of `corners`, which leaves out its end.
    bends: Sparse<Range<usize>>,
    corners: Vec<Corner>,
    swings: Swings,
    /// What stopped or turned the paths. The hits of each hitbox follow each other, in order.
    pub(super) crossings: Vec<Crossing>,
    pub(super) crushes: Vec<CrushEvent>,
    pub(super) immovables: Immovables,
    /// How far each rider was carried.
    pub(super) carried: Sparse<Vec3>,
    /// What was done to each hitbox, while the step is recorded.
    pub(super) entries: Vec<(Entity, TraceEntry)>,
    is_recorded: bool,
}

impl Moved {
    /// A body's way through the step, to where it is now.
    pub(super) fn path(&self, body: Body) -> Path {
        let mut path = match self.bends.get(body.slot) {
            Some(run) => Path::through(&self.corners[run.clone()]),
            None => Path::starting_at(body.start_bounds().into()),
        };
        path.push(1.0, body.bounds().into());
        path
    }

    /// The same as `other` sees it. One that bends was walked within its level.
    pub(super) fn path_beside(&self, body: Body, other: Body) -> Path {
        if !self.is_straight(body) {
            return self.path(body);
        }
        Path::through(&[(0.0, body.start_bounds_beside(other).into()), (1.0, body.bounds().into())])
    }

    #[inline]
    pub(super) fn has_path(&self, body: Body) -> bool {
        body.has_path() || self.swing(body).is_some()
    }

    /// Whether it does not bend. It may swing.
    #[inline]
    pub(super) fn is_straight(&self, body: Body) -> bool {
        self.bends.get(body.slot).is_none()
    }

    fn take_paths(&mut self, outcomes: &mut Outcomes) {
        let mut start = self.corners.len();
        for (slot, count) in outcomes.bends.drain(..) {
            self.bends.insert(slot, start..start + count);
            start += count;
        }
        self.corners.append(&mut outcomes.corners);
        self.crossings.append(&mut outcomes.crossings);
        self.entries.append(&mut outcomes.entries);
    }

    /// The box around a body's path.
    #[inline(always)]
    pub(super) fn reach(&self, body: Body) -> Bounds {
        if self.is_plain(body) {
            return body.reach();
        }
        self.swings.reaches.get(body.slot).copied().unwrap_or_else(|| self.path(body).bounds())
    }

    /// Whether it neither bends nor swings.
    #[inline(always)]
    pub(super) fn is_plain(&self, body: Body) -> bool {
        self.is_straight(body) && self.swings.reaches.get(body.slot).is_none()
    }
}

#[derive(Default)]
pub(super) struct Moves {
    /// The hitboxes that may have to move, by their first parts.
    active: SlotSet,
    wave: Vec<Slot>,
    riders: Riders,
    jobs: Jobs<Outcomes>,
    held: Vec<Held>,
    moved: Moved,
    /// For a move that is made again.
    again: Outcomes,
    /// For each body whose move has been made again, the first of the crossings that can be its own.
    repeated: Sparse<usize>,
}

/// What is to become of some bodies.
#[derive(Default)]
struct Outcomes {
    ends: Vec<(Slot, Vec3)>,
    /// What each rider got from its ground, and how far it was really carried.
    carried: Vec<(Slot, Carry, Vec3)>,
    /// Each with the number of its corners.
    bends: Vec<(Slot, usize)>,
    corners: Vec<Corner>,
    crossings: Vec<Crossing>,
    crushes: Vec<CrushEvent>,
    held: Vec<Held>,
    entries: Vec<(Entity, TraceEntry)>,
    is_recorded: bool,
    mover: Mover,
    /// For each of the bodies that are being moved, the solids near it.
    near: Vec<Near>,
    gathered: Room,
}

struct Room(SyncCell<Gathered>);

impl Default for Room {
    fn default() -> Self {
        Self(SyncCell::new(default()))
    }
}

impl Moves {
    pub(super) fn moved(&self) -> &Moved {
        &self.moved
    }

    /// `pressed` comes from the last step, and is left as this one finds it.
    pub(super) fn run(&mut self, store: &mut Store, pressed: &mut Pressed, is_recorded: bool) {
        self.moved.is_recorded = is_recorded;
        self.moved.entries.clear();
        self.moved.bends.clear();
        self.moved.corners.clear();
        self.moved.swings.clear();
        self.moved.crossings.clear();
        self.moved.crushes.clear();
        self.moved.carried.clear();
        self.moved.immovables.update(store);
        self.choose_active(store);
        self.riders.find(store, &mut self.active);
        let bouncing = store.dirty().changed.and(&store.kinds().bouncing).map(|it| store.body(it));
        let shots = bouncing.filter(|body| !body.is_dynamic() && body.has_path());
        self.active.extend(shots.map(|body| body.first().slot));
        self.wave.extend(self.active.iter());
        while !self.wave.is_empty() {
            self.run_wave(store, pressed);
            self.riders.next_wave(&mut self.wave);
        }
        store.flush();
        pressed.replace(self.held.drain(..));
        self.moved.crushes.sort_by_key(|crush| store.of(crush.entity).map(|it| rank(&it.bounds())));
    }

    /// Those that have changed, and those that a changed solid may push.
    fn choose_active(&mut self, store: &Store) {
        let (kinds, changed) = (store.kinds(), &store.dirty().changed);
        let first = |slot| store.body(slot).first().slot;
        let pushers = || changed.and(&kinds.fixed).chain(changed.and(&kinds.kinematic));
        self.active.clear();
        if pushers().nth(kinds.dynamic.len()).is_some() {
            return self.active.extend(kinds.dynamic.iter().map(first));
        }
        self.active.extend(changed.and(&kinds.dynamic).map(first));
        for pusher in pushers().map(|slot| store.body(slot)) {
            let near = store.dynamic_tree().query(Immovables::reach(pusher));
            self.active.extend(near.filter(|&slot| kinds.dynamic.contains(slot)).map(first));
        }
    }

    fn run_wave(&mut self, store: &mut Store, pressed: &Pressed) {
        let Self { wave, riders, jobs, held, moved, .. } = self;
        let all = jobs.share(wave, 64, |slots, outcomes| {
            outcomes.is_recorded = moved.is_recorded;
            for run in slots.chunks(RUN) {
                let (mut plans, mut regions) =
                    (ArrayVec::<_, RUN>::new(), ArrayVec::<_, RUN>::new());
                for body in run.iter().map(|&slot| store.body(slot)) {
                    let plan = Plan::new(body, riders.carry(body), &[]);
                    regions.push(plan.region());
                    plans.push(plan);
                }
                moved.immovables.find_near(store, &regions, &mut outcomes.near);
                for (plan, index) in plans.iter().zip(0..) {
                    outcomes.move_body(plan, regions[index].0, index, &moved.immovables, pressed);
                }
            }
        });
        for outcomes in all {
            outcomes.ends.drain(..).for_each(|(first, end)| store.push_hitbox(first, end));
            for (first, carry, achieved) in outcomes.carried.drain(..) {
                riders.note(first, carry, achieved);
                moved.carried.insert(first, achieved);
            }
            moved.take_paths(outcomes);
            moved.crushes.append(&mut outcomes.crushes);
            held.append(&mut outcomes.held);
        }
    }
}

/// The way that a body is to go.
struct Plan<'a> {
    body: Body<'a>,
    envelope: Placed,
    start: Vec3,
    goal: Vec3,
    carry: Option<Carry>,
    /// The dynamic solids that are obstacles to it.
    firm: &'a [Obstacle],
}

impl<'a> Plan<'a> {
    #[inline(always)]
    fn new(body: Body<'a>, carry: Option<Carry>, firm: &'a [Obstacle]) -> Self {
        let envelope = body.envelope().at(body.intended());
        let [start, goal] = match body.previous().filter(|&start| body.is_a_move_from(start)) {
            Some(start) => [start, carry.map_or(envelope.position, |carry| carry.goal)],
            None => [envelope.position; 2],
        };
        Self { body, envelope, start, goal, carry, firm }
    }

    #[inline]
    fn reach(&self) -> Bounds {
        self.envelope.at(self.start).bounds().union(&self.envelope.at(self.goal).bounds())
    }

    /// Where to look for obstacles: the reach, with room for rounding, and for floors that rise and fall.
    #[inline(always)]
    fn region(&self) -> (Bounds, Layers) {
        let [start, goal] = [self.envelope.at(self.start), self.envelope.at(self.goal)];
        let mut region = start.padded(GATHER_MARGIN).union(&goal.padded(GATHER_MARGIN));
        if let Some(walker) = self.body.walker().filter(|walker| walker.has_ground) {
            let run = (self.goal - self.start).xz().abs().element_sum();
            region.min.y =
                (region.min.y - run - walker.settings.floor_snap.unwrap_or(0.0).max(0.0))
                    .max(f32::MIN);
            region.max.y = (region.max.y + run).min(f32::MAX);
        }
        (region, self.body.layers_for_tree())
    }
}

impl Outcomes {
    fn clear(&mut self) {
        self.ends.clear();
        self.carried.clear();
        self.bends.clear();
        self.corners.clear();
        self.crossings.clear();
        self.crushes.clear();
        self.held.clear();
        self.entries.clear();
    }

    /// The plan's solids are those at `index` in `near`.
    fn move_body(
        &mut self,
        plan: &Plan,
        region: Bounds,
        index: usize,
        immovables: &Immovables,
        pressed: &Pressed,
    ) {
        let (&Plan { body, envelope, start, goal, carry, firm }, near) = (plan, &self.near[index]);
        if near.is_empty()
            && firm.is_empty()
            && carry.is_none()
            && pressed.on(body.entity()).next().is_none()
        {
            return;
        }
        let (mover, level) = (&mut self.mover, immovables.level(body.store));
        let mut obstacles = obstacles_of(body, &level);
        obstacles.others = firm;
        if !near.is_full() {
            obstacles.gather(
                region,
                near,
                |part, id| admit(part, body.store.at(id)),
                self.gathered.0.get(),
            );
        }
        presses::resume(&mut mover.presses, body, &obstacles, pressed);

        // Without `Swept`, a path is only for being carried, pushed or pressed.
        let (reach, previous, is_swept) = (plan.reach(), body.previous(), body.role().swept);
        let needs_path = is_swept && start != goal
            || carry.is_some()
            || !mover.presses.is_empty()
            || immovables.any_moves_through(reach, body.store);
        let has_path = needs_path && previous.is_some() && reach.is_finite();
        let (walker, no_help) = (body.walker(), Settings::default());
        let course = Course {
            kind: if has_path { Move::Walk } else { Move::Jump },
            start,
            goal: if has_path { goal } else { envelope.position },
            settings: walker.map_or(&no_help, |it| &it.settings),
            is_grounded: has_path && body.stood(),
            rises: carry
                .map_or(previous.is_some_and(|it| envelope.position.y > it.y), |it| it.rises),
        };
        let mut listener = Hits {
            crossings: is_swept.then_some(&mut self.crossings),
            bounces: walker.is_none_or(|it| it.bounces),
        };
        mover.log.begin(self.is_recorded.then(|| previous.unwrap_or(envelope.position)));
        let outcome = mover.move_body(&course, &mut obstacles, &mut listener);
        if self.is_recorded {
            journal::record(plan, &mut mover.log, &mut self.entries);
        }

        if let Some(carry) = carry.filter(|_| has_path) {
            self.carried.push((
                body.slot,
                carry,
                carry.achieved(outcome.end - start, outcome.stopped),
            ));
        }
        if has_path && is_swept && mover.sweeps()[0].path().corners().len() > 1 {
            for (part, sweep) in body.parts().zip(mover.sweeps()) {
                self.bends.push((part.slot, sweep.path().corners().len()));
                self.corners.extend(sweep.path().corners());
            }
        }
        let is_crushed = body.is_dynamic() && !mover.presses.is_empty();
        if is_crushed {
            self.held.extend(mover.presses.iter().map(|press| presses::held(body, press)));
            self.crushes.extend(presses::crush(body, &mover.presses, outcome.end, &obstacles));
        }
        // The next step must look at a crushed body again, even if it has not moved.
        if outcome.end != envelope.position || is_crushed {
            self.ends.push((body.slot, outcome.end));
        }
    }
}

/// Hears what a body's move hits.
struct Hits<'a> {
    /// Only a swept body reports them.
    crossings: Option<&'a mut Vec<Crossing>>,
    bounces: bool,
}

impl Listener for Hits<'_> {
    fn respond(&mut self, _: &Hit, _: &Sweep) -> Response {
        if self.bounces { Response::Bounce } else { Response::Slide }
    }

    fn blocked(&mut self, hit @ Hit { face, .. }: &Hit, sweep: &Sweep) {
        if let Some(crossings) = &mut self.crossings {
            let (time, normal) = (sweep.fraction(hit), Some(hit.normal()));
            let impact = Impact {
                time,
                order: face.order,
                normal,
                breadth: face.breadth,
                point: face.point,
            };
            crossings.push(Crossing { ids: hit.obstacle.ids(), impact, blocks: true });
        }
    }
}
