//! Low ledges made of triangles, and overlaps with a floor of them, in metres.

use std::f32::consts::PI;

use fastrand::Rng;

use crate::space::*;

/// Each is 1.8 high.
fn bodies() -> [Hitbox; 3] {
    [Hitbox::capsule(0.4, 1.0), Hitbox::cuboid(0.6, 1.8, 0.6), Cylinder::new(0.4, 1.8).into()]
}

/// Where a walker ends that starts on a floor and takes some steps.
fn walk_past(solid: Hitbox, body: &Hitbox, from: Vec2, step: Vec2, steps: usize) -> Vec3 {
    let mut s = Scene::in_3d();
    s.put(Vec3::ZERO, (Hitbox::height_field([0.0; 4], 2, Vec2::splat(40.0)), Solid::Static));
    s.put(Vec3::ZERO, (solid, Solid::Static));
    let help = (MaxSlope::degrees(45.0), FloorSnap(0.4), StepUp(0.3));
    let walker = s.put(vec3(from.x, 0.9, from.y), (body.clone(), Solid::Dynamic, help));
    s.step();
    (0..steps).map(|_| s.walk(walker, vec3(step.x, -0.0035, step.y))).last().unwrap()
}

fn quad(corner: Vec3, across: Vec3, up: Vec3) -> [[Vec3; 3]; 2] {
    [[corner, corner + across, corner + up], [corner + across, corner + across + up, corner + up]]
}

#[test]
fn a_low_block_of_triangles_is_climbed_from_every_side() {
    for seed in 0..seeds(20) {
        let mut rng = Rng::with_seed(seed);
        let (turn, step) =
            (Quat::from_rotation_y(rng.f32() * 6.0), Vec2::from_angle(rng.f32() * 7.0) * 0.083);
        let half = vec3(0.4 + rng.f32(), 0.25, 0.4 + rng.f32());
        let ([x, y, z], corner) =
            (Vec3::AXES.map(|axis| turn * (axis * half * 2.0)), vec3(4.0, 0.0, -3.0) - turn * half);
        let sides = [(x, y, z), (y, z, x), (z, x, y)]
            .map(|(u, v, w)| [quad(corner, u, v), quad(corner + w, u, v)]);
        for body in bodies() {
            let end = walk_past(
                soup(sides.as_flattened().as_flattened()),
                &body,
                vec2(4.0, -3.0) - step * 30.0,
                step,
                30,
            );
            assert!(end.abs_diff_eq(vec3(4.0, 1.15, -3.0), 0.005), "seed {seed}, {body:?}: {end}");
        }
    }
}

#[test]
fn a_kerb_with_a_bevel_of_any_number_of_faces_is_climbed() {
    for faces in 1..=4 {
        let at = |index| {
            vec2(0.03, 0.17)
                + Vec2::from_angle(PI * (1.0 - 0.5 * index as f32 / faces as f32)) * 0.03
        };
        let outline = Vec::from_iter(
            [Vec2::ZERO].into_iter().chain((0..=faces).map(at)).chain([vec2(9.0, 0.2)]),
        );
        let sides = outline
            .array_windows()
            .flat_map(|[a, b]| quad(a.extend(-9.0), (b - a).extend(0.0), Vec3::Z * 18.0));
        for kerb in [soup(&Vec::from_iter(sides)), Hitbox::polyline(outline)] {
            for (body, speed) in bodies().iter().flat_map(|body| [(body, 0.02), (body, 0.083)]) {
                let end = walk_past(kerb.clone(), body, vec2(-0.7, 0.3), Vec2::X * speed, 45);
                let expected = vec3(45.0 * speed - 0.7, 1.1, 0.3);
                assert!(
                    end.abs_diff_eq(expected, 1e-3),
                    "{faces} faces, {body:?} at {speed}: {end}"
                );
            }
        }
    }
}

#[test]
fn a_low_ridge_that_runs_along_the_way_is_no_bevel_of_a_kerb() {
    for side in [1.0, -1.0] {
        let across = Vec3::Z * 18.0;
        let riser = quad(vec3(0.0, 0.0, -9.0), vec3(0.1, 0.2, 0.0), across);
        let top = quad(vec3(0.1, 0.2, -9.0), Vec3::X * 9.0, across);
        // Its steep face comes under the middle of the walker just behind the edge.
        let ridge = quad(
            vec3(0.125, 0.2, 0.3),
            vec3(9.0, 0.0, -0.009 * side),
            vec3(0.0, 0.02, 0.01 * side),
        );
        for body in bodies() {
            let kerb = soup([riser, top, ridge].as_flattened());
            let end = walk_past(kerb, &body, vec2(-0.7, 0.3), Vec2::X * 0.05, 45);
            assert!(end.x > 0.1 && (1.099..1.121).contains(&end.y), "{side}, {body:?}: {end}");
        }
    }
}

#[test]
fn a_body_that_falls_between_a_steep_face_and_a_ledge_rises_only_to_stand() {
    for seed in 0..crate::scene::seeds(200) {
        let (mut s, mut rng) = (Scene::in_3d(), Rng::with_seed(seed));
        let mut between = |low: f32, high: f32| low + (high - low) * rng.f32();
        // The face leans back from the x axis, and the ledge runs into it from the left.
        let up_the_face = vec3(0.0, 4.0, -between(2.0, 3.5));
        let face =
            soup(&quad(vec3(-4.0, 0.0, 0.0) - up_the_face / 2.0, Vec3::X * 8.0, up_the_face));
        s.put(Vec3::ZERO, (face, Solid::Static));
        let ledge = Hitbox::cuboid(4.0, 2.0, 8.0).with_offset(vec3(-2.0, -1.0, 0.0)).rotating();
        let turn = Transform::from_rotation(Quat::from_rotation_y(between(-0.5, 0.5)));
        s.put(Vec3::ZERO, (ledge, Solid::Static, turn));
        let mut at = vec3(between(0.2, 0.5), between(0.95, 1.1), 0.4);
        let help = (MaxSlope::degrees(45.0), FloorSnap(0.4), StepUp(0.3));
        let body = s.put(at, (bodies()[0].clone(), Solid::Dynamic, help));
        let step = vec3(-between(0.0, 0.05), -between(0.05, 0.1), -between(0.05, 0.1));
        at = s.walk(body, Vec3::ZERO);
        for _ in 0..12 {
            let end = s.walk(body, step);
            if s.world().get::<Ground>(body).unwrap().is_grounded() {
                break;
            }
            assert!(end.y <= at.y + 1e-5, "seed {seed}: from {at} to {end}");
            at = end;
        }
    }
}

#[test]
fn what_dips_into_a_floor_of_triangles_gets_the_floors_normal() {
    for body in bodies() {
        let (mut s, pose) = (Scene::in_3d(), Transform::from_xyz(0.23, 0.6, 0.11));
        s.put(
            Vec3::ZERO,
            (Hitbox::height_field([0.0; 21 * 21], 21, Vec2::splat(2.0)), Solid::Static),
        );
        let trigger = s.put(Vec3::ZERO, (body.clone(), pose));
        let contact = s.step().contacts_of(trigger)[0];
        let overlaps = s.ask(|q| q.overlaps(&body, pose, &HitboxFilter::solids()));
        let all = overlaps.iter().map(|it| (it.penetration.normal, it.penetration.depth));
        for (normal, depth) in all.chain([(contact.normal, contact.depth)]) {
            assert!(normal == Vec3::Y && (depth - 0.3).abs() < 1e-5, "{body:?}: {normal} {depth}");
        }
    }
}

#[test]
fn a_mesh_that_is_scaled_to_nothing_meets_nothing() {
    let mut s = Scene::in_3d();
    s.put(Vec3::ZERO, (sheet(), Solid::Static, Transform::from_scale(Vec3::ZERO)));
    let walker = s.hiker(bodies()[2].clone(), Vec3::NEG_X);
    assert_eq!((s.walk(walker, Vec3::X), s.totals), (Vec3::ZERO, (0, 0)));
}
