//! Which of the pairs of bodies in one contact stands for it, and what the contact then looks like.

use std::cmp::Reverse;

use bevy::prelude::*;
use hitbox_core::bounds::{ordered, rank};

use crate::{
    Contact, Part, Side,
    state::{contacts::Key, snapshot::Snapshot},
    step::{contacts::BodyContact, moves::Crossing},
    store::Store,
};

/// The greatest stands for a contact at the end of a step.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Prominence {
    blocks: bool,
    depth: i32,
    upwardness: i32,
    cover: i32,
    parts: Reverse<[Part; 2]>,
    point: [i32; 3],
    /// The pieces of a dynamic polygon have one part, and can tie in all else.
    piece: [i32; 6],
}

/// The position of the one that stands for all. If none has changed, that is the one that is
/// `as_before`.
#[inline(always)]
pub(in crate::step) fn deepest(
    all: &[BodyContact],
    as_before: impl Fn(&BodyContact) -> bool,
    store: &Store,
) -> Option<usize> {
    if all.len() <= 1 {
        return all.first().map(|_| 0);
    }
    let has_changed = all.iter().any(|it| store.dirty().changed.contains_either(it.slots()));
    let same = if has_changed { None } else { all.iter().position(as_before) };
    same.or_else(|| (0..all.len()).max_by_key(|&index| prominence(&all[index], store)))
}

fn prominence(touching: &BodyContact, store: &Store) -> Prominence {
    let [a, b] = touching.ids.map(|id| store.at(id));
    let up = if a.role().is_tilted { a.up() } else { b.up() };
    if let Some(blocking) = touching.blocking.filter(|_| a.has_outline() || b.has_outline()) {
        // Those that touch are all flush, and the closest is the one that the body is on.
        let place = b.bounds().center();
        return Prominence {
            blocks: true,
            depth: ordered(f32::from(blocking.overlaps)),
            upwardness: blocking.side.normal().dot(up.side().normal()) as i32,
            cover: ordered(blocking.cover),
            parts: Reverse([a, b].map(|body| body.part_at(place))),
            point: place.to_array().map(ordered),
            piece: rank(&a.bounds()),
        };
    }
    let contact = Snapshot::with_pair(a, b, |pair| at_end(pair, touching));
    Prominence {
        blocks: contact.blocks,
        depth: ordered(contact.depth),
        upwardness: ordered(up.height(contact.normal) as f32),
        cover: ordered(touching.blocking.map_or(0.0, |it| it.cover)),
        parts: Reverse([contact.part, contact.other_part]),
        point: contact.point.to_array().map(ordered),
        piece: rank(&a.bounds()),
    }
}

/// The position of the crossing by which a contact began. Two swept hitboxes find each other twice,
/// with tolerances of their own, and the earlier counts.
#[inline(always)]
pub(in crate::step) fn first(all: &[(Key, Crossing)], store: &Store) -> Option<usize> {
    if all.len() <= 1 {
        return all.first().map(|_| 0);
    }
    (0..all.len()).min_by_key(|&index| {
        let Crossing { ids, impact, blocks, .. } = all[index].1;
        let sides = ids.map(|id| store.at(id).precedence());
        (ordered(impact.time as f32), sides, !blocks, impact.point.to_array().map(ordered))
    })
}

/// The contact of two bodies, the lesser first, where the step leaves them.
#[inline]
pub(in crate::step) fn at_end([a, b]: [Snapshot; 2], touching: &BodyContact) -> Contact {
    let at_seam = touching.blocking.filter(|it| it.is_at_seam).map(|it| it.normal);
    a.contact_with(&b, touching.blocking.is_some(), touching.press().map(Side::normal).or(at_seam))
}

/// The same where their paths first met.
#[inline]
pub(in crate::step) fn at_crossing(
    [a, b]: [Snapshot; 2],
    crossing: &Crossing,
    touching: Option<&BodyContact>,
) -> Contact {
    let (normal, point) = (crossing.impact.normal, crossing.impact.point);
    let normal =
        if crossing.ids[0] == a.traits.id { normal } else { normal.map(|it| Vec3::ZERO - it) };
    let blocks = crossing.blocks || touching.is_some_and(|it| it.blocking.is_some());
    let contact = a.contact_with(&b, blocks, normal);
    let depth = if touching.is_some() || blocks { contact.depth } else { 0.0 };
    Contact { point, depth, part: a.part_at(point), other_part: b.part_at(point), ..contact }
}
