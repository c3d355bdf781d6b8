//! The manual's servers load each kind of level. In the other packages, the examples turn on the loaders' renderers.

use std::{thread, time::Duration};

use bevy::{
    ecs::system::RunSystemOnce,
    gltf::GltfPlugin,
    image::{CompressedImageFormatSupport, CompressedImageFormats},
    mesh::MeshPlugin,
    prelude::*,
    world_serialization::WorldSerializationPlugin,
};
use bevy_ecs_ldtk::prelude::{LdtkPlugin, LdtkWorldBundle, LevelSelection};
use bevy_ecs_tiled::prelude::{TiledMap, TiledPlugin};
use bevy_hitbox::prelude::*;
use bevy_hitbox_maps::*;
use bevy_rerecast::prelude::*;
use bevy_trenchbroom::prelude::*;

const ASSETS: &str = "../../assets";

fn server(folder: &str) -> App {
    let mut app = App::new();
    let assets = AssetPlugin { file_path: folder.into(), ..default() };
    app.add_plugins((MinimalPlugins, assets, TransformPlugin, CollisionPlugin::default()));
    app
}

#[track_caller]
fn run_until(app: &mut App, is_done: impl Fn(&mut World) -> bool) {
    let is_in_time = (0..5000).any(|_| {
        thread::sleep(Duration::from_millis(2));
        app.update();
        is_done(app.world_mut())
    });
    assert!(is_in_time);
}

/// Spawns a level, and waits until something is solid.
#[track_caller]
fn load<B: Bundle>(app: &mut App, level: impl FnOnce(&AssetServer) -> B) {
    app.finish();
    let level = level(app.world().resource());
    app.world_mut().spawn(level);
    let is_solid =
        |query: HitboxQuery| query.nearest(Vec3::ZERO, 1e4, &HitboxFilter::solids()).is_some();
    run_until(app, |world| world.run_system_once(is_solid).unwrap());
}

#[test]
fn ldtk() {
    let mut app = server(ASSETS);
    app.add_plugins((HeadlessMapsPlugin::default(), LdtkPlugin))
        .add_plugins(LdtkHitboxPlugin::default().value("rock", Tile::SOLID))
        .insert_resource(LevelSelection::index(0));
    load(&mut app, |assets| LdtkWorldBundle {
        ldtk_handle: assets.load("cave.ldtk").into(),
        ..default()
    });
}

#[test]
fn tiled() {
    for map in ["meadow.tmx", "isometric.tmx", "hexagonal.tmx"] {
        let mut app = server(ASSETS);
        app.add_plugins((HeadlessMapsPlugin::default(), TiledPlugin::default()))
            .add_plugins(TiledHitboxPlugin::default().tiles("Ground", Tile::SOLID));
        load(&mut app, |assets| TiledMap(assets.load(map)));
    }
}

#[test]
fn gltf() {
    for (folder, scene) in [(ASSETS, "course.gltf#Scene0"), ("tests", "with_jpeg.gltf#Scene0")] {
        let mut app = server(folder);
        app.add_plugins((
            ImagePlugin::default(),
            MeshPlugin,
            WorldSerializationPlugin,
            GltfPlugin::default(),
        ))
        .insert_resource(CompressedImageFormatSupport(CompressedImageFormats::NONE));
        load(&mut app, |assets| (WorldAssetRoot(assets.load(scene)), HitboxesFromScene::default()));
    }
}

#[test]
fn trenchbroom_with_a_navigation_mesh() {
    let config = TrenchBroomConfig::new("Server")
        .default_solid_scene_hooks(|| SceneHooks::new().convex_collider());
    let mut app = server(ASSETS);
    app.add_plugins((HeadlessMapsPlugin::default(), MeshPlugin, WorldSerializationPlugin))
        .add_plugins((TrenchBroomPlugins(config), TrenchBroomHitboxPlugin::default()))
        .add_plugins((NavmeshPlugins::default(), HitboxNavmeshPlugin::default()));
    load(&mut app, |assets| WorldAssetRoot(assets.load("keep.map#Scene")));

    let generate = |mut generator: NavmeshGenerator| {
        generator.generate(NavmeshSettings::from_agent_3d(0.4, 1.8))
    };
    let navmesh = app.world_mut().run_system_once(generate).unwrap();
    run_until(&mut app, |world| {
        world
            .resource::<Assets<Navmesh>>()
            .get(&navmesh)
            .is_some_and(|it| !it.detail.triangles.is_empty())
    });
}
