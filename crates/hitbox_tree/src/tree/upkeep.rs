//! Measuring how much a tree has worn, and rebuilding it a piece at a time.
//!
//! The pieces are the largest branches of at most [`PIECE`] objects. Rebuilding one cannot move an
//! object to another piece, so now and then the upper levels are regrouped over the lowest nodes,
//! which costs an eighth of a full build. That brings strays and their new neighbours into one
//! piece, whose next rebuild sorts them.

use std::{mem, ops::AddAssign};

use super::{ROOT, Tree, build::Dissolve, node::lanes};

/// The most objects in one piece. Larger pieces give a better tree and less even ticks.
const PIECE: u32 = 1024;

/// How eagerly [`Tree::maintain`] rebuilds.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Upkeep {
    /// A branch is rebuilt once its cost is this many times what it was when it was built.
    pub tolerance: f32,
    /// The share of the objects to rebuild in one call, from 0 to 1. A call finishes the branch
    /// that it has begun, of up to 1,024 objects.
    pub budget: f32,
}

impl Upkeep {
    /// Rebuilds nothing.
    pub const OFF: Self = Self::DEFAULT.with_budget(0.0);

    const DEFAULT: Self = Self { tolerance: 1.3, budget: 0.125 };

    /// The same policy with another [`tolerance`](Self::tolerance).
    #[must_use]
    pub const fn with_tolerance(self, tolerance: f32) -> Self {
        Self { tolerance, ..self }
    }

    /// The same policy with another [`budget`](Self::budget).
    #[must_use]
    pub const fn with_budget(self, budget: f32) -> Self {
        Self { budget, ..self }
    }
}

impl Default for Upkeep {
    fn default() -> Self {
        Self::DEFAULT
    }
}

/// How much of a tree a call rebuilt.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rebuilt {
    /// The objects that were placed anew.
    pub objects: usize,
    /// The nodes that were built.
    pub nodes: usize,
}

impl AddAssign for Rebuilt {
    fn add_assign(&mut self, other: Self) {
        self.objects += other.objects;
        self.nodes += other.nodes;
    }
}

/// Sums over the nodes below one node.
#[derive(Default)]
pub(super) struct Cost {
    pub(super) area: f64,
    built_area: f64,
    growth: f64,
    nodes: u32,
}

impl Cost {
    /// The surface-area cost now over the cost when built.
    pub(super) fn wear(&self) -> f32 {
        ratio(self.area, self.built_area) as f32
    }

    /// Like `wear`, but one huge node cannot hide what has become of the small ones.
    fn worst_wear(&self) -> f32 {
        self.wear().max(ratio(self.growth, self.nodes.into()) as f32)
    }
}

fn ratio(now: f64, before: f64) -> f64 {
    if now == before { 1.0 } else { now / before }
}

impl Tree {
    /// Whether the surface-area cost has grown past the default [`Upkeep::tolerance`] since the
    /// branches were built. It reads every node; [`maintain`](Self::maintain) does not need it.
    pub fn should_rebuild(&self) -> bool {
        self.cost(ROOT).wear() > Upkeep::DEFAULT.tolerance
    }

    /// Builds the whole tree anew.
    pub fn full_rebuild(&mut self) -> Rebuilt {
        self.rebuild_all(Vec::with_capacity(self.len()))
    }

    /// Rebuilds every worn branch and the levels above, and keeps the good branches.
    pub fn partial_rebuild(&mut self) -> Rebuilt {
        let mut rebuilt = Rebuilt::default();
        if self.should_rebuild() && self.len() > PIECE as usize {
            rebuilt += self.regroup();
        }
        rebuilt += self.rebuild_worn(Upkeep::DEFAULT.tolerance, usize::MAX, true);
        rebuilt
    }

    /// Does one tick's share of rebuilding, the most worn branches first. It looks only at
    /// branches that have changed, so it costs nothing on a tree at rest.
    pub fn maintain(&mut self, upkeep: Upkeep) -> Rebuilt {
        let budget = (self.len() as f32 * upkeep.budget).ceil() as usize;
        if budget == 0 {
            Rebuilt::default()
        } else if self.len() > PIECE as usize && self.rebuilt_since_regroup >= self.len() {
            self.regroup()
        } else {
            self.rebuild_worn(upkeep.tolerance, budget, false)
        }
    }

    fn regroup(&mut self) -> Rebuilt {
        self.rebuilt_since_regroup = 0;
        self.rebuild(ROOT, Dissolve::UpperLevels)
    }

    fn rebuild_worn(&mut self, tolerance: f32, budget: usize, look_everywhere: bool) -> Rebuilt {
        let mut worn = mem::take(&mut self.scratch.worn);
        self.measure_pieces(ROOT, look_everywhere, &mut worn);
        worn.retain(|&(wear, _)| wear > tolerance);
        worn.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
        let mut rebuilt = Rebuilt::default();
        for (_, piece) in worn.drain(..) {
            if rebuilt.objects < budget {
                rebuilt += self.rebuild(piece, Dissolve::Everything);
            } else {
                self.disturb(piece);
            }
        }
        self.scratch.worn = worn;
        self.rebuilt_since_regroup += rebuilt.objects;
        rebuilt
    }

    /// Lists the wear of the disturbed pieces below a node, and clears their marks.
    fn measure_pieces(&mut self, index: u32, look_everywhere: bool, pieces: &mut Vec<(f32, u32)>) {
        let node = self.node(index);
        if !node.disturbed && !look_everywhere {
            return;
        }
        if node.count <= PIECE {
            pieces.push((self.cost(index).worst_wear(), index));
            return self.calm(index);
        }
        for lane in lanes(node.branches) {
            self.measure_pieces(self.node(index).children[lane], look_everywhere, pieces);
        }
        self.node_mut(index).disturbed = false;
    }

    fn calm(&mut self, index: u32) {
        if mem::take(&mut self.node_mut(index).disturbed) {
            for lane in lanes(self.node(index).branches) {
                self.calm(self.node(index).children[lane]);
            }
        }
    }

    pub(super) fn cost(&self, index: u32) -> Cost {
        let mut cost = Cost::default();
        self.add_cost(index, &mut cost);
        cost
    }

    fn add_cost(&self, index: u32, cost: &mut Cost) {
        let node = self.node(index);
        let areas = node.areas_with(None, false).to_array();
        for lane in lanes(node.branches) {
            let child = self.node(node.children[lane]);
            let (area, built_area) = (areas[lane].into(), child.built_area.into());
            cost.area += area;
            cost.built_area += built_area;
            cost.growth += ratio(area, built_area);
            cost.nodes += 1;
            if child.branches != 0 {
                self.add_cost(node.children[lane], cost);
            }
        }
    }
}
