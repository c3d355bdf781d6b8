//! Takes each dynamic solid along its path, and out of the static and kinematic solids.
//!
//! No body's move depends on another's, so they are shared among threads. Only a body that rides on
//! a rider waits, for the wave that has its ground in it.

mod immovables;
mod presses;
mod riders;

use bevy::prelude::*;

use crate::{
    CrushEvent,
    geometry::{impact::Impact, path::Path, rank},
    mover::{
        self,
        push_out::{Search, push_out},
    },
    parallel::Jobs,
    state::pressed::{Held, Pressed},
    store::{Body, Slot, SlotSet, Sparse, Store},
};
pub(super) use immovables::Immovables;
use riders::{Carry, Riders};

/// The first moment in the step at which a path meets a body.
#[derive(Clone, Copy, Debug)]
pub(super) struct Crossing {
    pub(super) slots: [Slot; 2],
    /// Its time is of the whole step, and its face is the second body's.
    pub(super) impact: Impact,
    pub(super) blocks: bool,
}

/// What came of the moves, besides the positions in the store.
#[derive(Default)]
pub(super) struct Moved {
    /// The paths that bend, each without its last corner.
    bends: Sparse<Path>,
    /// What stopped or turned the swept solids.
    pub(super) crossings: Vec<Crossing>,
    pub(super) crushes: Vec<CrushEvent>,
    pub(super) immovables: Immovables,
}

impl Moved {
    /// A body's way through the step, to where it is now.
    pub(super) fn path(&self, body: Body) -> Path {
        let bends = self.bends.get(body.slot).cloned();
        let mut path = bends.unwrap_or_else(|| Path::starting_at(body.start_bounds().into()));
        path.push(1.0, body.bounds().into());
        path
    }

    /// The box around that.
    #[inline(always)]
    pub(super) fn reach(&self, body: Body) -> crate::Bounds {
        let start = self.bends.get(body.slot).map_or_else(|| body.start_bounds(), Path::bounds);
        start.union(&body.bounds())
    }
}

#[derive(Default)]
pub(super) struct Moves {
    /// The dynamic solids that may have to move, by their first parts.
    active: SlotSet,
    wave: Vec<Slot>,
    riders: Riders,
    jobs: Jobs<Outcomes>,
    held: Vec<Held>,
    moved: Moved,
}

/// What is to become of some bodies.
#[derive(Default)]
struct Outcomes {
    ends: Vec<(Slot, Vec3)>,
    /// How far each rider was really carried.
    carried: Vec<(Slot, Vec3)>,
    bends: Vec<(Slot, Path)>,
    crossings: Vec<Crossing>,
    crushes: Vec<CrushEvent>,
    held: Vec<Held>,
    search: Search,
}

impl Moves {
    pub(super) fn moved(&self) -> &Moved {
        &self.moved
    }

    /// `pressed` comes from the last step, and is left as this one finds it.
    pub(super) fn run(&mut self, store: &mut Store, pressed: &mut Pressed) -> &Moved {
        self.moved.bends.clear();
        self.moved.crossings.clear();
        self.moved.crushes.clear();
        self.moved.immovables.update(store);
        self.choose_active(store);
        self.riders.find(store, &mut self.active);
        self.wave.extend(self.active.iter());
        while !self.wave.is_empty() {
            self.run_wave(store, pressed);
            self.riders.next_wave(&mut self.wave);
        }
        store.flush();
        pressed.replace(self.held.drain(..));
        self.moved.crushes.sort_by_key(|crush| store.of(crush.entity).map(|it| rank(&it.bounds())));
        &self.moved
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
            for body in slots.iter().map(|&slot| store.body(slot)) {
                outcomes.move_body(body, riders.carry(body), &moved.immovables, pressed);
            }
        });
        for outcomes in all {
            outcomes.ends.drain(..).for_each(|(first, end)| store.push_hitbox(first, end));
            outcomes.carried.drain(..).for_each(|(first, carry)| riders.note(first, carry));
            outcomes.bends.drain(..).for_each(|(slot, path)| moved.bends.insert(slot, path));
            moved.crossings.append(&mut outcomes.crossings);
            moved.crushes.append(&mut outcomes.crushes);
            held.append(&mut outcomes.held);
        }
    }
}

impl Outcomes {
    fn move_body(
        &mut self,
        body: Body,
        carry: Option<Carry>,
        immovables: &Immovables,
        pressed: &Pressed,
    ) {
        let (hull, previous) = (body.hull(), body.previous());
        // A body without `Swept` jumps if its own move is longer than itself.
        let is_path = |start: &Vec3| {
            body.role().swept || (hull.position - *start).abs().cmple(2.0 * hull.half()).all()
        };
        let [start, goal] = match previous.filter(is_path) {
            Some(start) => [start, carry.map_or(hull.position, |carry| carry.goal)],
            None => [hull.position; 2],
        };
        let reach = hull.at(start).bounds().union(&hull.at(goal).bounds());
        let mut obstacles = immovables.obstacles_of(body);
        obstacles.look_around(reach.grown(8.0 * (hull.at(start).slack() + hull.slack())));
        let mut presses = presses::still_on(body, &obstacles, pressed);
        if obstacles.are_none_near() && presses.is_empty() && carry.is_none() {
            return;
        }

        // Without `Swept`, a path is only for being carried, pushed or pressed.
        let needs_path = body.role().swept && start != goal
            || carry.is_some()
            || !presses.is_empty()
            || immovables.any_moves_through(reach, body.store);
        let mut position = hull.position;
        if needs_path && previous.is_some() && reach.is_finite() {
            let (walker, is_swept) = (body.walker().expect("it is dynamic"), body.role().swept);
            let Self { search, crossings, .. } = self;
            let walk = mover::walk(
                [start, goal],
                walker,
                &mut obstacles,
                &mut presses,
                search,
                |hit, time| {
                    if is_swept {
                        let impact = Impact { time, ..hit.impact };
                        crossings.push(Crossing {
                            slots: hit.obstacle.pair(),
                            impact,
                            blocks: true,
                        });
                    }
                },
            );
            position = walk.end;
            if let Some(carry) = carry {
                self.carried.push((body.slot, carry.achieved(walk.end - start, walk.stopped)));
            }
            if is_swept && walk.sweeps[0].path.corner_count() > 1 {
                let paths = walk.sweeps.into_iter().map(|sweep| sweep.path);
                self.bends.extend(body.parts().map(|part| part.slot).zip(paths));
            }
        }

        obstacles.ignored.extend(presses.pairs());
        let end = push_out(position, &mut obstacles, &mut presses, &mut self.search);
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
