//! The shapes that two points and a radius describe: balls, capsules, upright boxes and edges.

use glam::DVec3;

use super::convex::{LEVEL, ring};
use crate::{path::Exact, plane::unit, shape::Outline, tolerance::F64_ROUNDING};

/// A box or a segment, with a radius round it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Core {
    /// The lowest and the highest corner if it is upright, and else the ends of the segment.
    pub(super) ends: [DVec3; 2],
    pub(super) radius: f64,
    pub(super) form: Form,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Form {
    Box,
    /// A ball or an upright capsule. Its core is both a box and a segment.
    Upright,
    /// A capsule at any other angle.
    Slanted,
    /// A piece of a polyline.
    Edge,
}

impl Core {
    /// An outline in its bounds, if it is of these kinds.
    #[inline(always)]
    pub(super) fn new(outline: Option<&Outline>, bounds: &Exact, is_flat: bool) -> Option<Self> {
        let flat = |vector: DVec3| if is_flat { vector.with_z(0.0) } else { vector };
        let (ends, radius, form) = match outline {
            None | Some(Outline::Composite(_)) => {
                ([flat(bounds.min), flat(bounds.max)], 0.0, Form::Box)
            }
            Some(&Outline::Round { radius }) => ([flat(bounds.center()); 2], radius, Form::Upright),
            Some(&Outline::Capsule { radius, half }) => {
                let (center, half) = (flat(bounds.center()), flat(half.into()));
                let is_upright = half.x == 0.0 && half.z == 0.0 && half.y >= 0.0;
                let form = if is_upright { Form::Upright } else { Form::Slanted };
                ([center - half, center + half], radius, form)
            }
            Some(&Outline::Segment(ends)) => (ring(ends, flat(bounds.min)), 0.0, Form::Edge),
            Some(_) => return None,
        };
        Some(Self { ends, radius: radius.into(), form })
    }

    /// Whether the core is its own bounds.
    #[inline(always)]
    pub(super) fn is_upright(&self) -> bool {
        matches!(self.form, Form::Box | Form::Upright)
    }

    /// For a segment in the plane, the unit vector to its left. A point has zero.
    #[inline(always)]
    pub(super) fn normal(&self) -> DVec3 {
        unit(DVec3::Z.cross(self.ends[1] - self.ends[0]))
    }

    /// How far the core reaches along a direction, without the radius.
    #[inline(always)]
    pub(super) fn reach(&self, direction: DVec3) -> f64 {
        let [a, b] = self.ends.map(|end| end * direction);
        let larger = |a: f64, b: f64| if a > b { a } else { b };
        match self.form {
            Form::Box => larger(a.x, b.x) + larger(a.y, b.y) + larger(a.z, b.z),
            _ => larger(a.element_sum(), b.element_sum()),
        }
    }

    /// The corner of the core that reaches furthest along a direction, unless another reaches about as far.
    #[inline]
    pub(super) fn only_furthest(&self, direction: DVec3) -> Option<DVec3> {
        let [a, b] = self.ends;
        let (gain, level) = ((b - a) * direction, LEVEL * F64_ROUNDING * self.size());
        if self.form == Form::Box {
            let is_decided = gain.abs().cmpgt(DVec3::splat(level)) | a.cmpeq(b);
            return is_decided.all().then(|| DVec3::select(gain.cmpgt(DVec3::ZERO), b, a));
        }
        let gain = gain.element_sum();
        (gain.abs() > level || a == b).then_some(if gain > 0.0 { b } else { a })
    }

    /// The largest of its numbers, by which its rounding goes.
    #[inline(always)]
    pub(super) fn size(&self) -> f64 {
        self.ends[0].abs().max(self.ends[1].abs()).max_element().max(self.radius)
    }
}
