// Plays the manual's page "Beside avian", whose doc test includes it.

/// An app in which each update is one fixed step, with a floor at y = 0.
fn game() -> App {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, TransformPlugin, both_engines))
        .insert_resource(bevy::time::TimeUpdateStrategy::FixedTimesteps(1));
    app.finish();
    spawn(&mut app, 0.0, -10.0, wall(1000.0, 20.0));
    app
}

fn spawn(app: &mut App, x: f32, y: f32, bundle: impl Bundle) -> Entity {
    app.world_mut().spawn((Transform::from_xyz(x, y, 0.0), bundle)).id()
}

fn at(app: &App, entity: Entity) -> Vec2 {
    app.world().get::<Transform>(entity).unwrap().translation.xy()
}

/// Moves the player by a distance in each of 128 steps, with some gravity.
fn walk(app: &mut App, player: Entity, by: f32) {
    for _ in 0..128 {
        app.world_mut().get_mut::<Transform>(player).unwrap().translation += vec3(by, -2.0, 0.0);
        app.update();
    }
}

fn the_player_shoves_debris_and_is_not_slowed() {
    let mut app = game();
    let (player, debris) =
        (spawn(&mut app, 0.0, 10.0, player()), spawn(&mut app, 30.0, 20.0, debris()));
    walk(&mut app, player, 0.5);
    assert_eq!(at(&app, player), vec2(64.0, 10.0));
    assert!(at(&app, debris).x > 64.0, "{}", at(&app, debris));
}

fn a_boulder_falls_and_then_blocks_the_player() {
    let mut app = game();
    let (player, boulder) =
        (spawn(&mut app, 0.0, 10.0, player()), spawn(&mut app, 80.0, 40.0, boulder()));
    walk(&mut app, player, 1.0);
    assert!(at(&app, boulder).distance(vec2(80.0, 20.0)) < 0.5, "{}", at(&app, boulder));
    assert!(at(&app, player).distance(vec2(54.0, 10.0)) < 0.5, "{}", at(&app, player));
}

fn a_boulder_that_slides_pushes_the_player() {
    let mut app = game();
    let thrown = (boulder(), avian::LinearVelocity(Vec2::X * 250.0));
    let (player, boulder) =
        (spawn(&mut app, 40.0, 10.0, player()), spawn(&mut app, 0.0, 20.0, thrown));
    walk(&mut app, player, 0.0);
    assert!(at(&app, boulder).x > 50.0, "{}", at(&app, boulder));
    assert!(at(&app, player).x > at(&app, boulder).x + 25.9, "{}", at(&app, player));
}

pub(super) fn check() {
    the_player_shoves_debris_and_is_not_slowed();
    a_boulder_falls_and_then_blocks_the_player();
    a_boulder_that_slides_pushes_the_player();
}
