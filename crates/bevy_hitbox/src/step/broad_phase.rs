//! Finds the pairs whose boxes touch, by traversing tree against tree.
//!
//! Only pairs in which something changed are looked for. The others keep the contact that they
//! had, and static solids are never tested against each other.

use bevy::prelude::*;

use super::Step;
use crate::{HitboxTrees, bodies::Bodies, body::Slot};

pub(crate) fn run(mut trees: ResMut<HitboxTrees>, mut step: ResMut<Step>) {
    let HitboxTrees { upkeep, bodies } = &mut *trees;
    bodies.rebuild(|tree| tree.maintain(*upkeep));
    find_pairs(bodies, &mut step.candidates);
    bodies.mark_searched();
}

/// Replaces `pairs` with those in which a body changed since [`Bodies::mark_searched`].
pub(super) fn find_pairs(bodies: &Bodies, pairs: &mut Vec<[Slot; 2]>) {
    pairs.clear();
    let tree = &bodies.dynamic_tree;
    for search in [tree.pairs(), tree.pairs_with(&bodies.static_tree)] {
        search.changed().for_each(|a, b| pairs.push([a, b]));
    }
}
