//! Says who pushed whom, for a trace.
//!
//! The solvers move a whole island at once, so this works from the result: a push along an axis is put down to the
//! neighbour that ends most squarely behind the body.

use bevy::prelude::*;
use hitbox_core::crowd::{Member, first_of};

use crate::{TraceAction, TraceEntry, store::Store};

/// Of two neighbours that are both flush, this favours the one that is more in line.
const OFF_LINE: f32 = 0.01;

#[derive(Default)]
pub(super) struct Pushers {
    /// For the first part of each member and each axis: the best neighbour so far, and how far it is from squarely behind.
    best: Vec<[Option<(u32, f32)>; 3]>,
}

impl Pushers {
    /// Adds an entry for each push of a round that has been solved.
    pub(super) fn note(
        &mut self,
        members: &[Member],
        pairs: &[[u32; 2]],
        store: &Store,
        entries: &mut Vec<(Entity, TraceEntry)>,
    ) {
        self.best.clear();
        self.best.resize(members.len(), [None; 3]);
        for &pair in pairs {
            self.consider(members, pair);
        }
        for (member, best) in members.iter().zip(&self.best).filter(|(it, _)| it.part == 0) {
            let (mut from, end) = (member.placed.position, member.end);
            let main =
                best[(end - from).abs().max_position()].or(best.iter().flatten().next().copied());
            // Only upright boxes push along the axes.
            let pushers = best.map(|it| it.filter(|_| !member.has_outline).or(main).map(|it| it.0));
            for pusher in pushers {
                let to = Vec3::select(BVec3::from(pushers.map(|it| it == pusher)), end, from);
                if to != from {
                    let other =
                        pusher.map(|index| store.body(members[index as usize].slot).entity());
                    let entry =
                        TraceEntry { other, ..TraceEntry::new(TraceAction::Push, from, to) };
                    entries.push((store.body(member.slot).entity(), entry));
                    from = to;
                }
            }
        }
    }

    fn consider(&mut self, members: &[Member], [a, b]: [u32; 2]) {
        let [own, other] = [a, b].map(|index| &members[index as usize]);
        let apart = (own.end + own.placed.offset()) - (other.end + other.placed.offset());
        // It is 1 or -1 on an axis on which the two are flush.
        let apart =
            apart / (own.placed.half() + other.placed.half()).max(Vec3::splat(f32::MIN_POSITIVE));
        for (index, by, apart) in [(a, b, apart), (b, a, -apart)] {
            let member = &members[index as usize];
            let push = member.end - member.placed.position;
            for axis in (0..3).filter(|&axis| push[axis] * apart[axis] > 0.0) {
                let mut across = apart.abs();
                let along = std::mem::take(&mut across[axis]);
                let across = across.max_element();
                let miss = (along - 1.0).abs() + (across - 1.0).max(0.0) + OFF_LINE * across;
                let best = &mut self.best[first_of(members, index) as usize][axis];
                if best.is_none_or(|best| miss < best.1) {
                    *best = Some((by, miss));
                }
            }
        }
    }
}
