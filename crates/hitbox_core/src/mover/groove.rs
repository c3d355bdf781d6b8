//! Two faces that are too steep to stand on can meet in a crease that is not. A walker goes along that as on a floor.

use glam::DVec3;

use crate::{
    plane::{Plane, project},
    up::Up,
};

/// Where a walker ends, if two of its walls are such a groove and hold it up. The latest walls come first.
pub(super) fn walk_along(
    wanted: DVec3,
    walls: &[Plane],
    min_floor_dot: f64,
    up: &Up,
) -> Option<DVec3> {
    let mut pairs =
        (0..walls.len()).rev().flat_map(|a| (0..a).rev().map(move |b| [walls[a], walls[b]]));
    pairs.find_map(|sides| along_crease(wanted, sides, walls, min_floor_dot, up))
}

fn along_crease(
    wanted: DVec3,
    sides @ [a, b]: [Plane; 2],
    walls: &[Plane],
    min_floor_dot: f64,
    up: &Up,
) -> Option<DVec3> {
    let along = a.normal.cross(b.normal).try_normalize()?;
    let normal = up.vector().reject_from_normalized(along);
    let is_groove =
        a.normal.cross(normal).dot(along) > 0.0 && normal.cross(b.normal).dot(along) > 0.0;
    if !is_groove || normal.length() < min_floor_dot {
        return None;
    }
    let point = project(wanted, &sides)
        .filter(|&point| a.flipped().holds(point) && b.flipped().holds(point))?;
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
    let distance = (wanted - point).dot(up.level(along)) / up.level(along).length_squared();
    (least <= most).then(|| point + along * distance.clamp(least, most))
}
