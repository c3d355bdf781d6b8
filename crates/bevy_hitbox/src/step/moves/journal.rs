//! Turns what the mover has logged into a trace's entries.

use bevy::prelude::*;
use hitbox_core::mover::{Entry, Log};

use super::Plan;
use crate::{TraceAction, TraceEntry};

/// Adds the move that the game asked for, what a ground added to that, and all that came of it.
pub(super) fn record(plan: &Plan, log: &mut Log, entries: &mut Vec<(Entity, TraceEntry)>) {
    let (body, wanted) = (plan.body, plan.body.intended());
    let mut add = |entry| entries.push((body.entity(), entry));
    add(TraceEntry::new(TraceAction::Ask, body.previous().unwrap_or(wanted), wanted));
    if let Some((ground, carry)) = body.ground().zip(plan.carry) {
        add(TraceEntry {
            other: Some(ground.entity()),
            ..TraceEntry::new(TraceAction::Carry, wanted, carry.goal)
        });
    }
    for Entry { action, way: [from, to], other, normal } in log.entries.drain(..) {
        let solid = other.map(|(id, point)| (body.store.at(id), point));
        let (other, other_part) = solid.map(|(it, point)| (it.entity(), it.part_at(point))).unzip();
        add(TraceEntry { action, from, to, other, other_part, normal });
    }
}
