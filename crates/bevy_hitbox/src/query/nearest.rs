//! The hitboxes that are nearest to a point.

use bevy::prelude::*;
use hitbox_tree::{Cast, Vector};

use super::{Hit, HitboxFilter, HitboxQuery, Order, order};
use crate::{Bounds, geometry::depths, store::Body};

impl HitboxQuery<'_, '_> {
    /// The hitbox whose surface is nearest to a point, within `max_distance`.
    pub fn nearest<V: Vector>(
        &self,
        point: V,
        max_distance: f32,
        filter: &HitboxFilter,
    ) -> Option<Hit<V>> {
        let mut first = None::<(Order, Hit<V>)>;
        self.search(Cast::around(point).within(max_distance), filter, |body, limit| {
            let hit = reach(point, body, limit.min(max_distance), filter);
            first = first.into_iter().chain(hit).min_by_key(|(order, _)| *order);
            Some(first.map_or(f32::INFINITY, |(_, hit)| hit.distance))
        });
        first.map(|(_, hit)| hit)
    }

    /// The `k` nearest, or as many as there are, nearest first. A grid is listed once for each tag and kind
    /// of tile.
    pub fn k_nearest<V: Vector>(
        &self,
        point: V,
        k: usize,
        max_distance: f32,
        filter: &HitboxFilter,
    ) -> Vec<Hit<V>> {
        let mut found = Vec::<(Order, Hit<V>, u32)>::new();
        self.search(Cast::around(point).within(max_distance), filter, |body, limit| {
            if let Some((order, hit)) = reach(point, body, limit.min(max_distance), filter) {
                let group = body.role().group;
                let is_same =
                    |it: &(Order, Hit<V>, u32)| (it.1.entity, it.2) == (hit.entity, group);
                let known = if body.is_whole() { None } else { found.iter().position(is_same) };
                if known.is_none_or(|index| order < found[index].0) {
                    known.into_iter().for_each(|index| _ = found.remove(index));
                    found.insert(found.partition_point(|it| it.0 <= order), (order, hit, group));
                    found.truncate(k);
                }
            }
            if found.len() < k { Some(f32::INFINITY) } else { found.last().map(|it| it.1.distance) }
        });
        found.into_iter().map(|(_, hit, _)| hit).collect()
    }
}

fn reach<V: Vector>(
    point: V,
    body: Body,
    max_distance: f32,
    filter: &HitboxFilter,
) -> Option<(Order, Hit<V>)> {
    if !body.has_leaves() {
        return reach_convex(point, body, max_distance);
    }
    let (speck, mut first) =
        (Bounds::from_corners(point, point).grown(body.placed().rounding()), None);
    // It is rounded down, so that no tie is lost.
    let distance =
        |bounds| depths(&speck, &bounds).min(Vec3::ZERO).length() * (1.0 - 4.0 * f32::EPSILON);
    body.search_leaves(max_distance, distance, |leaf| {
        let hit = reach_convex(point, leaf, max_distance).filter(|_| filter.admits_leaf(leaf));
        first = first.into_iter().chain(hit).min_by_key(|(order, _)| *order);
        first.map_or(max_distance, |(_, hit)| hit.distance)
    });
    first
}

fn reach_convex<V: Vector>(point: V, body: Body, max_distance: f32) -> Option<(Order, Hit<V>)> {
    let from = point.to_3d();
    let on = V::from_3d(body.shape().nearest(from, V::IS_2D)).to_3d();
    let away = from.as_dvec3() - on.as_dvec3();
    let hit = Hit::new(
        body,
        away.length() as f32,
        on,
        away.try_normalize().map(|normal| normal.as_vec3()),
    );
    (hit.distance <= max_distance).then(|| (order(&hit, 0.0, body), hit))
}
