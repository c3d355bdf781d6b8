include!("game.rs");

fn check() {
    let mut game = Game::new(boss_plugin);
    let boss = spawn_boss(&mut game.0.world_mut().commands(), Vec2::ZERO);
    game.0.world_mut().flush();
    let layers = CollisionLayers::new(PLAYERS, u32::MAX);
    let player =
        game.spawn(-60.0, 0.0, (Hitbox::rectangle(2.0, 20.0), Solid::Dynamic, layers, Health(50)));

    // At the body, at the head, and a blast that comes down over both.
    for (from, to, radius, left) in [
        (vec2(200.0, 0.0), Vec2::ZERO, 2.0, 99),
        (vec2(200.0, 40.0), vec2(0.0, 40.0), 2.0, 94),
        (vec2(0.0, 200.0), vec2(0.0, 30.0), 30.0, 89),
    ] {
        let layers = CollisionLayers::new(BULLETS, !BULLETS);
        let shot =
            game.spawn(to.x, to.y, (Hitbox::circle(radius), layers, SweptFrom(from.extend(0.0))));
        assert_eq!(game.wait(2).get::<Health>(boss).0, left);
        game.edit(shot).despawn();
    }
    // Two turns of the club.
    assert_eq!(game.wait(128).get::<Health>(player).0, 30);
    game.edit(player).insert((Transform::from_xyz(-18.0, 0.0, 0.0), Teleport));
    assert_eq!([boss, player].map(|entity| game.wait(1).at(entity).x), [0.0, -21.0]);
}
