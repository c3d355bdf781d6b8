include!("game.rs");

#[derive(Component)]
struct Open;

fn check() {
    use KeyCode::{KeyD, KeyE, Space};
    let mut game = Game::new(hero_plugin);
    // A doorway that the hero misses by 3, and a thin chest beyond it.
    game.wall(20.0, 3.0, 36.0, 99.0);
    game.wall(20.0, -99.0, 36.0, -9.0);
    let chest = game.wall(90.0, -20.0, 91.0, 20.0);
    game.edit(chest).observe(|used: On<Used>, mut commands: Commands| {
        commands.entity(used.0).insert(Open);
    });
    let hero = game.spawn(0.0, 0.0, Hero::default());
    assert_eq!(game.hold(&[KeyD], 32).at(hero), vec2(45.0, -3.0));
    assert!(!game.hold(&[KeyE], 1).edit(chest).contains::<Open>());
    assert_eq!(game.hold(&[Space], 20).at(hero), vec2(84.0, -3.0));
    assert!(game.hold(&[KeyE], 1).edit(chest).contains::<Open>());
}
