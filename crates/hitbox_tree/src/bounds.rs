use glam::{Vec3, Vec3A};

use crate::Vector;

/// The longest side that counts towards an area, in world units. Any product of two such sides
/// fits in an `f32`, so a rectangle's endless depth turns its area into a multiple of its
/// perimeter, which is the right measure in 2D.
pub(crate) const LONGEST_SIDE: f32 = 1e15;

/// The shortest side that counts towards an area, so that boxes on one line compare by length.
pub(crate) const SHORTEST_SIDE: f32 = 1e-15;

/// An upright box, or a rectangle, which is a box that spans all of z.
///
/// The constructors take [`Vec2`](glam::Vec2)s for a rectangle and [`Vec3`]s for a box.
///
/// ```
/// use hitbox_tree::{Bounds, glam::{Vec3, vec2}};
///
/// let wall = Bounds::from_center_size(vec2(0.0, 0.0), vec2(20.0, 20.0));
/// let player = Bounds::from_center_size(vec2(-18.0, 14.0), vec2(20.0, 20.0));
///
/// let way_out = player.penetration(&wall).unwrap();
/// assert_eq!((way_out.normal, way_out.depth), (Vec3::NEG_X, 2.0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// The corner with the lowest coordinates.
    pub min: Vec3,
    /// The corner with the highest coordinates.
    pub max: Vec3,
}

/// The shortest move that takes one box out of another.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Penetration {
    /// The direction of the move: a unit vector along one axis.
    pub normal: Vec3,
    /// The length of the move.
    pub depth: f32,
}

impl Bounds {
    /// Contains nothing, and leaves any box unchanged in a union.
    pub(crate) const EMPTY: Self = Self { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY };

    /// The box between two opposite corners, in any order.
    #[inline]
    pub fn from_corners<V: Vector>(a: V, b: V) -> Self {
        let (a, b) = (a.to_3d(), b.to_3d());
        // `min` and `max` would hide a NaN, which `is_finite` has to see.
        let ordered = a.cmple(b);
        Self::spanning::<V>(Vec3::select(ordered, a, b), Vec3::select(ordered, b, a))
    }

    /// The box of this full size around a centre. The size counts by absolute value.
    #[inline]
    pub fn from_center_size<V: Vector>(center: V, size: V) -> Self {
        let (center, half) = (center.to_3d(), size.to_3d().abs() * 0.5);
        Self::spanning::<V>(center - half, center + half)
    }

    /// The box that reaches from `corner` to `corner + size`.
    #[inline]
    pub fn from_corner_size<V: Vector>(corner: V, size: V) -> Self {
        Self::from_corners(corner, V::from_3d(corner.to_3d() + size.to_3d()))
    }

    #[inline]
    fn spanning<V: Vector>(min: Vec3, max: Vec3) -> Self {
        let bounds = Self { min, max };
        if V::IS_2D { bounds.to_rectangle() } else { bounds }
    }

    /// The rectangle with the same extent in x and y.
    #[inline]
    #[must_use]
    pub fn to_rectangle(&self) -> Self {
        Self { min: self.min.with_z(f32::MIN), max: self.max.with_z(f32::MAX) }
    }

    /// Whether this spans all of z.
    #[inline]
    pub fn is_rectangle(&self) -> bool {
        self.min.z == f32::MIN && self.max.z == f32::MAX
    }

    /// Whether no coordinate is infinite or NaN.
    #[inline]
    pub fn is_finite(&self) -> bool {
        self.min.is_finite() && self.max.is_finite()
    }

    /// The middle of the box. A rectangle's z is zero.
    #[inline]
    pub fn center(&self) -> Vec3 {
        self.min * 0.5 + self.max * 0.5
    }

    /// The full size. A rectangle's z is infinite.
    #[inline]
    pub fn size(&self) -> Vec3 {
        self.max - self.min
    }

    /// Whether the boxes share more than a face, an edge or a corner.
    #[inline]
    pub fn overlaps(&self, other: &Self) -> bool {
        let [[min, max], [others_min, others_max]] = [self.corners(), other.corners()];
        (min.cmplt(others_max) & others_min.cmplt(max)).all()
    }

    /// Whether the boxes share any point, if only a corner.
    #[inline]
    pub fn touches(&self, other: &Self) -> bool {
        let [[min, max], [others_min, others_max]] = [self.corners(), other.corners()];
        (min.cmple(others_max) & others_min.cmple(max)).all()
    }

    /// Whether no part of `other` lies outside this box.
    #[inline]
    pub fn contains(&self, other: &Self) -> bool {
        let [[min, max], [others_min, others_max]] = [self.corners(), other.corners()];
        (min.cmple(others_min) & others_max.cmple(max)).all()
    }

    #[inline(always)]
    fn corners(&self) -> [Vec3A; 2] {
        [self.min.into(), self.max.into()]
    }

    /// The smallest box that contains both.
    #[inline]
    #[must_use]
    pub fn union(&self, other: &Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// The box with each face moved outwards by `margin`, but not past the range of `f32`.
    #[inline]
    #[must_use]
    pub fn grown(&self, margin: Vec3) -> Self {
        Self { min: (self.min - margin).max(Vec3::MIN), max: (self.max + margin).min(Vec3::MAX) }
    }

    /// The least movement that takes this box out of `other`, if they overlap.
    ///
    /// Ties go to y, then x, then z, and then to the positive direction. Nothing leaves a
    /// rectangle through z.
    pub fn penetration(&self, other: &Self) -> Option<Penetration> {
        if !self.overlaps(other) {
            return None;
        }
        let (forwards, backwards) = (other.max - self.min, self.max - other.min);
        let ways = [
            (Vec3::Y, forwards.y),
            (Vec3::NEG_Y, backwards.y),
            (Vec3::X, forwards.x),
            (Vec3::NEG_X, backwards.x),
            (Vec3::Z, forwards.z),
            (Vec3::NEG_Z, backwards.z),
        ];
        let flat = self.is_rectangle() || other.is_rectangle();
        ways.into_iter()
            .take(if flat { 4 } else { 6 })
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .map(|(normal, depth)| Penetration { normal, depth })
    }

    /// Half the surface area: in proportion to the chance that a random query meets the box.
    #[inline]
    pub(crate) fn area(&self) -> f32 {
        let side = self.size().max(Vec3::splat(SHORTEST_SIDE)).min(Vec3::splat(LONGEST_SIDE));
        side.x * side.y + (side.x + side.y) * side.z
    }
}
