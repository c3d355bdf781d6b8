//! Covers the set pixels of a mask with a few boxes that do not overlap.
//!
//! It starts from the tight box, and again and again makes the one straight cut that sheds most
//! area when both halves are tightened. That takes O(boxes x pixels) at worst.

use std::cmp::Reverse;

use bevy::prelude::*;

/// A tight box, and the best way to cut it.
struct Piece {
    rect: URect,
    halves: Option<[URect; 2]>,
}

fn area(rect: URect) -> u64 {
    rect.size().as_u64vec2().element_product()
}

impl Piece {
    fn new(rect: URect, is_set: &impl Fn(UVec2) -> bool) -> Self {
        let lines = [0, 1].map(|axis| lines(rect, axis, is_set));
        let is_full = lines[0].iter().all(|&(_, count)| count == rect.height());
        // Where no cut sheds anything, as in a ring, one where the picture changes opens the way.
        let cuts = lines.iter().flat_map(|lines| cuts(lines));
        let best = cuts.min_by_key(|&([a, b], is_edge)| (area(a) + area(b), !is_edge));
        Self { rect, halves: best.filter(|_| !is_full).map(|(halves, _)| halves) }
    }

    fn gain(&self) -> Option<u64> {
        self.halves.map(|[a, b]| area(self.rect) - area(a) - area(b))
    }
}

/// For each line across an axis, the tight box of its set pixels and their number.
fn lines(rect: URect, axis: usize, is_set: &impl Fn(UVec2) -> bool) -> Vec<(URect, u32)> {
    let mut lines = vec![(URect::EMPTY, 0); rect.size()[axis] as usize];
    for pixel in
        (rect.min.y..rect.max.y).flat_map(|y| (rect.min.x..rect.max.x).map(move |x| uvec2(x, y)))
    {
        if is_set(pixel) {
            let (tight, count) = &mut lines[(pixel - rect.min)[axis] as usize];
            (*tight, *count) = (tight.union(URect { min: pixel, max: pixel + 1 }), *count + 1);
        }
    }
    lines
}

/// The two tight halves for each cut between lines, and whether the lines beside it differ.
fn cuts(lines: &[(URect, u32)]) -> Vec<([URect; 2], bool)> {
    let grow = |all: &mut URect, &(line, _): &(URect, u32)| {
        *all = all.union(line);
        Some(*all)
    };
    let before = lines.iter().scan(URect::EMPTY, grow);
    let after = Vec::from_iter(lines[1..].iter().rev().scan(URect::EMPTY, grow));
    let cuts = before.zip(after.into_iter().rev()).zip(lines.windows(2));
    cuts.map(|(halves, beside)| (halves.into(), beside[0].1 != beside[1].1)).collect()
}

/// At most `most` boxes, the largest first. There are none if no pixel is set.
pub(super) fn cover(region: URect, most: usize, is_set: impl Fn(UVec2) -> bool) -> Vec<URect> {
    let tight =
        lines(region, 0, &is_set).into_iter().fold(URect::EMPTY, |all, (line, _)| all.union(line));
    if tight.is_empty() || most <= 1 {
        return Vec::from_iter((!tight.is_empty()).then_some(tight));
    }
    let mut pieces = vec![Piece::new(tight, &is_set)];
    let mut best = vec![tight];
    while pieces.len() < most
        && let Some(index) = (0..pieces.len()).max_by_key(|&index| pieces[index].gain())
        && let Some(halves) = pieces[index].halves
    {
        let has_gained = pieces.swap_remove(index).gain() > Some(0);
        pieces.extend(halves.map(|half| Piece::new(half, &is_set)));
        if has_gained {
            best = pieces.iter().map(|piece| piece.rect).collect();
        }
    }
    best.sort_by_key(|&rect| (Reverse(area(rect)), rect.min.y, rect.min.x));
    best
}
