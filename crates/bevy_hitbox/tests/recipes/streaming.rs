include!("game.rs");

fn check() {
    let mut game = Game::new(streaming_plugin);
    let player =
        game.spawn(0.0, 8.0, (Player, Hitbox::rectangle(12.0, 16.0), Solid::Dynamic, Swept));
    let home = |game: &Game| game.0.world().resource::<Chunks>().loaded.get(&ivec2(0, -1)).copied();
    let (first, dug) = (home(game.wait(1)).unwrap(), uvec2(3, 3));
    game.edit(first).get_mut::<TileGrid>().unwrap().set(dug, None).unwrap();

    for (speed, end) in [(10.0, 3000.0), (-10.0, 0.0)] {
        for _ in 0..300 {
            game.edit(player).get_mut::<Transform>().unwrap().translation += vec3(speed, -3.0, 0.0);
            game.wait(1);
        }
        assert_eq!(game.at(player), vec2(end, 8.0));
        assert_eq!(home(&game).is_some(), end == 0.0);
    }
    let grid = game.get::<TileGrid>(home(&game).unwrap());
    assert_eq!([grid.get(dug), grid.get(dug + 1)], [None, Some(Tile::SOLID)]);
}
