//! How two solids block each other.

use bevy::prelude::*;
use hitbox_core::{
    pair::{Meeting, Touch},
    surface::{LatestSurface, Surface},
};

use crate::{Side, rules, state::pressed::Pressed, store::Body};

/// How two bodies block each other. The first is the lesser by precedence.
#[derive(Clone, Copy, Debug)]
pub(in crate::step) struct Blocking {
    /// The side of the second that the first is on, and how much of the first it covers there.
    pub(in crate::step) side: Side,
    pub(in crate::step) cover: f32,
    pub(in crate::step) overlaps: bool,
    /// Whether the second crushes the first, towards `side`.
    pub(super) is_press: bool,
    /// The outward direction of the second's surface.
    pub(in crate::step) normal: Vec3,
    /// Whether that came from the solids round the second, and so cannot be told from the two alone.
    pub(in crate::step) is_at_seam: bool,
}

impl Blocking {
    #[inline(never)]
    fn of_pair(
        body: Body,
        solid: Body,
        pressed: &Pressed,
        latest: &mut LatestSurface,
    ) -> Option<Self> {
        let resting = rules::resting(body, solid);
        body.with_pair(
            solid,
            #[inline(always)]
            |pair| {
                let mut touch = pair.touch(resting)?;
                let press = if touch.overlaps { pressed.way(body.entity(), solid) } else { None };
                if let Some(way) = press {
                    touch = touch.with_normal(way.normal());
                } else if touch.is_at_corner {
                    let surface = latest.round(body.slot, || surface_round(body));
                    touch = surface.rest_on(pair, resting.sides, touch, body.settings());
                }
                Some(Self {
                    is_press: press.is_some(),
                    ..Self::of(body, solid, &touch, pair.cover(&touch))
                })
            },
        )
    }

    /// The body is the lesser by precedence, and so is dynamic.
    #[inline(always)]
    pub(super) fn between(
        body: Body,
        solid: Body,
        pressed: &Pressed,
        latest: &mut LatestSurface,
    ) -> Option<Self> {
        let is_simple = pressed.is_empty()
            && solid.role().one_way.is_none()
            && !rules::separate_sideways(body, solid);
        if let Some((own, others)) = body.upright().zip(solid.upright()).filter(|_| is_simple) {
            match own.meet(&others, solid.is_dynamic()) {
                Meeting::Apart => return None,
                Meeting::Touch(touch, cover) => return Some(Self::of(body, solid, &touch, cover)),
                Meeting::Unclear => {}
            }
        }
        Self::of_pair(body, solid, pressed, latest)
    }

    #[inline(always)]
    pub(super) fn of(body: Body, solid: Body, touch: &Touch, cover: f32) -> Self {
        let is_upright =
            touch.normal == touch.side.normal() && !rules::separate_sideways(body, solid);
        Self::on_side(
            if is_upright { touch.side } else { side_of(body, solid, touch) },
            touch,
            cover,
        )
    }

    #[inline(always)]
    pub(super) fn on_side(side: Side, touch: &Touch, cover: f32) -> Self {
        let is_at_seam = touch.is_at_corner || touch.is_on_edge;
        Self {
            side,
            cover,
            overlaps: touch.overlaps,
            is_press: false,
            normal: touch.normal,
            is_at_seam,
        }
    }
}

/// A slope is below a body that can walk on it, however steep it is. A body whose up is not +y names its sides by itself.
#[inline(always)]
fn side_of(body: Body, solid: Body, &Touch { normal, side, .. }: &Touch) -> Side {
    let is_floor_to = |body: Body, normal: Vec3| {
        let walker = body.first().walker().filter(|_| !body.role().is_tilted);
        walker.is_some_and(|it| it.settings.is_floor(normal))
    };
    if rules::separate_sideways(body, solid) {
        if normal.x < 0.0 { Side::Left } else { Side::Right }
    } else if !body.role().has_footing && !solid.role().has_footing {
        side
    } else if normal.y > 0.0 && is_floor_to(body, normal) {
        Side::Above
    } else if normal.y < 0.0 && is_floor_to(solid, -normal) {
        Side::Below
    } else {
        side
    }
}

/// The surface of the immovable solids that block a body.
fn surface_round(body: Body) -> Surface {
    let is_wall = |other: Body| other.is_immovable() && rules::can_block(body, other);
    body.store.fill(Surface::new(body.placed()), body.stored_outline(), is_wall)
}
