//! A lift can sink faster than a body that has just dropped through it falls, and would then catch it
//! again. So that lift lets the body pass for as long as it falls freely above or within it.

use hitbox_core::tolerance::CAST_MARGIN;

use crate::{
    Side, rules,
    store::{Body, Store, history::Fall},
};

pub(super) fn update(store: &mut Store) {
    let bodies = |&Fall { entities: [body, lift], .. }: &Fall| store.of(body).zip(store.of(lift));
    let lasts = |drop: &Fall| bodies(drop).is_some_and(|(body, lift)| is_falling_past(body, lift));
    let mut drops = Vec::from_iter(store.drops().iter().copied().filter(lasts));
    for body in store.dirty().changed.and(&store.kinds().dropping).map(|slot| store.body(slot)) {
        if let Some(lift) = body.ground().filter(|&ground| rules::drops_from_lift(body, ground)) {
            let height = if lift.role().is_in_grid { floor_height(body, lift) } else { f32::MIN };
            drops.push(Fall { entities: [body.entity(), lift.entity()], height });
        }
    }
    drops.sort_unstable_by_key(|it| it.entities);
    if drops != store.drops() {
        store.set_drops(drops);
    }
}

/// A little below where a body stood on a lift, from that one's position.
fn floor_height(body: Body, lift: Body) -> f32 {
    let [own, lifts] = [body, lift].map(|it| it.recorded().unwrap_or(it.position()));
    let foot = body.envelope().at(own);
    foot.bounds().min.y - lifts.y - CAST_MARGIN * (foot.rounding() + lift.placed().rounding()).y
}

fn is_falling_past(body: Body, lift: Body) -> bool {
    let (hull, lift) = (body.envelope(), lift.envelope().bounds());
    body.previous().is_some_and(|before| hull.position.y < before.y)
        && body.walker().is_some_and(|walker| walker.ground().is_none())
        && hull.is_in_line_with(&lift, Side::Below.axis())
        && !hull.is_clear_of(&lift, Side::Below)
}
