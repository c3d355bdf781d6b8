//! The outline of each kind of body.

use std::borrow::Cow;

use bevy::{math::Affine3A, prelude::*};
use hitbox_core::shape::Outline;

use super::{HitboxGizmos, girth, outline};
use crate::store::Body;

/// Draws a body's exact shape, moved inwards by a share of its girth. A polygon shows its triangles.
pub(super) fn draw_shape(gizmos: &mut Gizmos<HitboxGizmos>, body: Body, inset: f32, color: Color) {
    let (placed, scale) = (body.placed(), 1.0 - 2.0 * inset);
    let (center, is_flat) = (placed.center(), placed.is_rectangle());
    // A tile's corners are from its cell, so all are placed by their bounds.
    let origin = |corners: &[Vec2]| {
        let least = corners.iter().fold(Vec2::MAX, |least, &corner| least.min(corner));
        placed.position + (placed.low.xy() - least).extend(0.0)
    };
    let mut ring = |corners: &[Vec2], z: f32| {
        let middle = corners.iter().sum::<Vec2>() / corners.len() as f32;
        gizmos.lineloop(
            corners.iter().map(|&corner| origin(corners) + middle.lerp(corner, scale).extend(z)),
            color,
        );
    };
    match body.outline().map(Cow::into_owned) {
        None | Some(Outline::Composite(_)) => {
            outline(gizmos, body.bounds().grown(Vec3::splat(-inset * girth(body))), color)
        }
        Some(Outline::Round { radius }) if is_flat => {
            _ = gizmos.circle(center, radius * scale, color)
        }
        Some(Outline::Round { radius }) => _ = gizmos.sphere(center, radius * scale, color),
        Some(Outline::Capsule { radius, half }) => {
            let (radius, half_length, way) =
                (radius * scale, half.length(), half.normalize_or(Vec3::Y));
            if is_flat {
                let pose = Isometry2d::new(center.xy(), Rot2::radians(Vec2::Y.angle_to(way.xy())));
                gizmos.primitive_2d(&Capsule2d { radius, half_length }, pose, color);
            } else {
                let pose = Isometry3d::new(center, Quat::from_rotation_arc(Vec3::Y, way));
                gizmos.primitive_3d(&Capsule3d { radius, half_length }, pose, color);
            }
        }
        Some(Outline::Turned(axes)) => {
            let [x, y, z] = axes.map(|axis| axis * 2.0 * scale);
            gizmos.cube(Affine3A::from_mat3_translation(Mat3::from_cols(x, y, z), center), color);
        }
        Some(Outline::Segment(ends)) => ring(&ends, 0.0),
        Some(Outline::Triangle(corners)) => ring(&corners, 0.0),
        Some(Outline::Facet(corners)) => ring(&corners, 0.0),
        Some(Outline::Hull(hull)) => {
            let own = |point: Vec3| if is_flat { point.with_z(0.0) } else { point };
            for ends in hull.edges() {
                let [from, to] =
                    ends.map(|end| center.lerp(own(placed.bounds().min + end.as_vec3()), scale));
                gizmos.line(from, to, color);
            }
        }
        Some(Outline::Face(corners)) => {
            let middle = corners.into_iter().sum::<Vec3>() / 3.0;
            gizmos.lineloop(
                corners.map(|corner| placed.position + middle.lerp(corner, scale)),
                color,
            );
        }
        Some(Outline::Ramp(corners)) if is_flat => ring(&corners, 0.0),
        Some(Outline::Ramp(corners)) => {
            let ends = [placed.low.z, placed.high.z];
            ends.into_iter().for_each(|z| ring(&corners, z));
            for [from, to] in
                corners.map(|corner| ends.map(|z| origin(&corners) + corner.extend(z)))
            {
                gizmos.line(from, to, color);
            }
        }
    }
}
