//! Decides exactly which candidate pairs are in contact.

use std::hint::select_unpredictable;

use bevy::prelude::*;

use super::{Step, report::contacts::Key, resolve::Pressed};
use crate::{
    Contact, HitboxTrees, Side,
    bodies::Bodies,
    body::{Body, Slot},
    geometry::{convex::Convex, depth, depths, intersection},
};

/// Two bodies in contact, the lesser by [`Body::precedence`] first.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Meeting {
    pub(super) slots: [Slot; 2],
    pub(super) key: Key,
    pub(super) contact: Contact,
    /// For a pair that blocks: the area over which they meet, and whether they overlap.
    pub(super) cover: f32,
    pub(super) overlaps: bool,
}

pub(crate) fn run(trees: Res<HitboxTrees>, mut step: ResMut<Step>) {
    step.judge_candidates(&trees.bodies, &Pressed::default());
}

impl Step {
    pub(super) fn judge_candidates(&mut self, bodies: &Bodies, pressed: &Pressed) {
        self.judges.share(&self.candidates, 1000, &mut self.meetings, |candidates, meetings| {
            for run in candidates.chunks(32) {
                bodies.preload(run.as_flattened());
                meetings.extend(run.iter().filter_map(|&slots| meet(bodies, slots, pressed)));
            }
        });
    }
}

#[inline(always)]
fn meet(bodies: &Bodies, slots: [Slot; 2], pressed: &Pressed) -> Option<Meeting> {
    let (a, b) = (&bodies[slots[0]], &bodies[slots[1]]);
    let blocks = a.pairs_with(b).then(|| a.blocks(b))?;
    in_contact(a, b, blocks).then_some(())?;

    let slots = in_order(bodies, slots);
    let (a, b) = (&bodies[slots[0]], &bodies[slots[1]]);
    let overlaps = blocks && a.bounds().overlaps(&b.bounds());
    let press = overlaps.then(|| pressed.way(a.entity, b)).flatten();
    let contact = describe(a, b, blocks, press.map(Side::normal));
    let mut cover = 0.0;
    if blocks {
        let shared = intersection(&a.bounds(), &b.bounds()).size();
        // Between rectangles the depth is endless, and says nothing.
        let is_across = contact.normal.cmpeq(Vec3::ZERO) & shared.is_finite_mask();
        cover = Vec3::select(is_across, shared, Vec3::ONE).element_product();
    }
    Some(Meeting { slots, key: Key::of(a, b), contact, cover, overlaps })
}

/// The slot parts only boxes that coincide exactly.
#[inline]
pub(super) fn in_order(bodies: &Bodies, [a, b]: [Slot; 2]) -> [Slot; 2] {
    // The start of the precedence nearly always decides, and needs no branch.
    let [first, second] = [a, b].map(|slot| {
        let (weight, [x, ..]) = bodies[slot].precedence();
        i64::from(weight) << 33 | (i64::from(x) + (1 << 31))
    });
    let is_lesser = if first == second {
        (bodies[a].precedence(), a) < (bodies[b].precedence(), b)
    } else {
        first < second
    };
    select_unpredictable(is_lesser, [a, b], [b, a])
}

/// A pair that blocks is in contact while its boxes overlap or are flush over some area. Any other
/// pair is in contact while its shapes overlap.
#[inline(always)]
pub(crate) fn in_contact(a: &Body, b: &Body, blocks: bool) -> bool {
    if !blocks {
        return a.bounds().overlaps(&b.bounds())
            && shapes(a, b).is_none_or(|[a, b]| a.parting(&b).depth > 0.0);
    }
    let (depths, slack) = (depths(&a.bounds(), &b.bounds()), slack(a, b));
    let flush_axes = depths.cmple(slack).bitmask();
    // Brushing the edge of a one-way is no contact, wherever the body came from.
    let is_at_edge = |body: &Body, solid: &Body| {
        solid
            .role
            .one_way
            .is_some_and(|side| flush_axes != 0 && !body.shape.is_clear_of(&solid.bounds(), side))
    };
    depths.cmpge(-slack).all()
        && !is_at_edge(a, b)
        && !is_at_edge(b, a)
        && if a.parts_sideways_from(b) { flush_axes <= 1 } else { flush_axes.count_ones() <= 1 }
}

/// The exact shapes, unless both are upright boxes.
#[inline(always)]
fn shapes(a: &Body, b: &Body) -> Option<[Convex; 2]> {
    (a.outline.is_some() || b.outline.is_some()).then(|| {
        let is_flat = a.shape.is_rectangle() || b.shape.is_rectangle();
        [a, b].map(|body| body.convex(body.bounds(), is_flat))
    })
}

/// The rounding that push-out can leave between two solids.
fn slack(a: &Body, b: &Body) -> Vec3 {
    [a, b].into_iter().filter(|body| body.is_dynamic()).map(|body| body.shape.slack()).sum()
}

/// The contact of `a` with `b`, along `normal` if that is known.
#[inline(always)]
pub(super) fn describe(a: &Body, b: &Body, blocks: bool, normal: Option<Vec3>) -> Contact {
    let (now, before) = ([a.bounds(), b.bounds()], [a.intended_bounds(), b.intended_bounds()]);
    let middle = intersection(&now[0], &now[1]).center();
    let (normal, depth, point) = if !blocks && let Some([a, b]) = shapes(a, b) {
        let normal = normal.map_or_else(|| a.parting(&b).normal, |normal| normal.as_dvec3());
        let point = a.meeting_point(&b, normal).as_vec3();
        let point = if now.iter().any(|bounds| bounds.is_rectangle()) {
            point.with_z(middle.z)
        } else {
            point
        };
        (normal.as_vec3() + 0.0, a.depth_along(&b, normal) as f32, point)
    } else {
        // Solids end flush on the side that stopped them, which at a seam is not the nearest way out.
        let judged = if !blocks && before[0].overlaps(&before[1]) { &before } else { &now };
        let side = match normal {
            Some(normal) => Side::towards(normal),
            None => a.way_out_of(b, judged),
        };
        let [first, second] = if blocks { &before } else { judged };
        (side.normal(), depth(first, second, side), middle)
    };
    Contact {
        entity: a.entity,
        owner: a.role.owner,
        part: a.part_at(point),
        other: b.entity,
        other_owner: b.role.owner,
        other_part: b.part_at(point),
        normal,
        depth: depth.max(0.0) + 0.0,
        point,
        blocks,
    }
}
