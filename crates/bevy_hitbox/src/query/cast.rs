//! Rays and box casts. A ray is a cast of a box with no size.

use bevy::{math::DVec3, platform::collections::HashSet, prelude::*};
use hitbox_tree::{Cast, Vector};

use super::{Hit, HitboxFilter, HitboxQuery, placed, ranked};
use crate::{
    geometry::{
        impact::{Face, impact},
        path::{Exact, Leg},
        placed::Placed,
        shape::refine,
    },
    store::Body,
};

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

    /// Every hitbox on a ray, nearest first. A grid is listed once for each tag and kind of tile.
    pub fn ray_all<V: Vector>(
        &self,
        origin: V,
        direction: impl Into<V>,
        max_distance: f32,
        filter: &HitboxFilter,
    ) -> Vec<Hit<V>> {
        let (ray, mut hits) = (Probe::ray(origin, direction.into(), max_distance), Vec::new());
        self.search(ray.cast, filter, |body| {
            hits.extend(ray.test(body).map(|(hit, tie)| (ranked(hit, tie, body), body)));
            Some(f32::INFINITY)
        });
        hits.sort_unstable_by_key(|((order, _), _)| *order);
        let mut listed = HashSet::new();
        hits.retain(|(_, body)| {
            body.is_whole() || listed.insert((body.entity(), body.role().group))
        });
        hits.into_iter().map(|((_, hit), _)| hit).collect()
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
        self.search(ray.cast, filter, |body| {
            is_hit = ray.test::<V>(body).is_some();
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
        let probe = Probe::new(placed(center, size), direction.into().to_3d(), max_distance);
        self.first(probe.cast, filter, |body| probe.test(body))
    }
}

struct Probe {
    shape: Placed,
    leg: Leg,
    /// The length of `leg`.
    unit: f64,
    max_distance: f32,
    cast: Cast,
}

impl Probe {
    fn ray<V: Vector>(origin: V, direction: V, max_distance: f32) -> Self {
        Self::new(placed(origin, V::from_3d(Vec3::ZERO)), direction.to_3d(), max_distance)
    }

    fn new(shape: Placed, direction: Vec3, max_distance: f32) -> Self {
        let from = Exact::from(shape.bounds());
        let heading =
            if direction == Vec3::ZERO { DVec3::ZERO } else { direction.as_dvec3().normalize() };
        // A power of two that is long enough not to be lost in the rounding of the coordinates.
        let reach = 2.0 * f64::from(shape.center().abs().max_element()).max(0.5);
        let unit = f64::from_bits(reach.to_bits() & f64::INFINITY.to_bits());
        let to = Exact { min: from.min + heading * unit, max: from.max + heading * unit };
        let cast = Cast::bounds(shape.bounds(), heading.as_vec3()).within(max_distance);
        Self { shape, leg: Leg::new(from, to), unit, max_distance, cast }
    }

    /// The hit on a body. Of two at one distance, the one that is met more squarely is better.
    fn test<V: Vector>(&self, body: Body) -> Option<(Hit<V>, f32)> {
        let still = Leg::new(body.bounds(), body.bounds());
        let impact = impact(&self.shape, &self.leg, &still, BVec3::FALSE)?;
        let impact = refine(impact, [None, body.outline()], [&self.leg, &still])?;
        let distance = (impact.time * self.unit) as f32;
        let hit = Hit::new(body, distance, impact.point, impact.face.map(Face::normal));
        (hit.distance <= self.max_distance).then_some((hit, -impact.breadth as f32))
    }
}
