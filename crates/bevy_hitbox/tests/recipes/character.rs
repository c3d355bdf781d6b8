include!("game.rs");

use KeyCode::{KeyD, KeyS, Space};

fn check() {
    a_jump_is_as_high_as_it_is_held();
    a_jump_counts_a_little_late_or_early();
    it_runs_up_a_slope_and_pushes_a_crate();
    it_slides_down_a_wall_and_jumps_off_it();
    it_drops_through_a_one_way();
    a_jump_keeps_the_speed_of_a_belt();
}

fn start(y: f32) -> (Game, Entity) {
    let mut game = Game::new(character_plugin);
    let player = game.spawn(0.0, y, (Character::default(), Player));
    (game, player)
}

fn a_jump_is_as_high_as_it_is_held() {
    let (mut game, player) = start(0.0);
    game.floor();
    let [short, long] = [3, 99].map(|held| {
        game.wait(3);
        let heights =
            (0..60).map(|step| game.hold(&[Space][..usize::from(step < held)], 1).at(player).y);
        heights.fold(0.0, f32::max)
    });
    assert!((20.0..30.0).contains(&short) && (50.0..56.0).contains(&long), "{short} {long}");
    assert_eq!(game.hold(&[Space], 5).at(player), Vec2::ZERO, "holding does not jump again");
}

fn a_jump_counts_a_little_late_or_early() {
    for (steps_late, jumps) in [(3, true), (9, false)] {
        let (mut game, player) = start(0.0);
        let floor = game.floor();
        game.wait(3).edit(floor).despawn();
        assert_eq!(game.wait(steps_late).hold(&[Space], 9).at(player).y > 0.0, jumps);
    }
    // The fall takes 13 steps.
    for (steps_before, jumps) in [(10, true), (2, false)] {
        let (mut game, player) = start(20.0);
        game.floor();
        assert_eq!(game.wait(steps_before).hold(&[Space], 20).at(player).y > 0.0, jumps);
    }
}

fn it_runs_up_a_slope_and_pushes_a_crate() {
    let (mut game, player) = start(0.0);
    let hill = [vec2(-50.0, 0.0), vec2(20.0, 0.0), vec2(60.0, 30.0), vec2(300.0, 30.0)];
    game.spawn(0.0, 0.0, (Hitbox::polyline(hill), Solid::Static));
    game.wall(150.0, 30.0, 160.0, 90.0);
    let cargo = game.spawn(100.0, 60.0, wooden_crate(1.0));
    game.hold(&[KeyD], 128);
    assert!(game.at(cargo).abs_diff_eq(vec2(142.0, 38.0), 1e-4), "{}", game.at(cargo));
    assert!(game.at(player).abs_diff_eq(vec2(128.0, 30.0), 1e-4), "{}", game.at(player));
}

fn it_slides_down_a_wall_and_jumps_off_it() {
    let (mut game, player) = start(0.0);
    game.wall(10.0, -1000.0, 20.0, 1000.0);
    let [high, low] = [32, 64].map(|steps| game.hold(&[KeyD], steps).at(player));
    assert!((high - low).abs_diff_eq(vec2(0.0, WALL_SLIDE), 1e-3), "{high} {low}");
    let jump = game.hold(&[KeyD, Space], 16).at(player) - low;
    assert!(jump.x < -15.0 && jump.y > 45.0, "{jump}");
}

fn it_drops_through_a_one_way() {
    let (mut game, player) = start(50.0);
    game.floor();
    let plank = game.wall(-50.0, 46.0, 50.0, 50.0);
    game.edit(plank).insert(OneWay::default());
    assert_eq!(game.wait(9).at(player).y, 50.0);
    assert_eq!(game.hold(&[KeyS], 1).wait(40).at(player).y, 0.0);
}

fn a_jump_keeps_the_speed_of_a_belt() {
    let (mut game, player) = start(0.0);
    let floor = game.floor();
    game.edit(floor).insert(Conveyor(Vec3::X));
    let start = game.wait(5).hold(&[Space], 1).at(player).x;
    assert_eq!(game.hold(&[Space], 30).at(player).x - start, 30.0);
}
