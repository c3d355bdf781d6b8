//! How two solids block each other if either is no upright box.

use bevy::math::DVec3;
use hitbox_core::pair::ShapePair;
use smallvec::SmallVec;

use super::{Blocking, cover};
use crate::{Side, rules, rules::Faces, state::pressed::Pressed, store::Body};

/// The cover of a contact at a point: less than any area's, and large enough to be compared.
const POINT: f64 = 1e-20;

/// Of two such the closer covers more, by this share for each tolerance. So they still support as fully.
const CLOSER: f64 = 1e-4;

/// The first is the lesser by precedence, and so is dynamic.
#[inline]
pub(super) fn blocking(body: Body, solid: Body, pressed: &Pressed) -> Option<Blocking> {
    let pair = solid.met_by(&body.placed(), body.stored_outline());
    let touch = rules::touch(body, solid, &pair)?;
    let overlaps = touch.depth > 1.0;
    let press = if overlaps { pressed.way(body.entity(), solid) } else { None };
    let surface = if touch.is_at_corner { at_seam(body, solid, &pair) } else { None };
    let normal = press.map_or(surface.unwrap_or(touch.normal).as_vec3() + 0.0, Side::normal);

    let is_floor_to =
        |body: Body, normal| body.first().walker().is_some_and(|it| it.is_floor(normal));
    let side = if rules::part_sideways(body, solid) {
        if normal.x < 0.0 { Side::Left } else { Side::Right }
    } else if normal.y > 0.0 && is_floor_to(body, normal) {
        Side::Above
    } else if normal.y < 0.0 && is_floor_to(solid, -normal) {
        Side::Below
    } else {
        Side::towards(normal)
    };
    let at_point = (POINT * (1.0 + CLOSER * touch.depth.min(1.0))) as f32;
    let is_over_area = normal == side.normal() && !pair.is_round();
    let cover = if is_over_area {
        cover(&[body.bounds(), solid.bounds()], side).max(at_point)
    } else {
        at_point
    };
    Some(Blocking {
        side,
        cover,
        overlaps,
        is_press: press.is_some(),
        normal,
        is_at_seam: touch.is_at_corner || touch.is_on_edge,
    })
}

/// The normal of the surface that a solid makes with the immovable ones round it.
fn at_seam(body: Body, solid: Body, own: &ShapePair) -> Option<DVec3> {
    let (placed, mut near) = (body.placed(), SmallVec::<[_; 4]>::new());
    body.store.for_each_near(placed.padded(8.0), |other| {
        if other.is_immovable() && rules::can_block(body, other) {
            near.push(other.met_by(&placed, body.stored_outline()));
        }
    });
    Faces::of(solid).resting_normal(own, placed.position.into(), &near)
}
