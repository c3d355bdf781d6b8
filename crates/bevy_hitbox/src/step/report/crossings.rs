//! What the paths of swept hitboxes meet on the way.

use bevy::prelude::*;
use hitbox_tree::{DynamicTree, Next, Padding, Tree};
use smallvec::SmallVec;

use crate::{
    Side,
    bodies::{Bodies, slots},
    body::Slot,
    geometry::impact::{Exact, Leg, impact},
    step::Step,
};

/// The first moment in the step at which a path meets a body.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Crossing {
    pub(crate) slots: [Slot; 2],
    pub(crate) fraction: f32,
    pub(crate) point: Vec3,
    /// The side of the second body that the first comes to. There is none if they start together.
    pub(crate) side: Option<Side>,
    pub(crate) blocks: bool,
}

/// A body's way through the step: its corners with their times, from 0 to 1.
struct Track(SmallVec<[(f64, Exact); 4]>);

impl Track {
    fn of(bodies: &Bodies, slot: Slot, step: &Step) -> Self {
        let leg = bodies[slot].leg();
        let route = step.routes.get(&slot).map_or(&[][..], |route| route);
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
    /// Adds to the step's crossings, which hold what stopped a path already.
    pub(super) fn find_crossings(&mut self, bodies: &Bodies, step: &mut Step) {
        if bodies.swept.is_clear() {
            return;
        }
        self.tree.clear();
        let with_paths = bodies
            .swept
            .union(&bodies.kinematic)
            .map(|slot| slot as Slot)
            .filter(|&slot| bodies[slot].path_start().is_some());
        let boxes = with_paths.map(|slot| {
            let corners =
                Track::of(bodies, slot, step).0.into_iter().map(|(_, corner)| corner.rounded());
            (
                slot,
                corners.fold(bodies[slot].bounds(), |all, corner| all.union(&corner)),
                bodies[slot].role.layers.for_tree(),
            )
        });
        self.tree
            .extend(boxes.filter(|(_, bounds, _)| bounds.is_finite()))
            .expect("slots are distinct");

        for slot in slots(&bodies.swept) {
            let (body, track) = (&bodies[slot], Track::of(bodies, slot, step));
            if body.path_start().is_some() {
                step.trails.extend(
                    track
                        .legs()
                        .map(|(.., leg)| [leg.from, leg.to].map(|end| end.center().as_vec3())),
                );
            }
            // One that stands still can only be crossed by the paths of others.
            let trees: [&Tree; 3] = [&self.tree, &bodies.static_tree, &bodies.dynamic_tree];
            for tree in &trees[..if body.path_start().is_some() { 3 } else { 1 }] {
                for (.., leg) in track.legs() {
                    tree.cast(&leg.cast().on_layers(body.role.layers.filters), |other, _| {
                        self.near.push(other);
                        Next::Continue
                    });
                }
            }
            self.near.sort_unstable();
            self.near.dedup();
            for other in self.near.drain(..).filter(|&other| body.pairs_with(&bodies[other])) {
                step.crossings.extend(cross(
                    bodies,
                    [slot, other],
                    &track,
                    &Track::of(bodies, other, step),
                ));
            }
        }
    }
}

/// Compares each leg of one track with the part of each leg of the other that is at the same time.
fn cross(bodies: &Bodies, slots: [Slot; 2], first: &Track, second: &Track) -> Option<Crossing> {
    let [a, b] = slots.map(|slot| &bodies[slot]);
    // What stops a path is reported by the path, and push-out deals with what it starts in.
    let is_solid = a.is_solid_to(b);
    if is_solid
        && (a.is_immovable() || b.is_immovable())
        && a.role.one_way.or(b.role.one_way).is_none()
    {
        return None;
    }
    let mut pairs = first.legs().flat_map(|a| second.legs().map(move |b| (a, b)));
    pairs.find_map(|(first, second)| {
        let (from, to) = (first.0.max(second.0), first.1.min(second.1));
        let part = |(start, end, leg): (f64, f64, Leg)| {
            Leg::new(leg.at((from - start) / (end - start)), leg.at((to - start) / (end - start)))
        };
        let impact = (from < to)
            .then(|| impact(&a.shape, &part(first), &part(second), BVec3::FALSE))?
            .filter(|impact| impact.order < 1.0)?;
        let fraction = (from + (to - from) * impact.time) as f32;
        let blocks = is_solid && a.is_dynamic() && b.is_dynamic();
        Some(Crossing { slots, fraction, point: impact.point, side: impact.side, blocks })
    })
}
