//! Thins out the pairs of a heap, as when a thousand bodies are spawned on one point.
//!
//! Their number grows with the square of the bodies', and most say nothing new. So each body in a heap
//! keeps only the next one above it. That stacks them, and later rounds part what is left.

use super::member::Member;
use crate::geometry::{ordered, rank};

/// A body with more neighbours than this is in a heap.
const MOST_NEIGHBOURS: usize = 256;

/// The pairs of an island that has a heap.
pub(super) struct Thinned {
    /// Those that are not within the heap.
    pub(super) others: Vec<[u32; 2]>,
    /// Each member of it with the next one up that it overlaps.
    pub(super) stacked: Vec<[u32; 2]>,
}

pub(super) fn thin_out(members: &[Member], pairs: &[[u32; 2]]) -> Option<Thinned> {
    if pairs.len() < MOST_NEIGHBOURS * members.len() / 4 {
        return None;
    }
    let mut counts = vec![0; members.len()];
    pairs.as_flattened().iter().for_each(|&index| counts[index as usize] += 1);
    let mut heap = Vec::from_iter((0..members.len()).filter(|&index| {
        let member = &members[index];
        counts[index] > MOST_NEIGHBOURS
            && member.is_whole
            && !member.pushes_sideways
            && member.weight.is_finite()
    }));
    heap.sort_by_cached_key(|&index| {
        let member = &members[index];
        (
            ordered(member.placed.center().y),
            ordered(member.previous.y),
            rank(&member.bounds()),
            member.slot,
        )
    });
    let mut heights = vec![None; members.len()];
    heap.iter().enumerate().for_each(|(height, &index)| heights[index] = Some(height));

    let (mut others, mut next) = (Vec::new(), vec![heap.len(); heap.len()]);
    for &pair in pairs {
        let Some((a, b)) = heights[pair[0] as usize].zip(heights[pair[1] as usize]) else {
            others.push(pair);
            continue;
        };
        let (low, high) = (a.min(b), a.max(b));
        if high < next[low] && members[heap[low]].placed.is_in(&members[heap[high]].bounds()) {
            next[low] = high;
        }
    }
    let stacked = heap
        .iter()
        .zip(next)
        .filter_map(|(&low, high)| Some([low as u32, *heap.get(high)? as u32]));
    Some(Thinned { others, stacked: stacked.collect() })
}
