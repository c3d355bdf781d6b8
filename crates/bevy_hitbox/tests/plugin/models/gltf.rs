//! glTF files, which are written here and loaded by Bevy.

use std::fs;

use bevy::gltf::{GltfLoaderSettings, convert_coordinates::GltfConvertCoordinates};
use bevy_hitbox::SceneNode;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::*;

/// The corners of two cubes of side 1, at x = -5 and x = 5, and then the triangles of each. Bits 0 to 2 of a corner's number
/// are its x, y and z.
fn buffer() -> Vec<u8> {
    let corner = |it: u32| vec3((it & 1) as f32, (it >> 1 & 1) as f32, (it >> 2 & 1) as f32) - 0.5;
    let corners = (0..16).map(|it| corner(it) + Vec3::X * if it < 8 { -5.0 } else { 5.0 });
    let faces =
        [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    let cube = faces.map(|[a, b, c, d]| [a, b, c, a, c, d]).concat();
    // The last four are the top of the first cube, as a strip.
    let indices = cube.iter().copied().chain(cube.iter().map(|it| it + 8)).chain([2, 6, 3, 7_u32]);
    let numbers = corners.flat_map(|it| it.to_array()).map(f32::to_le_bytes);
    numbers.chain(indices.map(u32::to_le_bytes)).flatten().collect()
}

/// The accessors of indices.
const WEST: u32 = 1;
const EAST: u32 = 2;
const ONE_FACE: u32 = 3;
const OTHER_FACE: u32 = 4;
const STRIP: u32 = 5;

fn primitive(indices: u32) -> Value {
    json!({ "attributes": { "POSITION": 0, "NORMAL": 0 }, "indices": indices })
}

/// A file in which node n has mesh n.
fn file(nodes: &[(&str, &str, &[u32])]) -> Value {
    let indices = |first: u32, count: u32| json!({ "bufferView": 0, "byteOffset": 192 + 4 * first, "componentType": 5125, "count": count, "type": "SCALAR" });
    let meshes = nodes.iter().map(|(_, name, all)| json!({ "name": name, "primitives": Vec::from_iter(all.iter().copied().map(primitive)) }));
    json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": Vec::from_iter(0..nodes.len()) }],
        "nodes": Vec::from_iter(nodes.iter().zip(0..).map(|(node, mesh)| json!({ "name": node.0, "mesh": mesh }))),
        "meshes": Vec::from_iter(meshes),
        "buffers": [{ "uri": "level.bin", "byteLength": buffer().len() }],
        "bufferViews": [{ "buffer": 0, "byteLength": buffer().len() }],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "count": 16, "type": "VEC3", "min": [-5.5, -0.5, -0.5], "max": [5.5, 0.5, 0.5] },
            indices(0, 36), indices(36, 36), indices(0, 6), indices(6, 6), indices(72, 4),
        ],
    })
}

#[derive(Deref, DerefMut)]
struct Level {
    #[deref]
    scene: Scene,
    _folder: TempDir,
}

fn open(file: &Value, rules: impl Bundle) -> Level {
    open_as("level.gltf", &file.to_string(), false, rules)
}

/// Steps until the scene has its hitboxes, or has failed.
fn open_as(name: &str, text: &str, rotate_meshes: bool, rules: impl Bundle) -> Level {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join(name), text).unwrap();
    fs::write(folder.path().join("level.bin"), buffer()).unwrap();
    let mut s = server(folder.path());
    let convert = move |it: &mut GltfLoaderSettings| {
        it.convert_coordinates = Some(GltfConvertCoordinates { rotate_meshes, ..default() });
    };
    let assets = s.world().resource::<AssetServer>().clone();
    let scene = assets.load_builder().with_settings(convert).load(format!("{name}#Scene0"));
    let root = s.put(Vec3::ZERO, (WorldAssetRoot(scene.clone()), rules));
    s.step_until(|s| s.edit(root).contains::<Children>() || assets.load_state(&scene).is_failed());
    s.step().step();
    Level { scene: s, _folder: folder }
}

impl Level {
    /// The lowest and the highest x of each hitbox, with its kind of solid, from left to right.
    fn hitboxes(&mut self) -> Vec<(f32, f32, Option<Solid>)> {
        let mut all = self.world().query_filtered::<(Entity, Option<&Solid>), With<Hitbox>>();
        let world = &*self.world();
        let trees = world.resource::<HitboxTrees>();
        let rounded = |x: f32| (x * 1000.0).round() / 1000.0;
        let mut found = Vec::from_iter(all.iter(world).filter_map(|(entity, solid)| {
            let Bounds { min, max } = trees.bounds(entity)?;
            Some((rounded(min.x), rounded(max.x), solid.copied()))
        }));
        found.sort_by(|a, b| a.0.total_cmp(&b.0));
        found
    }
}

const WALL_IN_THE_WEST: (f32, f32, Option<Solid>) = (-5.5, -4.5, Some(Solid::Static));

#[test]
fn a_name_is_that_of_a_node_and_not_of_its_mesh_data() {
    let file = file(&[("Floor", "Grass.001", &[WEST]), ("Grass", "Cube", &[EAST])]);
    let mut level = open(&file, HitboxesFromScene::default().without_named("Grass"));
    assert_eq!(level.hitboxes(), [WALL_IN_THE_WEST]);
    let warning =
        one_warning(|| _ = open(&file, HitboxesFromScene::default().without_named("Cube")));
    assert!(warning.contains("\"Cube\", and no node"), "{warning}");
}

#[test]
fn a_shape_has_only_the_vertices_that_its_mesh_uses() {
    let file = file(&[("West", "West", &[WEST]), ("East", "East", &[EAST])]);
    for shape in [HitboxFromMesh::TriangleMesh, HitboxFromMesh::ConvexHull, HitboxFromMesh::Cuboid]
    {
        let mut level = open(&file, HitboxesFromScene::new(shape, None));
        assert_eq!(level.hitboxes(), [(-5.5, -4.5, None), (4.5, 5.5, None)], "{shape:?}");
    }
}

#[test]
fn a_strip_gives_its_triangles() {
    let mut file = file(&[("Floor", "Plane", &[STRIP])]);
    file["meshes"][0]["primitives"][0]["mode"] = json!(5);
    let mut level = open(&file, HitboxesFromScene::default());
    assert_eq!([level.height_at(-5.4, -0.4), level.height_at(-4.6, 0.4)], [Some(0.5); 2]);
}

#[test]
fn the_materials_of_a_node_make_one_body() {
    let file = file(&[("Crate", "Cube", &[ONE_FACE, OTHER_FACE])]).to_string();
    for shape in [HitboxFromMesh::ConvexHull, HitboxFromMesh::Cuboid] {
        for (solid, rotate_meshes) in
            [(Some(Solid::Dynamic), false), (Some(Solid::Dynamic), true), (None, false)]
        {
            let rules = HitboxesFromScene::default().with_named("Crate", shape, solid);
            let logged = warnings(|| {
                let mut level = open_as("level.gltf", &file, rotate_meshes, rules);
                assert_eq!(level.hitboxes(), [(-5.5, -4.5, solid)]);
                let mut holders = level.world().query_filtered::<&Name, With<Hitbox>>();
                assert_eq!(holders.single(level.world()).unwrap().as_str(), "Crate");
            });
            assert_eq!(logged, [""; 0]);
        }
    }
}

#[test]
fn a_skinned_mesh_gets_no_hitbox_and_a_warning_if_it_was_named() {
    let mut file = file(&[("Floor", "Floor", &[WEST]), ("Guard", "Body", &[EAST])]);
    (file["skins"], file["nodes"][1]["skin"]) = (json!([{ "joints": [0] }]), json!(0));
    let logged = warnings(|| {
        assert_eq!(open(&file, HitboxesFromScene::default()).hitboxes(), [WALL_IN_THE_WEST])
    });
    assert_eq!(logged, [""; 0]);
    let rules = HitboxesFromScene::default().with_named("Guard", HitboxFromMesh::Cuboid, None);
    let warning = one_warning(|| _ = open(&file, rules));
    assert!(warning.contains("\"Guard\" of level.gltf, has a skin"), "{warning}");
}

#[test]
fn rules_pick_nodes_by_their_names_and_properties_and_hide_colliders() {
    let mut file = file(&[
        ("COL_Rock", "A", &[WEST]),
        ("Zone", "B", &[EAST]),
        ("Rock", "C", &[WEST]),
        ("Lift", "D", &[OTHER_FACE]),
    ]);
    file["nodes"][1]["extras"] = json!({ "trigger": 1 });
    file["nodes"][2]["extras"] = json!({ "trigger": false });
    file["meshes"][3]["extras"] = json!({ "body": "moving" });
    let is_collider = |node: &SceneNode| node.name().starts_with("COL_");
    let moves = |node: &SceneNode| node.property::<String>("body").is_some_and(|it| it == "moving");
    let rules = HitboxSceneRules::default()
        .with(is_collider, HitboxFromMesh::ConvexHull, Solid::Static)
        .hiding(is_collider)
        .with(|node| node.is_marked("trigger"), HitboxFromMesh::Cuboid, None)
        .with(moves, HitboxFromMesh::Cuboid, Solid::Kinematic)
        .without(|_| true);
    let mut level = open(&file, rules);
    assert_eq!(
        level.hitboxes(),
        [WALL_IN_THE_WEST, (-4.5, -4.5, Some(Solid::Kinematic)), (4.5, 5.5, None)]
    );
    let mut meshes = level.world().query_filtered::<(&Name, &Visibility), With<Mesh3d>>();
    let hidden = meshes.iter(level.world()).filter(|it| it.1 == Visibility::Hidden);
    assert_eq!(Vec::from_iter(hidden.map(|it| it.0.as_str())), ["A"]);
}

#[test]
fn a_mesh_that_cannot_be_used_is_named_by_its_node_and_its_file() {
    let mut file = file(&[("Rope", "Line", &[STRIP])]);
    file["meshes"][0]["primitives"][0]["mode"] = json!(1);
    let warning = one_warning(|| _ = open(&file, HitboxesFromScene::default()));
    assert!(
        warning.contains("\"Rope\" of level.gltf") && warning.contains("as triangles"),
        "{warning}"
    );
}

#[test]
fn a_file_loads_with_any_line_ends_and_one_that_bevy_refuses_gives_the_remedy() {
    let clean = file(&[("Floor", "Floor", &[WEST])]);
    let text = serde_json::to_string_pretty(&clean).unwrap();
    let mut level =
        open_as("Level.gltf", &text.replace('\n', "\r\n"), false, HitboxesFromScene::default());
    assert_eq!(level.hitboxes(), [WALL_IN_THE_WEST]);

    let with = |change: &dyn Fn(&mut Value)| {
        let mut file = clean.clone();
        change(&mut file);
        file.to_string()
    };
    let requiring = |name| {
        with(&|it| {
            (it["extensionsUsed"], it["extensionsRequired"]) = (json!([name]), json!([name]))
        })
    };
    let image = json!([{ "bufferView": 0, "mimeType": "image/jpeg" }]);
    for (name, text, remedy) in [
        ("level.gltf", format!("\u{feff}{text}"), "byte order mark"),
        ("LEVEL.GLTF", text, "small letters"),
        (
            "level.gltf",
            with(&|it| it["meshes"][0]["primitives"][0]["mode"] = json!(6)),
            "as triangles",
        ),
        ("level.gltf", requiring("KHR_mesh_quantization"), "without quantisation"),
        ("level.gltf", requiring("KHR_draco_mesh_compression"), "without compression"),
        ("level.gltf", requiring("EXT_texture_webp"), "as PNG or JPEG"),
        (
            "level.gltf",
            with(&|it| (it["images"], it["textures"]) = (image.clone(), json!([{ "source": 0 }]))),
            "`jpeg`",
        ),
    ] {
        let warning = one_warning(|| _ = open_as(name, &text, false, HitboxesFromScene::default()));
        assert!(warning.starts_with(name) && warning.contains(remedy), "{warning}");
    }
}

#[test]
fn rules_see_only_the_objects_of_the_file() {
    let file = file(&[("COL_Rock", "A", &[WEST]), ("Rock", "B", &[EAST])]);
    let rules = HitboxSceneRules::default().without(|node| !node.name().starts_with("COL_"));
    assert_eq!(open(&file, rules).hitboxes(), [WALL_IN_THE_WEST]);
}
