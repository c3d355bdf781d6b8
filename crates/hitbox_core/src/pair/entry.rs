//! When a convex shape that moves in a straight line enters another.

use glam::DVec3;

use super::{Penetration, minkowski::Minkowski};
use crate::tolerance::F64_ROUNDING;

/// Newton's method needs a handful of rounds, and about 40 for a path that only just grazes.
const MOST_ROUNDS: usize = 64;

/// It stops this close to its aim, as a share of the tolerance.
const CLOSE_ENOUGH: f64 = 1.0 / 64.0;

/// A straight move, in units of time, that may graze by `slack` on each axis.
pub(super) struct Move {
    pub(super) from: DVec3,
    pub(super) travel: DVec3,
    pub(super) slack: DVec3,
    /// No entry after this time is of interest.
    pub(super) until: f64,
    /// Whether a hull with no thickness hits a face that it runs along, so that it cannot slip into a seam.
    pub(super) hits_along_faces: bool,
}

impl Move {
    #[inline(always)]
    pub(super) fn within_step(from: DVec3, travel: DVec3, slack: DVec3) -> Self {
        Self { from, travel, slack, until: 1.0, hits_along_faces: false }
    }
}

pub(super) struct Entry {
    /// When the two touch, and when they overlap by more than the slack.
    pub(super) time: f64,
    pub(super) order: f64,
    /// There is none if they overlap from the start.
    pub(super) normal: Option<DVec3>,
}

impl Minkowski {
    pub(super) fn entry(&self, way: &Move) -> Option<Entry> {
        let rounding = self.rounding() + F64_ROUNDING * way.from.abs().element_sum();
        if self.is_round() {
            self.round_entry(way, rounding)
        } else {
            self.hull_entry(way, rounding)
        }
    }

    /// Two hulls overlap from the last time that a gap closes to the first time that one opens.
    fn hull_entry(&self, way: &Move, rounding: f64) -> Option<Entry> {
        let (mut entry, mut exit) = (Entry { time: 0.0, order: 0.0, normal: None }, way.until);
        self.for_each_axis(
            way.from,
            #[inline(always)]
            |Penetration { normal, depth }| {
                let (gap, closing) = (normal.abs().dot(way.slack) - depth, -way.travel.dot(normal));
                // Most faces of a hull are behind the body for its whole way.
                if gap < 0.0 && depth > 0.0 && gap - rounding < closing * way.until {
                    return;
                }
                if closing > 0.0 {
                    entry.time = entry.time.max(-depth / closing);
                    if gap / closing >= entry.order {
                        (entry.order, entry.normal) = (gap / closing, Some(normal));
                    }
                } else if gap >= 0.0 {
                    let is_in_seam = way.hits_along_faces
                        && gap <= rounding
                        && closing == 0.0
                        && self.is_body_thin_along(normal);
                    exit = if is_in_seam { exit } else { f64::NEG_INFINITY };
                } else if closing < 0.0 {
                    exit = exit.min((gap - rounding) / closing);
                }
            },
        );
        (entry.order <= exit).then_some(entry)
    }

    fn round_entry(&self, way: &Move, rounding: f64) -> Option<Entry> {
        let first = self.penetration(way.from);
        if first.depth > first.normal.abs().dot(way.slack) {
            return Some(Entry { time: 0.0, order: 0.0, normal: None });
        }
        let (order, deep) = self.approach(way, first, 1.0, rounding)?;
        // Only against a curve is the first touch not where the same face would have it.
        let (time, normal) = match way.slack {
            DVec3::ZERO => (order, deep),
            _ if deep == first.normal => ((first.depth / way.travel.dot(deep)).max(0.0), deep),
            _ => self.approach(way, first, 0.0, rounding)?,
        };
        Some(Entry { time, order, normal: Some(normal) })
    }

    /// When the depth reaches a `share` of the tolerance, and the normal then. The distance is convex in time,
    /// so Newton's method never steps past that.
    #[inline]
    fn approach(
        &self,
        way: &Move,
        first: Penetration,
        share: f64,
        rounding: f64,
    ) -> Option<(f64, DVec3)> {
        let (mut time, Penetration { mut normal, mut depth }) = (0.0, first);
        for _ in 0..MOST_ROUNDS {
            let (tolerance, closing) = (normal.abs().dot(way.slack), -way.travel.dot(normal));
            if closing <= 0.0 {
                return None;
            } else if depth >= tolerance * (share - CLOSE_ENOUGH) {
                return Some((time, normal));
            }
            // Aiming a little deep lets a path that only touches go by.
            time += (tolerance * share + rounding - depth) / closing;
            if time > way.until {
                return None;
            }
            Penetration { normal, depth } = self.penetration(way.from + way.travel * time);
        }
        None
    }
}
