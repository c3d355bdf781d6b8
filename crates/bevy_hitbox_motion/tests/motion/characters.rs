//! Running and jumping.

use crate::game::*;

#[test]
fn it_runs_and_stops_in_the_same_distance() {
    at_any_rate(|g| {
        g.floor();
        let hero = g.hero((0, 0), ());
        g.hold(hero, go(1, 0), 1.0);
        g.assert_at(hero, (115.2, 0.0));
        assert_eq!(
            (g.activity(hero), g.get::<CharacterState>(hero).facing()),
            (Activity::Running, Vec3::X)
        );
        g.hold(hero, IDLE, 0.5);
        g.assert_at(hero, (120.0, 0.0));
        assert_eq!(g.activity(hero), Activity::Standing);
    });
}

#[test]
fn a_jump_has_its_height_and_is_cut_short_by_letting_go() {
    at_any_rate(|g| {
        let floor = g.floor();
        let hero = g.hero((0, 0), Character::default().with_jump_height(45.0));
        g.landings.clear();
        assert_near(g.hold(hero, JUMP, 2.0), 45.0, 0.01);
        assert_eq!(
            (&g.jumps[..], g.landings.len(), g.landings[0].floor),
            (&[JumpKind::Ground][..], 1, floor)
        );
        g.hold(hero, IDLE, 0.1);
        g.hold(hero, JUMP, 0.1);
        assert_near(g.hold(hero, IDLE, 1.0), 30.0, 0.01);
    });
}

#[test]
fn a_jump_counts_a_little_late_and_no_later() {
    for (late, jumps) in [(0.04, 1), (0.2, 0)] {
        at_any_rate(|g| {
            g.block([-50, -20, 20, 0], Solid::Static);
            let hero = g.hero((0, 0), ());
            g.hold_until(hero, go(1, 0), Activity::Falling);
            g.wait(late);
            g.hold(hero, JUMP, 0.1);
            assert_eq!(g.jumps.len(), jumps);
        });
    }
}

#[test]
fn a_jump_counts_a_little_early_and_no_earlier() {
    // It lands after 0.4 seconds.
    for (wait, jumps) in [(0.32, 1), (0.2, 0)] {
        at_any_rate(|g| {
            g.floor();
            let hero = g.hero((0, 80), ());
            g.wait(wait);
            g.hold(hero, JUMP, 0.5);
            assert_eq!(g.jumps.len(), jumps);
        });
    }
}

#[test]
fn a_fall_has_a_top_speed() {
    at_any_rate(|g| {
        let hero = g.hero((0, 0), ());
        g.wait(1.0);
        assert_near(g.get::<Velocity>(hero).0.y, -500.0, 0.01);
    });
}

#[test]
fn a_jump_in_place_on_a_lift_or_a_belt_lands_in_place() {
    for velocity in [vec3(300.0, 0.0, 0.0), vec3(-90.0, 70.0, 0.0), vec3(40.0, -120.0, 0.0)] {
        at_any_rate(|g| {
            let lift = g.block([-16, -8, 16, 0], LIFT);
            let hero = g.hero((0, 0), ());
            g.edit(lift).insert(Velocity(velocity));
            for _ in 0..3 {
                g.hold(hero, IDLE, 0.1);
                g.hold(hero, JUMP, 1.0);
            }
            assert_eq!(g.jumps.len(), 3);
            g.assert_at(hero, (g.at(lift).x + 16.0, g.at(lift).y + 8.0));
        });
    }
    at_any_rate(|g| {
        g.block([-900, -8, 900, 0], (Solid::Static, Conveyor(Vec3::X)));
        let [hero, still] = [0, 50].map(|x| g.hero((x, 0), ()));
        g.wait(0.1);
        let gap = g.at(still).x - g.at(hero).x;
        g.hold(hero, JUMP, 1.0);
        g.assert_at(hero, (g.at(still).x - gap, 0.0));
    });
}

#[test]
fn a_knock_back_takes_control_and_ends_at_a_wall() {
    at_any_rate(|g| {
        g.floor();
        g.block([-60, 0, -40, 200], Solid::Static);
        let hero = g.hero((0, 0), ());
        g.edit(hero)
            .get_mut::<CharacterState>()
            .unwrap()
            .knock_back(vec3(-600.0, 200.0, 0.0), 0.25);
        g.hold(hero, Intent { jump: true, ..go(1, 0) }, 0.1);
        g.assert_at(hero, (-34.0, 15.0));
        assert_eq!(g.activity(hero), Activity::KnockedBack);
        g.wait(0.3);
        assert!(g.at(hero).x > -30.0 && g.jumps.is_empty());
    });
}

#[test]
fn it_keeps_its_speed_and_its_ground_over_a_hill_and_climbs_no_cliff() {
    at_any_rate(|g| {
        let line = [(-50, 0), (20, 0), (60, 30), (100, 0), (150, 0), (170, 90)]
            .map(|(x, y)| ivec2(x, y).as_vec2());
        g.add((0, 0), (Hitbox::polyline(line), Solid::Static));
        let hero = g.hero((0, 0), ());
        g.landings.clear();
        g.hold(hero, go(1, 0), 1.0);
        g.assert_at(hero, (115.2, 0.0));
        assert!(g.hold(hero, go(1, 0), 1.0) < 0.01 && g.landings.is_empty());
    });
}

#[test]
fn it_pushes_a_crate_at_one_speed() {
    at_any_rate(|g| {
        g.floor();
        let load = g.block([30, 0, 46, 16], (Solid::Dynamic, Gravity(1000.0)));
        let hero = g.hero((0, 0), ());
        g.hold(hero, go(1, 0), 1.0);
        let before = g.at(load).x;
        g.wait(1.0);
        assert_near(g.at(load).x - before, 60.0, 0.1);
    });
}

#[test]
fn one_that_is_seen_from_above_goes_as_fast_any_way_and_slides_along_walls() {
    at_any_rate(|g| {
        g.block([-900, 100, 900, 120], Solid::Static);
        let hero = g.hero((0, 0), Character::top_down());
        g.hold(hero, Intent { jump: true, ..go(3, -4) }, 1.0);
        g.assert_at(hero, (0.6 * 115.2, -0.8 * 115.2));
        g.hold(hero, go(-1, 1), 3.0);
        assert!(
            g.at(hero).y == 80.0 && g.at(hero).x < -100.0 && g.jumps.is_empty(),
            "{}",
            g.at(hero)
        );
    });
}

#[test]
fn it_jumps_from_a_ceiling_that_is_its_floor() {
    at_any_rate(|g| {
        g.floor();
        let hero = g.hero((0, -40), Up(Dir3::NEG_Y));
        g.hold(hero, JUMP, 0.3);
        assert_near(g.at(hero).y, -89.9, 0.1);
        g.wait(0.5);
        g.assert_at(hero, (0.0, -40.0));
    });
}

#[test]
fn it_runs_round_a_planet() {
    at_any_rate(|g| {
        g.add((0, 0), (Hitbox::circle(55.0), Solid::Static));
        let hero = g.hero((0, 60), Hitbox::circle(5.0));
        let mut angle = 0.0;
        for _ in 0..4 * g.rate {
            let (from, up) = (g.at(hero), Dir3::new(g.at(hero)).unwrap());
            g.edit(hero).insert((Up(up), Intent { heading: up.cross(Vec3::Z), ..IDLE }));
            g.step();
            assert_eq!(g.activity(hero), Activity::Running);
            angle += g.at(hero).xy().angle_to(from.xy());
        }
        assert_near(angle, 3.96, 0.01);
    });
}

#[test]
fn in_metres_it_jumps_by_its_size_and_turns_with_a_turntable() {
    at_any_rate(|g| {
        let table = g.add((0, -1), (Hitbox::cuboid(9.0, 2.0, 9.0).rotating(), LIFT));
        let hero = g.hero((2, 1), Hitbox::capsule(0.4, 1.2));
        assert_near(g.hold(hero, JUMP, 1.0), 2.4, 0.01);
        for _ in 0..g.rate {
            let angle = 1.0 / g.rate as f32;
            g.edit(table).get_mut::<Transform>().unwrap().rotate_y(angle);
            g.step();
        }
        let turn = Quat::from_rotation_y(1.0);
        assert!(g.at(hero).abs_diff_eq(turn * vec3(2.0, 1.0, 0.0), 0.01), "{}", g.at(hero));
        assert!(g.get::<Transform>(hero).rotation.abs_diff_eq(turn, 1e-3));
        assert!(g.get::<CharacterState>(hero).facing().abs_diff_eq(turn * Vec3::NEG_Z, 1e-3));
    });
}

#[test]
fn an_ability_of_the_games_own_can_take_it_over() {
    fn hover(mut heroes: Query<(&mut CharacterState, &mut Velocity)>) {
        for (mut state, mut velocity) in &mut heroes {
            if state.take_over(Activity::Custom(7)) {
                velocity.0 = Vec3::Y * 10.0;
            }
        }
    }
    let mut g = Game::new(60);
    g.floor();
    let hero = g.hero((0, 0), ());
    g.app.add_systems(PostUpdate, hover.in_set(MotionSystems::Abilities));
    g.hold(hero, go(1, 0), 1.0);
    g.assert_at(hero, (0.0, 10.0));
    assert_eq!(g.activity(hero), Activity::Custom(7));
}
