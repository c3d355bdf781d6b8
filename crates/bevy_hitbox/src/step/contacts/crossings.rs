//! What the paths of swept hitboxes meet on the way. Each path is searched once, and for a loose body
//! that search also finds the contacts at its end.

use std::{
    ops::ControlFlow,
    sync::atomic::{AtomicUsize, Ordering},
};

use arrayvec::ArrayVec;
use bevy::prelude::*;
use hitbox_core::{
    buffers::{bucket_sort, recycle},
    path::Leg,
};
use hitbox_tree::{DynamicTree, Layers, Next, Padding, Tree};

use super::{BodyContact, Found, add_contacts, cross::cross, occupancy::Occupancy};
use crate::{
    Bounds,
    parallel::Jobs,
    rules,
    state::{contacts::Key, pressed::Pressed},
    step::moves::{Crossing, Moved},
    store::{Body, Slot, Store},
};

/// If the box around a path holds more bodies than this, a cast along it is the quicker search.
const MOST_IN_BOX: usize = 16;

/// The bodies in the box around a path. If it is full, there may be more.
type Near = ArrayVec<Slot, MOST_IN_BOX>;

/// A body is fast if its move is this many times its size.
const FAST: f32 = 8.0;

/// The paths that are searched together.
const RUN: usize = 64;

/// Fewer paths than this are not worth waking a thread for.
const LEAST_PATHS: usize = 400;

/// With this many loose bodies for each other one, a map of those others saves more than it costs.
const LOOSE_FOR_A_MAP: usize = 4;

pub(super) struct Crossings {
    /// The bodies with a path that a swept one can meet, each by the box around it: the slow ones, and the fast ones. The
    /// boxes of fast ones overlap though they never meet, so those are kept from crowding out the rest.
    moving: [DynamicTree; 2],
    /// The bodies whose paths are to be searched, the loose ones last.
    swept: Vec<Slot>,
    entries: Vec<(Slot, Bounds, Layers)>,
    targets: Vec<Bounds>,
    occupancy: Occupancy,
    unsorted: Vec<(Key, Crossing)>,
    buckets: Vec<u32>,
    jobs: Jobs<Met>,
}

impl Default for Crossings {
    fn default() -> Self {
        let moving = [(); 2].map(|()| DynamicTree::with_padding(Padding::Absolute(0.0)));
        Self {
            moving,
            swept: default(),
            entries: default(),
            targets: default(),
            occupancy: default(),
            unsorted: default(),
            buckets: default(),
            jobs: default(),
        }
    }
}

/// What some paths have met.
#[derive(Default)]
struct Met {
    crossings: Vec<Crossing>,
    contacts: Vec<BodyContact>,
    overloaded: Vec<Slot>,
    near: Vec<Slot>,
}

/// What all the paths of a step are searched against.
struct Scene<'a> {
    store: &'a Store,
    moved: &'a Moved,
    /// Where there is anything for a loose body to meet.
    occupancy: Option<&'a Occupancy>,
    /// Whether no path bends or swings.
    are_all_plain: bool,
    /// The layers of all in the dynamic tree.
    mobile_layers: Layers,
    /// The two trees of paths, and then the store's two.
    trees: [&'a Tree; 4],
}

impl Crossings {
    /// Sets the crossings in `found`, and adds the contacts of loose bodies to `contacts`.
    pub(super) fn find(
        &mut self,
        store: &Store,
        moved: &Moved,
        limit: usize,
        contacts: &mut Vec<BodyContact>,
        found: &mut Found,
    ) {
        let keyed = |crossing: Crossing| {
            let [a, b] = crossing.ids.map(|id| store.at(id));
            (Key::of(a, b), crossing)
        };
        found.overloaded.clear();
        recycle(&mut self.unsorted);
        let is_kept =
            |it: &Crossing| !store.piles.drops_pair(store.at(it.ids[0]), store.at(it.ids[1]));
        self.unsorted.extend(moved.crossings.iter().copied().filter(is_kept).map(keyed));
        self.gather_moving(store, moved);
        let is_mapped = self.map_targets(store, moved);
        let scene = Scene {
            store,
            moved,
            are_all_plain: moved.are_all_plain(),
            mobile_layers: store.dynamic_tree().layers(),
            occupancy: is_mapped.then_some(&self.occupancy),
            trees: [&self.moving[0], &self.moving[1], store.static_tree(), store.dynamic_tree()],
        };

        // A pile has a limit of its own, so that it costs no other path anything.
        let (swept, crowded) = (&store.kinds().swept, &store.piles.crowded);
        for is_piled in [false, true] {
            self.swept.clear();
            for is_loose in [false, true] {
                let only = |word: usize, is_member: bool| if is_member { word } else { !word };
                let kind =
                    |[piled, loose]: [usize; 2]| only(piled, is_piled) & only(loose, is_loose);
                swept.select([crowded, store.loose()], kind).for_each(|slot| self.swept.push(slot));
            }
            for met in scene.follow_all(&self.swept, limit, &mut self.jobs) {
                self.unsorted.extend(met.crossings.drain(..).map(keyed));
                found.overloaded.append(&mut met.overloaded);
                contacts.append(&mut met.contacts);
            }
        }
        found.crossings.clear();
        bucket_sort(
            std::slice::from_ref(&self.unsorted),
            &mut found.crossings,
            &mut self.buckets,
            |it| it.0.first_index,
            |it| it.0,
        );
    }

    /// Returns whether that was worth doing.
    fn map_targets(&mut self, store: &Store, moved: &Moved) -> bool {
        let (loose, others) =
            (store.loose().len(), store.static_tree().len() + store.dynamic_tree().len());
        if loose < LEAST_PATHS.max(LOOSE_FOR_A_MAP * others) || others > usize::from(u16::MAX) {
            return false;
        }
        recycle(&mut self.targets);
        let met = |&body: &Body| rules::is_on_layers(body.role(), store.loose_layers().filters);
        let targets = store.in_trees().map(|slot| store.body(slot)).filter(met);
        self.targets.extend(targets.map(|body| moved.reach(body)));
        self.occupancy.build(&self.targets, loose);
        true
    }

    fn gather_moving(&mut self, store: &Store, moved: &Moved) {
        self.moving.iter_mut().for_each(|tree| tree.clear());
        let kinds = store.kinds();
        if kinds.swept.is_empty() {
            return;
        }
        let in_tree = || kinds.swept.without(store.loose()).map(|slot| store.body(slot));
        let wanted =
            in_tree().fold(store.loose_layers().filters, |all, it| all | rules::layers_met_by(it));
        let platforms = [&kinds.kinematic, &kinds.moving_with_grids]
            .map(|kind| store.dirty().changed.and(kind));
        let platforms = platforms.into_iter().flatten().map(|slot| store.body(slot));
        let entries = in_tree()
            .chain(platforms.filter(|body| !body.role().swept))
            .filter(|&body| rules::is_on_layers(body.role(), wanted) && moved.has_path(body))
            .map(|body| (body.slot, moved.reach(body), body.layers_for_tree()))
            .filter(|(_, reach, _)| reach.is_finite());
        let is_fast = |&(slot, reach, _): &(Slot, Bounds, Layers)| {
            let body = store.body(slot).placed();
            let [own, way] = [body.bounds(), reach]
                .map(|it| if body.is_rectangle() { it.size().with_z(0.0) } else { it.size() });
            (way - own).max_element() > FAST * own.max_element()
        };
        recycle(&mut self.entries);
        self.entries.extend(entries);
        for (tree, fast) in self.moving.iter_mut().zip([false, true]) {
            tree.extend(self.entries.iter().copied().filter(|it| is_fast(it) == fast))
                .expect("slots are distinct");
        }
    }
}

impl<'a> Scene<'a> {
    /// If the paths pass more than `limit` bodies in all, each is held to its share.
    fn follow_all<'j>(
        &self,
        swept: &[Slot],
        limit: usize,
        jobs: &'j mut Jobs<Met>,
    ) -> &'j mut [Met] {
        let passed = AtomicUsize::new(0);
        jobs.share(swept, LEAST_PATHS, |slots, met| {
            // Adding up after each path would have the threads wait for each other.
            let mut slots = slots;
            while !slots.is_empty()
                && let Some(room) = limit.checked_sub(passed.load(Ordering::Relaxed))
            {
                let mut own = 0;
                for (body, near) in self.find_near(&self.take_run(&mut slots)) {
                    own += self.follow(body, &near, room.saturating_sub(own), met);
                }
                passed.fetch_add(own, Ordering::Relaxed);
            }
        });
        if passed.into_inner() > limit {
            *jobs = default();
            jobs.share(swept, LEAST_PATHS, |slots, met| {
                for (body, near) in slots.chunks(RUN).flat_map(|run| self.find_near(run)) {
                    self.follow(body, &near, limit / swept.len(), met);
                }
            });
        }
        jobs.outputs()
    }

    /// Takes the next few bodies off a list, and leaves out those that plainly meet nothing.
    fn take_run(&self, slots: &mut &[Slot]) -> ArrayVec<Slot, RUN> {
        let map = self.occupancy.filter(|_| self.are_all_plain).zip(self.store.plain_reaches());
        let are_loose = slots.first().is_some_and(|&first| self.store.loose().contains(first));
        match map.filter(|_| are_loose) {
            Some((map, reach)) => take_kept(slots, |slot| map.may_touch(reach(slot))),
            None => take_kept(slots, |slot| self.may_meet(slot)),
        }
    }

    #[inline(always)]
    fn may_meet(&self, slot: Slot) -> bool {
        let body = self.store.body(slot);
        if !self.store.loose().contains(slot) {
            return self.can_cross_level(body) || self.mobile_layers.meets(body.layers_for_tree());
        }
        match self.occupancy {
            Some(map) if self.are_all_plain || self.moved.is_plain(body) => {
                map.may_touch(body.rough_reach())
            }
            _ => true,
        }
    }

    /// What stops a path is the mover's to report, and for most walkers that is the whole level.
    fn can_cross_level(&self, body: Body) -> bool {
        !self.store.kinds().passable.is_empty() || !rules::is_stopped_by_all_walls(body)
    }

    /// Those of some bodies that have others in the box around their paths, each with those others.
    fn find_near(&self, slots: &[Slot]) -> impl Iterator<Item = (Body<'a>, Near)> + use<'a> {
        let store = self.store;
        store.preload(slots.iter().copied());
        let bodies = ArrayVec::<_, RUN>::from_iter(slots.iter().map(|&slot| store.body(slot)));
        let mut near = ArrayVec::<_, RUN>::from_iter(slots.iter().map(|_| Near::new()));
        let mut regions = ArrayVec::<_, RUN>::new();
        for body in slots.iter().map(|&slot| store.body(slot)) {
            regions.push((self.moved.reach(body), body.layers_for_tree()));
        }
        let [slow, fast, level, others] = self.trees;
        let mut in_level = regions.clone();
        for (region, _) in
            in_level.iter_mut().zip(&bodies).filter(|it| !self.can_cross_level(*it.1))
        {
            region.1 = Layers::NONE;
        }
        for (tree, regions) in
            [(slow, &regions), (fast, &regions), (others, &regions), (level, &in_level)]
        {
            tree.query_many(regions, |index, other| {
                let is_full = other != slots[index] && near[index].try_push(other).is_err();
                if is_full { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            });
        }
        bodies.into_iter().zip(near).filter(|(_, near)| !near.is_empty())
    }

    /// Finds what one body meets. If it passes more than `most` others in the level, among the fast, or among
    /// all else, it meets none of those. Returns how many it passes, as far as they were counted.
    fn follow(&self, body: Body, near: &Near, most: usize, met: &mut Met) -> usize {
        let [slow, fast, level, others] = self.trees;
        let mut passed = 0;
        met.near.clear();
        for (trees, is_level) in [(&[fast][..], false), (&[slow, others], false), (&[level], true)]
        {
            if is_level && !self.can_cross_level(body) {
                break;
            }
            let before = met.near.len();
            if near.is_full() {
                self.cast(body, trees, before.saturating_add(most), &mut met.near);
            } else if is_level || before == 0 {
                met.near.extend(near.iter().filter(|&&it| self.store.is_level(it) == is_level));
            }
            passed += met.near.len() - before;
            if met.near.len() - before > most {
                met.near.truncate(before);
                met.overloaded.push(body.slot);
            }
        }
        self.meet_near(body.slot, met);
        passed
    }

    /// Lists what a path passes, and stops when the list has more than `most`.
    fn cast(&self, body: Body, trees: &[&Tree], most: usize, near: &mut Vec<Slot>) {
        if self.moved.swing(body).is_some() {
            let (reach, layers) = (self.moved.reach(body), rules::layers_met_by(body));
            let all = trees.iter().flat_map(|tree| tree.query(reach).on_layers(layers));
            let room = most.saturating_add(1) - near.len();
            return near.extend(all.filter(|&other| other != body.slot).take(room));
        }
        let outside = body.start_bounds_outside().map(|start| Leg::new(start, body.bounds()));
        for leg in self.moved.path(body).legs().map(|(_, leg)| leg).chain(outside) {
            let cast = leg.cast().on_layers(rules::layers_met_by(body));
            for tree in trees {
                tree.cast(&cast, |other, _| {
                    if other != body.slot {
                        near.push(other);
                    }
                    if near.len() > most { Next::Stop } else { Next::Continue }
                });
            }
        }
    }

    fn meet_near(&self, slot: Slot, met: &mut Met) {
        met.near.sort_unstable();
        met.near.dedup();
        let (store, body) = (self.store, self.store.body(slot));
        let is_loose = store.loose().contains(body.slot);
        for other in met.near.iter().map(|&slot| store.body(slot)) {
            if !rules::can_cross(body, other) || store.piles.drops_pair(body, other) {
                continue;
            }
            if is_loose && store.dirty().changed.contains_either([body.slot, other.slot]) {
                add_contacts([body, other], &Pressed::default(), &mut met.contacts);
            }
            if self.moved.has_path(body) || self.moved.has_path(other) {
                cross([body, other], self.moved, &mut met.crossings);
                // Two swept hitboxes each cross the other, but none can find a loose one.
                if is_loose && other.role().swept {
                    cross([other, body], self.moved, &mut met.crossings);
                }
            }
        }
    }
}

/// Lists the straight parts of the swept bodies' paths, for drawing.
pub(in crate::step) fn trace_paths(store: &Store, moved: &Moved, lines: &mut Vec<[Vec3; 2]>) {
    let swept = store.kinds().swept.iter().map(|slot| store.body(slot));
    for body in swept.filter(|&body| moved.has_path(body)) {
        if let Some(swing) = moved.swing(body).filter(|_| moved.is_straight(body)) {
            let center = body.placed().center().as_dvec3();
            let at = |index| swing.at(f64::from(index) / 8.0).transform_point3(center).as_vec3();
            lines.extend((0..8).map(|index| [at(index), at(index + 1)]));
            continue;
        }
        for (_, leg) in moved.path(body).legs() {
            lines.push([leg.from, leg.to].map(|end| end.center().as_vec3()));
        }
    }
}

/// Takes slots off a list until a run of them has been kept.
#[inline(always)]
fn take_kept(slots: &mut &[Slot], keep: impl Fn(Slot) -> bool) -> ArrayVec<Slot, RUN> {
    let (mut run, mut rest) = (ArrayVec::new(), slots.iter());
    for &slot in rest.by_ref().filter(|&&slot| keep(slot)) {
        run.push(slot);
        if run.is_full() {
            break;
        }
    }
    *slots = rest.as_slice();
    run
}
