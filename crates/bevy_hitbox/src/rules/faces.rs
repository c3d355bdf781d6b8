//! Which faces of a solid block a body.

use bevy::prelude::*;
use hitbox_core::{
    bounds::face,
    mover::Faces,
    pair::{Pair, Penetration},
    shape::Placed,
    side::Sides,
    spin::Spin,
    surface::is_passing_joint,
    tolerance::CAST_MARGIN,
};

use crate::{Bounds, Side, store::Body};

/// The sides of a solid that block: all, or the one of a one-way.
#[inline]
pub(crate) fn blocking_sides(solid: Body) -> Sides {
    solid.role().one_way.map_or(Sides::ALL, |side| Sides::facing(solid.direction_of(side)))
}

/// The faces that block this body in this step.
#[inline]
pub(crate) fn faces_towards(body: Body, solid: Body) -> Faces {
    let came_from_outside =
        solid.role().one_way.is_none_or(|side| came_from(solid.direction_of(side), body, solid));
    Faces { sides: blocking_sides(solid), came_from_outside }
}

/// The faces that block a body with no past, which may be passing through a one-way.
#[inline]
pub(crate) fn faces_as_found(solid: Body) -> Faces {
    Faces { sides: blocking_sides(solid), came_from_outside: solid.role().one_way.is_none() }
}

/// Whether some faces of a solid block a body where it is.
pub(super) fn hold(faces: Faces, body: Body, solid: Body) -> bool {
    faces.came_from_outside
        || body.with_pair(solid, |pair| pair.is_outside(faces.sides) && !is_over_joint(body, &pair))
}

/// Whether a body was on the side of a solid that looks in a direction, before this step.
fn came_from(direction: Vec3, body: Body, solid: Body) -> bool {
    let are_boxes = !body.has_outline() && !solid.has_outline() && solid.first().turn().is_none();
    let Some(side) = Side::along(direction.into()).filter(|_| are_boxes) else {
        return shape_came_from(direction, body, solid);
    };
    let (was, mut solid_was) = (body.previous_bounds(), solid.previous_bounds());
    let mut was = Placed { position: Vec3::ZERO, low: was.min, high: was.max, ..body.placed() };
    // Cells have no history, and nor has a solid whose level has jumped.
    if let Some(drift) = body.drift_with(solid).filter(|_| solid.recorded().is_none()) {
        solid_was = Bounds { min: solid_was.min - drift, max: solid_was.max - drift };
        was.coarseness += drift.abs();
    }
    // A path shows where a body came in, so a swept one that came round the edge is not lifted.
    let was_outside = was.is_clear_of(&solid_was, side)
        && (!body.role().swept || was.is_in_line_with(&solid_was, side.axis()));
    // With no history, it may have been moved since it was put there, as by gravity after a spawn.
    let is_mostly_outside = side.is_beyond(was.center()[side.axis()], face(&solid.bounds(), side));
    was_outside || body.recorded().is_none() && is_mostly_outside
}

/// The history has only boxes, so the two shapes are taken as they are now. A body that has changed its shape is put where
/// the middle of its old box's face was.
fn shape_came_from(direction: Vec3, body: Body, solid: Body) -> bool {
    let (placed, sides, side) = (body.placed(), Sides::facing(direction), Side::towards(direction));
    let foot = |bounds: Bounds| {
        let mut middle = bounds.center();
        middle[side.axis()] = face(&bounds, side.opposite());
        middle
    };
    let start = placed.at(body.recorded().unwrap_or(body.intended()));
    let start = start.position.as_dvec3()
        + (foot(body.previous_bounds()) - foot(start.bounds())).as_dvec3();
    body.with_pair(solid, |now| {
        let was = match (solid.spins().next(), solid.recorded()) {
            (Some(spin), _) => Spin::surfaced(
                &now.moved_to(start + spin.carry(&placed, start, 0.0)),
                spin.leeway(&placed, 0.0),
            ),
            (None, Some(before)) => start + solid.position().as_dvec3() - before.as_dvec3(),
            (None, None) => start + body.drift_with(solid).unwrap_or_default().as_dvec3(),
        };
        let mut pair = now.moved_to(was);
        // On a slope, the corners of a new shape can reach lower than the middle of its foot.
        let change = (placed.bounds().size() - body.previous_bounds().size()).abs();
        let is_resized = change.cmpgt(CAST_MARGIN * placed.slack()).any();
        if is_resized {
            let normal = pair.penetration().normal.abs();
            let across = normal.reject_from_normalized(side.normal().abs().into());
            pair = now.moved_to(Spin::surfaced(&pair, across.dot(placed.half().into())));
        }
        // A path shows where a body came in, so a swept one has to have been on the surface.
        let stood_on_it = || {
            body.first().walker().is_some_and(|it| it.ground() == Some(solid.entity()))
                && body.recorded().is_some()
        };
        let needs_no_path = !body.role().swept || is_resized;
        if pair.is_outside(sides) && (needs_no_path || pair.is_at_surface() || stood_on_it()) {
            return !is_over_joint(body, &pair);
        }
        let (half, mut is_mostly_outside) = (body.placed().half().as_dvec3(), false);
        if body.recorded().is_none() {
            pair.for_each_way_out(|Penetration { normal, depth }| {
                is_mostly_outside |= depth < normal.abs().dot(half) && pair.is_among(sides, normal);
            });
        }
        is_mostly_outside
    })
}

/// Whether the point of a one-way that is nearest to a body is a joint that the body is passing.
fn is_over_joint(body: Body, pair: &Pair) -> bool {
    let (at, normal) = (pair.position(), pair.penetration().normal);
    if pair.is_face_of_solid(normal) {
        return false;
    }
    let flush = at + normal * pair.plane(normal).depth(at);
    let point = pair.moved_to(flush).touching_point(normal).as_vec3();
    is_passing_joint(
        &body.placed().at(at.as_vec3()),
        body.stored_outline(),
        point,
        |region, found| {
            body.store.for_each_near(region, |solid| {
                if solid.role().one_way.is_some() {
                    found(&|placed, outline| solid.met_by(placed, outline));
                }
            });
        },
    )
}
