use crate::space::*;

#[test]
fn a_walker_that_falls_in_a_corner_whose_wall_leans_does_not_shake() {
    for shape in SHAPES {
        let top = vec3(-0.01, 20.0, 0.0);
        let walls = soup(&[
            [Vec3::ZERO, 20.0 * Vec3::X, 20.0 * Vec3::Y],
            [Vec3::ZERO, vec3(-8.0, 0.0, 18.0), top],
        ]);
        let mut s = Scene::default();
        s.put(Vec3::ZERO, (walls, Solid::Static));
        let body = s.hiker(shape, vec3(1.2, 6.0, 1.2));
        let way = Vec::from_iter((0..40).map(|_| s.walk(body, vec3(-0.05, -0.02, -0.1)).xz()));
        assert!(way[38].distance(way[39]) < 1e-3, "{} and then {}", way[38], way[39]);
    }
}

#[test]
fn a_box_steps_up_a_kerb_whose_edge_rises_or_that_it_meets_corner_to_corner() {
    let sloping = soup(&[[vec3(1.0, 0.1, -9.0), vec3(1.0, 0.102, 9.0), vec3(9.0, 0.1, 0.0)]]);
    for kerb in [sloping, Hitbox::cuboid(8.0, 0.2, 8.0).with_offset(vec3(5.0, 0.0, 5.0))] {
        let mut s = Scene::default();
        s.put(Vec3::ZERO, (sheet(), Solid::Static));
        s.put(Vec3::ZERO, (kerb, Solid::Static));
        let body = s.hiker(Hitbox::cuboid(1.0, 2.0, 1.0), Vec3::Y);
        s.edit(body).insert(StepUp(0.3));
        let end = (0..12).map(|_| s.walk(body, vec3(0.125, -0.01, 0.125))).last().unwrap();
        assert_eq!(end.xz(), Vec2::splat(1.5));
    }
}

#[test]
fn a_wall_that_leans_a_little_holds_up_nothing_beside_its_top() {
    let mut s = Scene::default();
    let wall = s.node((-4, 0), (Hitbox::rectangle(8.0, 8.0).rotating(), Solid::Static));
    s.pose(wall).rotate_z(0.001);
    let body = s.character((6.1, 12), Hitbox::rectangle(12.0, 20.0));
    s.step().go(body, (-1, -0.5));
    assert!(s.at(body).1 < 11.6 && !s.has_ground(body), "{:?}", s.at(body));
}

#[test]
fn a_ball_that_drops_into_a_gap_that_is_too_narrow_rests_on_its_edge() {
    let mut s = Scene::default();
    s.wall((-8, 0), (16, 100));
    s.wall((32.2, -5), (40, 10));
    let ball = s.node((6.3, 2.2), (Hitbox::circle(6.3), Solid::Dynamic));
    s.step().go(ball, (-2, -3.2));
    assert_eq!(s.crushes, []);
    assert!((s.at(ball).vec().distance(vec2(12.2, 0.0)) - 6.3).abs() < 1e-3, "{:?}", s.at(ball));
}

#[test]
fn a_box_that_is_held_up_by_the_very_top_of_a_steep_face_is_grounded() {
    let mut s = Scene::default();
    let rock = [vec2(-15.0, 13.0), vec2(-17.0, -11.0), vec2(20.0, -2.0), vec2(8.0, 18.0)];
    let rock = s.node((-46, 51), (Hitbox::polygon(rock), Solid::Static));
    let body = s.player((-30, 77));
    s.edit(body).insert((MaxSlope::degrees(50.0), StepUp(4.0)));
    assert_eq!(s.step().go(body, (0, -1)), (-30.0, 77.0));
    assert_eq!(s.edit(body).get::<Ground>().unwrap().entity(), Some(rock));
}

#[test]
fn a_walker_that_is_wedged_between_a_steep_face_and_an_overhang_is_grounded() {
    let mut s = Scene::default();
    let walls = [vec2(10.0, 40.0), vec2(-8.0, -40.0), vec2(50.0, 40.0)];
    s.node((0, 0), (Hitbox::polyline(walls), Solid::Static));
    let body = s.node((22, 20), (Hitbox::circle(6.0), Solid::Dynamic, MaxSlope::degrees(45.0)));
    s.step();
    (0..20).for_each(|_| _ = s.go(body, (0, -4)));
    assert_eq!(s.edit(body).get::<Ground>().unwrap().normal(), Some(Vec3::Y));
}

#[test]
fn a_walker_does_not_creep_down_a_slope_under_a_fall_that_is_mere_rounding() {
    let mut s = Scene::default();
    let slope = Hitbox::polyline([vec2(-10.0, -8.0), vec2(10.0, 8.0)]);
    s.node((7000, 0), (slope, Solid::Static));
    let body = s.node((7000, 1), (Hitbox::circle(0.4), Solid::Dynamic, MaxSlope::degrees(45.0)));
    let start = s.step().go(body, (0, -1));
    for _ in 0..20 {
        assert_eq!(s.go(body, (0.0, -0.0008)), start);
    }
}

#[test]
fn a_box_that_a_peak_holds_up_by_a_sliver_is_grounded() {
    // So far out, each of these overhangs is one more ulp.
    let (far, mut held) = (100_000.0, 0);
    for (way, ulps) in [1.0, -1.0].into_iter().flat_map(|way| (0..12).map(move |it| (way, it))) {
        let mut s = Scene::default();
        let peak = Hitbox::polygon([vec2(-8.0, -15.0), vec2(8.0, -15.0), Vec2::ZERO]);
        s.node((far, 0.0), (peak, Solid::Static));
        let body = s.player((far + way * (8.0 - ulps as f32 / 128.0), 9.0));
        s.edit(body).insert(MaxSlope::degrees(50.0));
        s.step().go(body, (0, -4));
        if s.go(body, (0, -4)).1 > 7.9 {
            assert!(s.has_ground(body), "with {ulps} ulps");
            held += 1;
        }
    }
    assert!(held >= 16);
}

#[test]
fn a_diamond_that_falls_tip_to_tip_on_another_does_not_hang_there() {
    let mut s = Scene::default();
    s.floor();
    let diamond = || Hitbox::polygon([(2, 10), (-10, 2), (-2, -10), (10, -2)].map(Pair::vec));
    s.node((0, 10), (diamond(), Solid::Static));
    let body = s.character((4, 40), diamond());
    s.step();
    (0..10).for_each(|_| _ = s.go(body, (0, -3)));
    assert!(s.has_ground(body), "{:?}", s.at(body));
}

#[test]
fn a_box_climbs_no_more_than_its_step_onto_the_side_of_a_ramp() {
    let mut s = Scene::default();
    s.put(Vec3::Y * -0.5, (Hitbox::cuboid(20.0, 1.0, 20.0), Solid::Static));
    let ramp = [vec3(-0.079, -0.813, 1.982), vec3(2.693, -1.219, 2.622), vec3(1.11, 2.438, -3.166)];
    s.put(Vec3::ZERO, (Hitbox::triangle_mesh(ramp, [[0, 1, 2]]), Solid::Static));
    let help = (MaxSlope::degrees(45.0), FloorSnap(0.4), StepUp(0.35));
    let body = s.put(Vec3::Y * 0.9, (Hitbox::cuboid(0.6, 1.8, 0.6), Solid::Dynamic, help));
    let end = s.step().walk(body, vec3(0.083, -0.005, 0.0));
    assert!(end.y < 0.9 + 0.35 + 0.083, "{end}");
}
