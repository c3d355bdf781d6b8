//! Frees two bodies that are stuck in each other.
//!
//! The solvers separate a pair by its shortest way. That may have no room, as under a press, or lead from one part of a
//! hitbox into the next. Such a pair slides apart along the axis that has room and is shortest, a little in each step.

use glam::Vec3;

use super::{
    EASE, Scene,
    member::{Member, first_of, parts_of, put_hitbox},
};
use crate::{
    Side,
    bounds::ordered,
    mover::{FURTHEST_SQUEEZE, Mover},
};

/// No way out is looked for between two hitboxes with more pairs of parts than this.
const MOST_PART_PAIRS: usize = 256;

/// The stuck pair and those that it pushes out of its way are no more than this many.
const LONGEST_CHAIN: usize = 4;

/// Which of two hitboxes gives way, and how.
struct Escape {
    pair: [u32; 2],
    first: u32,
    side: Side,
    /// How far it goes in this step, and how far the two have to go in all.
    eased: f32,
    distance: f32,
}

/// Returns the members once one of each two hitboxes that are stuck has moved, if any has a way out.
///
/// The shortest ways go first, and a hitbox takes only one. So it keeps to that way in the next step, and gets out.
pub(super) fn run(
    members: &[Member],
    pairs: &[[u32; 2]],
    scene: &dyn Scene,
) -> Option<Vec<Member>> {
    let stuck = pairs.iter().filter(|pair| are_stuck(pair.map(|it| &members[it as usize]), scene));
    let order = |first: u32| members[first as usize].order_upwards();
    let mut stuck = Vec::from_iter(stuck.map(|pair| {
        let [a, b] = pair.map(|index| first_of(members, index));
        if order(a) > order(b) { [a, b] } else { [b, a] }
    }));
    stuck.sort_by_key(|pair| pair.map(order));
    stuck.dedup();
    if stuck.is_empty() {
        return None;
    }
    let mut all = with_bystanders(members, &stuck, scene);
    let mut escapes = Vec::from_iter(stuck.into_iter().filter_map(|it| find(&all, it, scene)));
    escapes.sort_by_key(|it| ordered(it.distance));
    let mut busy = Vec::new();
    for &Escape { pair, first, side, eased, .. } in &escapes {
        if !pair.iter().any(|it| busy.contains(it)) {
            busy.extend(pair);
            // It may have gone this step's way in an earlier round. A push of no length would snap it back to its floor.
            if eased > members[first as usize].placed.slack()[side.axis()] {
                push(&mut all, first, &pair, side, eased, scene);
            }
        }
    }
    all.truncate(members.len());
    (!escapes.is_empty()).then_some(all)
}

/// The members, and after them the other bodies that could be in the way of some stuck pairs. A way out leads beyond the island,
/// and would seem free until the pair came near what is there.
fn with_bystanders(members: &[Member], stuck: &[[u32; 2]], scene: &dyn Scene) -> Vec<Member> {
    let mut all = members.to_vec();
    for pair in stuck {
        let boxes = pair.iter().flat_map(|&first| parts(members, first)).map(Member::bounds);
        let both = boxes.reduce(|a, b| a.union(&b)).expect("a hitbox has a part");
        let size = if both.is_rectangle() { both.size().with_z(0.0) } else { both.size() };
        for &first in pair {
            let mut found = scene.neighbours(members[first as usize].slot, both.grown(size));
            found.retain(|it| all.iter().all(|known| known.slot != it.slot));
            all.extend(found);
        }
    }
    all
}

/// Slides a hitbox some way, and with it those that it comes into. The ones in the `chain` stay.
fn push(
    members: &mut [Member],
    first: u32,
    chain: &[u32],
    side: Side,
    distance: f32,
    scene: &dyn Scene,
) {
    let end = slid(&members[first as usize], side, distance, scene);
    for other in met_at(members, first, end, chain, scene) {
        if chain.len() < LONGEST_CHAIN {
            push(members, other, &[chain, &[other]].concat(), side, distance, scene);
        }
    }
    put_hitbox(members, first, end);
}

/// Whether two are stuck, and were so after the last step.
fn are_stuck([a, b]: [&Member; 2], scene: &dyn Scene) -> bool {
    !a.is_placed
        && !b.is_placed
        && !a.separates_sideways(b)
        && a.is_stuck_in(b, scene)
        && a.at(a.previous).is_stuck_in(&b.at(b.previous), scene)
}

/// The shortest way apart that has room.
fn find(members: &[Member], firsts: [u32; 2], scene: &dyn Scene) -> Option<Escape> {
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
        let rooms = both.map(|(first, side)| room(members, first, &firsts, side, distance, scene));
        let (first, side) = both[usize::from(rooms[1] > rooms[0])];
        let member = &members[first as usize];
        // It goes on from where the last step left it, which the solvers may have undone.
        let undone = (member.previous - member.placed.position).dot(side.normal());
        let eased = (undone + EASE * member.margin).min(distance).max(0.0);
        (rooms[0] + rooms[1] >= distance - member.placed.slack()[side.axis()]).then_some(Escape {
            pair: firsts,
            first,
            side,
            eased,
            distance,
        })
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

/// Where a hitbox ends that is pushed some way towards a side, and slides along the immovable solids.
fn slid(first: &Member, side: Side, distance: f32, scene: &dyn Scene) -> Vec3 {
    let mut end = first.placed.position;
    if first.weight < f32::INFINITY && first.held_axes == 0 {
        let course = first.course_to(end + side.normal() * distance, scene);
        scene.with_obstacles(first.slot, &mut |obstacles| {
            end = Mover::default().move_body(&course, obstacles, &mut ()).end;
        });
    }
    end
}

/// How much of a distance a hitbox can go. It has none unless each member that it would end in has as much. Those in the
/// `chain` do not count: they are the stuck pair, and the ones that it has pushed so far.
fn room(
    members: &[Member],
    first: u32,
    chain: &[u32],
    side: Side,
    distance: f32,
    scene: &dyn Scene,
) -> f32 {
    let member = &members[first as usize];
    let progress = |end: Vec3| (end - member.placed.position).dot(side.normal());
    // A slide along a slanted face loses a part of the way, which later steps make up for.
    let short = slid(member, side, distance, scene);
    let rest = FURTHEST_SQUEEZE as f32 * (distance - progress(short));
    let end = if rest > 0.0 { slid(&member.at(short), side, rest, scene) } else { short };
    let went = progress(end).min(distance);
    let gives_way = |other: u32| {
        let (chain, slack) = ([chain, &[other]].concat(), member.placed.slack()[side.axis()]);
        chain.len() <= LONGEST_CHAIN
            && room(members, other, &chain, side, went, scene) >= went - slack
    };
    if met_at(members, first, end, chain, scene).into_iter().all(gives_way) { went } else { 0.0 }
}

/// The hitboxes outside a `chain` that one would be in at a position, each by its first part.
fn met_at(
    members: &[Member],
    first: u32,
    position: Vec3,
    chain: &[u32],
    scene: &dyn Scene,
) -> Vec<u32> {
    let is_met = |&index: &u32| {
        let other = &members[index as usize];
        parts(members, first).iter().map(|part| part.at(position)).any(|part| {
            part.bounds().overlaps(&other.bounds())
                && other.with_pair(&part, scene, |it| it.is_in())
        })
    };
    let others = (0..members.len() as u32).filter(|&it| !chain.contains(&first_of(members, it)));
    let mut met = Vec::from_iter(others.filter(is_met).map(|it| first_of(members, it)));
    met.sort_by_key(|&it| members[it as usize].order_upwards());
    met.dedup();
    met
}

fn parts(members: &[Member], first: u32) -> &[Member] {
    let places = parts_of(members, first);
    &members[places.start as usize..places.end as usize]
}
