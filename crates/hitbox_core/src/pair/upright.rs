//! Balls, upright capsules and upright boxes that are centred on their positions, as nearly all bodies in a crowd are.
//!
//! Two of them need no [`Pairing`](super::Pairing), and give the same contact as one would.

use glam::{BVec3A, DVec3, Vec3, Vec3A};

use super::touch::{self, Touch};
use crate::{
    Side,
    plane::straightened,
    shape::Outline,
    tolerance::{PLAINLY_APART, SLACK, TOUCHING},
};

/// A box whose corners are rounded by a radius.
#[derive(Clone, Copy, Debug)]
pub struct Upright {
    pub(crate) center: Vec3A,
    /// From the centre to the highest corner of its bounds. A rectangle's z is `f32::MAX`.
    pub(crate) half: Vec3A,
    /// The same for its core, which is it without the radius, and spans all of z in 2D too.
    pub(crate) core: Vec3A,
    pub(crate) radius: f32,
    /// As [`Placed::rounding`](crate::shape::Placed::rounding) gives it.
    rounding: Vec3A,
    /// Its radius, with ample room for rounding.
    reach: f32,
    is_ball: bool,
}

/// What two [`Upright`]s are to each other.
pub enum Meeting {
    /// They are in no contact.
    Apart,
    /// They are, and the solid [covers](super::Pair::cover) so much of the body.
    Touch(Touch, f32),
    /// They meet at a corner or a tie, or their cores overlap, so it takes a [`Pair`](super::Pair) to tell.
    Unclear,
}

impl Upright {
    /// There is none if the outline is of another kind, or if it has no thickness.
    #[inline(always)]
    pub fn new(center: Vec3A, half: Vec3A, outline: Option<&Outline>) -> Option<Self> {
        let (core, radius) = match outline {
            None if half.cmpgt(Vec3A::ZERO).all() => (half, 0.0),
            Some(&Outline::Round { radius }) if radius > 0.0 => (Vec3A::ZERO, radius),
            Some(&Outline::Capsule { radius, half: core @ Vec3 { x: 0.0, y: 0.0.., z: 0.0 } })
                if radius > 0.0 =>
            {
                (core.into(), radius)
            }
            _ => return None,
        };
        let axes = half.cmplt(Vec3A::MAX);
        let rounding = Vec3A::select(axes, (center.abs() + half) * SLACK, Vec3A::ZERO);
        let (core, reach) =
            (Vec3A::select(axes, core, half), radius + PLAINLY_APART * rounding.element_sum());
        let is_ball = matches!(outline, Some(Outline::Round { .. }));
        Some(Self { center, half, core, radius, rounding, reach, is_ball })
    }

    /// The lowest corner of its bounds.
    #[inline(always)]
    pub fn min(&self) -> Vec3A {
        self.center - self.half
    }

    /// Whether two are far from being in contact, as most that are near each other are.
    #[inline(always)]
    pub fn is_plainly_apart(&self, other: &Self) -> bool {
        let gaps = (self.center - other.center).abs() - (self.core + other.core);
        let reach = self.reach + other.reach;
        gaps.max(Vec3A::ZERO).length_squared() > reach * reach
    }

    /// The axes that count, which in 2D leave out z.
    #[inline(always)]
    fn axes(&self) -> BVec3A {
        self.half.cmplt(Vec3A::MAX)
    }

    #[inline(always)]
    pub(crate) fn slack(&self) -> Vec3A {
        self.rounding.min(self.half * 0.5)
    }

    /// How this body meets a solid. If that `is_dynamic`, it has been rounded too.
    #[inline(always)]
    pub fn meet(&self, solid: &Self, is_dynamic: bool) -> Meeting {
        if self.radius + solid.radius == 0.0 {
            self.meet_box(solid, is_dynamic)
        } else {
            self.meet_round(solid, is_dynamic)
        }
    }

    #[inline(always)]
    fn meet_box(&self, solid: &Self, is_dynamic: bool) -> Meeting {
        let (min, max) = (self.center - self.half, self.center + self.half);
        let (solids_min, solids_max) = (solid.center - solid.half, solid.center + solid.half);
        let (forwards, backwards) = (solids_max - min, max - solids_min);
        let depths = forwards.min(backwards);
        let slack = if is_dynamic { self.slack() + solid.slack() } else { self.slack() };
        if !depths.cmpge(-slack).all() {
            return Meeting::Apart;
        }
        let flush_axes = depths.cmple(slack).bitmask();
        if flush_axes != 0 && !flush_axes.is_power_of_two() {
            return if is_dynamic { Meeting::Apart } else { Meeting::Unclear };
        }
        // The way out is along the shallowest axis, which is the one that is flush unless another has less tolerance.
        let is_shallowest = depths.cmple(Vec3A::splat(depths.min_element()));
        let axes = is_shallowest.bitmask();
        if !axes.is_power_of_two() || flush_axes != 0 && axes != flush_axes {
            return Meeting::Unclear;
        }
        let is_backwards = (backwards.cmplt(forwards) & is_shallowest).any();
        let side = [Side::Right, Side::Above, Side::Back][axes as usize / 2];
        let side = if is_backwards { side.opposite() } else { side };
        let shared = max.min(solids_max) - min.max(solids_min);
        let area = Vec3A::select(!is_shallowest & shared.is_finite_mask(), shared, Vec3A::ONE);
        let mut touch = Touch::flush(side, depths.cmpgt(Vec3A::ZERO).all());
        touch.is_flush = flush_axes != 0;
        Meeting::Touch(touch, (area.x * area.y * area.z).max(touch.cover_at_point()))
    }

    #[inline(always)]
    fn meet_round(&self, solid: &Self, is_dynamic: bool) -> Meeting {
        let axes = self.axes() & solid.axes();
        let exact = |vector: Vec3A| Vec3A::select(axes, vector, Vec3A::ZERO).as_dvec3();
        let away = if self.is_ball && solid.is_ball {
            exact(self.center) - exact(solid.center)
        } else {
            let [low, high] = if solid.radius == 0.0 {
                [solid.center - solid.half, solid.center + solid.half].map(exact)
            } else {
                [exact(solid.center) - exact(solid.core), exact(solid.center) + exact(solid.core)]
            };
            let (center, core) = (exact(self.center), exact(self.core));
            (center - core - high).max(DVec3::ZERO) + (center + core - low).min(DVec3::ZERO)
        };
        let distance = away.length();
        if distance == 0.0 {
            return Meeting::Unclear;
        }
        let normal = straightened(away / distance);
        let radii = f64::from(self.radius) + f64::from(solid.radius);
        // Most contacts in a crowd are far deeper than any tolerance.
        let ample = f64::from(self.reach + solid.reach) - radii;
        if radii - distance > 2.0 * ample {
            let touch = touch::at_depth(normal, f64::INFINITY);
            return Meeting::Touch(touch, touch.cover_at_point());
        }
        let mut slack = self.slack();
        if solid.radius > 0.0 {
            slack = slack.max(solid.rounding.min(self.half * 0.5));
        }
        let tolerance = normal.abs().dot(slack.as_dvec3());
        let depth = (radii - distance) / tolerance.max(f64::MIN_POSITIVE);
        if depth < if is_dynamic { -2.0 * TOUCHING } else { -TOUCHING } {
            return Meeting::Apart;
        }
        let touch = touch::at_depth(normal, depth);
        Meeting::Touch(touch, touch.cover_at_point())
    }
}
