//! The broad phase: keeps a list of the pairs whose boxes touch, by traversing tree against tree.
//!
//! It leaves out the pairs that earlier stages have found: those within a crowd, and those of a moved body with the level.
//! Only pairs in which something changed are looked for, and level geometry is never tested against
//! itself. Loose bodies are in no tree, and find their pairs along their paths.

mod crowd;
mod pile_up;

use std::ops::ControlFlow;

use arrayvec::ArrayVec;
use bevy::prelude::*;
use hitbox_tree::{Layers, Tree};

use super::{moves::Touches, separate::NearPairs};
use crate::{
    Bounds,
    parallel::Jobs,
    store::{Slot, SlotSet, Store},
};

/// A search for the pairs of fewer bodies than this is not worth waking a thread for.
const LEAST_TO_SHARE: usize = 800;

/// Movers are few if the level has this many bodies for each.
const FEW_IN_LEVEL: usize = 8;

#[derive(Default)]
pub(super) struct Pairs {
    /// In no set order.
    pub(super) all: Vec<[Slot; 2]>,
    /// The bodies whose pairs with each other are not among those, but in the crowd's [`NearPairs`].
    pub(super) listed: SlotSet,
    /// At least as many as the pairs that are missing from `all`. Those of bodies that have since come to rest count too.
    left_out: usize,
    jobs: Jobs<Vec<[Slot; 2]>>,
    movers: Vec<(Slot, Bounds, Layers)>,
    has_warned: bool,
}

/// A part of the search, which one thread runs.
enum Search<'a> {
    Trees(hitbox_tree::Pairs<'a>),
    /// Some bodies against the static tree.
    Level(&'a [(Slot, Bounds, Layers)]),
}

impl Search<'_> {
    fn run(&self, level: &Tree, mut found: impl FnMut([Slot; 2]) -> ControlFlow<()>) {
        match self {
            Self::Trees(pairs) => pairs.for_each(|a, b| found([a, b])),
            Self::Level(movers) => {
                for run in movers.chunks(64) {
                    let queries = ArrayVec::<_, 64>::from_iter(run.iter().map(|it| (it.1, it.2)));
                    level.query_many(&queries, |index, solid| found([run[index].0, solid]));
                }
            }
        }
    }
}

impl Pairs {
    /// Finds the pairs of the bodies that have moved since the last call. Returns how many this and earlier stages have found.
    ///
    /// Whether there is a pile must not depend on what was left out, since a restored state leaves out other pairs. So near the
    /// `limit` it searches for them all.
    pub(super) fn search(
        &mut self,
        store: &mut Store,
        near: &NearPairs,
        touches: &mut Touches,
        limit: usize,
    ) -> usize {
        store.piles = default();
        self.listed.clear();
        if store.unsearched().is_empty() {
            return 0;
        }
        self.all.retain(|&pair| !store.unsearched().contains_either(pair));
        let kept = self.all.len();
        crowd::find_listed(near, store, &mut self.listed);
        let in_crowd = if self.listed.is_empty() { 0 } else { near.pairs.len() };
        let in_moves = if touches.known.is_empty() { 0 } else { touches.pairs };
        self.left_out += in_crowd + in_moves;

        let room = limit.checked_sub(self.left_out);
        if room.is_some_and(|room| self.add_changed(store, &touches.known, room).is_continue()) {
            store.mark_searched();
            return self.all.len() - kept + in_crowd + in_moves;
        }
        self.listed.clear();
        touches.known.clear();
        if std::mem::take(&mut self.left_out) == 0 || self.find_all(store, limit).is_break() {
            pile_up::search(store, limit, &mut self.all);
        }
        store.mark_searched();
        self.all.len()
    }

    /// Searches anew for every pair, changed or not. It breaks off if there are more than `limit`.
    #[cold]
    fn find_all(&mut self, store: &Store, limit: usize) -> ControlFlow<()> {
        let (tree, level) = (store.dynamic_tree(), store.static_tree());
        let searches = tree.pairs().split().into_iter().chain(tree.pairs_with(level).split());
        let searches = ArrayVec::<_, 16>::from_iter(searches.map(Search::Trees));
        self.all.clear();
        self.jobs.search(&searches, 1, &mut self.all, limit, |search, finds| {
            search.run(level, |pair| finds.add(pair));
        })
    }

    /// Adds the pairs in which anything has changed, but for those of the `known` bodies with the level. It breaks off if
    /// there would be more than `limit` in all.
    fn add_changed(&mut self, store: &Store, known: &SlotSet, limit: usize) -> ControlFlow<()> {
        let (tree, level, unsearched) =
            (store.dynamic_tree(), store.static_tree(), store.unsearched());
        self.movers.clear();
        // A few movers in a large level share few of its nodes, and are quicker asked for one by one.
        let are_few = (unsearched.len() - known.len()) * FEW_IN_LEVEL < level.len()
            && !unsearched.iter().any(|slot| store.is_level(slot));
        let mut searches = ArrayVec::<_, 16>::new();
        if self.listed.is_empty() {
            searches.extend(tree.pairs().changed().split().map(Search::Trees));
        } else {
            crowd::add_other_pairs(&self.listed, store, &mut self.all, limit)?;
        }
        if are_few {
            let movers = unsearched.select([store.in_dynamic_tree(), known], |[a, b]| a & !b);
            self.movers.extend(movers.map(|slot| store.body(slot).tree_entry()));
            let runs = self.movers.chunks(self.movers.len().div_ceil(8).max(64));
            searches.extend(runs.map(Search::Level));
        } else {
            searches.extend(tree.pairs_with(level).changed().split().map(Search::Trees));
        }
        let is_large = unsearched.len().min(tree.len()) >= LEAST_TO_SHARE;
        let least = if is_large { 1 } else { searches.len().max(1) };

        self.jobs.search(&searches, least, &mut self.all, limit, |search, finds| {
            search.run(level, |pair| finds.add(pair));
        })?;
        if !are_few && !known.is_empty() {
            let is_known = |body, solid| known.contains(body) && store.is_level(solid);
            self.all.retain(|&[a, b]| !is_known(a, b) && !is_known(b, a));
        }
        ControlFlow::Continue(())
    }

    /// Warns once, if there is a pile or the path of a body was `overloaded`.
    pub(super) fn warn_of_pile_up(
        &mut self,
        store: &Store,
        overloaded: Option<Slot>,
        limit: usize,
    ) {
        if let Some(example) = store.piles.crowded.iter().next().or(overloaded)
            && !std::mem::replace(&mut self.has_warned, true)
        {
            warn!(
                "Hitboxes are piled up, entity {} at {} among them, and make more than {limit} pairs. \
                 They do not meet each other until the pile clears. Spread them out, give them \
                 `CollisionLayers` that ignore each other, or raise `HitboxTrees::pair_limit`.",
                store.body(example).entity(),
                store.body(example).placed().center(),
            );
        }
    }
}
