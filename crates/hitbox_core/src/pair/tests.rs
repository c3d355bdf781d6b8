//! The closed forms against the general routine.

use fastrand::Rng;
use glam::{DVec3, Vec2, Vec3};

use super::{entry::Move, minkowski::Minkowski};
use crate::{path::Exact, shape::Outline};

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
            let mut general = Minkowski::EMPTY;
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
