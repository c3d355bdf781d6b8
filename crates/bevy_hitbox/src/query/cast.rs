//! Rays and casts. A ray is a cast of a box with no size.

pub(super) mod probe;

use bevy::{platform::collections::HashSet, prelude::*};
use hitbox_tree::Vector;

use super::{Hit, HitboxFilter, HitboxQuery, placed};
use crate::{Hitbox, frame::figures};
use probe::{Met, Probe};

/// A direction may be a [`Dir2`], a [`Dir3`], or a vector of any length. One of length zero finds
/// only what the query starts in. `max_distance` is included, and may be infinite.
impl HitboxQuery<'_, '_> {
    /// The first hitbox on a ray. A ray that runs along a face hits it, so none slips into a seam.
    pub fn ray<V: Vector>(
        &self,
        origin: V,
        direction: impl Into<V>,
        max_distance: f32,
        filter: &HitboxFilter,
    ) -> Option<Hit<V>> {
        self.cast_box(origin, V::from_3d(Vec3::ZERO), direction, max_distance, filter)
    }

    /// Every hitbox on a ray, nearest first. A grid is listed once for each contact that its tiles would make.
    pub fn ray_all<V: Vector>(
        &self,
        origin: V,
        direction: impl Into<V>,
        max_distance: f32,
        filter: &HitboxFilter,
    ) -> Vec<Hit<V>> {
        let (ray, mut all) = (Probe::ray(origin, direction.into(), max_distance), Vec::new());
        self.search(ray.cast, filter, |body, limit| {
            match body.role().is_in_grid {
                true => ray.all_on::<V>(body, filter, &mut all),
                false => all.extend(ray.first_on(body, limit, filter)),
            }
            Some(f32::INFINITY)
        });
        all.sort_unstable_by_key(|met| met.order);
        let mut listed = HashSet::new();
        all.retain(|Met { body, .. }| body.is_whole() || listed.insert(body.unit()));
        all.iter().map(|met| ray.on_surface(met, self, filter)).collect()
    }

    /// Whether any hitbox is on a ray. It stops at the first that it finds, as line of sight can.
    pub fn ray_any<V: Vector>(
        &self,
        origin: V,
        direction: impl Into<V>,
        max_distance: f32,
        filter: &HitboxFilter,
    ) -> bool {
        let (ray, mut is_hit) = (Probe::ray(origin, direction.into(), max_distance), false);
        self.search(ray.cast, filter, |body, limit| {
            is_hit = ray.first_on::<V>(body, limit, filter).is_some();
            (!is_hit).then_some(f32::INFINITY)
        });
        is_hit
    }

    /// The first hitbox that a moving box of this full size would run into. The box slides along
    /// faces that it is flush with.
    pub fn cast_box<V: Vector>(
        &self,
        center: V,
        size: V,
        direction: impl Into<V>,
        max_distance: f32,
        filter: &HitboxFilter,
    ) -> Option<Hit<V>> {
        let probe =
            Probe::new((placed(center, size), None), direction.into().to_3d(), max_distance)
                .leaving(self, filter);
        Some(probe.on_surface(&self.first(&probe, filter)?, self, filter))
    }

    /// The same for any hitbox, from where it would be if its entity had the transform `pose` in the world.
    ///
    /// The direction says whether the hit is 2D or 3D, so it is a vector: pass a [`Dir3`] as `*direction`.
    pub fn cast_hitbox<V: Vector>(
        &self,
        hitbox: &Hitbox,
        pose: Transform,
        direction: V,
        max_distance: f32,
        filter: &HitboxFilter,
    ) -> Option<Hit<V>> {
        let probes = figures(hitbox, &pose)?
            .into_iter()
            .map(|it| Probe::new(it.figure, direction.to_3d(), max_distance).leaving(self, filter));
        let all = probes.filter_map(|probe| Some((self.first::<V>(&probe, filter)?, probe)));
        let (met, probe) = all.min_by_key(|(met, _)| met.order)?;
        Some(probe.on_surface(&met, self, filter))
    }

    fn first<V: Vector>(&self, probe: &Probe, filter: &HitboxFilter) -> Option<Met<'_, V>> {
        let mut first = None::<Met<V>>;
        self.search(probe.cast, filter, |body, limit| {
            first = first
                .into_iter()
                .chain(probe.first_on(body, limit, filter))
                .min_by_key(|met| met.order);
            Some(first.map_or(f32::INFINITY, |met| met.hit.distance))
        });
        first
    }
}
