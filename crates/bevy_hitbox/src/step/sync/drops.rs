//! A lift can sink faster than a body that has just dropped through it falls, and would then catch it
//! again. So that lift lets the body pass for as long as it falls freely above or within it.

use bevy::prelude::*;

use crate::{
    Side, rules,
    store::{Body, Store},
};

pub(super) fn update(store: &mut Store) {
    let bodies = |&[body, lift]: &[Entity; 2]| store.of(body).zip(store.of(lift));
    let lasts =
        |drop: &[Entity; 2]| bodies(drop).is_some_and(|(body, lift)| is_falling_past(body, lift));
    let mut drops = Vec::from_iter(store.drops().iter().copied().filter(lasts));
    for body in store.dirty().changed.and(&store.kinds().dropping).map(|slot| store.body(slot)) {
        if let Some(lift) = body.ground().filter(|&ground| rules::drops_from_lift(body, ground)) {
            drops.push([body.entity(), lift.entity()]);
        }
    }
    drops.sort_unstable();
    if drops != store.drops() {
        store.set_drops(drops);
    }
}

fn is_falling_past(body: Body, lift: Body) -> bool {
    let (hull, lift) = (body.envelope(), lift.envelope().bounds());
    body.previous().is_some_and(|before| hull.position.y < before.y)
        && body.walker().is_some_and(|walker| walker.ground().is_none())
        && hull.is_in_line_with(&lift, Side::Below.axis())
        && !hull.is_clear_of(&lift, Side::Below)
}
