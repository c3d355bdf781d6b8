include!("game.rs");

fn check() {
    let mut game = Game::new(walker_plugin);
    game.floor();
    game.wall(60.0, 40.0, 300.0, 50.0);
    let walker = game.spawn(0.0, 10.0, Walker);
    let jump = |game: &mut Game| {
        game.wait(2).hold(&[KeyCode::Space], 1);
        Vec::from_iter((0..64).map(|_| game.wait(1).at(walker).y))
    };
    assert!((jump(&mut game).into_iter().fold(0.0, f32::max) - 61.2).abs() < 0.05);
    assert_eq!(game.hold(&[KeyCode::KeyD], 64).at(walker), vec2(120.0, 10.0));
    // It does not stick to the ceiling.
    assert_eq!(jump(&mut game).iter().filter(|&&y| y == 30.0).count(), 1);
}
