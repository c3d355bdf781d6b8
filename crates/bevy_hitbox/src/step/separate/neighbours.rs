//! The pairs of dynamic solids that overlap, or that a push could bring together.
//!
//! One search pairs the bodies that have changed, each with a margin round its move. Those at rest join
//! as they are found, and are looked round only if something presses on them.

mod ahead;
mod crowd;

use std::ops::ControlFlow;

use arrayvec::ArrayVec;
use bevy::{platform::collections::HashSet, prelude::*};
use hitbox_core::{
    buffers::recycle,
    crowd::{Bands, Member},
};
use hitbox_tree::{DynamicTree, Layers, Padding};

use super::{
    member::{Paths, member, set_active},
    near::NearPairs,
};
use crate::{
    Bounds, Side,
    parallel::{self, Jobs},
    rules,
    step::moves::{Immovables, Moved},
    store::{Body, Slot, SlotSet, Sparse, Store},
};

/// With their margins, bodies in a heap have up to this many neighbours for each that they touch.
const NEAR_PER_TOUCHING: usize = 4;

/// A search for the pairs of fewer bodies than this is not worth waking a thread for.
const LEAST_TO_SHARE: usize = 800;

/// Fewer active bodies than this are paired by a tree.
const LEAST_FOR_BANDS: usize = 64;

#[derive(Default)]
pub(super) struct Neighbours {
    /// The active come first. The parts of a hitbox are side by side.
    pub(super) members: Vec<Member>,
    /// Places in `members`, in no set order.
    pub(super) pairs: Vec<[u32; 2]>,
    /// The slot of each active member.
    slots: Vec<Slot>,
    /// The active members by their regions. It is empty until it is needed.
    tree: DynamicTree,
    bands: Bands,
    /// Active members, each with a body at rest that is near it.
    near_resting: Vec<(u32, Slot)>,
    /// What the bands found in the first round of this step.
    pub(super) near: NearPairs,
    /// If `pairs` was taken from `near`, its length at that time.
    borrowed: Option<usize>,
    /// The place of each member that rests.
    resting: Sparse<u32>,
    /// By place: the box in which a member's neighbours have been looked for, unless that is its region.
    searched: Sparse<Bounds>,
    active: SlotSet,
    /// Whether this is the first round of a step.
    pub(super) with_paths: bool,
    jobs: Jobs<Vec<[u32; 2]>>,
    /// The pairs that were found after the first search, the lower place first.
    added: HashSet<[u32; 2]>,
    /// The members to look ahead of, each with the way and the distance.
    waiting: Vec<(u32, Side, f32)>,
    found: Vec<Slot>,
}

impl Neighbours {
    /// Starts anew with the `active` parts. Returns whether any has a neighbour.
    pub(super) fn find(
        &mut self,
        store: &Store,
        active: &SlotSet,
        moved: &Moved,
        paths: Paths,
        limit: usize,
    ) -> bool {
        let resting = store.kinds().dynamic.len() - active.len();
        let bodies = || active.iter().map(|slot| store.body(slot));
        let mut all = Layers::NONE;
        let mut any_meet = || {
            bodies().map(rules::layers_blocking).any(|it| {
                all = Layers::new(all.memberships | it.memberships, all.filters | it.filters);
                all.meets(all)
            })
        };
        if active.is_empty() || resting == 0 && !any_meet() {
            return false;
        }

        recycle(&mut self.pairs);
        self.resting.clear();
        self.searched.clear();
        self.added.clear();
        self.active.clone_from(active);
        self.with_paths = matches!(paths, Paths::Moves);
        self.tree.clear();
        recycle(&mut self.slots);
        if store.has_parts() {
            for first in bodies().filter(|body| body.first().slot == body.slot) {
                first.parts().for_each(|part| self.slots.push(part.slot));
            }
        } else {
            self.slots.extend(active.iter());
        }
        self.read_members(store, moved, paths);
        let limit = limit.saturating_mul(NEAR_PER_TOUCHING);
        let is_crowd = self.with_paths && self.members.len() >= LEAST_FOR_BANDS;
        let with_resting = is_crowd
            .then(|| self.pair_in_bands(store, resting, limit))
            .flatten()
            .unwrap_or_else(|| {
                if self.pair_active(store, limit).is_break() {
                    self.pair_outside_piles(store, limit);
                }
                let with_resting = self.pairs.len();
                self.pair_with_resting(store, resting, limit);
                with_resting
            });
        if self.with_paths {
            self.wake(store, with_resting);
        }

        let members = &mut self.members[..];
        for &[a, b] in &self.pairs {
            members[a as usize].is_unsolved = true;
            members[b as usize].is_unsolved = true;
        }
        self.look_for_walls(store, &moved.immovables);
        !self.pairs.is_empty()
    }

    /// Makes a member of each of the slots.
    fn read_members(&mut self, store: &Store, moved: &Moved, paths: Paths) {
        let (count, moved) = (self.slots.len(), self.with_paths.then_some(moved));
        // Those of the last round are written over.
        self.members.resize(count, member(store.body(self.slots[0]), true, None));
        if self.with_paths && self.members.capacity() > 4 * count + 4096 {
            self.members.shrink_to_fit();
        }
        let runs = self.members.chunks_mut(LEAST_TO_SHARE).zip(self.slots.chunks(LEAST_TO_SHARE));
        parallel::for_each(runs, (count / LEAST_TO_SHARE).saturating_sub(1), |(members, slots)| {
            for (place, &slot) in members.iter_mut().zip(slots) {
                set_active(place, store.body(slot), moved);
            }
        });
        if let Paths::From(starts) = paths {
            for member in &mut self.members {
                if let Some(&start) = starts.get(store.body(member.slot).first().slot) {
                    *member = member.carried_from(start);
                }
            }
        }
    }

    fn fill_tree(&mut self, store: &Store) {
        if self.tree.is_empty() {
            let active = self.members[..self.slots.len()].iter().zip(0..);
            let entries = active
                .map(|(it, index)| (index, it.region, rules::layers_blocking(store.body(it.slot))));
            self.tree.set_padding(Padding::Absolute(0.0));
            self.tree.extend(entries).expect("regions are finite, and places are distinct");
        }
    }

    /// It breaks off if there would be more than `limit` pairs.
    fn pair_active(&mut self, store: &Store, limit: usize) -> ControlFlow<()> {
        self.fill_tree(store);
        let searches = self.tree.pairs().split();
        let least = if self.members.len() >= LEAST_TO_SHARE { 1 } else { searches.len() };
        let body = |index: u32| store.body(self.slots[index as usize]);
        self.jobs.search(&searches, least, &mut self.pairs, limit, |search, finds| {
            search.for_each(|a, b| match rules::can_block(body(a), body(b)) {
                true => finds.add([a, b]),
                false => ControlFlow::Continue(()),
            });
        })
    }

    /// The members with more than their share of the limit lose their pairs with each other.
    fn pair_outside_piles(&mut self, store: &Store, limit: usize) {
        let body = |index: u32| store.body(self.members[index as usize].slot);
        let near = |index: u32| {
            let region = self.members[index as usize].region;
            self.tree.query(region).on_layers(rules::layers_blocking(body(index)).filters)
        };
        let (all, share) = (0..self.members.len() as u32, limit / self.members.len());
        let piled = Vec::from_iter(all.clone().map(|index| near(index).nth(share + 1).is_some()));
        for index in all.filter(|&index| !piled[index as usize]) {
            let others = near(index).filter(|&other| piled[other as usize] || index < other);
            let blocking = others.filter(|&other| rules::can_block(body(index), body(other)));
            self.pairs.extend(blocking.map(|other| [index, other]));
        }
    }

    /// Searches from whichever kind there are fewer of.
    fn pair_with_resting(&mut self, store: &Store, resting: usize, limit: usize) {
        let (active, mut found) =
            (self.members.len() as u32, std::mem::take(&mut self.near_resting));
        let most = limit.saturating_add(1);
        if resting < self.members.len() {
            self.fill_tree(store);
            let all = store.kinds().dynamic.without(&self.active).flat_map(|slot| {
                self.tree.query(store.body(slot).bounds()).map(move |index| (index, slot))
            });
            found.extend(all.take(most));
        } else {
            let all = (0..active).flat_map(|index| {
                let member = &self.members[index as usize];
                self.resting_in(store.body(member.slot), member.region).map(move |it| (index, it))
            });
            found.extend(all.take(most));
        }
        if found.len() == most {
            found.clear();
        }
        self.add_resting(store, found);
    }

    /// Pairs some active members each with a body at rest, if those block each other.
    fn add_resting(&mut self, store: &Store, mut found: Vec<(u32, Slot)>) {
        for &(index, slot) in &found {
            if rules::can_block(store.body(self.members[index as usize].slot), store.body(slot)) {
                let other = self.join(store.body(slot));
                self.pairs.push([index, other]);
            }
        }
        recycle(&mut found);
        self.near_resting = found;
    }

    /// The dynamic solids at rest that come into a region, on the layers that block a body.
    fn resting_in<'a>(&'a self, body: Body<'a>, region: Bounds) -> impl Iterator<Item = Slot> {
        let (store, layers) = (body.store, rules::layers_blocking(body).filters);
        let any_rests = store.kinds().dynamic.len() > self.active.len();
        let near = any_rests.then(|| store.dynamic_tree().query(region).on_layers(layers));
        near.into_iter().flatten().filter(move |&slot| {
            store.kinds().dynamic.contains(slot)
                && !self.active.contains(slot)
                && store.body(slot).bounds().touches(&region)
        })
    }

    /// The place of a body at rest, whose whole hitbox joins if it has not.
    fn join(&mut self, body: Body) -> u32 {
        if self.resting.get(body.slot).is_none() {
            for part in body.first().parts() {
                self.resting.insert(part.slot, self.members.len() as u32);
                self.searched.insert(self.members.len() as u32, part.placed().bounds());
                let member = member(part, false, None);
                let is_swept = self.with_paths && part.role().swept;
                self.members.push(Member { has_jumped: false, is_swept, ..member });
            }
        }
        *self.resting.get(body.slot).expect("it has joined")
    }

    fn look_for_walls(&mut self, store: &Store, immovables: &Immovables) {
        if immovables.is_empty(store) {
            return self
                .members
                .iter_mut()
                .filter(|it| it.is_unsolved)
                .for_each(|it| it.is_near_wall = !it.is_whole);
        }
        let mut paired = self.members.iter_mut().filter(|it| it.is_unsolved).peekable();
        while paired.peek().is_some() {
            let mut run = ArrayVec::<_, 64>::from_iter(paired.by_ref().take(64));
            let regions = run.iter().map(|it| (it.region, store.body(it.slot).layers_for_tree()));
            let regions = ArrayVec::<_, 64>::from_iter(regions);
            run.iter_mut().for_each(|member| member.is_near_wall = !member.is_whole);
            immovables.find_any(store, &regions, |index| run[index].is_near_wall = true);
        }
    }
}
