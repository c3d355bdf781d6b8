//! From Tiled's shapes to the parts of a hitbox.

use bevy::{math::Affine2, prelude::*};
use bevy_ecs_tiled::prelude::{
    geo::{self, TriangulateEarcut},
    tiled::{ObjectData, ObjectShape},
};
use bevy_hitbox::prelude::*;

/// What became of one shape.
#[derive(Clone, Default)]
pub(super) struct Converted {
    pub(super) parts: Vec<Hitbox>,
    /// Why it has none, or is not as it was drawn.
    pub(super) flaw: Option<&'static str>,
}

/// An ellipse is a polygon with four times this many corners, which is within 0.2% of it.
const QUARTER_CORNERS: u8 = 16;

/// From a shape's own space to that of the tile that it is drawn on. Quarter turns are exact.
pub(super) fn on_tile(object: &ObjectData) -> Affine2 {
    let turn = Vec2::from_angle(object.rotation.to_radians());
    let turn = if object.rotation % 90.0 == 0.0 { turn.round() } else { turn };
    Affine2::from_cols(turn, turn.perp(), vec2(object.x, object.y))
}

/// A shape of a tile. The corners of a slope that were drawn within a pixel of the tile's own are put on those, or
/// each slope would end in a lip.
pub(super) fn snapped(object: &ObjectData, pixels: Vec2, is_solid: bool) -> ObjectShape {
    let mut shape = object.shape.clone();
    if let ObjectShape::Polygon { points } | ObjectShape::Polyline { points } = &mut shape
        && is_solid
        && object.rotation == 0.0
    {
        let origin = vec2(object.x, object.y);
        for point in points {
            let at = origin + Vec2::from(*point);
            let corner = (at / pixels).round().clamp(Vec2::ZERO, Vec2::ONE) * pixels;
            if (at - corner).abs().max_element() < 1.0 {
                *point = (corner - origin).into();
            }
        }
    }
    shape
}

/// From a tile's pixels, with y down, to a box around the origin in which it is drawn, with y up.
pub(super) fn drawn(
    pixels: Vec2,
    size: Vec2,
    [horizontal, vertical, diagonal]: [bool; 3],
) -> Affine2 {
    let sign = Vec2::select(BVec2::new(horizontal, !vertical), Vec2::NEG_ONE, Vec2::ONE);
    let (swap, pixels_after) = if diagonal {
        (Mat2::from_cols(Vec2::Y, Vec2::X), pixels.yx())
    } else {
        (Mat2::IDENTITY, pixels)
    };
    Affine2::from_mat2(Mat2::from_diagonal(sign * size / pixels_after) * swap)
        * Affine2::from_translation(-pixels / 2.0)
}

/// A shape, after `to_layer`.
pub(super) fn convert(shape: &ObjectShape, to_layer: Affine2, is_solid: bool) -> Converted {
    let place = |points: &[(f32, f32)]| {
        Vec::from_iter(points.iter().map(|&point| to_layer.transform_point2(point.into())))
    };
    let corners =
        |width, height| place(&[(0.0, 0.0), (width, 0.0), (width, height), (0.0, height)]);
    let left_out = |flaw| Converted { parts: Vec::new(), flaw: Some(flaw) };
    let parts = match *shape {
        ObjectShape::Text { .. } => return left_out("is text, and is left out"),
        ObjectShape::Point(..) | ObjectShape::Rect { width: 0.0, height: 0.0 } if is_solid => {
            return left_out("is a point, which cannot be solid, and is left out");
        }
        ObjectShape::Point(..) => vec![rectangle(to_layer.translation, to_layer.translation)],
        ObjectShape::Rect { width, height } => match corners(width, height)[..] {
            [a, b, c, _] if is_straight(a, b) && is_straight(b, c) => vec![rectangle(a, c)],
            ref corners => polygon(corners),
        },
        ObjectShape::Ellipse { width, height } | ObjectShape::Capsule { width, height } => {
            let corners = corners(width, height);
            let (across, down) = (corners[0].distance(corners[1]), corners[0].distance(corners[3]));
            let middle = corners[0].midpoint(corners[2]);
            let halves = [1, 3].map(|corner| (corners[corner] - corners[0]) / 2.0);
            if (across - down).abs() <= 1e-4 * across {
                vec![circle(middle, across / 2.0)]
            } else if across == 0.0 || down == 0.0 {
                Vec::new()
            } else if matches!(shape, ObjectShape::Ellipse { .. }) {
                vec![ellipse(middle, halves)]
            } else {
                capsule(middle, halves)
            }
        }
        ObjectShape::Polygon { ref points } => polygon(&place(points)),
        ObjectShape::Polyline { ref points } => {
            let points = place(points);
            let segment = |&[a, b]: &[Vec2; 2]| {
                if is_straight(a, b) { rectangle(a, b) } else { Hitbox::triangle(a, b, b) }
            };
            let is_upright = points.array_windows().all(|&[a, b]| is_straight(a, b));
            match is_solid && !is_upright {
                true => vec![Hitbox::polyline(points)],
                false => points.array_windows().map(segment).collect(),
            }
        }
    };
    if parts.is_empty() {
        return left_out("has no area, and is left out");
    }
    Converted { parts, flaw: None }
}

fn is_straight(a: Vec2, b: Vec2) -> bool {
    a.cmpeq(b).any()
}

fn rectangle(a: Vec2, b: Vec2) -> Hitbox {
    let size = (a - b).abs();
    Hitbox::rectangle(size.x, size.y).with_offset(a.midpoint(b).extend(0.0))
}

fn circle(middle: Vec2, radius: f32) -> Hitbox {
    Hitbox::circle(radius).with_offset(middle.extend(0.0))
}

/// `halves` lead from the middle to two sides of the box around it.
fn ellipse(middle: Vec2, [across, down]: [Vec2; 2]) -> Hitbox {
    // By the tangent of half the angle, because a platform's own sine can differ in its last bits.
    let quarter = (0..QUARTER_CORNERS).map(|index| {
        let tangent = f32::from(index) / f32::from(QUARTER_CORNERS);
        vec2(1.0 - tangent * tangent, 2.0 * tangent) / (1.0 + tangent * tangent)
    });
    let turns = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].into_iter();
    let circle = turns.flat_map(|turn| quarter.clone().map(move |point| turn.rotate(point)));
    Hitbox::polygon(circle.map(|point| middle + across * point.x + down * point.y))
}

/// The same for a box between two circles.
fn capsule(middle: Vec2, [a, b]: [Vec2; 2]) -> Vec<Hitbox> {
    let (long, short) = if a.length() > b.length() { (a, b) } else { (b, a) };
    let along = long - long.normalize() * short.length();
    let mut parts = polygon(
        &[-along - short, along - short, along + short, short - along].map(|it| middle + it),
    );
    parts.extend([middle - along, middle + along].map(|end| circle(end, short.length())));
    parts
}

/// Boxes if all edges are upright or level, and else triangles.
fn polygon(points: &[Vec2]) -> Vec<Hitbox> {
    let edges = || points.iter().copied().zip(points.iter().copied().cycle().skip(1));
    if points.len() < 3 || !points.iter().all(|point| point.is_finite()) {
        return Vec::new();
    }
    if !edges().all(|(a, b)| is_straight(a, b)) {
        let outline =
            geo::Polygon::new(points.iter().map(|point| (point.x, point.y)).collect(), Vec::new());
        let triangles = outline
            .earcut_triangles_iter()
            .map(|triangle| triangle.to_array().map(|corner| vec2(corner.x, corner.y)));
        return triangles.map(|[a, b, c]| Hitbox::triangle(a, b, c)).collect();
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
