//! A walker that comes down among edges, or among other bodies, ends with a ground.

use crate::space::*;

/// A capsule of a person's size, on some triangles.
fn person_on(s: &mut Scene, triangles: &[[Vec3; 3]], at: Vec3) -> Entity {
    s.solid(soup(triangles));
    let body = s.hiker(Hitbox::capsule(0.3, 1.2), at);
    s.edit(body).insert(StepUp(0.35));
    body
}

#[test]
fn a_snap_that_slides_round_an_edge_ends_on_the_floor() {
    let mut s = Scene::default();
    let corner = vec3(-0.13320065, 8.293271, 28.869995);
    let kerb = [
        [vec3(-0.14025116, 8.53738, 29.085949), vec3(2.7636328, 7.5332065, 28.913002), corner],
        [vec3(1.0388165, 7.793674, 28.849073), corner, vec3(2.7308693, 7.289097, 28.699432)],
        [
            vec3(-0.13462067, 8.193674, 28.854618),
            vec3(1.6115866, 7.593674, 28.81409),
            vec3(0.18126202, 8.192918, 19.307354),
        ],
    ];
    let body = person_on(&mut s, &kerb, vec3(1.238619, 8.6421795, 28.548935));
    s.walk(body, vec3(0.37789634, -0.005, 0.32740557));
    assert!(s.has_ground(body));
}

#[test]
fn far_from_the_origin_a_wall_does_not_round_a_walker_off_a_slope() {
    let mut s = Scene::default();
    let [a, b] = [vec3(-7157.3223, -0.6664894, -493.39966), vec3(-7156.01, -1.7013175, -491.89014)];
    let slope_and_wall = [
        [a, b, vec3(-7155.8125, -0.16496286, -494.7119)],
        [vec3(-7157.5195, -2.565, -490.57813), b, a],
        [
            vec3(-7154.74, 2.4789066, -493.20508),
            vec3(-7158.3564, -1.1048362, -491.70142),
            vec3(-7154.74, -0.5210932, -493.20508),
        ],
    ];
    let body = person_on(&mut s, &slope_and_wall, vec3(-7156.3066, -0.53531545, -492.20615));
    s.walk(body, vec3(-0.14526136, -0.005, 0.03740507));
    assert!(s.has_ground(body));
}

#[test]
fn a_ball_that_sticks_in_a_shaft_that_narrows_a_little_is_grounded() {
    let mut s = Scene::default();
    s.solid(Hitbox::polyline([
        vec2(-6.05, 20.0),
        vec2(-5.95, -20.0),
        vec2(5.95, -20.0),
        vec2(6.05, 20.0),
    ]));
    let body = s.node((0, 10), (Hitbox::circle(6.0), Solid::Dynamic, MaxSlope::degrees(45.0)));
    s.step();
    (0..8).for_each(|_| _ = s.go(body, (0, -4)));
    assert!(s.at(body).1 > -1.0 && s.has_ground(body));
}

#[test]
fn a_walker_that_is_pushed_down_a_slope_stays_on_it() {
    let mut s = Scene::default();
    s.solid(Hitbox::polyline([vec2(-100.0, 30.0), vec2(100.0, -30.0)]));
    let [pusher, pushed] = [(-12, 14), (0, 10)].map(|at| {
        s.node(at, (Hitbox::capsule_2d(6.0, 8.0), Solid::Dynamic, MaxSlope::degrees(45.0)))
    });
    s.step();
    for _ in 0..10 {
        s.shift(pushed, (0, -1)).go(pusher, (2, -1));
        assert!(s.has_ground(pushed));
    }
    assert!(s.at(pushed).0 > 8.0);
}

#[test]
fn a_box_that_heads_onto_the_end_of_a_log_steps_up_at_once() {
    let mut s = Scene::default();
    s.put(Vec3::NEG_Y, (Hitbox::cuboid(20.0, 2.0, 20.0), Solid::Static));
    let ring = (0..16).map(|it| Vec2::from_angle(it as f32 * std::f32::consts::TAU / 16.0) * 0.15);
    let log = Hitbox::convex_hull(ring.flat_map(|it| [it.extend(0.0), it.extend(2.0)]));
    let log = s.put(vec3(0.0, 0.1, 0.0), (log, Solid::Static));
    s.pose(log).rotate_y(0.07);
    let body = s.hiker(Hitbox::cuboid(0.6, 1.8, 0.6), vec3(-0.16, 0.9, -0.325));
    s.edit(body).insert(StepUp(0.35));
    assert_close(s.walk(body, vec3(-0.07, -0.001, 0.2)), vec3(-0.23, 1.15, -0.125));
}

#[test]
fn a_box_that_meets_the_rim_of_a_log_below_its_top_steps_up() {
    let (start, by) = (vec3(0.20651753, 0.9, 1.3108265), vec3(0.052, -0.005, -0.14));
    let rim = [
        vec3(-0.027012713, 0.1, 1.0108265),
        vec3(-0.015679829, 0.157403, 1.009435),
        vec3(0.016593814, 0.20606597, 1.0054723),
        vec3(0.064894095, 0.23858199, 0.9995418),
        vec3(0.121869214, 0.25, 0.99254614),
    ];
    let along = vec3(-0.2437384, 0.0, -1.9850923);
    let sides =
        rim.array_windows().flat_map(|&[a, b]| [[a, b, a + along], [b, b + along, a + along]]);
    let mut s = Scene::default();
    s.put(Vec3::ZERO, (sheet(), Solid::Static));
    s.solid(soup(&Vec::from_iter(sides)));
    let body = s.hiker(Hitbox::cuboid(0.6, 1.8, 0.6), start);
    s.edit(body).insert(StepUp(0.35));
    assert_close(s.walk(body, by), (start + by).with_y(1.15));
}

#[test]
fn a_floor_that_is_tilted_a_little_is_no_ledge() {
    let mut s = Scene::default();
    let floor = s.node((0, -5), (Hitbox::rectangle(100.0, 10.0).rotating(), Solid::Static));
    s.pose(floor).rotate_z(0.001);
    s.world().init_resource::<bevy_hitbox::CollisionRecorder>();
    let body = s.node((0, 10), (Hitbox::rectangle(12.0, 20.0), Solid::Dynamic, StepUp(4.0)));
    s.step().go(body, (2, -2));
    let recorder = s.app.world().resource::<bevy_hitbox::CollisionRecorder>();
    let trace = recorder.trace(recorder.steps().end - 1, body).unwrap().to_string();
    assert!(trace.contains("Stood on") && !trace.contains("Stepped"), "{trace}");
}
