//! The trees, through their public API.

mod bounds;
mod edits;
mod model;
mod upkeep;

use hitbox_tree::{Bounds, Pairs, glam::vec2};

fn square(x: f32, y: f32, side: f32) -> Bounds {
    Bounds::from_center_size(vec2(x, y), vec2(side, side))
}

/// The pairs in order, with the lower id first in each.
fn sorted(pairs: Pairs) -> Vec<(u32, u32)> {
    let mut found = Vec::new();
    pairs.for_each(|a, b| found.push((a.min(b), a.max(b))));
    found.sort_unstable();
    found
}
