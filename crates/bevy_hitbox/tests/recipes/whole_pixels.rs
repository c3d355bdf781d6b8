include!("runner.rs");

fn check() {
    let mut game =
        Game::new(|app| _ = app.add_systems(FixedUpdate, (steer, move_by_pixels).chain()));
    game.floor();
    game.wall(121.0, 0.0, 130.0, 50.0);
    let player = game.spawn(0.0, 33.0, (Player, Remainder::default()));
    let path = Vec::from_iter((0..90).map(|_| game.hold(&[KeyCode::KeyD], 1).at(player)));
    assert!(path.iter().all(|at| *at == at.round()));
    assert_eq!([path[63], path[89]], [vec2(100.0, 0.0), vec2(115.0, 0.0)]);
}
