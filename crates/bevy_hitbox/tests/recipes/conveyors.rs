include!("runner.rs");

fn check() {
    for is_grid in [false, true] {
        let mut game = game_with_runner(belt_plugin);
        if is_grid {
            let mut grid = TileGrid::new(uvec2(9, 1), Vec2::splat(16.0)).unwrap();
            grid.fill(uvec2(0, 0), uvec2(8, 0), belt_tile(40.0, &default())).unwrap();
            game.spawn(0.0, -16.0, grid);
        } else {
            game.spawn(0.0, -8.0, (Belt(40.0), Hitbox::rectangle(400.0, 16.0)));
        }
        let player = game.spawn(8.0, 0.0, Player);
        let [before, after] = [4, 64].map(|steps| game.wait(steps).at(player));
        assert_eq!(after - before, vec2(40.0, 0.0));
    }
}
