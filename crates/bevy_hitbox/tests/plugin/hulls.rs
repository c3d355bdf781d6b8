//! Convex hulls, and Bevy's 3D primitives.

use std::f32::consts::FRAC_PI_2;

use fastrand::Rng;

use crate::{logs::one_warning, space::*};

/// How far down from y = 10 a ray meets a hitbox at the origin, and the normal there.
fn top(hitbox: &Hitbox, pose: Transform, x: f32, z: f32) -> Option<(f32, Vec3)> {
    let mut s = Scene::in_3d();
    s.put(Vec3::ZERO, (hitbox.clone(), pose));
    let hit = s.step().ask(|q| q.ray(vec3(x, 10.0, z), Vec3::NEG_Y, 20.0, &default()))?;
    Some((hit.point.y, hit.normal?))
}

#[test]
fn a_hull_is_the_same_whatever_lies_within_it_or_on_its_faces() {
    let lattice = (0..125).map(|it| ivec3(it % 5, it / 5 % 5, it / 25).as_vec3() - 2.0);
    let corners = Hitbox::convex_hull(lattice.clone().filter(|it| it.abs() == Vec3::splat(2.0)));
    let mut all = Vec::from_iter(lattice.clone().chain(lattice));
    for seed in 0..10 {
        Rng::with_seed(seed).shuffle(&mut all);
        assert_eq!(Hitbox::convex_hull(all.clone()), corners);
    }
    assert_eq!(top(&corners, default(), 1.5, -2.0), Some((2.0, Vec3::Y)));
}

#[test]
fn a_hull_of_very_many_corners_is_nearly_all_there() {
    let mut rng = Rng::with_seed(1);
    let points = (0..20_000).map(|_| (vec3(rng.f32(), rng.f32(), rng.f32()) - 0.5).normalize());
    let (height, _) = top(&Hitbox::convex_hull(points), default(), 0.0, 0.0).unwrap();
    assert!((0.97..=1.0).contains(&height), "{height}");
}

#[test]
fn a_wedge_turns_scales_and_mirrors() {
    let wedge = Hitbox::wedge(4.0, 2.0, 6.0);
    let turned = Transform::from_rotation(Quat::from_rotation_y(FRAC_PI_2));
    for (pose, height, normal) in [
        (Transform::IDENTITY, 0.5, vec3(-1.0, 2.0, 0.0)),
        (Transform::from_scale(vec3(-1.0, 2.0, 1.0)), -1.0, vec3(1.0, 1.0, 0.0)),
        (turned, -0.5, vec3(0.0, 2.0, 1.0)),
        (Transform::from_scale(vec3(1.0, 0.0, 1.0)), 0.0, Vec3::Y),
    ] {
        let found = top(&wedge, pose, 1.0, 1.0).unwrap();
        assert_close(found.1 * 2.0 + found.0, normal.normalize() * 2.0 + height);
    }
}

#[test]
fn primitives_have_their_sizes_and_their_tops() {
    let frustum = ConicalFrustum { radius_top: 1.0, radius_bottom: 2.0, height: 2.0 };
    let plane = Plane3d::new(Vec3::Y, vec2(2.0, 3.0));
    for (hitbox, size, height) in [
        (Hitbox::from(Cylinder::new(2.0, 3.0)), vec3(4.0, 3.0, 4.0), 1.5),
        (Cone::new(2.0, 4.0).into(), vec3(4.0, 4.0, 4.0), -1.0),
        (frustum.into(), vec3(4.0, 2.0, 4.0), 0.0),
        (Torus::new(1.0, 2.0).into(), vec3(4.0, 1.0, 4.0), 0.5),
        (plane.into(), vec3(4.0, 0.0, 6.0), 0.0),
        (Triangle3d::new(-Vec3::Z, Vec3::Z, Vec3::X * 2.0).into(), vec3(2.0, 0.0, 2.0), 0.0),
        (
            Tetrahedron::new(-Vec3::Z, Vec3::Z, Vec3::X * 2.0, Vec3::Y * 4.0).into(),
            vec3(2.0, 4.0, 2.0),
            1.0,
        ),
    ] {
        assert_eq!(hitbox.size(), size);
        let found = top(&hitbox, default(), 1.5, 0.0).unwrap().0;
        assert!((found - height).abs() < 1e-5, "{hitbox:?}: {found}");
    }
    assert_eq!(top(&Torus::new(1.0, 2.0).into(), default(), 0.5, 0.0), None);
}

#[test]
fn every_shape_walks_over_two_wedges_that_meet() {
    for hitbox in SHAPES.into_iter().chain([Cylinder::new(0.5, 2.0).into()]) {
        let mut s = Scene::in_3d();
        s.put(Vec3::ZERO, (sheet(), Solid::Static));
        for side in [-1.0, 1.0] {
            let pose = Transform::from_xyz(2.0 * side, 1.0, 0.0).with_scale(vec3(-side, 1.0, 1.0));
            s.put(Vec3::ZERO, (Hitbox::wedge(4.0, 2.0, 9.0), Solid::Static, pose));
        }
        let (body, mut highest) = (s.hiker(hitbox, vec3(-7.0, 1.0, -2.0)), 0.0_f32);
        for step in 1..=112 {
            let at = s.walk(body, vec3(0.125, -0.01, 0.03125));
            assert_eq!(at.xz(), vec2(-7.0, -2.0) + vec2(0.125, 0.03125) * step as f32);
            assert!(s.ground(body).normal().is_some(), "no ground at {at}");
            highest = highest.max(at.y);
        }
        assert_eq!((highest, s.pose(body).translation.y), (3.0, 1.0));
    }
}

#[test]
fn dynamic_hulls_push_each_other() {
    let mut s = Scene::in_3d();
    let [pusher, barrel] = [0.0, 2.5]
        .map(|x| s.put(Vec3::X * x, (Hitbox::from(Cylinder::new(1.0, 2.0)), Solid::Dynamic)));
    s.step();
    for _ in 0..10 {
        s.walk(pusher, Vec3::X * 0.2);
    }
    let (a, b) = (s.pose(pusher).translation, s.pose(barrel).translation);
    assert!(b.x > 3.0 && (1.98..2.01).contains(&a.distance(b)), "{a} {b}");
}

#[test]
fn a_2d_shape_meets_a_hulls_shadow() {
    let (cone, ball) = (Hitbox::from(Cone::new(2.0, 4.0)), Hitbox::circle(0.5));
    let meets = |x, y| {
        ball.penetration(Transform::from_xyz(x, y, 50.0), &cone, default()).map(|it| it.normal)
    };
    assert_eq!(meets(1.5, 1.0), None);
    assert_close(meets(1.25, 0.0).unwrap(), vec3(2.0, 1.0, 0.0).normalize());
}

#[test]
fn a_hull_that_is_empty_or_not_finite_gives_one_warning() {
    for (points, cause) in [
        (vec![], "empty hull"),
        (vec![Vec3::ONE; 5], "empty hull"),
        (vec![Vec3::ZERO, Vec3::ONE, Vec3::ONE * 3.0], "empty hull"),
        (vec![Vec3::X, Vec3::Y, Vec3::Z, Vec3::NAN], "NaN"),
    ] {
        let mut s = Scene::in_3d();
        s.put(Vec3::ZERO, (Hitbox::convex_hull(points), Name::new("Rock")));
        let warning = one_warning(|| _ = s.step().step());
        assert!(warning.contains("Rock") && warning.contains(cause), "{warning}");
    }
}
