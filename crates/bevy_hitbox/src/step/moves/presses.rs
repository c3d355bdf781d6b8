//! Carries a crush from one step into the next, and reports it.

use bevy::prelude::*;
use hitbox_core::{
    bounds::face,
    mover::{Obstacles, Press, Presses},
};

use super::immovables::admit;
use crate::{
    CrushEvent, rules,
    state::pressed::{Held, Pressed},
    store::Body,
};

/// Sets the presses of the last step that a body starts this one in.
#[inline]
pub(super) fn resume(presses: &mut Presses, body: Body, obstacles: &Obstacles, pressed: &Pressed) {
    presses.clear();
    let Some(start) = obstacles.previous.filter(|_| !pressed.is_empty()) else { return };
    for held in pressed.on(body.entity()) {
        for (part, placed) in obstacles.parts(start) {
            for whole in body.store.all_of(held.by) {
                _ = whole.for_each_leaf(whole.ends_of_paths_into(placed.bounds()), |solid| {
                    let is_same =
                        solid.is_static() || solid.is_immovable() && solid.previous().is_some();
                    if is_same
                        && held.is_by(solid)
                        && let Some(obstacle) = admit(part, solid)
                        && obstacles.was_in(&placed, &obstacle)
                    {
                        presses.add(obstacle, held.side);
                    }
                });
            }
        }
    }
    add_rest_of_walls(presses, body, start, obstacles);
}

/// A body that is left in a static solid moves along it freely. So that tiles have no seams, it does
/// so in every static solid on its way that reaches no further into the gap.
fn add_rest_of_walls(presses: &mut Presses, body: Body, start: Vec3, obstacles: &Obstacles) {
    for index in 0..presses.len() {
        let Press { by, side, .. } = presses[index];
        let (placed, wall) = (body.store.body(by.part).placed(), body.store.at(by.id));
        let way = placed.bounds().union(&placed.at(start).bounds());
        obstacles.touching(by.part, &placed, way, |obstacle| {
            if obstacle.faces.are_all() && rules::is_behind(body.store.at(obstacle.id), wall, side)
            {
                presses.add(*obstacle, side);
            }
        });
    }
}

/// A press, as the next step remembers it.
pub(super) fn held(body: Body, &Press { by, side, .. }: &Press) -> Held {
    let solid = body.store.at(by.id);
    Held { entity: body.entity(), by: solid.entity(), side, front: face(&by.bounds, side) }
}

/// The event for the deepest press on a body where it ends.
pub(super) fn crush(
    body: Body,
    presses: &Presses,
    end: Vec3,
    obstacles: &Obstacles,
) -> Option<CrushEvent> {
    let deepest = presses.first()?;
    Some(CrushEvent {
        entity: body.entity(),
        by: body.store.body(deepest.by.id.slot).entity(),
        against: body.store.at(deepest.against.unwrap_or(deepest.by.id)).entity(),
        normal: deepest.side.normal(),
        depth: deepest.depth(end, obstacles),
    })
}
