//! How two dynamic solids come apart when either is a compound. Their parts can lie in each other's
//! hollows, so no order of their centres says which goes which way.

use bevy::prelude::*;

use crate::{
    Side,
    geometry::ordered,
    store::{Body, Slot, Store},
};

/// The side, among `sides`, by which the hitbox whose first part is `a` gets wholly free of `b` with
/// the least movement, and where it then is. Each is taken to be at its `position`.
pub(super) fn way_out(
    store: &Store,
    [a, b]: [Slot; 2],
    sides: &[Side],
    position: fn(Body) -> Vec3,
) -> (Side, Vec3) {
    let (start, others) = (position(store.body(a)), position(store.body(b)));
    let free_towards = |side: Side| {
        let mut at = start;
        loop {
            let pairs = store.body(a).parts().map(|it| it.slot).flat_map(|own| {
                store.body(b).parts().map(|it| it.slot).map(move |other| (own, other))
            });
            let mut boxes = pairs.map(|(own, other)| {
                (store.body(own).placed().at(at), store.body(other).placed().at(others).bounds())
            });
            let Some((part, bounds)) = boxes.find(|(part, bounds)| part.bounds().overlaps(bounds))
            else {
                return (side, at);
            };
            at[side.axis()] = part.flush(&bounds, side);
        }
    };
    let ways = sides.iter().map(|&side| free_towards(side));
    ways.min_by_key(|(_, at)| ordered((*at - start).abs().max_element()))
        .unwrap_or((default(), start))
}
