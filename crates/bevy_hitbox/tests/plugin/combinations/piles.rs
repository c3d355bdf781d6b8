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

/// Lets some balls fall into a bowl while `meanwhile` plays, and returns their places after each step.
fn pile_up(
    s: &mut Scene,
    count: i32,
    mut meanwhile: impl FnMut(&mut Scene),
) -> Vec<Vec<(f32, f32)>> {
    s.node(
        (0, 0),
        (
            Hitbox::polyline([
                vec2(-30.0, 60.0),
                vec2(-9.0, 0.0),
                vec2(14.0, 3.0),
                vec2(30.0, 60.0),
            ]),
            Solid::Static,
        ),
    );
    let balls = Vec::from_iter((0..count).map(|it| {
        s.character((it % 2 * 9 - 4, 20 + 18 * it), Hitbox::circle(6.0 + 0.5 * it as f32))
    }));
    let mut fall = || {
        balls.iter().for_each(|&ball| _ = s.shift(ball, (0, -2)));
        meanwhile(s);
        s.step();
        Vec::from_iter(balls.iter().map(|&ball| s.at(ball)))
    };
    Vec::from_iter((0..150).map(|_| fall()))
}

#[test]
fn a_pile_of_balls_comes_to_rest() {
    let places = pile_up(&mut Scene::default(), 6, |_| {});
    assert_eq!(places[148], places[149]);
}

#[test]
fn a_long_push_far_away_changes_no_bit_of_a_pile() {
    for count in 3..10 {
        let mut s = Scene::default();
        let mut row = Vec::from_iter(
            (0..9).map(|it| s.character((16 * it, 500), Hitbox::rectangle(8.0, 8.0))),
        );
        let pusher = row.remove(0);
        s.edit(pusher).insert(PushWeight(f32::INFINITY));
        // In every other step the row is spread out again, so that each push goes past the first neighbours.
        let mut is_spread = false;
        let beside_a_row = pile_up(&mut s, count, |s| {
            is_spread = !is_spread;
            if is_spread {
                let x = s.at(pusher).0;
                for (&body, place) in row.iter().zip(1..) {
                    s.edit(body).insert((
                        Transform::from_xyz(x + 16.0 * place as f32, 500.0, 0.0),
                        Teleport,
                    ));
                }
            } else {
                s.shift(pusher, (50, 0));
            }
        });
        assert!(beside_a_row == pile_up(&mut Scene::default(), count, |_| {}), "{count} balls");
    }
}

#[test]
fn a_fall_that_takes_a_wedged_crate_past_a_corner_is_taken_back() {
    for speed in [6.0, 6.5, 6.7, 8.0] {
        let mut s = Scene::default();
        s.node((0, 0), (Hitbox::polyline([vec2(-80.0, 34.0), vec2(-40.0, 56.0)]), Solid::Static));
        s.wall((-98, 90), (16, 220));
        s.wall((-31, 58), (49, 12));
        let ball = s.node((-81, 44), (Hitbox::circle(9.0), Solid::Dynamic, Swept));
        let load = (Hitbox::rectangle(20.0, 12.0).rotating(), Solid::Dynamic, Swept);
        let load = s.node((-67, 57), load);
        s.pose(load).rotate_z(0.7);
        let [_, wedged] = fall(s.step(), [ball, load], 5);
        for _ in 0..4 {
            let at = s.shift(ball, (0, -0.28)).go(load, (0, -speed));
            assert!(at.vec().distance(wedged.vec()) < 1e-3, "{at:?} at {speed}");
        }
    }
}

#[test]
fn a_walker_that_is_wedged_on_another_rests_there_and_does_not_squeeze_it_up() {
    for slope in [0.0, 3.0] {
        let mut s = Scene::default();
        let floor = Hitbox::polyline([vec2(80.0, 47.0), vec2(120.0, 47.0 + slope)]);
        s.node((0, 0), (floor, Solid::Static));
        s.wall((118, 90), (16, 220));
        s.wall((46, 51), (65, 8));
        let walker = (Hitbox::circle(8.0), Solid::Dynamic, MaxSlope::degrees(50.0));
        let both = [(87, 56), (101, 66)].map(|at| s.node(at, walker.clone()));
        let [lower, upper] = fall(s.step(), both, 80).map(Pair::vec);
        assert!(lower.distance(upper) > 15.99 && lower.y < 55.6, "{lower} {upper}");
        assert!(both.iter().all(|&it| s.has_ground(it)));
    }
}
