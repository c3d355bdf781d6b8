//! Takes each dynamic solid, and all else that bounces, along its path and out of the static and kinematic solids.
//!
//! No body's move depends on another's, so they are shared among threads. Only a body that rides on
//! a rider waits, for the wave that has its ground in it.

mod conveyors;
mod immovables;
mod presses;
mod revise;
mod riders;
mod swings;

use std::ops::Range;

use arrayvec::ArrayVec;
use bevy::prelude::*;
use hitbox_core::{
    bounds::rank,
    pair::impact::Impact,
    path::{Corner, Path},
    shape::placed::Placed,
};
use hitbox_tree::Layers;

use crate::{
    Bounds, CrushEvent, TraceAction, TraceEntry,
    mover::{
        journal::Journal,
        neighbours,
        obstacles::Obstacle,
        push_out::{Search, push_out},
        sweep::Sweep,
        walk::{Course, walk},
    },
    parallel::Jobs,
    state::pressed::{Held, Pressed},
    store::{Body, BodyId, Slot, SlotSet, Sparse, Store, Walker},
};
use immovables::Near;
use riders::{Carry, Riders};
use swings::Swings;

pub(super) use immovables::Immovables;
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
        self.entries.append(&mut outcomes.journal.entries);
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
    search: Search,
    sweeps: Vec<Sweep>,
    journal: Journal,
    /// For each of the bodies that are being moved, the solids near it.
    near: Vec<Near>,
    neighbours: neighbours::Room,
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
            outcomes.journal.is_on = moved.is_recorded;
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
    hull: Placed,
    start: Vec3,
    goal: Vec3,
    carry: Option<Carry>,
    /// The dynamic solids that are obstacles to it.
    firm: &'a [Obstacle],
}

impl<'a> Plan<'a> {
    #[inline(always)]
    fn new(body: Body<'a>, carry: Option<Carry>, firm: &'a [Obstacle]) -> Self {
        let hull = body.hull().at(body.intended());
        let [start, goal] = match body.previous().filter(|&start| body.is_a_move_from(start)) {
            Some(start) => [start, carry.map_or(hull.position, |carry| carry.goal)],
            None => [hull.position; 2],
        };
        Self { body, hull, start, goal, carry, firm }
    }

    #[inline]
    fn reach(&self) -> Bounds {
        self.hull.at(self.start).bounds().union(&self.hull.at(self.goal).bounds())
    }

    /// Where to look for obstacles: the reach, with room for rounding, and for floors that rise and fall.
    #[inline(always)]
    fn region(&self) -> (Bounds, Layers) {
        let [start, goal] = [self.hull.at(self.start), self.hull.at(self.goal)];
        let mut region = start.padded(16.0).union(&goal.padded(16.0));
        if let Some(walker) = self.body.walker().filter(|walker| walker.has_ground) {
            let run = (self.goal - self.start).xz().abs().element_sum();
            region.min.y =
                (region.min.y - run - walker.floor_snap.unwrap_or(0.0).max(0.0)).max(f32::MIN);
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
        self.journal.entries.clear();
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
        let (&Plan { body, hull, start, goal, carry, firm }, near) = (plan, &self.near[index]);
        if near.is_empty()
            && firm.is_empty()
            && carry.is_none()
            && pressed.on(body.entity()).next().is_none()
        {
            return;
        }
        let (reach, previous) = (plan.reach(), body.previous());
        let mut obstacles = immovables.obstacles_of(body);
        obstacles.others = firm;
        if !near.is_full() {
            obstacles.know(region, near, &mut self.neighbours);
        }
        let mut presses = presses::still_on(body, &obstacles, pressed);

        // Without `Swept`, a path is only for being carried, pushed or pressed.
        let needs_path = body.role().swept && start != goal
            || carry.is_some()
            || !presses.is_empty()
            || immovables.any_moves_through(reach, body.store);
        let mut position = hull.position;
        self.journal.begin(body, || Some((ground_of(body)?.entity(), carry?.goal)));
        if needs_path && previous.is_some() && reach.is_finite() {
            let shot = Walker { bounces: true, ..default() };
            let (walker, is_swept) = (body.walker().unwrap_or(&shot), body.role().swept);
            let Self { search, sweeps, crossings, journal, .. } = self;
            journal.note(TraceAction::Jump, start, None);
            let rises = previous.is_some_and(|previous| hull.position.y > previous.y);
            let walk = walk(
                Course { start, goal, walker, is_grounded: body.stood(), rises },
                &mut obstacles,
                &mut presses,
                search,
                sweeps,
                journal,
                |hit, sweep| {
                    if is_swept {
                        let impact = Impact { time: sweep.fraction(hit), ..hit.impact };
                        crossings.push(Crossing { ids: hit.obstacle.pair(), impact, blocks: true });
                    }
                },
            );
            position = walk.end;
            if let Some(carry) = carry {
                self.carried.push((
                    body.slot,
                    carry,
                    carry.achieved(walk.end - start, walk.stopped),
                ));
            }
            if is_swept && sweeps[0].path.corners().len() > 1 {
                for (part, sweep) in body.parts().zip(&*sweeps) {
                    self.bends.push((part.slot, sweep.path.corners().len()));
                    self.corners.extend(sweep.path.corners());
                }
            }
        }

        self.journal.note(TraceAction::Jump, position, None);
        obstacles.ignore_presses(&presses, position);
        let end = push_out(position, &mut obstacles, &mut presses, &mut self.search);
        self.journal.push_out(end, &obstacles);
        if !body.is_dynamic() {
            return self.ends.extend((end != hull.position).then_some((body.slot, end)));
        }
        presses.settle(end, &obstacles);
        self.held.extend(presses.iter().map(|press| presses::held(body, press)));
        let crush = presses::crush(body, &presses, end, &obstacles);
        self.crushes.extend(crush);
        // The next step must look at a crushed body again, even if it has not moved.
        if end != hull.position || crush.is_some() {
            self.ends.push((body.slot, end));
        }
    }
}
