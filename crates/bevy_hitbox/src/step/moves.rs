//! Takes each dynamic solid, and all else that bounces, along its path and out of the static and kinematic solids.
//!
//! No body's move depends on another's, so they are shared among threads. Only a body that rides on
//! a rider waits, for the wave that has its ground in it.

mod children;
mod conveyors;
mod immovables;
mod journal;
mod moved;
mod outcomes;
mod plan;
mod presses;
mod revise;
mod riders;
mod swings;
mod touches;

use arrayvec::ArrayVec;
use hitbox_core::bounds::rank;

use crate::{
    parallel::Jobs,
    state::pressed::{Held, Pressed},
    store::{Slot, SlotSet, Sparse, Store},
};
use outcomes::Outcomes;
use plan::Plan;
use riders::Riders;
pub(super) use touches::Touches;

pub(super) use immovables::{Immovables, obstacles_of};
pub(super) use moved::{Crossing, Moved};
pub(super) use riders::part_of_carry;

/// The bodies whose obstacles are looked for together.
const RUN: usize = 32;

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

impl Moves {
    pub(super) fn moved(&self) -> &Moved {
        &self.moved
    }

    pub(super) fn touches_mut(&mut self) -> &mut Touches {
        &mut self.moved.touches
    }

    /// `pressed` comes from the last step, and is left as this one finds it.
    pub(super) fn run(&mut self, store: &mut Store, pressed: &mut Pressed, is_recorded: bool) {
        self.moved.begin(store, is_recorded);
        self.choose_active(store);
        self.riders.find(store, &mut self.active);
        let bouncing = store.dirty().changed.and(&store.kinds().bouncing).map(|it| store.body(it));
        let shots = bouncing.filter(|body| !body.is_dynamic() && body.has_path());
        self.active.extend(shots.map(|body| body.first().slot));
        if !self.moved.immovables.is_empty(store) || self.riders.are_any {
            self.wave.extend(self.active.iter());
        }
        while !self.wave.is_empty() {
            self.run_wave(store, pressed);
            self.riders.next_wave(&mut self.wave);
        }
        store.flush_lazily();
        pressed.replace(self.held.drain(..));
        self.moved.crushes.sort_by_key(|crush| store.of(crush.entity).map(|it| rank(&it.bounds())));
    }

    /// Those that have changed, and those that a changed solid may push.
    fn choose_active(&mut self, store: &Store) {
        let (kinds, changed) = (store.kinds(), &store.dirty().changed);
        let first = |slot| store.body(slot).first().slot;
        let pushers = || changed.and(&kinds.fixed).chain(changed.and(&kinds.kinematic));
        self.active.clear();
        if kinds.dynamic.count_in(changed) == kinds.dynamic.len() && !store.has_parts() {
            return self.active.clone_from(&kinds.dynamic);
        }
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
                outcomes.touches.pairs +=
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
            moved.touches.append(&mut outcomes.touches);
            moved.crushes.append(&mut outcomes.crushes);
            held.append(&mut outcomes.held);
        }
    }
}
