//! Which way is up.

use glam::{BVec3, DMat3, DVec3, Vec3, dvec3};

use crate::{Side, bounds::ordered, tolerance::NEARLY_SQUARE};

/// A body's up in the world. Along the six axes, all that is worked out from it is exact.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Up {
    vector: DVec3,
    side: Side,
    is_axis: bool,
}

impl Default for Up {
    fn default() -> Self {
        Self::Y
    }
}

impl Up {
    /// Towards +y.
    pub const Y: Self = Self { vector: DVec3::Y, side: Side::Above, is_axis: true };

    /// The direction must be finite and have a length.
    pub fn new(direction: Vec3) -> Self {
        let (vector, side) = (direction.as_dvec3().normalize() + 0.0, Side::towards(direction));
        debug_assert!(vector.is_finite(), "{direction} is no direction");
        let is_axis = direction.cmpne(Vec3::ZERO).bitmask().count_ones() == 1;
        Self { vector: if is_axis { side.normal().into() } else { vector }, side, is_axis }
    }

    /// The unit vector.
    #[inline(always)]
    pub fn vector(&self) -> DVec3 {
        self.vector
    }

    /// The side of a box that is most nearly its top.
    #[inline(always)]
    pub fn side(&self) -> Side {
        self.side
    }

    /// Whether it lies exactly along an axis.
    #[inline(always)]
    pub fn is_axis(&self) -> bool {
        self.is_axis
    }

    /// The height of a point, or how far a vector rises.
    #[inline(always)]
    pub fn height(&self, vector: impl Into<DVec3>) -> f64 {
        self.vector.dot(vector.into())
    }

    /// A vector without its rise.
    #[inline(always)]
    pub fn level(&self, vector: impl Into<DVec3>) -> DVec3 {
        let vector = vector.into();
        vector - self.vector * self.height(vector)
    }

    /// The point straight above or below another, at a height.
    #[inline(always)]
    pub fn at_height(&self, point: impl Into<DVec3>, height: f64) -> DVec3 {
        self.level(point) + self.vector * height
    }

    /// The turn that takes +y to it by the shortest way. That to -y is about z.
    pub fn turn(&self) -> DMat3 {
        let DVec3 { x, y, z } = self.vector;
        if z == 0.0 {
            return DMat3::from_cols(dvec3(y, 0.0 - x, 0.0), self.vector, DVec3::Z);
        }
        let share = (1.0 - y) / (x * x + z * z);
        let both = 0.0 - x * z * share;
        let [right, back] =
            [dvec3(y + z * z * share, 0.0 - x, both), dvec3(both, -z, y + x * x * share)];
        DMat3::from_cols(right, self.vector, back)
    }

    /// A vector along axes of which one is upright. They are those of the world, if it has such an axis.
    #[inline]
    pub fn to_squared(&self, vector: Vec3) -> Vec3 {
        if self.is_axis { vector } else { (self.turn().transpose() * vector.as_dvec3()).as_vec3() }
    }

    /// The reverse of [`to_squared`](Self::to_squared).
    #[inline]
    pub fn unsquared(&self, vector: Vec3) -> Vec3 {
        if self.is_axis { vector } else { (self.turn() * vector.as_dvec3()).as_vec3() }
    }

    /// The [squared](Self::to_squared) axes along which a face stops a body.
    #[inline]
    pub fn axes_of(&self, normal: Vec3) -> BVec3 {
        match self.is_axis {
            true => normal.cmpne(Vec3::ZERO),
            false => self.to_squared(normal).abs().cmpgt(Vec3::splat(NEARLY_SQUARE as f32)),
        }
    }

    /// Whether a face looks down more than any other way.
    #[inline]
    pub fn is_ceiling(&self, normal: DVec3) -> bool {
        -self.height(normal) >= self.most_across(normal)
    }

    /// How far a vector goes along the level axis on which it goes furthest. A slanted up has no such axes, and any way counts.
    #[inline]
    pub fn most_across(&self, vector: DVec3) -> f64 {
        let across = self.level(vector);
        if self.is_axis { across.abs().max_element() } else { across.length() }
    }

    /// How far a box reaches upwards, from its centre.
    #[inline(always)]
    pub fn reach(&self, half: Vec3) -> f64 {
        self.vector.abs().dot(half.into())
    }

    /// A key by which moves of one length sort as they win ties: along up first, then along the other axes in order, and
    /// then towards up and the positive sides.
    #[inline]
    pub fn tie_order(&self, moved: Vec3) -> [i32; 5] {
        let (Vec3 { x, y, z }, sign) = (moved, self.side.sign());
        let [rise, first, second] = match self.side.axis() {
            0 => [sign * x, y, z],
            1 => [sign * y, x, z],
            _ => [sign * z, y, x],
        };
        [-rise.abs(), -first.abs(), -rise, -first, -second].map(ordered)
    }
}
