//! Many box queries at once.
//!
//! One query waits for each node before it can ask for the next, and branches on every answer. Here
//! a batch of nodes is tested first, with no branch, so that their reads from memory overlap.

use smallvec::SmallVec;

use super::{
    ROOT, Tree,
    node::{WIDTH, lanes},
    pairs::Flow,
};
use crate::{Bounds, Layers};

/// The queries that are under way together, and the most nodes in a batch: the bits of a `u64`.
const BATCH: usize = 64;

/// A node that a query has to test.
#[derive(Clone, Copy, Default)]
struct Visit {
    node: u32,
    query: u32,
}

impl Tree {
    /// At least the layers of all objects. It is for `bevy_hitbox`.
    #[doc(hidden)]
    pub fn layers(&self) -> Layers {
        let root = self.node(ROOT);
        lanes(root.used()).fold(Layers::NONE, |all, lane| all.union(root.layers[lane]))
    }

    /// Calls `found` with the position of a query and the id of an object, for each object whose
    /// bounds [touch](Bounds::touches) that query's and whose layers [meet](Layers::meets) its own.
    /// They come in no set order. Breaking off ends that one query.
    ///
    /// For more than a few small boxes it is quicker than [`query`](Self::query).
    #[inline]
    pub fn query_many<F: Flow>(
        &self,
        queries: &[(Bounds, Layers)],
        mut found: impl FnMut(usize, u32) -> F,
    ) {
        if self.is_empty() {
            return;
        }
        for (queries, first) in queries.chunks(BATCH).zip((0..).step_by(BATCH)) {
            let found = |query, id| found(first + query, id).into_flow().is_continue();
            if self.all_rectangles {
                self.query_batch::<2>(queries, found);
            } else {
                self.query_batch::<3>(queries, found);
            }
        }
    }

    /// `found` returns whether its query goes on.
    fn query_batch<const AXES: usize>(
        &self,
        queries: &[(Bounds, Layers)],
        mut found: impl FnMut(usize, u32) -> bool,
    ) {
        let mut waiting = SmallVec::<[Visit; 8 * BATCH]>::new();
        let held = self.layers();
        let wanted = (0..).zip(queries).filter(|(_, query)| held.meets(query.1));
        waiting.extend(wanted.map(|(query, _)| Visit { node: ROOT, query }));
        let (mut batch, mut ended) = ([Visit::default(); BATCH], 0_u64);
        while !waiting.is_empty() {
            let (rest, count) = (waiting.len().saturating_sub(BATCH), waiting.len().min(BATCH));
            batch[..count].copy_from_slice(&waiting[rest..]);
            waiting.truncate(rest);

            let (mut branches, mut objects) = ([0; BATCH], [0; BATCH]);
            for (index, visit) in batch[..count].iter().enumerate() {
                let node = self.node(visit.node);
                let goes_on = ((ended >> visit.query & 1) as u8).wrapping_sub(1);
                let hits = node.touching::<AXES>(&queries[visit.query as usize].0) & goes_on;
                (branches[index], objects[index]) = (hits & node.branches, hits & node.objects);
            }
            for_hits(&branches, count, |index, lane| {
                let Visit { node, query } = batch[index];
                let node = self.node(node);
                if node.layers[lane].meets(queries[query as usize].1) {
                    waiting.push(Visit { node: node.children[lane], query });
                }
            });
            for_hits(&objects, count, |index, lane| {
                let (node, query) = (self.node(batch[index].node), batch[index].query as usize);
                let is_wanted =
                    ended >> query & 1 == 0 && node.layers[lane].meets(queries[query].1);
                if is_wanted && !found(query, node.children[lane]) {
                    ended |= 1 << query;
                }
            });
        }
    }
}

/// Calls `found` with the position and the lane of each set bit in the first `count` masks. One loop
/// serves eight masks, so that few loops have an end to mispredict.
#[inline(always)]
fn for_hits(masks: &[u8; BATCH], count: usize, mut found: impl FnMut(usize, usize)) {
    for (group, masks) in masks.as_chunks::<8>().0[..count.div_ceil(8)].iter().enumerate() {
        for bit in lanes(u64::from_le_bytes(*masks)) {
            found((group * 8 + bit / WIDTH) % BATCH, bit % WIDTH);
        }
    }
}
