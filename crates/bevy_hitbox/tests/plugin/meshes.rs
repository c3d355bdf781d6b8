//! Triangle meshes, as levels, platforms and triggers.

use std::{f32::consts::FRAC_PI_2, iter};

use bevy_hitbox::{Explanation, explain};

use crate::{logs::one_warning, space::*};

/// The triangle of [`sheet`] at a point that is on no edge.
fn triangle_at(at: Vec3) -> Option<usize> {
    let from_corner = at.xz() + 10.0;
    let square = from_corner.as_uvec2();
    Some(
        2 * (20 * square.y + square.x) as usize
            + usize::from(from_corner.fract().element_sum() > 1.0),
    )
}

/// Stairs of six steps along x, each 0.25 high and 0.5 deep, between two long floors.
fn stairs() -> Hitbox {
    let steps = (0..6)
        .flat_map(|it| [0.0, 0.25].map(|rise| vec2(0.5 * it as f32, 0.25 * it as f32 + rise)));
    let outline =
        Vec::from_iter([vec2(-9.0, 0.0)].into_iter().chain(steps).chain([vec2(9.0, 1.5)]));
    soup(&Vec::from_iter(outline.array_windows().flat_map(|&[a, b]| {
        [
            [a.extend(-9.0), b.extend(-9.0), b.extend(9.0)],
            [a.extend(-9.0), b.extend(9.0), a.extend(9.0)],
        ]
    })))
}

#[test]
fn a_mesh_is_one_body_and_one_contact_however_far_a_body_walks() {
    for hitbox in SHAPES {
        let mut s = Scene::in_3d();
        let floor = s.put(Vec3::ZERO, (sheet(), Solid::Static));
        let body = s.hiker(hitbox, vec3(-8.0, 1.0, -8.0));
        for _ in 0..60 {
            assert_eq!(s.walk(body, vec3(0.25, -0.1, 0.125)).y, 1.0);
            assert_eq!(
                (s.ground(body).entity(), s.ground(body).normal()),
                (Some(floor), Some(Vec3::Y))
            );
        }
        assert_eq!(
            (s.totals, s.world().resource::<HitboxTrees>().static_tree().len()),
            ((1, 0), 1)
        );
    }
}

#[test]
fn every_answer_names_its_triangle() {
    let mut s = Scene::in_3d();
    s.put(Vec3::ZERO, (sheet(), Solid::Static));
    let (at, ball) = (vec3(3.25, 1.0, -6.75), Hitbox::sphere(0.1));
    let body = s.hiker(ball.clone(), at);
    s.walk(body, Vec3::NEG_Y * 2.0);
    assert_eq!(s.starts_of(body)[0].other_part.triangle(), triangle_at(at));
    let at = s.walk(body, vec3(-4.5, -1.0, 8.5)).with_y(1.0);
    let (floor, pose) = (HitboxFilter::blocking(body), Transform::from_translation(at));
    let mut parts = s.ask(|q| {
        vec![
            q.ray(at, Vec3::NEG_Y, 9.0, &floor).unwrap().part,
            q.nearest(at, 9.0, &floor).unwrap().part,
            q.cast_hitbox(&ball, pose, Vec3::NEG_Y, 9.0, &floor).unwrap().part,
            q.overlaps(&ball, Transform::from_translation(at.with_y(0.05)), &floor)[0].part,
            q.move_box(at, Vec3::splat(0.1), Vec3::NEG_Y * 2.0, &floor, |_, _| Response::Stop).hits
                [0]
            .part,
        ]
    });
    parts.extend([s.ground(body).part().unwrap(), s.contacts_of(body)[0].other_part]);
    for part in parts {
        assert_eq!((part.index(), part.triangle()), (Some(0), triangle_at(at)));
    }
}

#[test]
fn no_ray_slips_through_an_edge_or_a_corner_and_each_gets_the_face() {
    let mut s = Scene::in_3d();
    let pose = Transform::from_xyz(70.0, 3.0, -20.0).with_rotation(Quat::from_euler(
        EulerRot::XYZ,
        0.3,
        1.0,
        0.2,
    ));
    s.put(Vec3::ZERO, (sheet(), pose));
    s.step().ask(|q| {
        for index in 0..900 {
            let target =
                pose * vec3((index % 30) as f32 / 2.0 - 7.0, 0.0, (index / 30) as f32 / 2.0 - 7.0);
            for side in [-1.0, 1.0] {
                let from = pose * vec3(3.0, 5.0 * side, -1.0);
                let hit = q.ray(from, target - from, 99.0, &default()).unwrap();
                assert_close(hit.point, target);
                assert_close(hit.normal.unwrap(), pose.up() * side);
            }
        }
    });
}

#[test]
fn every_shape_goes_up_and_down_stairs_on_the_ground() {
    for hitbox in SHAPES {
        println!("{hitbox:?}");
        let mut s = Scene::in_3d();
        s.put(Vec3::ZERO, (stairs(), Solid::Static));
        let body = s.hiker(hitbox, vec3(-2.0, 1.0, -1.0));
        s.edit(body).insert(StepUp(0.3));
        for (way, end) in [(1.0, vec3(6.0, 2.5, 1.0)), (-1.0, vec3(-2.0, 1.0, -1.0))] {
            for _ in 0..64 {
                let at = s.walk(body, vec3(0.125 * way, -0.02, 0.03125 * way));
                assert!(s.ground(body).normal().is_some(), "no ground at {at}");
            }
            assert_close(s.pose(body).translation, end);
        }
    }
}

#[test]
fn a_gentle_groove_between_steep_faces_is_a_floor() {
    for hitbox in SHAPES {
        let mut s = Scene::in_3d();
        s.put(
            Vec3::ZERO,
            (
                Hitbox::height_field([9.0, -1.0, 9.0, 11.0, 1.0, 11.0], 3, vec2(10.0, 20.0)),
                Solid::Static,
            ),
        );
        let body = s.hiker(hitbox, Vec3::Y * 9.0);
        let start = s.walk(body, Vec3::NEG_Y * 20.0);
        assert_eq!(s.walk(body, Vec3::NEG_Y), start);
        for step in 1..=16 {
            assert_close(
                s.walk(body, vec3(0.0, -0.1, 0.25)),
                start + vec3(0.0, 0.025, 0.25) * step as f32,
            );
            assert_eq!(s.ground(body).normal(), Some(Vec3::Y));
        }
    }
}

#[test]
fn a_level_that_is_turned_by_a_quarter_has_exact_floors() {
    let mut s = Scene::in_3d();
    let upright = [[vec3(-50.0, -50.0, 0.0), vec3(50.0, -50.0, 0.0), vec3(0.0, 50.0, 0.0)]];
    let root = s.put(Vec3::ZERO, Transform::from_rotation(Quat::from_rotation_x(-FRAC_PI_2)));
    s.put(Vec3::ZERO, (soup(&upright), Solid::Static, ChildOf(root)));
    let body = s.hiker(SHAPES[0].clone(), vec3(3.0, 2.0, 20.0));
    assert_eq!(s.walk(body, Vec3::NEG_Y * 5.0), vec3(3.0, 1.0, 20.0));
    assert_eq!(s.ground(body).normal(), Some(Vec3::Y));
}

#[test]
fn a_kinematic_mesh_lifts_carries_and_turns_its_rider() {
    for hitbox in SHAPES {
        let mut s = Scene::in_3d();
        let deck = s.put(Vec3::ZERO, (sheet(), Solid::Kinematic, MovingPlatform));
        let body = s.hiker(hitbox, vec3(4.0, 3.0, 0.0));
        s.walk(deck, Vec3::Y * 30.0);
        assert_eq!(s.pose(body).translation, vec3(4.0, 31.0, 0.0));
        for _ in 0..20 {
            s.pose(deck).rotate_y(FRAC_PI_2 / 20.0);
            s.pose(body).translation.y -= 0.01;
            s.walk(deck, vec3(0.5, -1.0, 0.0));
            assert_eq!(s.ground(body).entity(), Some(deck));
        }
        assert_close(s.pose(body).translation, vec3(10.0, 11.0, -4.0));
    }
}

#[test]
fn a_mesh_that_comes_down_on_a_body_crushes_it_and_leaves_it_above_the_floor() {
    for hitbox in SHAPES {
        let mut s = Scene::in_3d();
        let floor = s.put(Vec3::ZERO, (sheet(), Solid::Static));
        let press = s.put(Vec3::Y * 2.2, (sheet(), Solid::Kinematic));
        let body = s.hiker(hitbox, vec3(0.3, 1.0, 0.4));
        s.walk(press, Vec3::NEG_Y * 0.15);
        for _ in 0..8 {
            s.walk(press, Vec3::NEG_Y * 0.15);
            assert_eq!(
                Vec::from_iter(s.crushes.iter().map(|it| (it.by, it.against))),
                [(press, floor)]
            );
            assert_eq!(s.pose(body).translation, vec3(0.3, 1.0, 0.4));
        }
    }
}

#[test]
fn a_one_way_mesh_lets_a_body_up_and_holds_it() {
    for hitbox in SHAPES {
        let mut s = Scene::in_3d();
        s.put(Vec3::ZERO, (sheet(), Solid::Static, OneWay(Side::Above)));
        let body = s.hiker(hitbox, vec3(0.3, -2.0, 0.4));
        for _ in 0..8 {
            s.walk(body, vec3(0.25, 0.5, 0.0));
        }
        assert_close(s.walk(body, Vec3::NEG_Y * 9.0), vec3(2.3, 1.0, 0.4));
    }
}

#[test]
fn a_trigger_mesh_reports_what_is_on_its_surface_and_what_passes_through() {
    let mut s = Scene::in_3d();
    let net = s.put(Vec3::ZERO, sheet());
    let bullet = s.put(vec3(-7.75, 50.0, 2.25), (Hitbox::sphere(0.05), Swept));
    s.step().walk(bullet, vec3(20.0, -100.0, 0.0));
    let [start] = s.starts_of(bullet)[..] else { panic!("{:?}", s.events) };
    assert_eq!((start.other, start.normal, s.counts()), (net, Vec3::Y, (1, 1)));
    assert_eq!(start.other_part.triangle(), triangle_at(vec3(2.25, 0.0, 2.25)));
    assert!((start.fraction - 0.4995).abs() < 1e-5);

    let zone = s.put(Vec3::ZERO, Hitbox::cuboid(99.0, 1.0, 99.0));
    assert_eq!(s.step().counts(), (1, 0));
    s.walk(zone, Vec3::X);
    assert_eq!(s.counts(), (0, 0));
    s.walk(zone, Vec3::Y);
    assert_eq!(s.counts(), (0, 1));
}

#[test]
fn a_swept_mesh_meets_what_its_triangles_pass_and_two_meshes_meet() {
    let mut s = Scene::in_3d();
    let ring = s.put(Vec3::Y * 9.0, (Hitbox::from(Torus::new(2.0, 3.0)), Swept));
    let [through, hit] = [0.0, 2.5].map(|x| s.put(Vec3::X * x, Hitbox::sphere(0.5)));
    let net = s.put(Vec3::NEG_Y * 9.1, sheet());
    s.step().walk(ring, Vec3::NEG_Y * 18.0);
    assert_eq!(Vec::from_iter(s.starts_of(ring).iter().map(|it| it.other)), [hit, net]);
    assert!(
        explain(s.world(), ring, net).in_contact()
            && !explain(s.world(), through, net).in_contact()
    );
}

#[test]
fn a_mesh_in_a_compound_has_its_part() {
    let mut s = Scene::in_3d();
    s.put(
        Vec3::ZERO,
        Hitbox::compound([Hitbox::sphere(1.0), sheet().with_offset(Vec3::NEG_Y * 5.0)]),
    );
    let at = vec3(3.25, 0.0, 3.25);
    let hit = s.step().ask(|q| q.ray(at, Vec3::NEG_Y, 9.0, &default())).unwrap();
    assert_eq!(
        (hit.distance, hit.part.index(), hit.part.triangle()),
        (5.0, Some(1), triangle_at(at))
    );
}

#[test]
fn split_vertices_are_welded() {
    let [a, b, c, d] = [Vec3::ZERO, Vec3::X, Vec3::Z, Vec3::ONE];
    assert_eq!(
        soup(&[[a, b, c], [b, c, d]]),
        Hitbox::triangle_mesh([a, b, c, d], [[0, 1, 2], [1, 2, 3]])
    );
}

#[test]
fn a_mesh_that_cannot_be_used_gives_one_warning_with_its_name_and_the_cause() {
    let corners = [Vec3::X, Vec3::Y, Vec3::Z];
    for (hitbox, solid, cause) in [
        (sheet(), Solid::Dynamic, "convex_hull"),
        (Hitbox::triangle_mesh(corners, [[0, 1, 3]]), Solid::Static, "index"),
        (Hitbox::triangle_mesh([Vec3::X, Vec3::Y, Vec3::NAN], [[0, 1, 2]]), Solid::Static, "NaN"),
        (Hitbox::triangle_mesh(corners, [[0, 1, 1]]), Solid::Static, "empty mesh"),
        (Hitbox::triangle_mesh(corners, iter::repeat([0, 1, 2])), Solid::Static, "4,194,304"),
        (Hitbox::height_field([0.0; 7], 3, Vec2::ONE), Solid::Static, "whole rows"),
        (Hitbox::height_field([0.0; 4], 0, Vec2::ONE), Solid::Static, "whole rows"),
    ] {
        let mut s = Scene::in_3d();
        let [level, other] = [
            s.put(Vec3::ZERO, (hitbox, solid, Name::new("Cave"))),
            s.put(Vec3::ZERO, SHAPES[1].clone()),
        ];
        let warning = one_warning(|| _ = s.step().walk(level, Vec3::Y * 0.1));
        assert!(warning.contains("Cave") && warning.contains(cause), "{warning}");
        assert_eq!(
            (explain(s.world(), level, other), s.totals),
            (Explanation::BadShape(level), (0, 0))
        );
    }
}
