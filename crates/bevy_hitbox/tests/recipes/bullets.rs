include!("game.rs");

fn check() {
    let mut game = Game::new(bullet_plugin);
    let all =
        [0.0, 20.0, 40.0].map(|x| game.spawn(x, 0.0, (Hitbox::rectangle(4.0, 20.0), Health(9))));
    for velocity in [Vec2::X * 9000.0, Vec2::X * 300.0, Vec2::Y * 300.0, Vec2::X * 9000.0] {
        game.0.world_mut().trigger(Fire { shooter: all[0], muzzle: Vec2::ZERO, velocity });
        game.wait(140);
    }
    assert_eq!(all.map(|entity| game.get::<Health>(entity).0), [9, 6, 9]);
    assert_eq!(game.0.world().resource::<Pool>().0.len(), 1, "one bullet serves for all");
}
