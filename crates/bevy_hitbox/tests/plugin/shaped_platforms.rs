//! Kinematic solids that are slanted, round or turning.

use std::f32::consts::FRAC_PI_2;

use crate::terrain::*;

const CARRIES: (Solid, MovingPlatform) = (Solid::Kinematic, MovingPlatform);

#[test]
fn a_slanted_platform_carries_a_walker_in_every_direction() {
    for hitbox in [BOX, CAPSULE] {
        both_ways(|s| {
            let ramp = s.node(
                (0, 0),
                (s.polygon(&[vec2(-40.0, -30.0), vec2(40.0, 30.0), vec2(40.0, -30.0)]), CARRIES),
            );
            let body = s.walker(hitbox.clone(), (0, 30), ());
            let mut at = Vec2::from(s.go(body, (0, -40)));
            for by in [vec2(3.1, 0.0), vec2(-5.3, 0.7), vec2(0.0, -9.1), vec2(2.2, 11.3)].repeat(3)
            {
                s.shift(ramp, by).go(body, (0.0, -0.25));
                at += by;
                s.assert_stands(body, at);
                assert!(
                    s.mirror(s.app.world().get::<Ground>(body).unwrap().carried().xy())
                        .abs_diff_eq(by, 1e-4)
                );
                assert_eq!((s.counts(), s.crushes.len()), ((0, 0), 0));
            }
            s.step();
            assert_eq!(
                (s.ground(body).entity(), s.ground(body).carried()),
                (Some(ramp), Vec3::ZERO)
            );
        });
    }
}

fn ride_a_quarter_turn(mut s: Scene, table: Hitbox) -> Vec3 {
    let table = s.node((0, -1), (table, CARRIES));
    let body = s.walker(Hitbox::capsule(0.5, 1.0), (3, 1), ());
    for step in 1..=90 {
        s.edit(table).get_mut::<Transform>().unwrap().rotation =
            Quat::from_rotation_y(FRAC_PI_2 * step as f32 / 90.0);
        s.go(body, (0.0, -0.01));
        assert_eq!(s.ground(body).entity(), Some(table));
    }
    s.edit(body).get::<Transform>().unwrap().translation
}

#[test]
fn a_turntable_carries_its_rider_round_if_its_hitbox_turns() {
    let table = Hitbox::cuboid(10.0, 2.0, 10.0);
    let end = ride_a_quarter_turn(Scene::default(), table.clone().rotating());
    assert!(end.abs_diff_eq(vec3(0.0, 1.0, -3.0), 1e-4), "{end}");
    assert_eq!(ride_a_quarter_turn(Scene::default(), table), vec3(3.0, 1.0, 0.0));
}

#[test]
fn a_seesaw_keeps_its_rider_and_brings_it_back() {
    for (hitbox, is_one_way) in [(BOX, false), (CAPSULE, false), (BOX, true), (BALL, true)] {
        both_ways(|s| {
            let plank = s.node((0, 0), (Hitbox::rectangle(160.0, 4.0).rotating(), CARRIES));
            if is_one_way {
                s.edit(plank).insert(OneWay::default());
            }
            let body = s.walker(hitbox.clone(), (50, 12), ());
            for step in 1..=100 {
                let angle = 0.5 * (std::f32::consts::TAU * step as f32 / 100.0).sin();
                s.edit(plank).get_mut::<Transform>().unwrap().rotation =
                    Quat::from_rotation_z(angle);
                s.shift(plank, (0.25, 0.0)).go(body, (0.0, -0.25));
                assert_eq!(
                    (s.ground(body).entity(), s.counts()),
                    (Some(plank), (0, 0)),
                    "{hitbox:?} {step}"
                );
            }
            assert!(Vec2::from(s.at(body)).abs_diff_eq(vec2(75.0, 12.0), 0.5), "{:?}", s.at(body));
        });
    }
}

#[test]
fn a_round_pusher_at_any_speed_keeps_a_body_ahead_of_it() {
    both_ways(|s| {
        let pusher = s.node((-40, 0), (Hitbox::circle(15.0), Solid::Kinematic));
        let body = s.node((0, 0), (BALL, Solid::Dynamic));
        s.step().go(pusher, (300, 0));
        s.assert_near(body, (285, 0));
        assert!(s.crushes.is_empty());
    });
}

#[test]
fn a_press_crushes_a_round_body_where_it_stands() {
    for tilt in [0.0, 0.05] {
        both_ways(|s| {
            let floor = s.floor();
            let pose =
                Transform::from_xyz(0.0, 25.0, 0.0).with_rotation(Quat::from_rotation_z(tilt));
            let press =
                s.node((0, 0), (Hitbox::rectangle(120.0, 8.0).rotating(), Solid::Kinematic, pose));
            let body = s.walker(CAPSULE, (0, 10), ());
            for depth in [2.0, 5.0, 8.0] {
                s.go(press, (0, -3));
                s.assert_near(body, (0, 10));
                let [crush] = s.crushes[..] else { panic!("{:?}", s.crushes) };
                assert_eq!((crush.by, crush.against, crush.normal), (press, floor, Vec3::NEG_Y));
                assert!((crush.depth - depth).abs() < 0.05, "{crush:?}");
            }
            s.go(press, (0, 9));
            assert!(s.crushes.is_empty());
            s.assert_stands(body, (0, 10));
        });
    }
}

#[test]
fn a_wedge_that_comes_down_squeezes_a_body_out_along_the_floor() {
    both_ways(|s| {
        s.floor();
        let wedge = s.node(
            (0, 30),
            (
                s.polygon(&[vec2(-40.0, -30.0), vec2(40.0, 30.0), vec2(-40.0, 30.0)]),
                Solid::Kinematic,
            ),
        );
        let body = s.slider(BALL, (0, 10), ());
        s.go(wedge, (0, -15));
        s.assert_near(body, (10, 10));
        assert!(s.crushes.is_empty());
    });
}

#[test]
fn a_steep_plough_pushes_a_walker_along_its_floor() {
    for hitbox in [BOX, CAPSULE] {
        both_ways(|s| {
            s.floor();
            let plough = s.node(
                (-20, 0),
                (s.polygon(&[Vec2::ZERO, vec2(-30.0, 60.0), vec2(-30.0, 0.0)]), Solid::Kinematic),
            );
            let body = s.walker(hitbox.clone(), (0, 10), ());
            for _ in 0..20 {
                assert_eq!(s.shift(plough, (3, 0)).go(body, (0.0, -0.25)).1, 10.0);
            }
            assert!(s.at(body).0 > 40.0 && s.ground_normal(body).is_some());
        });
    }
}
