//! What the paths of swept hitboxes meet on the way.

use bevy::prelude::*;
use hitbox_tree::{DynamicTree, Next, Padding, Tree};
use smallvec::SmallVec;

use crate::{
    bodies::{Bodies, slots},
    body::{Body, Slot},
    geometry::{
        convex::Touch,
        impact::{Exact, Leg, impact},
        ordered,
    },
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
    fn of(bodies: &Bodies, slot: Slot, step: &Step) -> Self {
        let leg = bodies[slot].leg();
        let found = step.routes.binary_search_by_key(&slot, |&(slot, _)| slot);
        let route = found.map_or(&[][..], |index| &step.routes[index].1);
        let start = route.is_empty().then_some((0.0, leg.from));
        Self(start.into_iter().chain(route.iter().copied()).chain([(1.0, leg.to)]).collect())
    }

    /// Each straight part, with the times at which it starts and ends.
    fn legs(&self) -> impl Iterator<Item = (f64, f64, Leg)> {
        self.0
            .windows(2)
            .filter(|ends| ends[0].0 < ends[1].0)
            .map(|ends| (ends[0].0, ends[1].0, Leg::new(ends[0].1, ends[1].1)))
    }
}

/// The bodies that have a path in this step, each as the box around it.
pub(crate) struct Paths {
    tree: DynamicTree,
    near: Vec<Slot>,
}

impl Default for Paths {
    fn default() -> Self {
        Self { tree: DynamicTree::with_padding(Padding::Absolute(0.0)), near: Vec::new() }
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
        let (stops, mut left) = (step.crossings.len(), limit);
        let swept = || bodies.swept.difference(&bodies.piled).map(|slot| slot as Slot);
        let excess = swept()
            .find(|&slot| self.follow(bodies, slot, step, left).map(|near| left -= near).is_none());
        if let Some(slot) = excess {
            step.warn_of_pile_up(bodies, slot, limit);
            step.crossings.truncate(stops);
            step.trails.clear();
            let share = limit / swept().count();
            swept().for_each(|slot| _ = self.follow(bodies, slot, step, share));
        }
    }

    /// Fills the tree with the paths that some swept hitbox can meet.
    fn gather(&mut self, bodies: &Bodies, step: &Step) {
        let filters =
            slots(&bodies.swept).fold(0, |all, slot| all | bodies[slot].role.layers.filters);
        let with_paths =
            bodies.swept.union(&bodies.kinematic).map(|slot| slot as Slot).filter(|&slot| {
                let body = &bodies[slot];
                body.role.layers.memberships & filters != 0
                    && body.path_start().is_some()
                    && !bodies.piled.contains(slot as usize)
            });
        let boxes = with_paths.map(|slot| {
            let corners =
                Track::of(bodies, slot, step).0.into_iter().map(|(_, corner)| corner.rounded());
            (
                slot,
                corners.fold(bodies[slot].bounds(), |all, corner| all.union(&corner)),
                bodies[slot].role.layers.for_tree(),
            )
        });
        self.tree.clear();
        self.tree
            .extend(boxes.filter(|(_, bounds, _)| bounds.is_finite()))
            .expect("slots are distinct");
    }

    /// Finds one body's crossings, and returns how many bodies it passes, unless that is over `most`.
    fn follow(
        &mut self,
        bodies: &Bodies,
        slot: Slot,
        step: &mut Step,
        most: usize,
    ) -> Option<usize> {
        let (body, track) = (&bodies[slot], Track::of(bodies, slot, step));
        let has_path = body.path_start().is_some();
        // One that stands still can only be crossed by the paths of others.
        let trees: [&Tree; 3] = [&self.tree, &bodies.static_tree, &bodies.dynamic_tree];
        self.near.clear();
        for (.., leg) in track.legs() {
            step.trails
                .extend(has_path.then(|| [leg.from, leg.to].map(|end| end.center().as_vec3())));
            let cast = leg.cast().on_layers(body.role.layers.filters);
            for tree in trees[..if has_path { 3 } else { 1 }].iter().filter(|tree| !tree.is_empty())
            {
                tree.cast(&cast, |other, _| {
                    self.near.extend((other != slot).then_some(other));
                    if self.near.len() > most { Next::Stop } else { Next::Continue }
                });
            }
        }
        let passed = Some(self.near.len()).filter(|&passed| passed <= most)?;
        self.near.sort_unstable();
        self.near.dedup();
        for &other in self.near.iter().filter(|&&other| can_cross(body, &bodies[other])) {
            step.crossings.extend(cross(
                bodies,
                [slot, other],
                &track,
                &Track::of(bodies, other, step),
            ));
        }
        Some(passed)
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
