//! Separates the upright boxes of an island, as a row along each axis in turn, the vertical first.
//!
//! A row holds all the pairs that are in line on its axis, so it makes no new overlap. A pair that finds
//! no room on its own axis is given to the next. If none has room, the island only relaxes a little,
//! and only if that leaves less overlap. So a jam comes to rest.

use std::hint::select_unpredictable;

use glam::{Vec3, Vec3A};

use super::{
    Island,
    room::{Range, room},
};
use crate::{
    Side,
    bounds::{ordered, rank},
    crowd::{
        Scene,
        encounter::{Encounter, straight_impact},
        heap::{self, Thinned, thin_out},
        member::{Member, first_of},
        row::{Constraint, UP},
    },
    mover::FURTHEST_SQUEEZE,
    shape::Placed,
    threads::set_each,
    tolerance::STUCK,
};

/// A jam relaxes only if that leaves no more than this share of its overlap.
const RELIEF: f64 = 0.99;

/// A pair that was put in each other and has no room separates along no axis on which it is deeper than this many margins, which is 64
/// times the larger body's shortest side. Such a leap would be worse than the overlap.
const FURTHEST_DETOUR: f32 = 256.0;

const ALL_AXES: u32 = 0b111;

/// The side towards which each axis points.
const POSITIVE: [Side; 3] = [Side::Right, Side::Above, Side::Back];

/// What the loops over pairs read of a member.
#[derive(Clone, Copy, Default)]
pub(super) struct Extent {
    min: Vec3A,
    max: Vec3A,
    slack: Vec3A,
}

impl Extent {
    fn of(member: &Member) -> Self {
        Self::with_slack(member, member.placed.slack_in_lanes())
    }

    #[inline(always)]
    fn with_slack(member: &Member, slack: Vec3A) -> Self {
        let Placed { position, low, high, .. } = member.placed;
        let [min, max] = [low, high].map(|corner| Vec3A::from(position) + Vec3A::from(corner));
        Self { min, max, slack }
    }

    /// How deep two are in each other on each axis, and the tolerance for that.
    #[inline]
    fn depths(&self, other: &Self) -> (Vec3A, Vec3A) {
        ((other.max - self.min).min(self.max - other.min), self.slack.max(other.slack))
    }
}

pub(super) struct Pair {
    ends: [u32; 2],
    encounter: Encounter,
    /// A bit for each axis on which it has found no room.
    failed: u8,
}

impl Island {
    /// Returns whether there was room.
    pub(super) fn separate_boxes(
        &mut self,
        all: &[Member],
        places: &[u32],
        pairs: &[[u32; 2]],
        scene: &dyn Scene,
    ) -> bool {
        self.list_pairs(pairs, scene);
        let any_meet = self.pairs.iter().any(|pair| pair.encounter.axis().is_some());
        if !any_meet
            || self.separate(Range::Any, scene)
            || self.separate_in_layers(all, places, pairs, scene)
        {
            return true;
        }
        self.place_members(all, places, scene);
        self.list_pairs(pairs, scene);
        let before = self.overlap();
        let is_driven = self.pairs.iter().any(|pair| matches!(pair.encounter, Encounter::Hit(_)));
        self.separate(Range::Near, scene);
        if !is_driven && self.overlap() > RELIEF * before {
            self.place_members(all, places, scene);
        }
        false
    }

    pub(super) fn list_pairs(&mut self, pairs: &[[u32; 2]], scene: &dyn Scene) {
        self.encounters.forget();
        self.pairs.clear();
        let thinned = thin_out(&self.members, pairs);
        if let Some(Thinned { stacked, .. }) = &thinned {
            self.pairs.extend(stacked.iter().map(|&ends| Pair {
                ends,
                encounter: Encounter::Along(self.axes[0] as u8),
                failed: 0,
            }));
        }
        let pairs = thinned.as_ref().map_or(pairs, |it| &it.others);
        self.add_pairs(pairs, scene);
    }

    fn add_pairs(&mut self, pairs: &[[u32; 2]], scene: &dyn Scene) {
        set_each(
            scene.threads(),
            &self.members,
            &mut self.extents,
            Extent::default(),
            |extent, it| {
                *extent = Extent::of(it);
            },
        );
        // Without paths or parts, only those that overlap have met.
        let are_plain = self.members.iter().all(|it| !it.is_swept && it.is_whole);
        self.pairs.extend(pairs.iter().map(|&ends @ [a, b]| {
            let (depths, _) = self.extents[a as usize].depths(&self.extents[b as usize]);
            let encounter = match are_plain && !depths.cmpgt(Vec3A::ZERO).all() {
                true => Encounter::APART,
                false => self.encounters.find(&self.members, ends, scene),
            };
            Pair { ends, encounter, failed: 0 }
        }));
    }

    /// Starts over with a heap as a square block, a wide one and a tall one. Returns whether any had room.
    fn separate_in_layers(
        &mut self,
        all: &[Member],
        places: &[u32],
        pairs: &[[u32; 2]],
        scene: &dyn Scene,
    ) -> bool {
        self.place_members(all, places, scene);
        let Some(heights) = heap::heights(&self.members, pairs) else { return false };
        let side = (heights.iter().flatten().count() - 1).isqrt() + 1;
        [side, 3 * side, side.div_ceil(3)].into_iter().any(|width| {
            self.place_members(all, places, scene);
            self.pairs.clear();
            self.add_pairs(pairs, scene);
            for Pair { ends, encounter, .. } in &mut self.pairs {
                let [a, b] = ends.map(|index| heights[index as usize].map(|height| height / width));
                let is_free =
                    ends.iter().all(|&index| !self.members[index as usize].pushes_sideways);
                if is_free && matches!(encounter, Encounter::Along(_)) {
                    *encounter = Encounter::Along(self.axes[usize::from(a == b)] as u8);
                }
            }
            self.separate(Range::Any, scene)
        })
    }

    /// Returns whether there was room.
    fn separate(&mut self, range: Range, scene: &dyn Scene) -> bool {
        let is_flat = self.members.iter().all(|member| member.placed.is_rectangle());
        let axes = self.axes;
        let axes = &axes[..if is_flat { 2 } else { 3 }];
        // A bit for each axis on which some pair has yet to separate.
        let mut due = self
            .pairs
            .iter()
            .filter_map(|it| it.encounter.axis())
            .fold(0, |due, axis| due | 1 << axis);
        let mut fits = true;
        for &axis in axes.iter().cycle().take(axes.len() * axes.len()) {
            if due >> axis & 1 != 0 {
                due &= !(1 << axis);
                // A constant axis saves a branch at each coordinate.
                let has_room = match axis {
                    0 => self.constrain::<0>() & self.separate_row::<0>(range, scene),
                    1 => self.constrain::<1>() & self.separate_row::<1>(range, scene),
                    _ => self.constrain::<2>() & self.separate_row::<2>(range, scene),
                };
                if !has_room {
                    due |= self.reroute(axis);
                    fits = false;
                }
            }
        }
        fits || self.overlap() == 0.0
    }

    /// Constrains the pairs that must stay in order on an axis. Returns whether it has left none out.
    fn constrain<const AXIS: usize>(&mut self) -> bool {
        let (Self { members, extents, pairs, row, .. }, axis, up) = (self, AXIS, POSITIVE[AXIS]);
        row.reset(members.iter().map(|member| (member.placed.position[axis], member.weight)));
        let mut is_complete = true;
        for &Pair { ends: [a, b], encounter, .. } in &*pairs {
            let (depths, slack) = extents[a as usize].depths(&extents[b as usize]);
            let deep_axes = depths.cmpgt(slack).bitmask();
            let is_in_line = deep_axes | 1 << axis == ALL_AXES;
            if !is_in_line && !matches!(encounter, Encounter::Hit(_)) {
                continue;
            }
            let (own, other) = (&members[a as usize], &members[b as usize]);
            let is_higher = match encounter {
                _ if is_exempt(own, other, axis) => continue,
                Encounter::Hit(side) | Encounter::Beside(side) if side.axis() == axis => {
                    if !is_in_line && !still_meet(own, other, axis) {
                        continue;
                    }
                    side == up
                }
                _ if !is_in_line || deep_axes == ALL_AXES && encounter.axis() != Some(axis) => {
                    continue;
                }
                // To keep this order and those of the paths could be a contradiction.
                Encounter::Apart { passed } if passed >> axis & 1 != 0 => {
                    is_complete = false;
                    continue;
                }
                _ => is_higher(own, other, axis),
            };
            let [low, high] = select_unpredictable(is_higher, [b, a], [a, b]);
            let constraint = Constraint {
                low: first_of(members, low),
                high: first_of(members, high),
                top: members[low as usize].placed.high[axis],
                bottom: members[high as usize].placed.low[axis],
            };
            row.constrain(constraint, matches!(encounter, Encounter::Hit(_)));
        }
        is_complete
    }

    /// Gives each pair that a row has left stuck the shallowest axis that it has not tried. Returns a
    /// bit for each axis that is given.
    fn reroute(&mut self, axis: usize) -> u8 {
        let mut given = 0;
        for Pair { ends, encounter, failed } in &mut self.pairs {
            let [own, other] = ends.map(|index| &self.extents[index as usize]);
            let (depths, slack) = own.depths(other);
            if !depths.cmpgt(STUCK * slack).all() || encounter.axis().is_some_and(|it| it != axis) {
                continue;
            }
            *failed |= encounter.axis().map_or(0, |axis| 1 << axis);
            let [a, b] = ends.map(|index| &self.members[index as usize]);
            let is_pushed = !a.is_placed && !b.is_placed;
            let furthest = if is_pushed {
                FURTHEST_SQUEEZE as f32 * depths[axis]
            } else {
                FURTHEST_DETOUR * a.margin.max(b.margin)
            };
            let is_open = |&next: &usize| {
                *failed >> next & 1 == 0 && depths[next] <= furthest && !is_exempt(a, b, next)
            };
            if let Some(next) =
                self.axes.into_iter().filter(is_open).min_by_key(|&it| ordered(depths[it]))
            {
                *encounter = Encounter::Along(next as u8);
                given |= 1 << next;
            }
        }
        given
    }

    /// Moves the members along an axis. Returns whether there is sure to have been room.
    fn separate_row<const AXIS: usize>(&mut self, range: Range, scene: &dyn Scene) -> bool {
        let (Self { members, extents, row, leash, .. }, axis, up) = (self, AXIS, POSITIVE[AXIS]);
        let fits = row.solve(
            #[inline(always)]
            |first, way, target| {
                let towards = if way == UP { POSITIVE[AXIS] } else { POSITIVE[AXIS].opposite() };
                room(&members[first], towards, target, range, *leash, scene)
            },
            |first| {
                let placed = members[first as usize].placed;
                (ordered(placed.center()[axis]), rank(&placed.bounds()))
            },
        );
        let (mut position, mut has_stepped_up) = (Vec3::ZERO, false);
        for (index, member) in members.iter_mut().enumerate() {
            if member.part == 0 {
                let (here, end) = (member.placed.position, row.end(index));
                position = member.placed.with(axis, end).position;
                if member.steps_up && axis != member.top.axis() && end != here[axis] {
                    let towards = if end > here[axis] { up } else { up.opposite() };
                    position = member.pushed(towards, end, scene);
                }
                let is_off_its_line = position != member.placed.with(axis, position[axis]).position;
                has_stepped_up = member.has_stepped_up || member.steps_up && is_off_its_line;
            }
            if position != member.placed.position {
                (member.placed.position, member.has_stepped_up) = (position, has_stepped_up);
                let extent = Extent::with_slack(member, extents[index].slack);
                let region = [Vec3A::from(member.region.min), member.region.max.into()];
                member.is_near_wall |=
                    !(region[0].cmple(extent.min) & extent.max.cmple(region[1])).all();
                extents[index] = extent;
            }
        }
        fits
    }

    /// The area or volume by which the pairs are stuck in each other.
    pub(super) fn overlap(&self) -> f64 {
        let overlap = |&Pair { ends: [a, b], .. }: &Pair| {
            let (depths, slack) = self.extents[a as usize].depths(&self.extents[b as usize]);
            if !depths.cmpgt(STUCK * slack).all() {
                return 0.0;
            }
            let is_flat = [a, b].iter().any(|&it| self.members[it as usize].placed.is_rectangle());
            (if is_flat { depths.with_z(1.0) } else { depths }).as_dvec3().element_product()
        };
        self.pairs.iter().map(overlap).sum()
    }
}

/// Whether two never separate along an axis. Of two infinite weights that began in each other, neither can
/// put the other out.
#[inline(always)]
fn is_exempt(a: &Member, b: &Member, axis: usize) -> bool {
    let began_inside = |a: &Member, b: &Member| {
        a.weight == f32::INFINITY && a.placed.at(a.start).is_in(&b.start_bounds())
    };
    axis != 0 && a.separates_sideways(b)
        || axis == 2 && (a.placed.is_rectangle() || b.placed.is_rectangle())
        || began_inside(a, b) && began_inside(b, a)
}

/// Whether two whose paths met would still meet on an axis, after the pushes along other axes. One that
/// sank into the floor has met the side of the next crate in that floor, and no longer does.
fn still_meet(a: &Member, b: &Member, axis: usize) -> bool {
    let is_on_axis = |a, b| {
        straight_impact(a, b)
            .and_then(|it| it.normal)
            .is_some_and(|it| Side::towards(it).axis() == axis)
    };
    [a, b].iter().all(|member| member.placed.position == member.end)
        || is_on_axis(a, b) && is_on_axis(b, a)
}

/// The [order](Member::order) of two along an axis, which their centres nearly always decide.
#[inline(always)]
fn is_higher(a: &Member, b: &Member, axis: usize) -> bool {
    let [own, others] = [a, b].map(|it| it.placed.position[axis] + it.placed.offset()[axis]);
    if own == others { a.order(axis) > b.order(axis) } else { own > others }
}
