//! Decides exactly which candidate pairs are in contact.

use bevy::prelude::*;

use super::Step;
use crate::{
    Contact, HitboxTrees, Side,
    bodies::Bodies,
    body::{Body, Slot},
    geometry::{depth, depths, intersection, nearest_side},
};

/// Two bodies in contact.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Meeting {
    pub(super) slots: [Slot; 2],
    pub(super) blocks: bool,
}

pub(crate) fn run(trees: Res<HitboxTrees>, mut step: ResMut<Step>) {
    let Step { candidates, meetings, .. } = &mut *step;
    meetings.clear();
    meetings.extend(find_meetings(&trees.bodies, candidates));
}

pub(super) fn find_meetings(bodies: &Bodies, pairs: &[[Slot; 2]]) -> impl Iterator<Item = Meeting> {
    pairs.iter().filter_map(|&slots| {
        let (a, b) = (bodies.get(slots[0])?, bodies.get(slots[1])?);
        let blocks = a.pairs_with(b).then(|| a.blocks(b))?;
        in_contact(a, b, blocks).then_some(Meeting { slots, blocks })
    })
}

/// A pair that blocks is in contact while it overlaps or is flush over some area. Any other pair is
/// in contact while it overlaps.
#[inline]
pub(crate) fn in_contact(a: &Body, b: &Body, blocks: bool) -> bool {
    if !blocks {
        return a.bounds().overlaps(&b.bounds());
    }
    let (depths, slack) = (depths(&a.bounds(), &b.bounds()), slack(a, b));
    depths.cmpge(-slack).all() && depths.cmple(slack).bitmask().count_ones() <= 1
}

/// The rounding that push-out can leave between two solids.
fn slack(a: &Body, b: &Body) -> Vec3 {
    [a, b].into_iter().filter(|body| body.is_dynamic()).map(|body| body.shape.slack()).sum()
}

/// The contact of `a` with `b`, through `side` of `b` if that is known.
pub(super) fn describe(a: &Body, b: &Body, blocks: bool, side: Option<Side>) -> (Contact, Side) {
    let (now, before) = ([a.bounds(), b.bounds()], [a.intended_bounds(), b.intended_bounds()]);
    // Solids end flush on the side that stopped them, which at a seam is not the nearest way out.
    let judged = if !blocks && before[0].overlaps(&before[1]) { &before } else { &now };
    let side = side.unwrap_or_else(|| nearest_side(&judged[0], &judged[1]));
    let [first, second] = if blocks { &before } else { judged };
    let contact = Contact {
        entity: a.entity,
        owner: a.role.owner,
        other: b.entity,
        other_owner: b.role.owner,
        normal: side.normal(),
        depth: depth(first, second, side).max(0.0) + 0.0,
        point: intersection(&now[0], &now[1]).center(),
        blocks,
    };
    (contact, side)
}
