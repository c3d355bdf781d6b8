//! Lets what stands on a dynamic `MovingPlatform`, or on a rider, follow it when others have stopped or pushed it.

use bevy::{math::DVec3, prelude::*};
use hitbox_core::{
    mover::{Settings, lower, push_level},
    tolerance::CAST_MARGIN,
};

use super::{
    landing::{bodies_below, lowest_first},
    shove,
};
use crate::{
    rules,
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
        for index in 0..moves.moved().carried.keys().len() {
            let rider = store.body(moves.moved().carried.keys()[index]);
            if let Some(&origin) = origins.get(rider.slot)
                && let Some(lost) = moves.take_back_carry(rider, || rider.position() - origin)
            {
                self.carried.insert(rider.slot, -lost);
            }
        }
        if self.carried.keys().is_empty()
            && !moves.has_falls_to_follow()
            && !store.kinds().carrying.iter().any(|slot| origins.get(slot).is_some())
        {
            return;
        }
        let rides = |&slot: &Slot| store.body(slot).ground().is_some_and(|it| it.is_dynamic());
        self.riders.extend(store.kinds().dynamic.iter().filter(rides));
        self.riders.sort_by_cached_key(|&slot| {
            lowest_first(&store.body(slot).previous_bounds(), store.body(slot).up())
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
            let up = body.up();
            let is_left_behind = up.level(by) != DVec3::ZERO || up.height(by) < 0.0;
            // A solid that a body is left in would not stop it.
            let is_crushed = pressed.on(body.entity()).next().is_some();
            if !is_left_behind || is_crushed || !rules::can_ride(body, ground) {
                continue;
            }
            // What pushed the platform may have pushed the rider too, or a wall have held it back already.
            let had = push(slot) - moves.carry_denied(slot);
            let owed = by - part_of_carry(by, had, up);
            // It comes down with a platform that has fallen or was pushed down a ledge, and off a pusher that had held it up.
            let rise = (up.height(by) - up.height(push(slot)).max(0.0)).min(0.0);
            let position = followed(body, owed, rise, &walker.settings, moves);
            self.carried.insert(slot, by - owed + position - body.position());
            if position != body.position() {
                moves.add_carry(body, ground, position);
                // Its way down comes last, so the path leaves that out.
                let lowest = up.height(body.position()).min(up.height(position));
                self.starts.insert(slot, up.at_height(body.position(), lowest).as_vec3());
                active.extend(body.parts().map(|part| part.slot));
                shove(store, slot, position, origins);
            }
        }
    }
}

/// Where a load ends that goes the level part of a way, and then drops as far as its ground or another solid.
fn followed(body: Body, way: Vec3, rise: f64, settings: &Settings, moves: &Moves) -> Vec3 {
    let (level, up) = (moves.moved().immovables.level(body.store), &settings.up);
    let position = push_level(body.position(), way, settings, &mut obstacles_of(body, &level));
    if rise == 0.0 {
        return position;
    }
    // With some room, so that it comes to lie flush.
    let lowest = up.height(position) + rise - up.reach(CAST_MARGIN * body.placed().slack());
    let below = bodies_below(body, position, lowest);
    let mut obstacles = obstacles_of(body, &level);
    obstacles.others = &below;
    if obstacles.is_free(position) { lower(position, lowest, up, &mut obstacles) } else { position }
}
