include!("runner.rs");

fn check() {
    use KeyCode::{KeyC, KeyD};
    let mut game = game_with_runner(crouch_plugin);
    game.floor();
    game.wall(20.0, 12.0, 100.0, 50.0);
    let player = game.spawn(0.0, 0.0, Player);
    assert_eq!(game.hold(&[KeyD], 20).at(player), vec2(14.0, 0.0));
    game.hold(&[KeyD, KeyC], 16).hold(&[KeyD], 16);
    assert_eq!((game.at(player), game.get(player)), (vec2(64.0, 0.0), &body(10.0)));
    game.hold(&[KeyD], 32);
    assert_eq!((game.at(player), game.get(player)), (vec2(114.0, 0.0), &body(20.0)));
}
