include!("game.rs");

fn check() {
    use KeyCode::{KeyW, Space};
    use bevy::ecs::system::RunSystemOnce;
    let mut game = Game::with_plugin(default(), walker_plugin);
    // A floor, a stair and a wall, towards +x.
    let [_, _, wall] = [(0.0, -0.5, 40.0, 1.0), (6.0, 0.15, 8.0, 0.3), (8.5, 2.0, 1.0, 4.0)].map(
        |(x, y, width, height)| {
            game.spawn(x, y, (Hitbox::cuboid(width, height, 40.0), Solid::Static))
        },
    );
    let walker = game.0.world_mut().spawn(player(Vec3::Y)).id();
    let quarter_turn = Vec2::X * std::f32::consts::FRAC_PI_2 / SENSITIVITY;
    for delta in [quarter_turn, Vec2::ZERO] {
        game.0.insert_resource(AccumulatedMouseMotion { delta }).update();
    }
    let end = game.hold(&[KeyW], 128).at(walker);
    assert!(end.abs_diff_eq(vec2(7.7, 1.2), 1e-4), "{end}");
    let aim = move |hitboxes: HitboxQuery, eye: Single<&GlobalTransform, With<Camera3d>>| {
        aimed_at(&hitboxes, walker, &eye)
    };
    assert_eq!(game.0.world_mut().run_system_once(aim).unwrap(), Some(wall));
    assert!(game.hold(&[Space], 20).at(walker).y > 2.1);
    assert!(game.wait(40).at(walker).abs_diff_eq(end, 1e-4));
}
