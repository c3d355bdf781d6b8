//! Parts dynamic solids from each other, one axis at a time, with no iteration.
//!
//! On one axis, the bodies that must stay in order form a graph without cycles. One pass up the
//! axis finds where each would be if everything gave way upwards, and one pass down the reverse.
//! Halfway between the two, all are apart and each pair has shared its push equally. Walls then
//! limit that, through any number of bodies, so a backed row settles at once. It takes
//! O(n log n) in the bodies that are pushed, and makes no new overlap.

mod compound_separation;

use std::{cmp::Reverse, collections::BinaryHeap};

use bevy::prelude::*;

use super::{moves::Moved, pairs::Pairs};
use crate::{
    Side,
    geometry::{ordered, placed::Placed, rank},
    rules,
    state::pressed::Pressed,
    store::{Slot, Store},
};

const NOT_A_MEMBER: u32 = u32::MAX;

/// Compounds can hook into each other in a ring that no push resolves. A member is taken up this
/// often at most, and the links among compounds are gone through this many times.
const MOST_ROUNDS: u8 = 8;

/// A body's place in the order along the axis. The slot parts only boxes that coincide exactly.
type Key = (i32, i32, [i32; 6], Slot);

/// A body that may move on the current axis. Pairs of coordinates are for up the axis, then down.
struct Member {
    key: Key,
    /// Its coordinate before it is parted.
    here: f32,
    rounds: u8,
    /// Whether it overlaps another, as opposed to standing in the way of one that does.
    overlaps: bool,
    /// Where it would be if everything gave way in that direction.
    pushed: [f32; 2],
    /// How far of that the immovable solids let it go.
    room: [f32; 2],
    /// How far it can go with the bodies ahead of it in the way too.
    limit: [f32; 2],
    end: f32,
}

/// One part of a member.
#[derive(Clone, Copy)]
struct Linked {
    member: usize,
    slot: Slot,
    center: i32,
}

#[derive(Default)]
pub(super) struct Crowd {
    /// The overlapping pairs, each with the axis that it parts along.
    pairs: Vec<(usize, [Slot; 2])>,
    members: Vec<Member>,
    /// Each slot's position in `members`.
    positions: Vec<u32>,
    /// Pairs of parts that must stay apart, the lower first.
    links: Vec<[Linked; 2]>,
    has_compounds: bool,
    waiting: BinaryHeap<Reverse<([i32; 9], usize)>>,
}

/// The axis is judged where the game put the two. A crate that the floor has just lifted into the
/// one above it then passes the push on upwards, however deep that overlap is.
fn parting_axis(store: &Store, slots: [Slot; 2]) -> usize {
    let [a, b] = slots.map(|slot| store.body(slot));
    if a.is_whole() && b.is_whole() || rules::part_sideways(a, b) {
        return rules::way_out(
            &[a.intended_bounds(), b.intended_bounds()],
            rules::part_sideways(a, b),
        )
        .axis();
    }
    let sides = Side::usable(a.placed().is_rectangle() || b.placed().is_rectangle());
    let firsts = slots.map(|slot| store.body(slot).first().slot);
    let is_new = !a.intended_bounds().overlaps(&b.intended_bounds());
    compound_separation::way_out(
        store,
        firsts,
        sides,
        if is_new { |body| body.placed().position } else { |body| body.intended() },
    )
    .0
    .axis()
}

/// Whether the part `own` has to keep behind the part `other`, which is in line with it.
fn is_behind(store: &Store, own: Slot, other: Slot, towards: Side) -> bool {
    let (a, b, axis) = (store.body(own), store.body(other), towards.axis());
    let is_clear = |shape: Placed| shape.is_clear_of(&b.bounds(), towards.opposite());
    if rules::part_sideways(a, b) && axis != 0 {
        return false;
    }
    if a.is_whole() && b.is_whole() {
        return (key(store, own, axis) < key(store, other, axis)) == towards.is_positive()
            && (is_clear(a.placed()) || parting_axis(store, [own, other]) == axis);
    }
    if parting_axis(store, [own, other]) != axis {
        return is_clear(a.placed());
    }
    // Both must come to the same answer, so a tie goes by their order.
    let firsts = [own, other].map(|slot| store.body(slot).first().slot);
    let is_lower = key(store, firsts[0], axis) < key(store, firsts[1], axis);
    let sides = if is_lower == towards.is_positive() {
        [towards.opposite(), towards]
    } else {
        [towards, towards.opposite()]
    };
    is_clear(
        a.placed()
            .at(compound_separation::way_out(store, firsts, &sides, |body| body.placed().position)
                .1),
    )
}

fn key(store: &Store, slot: Slot, axis: usize) -> Key {
    let body = store.body(slot);
    (
        ordered(body.placed().center()[axis]),
        ordered(body.previous_bounds().center()[axis]),
        rank(&body.bounds()),
        slot,
    )
}

impl Crowd {
    pub(super) fn run(
        &mut self,
        store: &mut Store,
        pairs: &Pairs,
        moved: &Moved,
        pressed: &Pressed,
    ) {
        self.pairs.clear();
        let (dynamic, changed) = (&store.kinds().dynamic, &store.dirty().changed);
        if dynamic.len() < 2 {
            return;
        }
        for &slots in &pairs.all {
            let [a, b] = slots.map(|slot| store.body(slot));
            if changed.contains_either(slots)
                && slots.iter().all(|&slot| dynamic.contains(slot))
                && a.bounds().overlaps(&b.bounds())
                && rules::can_block(a, b)
            {
                self.pairs.push((parting_axis(store, slots), slots));
            }
        }
        for up in [Side::Above, Side::Right, Side::Back] {
            for index in 0..self.pairs.len() {
                let (axis, slots) = self.pairs[index];
                if axis == up.axis()
                    && store.body(slots[0]).bounds().overlaps(&store.body(slots[1]).bounds())
                {
                    for slot in slots {
                        let member = self.join(store, slot, axis).member;
                        self.members[member].overlaps = true;
                    }
                }
            }
            self.give_way(store, moved, pressed, up);
            self.give_way(store, moved, pressed, up.opposite());
            self.settle(store, up);
            for member in self.members.drain(..) {
                let slot = member.key.3;
                self.positions[slot as usize] = NOT_A_MEMBER;
                let placed = store.body(slot).placed();
                if member.end != placed.position[up.axis()] {
                    store.push_hitbox(slot, placed.with(up.axis(), member.end).position);
                }
            }
            store.flush();
            self.links.clear();
            self.has_compounds = false;
        }
    }

    /// Makes the body that a part belongs to a member.
    fn join(&mut self, store: &Store, slot: Slot, axis: usize) -> Linked {
        let first = store.body(slot).first().slot;
        self.positions.resize(store.slot_count(), NOT_A_MEMBER);
        if self.positions[first as usize] == NOT_A_MEMBER {
            self.positions[first as usize] = self.members.len() as u32;
            self.has_compounds |= !store.body(first).is_whole();
            let (key, here) = (key(store, first, axis), store.body(first).placed().position[axis]);
            let [pushed, room, limit] = [[here; 2]; 3];
            self.members.push(Member {
                key,
                here,
                rounds: 0,
                overlaps: false,
                pushed,
                room,
                limit,
                end: here,
            });
        }
        Linked {
            member: self.positions[first as usize] as usize,
            slot,
            center: ordered(store.body(slot).placed().center()[axis]),
        }
    }

    fn enqueue(&mut self, member: usize, towards: Side) {
        let (center, before, [a, b, c, d, e, f], slot) = self.members[member].key;
        let key = [center, before, a, b, c, d, e, f, slot as i32];
        self.waiting.push(Reverse((
            if towards.is_positive() { key } else { key.map(|part| !part) },
            member,
        )));
    }

    /// Lets each body push those ahead of it all the way, and finds the links and the room.
    fn give_way(&mut self, store: &Store, moved: &Moved, pressed: &Pressed, towards: Side) {
        let (axis, way) = (towards.axis(), usize::from(!towards.is_positive()));
        for member in 0..self.members.len() {
            self.members[member].rounds = 0;
            if self.members[member].overlaps {
                self.enqueue(member, towards);
            }
        }
        // Two that are pushed towards each other can meet where neither is now.
        let moves = self.members.iter().map(|member| (member.room[1 - way] - member.end).abs());
        let oncoming = moves.fold(0.0, f32::max);
        while let Some(next) = self.waiting.pop() {
            while self.waiting.peek() == Some(&next) {
                self.waiting.pop();
            }
            let member = next.0.1;
            let Member { key: (.., first), here, pushed, rounds, .. } = self.members[member];
            if rounds == MOST_ROUNDS {
                continue;
            }
            let is_held = pressed.is_held(store.body(first).entity(), axis);
            let room = if is_held || pushed[way] == here {
                here
            } else {
                moved
                    .immovables
                    .obstacles_of(store.body(first))
                    .advance(store.body(first).placed().position, towards, pushed[way])
                    .0
            };
            (self.members[member].room[way], self.members[member].rounds) = (room, rounds + 1);

            for part in store.body(first).parts().map(|it| it.slot) {
                let (body, own) = (store.body(part), self.join(store, part, axis));
                let region = body
                    .bounds()
                    .union(&body.placed().with(axis, room + towards.sign() * oncoming).bounds());
                for slot in store.dynamic_tree().query(region).on_layers(rules::layers_met_by(body))
                {
                    let other = store.body(slot);
                    let is_ahead = other.is_dynamic()
                        && body.placed().is_in_line_with(&other.bounds(), axis)
                        && rules::can_block(body, other)
                        && !store.piles.drops_pair(body, other)
                        && is_behind(store, part, slot, towards);
                    if is_ahead {
                        let ahead = self.join(store, slot, axis);
                        self.links.push(if towards.is_positive() {
                            [own, ahead]
                        } else {
                            [ahead, own]
                        });
                        let flush = flush(store, ahead, towards, own, pushed[way]);
                        if towards.is_beyond(flush, self.members[ahead.member].pushed[way]) {
                            self.members[ahead.member].pushed[way] = flush;
                            self.enqueue(ahead.member, towards);
                        }
                    }
                }
            }
        }
    }

    /// Chooses each member's end.
    fn settle(&mut self, store: &Store, up: Side) {
        let (Self { links, members, has_compounds, .. }, down) = (self, up.opposite());
        links.sort_unstable_by(|[a, _], [b, _]| {
            a.center.cmp(&b.center).then_with(|| members[a.member].key.cmp(&members[b.member].key))
        });
        let rounds = if *has_compounds { MOST_ROUNDS } else { 1 };
        let upwards = || (0..rounds).flat_map(|_| links.iter().copied());

        for member in &mut *members {
            member.limit = member.room;
        }
        for [low, high] in upwards().rev() {
            let flush = flush(store, low, down, high, members[high.member].limit[0]);
            members[low.member].limit[0] = members[low.member].limit[0].min(flush);
        }
        for [low, high] in upwards() {
            let flush = flush(store, high, up, low, members[low.member].limit[1]);
            members[high.member].limit[1] = members[high.member].limit[1].max(flush);
        }

        let halfway = |[a, b]: [f32; 2]| a.midpoint(b);
        let within = |value: f32, [highest, lowest]: [f32; 2]| value.min(highest).max(lowest);
        for member in &mut *members {
            // A row that is too long for its walls stays overlapped, and out of the walls.
            if member.limit[0] < member.limit[1] {
                member.limit = [within(halfway(member.limit), member.room); 2];
            }
            member.end = within(
                if member.overlaps { halfway(member.pushed) } else { member.end },
                member.limit,
            );
        }

        // Those that only stood in the way move no further than they must.
        for [low, high] in upwards() {
            let Member { here, pushed, limit, overlaps, end, .. } = members[low.member];
            if overlaps || within(halfway(pushed), limit) >= here {
                let (flush, high) = (flush(store, high, up, low, end), &mut members[high.member]);
                high.end = within(high.end.max(flush), high.limit);
            }
        }
        for [low, high] in upwards().rev() {
            let flush = flush(store, low, down, high, members[high.member].end);
            let low = &mut members[low.member];
            low.end = within(low.end.min(flush), low.limit);
        }
    }
}

/// The coordinate at which `part` is flush on one side of `other`, were that at `other_at`.
#[inline]
fn flush(store: &Store, part: Linked, side: Side, other: Linked, other_at: f32) -> f32 {
    store
        .body(part.slot)
        .placed()
        .flush(&store.body(other.slot).placed().with(side.axis(), other_at).bounds(), side)
}
