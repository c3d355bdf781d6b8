//! From Tiled's shapes to the parts of a hitbox.

use bevy::{math::Affine2, prelude::*};
use bevy_ecs_tiled::prelude::tiled::ObjectShape;
use bevy_hitbox::prelude::*;

/// An ellipse is a polygon with four times this many corners, which is within 0.2% of it.
const QUARTER_CORNERS: u8 = 16;

/// Two sides are as long, or at a right angle, if they are off by less than this share.
const ROUNDING: f32 = 1e-4;

/// What a shape is made for.
#[derive(Clone, Copy)]
pub(super) struct Purpose {
    pub(super) is_solid: bool,
    /// Whether a grid will stretch it unevenly. A circle or a capsule would not follow that.
    pub(super) is_stretched: bool,
}

impl From<Tile> for Purpose {
    fn from(tile: Tile) -> Self {
        Self { is_solid: tile.solid().is_some(), is_stretched: false }
    }
}

/// The parts of a shape, after `to_layer`. The error completes a sentence about the shape.
pub(super) fn convert(
    shape: &ObjectShape,
    to_layer: Affine2,
    purpose: Purpose,
) -> Result<Vec<Hitbox>, String> {
    let place = |points: &[(f32, f32)]| {
        Vec::from_iter(points.iter().map(|&point| to_layer.transform_point2(point.into())))
    };
    let parts = match *shape {
        ObjectShape::Text { .. } => {
            return Err("is text, and is left out. Draw a rectangle in its place.".into());
        }
        ObjectShape::Point(..) | ObjectShape::Rect { width: 0.0, height: 0.0 }
            if purpose.is_solid =>
        {
            return Err(
                "is a point, which cannot be solid, and is left out. Give it a size.".into()
            );
        }
        ObjectShape::Point(..) => vec![rectangle(to_layer.translation, to_layer.translation)],
        ObjectShape::Rect { width, height } => {
            match place(&[(0.0, 0.0), (width, 0.0), (width, height), (0.0, height)])[..] {
                [a, b, c, _] if is_straight(a, b) && is_straight(b, c) => vec![rectangle(a, c)],
                [a, _, c, _] if width == 0.0 || height == 0.0 => vec![Hitbox::polyline([a, c])],
                ref corners => polygon(corners),
            }
        }
        ObjectShape::Ellipse { width, height } => {
            rounded(vec2(width, height), false, to_layer, purpose)
        }
        ObjectShape::Capsule { width, height } => {
            rounded(vec2(width, height), true, to_layer, purpose)
        }
        ObjectShape::Polygon { ref points } => polygon(&place(points)),
        ObjectShape::Polyline { ref points } => match place(points) {
            points if points.array_windows().all(|&[a, b]| is_straight(a, b)) => {
                points.array_windows().map(|&[a, b]| rectangle(a, b)).collect()
            }
            points => vec![Hitbox::polyline(points)],
        },
    };
    if parts.is_empty() {
        return Err("has no area, and is left out. Give it a size.".into());
    }
    parts.iter().try_for_each(Hitbox::check).map_err(|error| format!("cannot be used: {error}"))?;
    Ok(parts)
}

fn is_straight(a: Vec2, b: Vec2) -> bool {
    a.cmpeq(b).any()
}

fn rectangle(a: Vec2, b: Vec2) -> Hitbox {
    let size = (a - b).abs();
    Hitbox::rectangle(size.x, size.y).with_offset(a.midpoint(b).extend(0.0))
}

/// An ellipse or a capsule in a box of this size.
fn rounded(size: Vec2, is_capsule: bool, to_layer: Affine2, purpose: Purpose) -> Vec<Hitbox> {
    let middle = to_layer.transform_point2(size / 2.0);
    let [a, b] = Vec2::AXES.map(|axis| to_layer.transform_vector2(axis * size / 2.0));
    let (long, short) = if a.length() > b.length() { (a, b) } else { (b, a) };
    let stays_round =
        !purpose.is_stretched && long.dot(short).abs() <= ROUNDING * long.length() * short.length();
    if stays_round && long.length() - short.length() <= ROUNDING * long.length() {
        return vec![Hitbox::circle(a.length()).with_offset(middle.extend(0.0))];
    }
    if short == Vec2::ZERO {
        return Vec::new();
    }
    if stays_round && is_capsule {
        let along = long - long.normalize() * short.length();
        return vec![Hitbox::capsule_2d_between(middle - along, middle + along, short.length())];
    }
    // Four quarters of an ellipse, which in a capsule are round and moved apart.
    let radii = if is_capsule { Vec2::splat(size.min_element()) } else { size } / 2.0;
    let corners = unit_circle().map(|it| it * radii + it.signum() * (size / 2.0 - radii));
    vec![Hitbox::convex_hull_2d(corners.map(|it| middle + to_layer.transform_vector2(it)))]
}

/// By the tangent of half the angle, because a platform's own sine can differ in its last bits.
fn unit_circle() -> impl Iterator<Item = Vec2> {
    let quarter = (0..=QUARTER_CORNERS).map(|index| {
        let tangent = f32::from(index) / f32::from(QUARTER_CORNERS);
        vec2(1.0 - tangent * tangent, 2.0 * tangent) / (1.0 + tangent * tangent)
    });
    let signs = [Vec2::ONE, vec2(-1.0, 1.0), Vec2::NEG_ONE, vec2(1.0, -1.0)];
    quarter.flat_map(move |point| signs.map(|sign| point * sign))
}

/// Boxes if all edges are upright or level, since those are quicker.
fn polygon(points: &[Vec2]) -> Vec<Hitbox> {
    let edges = || points.iter().copied().zip(points.iter().copied().cycle().skip(1));
    if !edges().all(|(a, b)| is_straight(a, b) && a.is_finite()) {
        return vec![Hitbox::polygon(points.iter().copied())];
    }
    let sorted = |mut numbers: Vec<f32>| {
        numbers.sort_by(f32::total_cmp);
        numbers
    };
    // Between two heights that have corners, the inside lies between every other pair of edges.
    let heights = sorted(points.iter().map(|point| point.y).collect());
    let boxes =
        heights.array_windows().filter(|[low, high]| low < high).flat_map(|&[low, high]| {
            let walls = sorted(
                edges()
                    .filter(|(a, b)| a.y.min(b.y) <= low && high <= a.y.max(b.y))
                    .map(|(a, _)| a.x)
                    .collect(),
            );
            Vec::from_iter(
                walls
                    .chunks_exact(2)
                    .map(|walls| rectangle(vec2(walls[0], low), vec2(walls[1], high))),
            )
        });
    boxes.collect()
}
