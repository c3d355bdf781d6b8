//! Hitboxes from Bevy's meshes and from glTF scenes, in apps with no renderer.

mod gltf;

use std::{path::Path, thread, time::Duration};

use bevy::{
    asset::RenderAssetUsages,
    camera::{
        primitives::Aabb,
        visibility::{DynamicSkinnedMeshBounds, InheritedVisibility, ViewVisibility, Visibility},
    },
    ecs::{entity_disabling::Disabled, schedule::SingleThreadedExecutor},
    gltf::{GltfExtras, GltfMaterialName, GltfMeshExtras, GltfMeshName, GltfPlugin, GltfSceneName},
    image::{CompressedImageFormatSupport, CompressedImageFormats},
    mesh::{Indices, MeshPlugin, PrimitiveTopology, skinning::SkinnedMesh},
    world_serialization::WorldSerializationPlugin,
};

use crate::{
    logs::{one_warning, warnings},
    space::*,
};

/// A server, as the manual has it.
fn server(assets: &Path) -> Scene {
    let mut s = Scene::in_3d();
    let assets = AssetPlugin { file_path: assets.to_str().unwrap().into(), ..default() };
    s.app.add_plugins((
        TaskPoolPlugin::default(),
        assets,
        MeshPlugin,
        WorldSerializationPlugin,
        GltfPlugin::default(),
    ));
    s.app.insert_resource(CompressedImageFormatSupport(CompressedImageFormats::NONE));
    // Bevy's default feature `reflect_auto_register` does this.
    s.app
        .register_type::<Transform>()
        .register_type::<GlobalTransform>()
        .register_type::<TransformTreeChanged>()
        .register_type::<Name>()
        .register_type::<ChildOf>()
        .register_type::<Children>()
        .register_type::<Mesh3d>()
        .register_type::<Visibility>()
        .register_type::<InheritedVisibility>()
        .register_type::<ViewVisibility>()
        .register_type::<Aabb>()
        .register_type::<SkinnedMesh>()
        .register_type::<DynamicSkinnedMeshBounds>()
        .register_type::<GltfExtras>()
        .register_type::<GltfMeshExtras>()
        .register_type::<GltfSceneName>()
        .register_type::<GltfMeshName>()
        .register_type::<GltfMaterialName>();
    s.app.finish();
    // So that warnings are logged on the test's thread.
    s.app.edit_schedule(Last, |it| _ = it.set_executor(SingleThreadedExecutor::new()));
    s
}

impl Scene {
    fn meshes(&mut self) -> Mut<'_, Assets<Mesh>> {
        self.world().resource_mut()
    }

    fn model(&mut self, mesh: impl Into<Mesh>, with: impl Bundle) -> Entity {
        let mesh = Mesh3d(self.meshes().add(mesh));
        self.put(Vec3::ZERO, (mesh, with))
    }

    fn height_at(&mut self, x: f32, z: f32) -> Option<f32> {
        self.ask(|q| q.ray(vec3(x, 50.0, z), Vec3::NEG_Y, 99.0, &default()))
            .map(|hit| 50.0 - hit.distance)
    }

    fn step_until(&mut self, is_done: impl Fn(&mut Self) -> bool) {
        let is_in_time = (0..5000).any(|_| {
            thread::sleep(Duration::from_millis(2));
            is_done(self.step())
        });
        assert!(is_in_time);
    }
}

#[test]
fn a_mesh_gives_its_triangles_its_hull_or_its_box() {
    use HitboxFromMesh::*;
    for (kind, heights) in
        [(TriangleMesh, [None, None]), (ConvexHull, [Some(0.5), None]), (Cuboid, [Some(0.5); 2])]
    {
        let ring = Torus::new(2.0, 3.0).mesh().minor_resolution(8).build();
        for mesh in [ring.clone(), ring.with_duplicated_vertices()] {
            let mut s = server(Path::new(""));
            s.model(mesh, kind);
            assert_eq!([s.step().height_at(0.0, 0.0), s.height_at(2.9, 2.9)], heights);
            assert_eq!(s.height_at(2.5, 0.0), Some(0.5));
        }
    }
}

#[test]
fn it_waits_for_its_mesh_and_follows_changes_and_new_handles() {
    let mut s = server(Path::new(""));
    let handle = s.meshes().reserve_handle();
    let block =
        s.put(Vec3::ZERO, (Mesh3d(handle.clone()), HitboxFromMesh::default(), Solid::Static));
    assert_eq!(warnings(|| _ = s.step().step().step()), [""; 0]);
    for side in [2.0, 4.0] {
        s.meshes().insert(&handle, Cuboid::from_length(side).into()).unwrap();
        assert_eq!(s.step().step().height_at(0.0, 0.0), Some(side / 2.0));
    }
    let other = s.meshes().add(Cuboid::from_length(6.0));
    s.edit(block).insert(Mesh3d(other));
    assert_eq!(s.step().height_at(0.0, 0.0), Some(3.0));
}

#[test]
fn a_mesh_that_cannot_be_read_gives_one_warning_with_the_name_and_the_remedy() {
    let cube = || Mesh::from(Cuboid::default());
    let new = |topology| Mesh::new(topology, default());
    let mut not_kept = cube();
    not_kept.asset_usage = RenderAssetUsages::RENDER_WORLD;
    for (mesh, remedy) in [
        (not_kept, "MAIN_WORLD"),
        (new(PrimitiveTopology::TriangleList), "ATTRIBUTE_POSITION"),
        (
            new(PrimitiveTopology::LineList)
                .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, vec![Vec3::X; 6]),
            "as triangles",
        ),
        (cube().with_inserted_indices(Indices::U16(vec![0, 1, 2, 3])), "three indices"),
        (cube().with_inserted_indices(Indices::U16(vec![0, 1, 99])), "Count indices"),
        (cube().translated_by(Vec3::NAN), "Remove that"),
    ] {
        let mut s = server(Path::new(""));
        s.model(mesh, (HitboxFromMesh::default(), Solid::Static, Name::new("Bridge")));
        let warning = one_warning(|| _ = s.step().step().step());
        assert!(warning.contains("Bridge") && warning.contains(remedy), "{warning}");
    }
}

#[test]
fn a_scene_gives_each_mesh_what_the_nearest_name_asks_for() {
    let mut s = server(Path::new(""));
    let hitboxes = HitboxesFromScene::default()
        .without_named("Grass")
        .with_named("Lift", HitboxFromMesh::ConvexHull, Solid::Kinematic)
        .with_named("Lava", HitboxFromMesh::Cuboid, None);
    let root = s.put(Vec3::ZERO, hitboxes);
    let mut below =
        |parent, name: &'static str| s.model(Cuboid::default(), (Name::new(name), ChildOf(parent)));
    let [floor, grass, grassland, lava] =
        ["Floor", "Grass.001", "Grassland", "Lava"].map(|name| below(root, name));
    let [blade, lift] = ["Blade", "Lift.Steel"].map(|name| below(grass, name));
    let player = s.put(Vec3::Y * 9.0, (SHAPES[0].clone(), ChildOf(root)));
    let hat = s.model(Cuboid::default(), ChildOf(player));
    let given = |s: &mut Scene, entity| {
        let entity = s.edit(entity);
        (
            entity.get::<HitboxFromMesh>().copied(),
            entity.get::<Solid>().copied(),
            entity.contains::<MovingPlatform>(),
        )
    };
    assert_eq!(warnings(|| _ = s.step()), [""; 0]);
    let wall = (Some(HitboxFromMesh::TriangleMesh), Some(Solid::Static), false);
    assert_eq!([floor, grassland].map(|it| given(&mut s, it)), [wall; 2]);
    assert_eq!([grass, blade, hat].map(|it| given(&mut s, it)), [(None, None, false); 3]);
    assert_eq!(
        given(&mut s, lift),
        (Some(HitboxFromMesh::ConvexHull), Some(Solid::Kinematic), true)
    );
    assert_eq!(given(&mut s, lava), (Some(HitboxFromMesh::Cuboid), None, false));

    s.edit(root).insert(HitboxesFromScene::default().without_named("Floor"));
    s.step();
    assert_eq!([floor, lift].map(|it| given(&mut s, it)), [(None, None, false), wall]);
}

#[test]
fn an_exception_that_names_nothing_gives_one_warning() {
    let mut s = server(Path::new(""));
    let root = s.put(Vec3::ZERO, HitboxesFromScene::default().without_named("Gras"));
    s.step().model(Cuboid::default(), (Name::new("Grass"), ChildOf(root)));
    assert!(one_warning(|| _ = s.step().step()).contains("\"Gras\""));
}

#[test]
#[ignore = "needs HITBOX_OUTSIDE_DATA"]
fn on_an_outside_gltf_level_a_capsule_walks_up_and_down_both_ramps() {
    let mut s = server(&outside("slopes"));
    let level = s.world().resource::<AssetServer>().load("character_controller_demo.glb#Scene0");
    s.put(Vec3::ZERO, (WorldAssetRoot(level), HitboxesFromScene::default()));
    s.step_until(|s| s.world().resource::<HitboxTrees>().static_tree().len() == 6);
    for (z, foot) in [(-3.0, 0.0), (-8.0, 3.0)] {
        let body = s.hiker(Hitbox::capsule(0.4, 1.0), vec3(foot + 1.0, 0.9, z));
        for (way, height) in [(-1.0, 2.9), (1.0, 0.9)] {
            for _ in 0..(foot as usize + 4) * 16 {
                let (before, after) =
                    (s.pose(body).translation, s.walk(body, vec3(way / 16.0, -0.01, 0.0)));
                assert_eq!(after.xz(), before.xz() + Vec2::X * way / 16.0);
                assert!(s.ground(body).normal().is_some(), "no ground at {after}");
            }
            assert_close(s.pose(body).translation.with_x(0.0), vec3(0.0, height, z));
        }
    }
}

/// A scene with no file, and a mesh in it.
fn scene_with(s: &mut Scene, rules: HitboxesFromScene, with: impl Bundle) -> [Entity; 2] {
    let root = s.put(Vec3::ZERO, rules);
    [root, s.model(Cuboid::default(), (ChildOf(root), with))]
}

#[test]
fn a_scene_follows_meshes_that_are_enabled_that_leave_or_whose_node_gets_a_hitbox() {
    let mut s = server(Path::new(""));
    let [root, bridge] = scene_with(&mut s, default(), Disabled);
    let (node, player) = (s.put(Vec3::ZERO, ChildOf(root)), s.put(Vec3::ZERO, ()));
    let [sword, dropped, lid] =
        [root, root, node].map(|it| s.model(Cuboid::default(), ChildOf(it)));
    s.step().edit(bridge).remove::<Disabled>();
    s.edit(sword).insert(ChildOf(player));
    s.edit(dropped).remove::<ChildOf>();
    s.edit(node).insert(Hitbox::sphere(1.0));
    s.step();
    let kinds = [bridge, sword, dropped, lid]
        .map(|it| (s.edit(it).contains::<Hitbox>(), s.edit(it).contains::<Solid>()));
    assert_eq!(kinds, [(true, true), (false, false), (false, false), (false, false)]);
}

#[test]
fn the_games_own_hitbox_and_layers_stand() {
    let (mut s, layers) = (server(Path::new("")), CollisionLayers::new(4, 4));
    let [root, tree] = scene_with(&mut s, default(), layers);
    let coin = s.model(Cuboid::default(), ChildOf(root));
    s.step().step().edit(tree).insert(Hitbox::capsule(0.2, 3.0));
    s.edit(coin).despawn();
    assert_eq!(s.step().step().step().edit(tree).get(), Some(&Hitbox::capsule(0.2, 3.0)));
    s.edit(root).insert(HitboxesFromScene::new(HitboxFromMesh::ConvexHull, Solid::Static));
    assert_eq!(s.step().edit(tree).get(), Some(&layers));
}

#[test]
fn a_root_with_no_mesh_is_warned_of() {
    let mut s = server(Path::new(""));
    s.put(Vec3::ZERO, (HitboxFromMesh::default(), Name::new("Level")));
    let warning = one_warning(|| _ = s.step().step().step());
    assert!(warning.contains("Level") && warning.contains("HitboxesFromScene"), "{warning}");
}
