//! Two faces that are too steep to stand on can meet in a crease that is not. A walker goes along that as on a floor.

use bevy::{math::DVec3, prelude::*};
use hitbox_core::plane::{Plane, project};

/// Where a walker ends, if two of its walls are such a groove and hold it up. The latest walls come first.
pub(super) fn walk_along(wanted: DVec3, walls: &[Plane], least_rise: f64) -> Option<DVec3> {
    let mut pairs =
        (0..walls.len()).rev().flat_map(|a| (0..a).rev().map(move |b| [walls[a], walls[b]]));
    pairs.find_map(|sides| along_crease(wanted, sides, walls, least_rise))
}

fn along_crease(
    wanted: DVec3,
    sides @ [a, b]: [Plane; 2],
    walls: &[Plane],
    least_rise: f64,
) -> Option<DVec3> {
    let along = a.normal.cross(b.normal).try_normalize()?;
    let up = DVec3::Y.reject_from_normalized(along);
    let is_groove = a.normal.cross(up).dot(along) > 0.0 && up.cross(b.normal).dot(along) > 0.0;
    if !is_groove || up.length() < least_rise {
        return None;
    }
    let is_on = |point: DVec3, side: &Plane| {
        Plane { normal: -side.normal, offset: -side.offset }.holds(point)
    };
    let point = project(wanted, &sides).filter(|&point| is_on(point, &a) && is_on(point, &b))?;
    // It keeps as much of its heading as the crease has, as far as the other walls let it.
    let (mut least, mut most) = (f64::MIN, f64::MAX);
    for wall in walls.iter().filter(|wall| !sides.contains(wall)) {
        match wall.normal.dot(along) {
            0.0 if !wall.holds(point) => return None,
            0.0 => {}
            rate if rate > 0.0 => least = least.max(wall.depth(point) / rate),
            rate => most = most.min(wall.depth(point) / rate),
        }
    }
    let distance = (wanted - point).xz().dot(along.xz()) / along.xz().length_squared();
    (least <= most).then(|| point + along * distance.clamp(least, most))
}
