//! Bodies that lie on each other come to rest, and out of each other.

use crate::scene::*;

/// Lets bodies fall for some steps, and returns where they are.
fn fall<const N: usize>(s: &mut Scene, bodies: [Entity; N], steps: usize) -> [(f32, f32); N] {
    for _ in 0..steps {
        bodies.iter().for_each(|&body| _ = s.shift(body, (0, -0.28)));
        s.step();
    }
    bodies.map(|body| s.at(body))
}

#[test]
fn a_load_that_is_wedged_on_a_platform_in_a_pile_comes_to_rest() {
    for x in [8.0, 9.0, 10.0, 11.0, 12.0] {
        let mut s = Scene::default();
        s.floor();
        s.node((-19, 34), (Hitbox::circle(15.0), Solid::Static));
        s.node((33, 49), (Hitbox::circle(24.0), Solid::Static));
        let bottom = s.character((1, 8), Hitbox::rectangle(16.0, 16.0));
        let cart = Hitbox::compound([
            Hitbox::rectangle(16.0, 10.0).with_offset(vec3(0.0, -3.0, 0.0)),
            Hitbox::circle(5.0).with_offset(vec3(0.0, 5.0, 0.0)),
        ]);
        let cart = s.character((x, 24), cart);
        s.edit(cart).insert((MovingPlatform, PushWeight(3.0)));
        let load = s.character((3, 50), Hitbox::capsule_2d(6.0, 8.0));
        s.edit(bottom).insert(MovingPlatform);
        let all = [bottom, cart, load];
        let settled = fall(s.step(), all, 100);
        for _ in 0..4 {
            assert_eq!(fall(&mut s, all, 1), settled);
        }
    }
}

#[test]
fn a_load_follows_a_platform_that_falls_and_does_not_weigh_it_down() {
    each(|s| {
        s.floor();
        let (lift, load) = (s.body((0, 20), (30, 8)), s.player((0, 32)));
        s.edit(lift).insert(MovingPlatform);
        s.step();
        for step in 1..=16 {
            assert_eq!(s.shift(lift, (0, -1)).go(load, (0, -3)), (0.0, 32.0 - step as f32));
            assert_eq!(s.at(lift), (0.0, 20.0 - step as f32));
        }
    });
}

#[test]
fn a_crushed_load_is_not_carried_into_its_press() {
    let mut s = Scene::default();
    let press = s.node((-59, 82), (Hitbox::circle(18.0), Solid::Kinematic));
    let plank = s.node((-14, 62), (Hitbox::rectangle(77.0, 8.0).rotating(), Solid::Kinematic));
    let cart = (Hitbox::rectangle(20.0, 12.0).rotating(), Solid::Dynamic, Swept, MovingPlatform);
    let (cart, load) = (s.node((-37.5, 52.3), cart), s.player((-33.14, 68.12)));
    s.edit(load).insert(Swept);
    s.pose(plank).rotate_z(1.1);
    s.pose(cart).rotate_z(0.2);
    s.step().shift(press, (8, 0)).pose(plank).rotate_z(0.084);
    s.go(cart, (0, -56));
    assert!(s.crushes.len() == 1 && s.at(load).0 > -30.0, "{:?}", s.at(load));
}

#[test]
fn a_body_that_is_stuck_in_another_pushes_a_third_out_of_its_way() {
    let mut s = Scene::default();
    s.floor();
    let press = s.spawn((0, 44), (100, 8), Solid::Kinematic);
    s.wall((18, 20), (16, 40));
    let ball = |s: &mut Scene, at| s.character(at, Hitbox::circle(8.0));
    let all = [ball(&mut s, (2, 8)), ball(&mut s, (2, 24)), ball(&mut s, (-14, 8))];
    s.step();
    for _ in 0..14 {
        fall(s.shift(press, (0, -1)), all, 1);
    }
    let [a, b, c] = fall(&mut s, all, 60).map(Pair::vec);
    assert!(a.distance(b).min(a.distance(c)).min(b.distance(c)) > 15.7, "{a} {b} {c}");
}

#[test]
fn an_unswept_body_that_is_wedged_beside_a_falling_crate_is_not_lifted_onto_it() {
    for way in [1.0, -1.0] {
        let mut s = Scene::default();
        s.wall((-60.0 * way, 40.0), (40, 10));
        let plank = (Hitbox::rectangle(85.0, 8.0).rotating(), Solid::Kinematic);
        let plank = s.node((-14.0 * way, 75.0), plank);
        s.pose(plank).rotate_z(0.64 * way);
        let support = s.player((-62.0 * way, 53.0));
        s.edit(support).insert(Swept);
        let corners = [(10, -2), (7, 8), (-3, 9), (-10, 2), (-7, -8), (3, -9)];
        let rock = Hitbox::polygon(corners.map(|it| it.vec() * vec2(way, 1.0)));
        let rock = s.node((-46.42387 * way, 67.07959), (rock, Solid::Dynamic));
        s.step();
        for fall in [0.3, 1.0, 2.0, 3.0] {
            let height = s.shift(support, (0.0, -0.3)).go(rock, (0.0, -fall)).1;
            assert!(height < 67.1, "it rose to {height}");
        }
    }
}

#[test]
fn a_walker_that_is_stuck_in_another_is_not_snapped_back_from_its_way_out() {
    let mut s = Scene::default();
    s.floor();
    s.wall((-14, 10), (16, 20));
    s.wall((29.4, 50.0), (16, 100));
    let diamond = Hitbox::polygon([(-3, -9), (9, -3), (3, 9), (-9, 3)].map(Pair::vec));
    let all =
        [s.character((0, 10), Hitbox::rectangle(12.0, 20.0)), s.character((12.4, 9.0), diamond)];
    let [a, b] = fall(s.step(), all, 60);
    assert!((a.1 - b.1).abs() > 10.0, "{a:?} {b:?}");
}

#[test]
fn a_ball_that_is_stuck_between_two_bodies_that_are_held_comes_to_rest() {
    let mut s = Scene::default();
    s.floor();
    s.spawn((-14.47, 14.0), (4, 10), Solid::Kinematic);
    s.player((-14.47, 8.0));
    let post = s.body((8.98, 21.1), (12, 20));
    s.edit(post).insert(PushWeight(f32::INFINITY));
    let ball = s.node((1.74, 7.0), (Hitbox::circle(7.0), Solid::Dynamic, Swept));
    let settled = fall(s.step(), [ball], 60);
    for _ in 0..4 {
        assert_eq!(fall(&mut s, [ball], 1), settled);
    }
}

#[test]
fn a_way_out_of_another_body_can_lead_along_a_curve() {
    let mut s = Scene::default();
    s.floor();
    s.wall((-9, 5), (16, 10));
    s.node((38, 37), (Hitbox::circle(28.0), Solid::Static));
    let all = [
        s.character((7, 8), Hitbox::rectangle(16.0, 16.0)),
        s.character((17.75, 10.0), Hitbox::capsule_2d(6.0, 8.0)),
    ];
    s.wall((31.75, 2.5), (16, 5));
    let [a, b] = fall(s.step(), all, 60);
    assert!((a.1 - b.1).abs() > 17.9, "{a:?} {b:?}");
}
