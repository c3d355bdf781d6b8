//! Heaps, as when a thousand bodies are spawned on one point.
//!
//! Their pairs grow with the square of their number, and most say nothing new. So each body in a heap
//! keeps only the next one above it. That stacks them, and later rounds separate what is left. If there is no
//! room for a stack, they are laid out in layers.

use super::member::Member;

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
    let heights = sort_upwards(&mut heap, members);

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

/// If most of an island's members overlap each other, the place of each in their order upwards.
pub(super) fn heights(members: &[Member], pairs: &[[u32; 2]]) -> Option<Vec<Option<usize>>> {
    let overlap =
        |[a, b]: &&[u32; 2]| members[*a as usize].placed.is_in(&members[*b as usize].bounds());
    let (mut is_in_heap, mut count) = (vec![false; members.len()], 0);
    for pair in pairs.iter().filter(overlap) {
        pair.iter().for_each(|&index| is_in_heap[index as usize] = true);
        count += 1;
    }
    let mut heap = Vec::from_iter((0..members.len()).filter(|&index| is_in_heap[index]));
    (heap.len() > 2 && 8 * count >= heap.len().pow(2)).then(|| sort_upwards(&mut heap, members))
}

/// Sorts some members, and returns the place among them of each that is one.
fn sort_upwards(heap: &mut [usize], members: &[Member]) -> Vec<Option<usize>> {
    heap.sort_by_cached_key(|&index| members[index].order(members[index].top.axis()));
    let mut heights = vec![None; members.len()];
    heap.iter().enumerate().for_each(|(height, &index)| heights[index] = Some(height));
    heights
}
