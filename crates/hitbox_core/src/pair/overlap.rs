//! Two shapes that only report. They have no tolerance: overlap is strict.

use glam::{DVec3, Vec3};

use super::{
    Impact,
    convex::Convex,
    entry::{Entry, Move},
    minkowski::Minkowski,
};
use crate::{
    bounds::intersection,
    path::{Exact, Leg},
    shape::{Outline, Shape},
};

/// How one shape lies in another.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct HitboxPenetration {
    /// The direction in which the first would leave the second.
    pub normal: Vec3,
    /// How far it would have to go.
    pub depth: f32,
    /// The middle of where they meet. Between 2D shapes its z is zero.
    pub point: Vec3,
}

impl Shape<'_> {
    /// A 2D shape spans all of z, so against one, z is ignored.
    #[inline(always)]
    fn is_flat_with(&self, other: &Self) -> bool {
        self.bounds.is_rectangle() || other.bounds.is_rectangle()
    }

    /// Lends their Minkowski difference, which is too large to return.
    #[inline(always)]
    fn with_difference<T>(&self, other: &Self, work: impl FnOnce(&Minkowski) -> T) -> T {
        let outlines = [self.outline.as_deref(), other.outline.as_deref()];
        let bounds = [&Exact::from(self.bounds), &Exact::from(other.bounds)];
        let mut shapes = Minkowski::empty();
        shapes.set(outlines, bounds, self.is_flat_with(other));
        work(&shapes)
    }

    /// Whether the two share more than their surfaces.
    #[inline(always)]
    pub fn overlaps(&self, other: &Self) -> bool {
        self.bounds.overlaps(&other.bounds)
            && (self.outline.is_none() && other.outline.is_none() || self.depth_in(other) > 0.0)
    }

    /// Whether the two share any point.
    pub fn touches(&self, other: &Self) -> bool {
        self.bounds.touches(&other.bounds)
            && (self.outline.is_none() && other.outline.is_none() || self.depth_in(other) >= 0.0)
    }

    /// A number with the sign of the depth.
    #[inline(always)]
    fn depth_in(&self, other: &Self) -> f64 {
        // Two balls are the commonest pair after boxes, and need no normal.
        let (Some(&Outline::Round { radius: own }), Some(&Outline::Round { radius: others })) =
            (self.outline.as_deref(), other.outline.as_deref())
        else {
            return self.general_depth_in(other);
        };
        let apart = Exact::from(self.bounds).center() - Exact::from(other.bounds).center();
        f64::from(own) + f64::from(others)
            - if self.is_flat_with(other) { apart.with_z(0.0) } else { apart }.length()
    }

    #[inline(never)]
    fn general_depth_in(&self, other: &Self) -> f64 {
        self.with_difference(other, |it| it.penetration(DVec3::ZERO).depth)
    }

    /// The point of the shape that is nearest to `point`, whose z is ignored if it `is_2d`.
    pub fn nearest(&self, point: Vec3, is_2d: bool) -> Vec3 {
        let Some(outline) = self.outline.as_deref() else {
            return point.clamp(self.bounds.min, self.bounds.max);
        };
        let convex = Convex::new(Some(outline), self.bounds, is_2d || self.bounds.is_rectangle());
        convex.nearest(point.into()).as_vec3()
    }

    /// How far this is in `other` along a normal.
    pub fn depth_along(&self, other: &Self, normal: Vec3) -> f32 {
        self.with_difference(other, |it| it.reach(normal.into()) as f32)
    }

    /// If either is a triangle of a mesh, the nearer way out of `other` across that. The shortest way could lead into
    /// the next triangle.
    pub fn way_across_face(&self, other: &Self) -> Option<Vec3> {
        let corners = [other, self].into_iter().find_map(|shape| match shape.outline.as_deref() {
            Some(Outline::Face(corners)) => Some(corners.map(DVec3::from)),
            _ => None,
        });
        let [a, b, c] =
            corners.filter(|_| !self.bounds.is_rectangle() && !other.bounds.is_rectangle())?;
        let normal = (b - a).cross(c - a).try_normalize()?.as_vec3();
        let is_nearer = self.depth_along(other, normal) <= self.depth_along(other, -normal);
        Some(if is_nearer { normal } else { -normal })
    }

    /// How this lies in `other`: along `normal` if that is given, and else the shortest way out.
    pub fn penetration(&self, other: &Self, normal: Option<Vec3>) -> HitboxPenetration {
        self.with_difference(other, |shapes| {
            let normal = normal.map_or_else(|| shapes.penetration(DVec3::ZERO).normal, DVec3::from);
            let mut point = shapes.shared_point(DVec3::ZERO, normal).as_vec3();
            if self.is_flat_with(other) {
                point.z = intersection(&self.bounds, &other.bounds).center().z;
            }
            HitboxPenetration {
                normal: normal.as_vec3() + 0.0,
                depth: shapes.reach(normal) as f32,
                point,
            }
        })
    }
}

/// How two hitboxes lie in each other, given each two of their pieces that overlap.
///
/// A piece's own way out may lead into the next piece. So it is the face that clears them all soonest.
pub fn joint_penetration<'a>(pairs: &'a [[Shape<'a>; 2]]) -> Option<HitboxPenetration> {
    /// It tries the ways out of this many, the deepest first.
    const MOST_WAYS: usize = 16;
    let own_way = |pair @ [a, b]: &'a [Shape<'a>; 2]| {
        (a.with_difference(b, |it| it.penetration(DVec3::ZERO)), pair)
    };
    let mut deepest = Vec::from_iter(pairs.iter().map(own_way));
    deepest.sort_by(|a, b| (b.0.depth as f32).total_cmp(&(a.0.depth as f32)));
    let [a, b] = deepest.first()?.1;
    let mut best = a.penetration(b, None);
    if pairs.len() == 1 {
        return Some(best);
    }
    best.depth = f32::INFINITY;
    let mut to_clear = Vec::from_iter(pairs);
    let mut try_way = |normal: Vec3| {
        let mut depth = 0.0f32;
        for index in 0..to_clear.len() {
            depth = depth.max(to_clear[index][0].depth_along(&to_clear[index][1], normal));
            if depth >= best.depth {
                // The pair that rules out this way is likely to rule out the next.
                return to_clear[..=index].rotate_right(1);
            }
        }
        (best.normal, best.depth) = (normal, depth);
    };
    for (own, [a, b]) in deepest.iter().take(MOST_WAYS) {
        try_way(own.normal.as_vec3() + 0.0);
        a.with_difference(b, |shapes| {
            shapes.for_each_axis(DVec3::ZERO, |way| try_way(way.normal.as_vec3() + 0.0));
        });
    }
    Some(best)
}

/// From the impact of two boxes on their legs to that of the shapes within them, which may be after
/// time 1. Each keeps its orientation, and they may graze by `slack`.
pub fn refine(
    boxes: Impact,
    outlines: [Option<&Outline>; 2],
    legs: [&Leg; 2],
    slack: Vec3,
) -> Option<Impact> {
    if outlines == [None; 2] {
        return Some(boxes);
    }
    let is_flat = legs.iter().any(|leg| leg.from.rounded().is_rectangle());
    let flat = |travel: DVec3| if is_flat { travel.with_z(0.0) } else { travel };
    let shapes = Minkowski::new(outlines, legs.map(|leg| &leg.from), is_flat);
    let [own, others] = legs.map(|leg| flat(leg.to.center() - leg.from.center()));
    let way = Move {
        from: DVec3::ZERO,
        travel: own - others,
        slack: flat(slack.into()),
        until: f64::INFINITY,
        hits_along_faces: true,
    };
    let Entry { time, normal, .. } = shapes.entry(&way)?;
    let at = way.travel * time;
    let out = normal.unwrap_or_else(|| shapes.penetration(at).normal);
    let mut point = shapes.shared_point(at, out) + others * time;
    if is_flat {
        let [a, b] = legs.map(|leg| leg.at(time));
        point.z = a.min.z.max(b.min.z).midpoint(a.max.z.min(b.max.z));
    }
    Some(Impact {
        time,
        normal: normal.map(|it| it.as_vec3() + 0.0),
        point: point.as_vec3(),
        ..boxes
    })
}
