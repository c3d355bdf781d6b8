//! How two neighbours met, which says how they separate.

use std::{hint::select_unpredictable, ops::Range};

use foldhash::HashMap;
use glam::{Vec3, Vec3A};

use super::{
    Scene,
    member::{Member, first_of, parts_of},
};
use crate::{
    Side,
    bounds::{depth, depths, lesser, ordered, rank, way_out},
    pair::{Impact, impact},
    path::Leg,
};

/// A side is the one of the second member on which the first is to end.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Encounter {
    /// They did not, and keep their order, but on the axes on which one `passed` beside the other.
    Apart { passed: u8 },
    /// They overlap, and separate along this axis in the order of their centres.
    Along(u8),
    /// They overlap, and something other than their centres gives their order.
    Beside(Side),
    /// Their paths met at this face. They may have gone right through each other.
    Hit(Side),
}

impl Encounter {
    pub(super) const APART: Self = Self::Apart { passed: 0 };

    /// The axis along which they separate.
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
pub(super) struct Encounters {
    /// For two hitboxes of which one is a compound, the way by which the first gets free, and how far.
    ways_out: HashMap<[u32; 2], (Side, f32)>,
    spans: Vec<[f32; 2]>,
}

impl Encounters {
    pub(super) fn forget(&mut self) {
        self.ways_out.clear();
    }

    /// How the members at two places met.
    #[inline]
    pub(super) fn find(
        &mut self,
        members: &[Member],
        [a, b]: [u32; 2],
        scene: &dyn Scene,
    ) -> Encounter {
        let [own, other] = [a, b].map(|index| &members[index as usize]);
        if !own.is_swept && !other.is_swept && own.is_whole && other.is_whole {
            return by_depth(own, other);
        }
        // Tolerances and ties are the first one's, and the order of a pair must not show.
        let order = |index| {
            let first = &members[first_of(members, index) as usize];
            (!first.is_swept, rank(&first.bounds()), first.slot)
        };
        if order(a) < order(b) {
            self.in_order(members, [a, b], scene)
        } else {
            self.in_order(members, [b, a], scene).flipped()
        }
    }

    fn in_order(&mut self, members: &[Member], places: [u32; 2], scene: &dyn Scene) -> Encounter {
        let [a, b] = places.map(|index| &members[index as usize]);
        let only_sideways = a.separates_sideways(b);
        let is_allowed = |side: &Side| !only_sideways || side.axis() == 0;
        let are_whole = a.is_whole && b.is_whole;
        if a.is_swept || b.is_swept {
            match first_impact(a, b, scene).map(|impact| impact.normal.map(Side::towards)) {
                Some(Some(side)) if is_allowed(&side) => return Encounter::Hit(side),
                Some(None) if are_whole && !a.has_jumped && !b.has_jumped => {
                    let starts = [a.start_bounds(), b.start_bounds()];
                    let side = way_out(&starts, only_sideways);
                    if starts[0].center()[side.axis()] != starts[1].center()[side.axis()] {
                        return Encounter::Beside(side);
                    }
                }
                None if !a.bounds().overlaps(&b.bounds()) && are_whole => {
                    let is_lower = |[a, b]: [Vec3; 2]| a.cmplt(b).bitmask() as u8;
                    let before = is_lower([a, b].map(|it| it.start_bounds().center()));
                    return Encounter::Apart {
                        passed: before ^ is_lower([a, b].map(|it| it.placed.center())),
                    };
                }
                _ => {}
            }
        }
        if are_whole || only_sideways {
            return by_depth(a, b);
        }
        let firsts = places.map(|index| first_of(members, index));
        let find =
            || way_free(members, firsts.map(|first| parts_of(members, first)), &mut self.spans);
        let (side, distance) = *self.ways_out.entry(firsts).or_insert_with(find);
        let must_pass = (0.0..=distance).contains(&depth(&a.bounds(), &b.bounds(), side));
        if must_pass && distance > 0.0 && a.placed.is_in_line_with(&b.bounds(), side.axis()) {
            Encounter::Beside(side)
        } else {
            Encounter::APART
        }
    }
}

/// The axis is judged where the game put the two. A crate that the floor has just lifted into the
/// one above it then passes the push on upwards, however deep that overlap is.
#[inline(always)]
fn by_depth(a: &Member, b: &Member) -> Encounter {
    let [own, others] = [a, b].map(|it| [Vec3A::from(it.placed.low), it.placed.high.into()]);
    let depths = |at: Vec3, others_at: Vec3| {
        let (at, others_at) = (Vec3A::from(at), Vec3A::from(others_at));
        ((others_at + others[1]) - (at + own[0])).min((at + own[1]) - (others_at + others[0]))
    };
    if !depths(a.placed.position, b.placed.position).cmpgt(Vec3A::ZERO).all() {
        return Encounter::APART;
    }
    // Ties go to the vertical, then to x. Between rectangles z is endless.
    let depths = depths(a.intended, b.intended);
    let axis = select_unpredictable(depths.x < depths.y, 0, 1);
    let mut axis = if depths.z < lesser(depths.x, depths.y) { 2 } else { axis };
    if a.top != Side::Above && a.top == b.top && depths[a.top.axis()] == depths[usize::from(axis)] {
        axis = a.top.axis() as u8;
    }
    Encounter::Along(if a.separates_sideways(b) { 0 } else { axis })
}

fn first_impact(a: &Member, b: &Member, scene: &dyn Scene) -> Option<Impact> {
    if !a.bends && !b.bends {
        return straight_impact(a, b);
    }
    a.path(scene).alongside(&b.path(scene)).find_map(|(_, legs)| leg_impact(a, &legs))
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
    impact(&member.placed, own, others).filter(|impact| impact.order < 1.0)
}

/// The side by which one hitbox gets wholly free of another with the least movement, and how much
/// that is. Their parts can lie in each other's hollows, so their centres do not say.
fn way_free(members: &[Member], parts: [Range<u32>; 2], spans: &mut Vec<[f32; 2]>) -> (Side, f32) {
    let [a, b] = parts.map(|it| &members[it.start as usize..it.end as usize]);
    let mut distance_towards = |side: Side| {
        // Each two parts in line overlap over one span of the way.
        spans.clear();
        for own in a.iter().map(Member::bounds) {
            for other in b.iter().map(Member::bounds) {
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
    let sides = Side::usable(a[0].placed.is_rectangle() || b[0].placed.is_rectangle());
    let ways = sides.iter().map(|&side| (side, distance_towards(side)));
    ways.min_by_key(|&(_, distance)| ordered(distance)).expect("there are sides")
}
