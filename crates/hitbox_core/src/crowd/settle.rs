//! Lets a falling body come down again as far as the sweeps have lifted it in vain.
//!
//! A sweep only ever pushes. If what has lifted a body is then pushed back itself, the body would hang a little above its ground.

use super::{
    Scene,
    member::{Member, first_of, put_hitbox},
};
use crate::{mover::lower, side::Sides, up::Up};

/// A member's `end` holds where the island found it. The lowest come down first.
pub(super) fn run(members: &mut [Member], pairs: &[[u32; 2]], scene: &dyn Scene) {
    let up_of = |it: &Member| &scene.settings(it.slot).up;
    let was_lifted = |it: &Member| {
        it.part == 0 && up_of(it).height(it.placed.position - it.end) > 0.0 && it.falls(scene)
    };
    let mut lifted =
        Vec::from_iter((0..members.len() as u32).filter(|&it| was_lifted(&members[it as usize])));
    lifted.sort_by_key(|&index| members[index as usize].order_upwards());
    for first in lifted {
        let own = pairs
            .iter()
            .flat_map(|&[a, b]| [[a, b], [b, a]])
            .filter(|pair| first_of(members, pair[0]) == first);
        let member = &members[first as usize];
        let (up, mut position) = (up_of(member), member.placed.position);
        let heights =
            own.map(|pair| lowest_over(pair.map(|index| &members[index as usize]), up, scene));
        let height = heights.fold(up.height(member.end), f64::max);
        if height < up.height(position) {
            scene.with_obstacles(member.slot, &mut |it| position = lower(position, height, up, it));
            put_hitbox(members, first, position);
        }
    }
}

/// How low a member can come before it is in another. If it is in that already, it stays.
fn lowest_over([member, other]: [&Member; 2], up: &Up, scene: &dyn Scene) -> f64 {
    let [here, lowest] = [member.placed.position, member.end].map(|it| up.height(it));
    other.with_pair(member, scene, |pair| {
        if pair.is_in() {
            here
        } else if up.is_axis() {
            let down = up.side().opposite();
            let stop = pair.stop(Sides::ALL, down, member.end[down.axis()]);
            stop.map_or(lowest, |(coordinate, _)| (up.side().sign() * coordinate).into())
        } else {
            let touch = pair.first_touch(up.vector() * (lowest - here));
            touch.map_or(lowest, |it| here + (lowest - here) * it.time)
        }
    })
}
