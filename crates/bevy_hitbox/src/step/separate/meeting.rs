//! How two neighbours met, which says how they part.

use bevy::{platform::collections::HashMap, prelude::*};
use hitbox_core::{
    bounds::{depth, depths, ordered},
    pair::impact::{Impact, impact},
    path::Leg,
};

use super::member::Member;
use crate::{
    Side, rules,
    step::moves::Moved,
    store::{Body, Slot, Store},
};

/// A side is the one of the second member on which the first is to end.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Meeting {
    /// They did not, and keep their order, but on the axes on which one `passed` beside the other.
    Apart { passed: u8 },
    /// They overlap, and part along this axis in the order of their centres.
    Along(u8),
    /// They overlap, and something other than their centres gives their order.
    Beside(Side),
    /// Their paths met at this face. They may have gone right through each other.
    Hit(Side),
}

impl Meeting {
    pub(super) const APART: Self = Self::Apart { passed: 0 };

    /// The axis along which they part.
    #[inline]
    pub(super) fn axis(self) -> Option<usize> {
        match self {
            Self::Apart { .. } => None,
            Self::Along(axis) => Some(axis.into()),
            Self::Beside(side) | Self::Hit(side) => Some(side.axis()),
        }
    }

    fn flipped(self) -> Self {
        match self {
            Self::Beside(side) => Self::Beside(side.opposite()),
            Self::Hit(side) => Self::Hit(side.opposite()),
            other => other,
        }
    }
}

#[derive(Default)]
pub(super) struct Judge {
    /// For two hitboxes of which one is a compound, the way by which the first gets free, and how far.
    ways_out: HashMap<[Slot; 2], (Side, f32)>,
    spans: Vec<[f32; 2]>,
}

impl Judge {
    pub(super) fn forget(&mut self) {
        self.ways_out.clear();
    }

    #[inline]
    pub(super) fn meeting(
        &mut self,
        a: &Member,
        b: &Member,
        store: &Store,
        moved: &Moved,
    ) -> Meeting {
        if !a.is_swept && !b.is_swept && a.is_whole && b.is_whole {
            return by_depth(a, b);
        }
        // Tolerances and ties are the first one's, and the order of a pair must not show.
        let [own, other] = [a, b].map(|member| store.body(member.slot).first());
        if own.in_order(other)[0].slot == own.slot {
            self.meeting_in_order(a, b, store, moved)
        } else {
            self.meeting_in_order(b, a, store, moved).flipped()
        }
    }

    fn meeting_in_order(
        &mut self,
        a: &Member,
        b: &Member,
        store: &Store,
        moved: &Moved,
    ) -> Meeting {
        let only_sideways = a.parts_sideways(b);
        let is_allowed = |side: &Side| !only_sideways || side.axis() == 0;
        let are_whole = a.is_whole && b.is_whole;
        if a.is_swept || b.is_swept {
            match first_impact(a, b, store, moved).map(|impact| impact.face) {
                Some(Some(face)) if is_allowed(&face.side()) => return Meeting::Hit(face.side()),
                Some(None) if are_whole && !a.has_jumped && !b.has_jumped => {
                    let starts = [a.start_bounds(), b.start_bounds()];
                    let side = rules::way_out(&starts, only_sideways);
                    if starts[0].center()[side.axis()] != starts[1].center()[side.axis()] {
                        return Meeting::Beside(side);
                    }
                }
                None if !a.bounds().overlaps(&b.bounds()) && are_whole => {
                    let is_lower = |[a, b]: [Vec3; 2]| a.cmplt(b).bitmask() as u8;
                    let before = is_lower([a, b].map(|it| it.start_bounds().center()));
                    return Meeting::Apart {
                        passed: before ^ is_lower([a, b].map(|it| it.placed.center())),
                    };
                }
                _ => {}
            }
        }
        if are_whole || only_sideways {
            return by_depth(a, b);
        }
        let firsts = [a, b].map(|member| store.body(member.slot).first());
        let key = firsts.map(|first| first.slot);
        let (side, distance) =
            *self.ways_out.entry(key).or_insert_with(|| way_out(firsts, &mut self.spans));
        let must_pass = (0.0..=distance).contains(&depth(&a.bounds(), &b.bounds(), side));
        if must_pass && distance > 0.0 && a.placed.is_in_line_with(&b.bounds(), side.axis()) {
            Meeting::Beside(side)
        } else {
            Meeting::APART
        }
    }
}

/// The axis is judged where the game put the two. A crate that the floor has just lifted into the
/// one above it then passes the push on upwards, however deep that overlap is.
#[inline(always)]
fn by_depth(a: &Member, b: &Member) -> Meeting {
    if !a.bounds().overlaps(&b.bounds()) {
        return Meeting::APART;
    }
    let intended = [a, b].map(|member| member.placed.at(member.intended).bounds());
    Meeting::Along(rules::way_out(&intended, a.parts_sideways(b)).axis() as u8)
}

fn first_impact(a: &Member, b: &Member, store: &Store, moved: &Moved) -> Option<Impact> {
    if !a.bends && !b.bends {
        return straight_impact(a, b);
    }
    a.path(store, moved).alongside(&b.path(store, moved)).find_map(|(_, legs)| leg_impact(a, &legs))
}

/// How two members meet if each goes straight from its start to where it is.
#[inline]
pub(super) fn straight_impact(a: &Member, b: &Member) -> Option<Impact> {
    if !a.reach().overlaps(&b.reach()) {
        return None;
    }
    leg_impact(a, &[a, b].map(|member| Leg::new(member.start_bounds(), member.bounds())))
}

fn leg_impact(member: &Member, [own, others]: &[Leg; 2]) -> Option<Impact> {
    impact(&member.placed, own, others, BVec3::FALSE).filter(|impact| impact.order < 1.0)
}

/// The side by which one hitbox gets wholly free of another with the least movement, and how much
/// that is. Their parts can lie in each other's hollows, so their centres do not say.
fn way_out([a, b]: [Body; 2], spans: &mut Vec<[f32; 2]>) -> (Side, f32) {
    let mut distance_towards = |side: Side| {
        // Each two parts in line overlap over one span of the way.
        spans.clear();
        for own in a.parts().map(Body::bounds) {
            for other in b.parts().map(Body::bounds) {
                let mut is_in_line = depths(&own, &other).cmpgt(Vec3::ZERO);
                is_in_line.set(side.axis(), true);
                if is_in_line.all() {
                    spans.push([-depth(&own, &other, side.opposite()), depth(&own, &other, side)]);
                }
            }
        }
        spans.sort_unstable_by_key(|&[from, _]| ordered(from));
        spans
            .iter()
            .fold(0.0, |free: f32, &[from, to]| if from < free { free.max(to) } else { free })
    };
    let sides = Side::usable(a.placed().is_rectangle() || b.placed().is_rectangle());
    let ways = sides.iter().map(|&side| (side, distance_towards(side)));
    ways.min_by_key(|&(_, distance)| ordered(distance)).expect("there are sides")
}
