//! Surfaces that move what stands on them.

use bevy::prelude::*;
use hitbox_core::{
    bounds::{ordered, rank},
    pair::Penetration,
    tolerance::CAST_MARGIN,
};

use crate::{Tile, rules, store::Body};

/// How far the surface that a dynamic solid stood on moves it in this step, if at all.
#[inline]
pub(super) fn under(body: Body) -> Option<Vec3> {
    if body.store.kinds().conveying.is_empty() {
        return None;
    }
    let (ground, start) = (body.walker()?.ground()?, body.previous()?);
    let solids = || body.store.all_of(ground).filter(|&solid| rules::can_ride(body, solid));
    let belt = solids().find(|solid| solid.role().conveys)?;
    let tile = tile_under(body, start, solids().filter(|solid| solid.role().is_in_grid));
    let by = belt.conveyor().unwrap_or_default() + tile.map_or(Vec3::ZERO, Tile::conveyor);
    let by = if body.placed().is_rectangle() { by.with_z(0.0) } else { by };
    (by != Vec3::ZERO).then_some(by)
}

/// Of the tiles that a body stood on, the nearest to its middle. On a tie it stays with the slower.
fn tile_under<'a>(body: Body, start: Vec3, grid: impl Iterator<Item = Body<'a>>) -> Option<Tile> {
    let mut best = None;
    for cells in grid {
        // The cells are known where they end, so the body is taken along to there.
        let position =
            start + cells.path_start_beside(body).map_or(Vec3::ZERO, |it| cells.position() - it);
        let middle = body.envelope().at(position).center();
        for part in body.parts().filter(|&part| rules::can_block(part, cells)) {
            let foot = part.placed().at(position);
            let room = CAST_MARGIN * (foot.slack() + cells.placed().rounding());
            _ = cells.for_each_leaf(foot.bounds().grown(room), |top| {
                let (bounds, Some(tile)) = (top.bounds(), top.tile()) else { return };
                let Penetration { normal, depth } =
                    top.met_by(&foot, part.stored_outline()).at(&foot).penetration();
                let is_floor = depth.abs() <= room.length().into()
                    && body.walker().is_some_and(|it| it.settings.is_floor(normal));
                let away = middle.xz().distance(middle.clamp(bounds.min, bounds.max).xz());
                let order = (ordered(away), ordered(tile.conveyor().length()), rank(&bounds));
                if is_floor && best.is_none_or(|(least, _)| order < least) {
                    best = Some((order, tile));
                }
            });
        }
    }
    best.map(|(_, tile)| tile)
}
