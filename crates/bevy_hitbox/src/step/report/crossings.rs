//! What the paths of swept hitboxes meet on the way.

use std::mem;

use bevy::prelude::*;
use hitbox_tree::{DynamicTree, Layers, Next, Padding, Tree};
use smallvec::SmallVec;

use crate::{
    Bounds,
    bodies::Bodies,
    body::{Body, Slot},
    geometry::{
        convex::Touch,
        impact::{Exact, Leg, impact},
        ordered,
    },
    parallel::{Helpers, Output},
    step::Step,
};

/// The first moment in the step at which a path meets a body.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Crossing {
    pub(crate) slots: [Slot; 2],
    pub(crate) fraction: f32,
    pub(crate) point: Vec3,
    /// Out of the second body. There is none if they start together.
    pub(crate) normal: Option<Vec3>,
    pub(crate) blocks: bool,
}

impl Crossing {
    /// Two swept hitboxes find each other twice, with tolerances of their own. The lesser counts.
    pub(super) fn order(&self, bodies: &Bodies) -> impl Ord + use<> {
        (
            ordered(self.fraction),
            self.slots.map(|slot| bodies[slot].precedence()),
            !self.blocks,
            self.point.to_array().map(ordered),
        )
    }
}

/// A body's way through the step: its corners with their times, from 0 to 1.
struct Track(SmallVec<[(f64, Exact); 4]>);

impl Track {
    #[inline(always)]
    fn of(bodies: &Bodies, slot: Slot, step: &Step) -> Self {
        let leg = bodies[slot].leg();
        let found = step.routes.binary_search_by_key(&slot, |&(slot, _)| slot);
        let route = found.map_or(&[][..], |index| &step.routes[index].1);
        let mut corners = SmallVec::from_slice(route);
        if route.is_empty() {
            corners.push((0.0, leg.from));
        }
        corners.push((1.0, leg.to));
        Self(corners)
    }

    /// Each straight part, with the times at which it starts and ends.
    fn legs(&self) -> impl Iterator<Item = (f64, f64, Leg)> {
        self.0
            .windows(2)
            .filter(|ends| ends[0].0 < ends[1].0)
            .map(|ends| (ends[0].0, ends[1].0, Leg::new(ends[0].1, ends[1].1)))
    }
}

/// What swept hitboxes can meet, in trees for one step.
pub(crate) struct Paths {
    /// The bodies that have a path, each as the box around it.
    moving: DynamicTree,
    /// A copy of the part of the dynamic tree that they can meet, if that is small beside their
    /// number. Then bullets do not look for their few targets among all other bullets.
    targets: Option<DynamicTree>,
    boxes: Vec<(Slot, Bounds, Layers)>,
    swept: Vec<Slot>,
    found: Found,
    helpers: Helpers<Found>,
}

impl Default for Paths {
    fn default() -> Self {
        Self {
            moving: unpadded(),
            targets: None,
            boxes: default(),
            swept: default(),
            found: default(),
            helpers: default(),
        }
    }
}

fn unpadded() -> DynamicTree {
    DynamicTree::with_padding(Padding::Absolute(0.0))
}

#[derive(Default)]
struct Found {
    crossings: Vec<Crossing>,
    trails: Vec<[Vec3; 2]>,
    /// How many bodies the paths have passed.
    passed: usize,
    near: Vec<Slot>,
}

impl Output for Found {
    fn take_in(&mut self, later: &mut Self) {
        self.crossings.append(&mut later.crossings);
        self.trails.append(&mut later.trails);
        self.passed += mem::take(&mut later.passed);
    }
}

impl Paths {
    /// Adds to the step's crossings, which hold what stopped a path already. If the paths pass more
    /// than `limit` bodies in all, those that pass more than their share report none.
    pub(super) fn find_crossings(&mut self, bodies: &Bodies, step: &mut Step, limit: usize) {
        if bodies.swept.is_clear() {
            return;
        }
        step.crossings
            .retain(|crossing| crossing.slots.iter().all(|&slot| bodies.get(slot).is_some()));
        self.gather(bodies, step);
        let Self { moving, targets, swept, found, helpers, .. } = self;
        let trees: [&Tree; 3] =
            [moving, &bodies.static_tree, targets.as_ref().unwrap_or(&bodies.dynamic_tree)];
        found.passed = 0;
        helpers.share(swept, 256, found, |slots, found| {
            _ = slots.iter().all(|&slot| {
                found.follow(bodies, slot, step, trees, limit.saturating_sub(found.passed))
            });
        });
        if found.passed > limit {
            found.crossings.clear();
            found.trails.clear();
            for &slot in &*swept {
                if !found.follow(bodies, slot, step, trees, limit / swept.len()) {
                    step.warn_of_pile_up(bodies, slot, limit);
                }
            }
        }
        step.crossings.append(&mut found.crossings);
        mem::swap(&mut step.trails, &mut found.trails);
    }

    fn gather(&mut self, bodies: &Bodies, step: &Step) {
        self.swept.clear();
        self.swept.extend(bodies.swept.difference(&bodies.piled).map(|slot| slot as Slot));
        let filters =
            self.swept.iter().fold(0, |all, &slot| all | bodies[slot].role.layers.filters);
        let everywhere = Bounds { min: Vec3::MIN, max: Vec3::MAX };
        let can_be_met = bodies.dynamic_tree.query(everywhere).on_layers(filters);
        let entry = |slot: Slot, bounds| (slot, bounds, bodies[slot].role.layers.for_tree());
        let few = &mut self.found.near;
        few.clear();
        few.extend(can_be_met.take(self.swept.len() / 4 + 1));
        self.targets = (few.len() <= self.swept.len() / 4).then(|| {
            let mut targets = self.targets.take().unwrap_or_else(unpadded);
            let boxes = few.iter().map(|&slot| entry(slot, bodies[slot].tree_bounds()));
            targets.clear();
            targets.extend(boxes).expect("slots are distinct");
            targets
        });

        let with_path = |slot: Slot| {
            let body = &bodies[slot];
            (body.role.layers.memberships & filters != 0 && !bodies.piled.contains(slot as usize))
                .then(|| body.path_start())??;
            let track = Track::of(bodies, slot, step);
            let all = track.0.iter().fold(body.bounds(), |all, (_, at)| all.union(&at.rounded()));
            all.is_finite().then(|| entry(slot, all))
        };
        match self.targets {
            Some(_) => self.boxes.extend(few.iter().copied().filter_map(with_path)),
            None => self.boxes.extend(
                bodies.swept.union(&bodies.kinematic).filter_map(|slot| with_path(slot as Slot)),
            ),
        }
        self.moving.clear();
        self.moving.extend(self.boxes.drain(..)).expect("slots are distinct");
    }
}

impl Found {
    /// Finds one body's crossings, unless it passes more than `most` bodies. Returns whether it did.
    fn follow(
        &mut self,
        bodies: &Bodies,
        slot: Slot,
        step: &Step,
        trees: [&Tree; 3],
        most: usize,
    ) -> bool {
        let (body, track) = (&bodies[slot], Track::of(bodies, slot, step));
        let has_path = body.path_start().is_some();
        // One that stands still can only be crossed by the paths of others.
        let trees = &trees[..if has_path { 3 } else { 1 }];
        self.near.clear();
        for (.., leg) in track.legs() {
            self.trails
                .extend(has_path.then(|| [leg.from, leg.to].map(|end| end.center().as_vec3())));
            let cast = leg.cast().on_layers(body.role.layers.filters);
            for tree in trees.iter().filter(|tree| !tree.is_empty()) {
                tree.cast(&cast, |other, _| {
                    self.near.extend((other != slot).then_some(other));
                    if self.near.len() > most { Next::Stop } else { Next::Continue }
                });
            }
        }
        self.passed += self.near.len();
        if self.near.len() > most {
            return false;
        }
        self.near.sort_unstable();
        self.near.dedup();
        for &other in self.near.iter().filter(|&&other| can_cross(body, &bodies[other])) {
            let others = Track::of(bodies, other, step);
            self.crossings.extend(cross(bodies, [slot, other], &track, &others));
        }
        true
    }
}

/// What stops a path is reported by the path, and push-out deals with what it starts in.
fn can_cross(a: &Body, b: &Body) -> bool {
    let stops = a.is_solid_to(b)
        && (a.is_immovable() || b.is_immovable())
        && a.role.one_way.or(b.role.one_way).is_none();
    a.pairs_with(b) && !stops
}

/// Compares each leg of one track with the part of each leg of the other that is at the same time.
fn cross(bodies: &Bodies, slots: [Slot; 2], first: &Track, second: &Track) -> Option<Crossing> {
    let [a, b] = slots.map(|slot| &bodies[slot]);
    let blocks = a.is_solid_to(b) && a.is_dynamic() && b.is_dynamic();
    let outlines = [a, b].map(|body| body.outline.as_deref().filter(|_| !blocks));
    let mut pairs = first.legs().flat_map(|a| second.legs().map(move |b| (a, b)));
    pairs.find_map(|(first, second)| {
        let (from, to) = (first.0.max(second.0), first.1.min(second.1));
        let part = |(start, end, leg): (f64, f64, Leg)| {
            Leg::new(leg.at((from - start) / (end - start)), leg.at((to - start) / (end - start)))
        };
        let legs = (from < to).then(|| [first, second].map(part))?;
        let impact = impact(&a.shape, &legs[0], &legs[1], BVec3::FALSE)
            .filter(|impact| impact.order < 1.0)?;
        let Touch { time, normal, point } =
            impact.refined(outlines, legs.each_ref()).filter(|touch| touch.time < 1.0)?;
        Some(Crossing {
            slots,
            fraction: (from + (to - from) * time) as f32,
            point,
            normal,
            blocks,
        })
    })
}
