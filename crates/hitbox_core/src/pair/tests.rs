//! The closed forms against the general routine, and hulls against brute force.

use std::sync::Arc;

use fastrand::Rng;
use glam::{DVec3, Mat3, Quat, Vec2, Vec3};

use super::{convex::Convex, entry::Move, minkowski::Minkowski};
use crate::{
    Bounds,
    bounds::bounds_around,
    path::Exact,
    shape::{Outline, Polytope, hull::Hull},
};

const CLOSE: f64 = 1e-9;

fn point(rng: &mut Rng, reach: f32, is_flat: bool) -> Vec3 {
    let point = Vec3::from_array([(); 3].map(|()| (2.0 * rng.f32() - 1.0) * reach));
    if is_flat { point.with_z(0.0) } else { point }
}

/// A box, a ball, a capsule or an edge, with its bounds.
fn shape(rng: &mut Rng, is_flat: bool) -> (Option<Outline>, Exact) {
    let (radius, way) = (0.5 + 2.0 * rng.f32(), point(rng, 3.0, is_flat));
    let capsule = |half: Vec3| (Some(Outline::Capsule { radius, half }), half.abs() + radius);
    let (outline, half) = match rng.u8(0..4 + u8::from(is_flat)) {
        0 => (None, way.abs()),
        1 => (Some(Outline::Round { radius }), Vec3::splat(radius)),
        2 => capsule(Vec3::Y * way.y.abs()),
        3 => capsule(way),
        _ => (Some(Outline::Segment([Vec2::ZERO, 2.0 * way.truncate()])), way.abs()),
    };
    let center = point(rng, 4.0, is_flat).as_dvec3();
    (outline, Exact { min: center - half.as_dvec3(), max: center + half.as_dvec3() })
}

/// Calls `check` with the closed and the general form of random pairs, and with a position.
fn for_each_pair(check: impl Fn([&Minkowski; 2], DVec3, &mut Rng, bool)) {
    let mut closed_pairs = 0;
    for seed in 0..20_000 {
        let (rng, is_flat) = (&mut Rng::with_seed(seed), seed % 2 == 0);
        let [a, b] = [(); 2].map(|()| shape(rng, is_flat));
        let (outlines, bounds) = ([a.0.as_ref(), b.0.as_ref()], [&a.1, &b.1]);
        let closed = Minkowski::new(outlines, bounds, is_flat);
        if closed.closed.is_some() {
            closed_pairs += 1;
            let mut general = Minkowski::empty();
            general.set_general(outlines, bounds, is_flat);
            check([&closed, &general], point(rng, 4.0, is_flat).into(), rng, is_flat);
        }
    }
    assert!(closed_pairs > 15_000, "only {closed_pairs} pairs have a closed form");
}

#[test]
fn closed_forms_find_the_same_way_out() {
    for_each_pair(|forms, at, _, _| {
        let [closed, general] = forms.map(|it| it.penetration(at));
        assert!((closed.depth - general.depth).abs() < CLOSE, "{closed:?} {general:?} {forms:?}");
        // Two ways can tie, so the normal is checked by where it leads.
        let depth = forms[1].reach(closed.normal) - at.dot(closed.normal);
        assert!((depth - general.depth).abs() < CLOSE, "{closed:?} {general:?} {forms:?}");
    });
}

#[test]
fn closed_forms_reach_as_far() {
    for_each_pair(|forms, _, rng, is_flat| {
        let normal = point(rng, 1.0, is_flat).as_dvec3().normalize();
        for reach in [Minkowski::reach, Minkowski::solids_reach] {
            let [closed, general] = forms.map(|it| reach(it, normal));
            assert!((closed - general).abs() < CLOSE, "{closed} {general} {forms:?}");
        }
    });
}

#[test]
fn closed_forms_are_entered_at_the_same_time_and_point() {
    for_each_pair(|forms, at, rng, is_flat| {
        let way = Move::within_step(
            3.0 * at,
            point(rng, 2.0, is_flat).as_dvec3() - 3.0 * at,
            DVec3::ZERO,
        );
        let [closed, general] = forms.map(|it| it.entry(&way).map(|it| (it.time, it.normal)));
        assert_eq!(closed.map(|it| it.1.is_some()), general.map(|it| it.1.is_some()), "{forms:?}");
        if let Some(((time, Some(normal)), (general_time, Some(general_normal)))) =
            closed.zip(general)
        {
            assert!((time - general_time).abs() < 1e-6, "{time} {general_time} {forms:?}");
            assert!(normal.distance(general_normal) < 1e-5, "{normal} {general_normal} {forms:?}");
            let [a, b] = forms.map(|it| it.touching_point(way.from + way.travel * time, normal));
            assert!(a.distance(b) < 1e-5, "{a} {b} {forms:?}");
        }
    });
}

/// A hull, which may be flat, a cylinder or squashed by its scale. It comes with its corners in the world.
fn hull(rng: &mut Rng) -> (Option<Outline>, Exact, Vec<DVec3>) {
    let ring = |index: u8| Vec2::from_angle(f32::from(index / 2) * std::f32::consts::TAU / 6.0);
    let points = match rng.u8(..3) {
        0 => Vec::from_iter((0..12).map(|it| ring(it).extend(f32::from(it % 2)))),
        kind => (0..rng.u8(4..9)).map(|_| point(rng, 2.0, kind == 1)).collect(),
    };
    let turn = if rng.bool() {
        Mat3::from_quat(Quat::from_scaled_axis(point(rng, 2.0, false)))
    } else {
        Mat3::IDENTITY
    };
    let axes = turn * Mat3::from_diagonal(Vec3::new(1.5, -1.0, f32::from(rng.u8(..4))));
    let (polytope, bounds) =
        Polytope::new(Arc::new(Hull::new(points).unwrap()), axes, point(rng, 1.0, false));
    let corners = polytope.corners().map(|it| it + bounds.min.as_dvec3()).collect();
    (Some(Outline::Hull(Arc::new(polytope))), bounds.into(), corners)
}

fn polytope(rng: &mut Rng) -> (Option<Outline>, Exact, Vec<DVec3>) {
    let points = [(); 3].map(|()| point(rng, 2.0, false));
    let turned = [0, 1, 2]
        .map(|axis| Quat::from_scaled_axis(points[0]) * Vec3::AXES[axis] * points[1][axis]);
    let (outline, bounds) = match rng.u8(..5) {
        0 => (Some(Outline::Face(points)), bounds_around(&points)),
        1 => (None, bounds_around(&points)),
        2 => (Some(Outline::Turned(turned)), Bounds::from_center_size(points[2], Vec3::ONE)),
        _ => return hull(rng),
    };
    let corners = Convex::new(outline.as_ref(), bounds, false).corners().collect();
    (outline, bounds.into(), corners)
}

#[test]
fn hulls_are_as_deep_as_every_pair_of_edges_says() {
    for seed in 0..600 {
        let rng = &mut Rng::with_seed(seed);
        let mut both = [hull(rng), polytope(rng)];
        rng.shuffle(&mut both);
        let [(outline, bounds, own), (others_outline, others_bounds, others)] = &both;
        let at = point(rng, 1.5, false).as_dvec3();
        let reach =
            |all: &[DVec3], axis: DVec3| all.iter().map(|it| it.dot(axis)).fold(f64::MIN, f64::max);
        let depth = |axis: DVec3| reach(others, axis) + reach(own, -axis) - at.dot(axis);
        let lines = |all: &[DVec3]| {
            Vec::from_iter((0..all.len()).flat_map(|i| (0..i).map(move |j| all[i] - all[j])))
        };
        let lines = [lines(own), lines(others)].concat();
        let axes =
            lines.iter().flat_map(|a| lines.iter().filter_map(|b| a.cross(*b).try_normalize()));
        let least = axes.map(depth).fold(f64::MAX, f64::min);

        let shapes = Minkowski::new(
            [outline.as_ref(), others_outline.as_ref()],
            [bounds, others_bounds],
            false,
        );
        assert!(shapes.direction_apart(at, 1e-3).is_none_or(|it| depth(it) < -1e-3), "seed {seed}");
        shapes.for_each_axis(at, |way| {
            assert!((way.depth - depth(way.normal)).abs() < CLOSE, "seed {seed}")
        });
        let found = shapes.penetration(at).depth;
        // A gap is that across a face, which can be less than the distance.
        assert!(
            if least > 0.0 { (found - least).abs() < CLOSE } else { found < CLOSE },
            "seed {seed}: {found}, not {least}"
        );
    }
}
