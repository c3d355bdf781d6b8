//! A body that is caught between two solids is crushed where it is. It neither leaps nor goes through one.

use crate::space::*;

const SHIP: Vec3 = vec3(70.0, 50.0, 50.0);

#[test]
fn a_body_that_walks_into_a_closing_wedge_is_not_flung_back_out() {
    let mut s = Scene::default();
    let floor = s.node((79, 46), (Hitbox::rectangle(64.0, 6.0).rotating(), Solid::Static));
    s.pose(floor).rotate_z(0.2);
    let press = s.node((79, 86), (Hitbox::circle(19.0), Solid::Kinematic));
    let body = s.node((80.2, 57.5), (Hitbox::circle(8.0), Solid::Dynamic, Swept));
    let end = s.step().shift(press, (0, -8)).go(body, (15, -16)).vec();
    assert!(end.distance(vec2(80.2, 57.5)) < 22.0, "{end}");
    assert_eq!(s.crushes.len(), 1);
}

#[test]
fn a_body_that_is_crushed_on_the_end_of_a_one_way_is_not_put_out_through_the_press() {
    let mut s = Scene::default();
    s.spawn((-89, 43), (67, 4), (Solid::Static, OneWay::default()));
    let press = s.node((-65, 69), (Hitbox::rectangle(73.0, 8.0).rotating(), Solid::Kinematic));
    s.pose(press).rotate_z(0.1);
    let body = (Hitbox::capsule_2d(6.0, 8.0), Solid::Dynamic, MaxSlope::degrees(50.0));
    let body = s.node((-63.15, 55.14), body);
    s.step();
    for step in 0..6 {
        s.shift(press, (0, -1)).pose(press).rotate_z(-0.005);
        let (_, height) = s.go(body, (2, if step == 0 { -0.6 } else { -0.3 }));
        assert!(height < 56.0, "{height}");
    }
}

#[test]
fn a_press_does_not_put_a_body_through_a_moving_mesh_where_two_triangles_meet() {
    let mut s = Scene::default();
    let hull = (Walls::Meshes.hitbox(SHIP, false), Solid::Kinematic);
    let ship = s.put(vec3(0.986351, -7.2949066, -6.5154066), hull);
    let rock = Hitbox::convex_hull([
        vec3(20.767303, -0.92316055, -9.996393),
        vec3(-10.278919, 13.380215, 19.571007),
        vec3(-21.871159, 4.9275894, -11.609196),
        vec3(-27.266214, -3.4878616, 26.353233),
        vec3(-20.263445, -20.243076, -5.9920654),
        vec3(-29.925095, 10.844734, -17.835787),
    ]);
    let rock = s.put(vec3(-16.164307, -21.283318, -8.467899), (rock, Solid::Kinematic));
    let body = (Hitbox::cuboid(12.0, 17.296642, 12.0), Solid::Dynamic);
    let body = s.put(vec3(3.8061295, -21.811983, -25.515406), body);
    s.step().pose(ship).translation += vec3(1.8714256, -0.28939253, 0.4072129);
    s.pose(rock).translation += vec3(9.674221, -0.012069702, -4.8239937);
    let end = s.walk(body, Vec3::ZERO);
    assert!(end.z > -31.0 && s.crushes.len() == 1, "{end}");
}

#[test]
fn a_walker_that_grows_under_the_tilted_ceiling_of_a_mesh_is_not_lifted_through_it() {
    let mut s = Scene::default();
    let hull = (Walls::Meshes.hitbox(SHIP, false), Solid::Kinematic);
    let ship = s.put(vec3(-16.165476, -30.87838, 4.8765683), hull);
    s.pose(ship).rotation = Quat::from_scaled_axis(vec3(-0.29490343, 0.16350016, 0.06891206));
    let shelf = (Hitbox::cuboid(96.65607, 5.3745785, 76.28087), Solid::Kinematic);
    s.put(vec3(6.0687823, -24.854984, -10.085712), shelf);
    let body = s.hiker(Hitbox::sphere(7.4009347), vec3(-9.085548, -14.766759, -4.0747395));
    s.edit(body).insert(Hitbox::cuboid(12.0, 18.331436, 12.0));
    let end = s.walk(body, Vec3::ZERO);
    assert!(end.y < -10.0, "{end}");
}

#[test]
fn a_step_up_does_not_go_through_a_ceiling_that_moves() {
    let mut s = Scene::default();
    let hull = (Walls::Meshes.hitbox(SHIP, false), Solid::Kinematic);
    let ship = s.put(vec3(56.311127, -38.030205, -6.435369), hull);
    s.pose(ship).rotation = Quat::from_scaled_axis(vec3(0.045150127, 0.2456393, 0.36058167));
    let shelf = (Hitbox::cuboid(96.38679, 1.2027445, 68.393524), Solid::Kinematic);
    s.put(vec3(-13.232624, -30.148014, 0.8143482), shelf);
    let body = (Hitbox::sphere(7.5989356), Solid::Dynamic, StepUp(4.0));
    let body = s.put(vec3(41.071564, -25.029781, -7.7093854), body);
    s.step().pose(ship).translation += vec3(10.15748, -3.0151882, -1.6088424);
    let end = s.walk(body, vec3(-2.8482654, -3.0, -3.8951936));
    let within = s.pose(ship).compute_affine().inverse().transform_point3(end);
    assert!(within.abs().cmplt(SHIP / 2.0).all(), "{within}");
}

#[test]
fn a_walker_on_another_one_stays_in_a_ship_that_sinks_and_rolls() {
    let mut s = Scene::default();
    let ship = s.node((-31.691578, 39.17512), (Walls::Meshes.hitbox(SHIP, true), Solid::Kinematic));
    s.pose(ship).rotate_z(-0.25919104);
    let walker =
        |length| (Hitbox::capsule_2d(6.0, length), Solid::Dynamic, MaxSlope::degrees(50.0));
    let body = s.node((-58.209045, 48.916565), walker(5.035797));
    s.node((-62.72618, 31.514427), walker(7.5337777));
    s.step().shift(ship, (8.559823, -2.7019606)).pose(ship).rotate_z(0.06479775);
    let (x, _) = s.go(body, (-3.347154, -3));
    assert!(x > -53.0, "{x}");
}

#[test]
fn a_nudge_down_past_the_end_of_a_tilted_floor_is_no_leap() {
    let mut s = Scene::default();
    let tilt = Transform::from_rotation(Quat::from_axis_angle(vec3(0.48, 0.6, 0.64), 0.001));
    for [min, max] in [
        [vec3(-12.0, 4.0, 4.0), vec3(2.0, 6.0, 16.0)],
        [vec3(-26.0, 16.0, -8.0), vec3(-14.0, 28.0, 6.0)],
    ] {
        let wall = Hitbox::cuboid(max.x - min.x, max.y - min.y, max.z - min.z);
        s.world().spawn((wall.with_offset(min.midpoint(max)).rotating(), Solid::Static, tilt));
    }
    let body = s.hiker(Hitbox::cuboid(7.3, 11.1, 6.7), vec3(-8.759867, 11.54, 2.1194446));
    s.edit(body).insert(CornerForgiveness(1.7));
    let end = s.walk(body, vec3(-1.733, -2.13, -2.963));
    assert!(end.xz().distance(vec2(-10.49, -0.84)) < 0.05, "{end}");
}

#[test]
fn a_corner_that_is_nearly_square_does_not_pinch() {
    let mut s = Scene::default();
    s.wall((0, -50), (200, 100));
    let wall = s.node((15, 10), (Hitbox::rectangle(20.0, 200.0).rotating(), Solid::Kinematic));
    s.pose(wall).rotate_z(0.001);
    let body = s.body((0, 10), (12, 40));
    assert!(s.step().at(body).vec().distance(vec2(-1.0, 20.0)) < 0.1 && s.crushes.is_empty());
}
