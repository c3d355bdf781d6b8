//! Forgiving hitboxes: smaller than the art, so that a near miss is a miss.

use bevy::prelude::*;
use hitbox_core::bounds::{depth, face};

use super::{Form, Hitbox};
use crate::{Bounds, Side};

/// Boxes count as joined across a gap of this share of their size, which is rounding.
const SEAM: f32 = 1e-5;

impl Hitbox {
    /// Moves each side inwards by `distance`, and no further than the middle. Boxes of a compound
    /// that are joined stay joined. A polygon, a polyline, a hull or a mesh is scaled about the middle of its
    /// bounds, so that those shrink by as much.
    ///
    /// ```
    /// # use bevy_hitbox::prelude::*;
    /// assert_eq!(Hitbox::rectangle(20.0, 10.0).shrunk_by(2.0), Hitbox::rectangle(16.0, 6.0));
    /// ```
    #[must_use]
    pub fn shrunk_by(self, distance: f32) -> Self {
        self.shrunk(|width| width - 2.0 * distance)
    }

    /// Takes this fraction off the size of each part: 0.25 leaves three quarters. Boxes of a
    /// compound that are joined stay joined.
    #[must_use]
    pub fn shrunk_by_fraction(self, fraction: f32) -> Self {
        self.shrunk(|width| width * (1.0 - fraction))
    }

    fn shrunk(self, narrow: impl Fn(f32) -> f32) -> Self {
        // Written so that NaN stays NaN, and is warned of.
        let narrow = |width: f32| narrow(width.abs()).clamp(0.0, f32::INFINITY);
        let Form::Compound(parts) = &self.form else { return self.part_shrunk(narrow) };
        let mut shrunk = Vec::from_iter(parts.0.iter().map(|part| part.part_shrunk(narrow)));
        let boxes = Vec::from_iter((0..shrunk.len()).filter(|&i| shrunk[i].is_box()));
        let extents = |i: usize| [&parts.0[i], &shrunk[i]].map(Self::extent);
        let all = Vec::from_iter(boxes.iter().map(|&i| extents(i)));
        for (&i, own) in boxes.iter().zip(&all) {
            let joined = rejoined(own, &all, self.is_2d());
            if joined != own[1] {
                shrunk[i].set_size(joined.size());
                shrunk[i].offset = joined.center();
            }
        }
        Self { form: Form::Compound(shrunk.into()), ..self }
    }

    fn is_box(&self) -> bool {
        matches!(self.form, Form::Rectangle(_) | Form::Cuboid(_))
    }

    fn part_shrunk(&self, narrow: impl Fn(f32) -> f32) -> Self {
        let mut shrunk = self.clone();
        let Form::Triangle(corners) = &self.form else {
            shrunk.set_size(self.size().map(narrow));
            if self.has_own_corners() {
                shrunk.offset += self.extent().center() - shrunk.extent().center();
            }
            return shrunk;
        };
        // Scaling about the inscribed circle moves each side by the same distance.
        let [a, b, c] = ***corners;
        let sides = vec3(b.distance(c), c.distance(a), a.distance(b));
        let center = (a * sides.x + b * sides.y + c * sides.z) / sides.element_sum();
        let width = 2.0 * (b - a).perp_dot(c - a).abs() / sides.element_sum();
        if width > 0.0 {
            let [a, b, c] = [a, b, c].map(|corner| center.lerp(corner, narrow(width) / width));
            shrunk.form = Self::triangle(a, b, c).form;
        }
        shrunk
    }
}

/// A shrunken box with its seams closed again. Each box is given before and after shrinking.
///
/// The narrower of two neighbours reaches into the wider. Two that are staggered both stay put.
fn rejoined([before, after]: &[Bounds; 2], all: &[[Bounds; 2]], is_2d: bool) -> Bounds {
    let mut joined = *after;
    for &side in Side::usable(is_2d) {
        let axis = side.axis();
        let across = |bounds: &Bounds| {
            let mut section = if is_2d { bounds.to_rectangle() } else { *bounds };
            (section.min[axis], section.max[axis]) = (0.0, 1.0);
            section
        };
        let seam = SEAM * before.size().max_element();
        let neighbours = all.iter().filter(|[other, other_after]| {
            side.is_beyond(face(other, side), face(before, side))
                && depth(other, before, side) >= -seam
                && across(after).overlaps(&across(other_after))
        });
        let reaches = neighbours.filter_map(|[_, other]| {
            if across(other).contains(&across(after)) {
                Some(face(other, side.opposite()))
            } else {
                (!across(after).contains(&across(other)))
                    .then(|| face(before, side) + side.sign() * seam)
            }
        });
        let corner = if side.is_positive() { &mut joined.max } else { &mut joined.min };
        corner[axis] = reaches.fold(corner[axis], |a, b| side.furthest(a, b));
    }
    joined
}
