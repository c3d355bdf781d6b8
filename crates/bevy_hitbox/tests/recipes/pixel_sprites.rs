include!("runner.rs");

fn check() {
    let mut game = game_with_runner(pixel_plugin);
    let slope = bevy_hitbox::Hitbox::polyline([vec2(-30.0, -10.0), vec2(300.0, 100.0)]);
    game.spawn(0.0, 0.0, (slope, bevy_hitbox::Solid::Static));
    let player = game.spawn(0.3, 3.0, (Player, looks(())));
    let sprite = game.get::<Children>(player)[0];
    for _ in 0..64 {
        let drawn =
            game.hold(&[KeyCode::KeyD], 1).get::<GlobalTransform>(sprite).translation().xy();
        assert!(drawn.abs_diff_eq(game.at(player).round() + Vec2::Y * 10.0, 1e-4), "{drawn}");
    }
    assert!(game.at(player).y > 35.0);
}
