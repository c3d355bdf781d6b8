//! Finds the pairs whose boxes touch, by traversing tree against tree.
//!
//! Only pairs in which something changed are looked for. The others keep the contact that they
//! had, and static solids are never tested against each other.

use std::ops::ControlFlow;

use bevy::prelude::*;
use hitbox_tree::Pairs;

use super::Step;
use crate::{HitboxTrees, bodies::Bodies};

pub(crate) fn run(mut trees: ResMut<HitboxTrees>, mut step: ResMut<Step>) {
    let HitboxTrees { upkeep, pair_limit, bodies } = &mut *trees;
    bodies.rebuild(|tree| tree.maintain(*upkeep));
    if step.search(bodies, *pair_limit).is_break() {
        step.search_around_piles(bodies, *pair_limit);
    }
    bodies.mark_searched();
    step.candidate_count = step.candidates.len();
}

impl Step {
    /// Drops the meetings of the bodies that changed since [`Bodies::mark_searched`], and makes
    /// their pairs the candidates. It breaks off where those and the rest are more than `limit`.
    pub(super) fn search(&mut self, bodies: &Bodies, limit: usize) -> ControlFlow<()> {
        if !bodies.unsearched.is_clear() {
            self.meetings.retain(|meeting| {
                !meeting.slots.iter().any(|&slot| bodies.unsearched.contains(slot as usize))
            });
        }
        self.first_fresh = self.meetings.len();
        let tree = &bodies.dynamic_tree;
        let searches = [tree.pairs(), tree.pairs_with(&bodies.static_tree)];
        self.find_candidates(searches, limit.saturating_sub(self.first_fresh))
    }

    pub(super) fn find_candidates<const N: usize>(
        &mut self,
        searches: [Pairs; N],
        limit: usize,
    ) -> ControlFlow<()> {
        let pairs = &mut self.candidates;
        let within_limit =
            |count| if count > limit { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
        pairs.clear();
        for search in searches {
            search.changed().for_each(|a, b| {
                pairs.push([a, b]);
                within_limit(pairs.len())
            });
        }
        within_limit(pairs.len())
    }
}
