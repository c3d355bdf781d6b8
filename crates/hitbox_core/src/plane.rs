//! Planes that a position must stay in front of.

use glam::DVec3;

use crate::{
    Side,
    tolerance::{F64_ROUNDING, NEARLY_SQUARE},
    up::Up,
};

/// The positions whose coordinate along `normal` is at least `offset`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plane {
    /// A unit vector that points to the front.
    pub normal: DVec3,
    /// The plane's coordinate along the normal.
    pub offset: f64,
}

impl Plane {
    /// The positions that lie at a coordinate, or beyond it towards a side.
    #[inline]
    pub fn beyond(side: Side, coordinate: f32) -> Self {
        Self { normal: side.normal().as_dvec3(), offset: (side.sign() * coordinate).into() }
    }

    /// The plane that holds a point.
    #[inline]
    pub fn through(point: DVec3, normal: DVec3) -> Self {
        Self { normal, offset: normal.dot(point) }
    }

    /// How far a point is behind it. It is negative in front.
    #[inline]
    pub fn depth(&self, point: DVec3) -> f64 {
        self.offset - self.normal.dot(point)
    }

    /// Whether a point is in front of it, the rounding of `f64` aside.
    #[inline]
    pub fn holds(&self, point: DVec3) -> bool {
        self.depth(point) <= self.rounding(point)
    }

    #[inline]
    fn rounding(&self, point: DVec3) -> f64 {
        F64_ROUNDING / 64.0 * (self.offset.abs() + self.normal.abs().dot(point.abs()))
    }

    /// Whether it lies across no axis.
    #[inline]
    pub fn is_slanted(&self) -> bool {
        is_slanted(self.normal)
    }

    /// Whether it lies across an axis, or [nearly](NEARLY_SQUARE) so.
    #[inline]
    pub fn is_nearly_square(&self) -> bool {
        self.normal.abs().cmpgt(DVec3::splat(NEARLY_SQUARE)).bitmask().count_ones() <= 1
    }

    /// For a plane that lies across an axis: the side that it faces, and its coordinate to the nearest `f32`.
    #[inline]
    pub fn bound(&self) -> Option<(Side, f32)> {
        let side = Side::along(self.normal)?;
        Some((side, side.sign() * self.offset as f32 + 0.0))
    }

    /// If it lies across an axis, it is moved out to a coordinate that `f32` has.
    #[inline]
    #[must_use]
    pub fn rounded(self) -> Self {
        self.bound().map_or(self, |(side, _)| Self::beyond(side, self.flush(DVec3::ZERO, side)))
    }

    /// The plane that faces the other way.
    #[inline]
    #[must_use]
    pub fn flipped(self) -> Self {
        Self { normal: -self.normal, offset: -self.offset }
    }

    /// How far a point must rise to be on it.
    #[inline]
    pub fn lift(&self, point: DVec3, up: &Up) -> f64 {
        self.depth(point) / up.height(self.normal)
    }

    /// Its point that is straight above or below another.
    #[inline]
    pub fn above(&self, point: DVec3, up: &Up) -> DVec3 {
        let level = up.level(point);
        level + up.vector() * self.lift(level, up)
    }

    /// The coordinate on a side's axis at which a point is on the plane, rounded towards that side. The
    /// plane must face that way.
    #[inline]
    pub fn flush(&self, mut point: DVec3, side: Side) -> f32 {
        let axis = side.axis();
        point[axis] = 0.0;
        let nearest = (self.depth(point) / self.normal[axis]) as f32;
        point[axis] = nearest.into();
        match (self.holds(point), side.is_positive()) {
            (true, _) => nearest + 0.0,
            (false, true) => nearest.next_up(),
            (false, false) => nearest.next_down(),
        }
    }

    /// The upright plane that holds back a point on `floor` as this one does. There is none if the two are parallel.
    pub fn on(&self, floor: &Self, up: &Up) -> Option<Self> {
        let share = up.height(self.normal) / up.height(floor.normal);
        let across = up.level(self.normal - floor.normal * share);
        let length = across.length();
        (length > F64_ROUNDING).then(|| Self {
            normal: across / length,
            offset: (self.offset - floor.offset * share) / length,
        })
    }
}

/// The point nearest to `wanted` that is in front of all the planes, if there is any.
///
/// If the nearest for the earlier planes is behind the next, the nearest for them all lies on that one.
/// The same holds within that plane, and within a line of it. So it takes O(n³) at worst.
pub fn project(wanted: DVec3, planes: &[Plane]) -> Option<DVec3> {
    let mut point = wanted;
    for (i, first) in planes.iter().enumerate() {
        if first.holds(point) {
            continue;
        }
        let on_plane = wanted + first.normal * first.depth(wanted);
        point = on_plane;
        for (j, second) in planes[..i].iter().enumerate() {
            if second.holds(point) {
                continue;
            }
            let within = second.normal.reject_from_normalized(first.normal);
            point = meet(on_plane, within, second)?;
            let crease = first.normal.cross(second.normal);
            for third in &planes[..j] {
                if !third.holds(point) {
                    point = meet(
                        point,
                        crease.normalize_or_zero() * crease.dot(third.normal).signum(),
                        third,
                    )?;
                }
            }
            let rounding = F64_ROUNDING * (wanted.abs() + point.abs()).element_sum();
            if planes[..j].iter().any(|third| third.depth(point) > rounding) {
                return None;
            }
        }
    }
    Some(point)
}

/// Where a line meets a plane that it leads out of.
#[inline]
fn meet(from: DVec3, along: DVec3, plane: &Plane) -> Option<DVec3> {
    let rate = along.dot(plane.normal);
    (rate > F64_ROUNDING * along.length() && along.length() > F64_ROUNDING)
        .then(|| from + along * (plane.depth(from) / rate))
}

/// Whether a direction lies along no axis.
#[inline(always)]
pub(crate) fn is_slanted(direction: DVec3) -> bool {
    direction.cmpne(DVec3::ZERO).bitmask().count_ones() > 1
}

/// A vector's direction. It is exact along an axis, and zero for no length.
#[inline]
pub(crate) fn unit(vector: DVec3) -> DVec3 {
    let length = vector.length();
    if length > 0.0 { vector / length } else { DVec3::ZERO }
}

/// Removes rounding from a normal, so that an upright face has an upright one.
#[inline(always)]
pub(crate) fn straightened(normal: DVec3) -> DVec3 {
    DVec3::select(normal.abs().cmplt(DVec3::splat(F64_ROUNDING)), DVec3::ZERO, normal)
}
