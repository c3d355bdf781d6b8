//! Lets what stands on a dynamic `MovingPlatform` follow it when others have stopped or pushed it.

use bevy::prelude::*;
use hitbox_core::bounds::{ordered, rank};

use super::shove;
use crate::{
    Side,
    mover::step_up::push_along,
    rules,
    step::moves::{Moves, ground_of, part_of_carry},
    store::{Slot, SlotSet, Sparse, Store},
};

#[derive(Default)]
pub(super) struct Loads {
    /// Those that stand on a dynamic solid, the lowest first.
    riders: Vec<Slot>,
    /// How far each has been carried here.
    carried: Sparse<Vec3>,
    /// Where each was before that.
    pub(super) starts: Sparse<Vec3>,
}

impl Loads {
    /// `origins` says who has been pushed from where. The parts that are carried are added to `active`.
    pub(super) fn carry(
        &mut self,
        store: &mut Store,
        moves: &mut Moves,
        origins: &mut Sparse<Vec3>,
        active: &mut SlotSet,
    ) {
        if !origins.keys().iter().any(|&slot| store.kinds().carrying.contains(slot)) {
            return;
        }
        let rides = |&slot: &Slot| ground_of(store.body(slot)).is_some_and(|it| it.is_dynamic());
        self.riders.extend(store.kinds().dynamic.iter().filter(rides));
        self.riders.sort_by_cached_key(|&slot| {
            let before = store.body(slot).previous_bounds();
            (ordered(before.min.y), rank(&before))
        });
        self.carried.clear();
        self.starts.clear();
        for slot in self.riders.drain(..) {
            let push =
                |slot| origins.get(slot).map_or(Vec3::ZERO, |&it| store.body(slot).position() - it);
            let body = store.body(slot);
            let Some((ground, walker)) = ground_of(body).zip(body.walker()) else { continue };
            let by = match ground.role().carries {
                true => push(ground.slot),
                false => self.carried.get(ground.slot).copied().unwrap_or_default(),
            };
            if by.xz() == Vec2::ZERO || !rules::can_ride(body, ground) {
                continue;
            }
            // What pushed the platform may have pushed the rider too, or a wall have held it back already.
            let had = push(slot) - moves.carry_denied(slot);
            let owed = by - part_of_carry(by, had);
            let (obstacles, mut position) =
                (moves.moved().immovables.obstacles_of(body), body.position());
            for &side in &Side::usable(body.placed().is_rectangle())[2..] {
                let axis = side.axis();
                if side.is_beyond(owed[axis], 0.0) {
                    position =
                        push_along(position, side, position[axis] + owed[axis], walker, &obstacles);
                }
            }
            drop(obstacles);
            self.carried.insert(slot, by - owed + position - body.position());
            if position != body.position() {
                moves.add_carry(body, ground, position);
                self.starts.insert(slot, body.position());
                active.extend(body.parts().map(|part| part.slot));
                shove(store, slot, position, origins);
            }
        }
    }
}
