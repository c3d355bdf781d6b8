//! `StepUp` and `FloorSnap` on ledges, for boxes and round bodies.

use crate::terrain::*;

/// Six stairs that rise by 4, with treads of this length.
fn stairs(tread: f32) -> Vec<Vec2> {
    let corners =
        (0..6).flat_map(|i| [0.0, 4.0].map(|up| vec2(tread * i as f32, 4.0 * i as f32 + up)));
    [vec2(-100.0, 0.0)].into_iter().chain(corners).chain([vec2(200.0, 24.0)]).collect()
}

#[test]
fn every_body_goes_up_and_down_stairs_at_full_speed_and_is_always_grounded() {
    for (hitbox, tread, speed) in [
        (BOX, 8.0, 1.5),
        (CAPSULE, 8.0, 1.5),
        (CAPSULE, 8.0, 0.25),
        (BALL, 6.0, 3.0),
        (BALL, 12.0, 0.5),
    ] {
        println!("{hitbox:?} {tread} {speed}");
        on_ground(&stairs(tread), |s| {
            let (body, mut x) = (s.walker(hitbox.clone(), (-15, 10), StepUp(4.0)), -15.0);
            for (way, top) in [(speed, 34), (-speed, 10)] {
                for _ in 0..(90.0 / speed) as u32 {
                    x += way;
                    assert_eq!(s.go(body, (way, -0.25)).0, x);
                    assert!(s.ground_normal(body).is_some(), "airborne at {:?}", s.at(body));
                }
                s.assert_stands(body, (x, top));
            }
        });
    }
}

#[test]
fn step_up_goes_by_the_height_of_the_ledge() {
    for (height, hitbox, climbs) in
        [(4.0, BALL, true), (4.1, BALL, false), (7.0, CAPSULE, false), (4.1, BOX, false)]
    {
        on_ground(&[vec2(-100.0, 0.0), Vec2::ZERO, vec2(0.0, height), vec2(100.0, height)], |s| {
            let body = s.walker(hitbox.clone(), (-20, 10), StepUp(4.0));
            (0..40).for_each(|_| _ = s.go(body, (1.0, -0.25)));
            let (x, y) = s.at(body);
            assert_eq!(
                (x == 20.0, y),
                (climbs, if climbs { 14.0 } else { 10.0 }),
                "{height} {hitbox:?}"
            );
        });
    }
}

#[test]
fn a_round_body_stands_still_part_way_up_a_ledge() {
    on_ground(&stairs(40.0), |s| {
        let body = s.walker(CAPSULE, (-6, 10), StepUp(4.0));
        s.go(body, (2.0, -0.25));
        // The corner's normal is 53 degrees from upright.
        s.assert_stands(body, (-4, 12));
        assert_eq!((s.ground_normal(body), s.touching(body)), (Some(Vec2::Y), vec![Side::Below]));
        s.assert_rests(body, (0, -2));
    });
}

#[test]
fn a_low_kerb_is_climbed_though_its_face_leans_back() {
    for hitbox in [BOX, CAPSULE] {
        on_ground(&[vec2(-100.0, 0.0), Vec2::ZERO, vec2(1.5, 3.0), vec2(100.0, 3.0)], |s| {
            let body = s.walker(hitbox.clone(), (-10, 10), StepUp(4.0));
            (0..80).for_each(|_| _ = s.go(body, (0.25, -0.25)));
            s.assert_stands(body, (10, 13));
        });
    }
}

#[test]
fn a_steep_face_of_many_short_edges_is_no_stairs() {
    let face = (0..30).map(|i| vec2(i as f32, 2.0 * i as f32));
    on_ground(&Vec::from_iter([vec2(-100.0, 0.0)].into_iter().chain(face)), |s| {
        let body = s.walker(CAPSULE, (-10, 10), StepUp(6.0));
        (0..30).for_each(|_| _ = s.go(body, (1.0, -0.25)));
        assert_eq!(s.at(body).1, 10.0);
    });
}

#[test]
fn snap_takes_a_drop_of_its_own_length_and_no_more() {
    for (drop, is_taken) in [(6.0, true), (6.1, false)] {
        each_swept(|s| {
            s.block((-50, -16), (0, 0));
            s.block((0, -16), (50, -drop));
            let body = s.spawn((4, 8), (16, 16), (Solid::Dynamic, FloorSnap(6.0)));
            let y = s.step().go(body, (6.0, -0.25)).1;
            assert_eq!(
                (y, s.ground(body).entity().is_some()),
                (if is_taken { 2.0 } else { 8.0 }, is_taken)
            );
        });
    }
}

#[test]
fn a_capsule_climbs_stairs_of_cuboids_at_an_angle() {
    let mut s = Scene::default();
    for stair in 0..6 {
        let at = (10.0 + 0.3 * f64::from(stair), 0.2 * f64::from(stair) - 0.5);
        s.node(at, (Hitbox::cuboid(20.0, 1.0, 40.0), Solid::Static));
    }
    let body = s.walker(Hitbox::capsule(0.4, 1.0), (-0.2, 2.0), (StepUp(0.25), FloorSnap(0.3)));
    s.shift(body, (0.05, 0.0)).go(body, (0, -3));
    for _ in 0..64 {
        s.edit(body).get_mut::<Transform>().unwrap().translation += vec3(0.05, -0.01, 0.0625);
        assert!(s.step().ground(body).entity().is_some(), "airborne at {:?}", s.at(body));
    }
    s.assert_stands(body, (3.05, 1.9));
    assert_eq!(s.edit(body).get::<Transform>().unwrap().translation.z, 4.0);
}

#[test]
fn a_capsule_is_nudged_round_a_corner() {
    both_ways(|s| {
        s.block((0, 30), (50, 46));
        let body = s.slider(CAPSULE, (-3, 10), CornerNudge(3.0));
        assert_eq!(s.go(body, (0, 40)), (-5.0, 50.0));
    });
}

#[test]
fn a_walker_climbs_a_backed_crate_as_it_would_a_ledge() {
    for hitbox in [BOX, CAPSULE] {
        both_ways(|s| {
            s.floor();
            s.block((40, 0), (56, 50));
            s.spawn((20, 2), (40, 4), Solid::Dynamic);
            let body = s.walker(hitbox.clone(), (-10, 10), StepUp(4.0));
            for _ in 0..20 {
                s.go(body, (1.0, -0.25));
                assert!(s.ground_normal(body).is_some(), "airborne at {:?}", s.at(body));
            }
            s.assert_stands(body, (10, 14));
        });
    }
}

#[test]
fn a_ledge_at_the_top_of_a_slope_is_as_high_as_its_own_face() {
    on_ground(&[vec2(-100.0, -50.0), Vec2::ZERO, vec2(0.0, 3.5), vec2(100.0, 3.5)], |s| {
        let body = s.walker(CAPSULE, (-20, 5), StepUp(4.0));
        s.go(body, (0, -9));
        (0..30).for_each(|_| _ = s.go(body, (1.0, -0.25)));
        s.assert_stands(body, (10.0, 13.5));
    });
}
