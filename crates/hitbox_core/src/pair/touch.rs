//! How a body rests against a solid that blocks it.

use arrayvec::ArrayVec;
use glam::{DVec3, Vec3};

use super::{Pair, Penetration};
use crate::{
    Side,
    bounds::{area_across, depths, way_out},
    side::Sides,
    tolerance::{CONTACT_MARGIN, F64_ROUNDING, FLUSH, NEAR, TOUCHING},
};

/// Two normals whose dot product is below this are at a right angle, or further apart.
const RIGHT_ANGLE: f64 = 1e-6;

/// The cover of a contact at a point: less than any area's, and large enough to be compared.
const POINT: f32 = 1e-20;

/// Of two contacts at points, the closer covers more, by this share for each tolerance. So each still supports as fully
/// as the other.
const CLOSER: f32 = 1e-4;

/// The faces at a corner.
pub type Normals = ArrayVec<DVec3, 8>;

/// What counts as resting against a solid.
#[derive(Clone, Copy, Debug)]
pub struct Resting {
    /// The sides of the solid that block.
    pub sides: Sides,
    /// If the solid is dynamic, its slack: it has been rounded too.
    pub solids_slack: Option<Vec3>,
    /// Whether the two are separated only along x.
    pub only_sideways: bool,
}

impl Resting {
    /// Against some sides of a static or kinematic solid.
    #[inline]
    pub fn on(sides: Sides) -> Self {
        Self { sides, solids_slack: None, only_sideways: false }
    }
}

/// A blocking contact.
#[derive(Clone, Copy, Debug)]
pub struct Touch {
    /// The outward direction of the solid's surface.
    pub normal: Vec3,
    /// The side that the normal points to most.
    pub side: Side,
    /// Whether the body is in the solid.
    pub overlaps: bool,
    /// Whether it is no further in than rounding can leave it.
    pub is_flush: bool,
    /// Whether corners meet, so that the surface there may be that of an abutting solid.
    pub is_at_corner: bool,
    /// Whether a curve touches an edge, and has been given the normal of the face beside that edge.
    pub is_on_edge: bool,
    /// The depth in tolerances, up to 1.
    closeness: f32,
}

/// A contact with a curve or a slanted face, at a depth in tolerances.
#[inline(always)]
pub(super) fn at_depth(normal: DVec3, depth: f64) -> Touch {
    let normal = normal.as_vec3() + 0.0;
    Touch {
        normal,
        side: Side::towards(normal),
        overlaps: depth > 1.0,
        is_flush: depth <= CONTACT_MARGIN.into(),
        is_at_corner: false,
        is_on_edge: false,
        closeness: depth.min(1.0) as f32,
    }
}

impl Touch {
    /// That of two boxes that lie flush on one side.
    #[inline(always)]
    pub(super) fn flush(side: Side, overlaps: bool) -> Self {
        Self {
            normal: side.normal(),
            side,
            overlaps,
            is_flush: true,
            is_at_corner: false,
            is_on_edge: false,
            closeness: 0.0,
        }
    }

    /// That of a curve which lies flush on a face.
    #[inline(always)]
    pub fn on_curve(normal: DVec3) -> Self {
        at_depth(normal, 0.0)
    }

    /// What it covers if it has no area.
    #[inline(always)]
    pub fn cover_at_point(&self) -> f32 {
        POINT * (1.0 + CLOSER * self.closeness)
    }

    /// The same contact with another normal.
    #[inline]
    #[must_use]
    pub fn with_normal(self, normal: Vec3) -> Self {
        Self { normal, side: Side::towards(normal), ..self }
    }
}

impl Pair<'_> {
    /// The contact of the two, if the body is in the solid or as near as rounding can leave it.
    #[inline(always)]
    pub fn touch(&self, resting: Resting) -> Option<Touch> {
        let slack = self.margin();
        match self.shapes {
            None => Self { slack, ..*self }.touch_box(resting),
            Some(_) => Self { slack, ..*self }.touch_shape(resting),
        }
    }

    #[inline(always)]
    fn touch_box(&self, Resting { sides, solids_slack, only_sideways }: Resting) -> Option<Touch> {
        let bounds = [self.body.bounds(), *self.solid];
        let (depths, slack) =
            (depths(&bounds[0], &bounds[1]), self.slack + solids_slack.unwrap_or_default());
        let flush_axes = depths.cmple(slack).bitmask();
        let is_on_one_face =
            if only_sideways { flush_axes <= 1 } else { flush_axes.count_ones() <= 1 };
        // A body with no thickness is on an edge where a thin one would be beside it.
        let thin_axes = || bounds[0].min.cmpeq(bounds[0].max).bitmask();
        let is_over_area = is_on_one_face
            || solids_slack.is_none() && (flush_axes & !thin_axes()).count_ones() <= 1;
        // Brushing the edge of a one-way is no contact, wherever the body came from.
        let is_at_edge = || sides != Sides::ALL && flush_axes != 0 && !self.is_outside(sides);
        if !depths.cmpge(-slack).all() || !is_over_area || is_at_edge() {
            return None;
        }
        let side = way_out(&bounds, only_sideways);
        let touch = Touch::flush(side, bounds[0].overlaps(&bounds[1]));
        Some(Touch { is_flush: flush_axes != 0, is_at_corner: !is_on_one_face, ..touch })
    }

    fn touch_shape(&self, Resting { sides, solids_slack, .. }: Resting) -> Option<Touch> {
        let tolerances = if solids_slack.is_some() { 2.0 * TOUCHING } else { TOUCHING };
        if self.plain_way_apart().is_some() {
            return None;
        }
        let Penetration { normal: shortest, depth } = self.penetration();
        // A body that stands on the plane of a leaf may be as far from its edge as from that plane.
        let leaf = self.leaf_normal(shortest).filter(|_| depth < 0.0 && !self.is_round());
        let tolerance = leaf.map_or(0.0, |it| self.tolerance(it)).max(self.tolerance(shortest));
        let depth = depth / tolerance.max(f64::MIN_POSITIVE);
        if depth < -tolerances {
            return None;
        }
        let (mut normal, mut is_at_corner) = (shortest, false);
        if self.is_round() {
            normal = self.face_or(shortest);
        } else if !self.is_deeper_than(2.0 * tolerances) {
            let faces = self.faces();
            if self.is_tip_to_tip(&faces) {
                return None;
            }
            is_at_corner = faces.len() > 1;
            if !self.is_among(sides, shortest) {
                normal = faces.into_iter().find(|&face| self.is_among(sides, face))?;
            }
        }
        let is_on_edge = self.is_round() && normal != shortest;
        (depth > 2.0 * tolerances || self.is_among(sides, normal)).then(|| Touch {
            is_at_corner,
            is_on_edge,
            ..at_depth(normal, depth)
        })
    }

    /// Whether a corner only meets a corner, where the body lies on these [faces](Self::faces). That bears nothing: the body could slip
    /// by on either side.
    pub(crate) fn is_tip_to_tip(&self, faces: &[DVec3]) -> bool {
        let is_square = |a: &DVec3| {
            faces.iter().any(|b| a.dot(*b) < RIGHT_ANGLE && a.dot(*b) > RIGHT_ANGLE - 1.0)
        };
        faces.iter().any(is_square) && !self.body.is_thin()
    }

    /// How much of the body a contact covers: an area where two upright faces meet, and next to nothing elsewhere.
    #[inline(always)]
    pub fn cover(&self, touch: &Touch) -> f32 {
        let area = match self.shapes {
            None => area_across(&self.body.bounds(), self.solid, touch.side),
            Some(shapes) if shapes.is_round() || touch.normal != touch.side.normal() => 0.0,
            Some(shapes) => shapes
                .with_convex(|_, it| it.area_within(touch.side, &self.body.bounds().into()))
                as f32,
        };
        area.max(touch.cover_at_point())
    }

    /// The normal of the face that the body lies well within rounding of, if there is plainly just one.
    #[inline(always)]
    pub fn flush_face(&self) -> Option<DVec3> {
        if self.shapes.is_none() {
            return self
                .touch_box(Resting::on(Sides::ALL))
                .filter(|it| it.is_flush)
                .map(|it| it.normal.into());
        }
        let Penetration { normal, depth } = self.is_round().then(|| self.penetration())?;
        (depth.abs() <= FLUSH * self.tolerance(normal)).then_some(normal)
    }

    /// The faces that a body which touches the solid lies on. It has several only at a corner.
    pub fn faces(&self) -> Normals {
        let mut normals = Normals::new();
        if self.is_round() {
            normals.push(self.penetration().normal);
            return normals;
        }
        let noise = self.noise();
        let ample = NEAR * f64::from(self.slack.element_sum()) + noise;
        self.for_each_way_out(|Penetration { normal, depth }| {
            let is_known = |known: &DVec3| known.distance_squared(normal) < F64_ROUNDING;
            if depth <= ample
                && depth <= NEAR * self.tolerance(normal) + noise
                && !normals.iter().any(is_known)
            {
                _ = normals.try_push(normal);
            }
        });
        normals
    }

    /// The normal of a leaf whose plane the body lies on, or else the given one. A curve that is in a surface by
    /// rounding reaches its inner edges, and would meet those at an angle.
    #[inline]
    pub(super) fn face_or(&self, normal: DVec3) -> DVec3 {
        let lies_on = |&face: &DVec3| {
            self.plane(face).depth(self.at)
                <= FLUSH * self.tolerance(face).min(self.tolerance(normal))
        };
        self.leaf_normal(normal).filter(|&face| face != normal).filter(lies_on).unwrap_or(normal)
    }

    /// If the solid is a leaf with no thickness, the normal of its side that looks more in a direction.
    #[inline]
    fn leaf_normal(&self, direction: DVec3) -> Option<DVec3> {
        let normal = self.shapes?.leaf_normal();
        let along = normal.dot(direction);
        (along != 0.0).then(|| normal * along.signum() + 0.0)
    }
}
