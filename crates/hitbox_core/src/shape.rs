//! The one interface to exact shapes. Two upright boxes are answered from their bounds, and any
//! other pair as convex shapes in `f64`.

pub mod composite;
pub mod hull;
pub mod placed;
pub mod polygon;
pub mod polytope;

use glam::{DVec3, Vec2, Vec3};

use crate::{
    Bounds,
    bounds::intersection,
    pair::{
        ball::Ball,
        convex::{Convex, Entry, Move},
        impact::{Face, Impact},
    },
    path::Leg,
};
use composite::Instance;
use polytope::Polytope;
use std::{borrow::Cow, sync::Arc};

/// What a shape is within its bounds, if it is not an upright box.
#[derive(Clone, Debug, PartialEq)]
pub enum Outline {
    Round {
        radius: f32,
    },
    Capsule {
        radius: f32,
        /// From the centre to that of a cap.
        half: Vec3,
    },
    /// From the centre to three faces.
    Turned([Vec3; 3]),
    /// From the centre to its corners.
    Triangle([Vec2; 3]),
    Hull(Arc<Polytope>),
    /// It is not convex, so only its leaves are asked about. Whole, it counts as its bounds.
    Composite(Arc<Instance>),
    /// The rest are pieces of something larger. Their corners are from the entity's position, so that
    /// neighbours share them to the bit.
    Segment([Vec2; 2]),
    Facet([Vec2; 3]),
    Face([Vec3; 3]),
    /// Only the edge between the last two is slanted. In 3D it runs along z.
    Ramp([Vec2; 4]),
}

/// A shape in the world.
#[derive(Clone, Debug)]
pub struct Shape<'a> {
    pub bounds: Bounds,
    /// With none, it is its bounds.
    pub outline: Option<Cow<'a, Outline>>,
}

/// How one shape lies in another.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct HitboxPenetration {
    /// The direction in which the first would leave the second.
    pub normal: Vec3,
    /// How far it would have to go. For a shape that is wholly inside a polygon, it can be too little.
    pub depth: f32,
    /// The middle of where they meet. Between 2D shapes its z is zero.
    pub point: Vec3,
}

impl From<Bounds> for Shape<'_> {
    fn from(bounds: Bounds) -> Self {
        Self { bounds, outline: None }
    }
}

impl Shape<'_> {
    #[inline]
    pub fn is_box(&self) -> bool {
        self.outline.is_none()
    }

    /// A 2D shape spans all of z, so against one, both are flattened.
    fn convex_pair(&self, other: &Self) -> [Convex; 2] {
        let is_flat = self.bounds.is_rectangle() || other.bounds.is_rectangle();
        [self, other].map(|shape| Convex::new(shape.outline.as_deref(), shape.bounds, is_flat))
    }

    /// Two round shapes, which are the commonest after boxes and need no hull.
    #[inline(always)]
    fn ball_pair(&self, other: &Self) -> Option<[Ball; 2]> {
        let is_flat = self.bounds.is_rectangle() || other.bounds.is_rectangle();
        let ball = |shape: &Self| match shape.outline.as_deref() {
            Some(&Outline::Round { radius }) => Some(Ball::new(shape.bounds, radius, is_flat)),
            _ => None,
        };
        Some([ball(self)?, ball(other)?])
    }

    /// Whether the two share more than their surfaces.
    #[inline(always)]
    pub fn overlaps(&self, other: &Self) -> bool {
        if !self.bounds.overlaps(&other.bounds) {
            return false;
        }
        if self.is_box() && other.is_box() {
            return true;
        }
        match self.ball_pair(other) {
            Some([a, b]) => a.depth_in(&b) > 0.0,
            None => self.outlines_overlap(other),
        }
    }

    fn outlines_overlap(&self, other: &Self) -> bool {
        let [a, b] = self.convex_pair(other);
        a.parting(DVec3::ZERO, &b).depth > 0.0
    }

    /// Whether the two share any point.
    pub fn touches(&self, other: &Self) -> bool {
        if !self.bounds.touches(&other.bounds) {
            return false;
        }
        if self.is_box() && other.is_box() {
            return true;
        }
        let [a, b] = self.convex_pair(other);
        a.parting(DVec3::ZERO, &b).depth >= 0.0
    }

    /// The point of the shape that is nearest to `point`, whose z is ignored if it `is_2d`.
    pub fn nearest(&self, point: Vec3, is_2d: bool) -> Vec3 {
        if self.is_box() {
            return point.clamp(self.bounds.min, self.bounds.max);
        }
        let convex =
            Convex::new(self.outline.as_deref(), self.bounds, is_2d || self.bounds.is_rectangle());
        convex.nearest(point.as_dvec3()).as_vec3()
    }

    /// How far this is in `other` along a normal.
    pub fn depth_along(&self, other: &Self, normal: Vec3) -> f32 {
        let [a, b] = self.convex_pair(other);
        a.depth_along(DVec3::ZERO, &b, normal.as_dvec3()) as f32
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
        let normal = normal.map(|normal| normal.as_dvec3());
        let of_balls = self.ball_pair(other).and_then(|[a, b]| a.penetration(&b, normal));
        let (normal, depth, point) = of_balls.unwrap_or_else(|| {
            let [a, b] = self.convex_pair(other);
            let normal = normal.unwrap_or_else(|| a.parting(DVec3::ZERO, &b).normal);
            (
                normal,
                a.depth_along(DVec3::ZERO, &b, normal),
                a.meeting_point(DVec3::ZERO, &b, normal),
            )
        });
        let mut point = point.as_vec3();
        if self.bounds.is_rectangle() || other.bounds.is_rectangle() {
            point.z = intersection(&self.bounds, &other.bounds).center().z;
        }
        HitboxPenetration { normal: normal.as_vec3() + 0.0, depth: depth as f32, point }
    }
}

/// How two hitboxes lie in each other, given each two of their pieces that overlap.
///
/// A piece's own way out may lead into the next piece. So it is the face that clears them all soonest.
pub fn joint_penetration(pairs: &[[Shape; 2]]) -> Option<HitboxPenetration> {
    /// It tries the ways out of this many, the deepest first.
    const MOST_WAYS: usize = 16;
    let mut deepest =
        Vec::from_iter(pairs.iter().map(|pair @ [a, b]| (a.penetration(b, None), pair)));
    deepest.sort_by(|a, b| b.0.depth.total_cmp(&a.0.depth));
    let mut best = deepest.first()?.0;
    if pairs.len() == 1 {
        return Some(best);
    }
    best.depth = f32::INFINITY;
    let mut try_way = |normal: Vec3| {
        let depth = pairs.iter().map(|[a, b]| a.depth_along(b, normal)).fold(0.0, f32::max);
        if depth < best.depth {
            (best.normal, best.depth) = (normal, depth);
        }
    };
    for (own, [a, b]) in deepest.iter().take(MOST_WAYS) {
        try_way(own.normal);
        let [a, b] = a.convex_pair(b);
        a.for_each_axis(DVec3::ZERO, &b, |way| try_way(way.normal.as_vec3() + 0.0));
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
    let [mover, target] = [0, 1].map(|i| Convex::new(outlines[i], legs[i].from, is_flat));
    let [own, others] = legs.map(|leg| flat(leg.to.center() - leg.from.center()));
    let way = Move {
        from: DVec3::ZERO,
        travel: own - others,
        slack: flat(slack.into()),
        until: f64::INFINITY,
        hits_along_faces: true,
    };
    let Entry { time, normal, .. } = mover.entry(&way, &target)?;
    let at = way.travel * time;
    let out = normal.unwrap_or_else(|| mover.parting(at, &target).normal);
    let mut point = mover.meeting_point(at, &target, out) + others * time;
    if is_flat {
        let [a, b] = legs.map(|leg| leg.at(time));
        point.z = a.min.z.max(b.min.z).midpoint(a.max.z.min(b.max.z));
    }
    let face = normal.map(|normal| Face::Plane(normal.as_vec3() + 0.0));
    Some(Impact { time, face, point: point.as_vec3(), ..boxes })
}
