//! Lets a falling body come down again as far as the sweeps have lifted it in vain.
//!
//! A sweep only ever pushes. If what has lifted a body is then pushed back itself, the body would hang a little above its ground.

use super::{
    Scene,
    member::{Member, first_of, put_hitbox},
};
use crate::{Side, side::Sides};

/// A member's `end` holds where the island found it. The lowest come down first.
pub(super) fn run(members: &mut [Member], pairs: &[[u32; 2]], scene: &dyn Scene) {
    let was_lifted = |it: &Member| {
        it.part == 0 && it.intended.y < it.previous.y && it.placed.position.y > it.end.y
    };
    let mut lifted =
        Vec::from_iter((0..members.len() as u32).filter(|&it| was_lifted(&members[it as usize])));
    lifted.sort_by_key(|&index| members[index as usize].order(1));
    for first in lifted {
        let own = pairs
            .iter()
            .flat_map(|&[a, b]| [[a, b], [b, a]])
            .filter(|pair| first_of(members, pair[0]) == first);
        let member = &members[first as usize];
        let heights =
            own.map(|pair| lowest_over(pair.map(|index| &members[index as usize]), scene));
        let height = heights.fold(member.end.y, f32::max);
        if height < member.placed.position.y {
            let position = member.pushed(Side::Below, height, scene);
            put_hitbox(members, first, position);
        }
    }
}

/// How low a member can come before it is in another. If it is in that already, it stays.
fn lowest_over([member, other]: [&Member; 2], scene: &dyn Scene) -> f32 {
    other.with_pair(member, scene, |pair| match pair.is_in() {
        true => member.placed.position.y,
        false => pair
            .stop(Sides::ALL, Side::Below, member.end.y)
            .map_or(member.end.y, |(height, _)| height),
    })
}
