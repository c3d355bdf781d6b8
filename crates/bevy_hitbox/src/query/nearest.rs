//! The hitboxes that are nearest to a point.

use std::collections::BTreeMap;

use bevy::{
    platform::collections::{HashMap, HashSet},
    prelude::*,
};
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
        let mut found = Nearest { k, hits: BTreeMap::new(), units: HashMap::new(), count: 0 };
        self.search(Cast::around(point).within(max_distance), filter, |body, limit| {
            // Once each of the body's groups has been found, nothing beyond the furthest of them matters.
            let (mut groups, mut furthest) = (HashSet::new(), 0.0f32);
            reach(point, body, limit.min(max_distance), filter, |leaf, order, hit| {
                found.add((!leaf.is_whole()).then(|| leaf.unit()), order, hit);
                if !leaf.has_many_groups() {
                    return hit.distance;
                }
                if leaf.groups().is_some() && groups.insert(leaf.group()) {
                    furthest = furthest.max(hit.distance);
                }
                let has_all = leaf.groups() == Some(groups.len());
                found.limit().unwrap_or(0.0).min(if has_all { furthest } else { f32::INFINITY })
            });
            found.limit()
        });
        found.hits.into_values().collect()
    }
}

/// The nearest hits so far.
struct Nearest<V> {
    k: usize,
    /// Each by its order, and then by how many came before it.
    hits: BTreeMap<(Order, usize), Hit<V>>,
    /// The key of the best hit on each unit that can be hit more than once.
    units: HashMap<(Entity, Group), (Order, usize)>,
    count: usize,
}

impl<V> Nearest<V> {
    fn add(&mut self, unit: Option<(Entity, Group)>, order: Order, hit: Hit<V>) {
        let key = (order, self.count);
        if let Some(best) = unit.map(|unit| self.units.entry(unit).or_insert(key)) {
            if *best < key {
                return;
            }
            self.hits.remove(&std::mem::replace(best, key));
        }
        self.hits.insert(key, hit);
        self.count += 1;
        if self.hits.len() > self.k {
            self.hits.pop_last();
        }
    }

    /// The distance that is still of interest, if any is.
    fn limit(&self) -> Option<f32> {
        match self.hits.len() < self.k {
            true => Some(f32::INFINITY),
            false => self.hits.last_key_value().map(|(_, hit)| hit.distance),
        }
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
