//! Surfaces that move what stands on them.

use bevy::prelude::*;
use hitbox_core::{
    bounds::{area_across, face, ordered},
    pair::{Penetration, Resting},
    side::Sides,
    tolerance::CAST_MARGIN,
};
use smallvec::SmallVec;

use crate::{Tile, rules, store::Body};

/// A belt that is under any of a body counts for at least this share. Otherwise it would slow down as the body leaves it,
/// and never get the body clear.
const LEAST_SHARE: f32 = 1.0 / 8.0;

/// How far the surfaces that a dynamic solid stood on move it in this step, if at all.
#[inline]
pub(super) fn under(body: Body) -> Option<Vec3> {
    if body.store.kinds().conveying.is_empty() {
        return None;
    }
    let (ground, start) = (body.walker()?.ground()?, body.previous()?);
    body.store
        .all_of(ground)
        .find(|&solid| solid.role().conveys && rules::can_ride(body, solid))?;
    let mut floors = floors_under(body, start);
    // The order of a sum shows in its rounding.
    floors.sort_unstable_by_key(|&(by, area)| (by.to_array().map(ordered), ordered(area)));
    let belts = floors
        .chunk_by(|a, b| a.0 == b.0)
        .map(|alike| (alike[0].0, alike.iter().map(|it| it.1).sum::<f32>()));
    let (still, belts): (SmallVec<[_; 2]>, SmallVec<[_; 2]>) =
        belts.partition(|it| it.0 == Vec3::ZERO);
    let area: f32 = belts.iter().map(|it| it.1).sum();
    // A body stays with floors that stand still, if they are under as much of it.
    if belts.is_empty() || still.first().is_some_and(|it| it.1 >= area) {
        return None;
    }
    let shares = belts.iter().map(|it| (it.1 / area).max(LEAST_SHARE));
    let sum: Vec3 = belts.iter().zip(shares.clone()).map(|(it, share)| it.0 * share).sum();
    let by = sum / shares.sum::<f32>() * body.store.belt_scale;
    Some(if body.placed().is_rectangle() { by.with_z(0.0) } else { by })
        .filter(|&by| by != Vec3::ZERO)
}

/// The floors that were under a body at the start of the step, each with its conveyor and its area there.
fn floors_under(body: Body, start: Vec3) -> SmallVec<[(Vec3, f32); 4]> {
    let (mut floors, settings) = (SmallVec::new(), body.settings());
    let ground = body.ground();
    // Floors are known where they end, so the body is taken along with its ground to there.
    let carried = ground.and_then(|it| Some(it.position() - it.path_start_beside(body)?));
    for part in body.parts() {
        let foot = part.placed().at(start + carried.unwrap_or_default());
        let spin = ground.and_then(|it| it.spin_beside(body));
        let foot = spin.map_or(foot, |it| {
            foot.at((start.as_dvec3() + it.carry(&foot, start.into(), 0.0)).as_vec3())
        });
        let rounding = CAST_MARGIN
            * (foot.rounding() + ground.map_or(Vec3::ZERO, |it| it.placed().rounding()));
        let room = rounding.length() + spin.map_or(0.0, |it| it.leeway(&foot, 0.0) as f32);
        body.store.for_each_near(foot.bounds().grown(Vec3::splat(room)), |top| {
            if !top.is_immovable() || !rules::can_block(part, top) {
                return;
            }
            // A round body touches one floor at a point, and is over all that are level with that.
            let side = settings.up.side();
            let gap = face(&foot.bounds(), side.opposite()) - face(&top.bounds(), side);
            let is_level = gap.abs() <= room && !top.has_outline() && settings.up.is_axis();
            let footprint = area_across(&foot.bounds(), &top.bounds(), side);
            let area = if is_level {
                foot.is_in_line_with(&top.bounds(), side.axis()).then_some(footprint)
            } else {
                let pairing = top.met_by(&foot, part.stored_outline());
                let pair = pairing.at(&foot);
                let Penetration { normal, depth } = pair.penetration();
                // The bounds of a triangle reach beyond its face.
                let touch = pair
                    .touch(Resting::on(Sides::ALL))
                    .filter(|it| !pair.is_round() && it.normal == side.normal());
                (depth.abs() <= room.into() && settings.is_floor(normal))
                    .then(|| touch.map_or(footprint, |it| pair.cover(&it)))
            };
            let by =
                top.conveyor().unwrap_or_default() + top.tile().map_or(Vec3::ZERO, Tile::conveyor);
            floors.extend(area.map(|area| (by, area.max(f32::MIN_POSITIVE))));
        });
    }
    floors
}
