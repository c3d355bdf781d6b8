//! Planes that a position must stay in front of.

use glam::DVec3;

use crate::{Side, pair::convex::ROUNDING};

/// The positions whose coordinate along `normal` is at least `offset`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plane {
    pub normal: DVec3,
    pub offset: f64,
}

impl Plane {
    /// The positions that lie at a coordinate, or beyond it towards a side.
    #[inline]
    pub fn beyond(side: Side, coordinate: f32) -> Self {
        Self { normal: side.normal().as_dvec3(), offset: (side.sign() * coordinate).into() }
    }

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
        ROUNDING / 64.0 * (self.offset.abs() + self.normal.abs().dot(point.abs()))
    }

    #[inline]
    pub fn is_slanted(&self) -> bool {
        self.normal.cmpne(DVec3::ZERO).bitmask().count_ones() > 1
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

    /// What it asks of x and z of a point that is on `floor`, as an upright plane. There is none if the
    /// two are parallel.
    pub fn on(&self, floor: &Self) -> Option<Self> {
        let share = self.normal.y / floor.normal.y;
        let across = (self.normal - floor.normal * share).with_y(0.0);
        let length = across.length();
        (length > ROUNDING).then(|| Self {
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
            let rounding = ROUNDING * (wanted.abs() + point.abs()).element_sum();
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
    (rate > ROUNDING * along.length() && along.length() > ROUNDING)
        .then(|| from + along * (plane.depth(from) / rate))
}
