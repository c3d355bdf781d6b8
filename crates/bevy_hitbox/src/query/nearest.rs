//! The hitboxes that are nearest to a point.

use bevy::prelude::*;
use hitbox_core::bounds::depths;
use hitbox_tree::{Cast, Vector};

use super::{Hit, HitboxFilter, HitboxQuery, Order, order};
use crate::{Bounds, grid::Group, store::Body};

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
            reach(point, body, limit.min(max_distance), filter, |_, order, hit| {
                first = first.into_iter().chain([(order, hit)]).min_by_key(|(order, _)| *order);
                hit.distance
            });
            Some(first.map_or(f32::INFINITY, |(_, hit)| hit.distance))
        });
        first.map(|(_, hit)| hit)
    }

    /// The `k` nearest, or as many as there are, nearest first. A grid is listed once for each contact that its
    /// tiles would make.
    pub fn k_nearest<V: Vector>(
        &self,
        point: V,
        k: usize,
        max_distance: f32,
        filter: &HitboxFilter,
    ) -> Vec<Hit<V>> {
        let mut found = Vec::<(Order, Hit<V>, (Entity, Group))>::new();
        let furthest = |found: &[(Order, Hit<V>, _)]| match found.len() < k {
            true => Some(f32::INFINITY),
            false => found.last().map(|it| it.1.distance),
        };
        self.search(Cast::around(point).within(max_distance), filter, |body, limit| {
            reach(point, body, limit.min(max_distance), filter, |leaf, order, hit| {
                let known = if leaf.is_whole() {
                    None
                } else {
                    found.iter().position(|it| it.2 == leaf.unit())
                };
                if known.is_none_or(|index| order < found[index].0) {
                    known.into_iter().for_each(|index| _ = found.remove(index));
                    found.insert(
                        found.partition_point(|it| it.0 <= order),
                        (order, hit, leaf.unit()),
                    );
                    found.truncate(k);
                }
                if leaf.has_many_groups() { furthest(&found).unwrap_or(0.0) } else { hit.distance }
            });
            furthest(&found)
        });
        found.into_iter().map(|(_, hit, _)| hit).collect()
    }
}

/// Calls `found` with a body, or with each of its leaves, within a distance. It returns the distance that is still
/// of interest.
fn reach<V: Vector>(
    point: V,
    body: Body,
    mut limit: f32,
    filter: &HitboxFilter,
    mut found: impl FnMut(Body, Order, Hit<V>) -> f32,
) {
    let within = limit;
    let mut consider = |leaf: Body| {
        if let Some((order, hit)) =
            reach_convex(point, leaf, limit).filter(|_| filter.admits_leaf(leaf))
        {
            limit = limit.min(found(leaf, order, hit));
        }
        limit
    };
    if !body.has_leaves() {
        consider(body);
        return;
    }
    let speck = Bounds::from_corners(point, point).grown(body.placed().rounding());
    // It is rounded down, so that no tie is lost.
    let distance =
        |bounds| depths(&speck, &bounds).min(Vec3::ZERO).length() * (1.0 - 4.0 * f32::EPSILON);
    body.search_leaves(within, distance, consider);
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
    (hit.distance <= max_distance).then(|| (order(&hit, 0.0, &body.bounds()), hit))
}
