//! Frees two bodies that are stuck in each other.
//!
//! The solvers separate a pair by its shortest way. That may have no room, as under a press, or lead from one part of a
//! hitbox into the next. Such a pair slides apart along the axis that has room and is shortest, a little in each step.

use glam::Vec3;

use super::{
    EASE, Scene,
    member::{Member, first_of, parts_of},
};
use crate::{Side, bounds::ordered};

/// No way out is looked for between two hitboxes with more pairs of parts than this.
const MOST_PART_PAIRS: usize = 256;

/// Moves one of each two hitboxes that are stuck.
pub(super) fn run(members: &mut [Member], pairs: &[[u32; 2]], scene: &dyn Scene) {
    let stuck = pairs.iter().filter(|pair| are_stuck(pair.map(|it| &members[it as usize]), scene));
    let order = |first: u32| members[first as usize].order(1);
    let mut stuck = Vec::from_iter(stuck.map(|pair| {
        let [a, b] = pair.map(|index| first_of(members, index));
        if order(a) > order(b) { [a, b] } else { [b, a] }
    }));
    stuck.sort_by_key(|pair| pair.map(order));
    stuck.dedup();
    for firsts in stuck {
        if let Some((first, position)) = next_move(members, firsts, scene) {
            for part in parts_of(members, first) {
                let member = &mut members[part as usize];
                (member.placed.position, member.has_stepped_up) = (position, true);
            }
        }
    }
}

/// Whether two are stuck, and were so after the last step.
fn are_stuck([a, b]: [&Member; 2], scene: &dyn Scene) -> bool {
    !a.is_placed
        && !b.is_placed
        && !a.separates_sideways(b)
        && a.is_stuck_in(b, scene)
        && a.at(a.previous).is_stuck_in(&b.at(b.previous), scene)
}

/// Which of two hitboxes gives way, and where to.
fn next_move(members: &[Member], firsts: [u32; 2], scene: &dyn Scene) -> Option<(u32, Vec3)> {
    let [a, b] = firsts.map(|first| parts(members, first));
    if a.len() * b.len() > MOST_PART_PAIRS {
        return None;
    }
    let mut ways = Vec::from_iter(
        a[0].sides().iter().map(|&side| (side, distance_to_clear(a, b, side, scene))),
    );
    ways.sort_by_key(|&(_, distance)| ordered(distance));
    ways.into_iter().find_map(|(side, distance)| {
        let both = [(firsts[0], side), (firsts[1], side.opposite())];
        let rooms = both.map(|(first, side)| room(members, first, firsts, side, distance, scene));
        let (first, side) = both[usize::from(rooms[1] > rooms[0])];
        let (member, axis) = (&members[first as usize], side.axis());
        // It goes on from where the last step left it, which the solvers may have undone.
        let eased = member.previous[axis] + side.sign() * EASE * member.margin;
        let clear = member.placed.position[axis] + side.sign() * distance;
        let target =
            side.furthest(member.placed.position[axis], side.opposite().furthest(eased, clear));
        (rooms[0] + rooms[1] >= distance - member.placed.slack()[axis])
            .then(|| (first, member.pushed(side, target, scene)))
    })
}

/// How far one hitbox must go towards a side to be past all of another.
fn distance_to_clear(own: &[Member], other: &[Member], side: Side, scene: &dyn Scene) -> f32 {
    let distance = |(a, b): (&Member, &Member)| {
        let (position, exit) = (a.placed.position, b.with_pair(a, scene, |pair| pair.exit(side))?);
        Some(side.sign() * (exit.flush(position.into(), side) - position[side.axis()]))
    };
    own.iter()
        .flat_map(|a| other.iter().map(move |b| (a, b)))
        .filter_map(distance)
        .fold(0.0, f32::max)
}

/// How much of a distance a hitbox can go. It has no room if it would end in a third member.
fn room(
    members: &[Member],
    first: u32,
    pair: [u32; 2],
    side: Side,
    distance: f32,
    scene: &dyn Scene,
) -> f32 {
    let (member, axis) = (&members[first as usize], side.axis());
    if member.weight == f32::INFINITY || member.held_axes != 0 {
        return 0.0;
    }
    let here = member.placed.position[axis];
    let end = member.pushed(side, here + side.sign() * distance, scene);
    let mut others =
        members.iter().zip(0..).filter(|&(_, index)| !pair.contains(&first_of(members, index)));
    let is_blocked = others.any(|(other, _)| {
        let mut own = parts(members, first).iter().map(|part| part.at(end));
        own.any(|part| {
            part.bounds().overlaps(&other.bounds())
                && other.with_pair(&part, scene, |it| it.is_in())
        })
    });
    if is_blocked { 0.0 } else { side.sign() * (end[axis] - here) }
}

fn parts(members: &[Member], first: u32) -> &[Member] {
    let places = parts_of(members, first);
    &members[places.start as usize..places.end as usize]
}
