//! Separates the members of an island in which any is round or slanted.
//!
//! It sweeps the pairs forwards and backwards by place, and each shares its overlap by weight. A few bodies
//! soon have none left. Where there is no room, last sweeps take the rest from those that walked into it, so
//! that overlap cannot build up from step to step. Walls are learnt from the mover, which has the last word.

mod batch;
mod contact;
mod links;

use glam::{DVec3, Vec3A, Vec4, Vec4Swizzles};

use super::{
    LEAST_ROOM, Scene,
    member::{Member, first_of, put_hitbox},
};
use crate::{
    bounds::{greater, lesser, ordered, rank},
    buffers::bucket_sort_up_to,
    mover::{Barriers, Course, FURTHEST_SQUEEZE, Mover},
    pair::Penetration,
    threads::Threads,
};
use batch::Motion;
use contact::{Contact, Contacts, Footing, upright};
use links::{Links, Offer};

/// An island makes about this many visits to pairs between two looks at its walls, in this many sweeps.
const VISITS: usize = 8192;
const LEAST_SWEEPS: usize = 2;
const MOST_SWEEPS: usize = 256;

/// An island with fewer sweeps than this is a crowd, which they do not bring to rest in one step.
const ENOUGH_SWEEPS: usize = 64;

/// How often an island looks at its walls. Each look can show it a new one.
const MOST_PASSES: usize = 3;

/// A jam that nothing drives relaxes only if that leaves no more than this share of its overlap, squared.
const RELIEF: f64 = 0.999;

/// A hitbox, as the sweeps read it.
#[derive(Clone, Copy)]
struct Mass {
    position: DVec3,
    /// Where its own move began, and that move.
    start: Vec3A,
    own: Vec3A,
    inverse_mass: f32,
    /// The place of its walls, if it has met any.
    walls: Option<u32>,
}

/// What has held a hitbox back.
struct Walls {
    barriers: Barriers,
    /// How far its floor has lifted it. It comes down again if it is pushed back.
    raised: DVec3,
}

impl Walls {
    /// Notes that a push `by` a vector has taken the hitbox from one position to another.
    fn note(&mut self, [from, to]: [DVec3; 2], by: DVec3) {
        let lift =
            |up: DVec3| up * (up.dot(to - from + self.raised) - up.dot(by).max(0.0)).max(0.0);
        self.raised = self.barriers.lift().map_or(DVec3::ZERO, lift);
    }

    /// Where a push takes the hitbox. It is not squirted out of a wedge.
    fn push(&mut self, from: DVec3, by: DVec3) -> DVec3 {
        let is_near = |end: &DVec3| end.distance(from) <= FURTHEST_SQUEEZE * by.length();
        let Some(end) = self.barriers.clamp(from + by - self.raised).filter(is_near) else {
            return from;
        };
        self.note([from, end], by);
        end
    }
}

#[derive(Default)]
pub(super) struct Relax {
    unsorted: Vec<(u64, u32, u32)>,
    buckets: Vec<u32>,
    /// The first parts among the members, by place: a key, the member, and the key's bucket. The masses follow this list.
    order: Vec<(u64, u32, u32)>,
    masses: Vec<Mass>,
    /// For each member, the place of its hitbox in that list.
    places: Vec<u32>,
    contacts: Contacts,
    /// In a crowd, most pairs are these in place of contacts.
    links: Links,
    /// For each place, how far the links had moved it when its mass last heard of that.
    linked: Vec<Vec4>,
    /// The pairs that are no links.
    unlinked: Vec<[u32; 2]>,
    /// The places of those that the links can move, and that have contacts or walls too.
    shared: Vec<u32>,
    walls: Vec<Walls>,
    mover: Mover,
}

impl Relax {
    /// Moves the `members`, between which there are these `pairs`. Except in a crowd, none ends further than the `leash`
    /// from where it was after the last step. Returns whether there was room.
    pub(super) fn run(
        &mut self,
        members: &mut [Member],
        pairs: &[[u32; 2]],
        leash: f32,
        scene: &dyn Scene,
    ) -> bool {
        self.place(members);
        let sweeps = (VISITS / pairs.len()).clamp(LEAST_SWEEPS, MOST_SWEEPS);
        let is_crowd = sweeps < ENOUGH_SWEEPS;
        self.links.clear();
        let threads = scene.threads();
        let is_driven = self.masses.iter().any(|mass| mass.own != Vec3A::ZERO);
        if is_crowd {
            // A push is seldom longer than the moves that drive it. With no moves, it is as long as an overlap is deep.
            let push = if is_driven { leash / FURTHEST_SQUEEZE as f32 } else { f32::INFINITY };
            self.offer_to_links(members, push, scene);
            self.unlinked.clear();
            self.links.build(pairs, &self.places, &mut self.unlinked, threads);
        }
        let pairs = if is_crowd { &self.unlinked } else { pairs };
        self.contacts.build(members, pairs, &self.places, scene);
        let before = if is_driven { f64::INFINITY } else { self.overlap() };
        // A crowd has too few sweeps for a body to be worked far along a wedge.
        let [furthest, leash] = match is_crowd {
            true => [f64::MAX; 2],
            false => [FURTHEST_SQUEEZE * self.depths().sum::<f64>(), leash.min(f32::MAX).into()],
        };
        let mut has_room = true;
        for _ in 0..MOST_PASSES - usize::from(is_crowd) {
            self.find_shared();
            has_room = (0..sweeps).any(|sweep| {
                let backwards = sweep % 2 == 1;
                let has_pushed = self.links.sweep::<false>(backwards, threads);
                !(self.sweep(backwards, |_, _| [0.0; 2]) | has_pushed)
            });
            if !has_room {
                self.give_up_advances(
                    if is_crowd {
                        LEAST_SWEEPS + usize::from(self.links.are_vast())
                    } else {
                        sweeps
                    },
                    is_crowd,
                    threads,
                );
            }
            let linked = 0..self.linked.len() as u32;
            linked.for_each(|place| self.take_from_links(place));
            let is_held_back = self.meet_walls(members, [furthest, leash], scene);
            if is_held_back || !is_driven {
                (0..self.linked.len() as u32).for_each(|place| self.give_to_links(place));
            }
            if !is_held_back {
                break;
            }
        }
        if !is_driven && self.overlap() > RELIEF * before {
            return false;
        }
        for (&(_, first, _), mass) in self.order.iter().zip(&self.masses) {
            put_hitbox(members, first, mass.position.as_vec3());
        }
        has_room
    }

    fn place(&mut self, members: &[Member]) {
        let (mut least, mut most) = (Vec3A::MAX, Vec3A::MIN);
        let (mut has_parts, mut is_2d) = (false, true);
        for member in members {
            let position = Vec3A::from(member.placed.position);
            (least, most) = (least.min(position), most.max(position));
            has_parts |= member.part > 0;
            is_2d &= member.placed.is_rectangle();
        }
        self.links.is_2d = is_2d;
        // By the highest axis on which they differ. A key holds z and y, or y and x if they all have one z.
        let high = if least.z == most.z { 1 } else { 2 };
        let last = u16::try_from(members.len()).unwrap_or(u16::MAX);
        let (least, scale) = (least[high], f32::from(last) / (most[high] - least[high]));
        self.unsorted.clear();
        self.unsorted.extend(members.iter().zip(0..).map(move |(member, index)| {
            let position: &[f32; 3] = member.placed.position.as_ref();
            let both = [position[high], position[high - 1]];
            let [upper, lower] = both.map(|it| u64::from(ordered(it).cast_unsigned() ^ 1 << 31));
            (upper << 32 | lower, index, last.min(((both[0] - least) * scale) as u16).into())
        }));
        if has_parts {
            self.unsorted.retain(|&(_, index, _)| members[index as usize].part == 0);
        }
        let Self { unsorted, order, buckets, .. } = self;
        bucket_sort_up_to(unsorted, order, buckets, last.into(), |it| it.2, |it| it.0);
        let first_tie = self.order.array_windows().position(|[a, b]| a.0 == b.0);
        let rest = first_tie.map_or(&mut [][..], |first| &mut self.order[first..]);
        for ties in rest.chunk_by_mut(|a, b| a.0 == b.0).filter(|it| it.len() > 1) {
            ties.sort_unstable_by_key(|&(_, index, _)| {
                let member = &members[index as usize];
                let places =
                    (ordered(member.placed.position.x), member.previous.to_array().map(ordered));
                (places, rank(&member.bounds()), member.slot)
            });
        }
        self.walls.clear();
        self.linked.clear();
        self.masses.clear();
        self.masses.extend(self.order.iter().map(|it| Mass::of(&members[it.1 as usize])));
        self.places.resize(members.len(), 0);
        let places = &mut self.places[..];
        self.order.iter().zip(0..).for_each(|(it, place)| places[it.1 as usize] = place);
        if has_parts {
            for index in 0..members.len() as u32 {
                places[index as usize] = places[first_of(members, index) as usize];
            }
        }
    }

    /// The shorter the `push` that is expected, the fewer pairs need a link.
    fn offer_to_links(&mut self, members: &[Member], push: f32, scene: &dyn Scene) {
        let Self { order, masses, links, linked, .. } = self;
        let (order, masses) = (&order[..], &masses[..order.len()]);
        links.take_in(order.len(), scene.threads(), move |place| {
            let member = &members[order[place].1 as usize];
            let (footing, shape) = (Footing::of(member, scene), upright(member, scene));
            let Mass { start, own, inverse_mass, .. } = masses[place];
            Offer {
                shape,
                motion: Motion {
                    moved: (Vec3A::from(member.placed.position) - start).extend(0.0),
                    own: own.extend(0.0),
                },
                inverse_mass,
                margin: lesser(greater(push, LEAST_ROOM * member.margin), member.margin),
                footing,
            }
        });
        linked.extend(links.motions.iter().map(|motion| motion.moved));
    }

    fn find_shared(&mut self) {
        self.shared.clear();
        if !self.links.is_empty() {
            self.shared.extend(self.contacts.all().iter().flat_map(|contact| contact.ends));
            let has_walls = |&place: &u32| self.masses[place as usize].walls.is_some();
            self.shared.extend((0..self.masses.len() as u32).filter(has_walls));
            self.shared.sort_unstable();
            self.shared.dedup();
        }
    }

    /// Pushes a mass as far as the links have moved it.
    #[inline]
    fn take_from_links(&mut self, place: u32) {
        let (moved, place) = (self.links.motions[place as usize].moved, place as usize);
        let by = moved - std::mem::replace(&mut self.linked[place], moved);
        if by != Vec4::ZERO {
            self.masses[place].push(by.xyz().as_dvec3(), &mut self.walls);
        }
    }

    #[inline]
    fn give_to_links(&mut self, place: u32) {
        let place = place as usize;
        let Mass { position, start, .. } = self.masses[place];
        let moved = (position - start.as_dvec3()).as_vec3().extend(0.0);
        (self.links.motions[place].moved, self.linked[place]) = (moved, moved);
    }

    /// Separates each contact once, and returns whether any had to be. `first_call` says how far each of two must
    /// give way before the rest is shared.
    #[inline]
    fn sweep(
        &mut self,
        backwards: bool,
        first_call: impl Fn([&Mass; 2], Penetration) -> [f64; 2],
    ) -> bool {
        (0..self.shared.len()).for_each(|index| self.take_from_links(self.shared[index]));
        let Self { masses, contacts, walls, .. } = self;
        let mut any = false;
        let part = |contact: &Contact| {
            let [a, b] = contact.ends.map(|place| place as usize);
            let Some(way) = contacts.overlap(contact, masses[a].position - masses[b].position)
            else {
                return;
            };
            any = true;
            let called = first_call([&masses[a], &masses[b]], way);
            let inverse_mass = [a, b].map(|it| f64::from(masses[it].inverse_mass));
            let rest = (way.depth - called[0] - called[1])
                / (inverse_mass[0] + inverse_mass[1]).max(f64::MIN_POSITIVE);
            let rest = rest.min(f64::MAX);
            masses[a].push(way.normal * (called[0] + rest * inverse_mass[0]), walls);
            masses[b].push(way.normal * -(called[1] + rest * inverse_mass[1]), walls);
        };
        match backwards {
            false => contacts.all().iter().for_each(part),
            true => contacts.all().iter().rev().for_each(part),
        }
        (0..self.shared.len()).for_each(|index| self.give_to_links(self.shared[index]));
        any
    }

    /// Each of two first gives up its own advance on the other. In a crowd the heavier does not, or it
    /// could never wade through.
    fn give_up_advances(&mut self, sweeps: usize, is_crowd: bool, threads: Threads) {
        let advances = |pair: [&Mass; 2], Penetration { normal, depth }| {
            let advances = [(0, -normal), (1, normal)].map(|(index, towards)| {
                let (mass, other) = (pair[index], pair[1 - index]);
                if is_crowd && mass.inverse_mass < other.inverse_mass {
                    return 0.0;
                }
                (mass.position - mass.start.as_dvec3())
                    .dot(towards)
                    .min(mass.own.as_dvec3().dot(towards))
                    .max(0.0)
            });
            let share = depth / (advances[0] + advances[1]).max(depth);
            advances.map(|advance| advance * share)
        };
        for sweep in 0..sweeps {
            let has_pushed = self.links.sweep::<true>(sweep % 2 == 1, threads);
            if !(self.sweep(sweep % 2 == 1, advances) | has_pushed) {
                break;
            }
        }
    }

    /// Has the mover make each push, up to the `furthest` length and within the `leash`. Returns whether anything held one back.
    fn meet_walls(
        &mut self,
        members: &[Member],
        [furthest, leash]: [f64; 2],
        scene: &dyn Scene,
    ) -> bool {
        let mut any = false;
        for (&(_, first, _), mass) in self.order.iter().zip(&mut self.masses) {
            let member = &members[first as usize];
            let is_free = leash == f64::MAX && mass.walls.is_none();
            if is_free && member.is_in_the_open_at(mass.position.as_vec3()) {
                continue;
            }
            let (start, raised) = (
                member.placed.position,
                mass.walls.map_or(DVec3::ZERO, |it| self.walls[it as usize].raised),
            );
            let (aim, push) = (mass.position.as_vec3(), mass.position - raised - start.as_dvec3());
            let (mut goal, mut is_cut, mut leash) = (start.as_dvec3() + push, false, leash);
            if leash < f64::MAX {
                let (whole, previous) = (goal, member.previous.as_dvec3());
                leash = leash.max(previous.distance(start.into()));
                goal = start.as_dvec3() + push.clamp_length_max(furthest);
                if goal.distance(previous) > leash {
                    goal = previous + (goal - previous).clamp_length_max(leash);
                }
                is_cut = goal != whole;
            }
            let goal = goal.as_vec3();
            if aim == start || member.is_in_the_open_at(goal) {
                if aim != start && is_cut {
                    mass.position = goal.into();
                }
                continue;
            }
            let mut course = member.course_to(goal, scene);
            course.rises |= course.settings.up.height(member.intended - member.previous) > 0.0;
            let mut end = goal;
            scene.with_obstacles(member.slot, &mut |it| {
                end = self.mover.move_body(&course, it, &mut ()).end;
                // A slope adds to the way, which must not take a body off its leash.
                let [began, went, allowed] =
                    [start, end, goal].map(|it| it.distance(member.previous));
                if f64::from(went) > leash && went > began.max(allowed) {
                    let goal = start.lerp(goal, ((allowed - began) / (went - began)).max(0.0));
                    end = self.mover.move_body(&Course { goal, ..course }, it, &mut ()).end;
                }
            });
            if end != aim || end != goal {
                any |= (end - aim).abs().cmpgt(member.placed.slack()).any();
                mass.position = end.into();
                if !self.mover.barriers.is_empty() {
                    mass.walls = Some(self.walls.len() as u32);
                    let walls = self.walls.push_mut(Walls {
                        barriers: self.mover.barriers.clone(),
                        raised: DVec3::ZERO,
                    });
                    walls.note([start.into(), end.into()], (goal - start).into());
                }
            }
        }
        any
    }

    /// The sum of the squares of the depths.
    fn overlap(&self) -> f64 {
        self.depths().chain(self.links.depths()).map(|depth| depth * depth).sum()
    }

    fn depths(&self) -> impl Iterator<Item = f64> {
        self.contacts.all().iter().map(|contact| {
            let [a, b] = contact.ends.map(|place| self.masses[place as usize].position);
            self.contacts.overlap(contact, a - b).map_or(0.0, |way| way.depth)
        })
    }
}

impl Mass {
    #[inline(always)]
    fn of(member: &Member) -> Self {
        let ([start, end], is_held) =
            ([member.start, member.end].map(Vec3A::from), member.held_axes != 0);
        Self {
            position: member.placed.position.into(),
            start,
            own: if is_held { Vec3A::ZERO } else { end - start },
            inverse_mass: if is_held { 0.0 } else { lesser(member.weight.recip(), f32::MAX) },
            walls: None,
        }
    }

    #[inline(always)]
    fn push(&mut self, by: DVec3, walls: &mut [Walls]) {
        self.position = match self.walls {
            None => self.position + by,
            Some(index) => walls[index as usize].push(self.position, by),
        };
    }
}
