//! When the paths of two bodies first meet.

use bevy::prelude::*;
use hitbox_core::{
    pair::{Impact, impact, refine},
    path::{Exact, Leg},
};
use hitbox_tree::Next;
use smallvec::SmallVec;

use super::swings;
use crate::{
    grid::Group,
    rules,
    rules::Arrival,
    step::moves::{Crossing, Moved},
    store::Body,
};

/// Adds when two bodies first meet on their paths, by the first one's tolerances. Only the second can be a grid's.
#[inline(always)]
pub(super) fn cross([a, b]: [Body; 2], moved: &Moved, crossings: &mut Vec<Crossing>) {
    if (moved.swing(a).is_some() || moved.swing(b).is_some()) && !rules::can_block(a, b) {
        swings::cross([a, b], moved, crossings);
    } else if !a.has_leaves() && !b.has_leaves() {
        crossings.extend(cross_convex([a, b], moved));
    } else if b.role().is_in_grid {
        cross_cells([a, b], moved, crossings);
    } else {
        crossings.extend(cross_leaves([a, b], moved));
    }
}

/// Adds at least the first crossing of each group of cells, and all that tie with it.
fn cross_cells([body, cells]: [Body; 2], moved: &Moved, crossings: &mut Vec<Crossing>) {
    let mut firsts = SmallVec::<[(Group, f32); 8]>::new();
    _ = body.for_each_leaf(body.ends_of_paths_into(moved.reach(cells)), |own| {
        passed_leaves(own, cells, moved, |leaf| {
            if let Some(crossing) = cross_convex([own, leaf], moved) {
                let (group, time) = (leaf.group(), crossing.impact.time as f32);
                let has_room = firsts.len() < firsts.inline_size();
                match firsts.iter_mut().find(|first| first.0 == group) {
                    Some(first) if first.1 < time => return 1.0,
                    Some(first) => first.1 = time,
                    None if has_room => firsts.push((group, time)),
                    None => {}
                }
                crossings.push(crossing);
            }
            match firsts.first() {
                Some(&(_, time)) if !cells.has_many_groups() => time.next_up().into(),
                _ => 1.0,
            }
        });
    });
}

/// The first of the crossings of their leaves.
fn cross_leaves([a, b]: [Body; 2], moved: &Moved) -> Option<Crossing> {
    let mut first = None::<Crossing>;
    let mut consider = |leaves: [Body; 2]| {
        let found = first.into_iter().chain(cross_convex(leaves, moved));
        first = found.min_by(|a, b| a.impact.time.total_cmp(&b.impact.time));
        first.map_or(1.0, |it| it.impact.time)
    };
    if b.has_leaves() {
        let region = a.ends_of_paths_into(moved.reach(b));
        _ = a.for_each_leaf(region, |own| {
            passed_leaves(own, b, moved, |others| consider([own, others]))
        });
    } else {
        passed_leaves(b, a, moved, |own| consider([own, b]));
    }
    first
}

/// Calls `found` with the leaves of a composite that a convex body may meet. It returns the time of the first
/// meeting so far.
fn passed_leaves<'a>(
    body: Body<'a>,
    composite: Body<'a>,
    moved: &Moved,
    mut found: impl FnMut(Body<'a>) -> f64,
) {
    let (end, room) =
        (Exact::from(composite.bounds()).center(), 2.0 * body.placed().rounding().as_dvec3());
    let paths = [moved.path_beside(body, composite), moved.path_beside(composite, body)];
    for ([from, to], [own, others]) in paths[0].alongside(&paths[1]) {
        // The leaves are known where they end, so the body is taken along to there.
        let to_come = end - others.from.center();
        let start =
            Exact { min: own.from.min + to_come - room, max: own.from.max + to_come + room };
        let travel =
            own.to.center() - own.from.center() - (others.to.center() - others.from.center());
        composite.cast_leaves((start, travel), 1.0, |leaf| match found(leaf) {
            first if first <= from => Next::Stop,
            first => Next::Within(((first - from) / (to - from)) as f32 + f32::EPSILON),
        });
    }
}

#[inline(always)]
fn cross_convex([a, b]: [Body; 2], moved: &Moved) -> Option<Crossing> {
    if !moved.is_straight(a) || !moved.is_straight(b) {
        return cross_bent([a, b], moved);
    }
    let (own, others) = (a.start_bounds_beside(b), b.start_bounds_beside(a));
    if !own.is_finite() || !others.is_finite() {
        return None;
    }
    cross_legs([a, b], [0.0, 1.0], &[Leg::new(own, a.bounds()), Leg::new(others, b.bounds())])
}

fn cross_bent([a, b]: [Body; 2], moved: &Moved) -> Option<Crossing> {
    let paths = [moved.path_beside(a, b), moved.path_beside(b, a)];
    if !paths.iter().all(|path| path.bounds().is_finite()) {
        return None;
    }
    paths[0].alongside(&paths[1]).find_map(|(times, legs)| cross_legs([a, b], times, &legs))
}

/// The same for straight moves to where they are, whether or not those are paths.
pub(super) fn cross_moves([a, b]: [Body; 2], [own, others]: [Vec3; 2]) -> Option<Crossing> {
    let leg = |it: Body, by| Leg::new(it.placed().at(it.position() - by).bounds(), it.bounds());
    cross_legs([a, b], [0.0, 1.0], &[leg(a, own), leg(b, others)])
}

/// The same within one stretch of time, in which both go straight.
fn cross_legs([a, b]: [Body; 2], [from, to]: [f64; 2], legs: &[Leg; 2]) -> Option<Crossing> {
    let boxes = impact(&a.placed(), &legs[0], &legs[1]).filter(|it| it.order < 1.0)?;
    let blocks = a.is_dynamic() && b.is_dynamic() && rules::can_block(a, b);
    let mut impact = boxes;
    if a.has_outline() || b.has_outline() {
        let outlines = [a, b].map(Body::outline);
        let outlines = outlines.each_ref().map(Option::as_deref);
        impact = refine(boxes, outlines, [&legs[0], &legs[1]], Vec3::ZERO)?;
    }
    if impact.time < 1.0 && (b.is_immovable() || b.has_leaves()) {
        impact.normal = impact.normal.map(|met| surface_normal([a, b], met, &impact, legs));
    }
    let time = from + (to - from) * impact.time;
    let crossing = Crossing {
        ids: [a.id(), b.id()],
        impact: Impact { time, ..impact },
        blocks,
        is_ledge: false,
    };
    (impact.time < 1.0).then_some(crossing)
}

/// The normal of the surface that the second body makes with those that abut it.
fn surface_normal([a, b]: [Body; 2], met: Vec3, impact: &Impact, [own, others]: &[Leg; 2]) -> Vec3 {
    let (placed, outline) = a.figure();
    // The second is known where it ends, so the first is taken along to there.
    let to_come = Exact::from(b.bounds()).center() - others.at(impact.time).center();
    let at = own.at(impact.time).center() - placed.offset().as_dvec3() + to_come;
    let travel = own.to.center() - own.from.center() - (others.to.center() - others.from.center());
    let arrival =
        Arrival { body: b, placed: placed.at(at.as_vec3()), outline: outline.as_deref(), at };
    let bare = arrival.bare_face(met, travel, impact.breadth, |other| rules::can_cross(a, other));
    bare.map_or(met, |it| it.normal.as_vec3() + 0.0)
}
