//! How two dynamic solids come apart when either is a compound. Their parts can lie in each other's
//! hollows, so no order of their centres says which goes which way.

use bevy::prelude::*;

use crate::{
    Side,
    bodies::Bodies,
    body::{Body, Slot},
    geometry::ordered,
};

/// The side, among `sides`, by which the hitbox whose first part is `a` gets wholly free of `b` with
/// the least movement, and where it then is. Each is taken to be at its `position`.
pub(super) fn way_out(
    bodies: &Bodies,
    [a, b]: [Slot; 2],
    sides: &[Side],
    position: fn(&Body) -> Vec3,
) -> (Side, Vec3) {
    let (start, others) = (position(&bodies[a]), position(&bodies[b]));
    let free_towards = |side: Side| {
        let mut at = start;
        loop {
            let pairs =
                bodies.parts(a).flat_map(|own| bodies.parts(b).map(move |other| (own, other)));
            let mut boxes = pairs.map(|(own, other)| {
                (bodies[own].shape.at(at), bodies[other].shape.at(others).bounds())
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
