include!("runner.rs");

fn check() {
    for (start, keys, is_stomp) in
        [(vec2(30.0, 900.0), &[][..], true), (Vec2::ZERO, &[KeyCode::KeyD], false)]
    {
        let mut game = game_with_runner(stomp_plugin);
        game.floor();
        let player = game.spawn(start.x, start.y, (Player, PLAYER, Health(3)));
        let enemy = game.spawn(30.0, 0.0, (Enemy, ENEMY, body(8.0), Solid::Dynamic));
        let has_bounced = (0..100).any(|_| game.hold(keys, 1).get::<Velocity>(player).0.y > 0.0);
        let is_gone = game.0.world().get_entity(enemy).is_err();
        assert_eq!((has_bounced, is_gone), (is_stomp, is_stomp));
        assert_eq!(game.get::<Health>(player).0, if is_stomp { 3 } else { 2 });
    }
}
