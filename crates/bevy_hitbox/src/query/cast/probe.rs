//! One convex shape on its way along a line.

use bevy::{math::DVec3, prelude::*};
use hitbox_core::{
    pair::{Impact, Pairing, RayTest, impact, ray_test, refine},
    path::{Exact, Leg},
    plane::Plane,
    shape::{Outline, Placed, composite::Leaf},
    tolerance::CAST_MARGIN,
};
use hitbox_tree::{Cast, Next, Vector};

use crate::{
    Part,
    frame::Figure,
    query::{Hit, HitboxFilter, HitboxQuery, Order, order, placed},
    rules::Arrival,
    store::Body,
};

pub(in crate::query) struct Probe {
    shape: Placed,
    outline: Option<Outline>,
    leg: Leg,
    heading: DVec3,
    /// The length of `leg`.
    unit: f64,
    max_distance: f32,
    pub(in crate::query) cast: Cast,
    /// The faces that it starts in and is leaving, if it is to skip those.
    left: Vec<Plane>,
}

/// A body that a probe runs into.
#[derive(Clone, Copy)]
pub(super) struct Met<'a, V> {
    pub(super) order: Order,
    pub(super) hit: Hit<V>,
    pub(super) body: Body<'a>,
    distance: f64,
    breadth: f64,
}

/// Where a probe meets a shape.
#[derive(Clone, Copy)]
pub(in crate::query) struct Reached {
    distance: f64,
    /// How far their boxes overlap across the face. It is infinite for a ray through a triangle.
    pub(in crate::query) breadth: f64,
    point: Vec3,
    normal: Option<Vec3>,
}

impl Reached {
    #[inline]
    pub(in crate::query) fn hit<V: Vector>(
        &self,
        entity: Entity,
        owner: Entity,
        part: Part,
    ) -> Hit<V> {
        let (point, normal) = (V::from_3d(self.point), self.normal.map(V::from_3d));
        Hit { entity, owner, part, distance: self.distance as f32, point, normal }
    }
}

impl Probe {
    pub(in crate::query) fn ray<V: Vector>(origin: V, direction: V, max_distance: f32) -> Self {
        Self::new((placed(origin, V::from_3d(Vec3::ZERO)), None), direction.to_3d(), max_distance)
    }

    pub(super) fn new((shape, outline): Figure, direction: Vec3, max_distance: f32) -> Self {
        let from = if outline.is_some() { shape.exact() } else { shape.bounds().into() };
        let direction = if shape.is_rectangle() { direction.with_z(0.0) } else { direction };
        let heading =
            if direction == Vec3::ZERO { DVec3::ZERO } else { direction.as_dvec3().normalize() };
        // A power of two that is long enough not to be lost in the rounding of the coordinates.
        let reach = 2.0 * f64::from(shape.center().abs().max_element()).max(0.5);
        let unit = f64::from_bits(reach.to_bits() & f64::INFINITY.to_bits());
        let to = Exact { min: from.min + heading * unit, max: from.max + heading * unit };
        let cast = Cast::bounds(shape.bounds(), heading.as_vec3()).within(max_distance);
        Self {
            shape,
            outline,
            leg: Leg::new(from, to),
            heading,
            unit,
            max_distance,
            cast,
            left: Vec::new(),
        }
    }

    /// Finds the faces that it is leaving, if the filter skips those. It then also passes the solids that carry on such a face.
    pub(super) fn leaving(mut self, query: &HitboxQuery, filter: &HitboxFilter) -> Self {
        if filter.skips_leaving {
            query.for_each_touching(self.shape.bounds(), filter, |body| {
                let (placed, outline) = body.figure();
                let pairing =
                    Pairing::new(&self.shape, self.outline.as_ref(), &placed, outline.as_deref());
                let pair = pairing.at(&self.shape);
                let way_out = pair.penetration().normal;
                if pair.is_in()
                    && way_out.dot(self.heading) >= 0.0
                    && pair.is_face_of_solid(way_out)
                {
                    self.left.push(pair.solids_face(way_out));
                }
            });
        }
        self
    }

    /// Where it first meets a body. Leaves that are beyond `limit` are left out.
    #[inline]
    pub(super) fn first_on<'a, V: Vector>(
        &self,
        body: Body<'a>,
        limit: f32,
        filter: &HitboxFilter,
    ) -> Option<Met<'a, V>> {
        if !body.has_leaves() {
            return self.test(body, filter);
        }
        let mut first = None::<Met<V>>;
        body.cast_leaves((self.leg.from, self.heading), limit.min(self.max_distance), |leaf| {
            let met = self.test(leaf, filter).filter(|_| filter.admits_leaf(leaf));
            first = first.into_iter().chain(met).min_by_key(|met| met.order);
            first.map_or(Next::Continue, |met| Next::Within(met.hit.distance))
        });
        first
    }

    /// Adds where it meets each leaf of a body.
    pub(super) fn all_on<'a, V: Vector>(
        &self,
        body: Body<'a>,
        filter: &HitboxFilter,
        all: &mut Vec<Met<'a, V>>,
    ) {
        body.cast_leaves((self.leg.from, self.heading), self.max_distance, |leaf| {
            all.extend(self.test(leaf, filter).filter(|_| filter.admits_leaf(leaf)));
            Next::Continue
        });
    }

    /// Where it first meets a figure that is in no store, with the triangle if that is a mesh.
    pub(in crate::query) fn first_on_figure(
        &self,
        (whole, outline): &Figure,
        filter: &HitboxFilter,
    ) -> Option<(Reached, Option<Leaf>)> {
        let Some(Outline::Composite(instance)) = outline else {
            return Some((self.reach(whole, outline.as_ref(), filter)?, None));
        };
        let mut first = None::<(Reached, Option<Leaf>)>;
        instance.cast((self.leg.from, self.heading), self.max_distance, whole, |leaf| {
            let (placed, outline) = instance.leaf(leaf, whole);
            let met = self
                .reach(&placed, Some(&outline), filter)
                .map(|it| (it, instance.has_faces().then_some(leaf)));
            first =
                first.into_iter().chain(met).min_by(|a, b| a.0.distance.total_cmp(&b.0.distance));
            first.map_or(Next::Continue, |(it, _)| Next::Within(it.distance as f32))
        });
        first
    }

    /// Of two hits at one distance, the one that is met more squarely is better.
    fn test<'a, V: Vector>(&self, body: Body<'a>, filter: &HitboxFilter) -> Option<Met<'a, V>> {
        let (placed, outline) = body.figure();
        let reached @ Reached { distance, breadth, point, .. } =
            self.reach(&placed, outline.as_deref(), filter)?;
        let hit = reached.hit(body.entity(), body.role().owner, body.part_at(point));
        Some(Met {
            order: order(&hit, -breadth as f32, &placed.bounds()),
            hit,
            body,
            distance,
            breadth,
        })
    }

    /// Where it meets a convex shape, unless the filter skips that.
    #[inline]
    fn reach(
        &self,
        placed: &Placed,
        outline: Option<&Outline>,
        filter: &HitboxFilter,
    ) -> Option<Reached> {
        let is_skipped = |reached: &Reached| {
            let pairing = Pairing::new(&self.shape, self.outline.as_ref(), placed, outline);
            let (pair, rounding) =
                (pairing.at(&self.shape), CAST_MARGIN * placed.rounding().length());
            let is_behind = |face: &Plane| {
                pair.solids_face(face.normal).offset <= face.offset + f64::from(rounding)
            };
            reached.normal.is_none() && pair.penetration().normal.dot(self.heading) >= 0.0
                || self.left.iter().any(is_behind)
        };
        self.first_touch(placed, outline).filter(|it| !filter.skips_leaving || !is_skipped(it))
    }

    /// Where it meets a convex shape, if that is within its range.
    #[inline]
    fn first_touch(&self, placed: &Placed, outline: Option<&Outline>) -> Option<Reached> {
        let is_in_range = |it: &Reached| it.distance as f32 <= self.max_distance;
        if let Some(Outline::Face(corners)) = outline.filter(|_| self.is_ray_in_3d()) {
            let (origin, offset) =
                (self.leg.from.min, placed.position.as_dvec3() - self.leg.from.min);
            match ray_test(corners.map(|corner| corner.as_dvec3() + offset), self.heading) {
                RayTest::Miss => return None,
                RayTest::Hit(distance, normal) => {
                    let point = (origin + self.heading * distance).as_vec3();
                    let normal = Some(normal.as_vec3() + 0.0);
                    return Some(Reached { distance, breadth: f64::INFINITY, point, normal })
                        .filter(is_in_range);
                }
                RayTest::Undecided => {}
            }
        }
        let mut still = Leg::new(placed.bounds(), placed.bounds());
        let impact = impact(&self.shape, &self.leg, &still)?;
        if outline.is_some() {
            still = Leg::new(placed.exact(), placed.exact());
        }
        let within =
            |slack| refine(impact, [self.outline.as_ref(), outline], [&self.leg, &still], slack);
        // Bounds are rounded, so a ray at the joint of two pieces may be offered only the one that it just misses.
        let is_ray_at_piece = self.shape.half().xy() == Vec2::ZERO
            && matches!(outline, Some(Outline::Segment(_) | Outline::Facet(_)));
        let nearly = || is_ray_at_piece.then(|| within(-placed.rounding() / 2.0)).flatten();
        let Impact { time, breadth, point, normal, .. } =
            within(self.shape.slack()).or_else(|| nearly().filter(|it| it.normal.is_some()))?;
        Some(Reached { distance: time * self.unit, breadth, point, normal }).filter(is_in_range)
    }

    fn is_ray_in_3d(&self) -> bool {
        self.outline.is_none() && self.leg.from.min == self.leg.from.max
    }

    /// A hit, with the normal of the surface that its body makes with those that abut it. A probe that starts
    /// on a covered face has started inside.
    pub(super) fn on_surface<V: Vector>(
        &self,
        met: &Met<V>,
        query: &HitboxQuery,
        filter: &HitboxFilter,
    ) -> Hit<V> {
        let hit = self.on_bare_face(met, query, filter);
        let normal =
            hit.normal.filter(|_| self.shape.half().xy() == Vec2::ZERO && met.body.has_outline());
        normal.map_or(hit, |normal| Hit {
            point: V::from_3d(self.in_front(met, normal.to_3d())),
            ..hit
        })
    }

    /// The point of a hit, rounded to the front of the surface, so that a ray which leaves from it is clear.
    fn in_front<V: Vector>(&self, met: &Met<V>, normal: Vec3) -> Vec3 {
        let speck = self.shape.at(met.hit.point.to_3d());
        let pairing = met.body.met_by(&speck, None);
        let (face, mut point) = (pairing.at(&speck).plane(normal.into()), speck.position);
        if let Some((side, flush)) = face.rounded().bound() {
            point[side.axis()] = side.furthest(point[side.axis()], flush);
            return point;
        }
        let step = normal * met.body.placed().rounding().max_element() / 4.0;
        (0..16)
            .map(|steps| point + step * steps as f32)
            .find(|&it| face.depth(it.into()) < 0.0)
            .unwrap_or(point)
    }

    fn on_bare_face<V: Vector>(
        &self,
        met: &Met<V>,
        query: &HitboxQuery,
        filter: &HitboxFilter,
    ) -> Hit<V> {
        let Some(normal) = met.hit.normal.map(|it| it.to_3d()) else { return met.hit };
        if met.breadth == f64::INFINITY && met.body.id().is_leaf() && !met.body.role().is_in_grid {
            return met.hit;
        }
        let at = self.shape.position.as_dvec3() + self.heading * met.distance;
        let arrival = Arrival {
            body: met.body,
            placed: self.shape.at(at.as_vec3()),
            outline: self.outline.as_ref(),
            at,
        };
        let admitted = |body: Body| query.admits(body, filter) && filter.admits_leaf(body);
        let bare = arrival.bare_face(normal, self.heading, met.breadth, admitted);
        let normal = bare.map_or(normal.into(), |it| it.normal);
        let is_thin = self.shape.half().cmpeq(Vec3::ZERO).any();
        let is_inside =
            met.distance == 0.0 && is_thin && arrival.surface(admitted).is_shut_in(at, normal);
        // The face may be a neighbour's. Of merged cells, it is that of the cell which the probe came along.
        let body = bare.and_then(|it| it.neighbour).map_or(met.body, |id| met.body.store.at(id));
        let part = if body.role().is_in_grid || bare.is_some() {
            let along = self.heading.reject_from_normalized(normal).normalize_or_zero().as_vec3();
            body.part_at(
                met.hit.point.to_3d() - along * CAST_MARGIN * arrival.slack().max_element(),
            )
        } else {
            met.hit.part
        };
        let normal = (!is_inside).then(|| V::from_3d(normal.as_vec3() + 0.0));
        Hit { entity: body.entity(), owner: body.role().owner, part, normal, ..met.hit }
    }
}
