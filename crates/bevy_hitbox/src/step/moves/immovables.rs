//! The solids that a dynamic one must stay out of.

use std::ops::ControlFlow;

use arrayvec::ArrayVec;
use hitbox_core::{
    mover::{MOST_GATHERED, Obstacle, Obstacles},
    shape::BodyId,
};
use hitbox_tree::{DynamicTree, Layers, Tree, Upkeep};

use crate::{
    Bounds, rules,
    solids::Solids,
    store::{Body, LeafSearches, Slot, SlotSet, Store},
};

const IN_STEP: &str = "the tree holds the finite bounds of each kinematic solid, once";

/// The bodies near a move. If it is full, there may be more.
pub(super) type Near = ArrayVec<BodyId, MOST_GATHERED>;

/// The static solids are in the store's tree. This adds a tree of the kinematic ones, so that looking
/// for those never goes through a crowd.
#[derive(Default)]
pub(in crate::step) struct Immovables {
    /// Each by a box around its latest path.
    kinematic: DynamicTree,
    members: SlotSet,
    changed: Vec<Slot>,
    /// Whether any has a path in this step.
    any_moves: bool,
}

impl Immovables {
    /// The box around a solid's path. One from an earlier position at a new size can overflow, and
    /// then only its end counts.
    pub(super) fn reach(solid: Body) -> Bounds {
        let reach =
            solid.spins().fold(solid.reach(), |all, spin| all.union(&spin.reach(solid.bounds())));
        if reach.is_finite() { reach } else { solid.bounds() }
    }

    /// Whether a solid that a tree has found for a region does come into it. The tree may still have the box of an older path, and
    /// a restored state has not, so that must change nothing.
    #[inline(always)]
    fn comes_into(solid: Body, region: &Bounds) -> bool {
        solid.store.is_level(solid.slot) || Self::reach(solid).touches(region)
    }

    pub(super) fn update(&mut self, store: &Store) {
        let (changed, kinematic) = (&store.dirty().changed, &store.kinds().kinematic);
        self.changed.extend(changed.and(&self.members).filter(|&slot| !kinematic.contains(slot)));
        for slot in self.changed.drain(..) {
            self.members.remove(slot);
            self.kinematic.remove(slot).expect(IN_STEP);
        }
        self.any_moves = changed.and(kinematic).any(|slot| moves(store.body(slot)));

        let reach = |slot| Self::reach(store.body(slot));
        self.changed.extend(changed.and(&self.members));
        let moves = self.changed.drain(..).map(|slot| (slot, reach(slot)));
        self.kinematic.set_many(moves).expect(IN_STEP);
        let arrivals = changed.and(kinematic).filter(|&slot| self.members.insert(slot));
        let entries = arrivals.map(|slot| (slot, reach(slot), Layers::ALL));
        self.kinematic.extend(entries).expect(IN_STEP);
        self.kinematic.maintain(Upkeep::default());
    }

    pub(in crate::step) fn is_empty(&self, store: &Store) -> bool {
        store.static_tree().is_empty() && self.kinematic.is_empty()
    }

    /// Lists the solids that come into each region, and starts reading them. Returns the number of pairs of a region
    /// and a box in a tree.
    pub(super) fn find_near(
        &self,
        store: &Store,
        regions: &[(Bounds, Layers)],
        near: &mut Vec<Near>,
    ) -> usize {
        near.clear();
        near.resize_with(regions.len(), Near::new);
        let mut add = |index: usize, body: Body| near[index].try_push(body.id()).is_ok();
        let (mut searches, mut pairs) = (LeafSearches::default(), 0);
        for tree in [store.static_tree(), &*self.kinematic] as [&Tree; 2] {
            tree.query_many(regions, |index, slot| {
                let solid = store.body(slot);
                pairs += 1;
                if !Self::comes_into(solid, &regions[index].0) {
                    return ControlFlow::Continue(());
                }
                if solid.has_leaves() {
                    searches.add(
                        index,
                        solid,
                        solid.ends_of_paths_into(regions[index].0),
                        &mut add,
                    );
                } else if !add(index, solid) {
                    return ControlFlow::Break(());
                }
                ControlFlow::Continue(())
            });
        }
        searches.run(add);
        store.preload(near.iter().flatten().filter(|id| !id.is_leaf()).map(|id| id.slot));
        pairs
    }

    /// Calls `found` with the index of each region that any solid comes into.
    pub(in crate::step) fn find_any(
        &self,
        store: &Store,
        regions: &[(Bounds, Layers)],
        mut found: impl FnMut(usize),
    ) {
        for tree in [store.static_tree(), &*self.kinematic] as [&Tree; 2] {
            tree.query_many(regions, |index, slot| {
                if !Self::comes_into(store.body(slot), &regions[index].0) {
                    return ControlFlow::Continue(());
                }
                store.body(slot).for_each_leaf(regions[index].0, |_| {
                    found(index);
                    ControlFlow::Break(())
                })
            });
        }
    }

    /// Whether the path of any kinematic solid comes into a region.
    pub(in crate::step) fn any_moves_through(&self, region: Bounds, store: &Store) -> bool {
        let comes_in = |solid: Body| {
            moves(solid)
                && Self::comes_into(solid, &region)
                && solid.any_leaf(solid.ends_of_paths_into(region), |_| true)
        };
        self.any_moves && self.kinematic.query(region).any(|slot| comes_in(store.body(slot)))
    }

    /// The level that they make.
    #[inline(always)]
    pub(in crate::step) fn level<'a>(&'a self, store: &'a Store) -> Solids<'a> {
        Solids::new(store, [&**store.static_tree(), &*self.kinematic], &admit)
    }
}

/// What a hitbox, given by its first part, must stay out of in a level.
#[inline(always)]
pub(in crate::step) fn obstacles_of<'a>(body: Body<'a>, level: &'a Solids) -> Obstacles<'a> {
    let mut obstacles = Obstacles::new(
        level,
        body.parts().map(|part| (part.slot, part.placed(), part.stored_outline())),
    );
    obstacles.previous = body.previous();
    obstacles
}

/// The obstacle that an immovable solid is to a part of a hitbox, if it stops that.
#[inline]
pub(super) fn admit(part: Slot, solid: Body) -> Option<Obstacle> {
    let body = solid.store.body(part);
    rules::stops(body, solid).then(|| {
        let (mut start, mut turns) = (None, false);
        if !solid.is_static() {
            turns = solid.first().turn().is_some();
            start = solid.path_start_beside(body).or(turns.then(|| solid.position()));
        }
        let start = start.map(|start| solid.placed().at(start).bounds());
        Obstacle { start, turns, ..solid.as_obstacle(part, rules::faces_towards(body, solid)) }
    })
}

fn moves(solid: Body) -> bool {
    solid.has_path() || solid.first().turn().is_some()
}
