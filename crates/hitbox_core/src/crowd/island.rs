//! Separates the members of one island, as a row along each axis in turn, the vertical first.
//!
//! A row holds all the pairs that are in line on its axis, so it makes no new overlap. A pair that finds
//! no room on its own axis is given to the next. If none has room, the island only relaxes a little,
//! and only if that leaves less overlap. So a jam comes to rest.
//!
//! Rows are for upright boxes. If the island has other shapes, all then relax.

mod room;

use std::hint::select_unpredictable;

use glam::{Vec3, Vec3A};

use super::{
    EASE, PASSED_ON, Scene,
    encounter::{Encounter, Encounters, straight_impact},
    escape, heap,
    heap::{Thinned, thin_out},
    member::{Member, first_of},
    relax::Relax,
    retreat::Retreat,
    row::{Constraint, Row, UP},
    settle,
};
use crate::{
    Side,
    bounds::{ordered, rank},
    mover::FURTHEST_SQUEEZE,
    shape::Placed,
    threads::map_into,
    tolerance::STUCK,
};
use room::{Range, room};

/// A jam relaxes only if that leaves no more than this share of its overlap.
const RELIEF: f64 = 0.99;

/// Two overlaps are the same but for rounding if the one is this share of the other.
const SAME_OVERLAP: f64 = 0.99999;

/// A pair that was put in each other and has no room separates along no axis on which it is deeper than this many margins, which is 64
/// times the larger body's shortest side. Such a leap would be worse than the overlap.
const FURTHEST_DETOUR: f32 = 256.0;

/// An island with more pairs than this is a crowd. Its bodies are not let down one by one, and those that are stuck in each other
/// look for no way out.
const MOST_IN_HANDFUL: usize = 128;

const ALL_AXES: u32 = 0b111;

/// The side towards which each axis points.
const POSITIVE: [Side; 3] = [Side::Right, Side::Above, Side::Back];

/// What the loops over pairs read of a member.
#[derive(Clone, Copy)]
struct Extent {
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

struct Pair {
    ends: [u32; 2],
    encounter: Encounter,
    /// A bit for each axis on which it has found no room.
    failed: u8,
}

/// Buffers that are reused between islands, and the results.
#[derive(Default)]
pub struct Island {
    /// For each member that has been solved: its place in the whole list, its end, and whether it
    /// stepped up.
    pub ends: Vec<(u32, Vec3, bool)>,
    members: Vec<Member>,
    /// How far a member may end from where it was after the last step.
    leash: f32,
    /// The axes in the order in which they are taken. The first is the vertical, or y if the members differ on that.
    axes: [usize; 3],
    extents: Vec<Extent>,
    pairs: Vec<Pair>,
    encounters: Encounters,
    row: Row,
    box_pairs: Vec<[u32; 2]>,
    relax: Relax,
    retreat: Retreat,
}

impl Island {
    /// `places` picks its members out of `all`, and `pairs` are places among those.
    pub fn solve(&mut self, all: &[Member], places: &[u32], pairs: &[[u32; 2]], scene: &dyn Scene) {
        self.place_members(all, places, scene);
        self.leash = leash(&self.members, scene);
        let vertical = self.members[0].top.axis();
        let is_shared = vertical != 1 && self.members.iter().all(|it| it.top.axis() == vertical);
        self.axes = [[0, 1, 2], [1, 0, 2], [2, 0, 1]][if is_shared { vertical } else { 1 }];
        let has_room = if self.members.iter().any(|member| member.has_outline) {
            let mut box_pairs = std::mem::take(&mut self.box_pairs);
            let is_box = |&index: &u32| !self.members[index as usize].has_outline;
            box_pairs.clear();
            // Where a crowd is mostly of other shapes, its rows would be short, and relaxing would undo them.
            let boxes = self.members.iter().filter(|member| !member.has_outline).count();
            if boxes > if pairs.len() > MOST_IN_HANDFUL { self.members.len() / 2 } else { 0 } {
                box_pairs.extend(pairs.iter().filter(|pair| pair.iter().all(is_box)));
            }
            if !box_pairs.is_empty() {
                self.separate_boxes(all, places, &box_pairs, scene);
            }
            self.box_pairs = box_pairs;
            let has_room = self.relax.run(&mut self.members, pairs, self.leash, scene);
            if pairs.len() <= MOST_IN_HANDFUL {
                settle::run(&mut self.members, pairs, scene);
            }
            // A push that the leash has cut short may be one that a wall would have stopped.
            let is_leashed =
                |it: &Member| it.previous.distance(it.placed.position) * PASSED_ON > self.leash;
            has_room && !self.members.iter().any(is_leashed)
        } else {
            self.separate_boxes(all, places, pairs, scene)
        };
        if !has_room && pairs.len() <= MOST_IN_HANDFUL {
            // With no move to take back, a retreat would only undo a part of the relief.
            let is_driven = self.members.iter().any(|it| {
                it.previous != scene.intended(it.slot) || scene.carried(it.slot) != Vec3::ZERO
            });
            if is_driven {
                self.retreat.run(&mut self.members, pairs, scene);
            }
            self.escape(pairs, is_driven, scene);
        }
        let ends = places.iter().zip(&self.members);
        self.ends.extend(ends.map(|(&place, it)| (place, it.placed.position, it.has_stepped_up)));
    }

    /// A jam that nothing drives takes its ways out only if they add no overlap. Relaxing could otherwise undo them for ever.
    fn escape(&mut self, pairs: &[[u32; 2]], is_driven: bool, scene: &dyn Scene) {
        let mut others = self.members.clone();
        if !escape::run(&mut others, pairs, scene) {
            return;
        }
        let before = if is_driven { f64::INFINITY } else { self.overlap_of(pairs, scene) };
        std::mem::swap(&mut self.members, &mut others);
        if !is_driven && self.overlap_of(pairs, scene) > before / SAME_OVERLAP {
            self.members = others;
        }
    }

    /// The overlap by the measure of the solver that the island has.
    fn overlap_of(&mut self, pairs: &[[u32; 2]], scene: &dyn Scene) -> f64 {
        if self.members.iter().all(|member| !member.has_outline) {
            self.list_pairs(pairs, scene);
            return self.overlap();
        }
        let depth = |pair: &[u32; 2]| {
            let [a, b] = pair.map(|index| &self.members[index as usize]);
            b.with_pair(a, scene, |it| it.penetration().depth.max(0.0))
        };
        pairs.iter().map(depth).map(|depth| depth * depth).sum()
    }

    /// Returns whether there was room.
    fn separate_boxes(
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

    /// A member's `end` is left holding where the island found it.
    fn place_members(&mut self, all: &[Member], places: &[u32], scene: &dyn Scene) {
        map_into(scene.threads(), places, &mut self.members, |&place| {
            let member = &all[place as usize];
            Member { end: member.placed.position, has_stepped_up: false, ..*member }
        });
    }

    fn list_pairs(&mut self, pairs: &[[u32; 2]], scene: &dyn Scene) {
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
        map_into(scene.threads(), &self.members, &mut self.extents, Extent::of);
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
    fn overlap(&self) -> f64 {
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

/// A push moves nothing more than a few times as far as its cause moved. So an overlap that has built up in a jam is eased
/// out over some steps, and nothing leaps. Later rounds only pass pushes on.
fn leash(members: &[Member], scene: &dyn Scene) -> f32 {
    let is_first_round = scene.is_first_round();
    let (mut went, mut asked, mut margin) = (0.0f32, 0.0f32, 0.0f32);
    for member in members {
        if member.is_placed {
            return f32::INFINITY;
        }
        // A crushed body that eases out of its pusher does so faster than anything pushes it.
        if member.held_axes == 0 {
            // A row holds a body to the leash along one axis. Counting its climb too would lengthen the leash in each round.
            let way = member.placed.position - member.previous;
            let is_by_axis = !is_first_round && member.steps_up && !member.has_outline;
            went =
                went.max(if is_by_axis { (way * way).max_element() } else { way.length_squared() });
        }
        let intended = if is_first_round { member.intended } else { scene.intended(member.slot) };
        asked = asked.max(member.previous.distance_squared(intended));
        margin = margin.max(member.margin);
    }
    let drive = match is_first_round {
        // What a kinematic solid has pushed, it may have squeezed out already.
        true => FURTHEST_SQUEEZE as f32 * asked.sqrt().max(went.sqrt() / 2.0),
        false => {
            (PASSED_ON * went.sqrt()).min(FURTHEST_SQUEEZE as f32 * asked.sqrt()).max(went.sqrt())
        }
    };
    drive.max(EASE * margin)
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
