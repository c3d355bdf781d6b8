//! Each ability, as a player would use it.

use crate::game::*;

#[test]
fn it_crouches_into_a_tunnel_and_stands_up_only_beyond_it() {
    at_any_rate(|g| {
        g.floor();
        g.block([20, 14, 80, 60], Solid::Static);
        let hero = g.hero((0, 0), Crouch::default());
        g.hold(hero, go(1, 0), 0.5);
        g.assert_at(hero, (14.0, 0.0));
        g.hold(hero, Intent { crouch: true, ..go(1, 0) }, 0.5);
        g.hold(hero, go(1, 0), 0.5);
        g.assert_at(hero, (72.8, 0.0));
        assert!(g.get::<CharacterState>(hero).is_crouching());
        g.wait(0.5);
        assert_eq!((g.get::<Hitbox>(hero).size().y, g.at(hero).y), (20.0, 0.0));
    });
}

#[test]
fn a_dash_is_level_and_there_is_one_in_the_air() {
    at_any_rate(|g| {
        let hero = g.hero((0, 0), Dash::new(80.0, 0.2));
        let (height, dash) = (g.at(hero).y, Intent { dash: true, ..go(-1, 0) });
        g.hold(hero, dash, 0.2);
        g.assert_at(hero, (-80.0, height));
        assert_eq!(g.activity(hero), Activity::Dashing);
        g.hold(hero, IDLE, 0.5);
        g.hold(hero, dash, 0.1);
        assert_eq!(g.activity(hero), Activity::Falling);
    });
}

#[test]
fn a_dash_on_the_ground_waits_for_its_cooldown() {
    at_any_rate(|g| {
        g.floor();
        let hero = g.hero((0, 0), Dash::default());
        for expected in [Activity::Dashing, Activity::Standing, Activity::Dashing] {
            g.hold(hero, Intent { dash: true, ..IDLE }, 0.1);
            assert_eq!(g.activity(hero), expected);
            g.hold(hero, IDLE, 0.2);
        }
    });
}

#[test]
fn air_jumps_run_out_and_a_floor_gives_them_back() {
    at_any_rate(|g| {
        g.floor();
        let hero = g.hero((0, 0), AirJumps::default());
        for _ in 0..2 {
            let mut top = 0f32;
            for _ in 0..3 {
                top = top.max(g.hold(hero, JUMP, 0.3)).max(g.hold(hero, IDLE, 0.1));
            }
            assert_near(top, 95.6, 1.0);
            g.wait(1.0);
        }
        assert_eq!(g.jumps, [JumpKind::Ground, JumpKind::Air].repeat(2));
    });
}

#[test]
fn it_slides_down_a_wall_while_it_leans_on_it() {
    at_any_rate(|g| {
        g.block([10, -900, 30, 900], Solid::Static);
        let hero = g.hero((0, 0), WallSlide::default());
        g.hold(hero, go(1, 0), 0.5);
        let before = g.at(hero).y;
        g.wait(1.0);
        g.assert_at(hero, (4.0, before - 60.0));
        assert_eq!(g.activity(hero), Activity::WallSliding);
        g.hold(hero, IDLE, 0.2);
        assert_eq!(g.activity(hero), Activity::Falling);
    });
}

#[test]
fn it_climbs_a_shaft_of_one_grid_by_wall_jumps() {
    at_any_rate(|g| {
        let mut grid = TileGrid::new(uvec2(5, 40), Vec2::splat(16.0)).unwrap();
        grid.fill(uvec2(0, 0), uvec2(4, 39), Tile::SOLID).unwrap();
        grid.fill(uvec2(1, 1), uvec2(3, 39), None).unwrap();
        g.add((-40, -16), grid);
        let hero = g.hero((0, 0), WallJump::default());
        for way in [1, -1, 1, -1] {
            g.hold(hero, Intent { jump: true, ..go(way, 0) }, 0.3);
            g.hold(hero, go(way, 0), 0.1);
        }
        assert_eq!(g.jumps, [JumpKind::Ground, JumpKind::Wall, JumpKind::Wall, JumpKind::Wall]);
        assert!(g.at(hero).y > 170.0, "{}", g.at(hero));
    });
}

#[test]
fn it_drops_through_a_one_way() {
    at_any_rate(|g| {
        g.floor();
        g.block([-30, 46, 30, 50], (Solid::Static, OneWay::default()));
        let [able, unable] = [g.hero((-10, 50), DropDown), g.hero((10, 50), go(0, -1))];
        g.hold(able, go(0, -1), 0.1);
        g.hold(able, IDLE, 0.5);
        g.assert_at(able, (-10.0, 0.0));
        g.assert_at(unable, (10.0, 50.0));
    });
}

#[test]
fn it_climbs_a_ladder_of_tiles_stands_on_it_and_climbs_down() {
    at_any_rate(|g| {
        g.floor();
        let mut grid = TileGrid::new(uvec2(1, 5), Vec2::splat(16.0)).unwrap();
        grid.fill(uvec2(0, 0), uvec2(0, 4), Tile::LADDER).unwrap();
        g.add((-8, 0), grid);
        let hero = g.hero((0, 0), Climb::default());
        g.hold(hero, go(0, 1), 0.5);
        g.hold(hero, IDLE, 0.5);
        g.assert_at(hero, (0.0, 30.0));
        assert_eq!(g.activity(hero), Activity::Climbing);
        g.hold(hero, go(0, 1), 2.0);
        g.assert_at(hero, (0.0, 80.0));
        assert_eq!(g.activity(hero), Activity::Standing);
        g.hold(hero, go(0, -1), 0.5);
        g.assert_at(hero, (0.0, 50.0));
        g.hold_until(hero, go(0, -1), Activity::Standing);
        g.assert_at(hero, (0.0, 0.0));
    });
}

#[test]
fn a_ladder_that_moves_takes_its_climber_along_and_can_be_jumped_from() {
    at_any_rate(|g| {
        let ladder = g.block([-8, -200, 8, 200], Ladder);
        let hero = g.hero((0, 0), Climb::default());
        g.hold(hero, go(0, 1), 0.1);
        let from = g.at(hero);
        g.edit(ladder).insert(Velocity(vec3(50.0, 20.0, 0.0)));
        g.hold(hero, IDLE, 1.0);
        g.assert_at(hero, (50.0, from.y + 20.0));
        assert_near(g.hold(hero, JUMP, 0.5), from.y + 70.0, 0.2);
        assert_near(g.at(hero).x, 75.0, 0.1);
    });
}

#[test]
fn it_floats_dives_and_jumps_out_of_water() {
    for is_grid in [false, true] {
        at_any_rate(|g| {
            let mut grid = TileGrid::new(uvec2(10, 10), Vec2::splat(20.0)).unwrap();
            grid.fill(uvec2(0, 0), uvec2(9, 9), Tile::TRIGGER.with_tag(3)).unwrap();
            match is_grid {
                true => g.add((-100, -200), (grid, Water::tiles(3))),
                false => g.block([-100, -200, 100, 0], Water::default()),
            };
            let hero = g.hero((0, 20), Swim::default());
            g.wait(5.0);
            assert_near(g.at(hero).y, -9.6, 0.5);
            g.hold(hero, go(0, -1), 1.0);
            assert_near(g.at(hero).y, -77.3, 0.6);
            g.hold(hero, Intent { jump: true, ..go(0, 1) }, 2.0);
            assert!(g.jumps.is_empty() && g.activity(hero) == Activity::Swimming);
            g.hold(hero, IDLE, 0.1);
            assert_near(g.hold(hero, JUMP, 0.5), 51.2, 1.5);
        });
    }
}

/// It ends hanging on the left side of a block, whose top is at 60.
fn hang(g: &mut Game) -> [Entity; 2] {
    g.floor();
    let block = g.block([20, 10, 90, 60], LIFT);
    let hero = g.hero((0, 0), LedgeGrab::default());
    g.hold_until(hero, Intent { jump: true, ..go(1, 0) }, Activity::Hanging);
    g.hold(hero, IDLE, 0.5);
    g.assert_at(hero, (14.0, 40.0));
    [hero, block]
}

#[test]
fn it_hangs_from_a_ledge_and_mantles_while_that_moves() {
    for velocity in [Vec3::ZERO, vec3(60.0, 30.0, 0.0), vec3(-90.0, -5.0, 0.0)] {
        at_any_rate(|g| {
            let [hero, block] = hang(g);
            g.edit(block).insert(Velocity(velocity));
            g.wait(1.0);
            g.assert_at(hero, (14.0 + velocity.x, 40.0 + velocity.y));
            g.hold_until(hero, go(0, 1), Activity::Standing);
            g.wait(0.3);
            let place = g.at(hero) - g.at(block);
            assert!(place.abs_diff_eq(vec3(6.0, 50.0, 0.0), 0.1), "{place}");
        });
    }
}

#[test]
fn it_does_not_mantle_where_there_is_no_room() {
    at_any_rate(|g| {
        let [hero, _] = hang(g);
        g.block([20, 75, 90, 90], Solid::Static);
        g.hold(hero, go(0, 1), 1.0);
        g.assert_at(hero, (14.0, 40.0));
    });
}

#[test]
fn it_leaves_a_ledge_by_a_jump_by_letting_go_and_when_that_is_gone() {
    at_any_rate(|g| {
        let [hero, _] = hang(g);
        assert_near(g.hold(hero, JUMP, 0.4), 90.0, 0.2);
        g.hold_until(hero, Intent { heading: Vec3::X * 0.5, ..IDLE }, Activity::Running);
    });
    for is_gone in [false, true] {
        at_any_rate(|g| {
            let [hero, block] = hang(g);
            if is_gone {
                g.edit(block).insert(HitboxDisabled);
            }
            g.hold(hero, go(0, -i32::from(!is_gone)), 1.0);
            g.assert_at(hero, (14.0, 0.0));
        });
    }
}

#[test]
fn a_respawn_ends_a_dash_and_a_knock_back() {
    let mut g = Game::new(60);
    g.floor();
    let hero = g.hero((0, 0), Dash::default());
    g.hold_until(hero, Intent { dash: true, ..IDLE }, Activity::Dashing);
    g.edit(hero).get_mut::<CharacterState>().unwrap().knock_back(Vec3::X * 99.0, 0.0);
    g.edit(hero).insert((Transform::from_xyz(-90.0, 0.0, 0.0), Velocity::default(), Teleport));
    g.wait(0.5);
    g.assert_at(hero, (-90.0, 0.0));
}

#[test]
fn a_swimmer_that_is_seen_from_above_stays_in_its_plane() {
    let mut g = Game::new(60);
    g.block([-100, -100, 100, 100], Water::default());
    let hero = g.hero((0, 0), (Character::top_down(), Swim::default()));
    g.wait(0.5);
    assert_eq!((g.activity(hero), g.at(hero)), (Activity::Swimming, Vec3::ZERO));
}

#[test]
fn an_eye_goes_down_into_a_crouch() {
    let mut g = Game::new(60);
    g.floor();
    let hero = g.hero((0, 0), Crouch::default());
    let eye = g.add((0, 0), (Eye(Vec3::Y * 18.0), ChildOf(hero)));
    g.hold(hero, Intent { crouch: true, ..IDLE }, 1.0);
    g.assert_at(eye, (0.0, 9.0));
}

#[test]
fn a_climber_keeps_the_drop_through_that_the_game_gives_it() {
    let mut g = Game::new(60);
    g.floor();
    g.block([-20, 38, 20, 40], (Solid::Static, OneWay::default()));
    let hero = g.hero((0, 40), Climb::default());
    g.wait(0.1);
    g.edit(hero).insert(DropThrough);
    g.wait(1.0);
    g.assert_at(hero, (0.0, 0.0));
}
