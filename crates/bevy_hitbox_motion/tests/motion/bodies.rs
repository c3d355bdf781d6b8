//! Velocity, and what changes it.

use bevy_hitbox_motion::Drag;

use crate::game::*;

fn ball() -> impl Bundle {
    (Hitbox::circle(4.0), Solid::Dynamic)
}

#[test]
fn an_arc_is_exact() {
    at_any_rate(|g| {
        let stone =
            g.add((0, 0), (Hitbox::circle(1.0), Gravity(100.0), Velocity(vec3(30.0, 80.0, 0.0))));
        g.wait(1.0);
        g.assert_at(stone, (30.0, 30.0));
    });
}

#[test]
fn drag_decays_a_speed_and_limits_a_fall() {
    at_any_rate(|g| {
        let feather = g.add((0, 0), (Gravity(100.0), Drag(2.0), Velocity(Vec3::X * 100.0)));
        g.wait(1.0);
        let lost = 1.0 - (-2.0f32).exp();
        g.assert_at(feather, (50.0 * lost, 25.0 * lost - 50.0));
    });
}

#[test]
fn friction_stops_a_body_on_a_floor_and_one_that_is_seen_from_above() {
    at_any_rate(|g| {
        g.floor();
        let sled = g.add((0, 4), (ball(), Gravity(1000.0), Friction(450.0)));
        g.step();
        g.edit(sled).insert(Velocity(Vec3::X * 120.0));
        let puck = g.add((0, 90), (ball(), Friction(450.0), Velocity(Vec3::X * 120.0)));
        g.wait(1.0);
        g.assert_at(sled, (16.0, 4.0));
        g.assert_at(puck, (16.0, 90.0));
    });
}

#[test]
fn friction_holds_a_body_on_a_gentle_slope() {
    at_any_rate(|g| {
        g.add(
            (0, 0),
            (Hitbox::polyline([vec2(-900.0, -180.0), vec2(900.0, 180.0)]), Solid::Static),
        );
        let [held, free] = [(0, 600.0), (-50, 0.0)]
            .map(|(x, it)| g.add((x, 6), (ball(), Gravity(1000.0), Friction(it))));
        g.wait(0.5);
        let before = [held, free].map(|it| g.at(it));
        g.wait(0.5);
        assert!(g.at(held).distance(before[0]) < 0.01 && g.at(free).distance(before[1]) > 50.0);
    });
}

#[test]
fn a_bounce_keeps_its_share_and_then_dies_out() {
    at_any_rate(|g| {
        g.floor();
        let item = g.add((0, 104), (ball(), Gravity(1000.0), Restitution(0.5)));
        g.wait(0.5);
        assert_near(g.hold(item, IDLE, 0.4), 29.0, 0.7);
        g.wait(1.0);
        assert_near(g.landings[0].speed, 447.0, 35.0);
        g.landings.clear();
        assert_near(g.hold(item, IDLE, 1.0), 4.0, 1e-3);
        assert!(g.landings.is_empty());
    });
}

#[test]
fn a_paddle_gives_a_ball_its_speed_twice() {
    at_any_rate(|g| {
        g.block([-30, -50, -20, 50], (Solid::Kinematic, Velocity(Vec3::X * 100.0)));
        let puck = g.add((0, 0), (ball(), Restitution(1.0)));
        g.wait(0.5);
        assert_near(g.get::<Velocity>(puck).0.x, 200.0, 0.1);
    });
}

#[test]
fn a_wedge_takes_all_of_a_velocity() {
    at_any_rate(|g| {
        g.add(
            (0, 0),
            (
                Hitbox::polyline([vec2(-90.0, 40.0), vec2(50.0, 0.0), vec2(-90.0, -30.0)]),
                Solid::Static,
            ),
        );
        let puck = g.add((-20, 3), (ball(), Velocity(Vec3::X * 300.0)));
        g.wait(0.5);
        assert!(g.get::<Velocity>(puck).0.length() < 0.01, "{:?}", g.get::<Velocity>(puck));
    });
}

#[test]
fn a_shot_with_bounce_is_mirrored() {
    at_any_rate(|g| {
        g.floor();
        let shot =
            g.add((0, 30), (Hitbox::circle(1.0), Swept, Bounce, Velocity(vec3(50.0, -100.0, 0.0))));
        g.wait(1.0);
        g.assert_at(shot, (50.0, 72.0));
    });
}

#[test]
fn a_velocity_is_in_the_world_whatever_the_parent() {
    let mut g = Game::new(60);
    let pose = Transform::from_rotation(Quat::from_rotation_z(1.0)).with_scale(Vec3::splat(4.0));
    let parent = g.app.world_mut().spawn(pose).id();
    let child = g.add((0, 0), (Velocity(Vec3::X * 8.0), ChildOf(parent)));
    g.wait(1.0);
    assert!(pose.transform_point(g.at(child)).abs_diff_eq(Vec3::X * 8.0, 1e-3));
}

#[test]
fn settings_that_are_not_finite_get_their_defaults() {
    let mut g = Game::new(60);
    g.floor();
    let stone = g.add(
        (90, 50),
        (ball(), Velocity(Vec3::NAN), Gravity(f32::INFINITY), Drag(f32::NAN), Friction(-1.0)),
    );
    let character =
        Character { air_acceleration_time: f32::NAN, ..Character::default().with_speed(f32::NAN) };
    let hero = g.hero(
        (0, 0),
        (character, Dash::new(f32::NAN, f32::NAN), Intent { heading: Vec3::NAN, ..IDLE }),
    );
    g.wait(0.5);
    g.assert_at(stone, (90.0, 50.0));
    g.assert_at(hero, (0.0, 0.0));
    assert_eq!((g.get(hero), g.get(hero)), (Character::default(), Dash::default()));
}
