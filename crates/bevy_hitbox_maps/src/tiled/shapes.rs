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
    /// How the parts differ from what was drawn, if they do.
    pub(super) flaw: Option<&'static str>,
}

pub(super) const SLANTED: &str = "is round or slanted, and a solid blocks with the upright bounds of its parts unless the plugin is added `with_exact_solids()`";

/// From a shape's own space to that of the tile that it is drawn on. Quarter turns are exact.
pub(super) fn on_tile(object: &ObjectData) -> Affine2 {
    let turn = Vec2::from_angle(object.rotation.to_radians());
    let turn = if object.rotation % 90.0 == 0.0 { turn.round() } else { turn };
    Affine2::from_cols(turn, turn.perp(), vec2(object.x, object.y))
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

/// A shape, after `to_layer`, for a hitbox that is solid or not.
pub(super) fn convert(shape: &ObjectShape, to_layer: Affine2, is_solid: bool) -> Converted {
    let place = |points: &[(f32, f32)]| {
        Vec::from_iter(points.iter().map(|&point| to_layer.transform_point2(point.into())))
    };
    let corners =
        |width, height| place(&[(0.0, 0.0), (width, 0.0), (width, height), (0.0, height)]);
    let flawed = |parts, flaw| Converted { parts, flaw: Some(flaw) };
    let (parts, is_upright) = match *shape {
        ObjectShape::Text { .. } => return flawed(Vec::new(), "is text, and is left out"),
        ObjectShape::Point(..) | ObjectShape::Rect { width: 0.0, height: 0.0 } if is_solid => {
            return flawed(Vec::new(), "is a point, which cannot be solid, and is left out");
        }
        ObjectShape::Point(..) => {
            (vec![rectangle(to_layer.translation, to_layer.translation)], true)
        }
        ObjectShape::Rect { width, height } => match corners(width, height)[..] {
            [a, b, c, _] if is_straight(a, b) && is_straight(b, c) => (vec![rectangle(a, c)], true),
            ref corners => polygon(corners),
        },
        ObjectShape::Ellipse { width, height } | ObjectShape::Capsule { width, height } => {
            let corners = corners(width, height);
            let (across, down) = (corners[0].distance(corners[1]), corners[0].distance(corners[3]));
            if (across - down).abs() > 1e-4 * across {
                return flawed(
                    polygon(&corners).0,
                    "is an ellipse or a capsule, and counts as the rectangle around it. Use a circle or a polygon",
                );
            }
            (
                vec![
                    Hitbox::circle(across / 2.0)
                        .with_offset(corners[0].midpoint(corners[2]).extend(0.0)),
                ],
                false,
            )
        }
        ObjectShape::Polygon { ref points } => polygon(&place(points)),
        ObjectShape::Polyline { ref points } => {
            let points = place(points);
            let segment = |&[a, b]: &[Vec2; 2]| {
                if is_straight(a, b) { rectangle(a, b) } else { Hitbox::triangle(a, b, b) }
            };
            (
                points.array_windows().map(segment).collect(),
                points.array_windows().all(|&[a, b]| is_straight(a, b)),
            )
        }
    };
    if parts.is_empty() {
        return flawed(parts, "has no area, and is left out");
    }
    Converted { parts, flaw: (is_solid && !is_upright).then_some(SLANTED) }
}

fn is_straight(a: Vec2, b: Vec2) -> bool {
    a.cmpeq(b).any()
}

fn rectangle(a: Vec2, b: Vec2) -> Hitbox {
    let size = (a - b).abs();
    Hitbox::rectangle(size.x, size.y).with_offset(a.midpoint(b).extend(0.0))
}

/// Boxes if all edges are upright or level, and else triangles. Returns which it is.
fn polygon(points: &[Vec2]) -> (Vec<Hitbox>, bool) {
    let edges = || points.iter().copied().zip(points.iter().copied().cycle().skip(1));
    if points.len() < 3 || !points.iter().all(|point| point.is_finite()) {
        return (Vec::new(), true);
    }
    if !edges().all(|(a, b)| is_straight(a, b)) {
        let outline =
            geo::Polygon::new(points.iter().map(|point| (point.x, point.y)).collect(), Vec::new());
        let triangles = outline
            .earcut_triangles_iter()
            .map(|triangle| triangle.to_array().map(|corner| vec2(corner.x, corner.y)));
        return (triangles.map(|[a, b, c]| Hitbox::triangle(a, b, c)).collect(), false);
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
    (boxes.collect(), true)
}
