//! Separates dynamic solids from each other.
//!
//! 1. [`neighbours`] finds the pairs that a push could bring together.
//! 2. [`backing`] moves again each body that ran into one that cannot give way.
//! 3. Each [`Island`] of neighbours is separated by itself, on any thread. If a push goes further than
//!    neighbours were looked for, more are found along it and the island starts over.
//! 4. [`loads`] lets what stands on a pushed platform follow it.
//! 5. [`landing`] lets down the walkers that all this has left in the air.
//! 6. [`piles`] keeps still the bodies that only fall, if all that would not lower them.
//!
//! A body that ends where not all its neighbours are known has another round, from there.

mod backing;
mod landing;
mod loads;
mod member;
mod near;
mod neighbours;
mod piles;
mod pushers;

use bevy::prelude::*;
use hitbox_core::crowd::{Island, Member, Partition};

use super::moves::Moves;
use crate::{
    parallel::Jobs,
    rules,
    state::pressed::Pressed,
    store::{Body, Slot, SlotSet, Sparse, Store},
};
use backing::Backing;
use landing::Landing;
use loads::Loads;
use member::{Paths, Scene};
pub(super) use near::NearPairs;
use neighbours::Neighbours;
use piles::Piles;
use pushers::Pushers;

/// What is left after this many rounds waits for the next step.
const MOST_ROUNDS: usize = 8;

/// An island starts over this often at most in one round.
const MOST_ATTEMPTS: usize = 4;

/// An island with more members than this starts over only for a long push.
const MOST_TO_START_OVER: usize = 256;

/// Islands with fewer pairs than this between them are not worth waking a thread for.
const LEAST_TO_SHARE: usize = 500;

#[derive(Default)]
pub(super) struct Crowd {
    /// The parts that are to be looked at in the next round.
    active: SlotSet,
    /// The dynamic solids that have changed, but not moved.
    resting: Vec<Slot>,
    neighbours: Neighbours,
    backing: Backing,
    partition: Partition,
    jobs: Jobs<Island>,
    /// For each hitbox that this stage has moved, where the last stage had left it.
    origins: Sparse<Vec3>,
    loads: Loads,
    landing: Landing,
    piles: Piles,
    pushers: Pushers,
}

impl Crowd {
    /// `limit` is the one on pairs that touch.
    pub(super) fn run(
        &mut self,
        store: &mut Store,
        moves: &mut Moves,
        pressed: &Pressed,
        limit: usize,
    ) {
        self.neighbours.near.clear();
        self.choose_active(store);
        if !self.neighbours.find(store, &self.active, moves.moved(), Paths::Moves, limit) {
            return self.neighbours.return_pairs();
        }
        self.origins.clear();
        self.backing.run(store, &mut self.neighbours, moves, pressed, &mut self.origins);
        store.flush_lazily();
        self.landing.begin(&self.neighbours.members, &Scene::new(store, moves.moved(), pressed));
        self.run_round(store, moves, pressed);
        self.piles.find(&self.neighbours, &self.partition, store);
        self.neighbours.return_pairs();
        self.run_more_rounds(store, moves, pressed, limit);

        self.active.clear();
        self.loads.carry(store, moves, pressed, &mut self.origins, &mut self.active);
        store.flush_lazily();
        if self.neighbours.find(
            store,
            &self.active,
            moves.moved(),
            Paths::From(&self.loads.starts),
            limit,
        ) {
            self.run_round(store, moves, pressed);
            self.run_more_rounds(store, moves, pressed, limit);
        }
        self.landing.run(store, moves, &self.origins);
        self.piles.keep_still(store, moves, &mut self.origins);
        moves.cut_short(store, &self.origins);
    }

    /// The pairs of dynamic solids that were found near each other in this step.
    pub(super) fn near_pairs(&self) -> &NearPairs {
        &self.neighbours.near
    }

    /// Those that have moved, and those at rest that are in each other. A restored state makes every body
    /// dirty, so being dirty must not be enough.
    fn choose_active(&mut self, store: &mut Store) {
        let (dynamic, changed) = (&store.kinds().dynamic, &store.dirty().changed);
        self.active.clone_from(changed);
        self.active.intersect_with(dynamic);
        self.resting.clear();
        for slot in self.active.iter() {
            if rests(store.body(slot)) {
                self.resting.push(slot);
            }
        }
        self.resting.iter().for_each(|&slot| _ = self.active.remove(slot));
        if !self.resting.is_empty() {
            store.flush();
        }
        let (store, dynamic) = (&*store, &store.kinds().dynamic);
        for body in self.resting.iter().map(|&slot| store.body(slot)) {
            let near = store
                .dynamic_tree()
                .query(body.bounds())
                .on_layers(rules::layers_blocking(body).filters);
            let others = near.filter(|&slot| dynamic.contains(slot)).map(|slot| store.body(slot));
            let stuck = others.filter(|&other| {
                body.is_in(other)
                    && other.is_in(body)
                    && rests(other)
                    && rules::can_block(body, other)
            });
            // All in a pile are dirty, so each finds itself.
            for other in
                stuck.take(if store.piles.crowded.contains(body.slot) { 1 } else { usize::MAX })
            {
                self.active.extend([body.slot, other.slot]);
            }
        }
        store.add_other_parts(&mut self.active);
    }

    fn run_more_rounds(
        &mut self,
        store: &mut Store,
        moves: &mut Moves,
        pressed: &Pressed,
        limit: usize,
    ) {
        for _ in 1..MOST_ROUNDS {
            if self.active.is_empty() {
                return store.flush_lazily();
            }
            store.flush();
            if !self.neighbours.find(store, &self.active, moves.moved(), Paths::None, limit) {
                return;
            }
            self.run_round(store, moves, pressed);
        }
    }

    /// Separates the neighbours, and leaves those active that need another round.
    fn run_round(&mut self, store: &mut Store, moves: &mut Moves, pressed: &Pressed) {
        for attempt in 1..=MOST_ATTEMPTS {
            let is_first_round = self.neighbours.with_paths;
            let scene = Scene { store, moved: moves.moved(), pressed, is_first_round };
            for member in self.neighbours.members.iter_mut().take_while(|_| !pressed.is_empty()) {
                member.held_axes = scene.held_axes(member.slot);
            }
            self.separate_islands(scene);
            // A short push cannot take one body past another, so the next round can mend what it does.
            let can_wait = |index, member: &Member| {
                let push = (member.end - member.placed.position).abs();
                push.cmple(member.placed.half()).all()
                    && self.partition.size_around(index) > MOST_TO_START_OVER
            };
            if attempt == MOST_ATTEMPTS || !self.neighbours.widen_along_pushes(store, can_wait) {
                break;
            }
        }
        if let Some(entries) = moves.entries() {
            self.pushers.note(&self.neighbours.members, &self.neighbours.pairs, store, entries);
        }
        self.active.clear();
        for member in &self.neighbours.members {
            let is_pushed = member.end != member.placed.position;
            // Two that were at rest are found only by one's margin, and may each have used their own.
            let is_unsure =
                is_pushed && !member.is_active || member.has_stepped_up || member.has_left_region;
            if is_unsure {
                self.active.extend(store.body(member.slot).first().parts().map(|part| part.slot));
            }
            if is_pushed && member.part == 0 {
                shove(store, member.slot, member.end, &mut self.origins);
            }
        }
    }

    /// Sets the end of each member of an island that is unsolved.
    fn separate_islands(&mut self, scene: Scene) {
        let Self { neighbours: Neighbours { members, pairs, .. }, partition, jobs, .. } = self;
        partition.build(members, pairs);
        let islands = partition.unsolved();
        let least = (LEAST_TO_SHARE * islands.len()).div_ceil(pairs.len()).max(1);
        let outputs = jobs.share(islands, least, |islands, solver| {
            for &island in islands {
                solver.solve(
                    members,
                    partition.members(island),
                    partition.pairs(island, pairs),
                    &scene,
                );
            }
        });
        for island in outputs {
            island.ends.drain(..).for_each(|end| end.apply(members));
        }
    }
}

/// Whether a body is where the last step left it, and where the game wants it.
#[inline(always)]
fn rests(body: Body) -> bool {
    body.recorded() == Some(body.position()) && body.intended() == body.position()
}

/// Moves a hitbox, and remembers where this stage found it.
#[inline(always)]
fn shove(store: &mut Store, first: Slot, to: Vec3, origins: &mut Sparse<Vec3>) {
    origins.insert_if_missing(first, || store.body(first).position());
    store.push_hitbox(first, to);
}
