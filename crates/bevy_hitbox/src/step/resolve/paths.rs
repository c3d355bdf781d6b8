//! A dynamic solid's way through one step, among solids that move at the same time.
//!
//! Being stopped and being pushed are one thing: after a hit, the body's goal is held flush with
//! where that face is at the end of the step.

use bevy::prelude::*;
use hitbox_tree::{DynamicTree, Padding};
use smallvec::SmallVec;

use super::{
    assist::Assist, crush::Presses, obstacles::Obstacles, push_out::push_out, round::Outcomes,
};
use crate::{
    bodies::{Bodies, slots},
    body::{Body, Slot},
    geometry::placed::Placed,
    step::report::crossings::Crossing,
    sweep::{MOST_TURNS, Struck, Sweep},
};

/// The kinematic solids that have a path in this step, each as the box around it.
#[derive(Deref)]
pub(super) struct Movers(DynamicTree);

impl Default for Movers {
    fn default() -> Self {
        Self(DynamicTree::with_padding(Padding::Absolute(0.0)))
    }
}

impl Movers {
    pub(super) fn gather(&mut self, bodies: &Bodies) {
        self.0.clear();
        let movers = slots(&bodies.kinematic).filter(|&slot| bodies[slot].path_start().is_some());
        let boxes = movers.map(|slot| {
            (slot, bodies[slot].leg().from.rounded().union(&bodies[slot].bounds()), default())
        });
        // A path from an earlier position at a new size can overflow. That one is left out.
        self.0
            .extend(boxes.filter(|(_, bounds, _)| bounds.is_finite()))
            .expect("slots are distinct");
    }
}

/// The start and the goal of a body's path, if it needs one.
///
/// A body without `Swept` needs one to be carried, pushed or pressed. Its own move is part of it if
/// that is no longer than the body, and is otherwise a jump that comes first.
pub(super) fn choose(
    body: &Body,
    hull: &Placed,
    carried: Option<(Vec3, Vec3)>,
    movers: &Movers,
    is_pressed: bool,
) -> Option<(Vec3, Vec3)> {
    let (goal, (start, _)) = (body.shape.position, body.previous()?);
    let is_path = body.role.swept || (goal - start).abs().cmple(2.0 * hull.half()).all();
    let (start, goal) =
        if is_path { (start, carried.map_or(goal, |(goal, _)| goal)) } else { (goal, goal) };
    let region = hull.at(start).bounds().union(&hull.at(goal).bounds());
    let is_needed = body.role.swept && start != goal
        || carried.is_some()
        || is_pressed
        || movers.query(region).next().is_some();
    (is_needed && region.is_finite()).then_some((start, goal))
}

pub(super) struct Traveller<'a> {
    pub(super) bodies: &'a Bodies,
    pub(super) slot: Slot,
    pub(super) movers: &'a Movers,
    pub(super) assist: Assist,
}

pub(super) struct Journey {
    pub(super) end: Vec3,
    /// The axes on which something stopped or pushed the body.
    pub(super) stopped: BVec3,
}

impl Traveller<'_> {
    /// Follows a path. `presses` holds the solids that pressed the body at the start, and is left
    /// holding those that press it at the end.
    pub(super) fn travel(
        mut self,
        start: Vec3,
        goal: Vec3,
        obstacles: &mut Obstacles,
        presses: &mut Presses,
        outcomes: &mut Outcomes,
    ) -> Journey {
        let (is_swept, hull) = (self.bodies[self.slot].role.swept, self.bodies.hull(self.slot));
        obstacles.ignored.extend(presses.pairs());

        // A body that grew into the floor would otherwise fall through it, or snag on the next tile.
        obstacles.only_resting = true;
        let start =
            push_out(hull.at(start), obstacles, &mut Presses::default(), &mut outcomes.search)
                .position;
        obstacles.only_resting = false;

        // The parts of a compound sweep side by side, and all turn at the first hit of any.
        let mut sweeps = SmallVec::<[Sweep; 1]>::new();
        obstacles.parts(start).for_each(|(_, part)| sweeps.push(Sweep::new(&part, goal)));
        let (mut stopped, mut turns) = (BVec3::FALSE, 0);
        while let Some((part, struck)) = self.first_hit(&sweeps, obstacles)
            && let Some(side) = struck.impact.side
        {
            turns += 1;
            if turns > MOST_TURNS {
                sweeps[0].goal = sweeps[0].here();
                break;
            }
            if self.assist.get_past(&mut sweeps, &struck, side, obstacles) {
                continue;
            }
            if is_swept {
                let (fraction, point) = (sweeps[0].fraction(&struck) as f32, struck.impact.point);
                let (slots, normal) = ([part, struck.slot], Some(side.normal()));
                outcomes.crossings.push(Crossing { slots, fraction, point, normal, blocks: true });
            }
            let stands_still = self.bodies[struck.slot].path_start().is_none();
            sweeps.iter_mut().for_each(|sweep| sweep.slide(&struck, side, stands_still));
            stopped.set(side.axis(), true);
            // A mover has its say once. If the body is then stopped short, it is being pressed.
            if !stands_still {
                obstacles.ignored.push([part, struck.slot]);
                presses.add(part, struck.slot, side);
            }
        }
        obstacles.ignored.clear();
        let end = presses.bear_down(sweeps[0].goal.position, obstacles);
        if is_swept && sweeps[0].route.len() > 1 {
            let routes = sweeps.iter_mut().map(|sweep| std::mem::take(&mut sweep.route));
            outcomes.routes.extend(self.bodies.parts(self.slot).zip(routes));
        }
        Journey { end, stopped }
    }

    /// The part that hits first, and what it hits.
    fn first_hit(&self, sweeps: &[Sweep], obstacles: &Obstacles) -> Option<(Slot, Struck)> {
        let mut first = None::<(Slot, Struck)>;
        for (part, sweep) in self.bodies.parts(self.slot).zip(sweeps) {
            let mut consider = |slot| {
                if obstacles.includes(part, slot)
                    && let Some(struck) =
                        sweep.strike(slot, &self.bodies[slot], &self.bodies[slot].leg())
                    && struck.impact.side.is_some()
                    && first.is_none_or(|(_, first)| struck.compare(&first).is_lt())
                {
                    first = Some((part, struck));
                }
                first.map_or(1.0, |(_, first)| first.impact.order)
            };
            let way = sweep.here().bounds().union(&sweep.goal.bounds());
            match obstacles.near(way.grown(2.0 * sweep.goal.slack())) {
                Some(near) => near.for_each(|slot| _ = consider(slot)),
                None => {
                    self.bodies.with_immovables().for_each(|tree| sweep.search(tree, &mut consider))
                }
            }
            if !self.movers.is_empty() {
                sweep.search(self.movers, consider);
            }
        }
        first
    }
}
