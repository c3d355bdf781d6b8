use bevy::prelude::*;
use bevy_hitbox::prelude::*;

#[test]
fn hero_1_ends_as_recorded() {
    let mut app = App::new();
    app.add_plugins(CollisionPlugin::default());

    // level_1
    app.world_mut().spawn((
        Name::new("Level"),
        {
            let mut grid = TileGrid::new(uvec2(40, 4), vec2(10.0, 10.0)).unwrap();
            grid.fill(uvec2(1, 0), uvec2(7, 0), Tile::SOLID.with_tag(3)).unwrap();
            grid
        },
        Transform::from_xyz(-20.0, -15.0, 0.0),
    ));
    // kerb_1
    app.world_mut().spawn((
        Name::new("Kerb"),
        Hitbox::rectangle(10.0, 10.0),
        Solid::Static,
        Transform::from_xyz(36.0, -7.3, 0.0),
    ));
    let coin_1 = app.world_mut().spawn((
        Name::new("Coin"),
        Hitbox::rectangle(10.0, 10.0),
        Transform::from_xyz(25.0, 0.0, 0.0),
    )).id();
    let hero_1 = app.world_mut().spawn((
        Name::new("Hero"),
        Hitbox::rectangle(10.0, 10.0),
        Solid::Dynamic,
        StepUp(3.0),
        Swept,
        Transform::from_xyz(21.3, 0.0, 0.0),
    )).id();
    app.update();

    // The recorded step. In it, the body:
    // - Asked to move (7.1, -4.3) from (21.3, 0).
    // - Stood on level_1, cell (4, 0), tag 3, with normal (0, 1).
    // - Slid (4.7, 0).
    // - Stepped up (0, 2.7) onto kerb_1.
    // - Slid (2.4, 0).
    app.world_mut().entity_mut(hero_1).insert(Transform::from_xyz(28.4, -4.3, 0.0));
    app.world_mut().despawn(coin_1);
    app.update();

    let end = app.world().get::<Transform>(hero_1).unwrap().translation;
    let recorded = vec3(28.4, 2.6999998, 0.0);
    let bits = |position: Vec3| position.to_array().map(f32::to_bits);
    assert_eq!(bits(end), bits(recorded), "it ends at {end}, and not at {recorded}");
}
