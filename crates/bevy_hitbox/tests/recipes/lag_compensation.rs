include!("game.rs");

fn check() {
    let plugin = CollisionPlugin::new(FixedPostUpdate).with_past_steps(32);
    let mut game = Game::with_plugin(plugin, server_plugin);
    let [shooter, runner] =
        [0.0, 20.0].map(|x| game.spawn(x, 0.0, (Hitbox::sphere(0.5), Health(100))));
    // The runner crosses the line of fire half way between two steps.
    let mut before_crossing = 0;
    for y in (-9..20).step_by(2) {
        game.edit(runner).insert(Transform::from_xyz(20.0, y as f32, 0.0));
        let mut sent = game.wait(1).0.world_mut().resource_mut::<Messages<Snapshot>>();
        let snapshot = sent.drain().last().unwrap();
        if snapshot.players.contains(&(runner, vec3(20.0, -1.0, 0.0))) {
            before_crossing = snapshot.step;
        }
    }
    for (wait, fraction, left) in [(0, 0.0, 100), (0, 0.5, 90), (32, 0.5, 90)] {
        game.wait(wait).0.world_mut().write_message(Shot {
            shooter,
            aim: Dir3::X,
            step: before_crossing,
            fraction,
        });
        assert_eq!(game.wait(1).get::<Health>(runner).0, left);
    }
}
