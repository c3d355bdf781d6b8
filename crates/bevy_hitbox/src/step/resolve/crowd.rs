//! Parts dynamic solids from each other, one axis at a time, with no iteration.
//!
//! On one axis, the bodies that must stay in order form a graph without cycles. One pass up the
//! axis finds where each would be if everything gave way upwards, and one pass down the reverse.
//! Halfway between the two, all are apart and each pair has shared its push equally. Walls then
//! limit that, through any number of bodies, so a backed row settles at once. It takes
//! O(n log n) in the bodies that are pushed, and makes no new overlap.

use std::{cmp::Reverse, collections::BinaryHeap};

use bevy::prelude::*;

use super::{Pressed, obstacles::Obstacles};
use crate::{
    Side,
    bodies::Bodies,
    body::{Body, Slot},
    geometry::{nearest_side, ordered, placed::Placed, rank},
    step::{Step, narrow_phase::Meeting},
};

const NOT_A_MEMBER: u32 = u32::MAX;

/// A body's place in the order along the axis. The slot parts only boxes that coincide exactly.
type Key = (i32, i32, [i32; 6], Slot);

/// A body that may move on the current axis. Pairs of coordinates are for up the axis, then down.
struct Member {
    key: Key,
    shape: Placed,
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

#[derive(Default)]
pub(super) struct Crowd {
    /// The overlapping pairs, each with the axis that it parts along.
    pairs: Vec<(usize, [Slot; 2])>,
    members: Vec<Member>,
    /// Each slot's position in `members`.
    positions: Vec<u32>,
    /// Pairs of members that must stay apart, the lower first.
    links: Vec<[usize; 2]>,
    waiting: BinaryHeap<Reverse<([i32; 9], usize)>>,
}

/// The axis is judged where the game put the two. A crate that the floor has just lifted into the
/// one above it then passes the push on upwards, however deep that overlap is.
fn parting_axis(a: &Body, b: &Body) -> usize {
    nearest_side(&a.intended_bounds(), &b.intended_bounds()).axis()
}

fn key(bodies: &Bodies, slot: Slot, axis: usize) -> Key {
    let body = &bodies[slot];
    (
        ordered(body.shape.center()[axis]),
        ordered(body.previous_bounds().center()[axis]),
        rank(&body.bounds()),
        slot,
    )
}

impl Crowd {
    pub(super) fn gather(&mut self, bodies: &Bodies, meetings: impl Iterator<Item = Meeting>) {
        self.pairs.clear();
        for Meeting { slots, blocks } in meetings {
            let [a, b] = slots.map(|slot| &bodies[slot]);
            if blocks && a.is_dynamic() && b.is_dynamic() && a.bounds().overlaps(&b.bounds()) {
                self.pairs.push((parting_axis(a, b), slots));
            }
        }
    }

    pub(super) fn part(&mut self, bodies: &mut Bodies, pressed: &Pressed, step: &mut Step) {
        for up in [Side::Above, Side::Right, Side::Back] {
            for index in 0..self.pairs.len() {
                let (axis, slots) = self.pairs[index];
                if axis == up.axis()
                    && bodies[slots[0]].bounds().overlaps(&bodies[slots[1]].bounds())
                {
                    for slot in slots {
                        let member = self.join(bodies, slot, axis);
                        self.members[member].overlaps = true;
                    }
                }
            }
            self.give_way(bodies, pressed, up);
            self.give_way(bodies, pressed, up.opposite());
            self.settle(up);
            for member in self.members.drain(..) {
                let slot = member.key.3;
                self.positions[slot as usize] = NOT_A_MEMBER;
                step.displace(bodies, slot, member.shape.with(up.axis(), member.end).position);
            }
            self.links.clear();
        }
    }

    fn join(&mut self, bodies: &Bodies, slot: Slot, axis: usize) -> usize {
        self.positions.resize(self.positions.len().max(slot as usize + 1), NOT_A_MEMBER);
        if self.positions[slot as usize] == NOT_A_MEMBER {
            self.positions[slot as usize] = self.members.len() as u32;
            let shape = bodies[slot].shape;
            let here = [shape.position[axis]; 2];
            let key = key(bodies, slot, axis);
            self.members.push(Member {
                key,
                shape,
                overlaps: false,
                pushed: here,
                room: here,
                limit: here,
                end: here[0],
            });
        }
        self.positions[slot as usize] as usize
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
    fn give_way(&mut self, bodies: &Bodies, pressed: &Pressed, towards: Side) {
        let (axis, way) = (towards.axis(), usize::from(!towards.is_positive()));
        for member in 0..self.members.len() {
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
            let Member { key: own_key, shape, pushed, .. } = self.members[member];
            let body = &bodies[own_key.3];
            let is_held = pressed.on(body.entity).iter().any(|(_, side)| side.axis() == axis);
            let room = if is_held || pushed[way] == shape.position[axis] {
                shape.position[axis]
            } else {
                Obstacles::of(bodies, body).advance(&shape, towards, pushed[way]).0
            };
            self.members[member].room[way] = room;

            let region =
                shape.bounds().union(&shape.with(axis, room + towards.sign() * oncoming).bounds());
            for slot in bodies.dynamic_tree.query(region) {
                let other = &bodies[slot];
                let is_ahead = other.is_dynamic()
                    && shape.is_in_line_with(&other.bounds(), axis)
                    && body.pairs_with(other)
                    && body.is_solid_to(other)
                    && (own_key < key(bodies, slot, axis)) == towards.is_positive()
                    && (shape.is_clear_of(&other.bounds(), towards.opposite())
                        || parting_axis(body, other) == axis);
                if is_ahead {
                    let ahead = self.join(bodies, slot, axis);
                    self.links.push(if towards.is_positive() {
                        [member, ahead]
                    } else {
                        [ahead, member]
                    });
                    let flush = self.flush(ahead, towards, member, pushed[way]);
                    if towards.is_beyond(flush, self.members[ahead].pushed[way]) {
                        self.members[ahead].pushed[way] = flush;
                        self.enqueue(ahead, towards);
                    }
                }
            }
        }
    }

    /// The coordinate at which `member` is flush on one side of `other`, were that at `other_at`.
    fn flush(&self, member: usize, side: Side, other: usize, other_at: f32) -> f32 {
        self.members[member]
            .shape
            .flush(&self.members[other].shape.with(side.axis(), other_at).bounds(), side)
    }

    /// Chooses each member's end.
    fn settle(&mut self, up: Side) {
        let (axis, down) = (up.axis(), up.opposite());
        let mut links = std::mem::take(&mut self.links);
        links.sort_unstable_by(|a, b| self.members[a[0]].key.cmp(&self.members[b[0]].key));

        for member in &mut self.members {
            member.limit = member.room;
        }
        for &[low, high] in links.iter().rev() {
            let flush = self.flush(low, down, high, self.members[high].limit[0]);
            self.members[low].limit[0] = self.members[low].limit[0].min(flush);
        }
        for &[low, high] in &links {
            let flush = self.flush(high, up, low, self.members[low].limit[1]);
            self.members[high].limit[1] = self.members[high].limit[1].max(flush);
        }

        let halfway = |[a, b]: [f32; 2]| a.midpoint(b);
        let within = |value: f32, [highest, lowest]: [f32; 2]| value.min(highest).max(lowest);
        for member in &mut self.members {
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
        for &[low, high] in &links {
            let Member { shape, pushed, limit, overlaps, end, .. } = self.members[low];
            if overlaps || within(halfway(pushed), limit) >= shape.position[axis] {
                let flush = self.flush(high, up, low, end);
                let high = &mut self.members[high];
                high.end = within(high.end.max(flush), high.limit);
            }
        }
        for &[low, high] in links.iter().rev() {
            let flush = self.flush(low, down, high, self.members[high].end);
            let low = &mut self.members[low];
            low.end = within(low.end.min(flush), low.limit);
        }
        self.links = links;
    }
}
