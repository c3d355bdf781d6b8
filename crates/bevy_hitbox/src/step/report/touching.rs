//! Sums up each dynamic solid's blocking contacts, side by side.

use bevy::prelude::*;

use super::contacts::Contacts;
use crate::{
    HitboxTrees, Side, Touching,
    bodies::slots,
    body::Slot,
    geometry::{intersection, ordered, rank},
};

/// A body, how little a solid covers one of its sides, and that side and solid.
type Row = (Slot, i32, [i32; 6], Side, Entity);

pub(crate) fn run(
    trees: Res<HitboxTrees>,
    contacts: Res<Contacts>,
    mut touchings: Query<(Entity, &mut Touching)>,
    untouched: Query<(), Without<Touching>>,
    mut rows: Local<Vec<Row>>,
    mut commands: Commands,
) {
    if !contacts.is_changed() {
        return;
    }
    let bodies = &trees.bodies;
    rows.clear();
    for open in contacts.open.iter().filter(|open| open.contact.blocks) {
        let [a, b] = open.slots;
        let mut shared = intersection(&bodies[a].bounds(), &bodies[b].bounds()).size();
        shared[open.side.axis()] = 1.0;
        // Between rectangles the depth is endless, and says nothing.
        let cover =
            shared.map(|length| if length.is_finite() { length } else { 1.0 }).element_product();
        for (slot, other, side) in [(a, b, open.side.opposite()), (b, a, open.side)] {
            if bodies[slot].is_dynamic() {
                rows.push((
                    slot,
                    ordered(cover),
                    rank(&bodies[other].bounds()),
                    side,
                    bodies[other].entity,
                ));
            }
        }
    }
    rows.sort_unstable_by_key(|&(slot, cover, rank, ..)| (slot, cover, rank));

    let touching_of = |slot: Slot| {
        let mut touching = Touching::default();
        // The one that covers most comes last, and stays.
        for &(.., side, other) in
            rows[rows.partition_point(|row| row.0 < slot)..].iter().take_while(|row| row.0 == slot)
        {
            touching.set(side, other);
        }
        touching
    };
    for (entity, mut touching) in &mut touchings {
        touching.set_if_neq(bodies.slot(entity).map(touching_of).unwrap_or_default());
    }
    // A solid that was changed to dynamic in place has passed no hook.
    for slot in slots(&bodies.dynamic).filter(|&slot| untouched.contains(bodies[slot].entity)) {
        commands.entity(bodies[slot].entity).try_insert(touching_of(slot));
    }
}
