include!("runner.rs");

fn check() {
    use KeyCode::{KeyS, KeyW, Space};
    let mut game = game_with_runner(ladder_plugin);
    game.floor();
    let mut grid = TileGrid::new(uvec2(1, 4), Vec2::splat(16.0)).unwrap();
    grid.fill(uvec2(0, 0), uvec2(0, 3), LADDER).unwrap();
    game.spawn(0.0, 0.0, grid);
    let player = game.spawn(8.0, 0.0, (Player, Climbing::default()));
    assert_eq!(game.wait(2).hold(&[KeyW], 32).wait(9).at(player).y, 30.0, "it holds on");
    game.hold(&[KeyW], 64);
    for _ in 0..20 {
        assert_eq!(game.hold(&[KeyW], 1).at(player).y, 64.0, "it stands still on top");
    }
    let below = game.hold(&[KeyS], 60).wait(9).at(player).y;
    assert!((5.0..12.0).contains(&below), "{below}");
    assert!(game.hold(&[Space], 12).at(player).y > below + 35.0);
    assert!(game.hold(&[KeyS], 30).get::<Climbing>(player).0, "it catches the ladder as it falls");
    assert!(!game.hold(&[KeyS], 60).get::<Climbing>(player).0, "it lets go on the floor");
}
