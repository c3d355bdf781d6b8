//! The broad phase: keeps a list of the pairs whose boxes touch, by traversing tree against tree.
//!
//! Only pairs in which something changed are looked for, and level geometry is never tested against
//! itself. Loose bodies are in no tree, and find their pairs along their paths.

mod pile_up;

use std::{
    ops::ControlFlow,
    sync::atomic::{AtomicUsize, Ordering},
};

use bevy::prelude::*;

use crate::{
    buffers::recycle,
    parallel::Jobs,
    store::{Slot, Store},
};

/// A search for the pairs of fewer bodies than this is not worth waking a thread for.
const LEAST_TO_SHARE: usize = 800;

/// The jobs of a search add up their counts this many pairs at a time.
const TALLY: usize = 1024;

#[derive(Default)]
pub(super) struct Pairs {
    /// In no set order.
    pub(super) all: Vec<[Slot; 2]>,
    jobs: Jobs<Vec<[Slot; 2]>>,
    has_warned: bool,
}

impl Pairs {
    /// The step's search. Returns the number of pairs that it found.
    pub(super) fn search(&mut self, store: &mut Store, limit: usize) -> usize {
        store.piles = default();
        self.update(store, limit)
    }

    /// Finds the pairs of the bodies that have moved since the last call, if any has.
    pub(super) fn update(&mut self, store: &mut Store, limit: usize) -> usize {
        store.flush();
        if store.unsearched().is_empty() {
            return 0;
        }
        self.all.retain(|&pair| !store.unsearched().contains_either(pair));
        let mut kept = self.all.len();
        if !store.piles.crowded.is_empty() || self.add_changed(store, limit).is_break() {
            (self.jobs, kept) = (default(), 0);
            pile_up::search(store, limit, &mut self.all);
        }
        store.mark_searched();
        self.all.len() - kept
    }

    /// It breaks off if there would be more than `limit` pairs in all.
    fn add_changed(&mut self, store: &Store, limit: usize) -> ControlFlow<()> {
        let tree = store.dynamic_tree();
        let searches = [tree.pairs(), tree.pairs_with(store.static_tree())];
        let parts = searches.map(|search| search.changed().split());
        let is_large = store.unsearched().len().min(tree.len()) >= LEAST_TO_SHARE;
        let least = if is_large { 1 } else { parts.as_flattened().len() };

        let tally = AtomicUsize::new(self.all.len());
        let found = self.jobs.share(parts.as_flattened(), least, |parts, found| {
            recycle(found);
            for part in parts {
                part.for_each(|a, b| {
                    found.push([a, b]);
                    if found.len() % TALLY == 0 && tally.fetch_add(TALLY, Ordering::Relaxed) > limit
                    {
                        return ControlFlow::Break(());
                    }
                    ControlFlow::Continue(())
                });
            }
        });
        if self.all.len() + found.iter().map(Vec::len).sum::<usize>() > limit {
            return ControlFlow::Break(());
        }
        found.iter().for_each(|found| self.all.extend(found));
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
