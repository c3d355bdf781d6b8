//! Separates boxes along one axis, exactly and with no iteration.
//!
//! The constraints between those that must stay in order form a graph without cycles. One pass up the axis
//! finds where each would be if everything gave way upwards, and one pass down the reverse. Between
//! the two, by the weights of those that push, all are apart. Walls then limit that, through any number
//! of boxes, so a backed row settles at once. It takes time in proportion to the constraints.

mod constraint;
mod pressure;

use super::groups::Groups;
use crate::{
    bounds::{greater, lesser},
    buffers::recycle,
};
use pressure::{Pressure, balance};

pub(super) use constraint::Constraint;

/// Compounds can hook into each other, which makes a cycle. Each pass is then made this many times.
const PASSES_ROUND_CYCLES: usize = 8;

/// In a pair of values, the one for up the axis and the one for down it.
pub(super) const UP: usize = 0;
pub(super) const DOWN: usize = 1;

/// A hitbox on the axis.
#[derive(Clone, Copy)]
struct Node {
    here: f32,
    weight: f32,
    /// Whether it overlaps another, as opposed to standing in the way of one that does.
    overlaps: bool,
    /// The number of constraints up to it that are not sorted yet.
    unsorted: u32,
    pressure: [Pressure; 2],
    /// The furthest of those pushes, clamped by static and kinematic solids.
    room: [f32; 2],
    /// How far it can go with the hitboxes ahead of it in the way too.
    limit: [f32; 2],
    /// Where the weights alone would put it.
    balance: f32,
    end: f32,
}

#[derive(Default)]
pub(super) struct Row {
    nodes: Vec<Node>,
    /// Once they are sorted, each comes after all that lead up to its lower end.
    constraints: Vec<Constraint>,
    /// Those of overlapping pairs whose paths met, and those whose ends come together.
    hits: Vec<Constraint>,
    real: Vec<Constraint>,
    has_overlap: bool,
    has_one_weight: bool,
    passes: usize,
    by_low: Groups<Constraint>,
    ready: Vec<u32>,
}

impl Row {
    /// Starts anew with hitboxes at these positions and of these weights.
    pub(super) fn reset(&mut self, hitboxes: impl Iterator<Item = (f32, f32)>) {
        recycle(&mut self.nodes);
        recycle(&mut self.constraints);
        recycle(&mut self.hits);
        recycle(&mut self.real);
        self.has_overlap = false;
        self.nodes.extend(hitboxes.map(|(here, weight)| {
            let (pressure, room) = ([Pressure::none(here, weight); 2], [here; 2]);
            Node {
                here,
                weight,
                overlaps: false,
                unsorted: 0,
                pressure,
                room,
                limit: room,
                balance: here,
                end: here,
            }
        }));
    }

    /// `is_hit` says that their paths met, which they may not once others have held them back.
    #[inline]
    pub(super) fn constrain(&mut self, constraint: Constraint, is_hit: bool) {
        let (nodes, low, high) =
            (&mut self.nodes[..], constraint.low as usize, constraint.high as usize);
        let overlaps = constraint.overlaps(nodes[low].here, nodes[high].here);
        nodes[low].overlaps |= overlaps & !is_hit;
        nodes[high].overlaps |= overlaps & !is_hit;
        nodes[high].unsorted += 1;
        if is_hit && overlaps {
            self.hits.push(constraint);
        }
        self.has_overlap |= overlaps;
        self.constraints.push(constraint);
    }

    /// Where a hitbox ends.
    #[inline]
    pub(super) fn end(&self, node: usize) -> f32 {
        self.nodes[node].end
    }

    /// Returns whether all constraints are sure to hold.
    ///
    /// `room` says how near a hitbox can get to a position that is [`UP`] or [`DOWN`] from it. `order`
    /// sorts the hitboxes of a cycle.
    pub(super) fn solve<K: Ord>(
        &mut self,
        room: impl Fn(usize, usize, f32) -> f32,
        order: impl Fn(u32) -> K,
    ) -> bool {
        if !self.has_overlap {
            return true;
        }
        self.has_one_weight = self.nodes.iter().all(|node| node.weight == self.nodes[0].weight);
        self.sort_constraints(order);
        self.find_pressure();
        let mut is_hemmed_in = false;
        for (index, node) in self.nodes.iter_mut().enumerate() {
            for way in [UP, DOWN] {
                let target = node.pressure[way].furthest();
                node.room[way] =
                    if target == node.here { target } else { room(index, way, target) };
                is_hemmed_in |= node.room[way] != target;
            }
            node.limit = node.room;
        }
        // With no wall in the way, and no cycle, each has all the room that it could need.
        if is_hemmed_in || self.passes > 1 {
            self.find_limits();
        }
        let mut fits = self.passes == 1;
        for node in &mut self.nodes {
            // A row that is too long for its walls stays overlapped, and out of the walls.
            if node.limit[UP] < node.limit[DOWN] {
                node.limit = [within(node.limit[UP].midpoint(node.limit[DOWN]), node.room); 2];
                fits = false;
            }
            node.balance = within(balance(&node.pressure, node.here), node.limit);
            node.pressure = [Pressure::none(node.here, node.weight); 2];
        }

        // The first pass was as if each gave way wholly. This one leaves out what no push gets to.
        self.find_real_pressure();
        for node in &mut self.nodes {
            node.balance = within(balance(&node.pressure, node.here), node.limit);
        }
        for constraint in &self.hits {
            let [low, high] = ends(&mut self.nodes, constraint);
            let is_real = constraint.is_tight([low.balance, high.balance], [low.here, high.here]);
            low.overlaps |= is_real;
            high.overlaps |= is_real;
        }
        for node in &mut self.nodes {
            node.end = if node.overlaps { node.balance } else { within(node.here, node.limit) };
        }
        // Those that only stood in the way move no further than they must.
        self.each_upwards(|constraint, low, high| {
            let pushes = low.overlaps | (low.balance >= low.here) | (low.end > low.here);
            if pushes & constraint.overlaps(low.end, high.end) {
                high.end = within(constraint.raise(low.end, high.end), high.limit);
            }
        });
        self.each_downwards(|constraint, low, high| {
            if constraint.overlaps(low.end, high.end) {
                low.end = within(constraint.lower(low.end, high.end), low.limit);
            }
        });
        fits
    }

    fn find_pressure(&mut self) {
        let are_equal = self.has_one_weight;
        self.each_upwards(|constraint, low, high| {
            high.pressure[UP]
                .add(&low.pressure[UP], 1.0, are_equal, |to| constraint.about_above(to));
        });
        self.each_downwards(|constraint, low, high| {
            low.pressure[DOWN]
                .add(&high.pressure[DOWN], -1.0, are_equal, |to| constraint.about_below(to));
        });
    }

    /// The same over those constraints alone whose ends come together, and no further than each can give way.
    /// The constraints are left as they were.
    fn find_real_pressure(&mut self) {
        let (mut real, are_equal) = (std::mem::take(&mut self.real), self.has_one_weight);
        real.clone_from(&self.constraints);
        let mut count = 0;
        for constraint in &self.constraints {
            let (low, high) =
                (&self.nodes[constraint.low as usize], &self.nodes[constraint.high as usize]);
            real[count] = *constraint;
            let (low, high) = (greater(low.balance, low.here), lesser(high.balance, high.here));
            count += usize::from(low + constraint.top >= high + constraint.bottom);
        }
        real.truncate(count);
        let all = std::mem::replace(&mut self.constraints, real);
        self.each_upwards(|constraint, low, high| {
            let limit = greater(low.limit[UP], low.here);
            high.pressure[UP].add(&low.pressure[UP], 1.0, are_equal, |to| {
                constraint.about_above(lesser(to, limit))
            });
        });
        self.each_downwards(|constraint, low, high| {
            let limit = lesser(high.limit[DOWN], high.here);
            low.pressure[DOWN].add(&high.pressure[DOWN], -1.0, are_equal, |to| {
                constraint.about_below(greater(to, limit))
            });
        });
        self.real = std::mem::replace(&mut self.constraints, all);
    }

    /// One that is squeezed limits others by where a wall holds it, not by where it would have to go.
    fn find_limits(&mut self) {
        self.each_downwards(|constraint, low, high| {
            low.limit[UP] = constraint.lower(low.limit[UP], high.limit[UP].max(high.room[DOWN]));
        });
        self.each_upwards(|constraint, low, high| {
            high.limit[DOWN] =
                constraint.raise(low.limit[DOWN].min(low.room[UP]), high.limit[DOWN]);
        });
    }

    /// A topological sort.
    fn sort_constraints<K: Ord>(&mut self, order: impl Fn(u32) -> K) {
        let Self { nodes, constraints, by_low, ready, .. } = self;
        by_low
            .fill(nodes.len(), constraints.iter().map(|&constraint| (constraint.low, constraint)));
        constraints.clear();
        recycle(ready);
        ready.extend((0..nodes.len() as u32).filter(|&node| nodes[node as usize].unsorted == 0));
        let mut next = 0;
        while let Some(&node) = ready.get(next) {
            for &constraint in by_low.get(node) {
                constraints.push(constraint);
                let high = &mut nodes[constraint.high as usize];
                high.unsorted -= 1;
                if high.unsorted == 0 {
                    ready.push(constraint.high);
                }
            }
            next += 1;
        }
        ready.clear();
        let in_cycles = 0..if next < nodes.len() { nodes.len() as u32 } else { 0 };
        ready.extend(in_cycles.filter(|&node| nodes[node as usize].unsorted > 0));
        ready.sort_unstable_by_key(|&node| order(node));
        constraints.extend(ready.iter().flat_map(|&node| by_low.get(node)));
        self.passes = if ready.is_empty() { 1 } else { PASSES_ROUND_CYCLES };
    }

    #[inline]
    fn each_upwards(&mut self, visit: impl Fn(&Constraint, &Node, &mut Node)) {
        let nodes = &mut self.nodes[..];
        for _ in 0..self.passes {
            for constraint in &self.constraints {
                let low = nodes[constraint.low as usize];
                visit(constraint, &low, &mut nodes[constraint.high as usize]);
            }
        }
    }

    #[inline]
    fn each_downwards(&mut self, visit: impl Fn(&Constraint, &mut Node, &Node)) {
        let nodes = &mut self.nodes[..];
        for _ in 0..self.passes {
            for constraint in self.constraints.iter().rev() {
                let high = nodes[constraint.high as usize];
                visit(constraint, &mut nodes[constraint.low as usize], &high);
            }
        }
    }
}

#[inline]
fn ends<'a>(nodes: &'a mut [Node], constraint: &Constraint) -> [&'a mut Node; 2] {
    nodes
        .get_disjoint_mut([constraint.low as usize, constraint.high as usize])
        .expect("a constraint joins two hitboxes")
}

#[inline]
fn within(value: f32, [highest, lowest]: [f32; 2]) -> f32 {
    greater(lesser(value, highest), lowest)
}
