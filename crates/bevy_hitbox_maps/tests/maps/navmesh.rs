//! Navigation meshes, made by `bevy_rerecast`.

use bevy::prelude::*;
use bevy_hitbox::prelude::*;
use bevy_hitbox_maps::HitboxNavmeshPlugin;
use bevy_rerecast::{RerecastPlugin, prelude::*, rerecast::DetailNavmesh};

use crate::Game;

fn game() -> Game {
    Game::new((RerecastPlugin::default(), HitboxNavmeshPlugin::default(), |app: &mut App| {
        app.init_asset::<Navmesh>();
    }))
}

fn generate(game: &mut Game, settings: NavmeshSettings) -> DetailNavmesh {
    let generate = |In(settings), mut generator: NavmeshGenerator| generator.generate(settings);
    let handle = game.world().run_system_cached_with(generate, settings).unwrap();
    game.run_until(|game| game.world().resource::<Assets<Navmesh>>().contains(&handle));
    game.world().resource::<Assets<Navmesh>>().get(&handle).unwrap().detail.clone()
}

/// Whether an agent can stand at a point.
fn has(navmesh: &DetailNavmesh, point: Vec3, tolerance: f32) -> bool {
    navmesh.meshes.iter().any(|part| {
        let triangles =
            &navmesh.triangles[part.base_triangle_index as usize..][..part.triangle_count as usize];
        let corners = triangles
            .iter()
            .flatten()
            .map(|&it| navmesh.vertices[part.base_vertex_index as usize + usize::from(it)]);
        let found = Hitbox::convex_hull(corners).penetration(
            Transform::IDENTITY,
            &Hitbox::sphere(tolerance),
            Transform::from_translation(point),
        );
        found.is_some()
    })
}

#[test]
fn a_navmesh_covers_static_solids_and_grids_and_ignores_what_moves_or_only_reports() {
    let mut game = game();
    let mut voxels = TileGrid::new_3d(uvec3(10, 1, 20), Vec3::ONE).unwrap();
    voxels.fill(uvec3(0, 0, 0), uvec3(9, 0, 19), Tile::SOLID).unwrap();
    let at = |x, y, z| Transform::from_xyz(x, y, z);
    game.world().spawn((voxels, at(0.0, -1.0, -10.0)));
    let mirrored = at(-5.0, 0.0, 0.0).with_scale(vec3(-1.0, 1.0, 1.0));
    game.world().spawn((
        Hitbox::height_field([0.0; 4], 2, vec2(10.0, 20.0)),
        Solid::Static,
        mirrored,
    ));
    game.world().spawn((Hitbox::from(Cylinder::new(1.0, 3.0)), Solid::Static, at(-5.0, 0.0, 5.0)));
    game.world().spawn((Hitbox::cuboid(2.0, 3.0, 2.0), at(5.0, 0.0, 5.0)));
    let door = game
        .world()
        .spawn((Hitbox::cuboid(2.0, 3.0, 2.0), Solid::Kinematic, at(5.0, 0.0, -5.0)))
        .id();

    let points = [(-5.0, -5.0), (0.0, 0.0), (5.0, 5.0), (5.0, -5.0), (-5.0, 5.0), (11.0, 0.0)];
    let mut settings = NavmeshSettings::from_agent_3d(0.3, 1.8);
    let navmesh = generate(&mut game, settings.clone());
    assert_eq!(
        points.map(|(x, z)| has(&navmesh, vec3(x, 0.0, z), 0.3)),
        [true, true, true, true, false, false]
    );

    let grid =
        game.world().query_filtered::<Entity, With<TileGrid>>().single(game.app.world()).unwrap();
    settings.filter = Some([grid, door].into());
    let navmesh = generate(&mut game, settings);
    assert_eq!(
        points.map(|(x, z)| has(&navmesh, vec3(x, 0.0, z), 0.3)),
        [false, false, true, false, false, false]
    );
}

#[test]
fn in_2d_each_solid_is_a_wall_on_the_floor_that_the_settings_give() {
    let mut game = game();
    let mut grid = TileGrid::new(uvec2(8, 8), Vec2::splat(16.0)).unwrap();
    grid.fill(uvec2(0, 0), uvec2(5, 5), Tile::SOLID).unwrap();
    grid.set(uvec2(7, 7), Tile::TRIGGER).unwrap();
    game.world().spawn(grid);
    game.world().spawn((Hitbox::polyline([vec2(-50.0, -50.0), vec2(-60.0, 50.0)]), Solid::Static));

    let mut settings = NavmeshSettings::from_agent_2d(6.0, 16.0);
    // Its type has another path in each version of Bevy.
    settings.aabb =
        serde_json::from_str(r#"{ "min": [-200, -150, 0], "max": [200, 150, 100] }"#).unwrap();
    let navmesh = generate(&mut game, settings);
    let points =
        [(-150.0, 100.0), (120.0, 120.0), (-25.0, 0.0), (48.0, 48.0), (-55.0, 0.0), (0.0, 160.0)];
    assert_eq!(
        points.map(|(x, y)| has(&navmesh, vec3(x, y, 0.0), 4.0)),
        [true, true, true, false, false, false]
    );
    assert!(navmesh.vertices.iter().all(|it| it.z < 4.0));
}
