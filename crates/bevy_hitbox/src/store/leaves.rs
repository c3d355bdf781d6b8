//! The leaves of a composite or a grid. Trees and columns know only the whole body. A [`Body`] can also stand for one
//! leaf: it then has that one's box and outline, and all else of the whole.

use std::{hint::black_box, ops::ControlFlow};

use arrayvec::ArrayVec;
use bevy::{math::DVec3, prelude::*};
use hitbox_core::{
    path::Exact,
    shape::{
        BodyId, Outline, Placed,
        composite::{Instance, Leaf, leaves_of},
    },
};
use hitbox_tree::{Flow, FrozenTree, Next, Tree};

use super::{Body, Store};
use crate::{
    Bounds, Tile,
    grid::{Cells, Group},
};

const MOST_SEARCHES: usize = 32;

impl Store {
    #[inline(always)]
    pub(crate) fn at(&self, BodyId { slot, leaf }: BodyId) -> Body<'_> {
        Body { store: self, slot, leaf }
    }

    /// Calls `found` with each convex body and each leaf that touches a region, but for loose bodies.
    pub(crate) fn for_each_near<'a>(&'a self, region: Bounds, mut found: impl FnMut(Body<'a>)) {
        for tree in [self.static_tree(), &**self.dynamic_tree()] as [&Tree; 2] {
            tree.query(region)
                .for_each(|slot| _ = self.body(slot).for_each_leaf(region, &mut found));
        }
    }
}

/// Searches for the leaves of composites, which are made together so that their cache misses overlap.
#[derive(Default)]
pub(crate) struct LeafSearches<'a>(ArrayVec<(usize, Body<'a>, Bounds), MOST_SEARCHES>);

/// What that gives the leaves to, each with the number of its search. It returns whether the search goes on.
pub(crate) trait FoundLeaf<'a>: FnMut(usize, Body<'a>) -> bool {}

impl<'a, F: FnMut(usize, Body<'a>) -> bool> FoundLeaf<'a> for F {}

impl<'a> LeafSearches<'a> {
    /// Asks for the leaves that touch a region. That may run the earlier searches.
    #[inline]
    pub(crate) fn add(
        &mut self,
        number: usize,
        composite: Body<'a>,
        region: Bounds,
        mut found: impl FoundLeaf<'a>,
    ) {
        // A grid has no tree to wait for.
        if composite.cells().is_some() {
            composite.any_leaf(region, |leaf| !found(number, leaf));
            return;
        }
        if self.0.is_full() {
            self.run(found);
        }
        self.0.push((number, composite, region));
    }

    pub(crate) fn run(&mut self, mut found: impl FoundLeaf<'a>) {
        if self.0.is_empty() {
            return;
        }
        let instances =
            ArrayVec::<_, MOST_SEARCHES>::from_iter(self.0.iter().map(|it| it.1.instance()));
        let queries = self
            .0
            .iter()
            .zip(&instances)
            .map(|(it, (instance, whole))| instance.query_of_tree(it.2, whole));
        let queries = ArrayVec::<_, MOST_SEARCHES>::from_iter(queries);
        let mut goes_on = [true; MOST_SEARCHES];
        let mut hand_over = |leaves: &mut ArrayVec<(usize, Leaf), 128>, goes_on: &mut [bool]| {
            // Reads a little of each leaf first, so that their cache misses overlap.
            black_box(
                leaves
                    .iter()
                    .fold(0, |all, &(index, leaf)| all ^ instances[index].0.prefetch(leaf)),
            );
            for (index, leaf) in leaves.drain(..) {
                let ((number, composite, region), (instance, whole)) =
                    (self.0[index], &instances[index]);
                if goes_on[index] && instance.leaf_box(leaf, whole).bounds().touches(&region) {
                    goes_on[index] = found(number, Body { leaf, ..composite });
                }
            }
        };
        let mut leaves = ArrayVec::new();
        FrozenTree::query_each(&queries, |index, id| {
            leaves.extend(leaves_of(id).map(|leaf| (index, leaf)));
            if leaves.remaining_capacity() < 2 {
                hand_over(&mut leaves, &mut goes_on);
            }
            goes_on[index]
        });
        hand_over(&mut leaves, &mut goes_on);
        self.0.clear();
    }
}

impl<'a> Body<'a> {
    #[inline(always)]
    pub(crate) fn id(self) -> BodyId {
        BodyId { slot: self.slot, leaf: self.leaf }
    }

    /// Whether it is a composite or a grid's cells, or a leaf of either.
    #[inline(always)]
    pub(crate) fn has_leaves(self) -> bool {
        self.store.kinds.with_leaves.contains(self.slot)
    }

    /// The composite that it is or belongs to, and the box of that.
    #[inline]
    pub(super) fn instance(self) -> (&'a Instance, Placed) {
        let Some(Outline::Composite(instance)) = self.store.outlines.get(self.slot) else {
            unreachable!("only a composite has leaves")
        };
        (instance, self.store.boxes.get(self.slot))
    }

    /// The cells that it is or belongs to.
    #[inline(always)]
    pub(super) fn cells(self) -> Option<&'a Cells> {
        self.store.cells.get(self.slot)
    }

    #[inline(always)]
    pub(super) fn whole(self) -> Placed {
        self.store.boxes.get(self.slot)
    }

    #[inline(never)]
    pub(super) fn leaf_box(self) -> Placed {
        match self.cells() {
            Some(cells) => cells.leaf_box(self.leaf, &self.whole()),
            None => self.instance().0.leaf_box(self.leaf, &self.whole()),
        }
    }

    #[inline(never)]
    pub(super) fn tile_outline(self) -> Option<&'a Outline> {
        self.cells()?.outline(self.leaf)
    }

    #[inline(never)]
    pub(super) fn tile_has_outline(self) -> bool {
        self.cells().is_some_and(|cells| cells.turn.is_some() || cells.outline(self.leaf).is_some())
    }

    /// Its box and its outline, if it is a leaf whose outline is stored nowhere: one of a composite or of a turned grid.
    #[inline(always)]
    pub(super) fn made_leaf(self) -> Option<(Placed, Outline)> {
        if !self.id().is_leaf() {
            return None;
        }
        match self.cells() {
            Some(cells) => cells.turned_leaf(self.leaf, &self.whole()),
            None => Some(self.leaf_figure()),
        }
    }

    #[inline(never)]
    fn leaf_figure(self) -> (Placed, Outline) {
        let (instance, whole) = self.instance();
        instance.leaf(self.leaf, &whole)
    }

    /// Its tile, if it is a leaf of a grid.
    #[inline]
    pub(crate) fn tile(self) -> Option<Tile> {
        self.id().is_leaf().then(|| self.cells()).flatten().map(|cells| cells.tile(self.leaf))
    }

    #[inline(always)]
    pub(crate) fn group(self) -> Group {
        match self.id().is_leaf().then(|| self.cells()).flatten() {
            Some(cells) => cells.group(self.leaf, self.role().is_joined),
            None => Group::NONE,
        }
    }

    /// Whether its leaves, or its siblings, can make more than one contact.
    pub(crate) fn has_many_groups(self) -> bool {
        self.groups() != Some(1)
    }

    /// How many they can make, unless that is one for each cell.
    pub(crate) fn groups(self) -> Option<usize> {
        self.cells().map_or(Some(1), Cells::groups)
    }

    /// What it has in common with all that shares its contacts: the entity, or the owner of joined grids, and
    /// the group.
    #[inline]
    pub(crate) fn unit(self) -> (Entity, Group) {
        let group = self.group();
        (if group.is_joined() { self.role().owner } else { self.entity() }, group)
    }

    /// Calls `found` with each of its leaves that touches a region, or with itself if it is convex.
    #[inline(always)]
    pub(crate) fn for_each_leaf<F: Flow>(
        self,
        region: Bounds,
        mut found: impl FnMut(Self) -> F,
    ) -> ControlFlow<()> {
        if !self.has_leaves() {
            return found(self).into_flow();
        }
        if let Some(cells) = self.cells() {
            return cells.query(region, &self.whole(), |leaf| match (Self { leaf, ..self }) {
                leaf if leaf.is_false_top() => ControlFlow::Continue(()),
                leaf => found(leaf).into_flow(),
            });
        }
        let (instance, whole) = self.instance();
        instance.query(region, &whole, |leaf| {
            let touches = instance.leaf_box(leaf, &whole).bounds().touches(&region);
            if touches {
                found(Self { leaf, ..self }).into_flow()
            } else {
                ControlFlow::Continue(())
            }
        })
    }

    /// Whether any of those passes a test.
    #[inline]
    pub(crate) fn any_leaf(self, region: Bounds, mut test: impl FnMut(Self) -> bool) -> bool {
        let stop_at =
            |leaf| if test(leaf) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
        self.for_each_leaf(region, stop_at).is_break()
    }

    /// The same for two bodies, with each two of theirs that are within a margin of each other.
    #[inline]
    pub(crate) fn for_each_leaf_pair<F: Flow>(
        self,
        other: Self,
        margin: Vec3,
        mut found: impl FnMut([Self; 2]) -> F,
    ) {
        _ = self.for_each_leaf(other.bounds().grown(margin), |own| {
            other.for_each_leaf(own.bounds().grown(margin), |others| found([own, others]))
        });
    }

    /// For a body with leaves: calls `found` with those that a moving box may reach by a time, as a tree would.
    #[inline]
    pub(crate) fn cast_leaves(
        self,
        way: (Exact, DVec3),
        until: f32,
        mut found: impl FnMut(Self) -> Next,
    ) {
        let (whole, at) = (self.whole(), |leaf| Self { leaf, ..self });
        match self.cells() {
            Some(cells) => cells.cast(way, until, &whole, |leaf| {
                if at(leaf).is_false_top() { Next::Continue } else { found(at(leaf)) }
            }),
            None => self.instance().0.cast(way, until, &whole, |leaf| found(at(leaf))),
        }
    }

    /// For a body with leaves: [`Instance::search`] or [`Cells::search`].
    pub(crate) fn search_leaves(
        self,
        limit: f32,
        distance: impl Fn(Bounds) -> f32,
        mut found: impl FnMut(Self) -> f32,
    ) {
        let (whole, at) = (self.whole(), |leaf| Self { leaf, ..self });
        match self.cells() {
            Some(cells) => cells.search(&whole, limit, &distance, &mut |leaf| {
                if at(leaf).is_false_top() { limit } else { found(at(leaf)) }
            }),
            None => self.instance().0.search(&whole, limit, &distance, &mut |leaf| found(at(leaf))),
        }
    }

    /// Where the leaves whose paths come into a region are now.
    #[inline]
    pub(crate) fn ends_of_paths_into(self, region: Bounds) -> Bounds {
        if !self.has_leaves() {
            return region;
        }
        if self.first().turn().is_some() {
            return self
                .spins()
                .fold(region, |all, spin| all.union(&spin.ends_of_ways_into(region)));
        }
        if !self.has_path() {
            return region;
        }
        let starts = [self.recorded(), self.previous()].into_iter().flatten();
        let moved = |by: Vec3| Bounds { min: region.min + by, max: region.max + by };
        let all = starts.fold(region, |all, start| all.union(&moved(self.position() - start)));
        all.grown(self.placed().rounding())
    }
}
