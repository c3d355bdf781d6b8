//! Pairs a crowd by sorting it into bands, and keeps the list for the later stages.

use std::mem::swap;

use super::{NearPairs, Neighbours};
use crate::{parallel::on_compute_threads, rules, store::Store};

impl Neighbours {
    /// Finds all the pairs, if [`Bands`](hitbox_core::crowd::Bands) can, and returns where those with resting bodies begin. Resting
    /// bodies join the search if they are the fewer.
    pub(super) fn pair_in_bands(
        &mut self,
        store: &Store,
        resting: usize,
        limit: usize,
    ) -> Option<usize> {
        let (active, near) = (self.members.len() as u32, &mut self.near);
        let takes_resting = resting < self.members.len();
        near.set.clone_from(&self.active);
        near.slots.extend(&self.slots);
        near.regions.extend(self.members.iter().map(|member| member.region));
        for slot in store.kinds().dynamic.without(&self.active).take_while(|_| takes_resting) {
            near.slots.push(slot);
            near.regions.push(store.body(slot).bounds());
        }
        if self
            .bands
            .find_pairs(&near.regions, limit, &mut near.pairs, on_compute_threads)
            .is_break()
        {
            // The list may have grown to the limit, and the search by tree needs that room again.
            *near = NearPairs::default();
            return None;
        }

        let mut found = std::mem::take(&mut self.near_resting);
        if near.slots.len() > self.members.len() {
            let with_resting = near.pairs.extract_if(.., |&mut [a, b]| a.max(b) >= active);
            let with_active = with_resting.filter(|&[a, b]| a.min(b) < active);
            found.extend(with_active.map(|[a, b]| (a.min(b), near.slots[a.max(b) as usize])));
            near.slots.truncate(self.members.len());
            near.regions.truncate(self.members.len());
        }
        let body = |index: u32| store.body(near.slots[index as usize]);
        near.all_block = rules::all_block((0..active).map(body));
        if near.all_block {
            self.borrowed = Some(near.pairs.len());
            swap(&mut self.pairs, &mut near.pairs);
        } else {
            self.pairs
                .extend(near.pairs.iter().filter(|&&[a, b]| rules::can_block(body(a), body(b))));
        }

        let count = self.pairs.len();
        self.add_resting(store, found);
        if !takes_resting {
            self.pair_with_resting(store, resting, limit);
        }
        Some(count)
    }

    /// Ends the first round, and gives its list of pairs back to `near`, if that is where it came from.
    pub(in crate::step::separate) fn return_pairs(&mut self) {
        if let Some(count) = self.borrowed.take() {
            swap(&mut self.pairs, &mut self.near.pairs);
            self.near.pairs.truncate(count);
        }
    }
}
