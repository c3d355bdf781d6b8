//! The sides of a box.

#[cfg(feature = "reflect")]
use bevy_reflect::std_traits::ReflectDefault;
use glam::{DVec3, Vec3};

use crate::buffers::set_bits;

/// One of the six sides of a box, with y up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "reflect",
    derive(bevy_reflect::Reflect, serde::Serialize, serde::Deserialize),
    reflect(Clone, Debug, Default, PartialEq),
    type_path = "bevy_hitbox"
)]
pub enum Side {
    /// Towards +y.
    #[default]
    Above,
    /// Towards -y.
    Below,
    /// Towards +x.
    Right,
    /// Towards -x.
    Left,
    /// Towards +z, like `Transform::back`.
    Back,
    /// Towards -z, like `Transform::forward`.
    Forward,
}

impl Side {
    /// All sides, in the order in which they win ties.
    pub const ALL: [Self; 6] =
        [Self::Above, Self::Below, Self::Right, Self::Left, Self::Back, Self::Forward];

    /// The unit vector that points to this side.
    #[inline]
    pub const fn normal(self) -> Vec3 {
        [Vec3::Y, Vec3::NEG_Y, Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z][self as usize]
    }

    /// The side across the box.
    #[must_use]
    #[inline]
    pub const fn opposite(self) -> Self {
        Self::ALL[self as usize ^ 1]
    }

    /// The side that a direction points to most.
    #[doc(hidden)]
    #[inline]
    pub fn towards(direction: Vec3) -> Self {
        let Vec3 { x, y, z } = direction;
        let pick = |along: f32, side: Self| if along < 0.0 { side.opposite() } else { side };
        if z.abs() > x.abs() && z.abs() > y.abs() {
            pick(z, Self::Back)
        } else if x.abs() > y.abs() {
            pick(x, Self::Right)
        } else {
            pick(y, Self::Above)
        }
    }

    /// The side that a direction points to exactly, if it lies along an axis.
    #[doc(hidden)]
    #[inline(always)]
    pub fn along(direction: DVec3) -> Option<Self> {
        let pick = |value: f64, side: Self| Some(if value > 0.0 { side } else { side.opposite() });
        match (direction.x == 0.0, direction.y == 0.0, direction.z == 0.0) {
            (true, false, true) => pick(direction.y, Self::Above),
            (false, true, true) => pick(direction.x, Self::Right),
            (true, true, false) => pick(direction.z, Self::Back),
            _ => None,
        }
    }

    /// The sides that a rectangle, or else a cuboid, can be left through.
    #[inline]
    #[doc(hidden)]
    pub fn usable(is_rectangle: bool) -> &'static [Self] {
        &Self::ALL[..if is_rectangle { 4 } else { 6 }]
    }

    /// The index of this side's axis in a vector.
    #[inline]
    #[doc(hidden)]
    pub const fn axis(self) -> usize {
        match self {
            Self::Right | Self::Left => 0,
            Self::Above | Self::Below => 1,
            Self::Back | Self::Forward => 2,
        }
    }

    /// Whether coordinates grow towards this side.
    #[inline]
    #[doc(hidden)]
    pub const fn is_positive(self) -> bool {
        self as usize & 1 == 0
    }

    /// 1 for a positive side, and else -1.
    #[inline]
    #[doc(hidden)]
    pub const fn sign(self) -> f32 {
        if self.is_positive() { 1.0 } else { -1.0 }
    }

    /// Whether coordinate `a` lies further towards this side than `b`.
    #[inline]
    #[doc(hidden)]
    pub fn is_beyond(self, a: f32, b: f32) -> bool {
        self.sign() * a > self.sign() * b
    }

    /// Whichever coordinate lies further towards this side.
    #[inline]
    #[doc(hidden)]
    pub fn furthest(self, a: f32, b: f32) -> f32 {
        if self.is_beyond(b, a) { b } else { a }
    }
}

/// A face of a one-way with an inside blocks only if its normal has more than this along the blocking direction. With less, the
/// end of a plank would become a wall as soon as that tilts.
pub const LEAST_LEAN: f64 = 0.25;

/// A set of sides. That of a one-way whose direction lies along no axis also holds this direction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sides(u64);

impl Sides {
    /// No side.
    pub const NONE: Self = Self(0);
    /// All six.
    pub const ALL: Self = Self(0b11_1111);

    /// One side.
    #[inline]
    pub const fn only(side: Side) -> Self {
        Self(1 << side as u8)
    }

    /// The sides that lean towards a unit vector.
    pub fn facing(direction: Vec3) -> Self {
        if let Some(side) = Side::along(direction.into()) {
            return Self::only(side);
        }
        let leans = |side: &Side| f64::from(side.normal().dot(direction)) > LEAST_LEAN;
        let [x, y, z] =
            direction.to_array().map(|it| u64::from(((it * 32767.0) as i16).cast_unsigned()));
        Self(Self::from_iter(Side::ALL.into_iter().filter(leans)).0 | x << 16 | y << 32 | z << 48)
    }

    /// That vector, unless it lies along an axis.
    #[inline]
    pub fn slanted_direction(self) -> Option<DVec3> {
        let coordinate = |shift: u8| f64::from(((self.0 >> shift) as u16).cast_signed());
        (self.0 > Self::ALL.0).then(|| DVec3::from([16, 32, 48].map(coordinate)).normalize())
    }

    /// Whether it has no side.
    #[inline]
    pub fn is_empty(self) -> bool {
        self == Self::NONE
    }

    /// Whether it has a side.
    #[inline]
    pub fn contains(self, side: Side) -> bool {
        self.0 >> side as u8 & 1 != 0
    }

    /// The sides that either has.
    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// The sides that `other` lacks.
    #[inline]
    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// Its sides, in the order of [`Side::ALL`].
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = Side> + use<> {
        set_bits(self.0 & Self::ALL.0).map(|bit| Side::ALL[bit])
    }
}

impl FromIterator<Side> for Sides {
    #[inline]
    fn from_iter<I: IntoIterator<Item = Side>>(sides: I) -> Self {
        sides.into_iter().map(Self::only).fold(Self::NONE, Self::union)
    }
}
