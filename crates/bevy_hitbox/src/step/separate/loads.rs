//! Lets what stands on a dynamic `MovingPlatform`, or on a rider, follow it when others have stopped or pushed it.

use bevy::prelude::*;
use hitbox_core::{
    bounds::{ordered, rank},
    mover::{Settings, push_along},
    tolerance::CAST_MARGIN,
};

use super::{landing::bodies_below, shove};
use crate::{
    Side, rules,
    state::pressed::Pressed,
    step::moves::{Moves, obstacles_of, part_of_carry},
    store::{Body, Slot, SlotSet, Sparse, Store},
};

#[derive(Default)]
pub(super) struct Loads {
    /// Those that stand on a dynamic solid, the lowest first.
    riders: Vec<Slot>,
    /// How much the carry that each passes to bodies on top has changed.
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
        pressed: &Pressed,
        origins: &mut Sparse<Vec3>,
        active: &mut SlotSet,
    ) {
        self.carried.clear();
        self.starts.clear();
        for (&slot, &origin) in origins.keys().iter().zip(origins.values()) {
            if let Some(lost) = moves.take_back_carry(slot, || store.body(slot).position() - origin)
            {
                self.carried.insert(slot, -lost);
            }
        }
        if self.carried.keys().is_empty()
            && !moves.has_falls_to_follow()
            && !origins.keys().iter().any(|&slot| store.kinds().carrying.contains(slot))
        {
            return;
        }
        let rides = |&slot: &Slot| store.body(slot).ground().is_some_and(|it| it.is_dynamic());
        self.riders.extend(store.kinds().dynamic.iter().filter(rides));
        self.riders.sort_by_cached_key(|&slot| {
            let before = store.body(slot).previous_bounds();
            (ordered(before.min.y), rank(&before))
        });
        for slot in self.riders.drain(..) {
            store.flush();
            let push =
                |slot| origins.get(slot).map_or(Vec3::ZERO, |&it| store.body(slot).position() - it);
            let body = store.body(slot);
            let Some((ground, walker)) = body.ground().zip(body.walker()) else { continue };
            let by = match moves.carry_before_fall(slot).zip(ground.previous()) {
                _ if !ground.role().carries => {
                    self.carried.get(ground.slot).copied().unwrap_or_default()
                }
                Some((so_far, from)) => ground.position() - from - so_far,
                None => push(ground.slot),
            };
            let is_left_behind = by.xz() != Vec2::ZERO || by.y < 0.0;
            // A solid that a body is left in would not stop it.
            let is_crushed = pressed.on(body.entity()).next().is_some();
            if !is_left_behind || is_crushed || !rules::can_ride(body, ground) {
                continue;
            }
            // What pushed the platform may have pushed the rider too, or a wall have held it back already.
            let had = push(slot) - moves.carry_denied(slot);
            let owed = by - part_of_carry(by, had);
            // It comes down with a platform that has fallen or was pushed down a ledge, and off a pusher that had held it up.
            let way = owed.with_y((by.y - push(slot).y.max(0.0)).min(0.0));
            let position = followed(body, way, &walker.settings, moves);
            self.carried.insert(slot, by - owed + position - body.position());
            if position != body.position() {
                moves.add_carry(body, ground, position);
                // Its way down comes last, so the path leaves that out.
                self.starts.insert(slot, body.position().with_y(body.position().y.min(position.y)));
                active.extend(body.parts().map(|part| part.slot));
                shove(store, slot, position, origins);
            }
        }
    }
}

/// Where a load ends that goes a way: first level, and then down as far as its ground or another solid.
fn followed(body: Body, way: Vec3, settings: &Settings, moves: &Moves) -> Vec3 {
    let (level, mut position) = (moves.moved().immovables.level(body.store), body.position());
    let mut obstacles = obstacles_of(body, &level);
    for &side in &Side::usable(body.placed().is_rectangle())[2..] {
        let axis = side.axis();
        if side.is_beyond(way[axis], 0.0) {
            let target = position[axis] + way[axis];
            position = push_along(position, side, target, settings, true, &mut obstacles);
        }
    }
    if way.y == 0.0 {
        return position;
    }
    // With some room, so that it comes to lie flush.
    let lowest = position.y + way.y - CAST_MARGIN * body.placed().slack().y;
    let below = bodies_below(body, position, lowest);
    let mut obstacles = obstacles_of(body, &level);
    obstacles.others = &below;
    if !obstacles.is_free(position) {
        return position;
    }
    push_along(position, Side::Below, lowest, settings, false, &mut obstacles)
}
