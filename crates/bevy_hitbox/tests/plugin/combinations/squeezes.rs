use super::BOX_AND_CAPSULE;
use crate::scene::*;

#[test]
fn a_stack_that_is_pushed_under_a_slanted_roof_neither_leaps_nor_enters_it() {
    let mut s = Scene::default();
    s.floor();
    s.node(
        (0, 0),
        (Hitbox::triangle(vec2(0.0, 44.0), vec2(50.0, 44.0), vec2(50.0, 18.0)), Solid::Static),
    );
    let all =
        [(-26, 8), (-10, 8), (-10, 24)].map(|at| s.character(at, Hitbox::rectangle(16.0, 16.0)));
    s.edit(all[1]).insert(MovingPlatform);
    s.step();
    for _ in 0..30 {
        let before = all.map(|body| s.at(body).vec());
        all.iter().for_each(|&body| _ = s.shift(body, (0, -0.3)));
        s.go(all[0], (2, 0));
        for (body, before) in all.into_iter().zip(before) {
            let (pose, hitbox) = (*s.pose(body), Hitbox::rectangle(15.99, 15.99));
            assert!(
                before.distance(pose.translation.xy()) <= 2.01,
                "from {before} to {}",
                pose.translation
            );
            assert!(s.ask(|query| query.fits_hitbox(&hitbox, pose, &HitboxFilter::blocking(body))));
        }
    }
}

#[test]
fn a_bar_that_presses_a_body_onto_a_ball_throws_neither() {
    let mut s = Scene::default();
    s.floor();
    let bar = s.node((0, 37), (Hitbox::rectangle(90.0, 8.0).rotating(), Solid::Kinematic));
    s.pose(bar).rotate_z(-0.06);
    let all = [
        s.character((5, 22), Hitbox::rectangle(12.0, 20.0)),
        s.character((0, 6), Hitbox::circle(6.0)),
    ];
    s.step();
    for _ in 0..6 {
        let before = all.map(|body| s.at(body).vec());
        s.go(bar, (0, -0.5));
        for (body, before) in all.into_iter().zip(before) {
            assert!(before.distance(s.at(body).vec()) < 8.0, "from {before} to {:?}", s.at(body));
        }
    }
}

#[test]
fn a_crusher_that_passes_through_a_body_at_a_slant_sends_a_crush() {
    each(|s| {
        let (floor, body) = (s.floor(), s.player((0, 8)));
        let crusher = s.spawn((-12, 20), (24, 4), Solid::Kinematic);
        s.step().go(crusher, (50, -40));
        assert_eq!(
            Vec::from_iter(s.crushes.iter().map(|it| [it.entity, it.by, it.against])),
            [[body, crusher, floor]]
        );
    });
}

#[test]
fn a_large_ball_that_a_small_one_pushes_stays_on_its_floor() {
    let mut s = Scene::default();
    let floor = s.floor();
    let small = s.character((-30, 6), Hitbox::circle(6.0));
    let large = s.node((-10, 12), (Hitbox::circle(12.0), Solid::Dynamic, Swept));
    s.step();
    for _ in 0..20 {
        s.shift(large, (0, -0.3)).go(small, (2, -0.3));
        assert_eq!(s.edit(large).get::<Touching>().unwrap().get(Side::Below), Some(floor));
    }
}

#[test]
fn a_load_stays_on_a_crate_that_is_pushed_down_a_ledge() {
    for snap in [0.0, 8.0] {
        let mut s = Scene::default();
        s.floor();
        s.spawn((-50, 3), (100, 6), Solid::Static);
        let all @ [pusher, platform, load] = [(-36, 14), (-20, 14), (-20, 30)]
            .map(|at| s.character(at, Hitbox::rectangle(16.0, 16.0)));
        s.edit(platform).insert((MovingPlatform, FloorSnap(snap)));
        s.step();
        for _ in 0..60 {
            all.iter().for_each(|&body| _ = s.shift(body, (0, -0.5)));
            s.go(pusher, (2, 0));
            let offset = s.at(load).vec() - s.at(platform).vec();
            assert!(offset.abs_diff_eq(vec2(0.0, 16.0), 0.001), "with a snap of {snap}: {offset}");
        }
        assert_eq!(s.at(platform).vec().y, 8.0);
    }
}

#[test]
fn a_body_that_grows_is_not_put_out_through_a_thin_wall() {
    for solid in [Solid::Static, Solid::Kinematic] {
        let mut s = Scene::default();
        let outline = [vec2(-90.0, 0.0), vec2(0.0, 0.0), vec2(0.0, 90.0)];
        let room = s.node((0, 0), (Hitbox::polyline(outline), solid));
        s.node(
            (0, 0),
            (Hitbox::triangle(vec2(-60.0, 24.0), vec2(0.0, 24.0), vec2(0.0, 13.0)), Solid::Static),
        );
        let body = s.node((-6, 6), (Hitbox::circle(6.0), Solid::Dynamic));
        s.step().edit(body).insert(Hitbox::rectangle(12.0, 20.0));
        if solid == Solid::Kinematic {
            s.shift(room, (-0.5, 0));
        }
        let (x, y) = s.step().at(body);
        assert!(x < 0.0 && y > 0.0, "{solid:?}: {x}, {y}");
    }
}

#[test]
fn two_balls_that_a_press_has_left_in_each_other_come_apart_without_a_leap() {
    let mut s = Scene::default();
    s.floor();
    let press = s.spawn((0, 28), (200, 8), Solid::Kinematic);
    let balls = [6, 18].map(|y| s.character((0, y), Hitbox::circle(6.0)));
    s.step();
    for step in 0..60 {
        let before = balls.map(|ball| s.at(ball).vec());
        s.go(press, (0, if step < 16 { -0.5 } else { 0.0 }));
        for (ball, before) in balls.into_iter().zip(before) {
            assert!(before.distance(s.at(ball).vec()) <= 2.01, "from {before} to {:?}", s.at(ball));
        }
    }
    assert!(s.at(balls[0]).vec().distance(s.at(balls[1]).vec()) > 11.9);
}

#[test]
fn a_walker_that_a_sliding_body_leans_on_keeps_its_ground() {
    let mut s = Scene::default();
    s.node(
        (0, 0),
        (Hitbox::triangle(vec2(48.0, 16.0), vec2(64.0, 16.0), vec2(48.0, 32.0)), Solid::Static),
    );
    s.spawn((88, -8), (16, 16), Solid::Static);
    s.spawn((98, 90), (16, 220), Solid::Static);
    let all @ [walker, _, ball] = [
        s.node((82, 31), (Hitbox::circle(8.0), Solid::Dynamic, MaxSlope::degrees(50.0))),
        s.node((64.34, 28.14), (Hitbox::capsule_2d(6.0, 8.0), Solid::Dynamic, Swept)),
        s.node((84, 6), (Hitbox::circle(6.0), Solid::Dynamic)),
    ];
    for _ in 0..80 {
        s.step();
        all.iter()
            .for_each(|&body| _ = s.shift(body, (0.0, if body == walker { -6.7 } else { -0.28 })));
    }
    assert_eq!(s.step().edit(walker).get::<Ground>().unwrap().entity(), Some(ball));
}

#[test]
fn a_walker_that_lands_between_two_crates_has_its_ground() {
    let mut s = Scene::default();
    let floor = Hitbox::polyline([vec2(40.0, 52.0), vec2(80.0, 60.0)]);
    let floor = s.node((0, 0), (floor, Solid::Static));
    let roof = s.node((23, 70), (Hitbox::rectangle(84.0, 8.0).rotating(), Solid::Kinematic));
    s.pose(roof).rotate_z(-4.0);
    let corners = [vec2(8.0, -6.0), vec2(6.0, 8.0), vec2(-8.0, 6.0), vec2(-6.0, -8.0)];
    let all @ [walker, ..] = [
        s.node((61, 64), (Hitbox::circle(7.0), Solid::Dynamic, MaxSlope::degrees(50.0))),
        s.node((46.9, 63.4), (Hitbox::polygon(corners), Solid::Dynamic, Swept)),
        s.node((74, 69), (Hitbox::capsule_2d(6.0, 8.0), Solid::Dynamic, Swept)),
    ];
    for step in 1..100 {
        s.step();
        let is_falling = s.edit(walker).get::<Ground>().unwrap().entity().is_none();
        for body in all {
            let steps_fallen = if body == walker && is_falling { step.min(24) } else { 1 };
            s.shift(body, (0.0, -0.28 * steps_fallen as f32));
        }
    }
    assert_eq!(s.step().edit(walker).get::<Ground>().unwrap().entity(), Some(floor));
}

#[test]
fn a_ball_that_a_wedged_crate_presses_onto_a_thin_floor_stays_above_it() {
    let mut s = Scene::default();
    let corners = [(-150, 100), (-150, -100), (150, -100)].map(Pair::vec);
    s.node((0, 0), (Hitbox::polyline(corners), Solid::Static));
    let roof = (Hitbox::rectangle(49.628006, 5.095804).rotating(), Solid::Static);
    let roof = s.node((-114.44268, -58.5543), roof);
    s.pose(roof).rotate_z(0.49923095);
    let load = s.body((-128.15498, -81.80775), (12, 18.903328));
    let ball = s.node((-140.92671, -93.006485), (Hitbox::circle(6.9935102), Solid::Dynamic));
    s.step().shift(load, (-1.7969725, 0.6));
    assert!(s.go(ball, (0, -3)).1 > -93.01, "{:?}", s.at(ball));
}

#[test]
fn the_sharp_corner_of_a_press_crushes_a_body_on_a_slope_and_does_not_throw_it() {
    let corners = [(-30, 0), (30, 0), (10, 12), (-10, 12)].map(Pair::vec);
    for first in 0..corners.len() {
        let mut s = Scene::default();
        s.wall((-118, 90), (16, 220));
        let slope = s.node((-72, 36), (Hitbox::rectangle(64.0, 6.0).rotating(), Solid::Static));
        s.pose(slope).rotate_z(0.1);
        let outline = Hitbox::polygon((0..4).map(|index| corners[(first + index) % 4]));
        let press = s.node((-78, 57), (outline, Solid::Kinematic));
        let body = s.node((-104, 46.4), (Hitbox::rectangle(12.0, 20.0), Solid::Dynamic, Swept));
        let before = s.step().at(body).vec();
        s.go(press, (0, -1));
        assert!(before.distance(s.at(body).vec()) < 0.001, "from {before} to {:?}", s.at(body));
        assert_eq!(Vec::from_iter(s.crushes.iter().map(|it| it.by)), [press]);
    }
}

#[test]
fn a_ball_that_a_pressed_crate_drives_into_a_notch_does_not_leap_out() {
    let mut s = Scene::default();
    let slope = Hitbox::triangle(vec2(-16.0, 32.0), vec2(0.0, 32.0), vec2(-16.0, 48.0));
    s.node((0, 0), (slope, Solid::Static));
    let rock = Hitbox::polygon([(13, -15), (15, 13), (-13, 15), (-15, -13)].map(Pair::vec));
    s.node((20, 22), (rock, Solid::Static));
    let press = s.spawn((-23, 72), (46, 8), Solid::Kinematic);
    let load = s.node((-4, 58), (Hitbox::rectangle(12.0, 20.0), Solid::Dynamic, Swept));
    let ball = s.node((1, 41), (Hitbox::circle(7.0), Solid::Dynamic));
    s.step().shift(press, (0, -1)).shift(load, (2, 0));
    let end = s.go(ball, (0, -0.3)).vec();
    assert!(end.distance(vec2(1.0, 41.0)) < 4.0, "{end}");
}

#[test]
fn a_crate_that_falls_into_a_wedge_beside_a_capsule_does_not_sink_into_it() {
    let mut s = Scene::default();
    s.wall((72, 20), (16, 8));
    s.wall((98, 90), (16, 220));
    let bar = s.node((34, 74), (Hitbox::rectangle(89.0, 8.0).rotating(), Solid::Static));
    s.pose(bar).rotate_z(-4.0);
    let shapes = [Hitbox::capsule_2d(6.0, 8.0), Hitbox::rectangle(16.0, 16.0)];
    let capsule = s.node((69.6, 34), (shapes[0].clone(), Solid::Dynamic, Swept));
    let load = s.node((82, 50), (shapes[1].clone(), Solid::Dynamic));
    s.step();
    for step in 1..40 {
        let fall = (0.0, -0.28 * step.min(24) as f32);
        s.shift(capsule, fall).go(load, fall);
        let [a, b] = [capsule, load].map(|body| *s.pose(body));
        let depth = shapes[0].penetration(a, &shapes[1], b).map_or(0.0, |it| it.depth);
        assert!(depth < 0.4, "{depth} deep in step {step}");
    }
}

#[test]
fn a_crate_that_is_pushed_up_a_slope_does_not_enter_a_spike_that_it_could_step_over() {
    let mut s = Scene::default();
    let spike = Hitbox::polygon([(-15, -14), (19, -6), (-4, 20)].map(Pair::vec));
    let rock = s.node((59, 20), (spike.clone(), Solid::Static));
    let plank = (Hitbox::rectangle(61.0, 8.0).rotating(), Solid::Kinematic, MovingPlatform);
    let plank = s.node((52, 34), plank);
    s.pose(plank).rotate_z(0.44);
    let block = Hitbox::rectangle(16.0, 16.0);
    let player = s.node((16.1, 52.5), (Hitbox::rectangle(12.0, 20.0), Solid::Dynamic, Swept));
    for at in [(30.1, 50.5), (18.7, 34.5)] {
        s.node(at, (block.clone(), Solid::Dynamic, Swept));
    }
    let last = s.node((46.05, 47.39), (block.clone(), Solid::Dynamic, StepUp(4.0)));
    s.step().pose(plank).rotate_z(-0.01);
    s.go(player, (2, 0));
    let [own, others] = [last, rock].map(|it| *s.pose(it));
    let depth = block.penetration(own, &spike, others).map_or(0.0, |it| it.depth);
    assert!(depth < 1e-4, "{depth}");
}

#[test]
fn a_crushed_crate_that_slips_off_a_ceiling_beside_a_ball_does_not_leap() {
    let mut s = Scene::default();
    s.node((45, 48), (Hitbox::circle(15.0), Solid::Static));
    let plank = (Hitbox::rectangle(90.0, 8.0).rotating(), Solid::Kinematic, MovingPlatform);
    let plank = s.node((-1, 39.6), plank);
    s.pose(plank).rotate_z(0.2);
    let ceiling = s.spawn((-3, 70), (45, 8), Solid::Kinematic);
    let body = (Hitbox::rectangle(16.0, 16.0), Solid::Dynamic, MaxSlope::degrees(50.0));
    let body = s.node((22, 58), body);
    s.step();
    for _ in 0..10 {
        let before = s.at(body).vec();
        s.shift(plank, (0, 0.5)).shift(ceiling, (-0.7, -0.5)).pose(plank).rotate_z(-0.001);
        let end = s.go(body, (if before.y < 56.0 { 0.1 } else { 0.0 }, -0.3)).vec();
        assert!(before.distance(end) < 10.0, "from {before} to {end}");
    }
}

#[test]
fn the_rounds_of_a_crowd_do_not_add_up_to_a_leap_on_a_slope() {
    let mut s = Scene::default();
    s.node(
        (0, 0),
        (Hitbox::polyline([(40, 44), (80, 22), (120, 27)].map(Pair::vec)), Solid::Static),
    );
    let bar = s.node((80, 81), (Hitbox::rectangle(78.0, 8.0).rotating(), Solid::Kinematic));
    s.pose(bar).rotate_z(2.16);
    let ball = s.node((87.2, 31), (Hitbox::circle(8.0), Solid::Dynamic, MaxSlope::degrees(50.0)));
    s.node((71.2, 39.2), (Hitbox::rectangle(16.0, 16.0), Solid::Dynamic, Swept));
    s.step();
    for step in 0..44 {
        let before = s.at(ball).vec();
        s.shift(bar, (0, -1)).pose(bar).rotate_z(0.0095);
        let end = s.go(ball, (if step < 11 { -2 } else { 2 }, 0)).vec();
        // The bar's end moves by under 1.5. It squeezes the ball out four times as far, and the crate can double that once.
        assert!(before.distance(end) < 12.0, "from {before} to {end}");
    }
}

#[test]
fn a_body_that_is_carried_into_the_side_of_a_hull_that_presses_it_is_still_crushed() {
    let mut s = Scene::default();
    let hull = Walls::Meshes.hitbox(vec3(70.0, 50.0, 50.0), true);
    let ship = s.node((-42, -40), (hull, Solid::Kinematic));
    let lift = s.spawn((-18, -85), (88, 10), (Solid::Kinematic, MovingPlatform));
    let body = s.body((-34, -72.5), (12, 15));
    s.step();
    for _ in 0..2 {
        s.shift(ship, (-2.5, -4)).shift(lift, (10, 5.5)).step();
        assert_eq!(Vec::from_iter(s.crushes.iter().map(|it| (it.entity, it.by))), [(body, ship)]);
    }
}

#[test]
fn a_body_that_grows_over_a_slit_beside_a_thin_wall_stays_on_its_side_of_that() {
    let mut s = Scene::default();
    s.node((0, 0), (Hitbox::polyline([vec2(150.0, -100.0), vec2(150.0, 100.0)]), Solid::Static));
    s.wall((123.55539, 27.18673), (46.217163, 2.2880406));
    let body = s.node((143.88103, 34.449715), (Hitbox::circle(6.1189647), Solid::Dynamic));
    s.step().edit(body).insert(Hitbox::capsule_2d(6.0, 7.281687));
    assert_eq!(s.go(body, (2.870154, -3)).0, 144.0);
    assert!(s.crushes.is_empty());
}

#[test]
fn a_body_does_not_climb_into_the_roof_that_crushes_it() {
    let ramp = Hitbox::triangle(vec2(-10.0, 0.0), vec2(30.0, 0.0), vec2(30.0, 20.0));
    let [low, high] = [4.0, 6.0].map(|height| Hitbox::rectangle(20.0, height));
    // A stop on a curve or a slope is rounded away from it.
    for (ahead, rounding) in [(high, 0.0), (low, 1e-5), (ramp, 1e-5)] {
        for hitbox in BOX_AND_CAPSULE {
            let mut s = Scene::default();
            s.floor();
            s.wall((0.0, 24.5), (200, 10));
            s.node((30, 0), (ahead.clone(), Solid::Static));
            let body = s.character((0, 10), hitbox);
            s.step();
            for speed in [2, -2] {
                for _ in 0..20 {
                    let end = s.go(body, (speed, -1));
                    let is_level = (end.1 - 10.0).abs() <= rounding;
                    assert!(is_level && s.crushes.len() == 1, "{end:?} at {ahead:?}");
                }
                assert!(s.at(body).0 * speed as f32 > 20.0, "{:?}", s.at(body));
            }
        }
    }
}
