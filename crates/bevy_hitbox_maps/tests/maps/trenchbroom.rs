//! TrenchBroom levels, which are written here.

use bevy::{
    camera::{primitives::Aabb, visibility::VisibilityClass},
    mesh::MeshPlugin,
    prelude::*,
    world_serialization::WorldSerializationPlugin,
};
use bevy_hitbox::prelude::*;
use bevy_hitbox_maps::{BrushTrigger, TrenchBroomHitboxPlugin};
use bevy_trenchbroom::{
    CorePlugin,
    class::{
        QuakeClassPlugin,
        builtin::{BaseClassesPlugin, SolidClassesPlugin},
    },
    geometry::{BrushGeometry, Brushes, GeometryPlugin},
    prelude::*,
    qmap::QuakeMapPlugin,
};

use crate::{
    Game,
    logs::{one_warning, warnings},
};

#[solid_class]
#[require(Solid::Kinematic, MovingPlatform)]
struct FuncLift;

#[solid_class]
#[require(BrushTrigger)]
struct TriggerZone;

/// A block between two corners, in TrenchBroom's units with z up. Its top is lower by `drop` at its low x.
fn brush(min: [i32; 3], max: [i32; 3], drop: i32) -> String {
    let ([a, b, c], [x, y, z]) = (min, max);
    let faces = [
        [[a, b, c], [a, y, c], [a, b, z]],
        [[x, b, c], [x, b, z], [x, y, c]],
        [[a, b, c], [a, b, z], [x, b, c]],
        [[a, y, c], [x, y, c], [a, y, z]],
        [[a, b, c], [x, b, c], [a, y, c]],
        [[a, b, z - drop], [a, y, z - drop], [x, b, z]],
    ];
    let line = |face: [[i32; 3]; 3]| {
        face.map(|[x, y, z]| format!("( {x} {y} {z} ) ")).concat()
            + "stone [ 1 0 0 0 ] [ 0 1 0 0 ] 0 1 1\n"
    };
    format!("{{\n{}}}\n", faces.map(line).concat())
}

fn entity(class: &str, properties: &str, brushes: &[String]) -> String {
    format!("{{\n\"classname\" \"{class}\"\n{properties}{}}}\n", brushes.concat())
}

/// The loader's default, with which no corner is a round number.
const UNIT: f32 = 1.0 / 39.37008;

fn game(hooks: fn() -> SceneHooks) -> Game {
    let config = TrenchBroomConfig::new("Test").default_solid_scene_hooks(hooks);
    let game = Game::new(move |app: &mut App| {
        // Bevy's default feature `reflect_auto_register` does this.
        app.register_type::<(FuncLift, TriggerZone, Brushes, BrushGeometry, GenericMaterial3d)>()
            .register_type::<(
                Transform,
                Name,
                Visibility,
                GlobalTransform,
                TransformTreeChanged,
                ChildOf,
                Children,
                Mesh3d,
            )>()
            .register_type::<(InheritedVisibility, ViewVisibility, VisibilityClass, Aabb)>();
        // The loader's plugins, but for those that draw or that write files. Its `client` feature is on for the examples.
        app.add_plugins((MeshPlugin, WorldSerializationPlugin))
            .init_asset::<StandardMaterial>()
            .add_plugins((
                CorePlugin(config.clone()),
                QuakeClassPlugin,
                BaseClassesPlugin,
                SolidClassesPlugin,
                QuakeMapPlugin,
                GeometryPlugin,
            ))
            .add_plugins(TrenchBroomHitboxPlugin::default());
    });
    game.write("textures/stone.png", crate::asset("tiles.png"));
    game
}

fn convex() -> SceneHooks {
    SceneHooks::new().convex_collider()
}

fn load(game: &mut Game, name: &str, file: impl AsRef<[u8]>) {
    game.write(name, file);
    let level = game.server().load(format!("{name}#Scene"));
    game.world().spawn(WorldAssetRoot(level.clone()));
    game.run_until(|game| {
        game.count::<Brushes>() > 0 || game.server().load_state(&level).is_failed()
    });
}

impl Game {
    /// The height of the first solid below a point, in TrenchBroom's units.
    fn height_at(&mut self, x: i32, y: i32) -> Option<i32> {
        let from = ivec3(-y, 999, -x).as_vec3() * UNIT;
        let hit = self.ask(|q| q.ray(from, Vec3::NEG_Y, 99.0, &HitboxFilter::solids()))?;
        Some((hit.point.y / UNIT).round() as i32)
    }
}

#[test]
fn brushes_are_solid_in_the_frame_in_which_they_spawn_however_the_file_is_saved() {
    let world = entity(
        "worldspawn",
        "",
        &[brush([0, 0, -16], [64, 64, 0], 0), brush([64, 0, 0], [128, 64, 32], 32)],
    );
    let pillar = entity(
        "func_generic",
        "\"origin\" \"40 80 8\"\n\"angle\" \"90\"\n",
        &[brush([0, 80, 0], [16, 96, 50], 0)],
    );
    let file = format!("// Game: Test\n{world}{pillar}");
    for (name, file) in [("Level.map", file.replace('\n', "\r\n")), ("level.map", file)] {
        for hooks in [convex, || SceneHooks::new().trimesh_collider()] {
            let mut game = game(hooks);
            assert_eq!(warnings(|| load(&mut game, name, &file)), [""; 0]);
            let heights =
                [(1, 63), (96, 1), (15, 81), (17, 81), (129, 1)].map(|(x, y)| game.height_at(x, y));
            assert_eq!(heights, [Some(0), Some(16), Some(50), None, None]);
        }
    }
}

#[test]
fn a_walker_meets_no_seam_between_brushes() {
    // Floors of many lengths and thicknesses, a wall of as many beside them, and a ramp in two pieces.
    let ends = [-3000, -70, -51, -8, 0, 3, 29, 100];
    let mut brushes =
        vec![brush([100, -64, -9], [164, 64, 23], 16), brush([164, -64, -700], [228, 64, 39], 16)];
    for (&[from, to], depth) in ends.array_windows().zip([900, 1, 77, 13, 2000, 5, 31]) {
        brushes.extend([
            brush([from, -64, 7 - depth], [to, 64, 7], 0),
            brush([from, 21, 7], [to, 21 + depth, 99], 0),
        ]);
    }
    for hitbox in
        [Hitbox::cuboid(0.5, 1.5, 0.5), Hitbox::capsule(0.25, 1.0), Cylinder::new(0.25, 1.5).into()]
    {
        let mut game = game(convex);
        load(&mut game, "level.map", entity("worldspawn", "", &brushes));
        let start = Transform::from_translation(vec3(0.0, 7.0 * UNIT + 0.75, 100.0 * UNIT));
        let walker =
            game.world().spawn((hitbox, Solid::Dynamic, MaxSlope::degrees(45.0), start)).id();
        game.app.update();
        for step in 1..=100 {
            game.world().get_mut::<Transform>(walker).unwrap().translation +=
                vec3(-0.01, -0.02, -3.0 * UNIT);
            game.app.update();
            let at = game.world().get::<Transform>(walker).unwrap().translation;
            assert!(
                (at.z / UNIT - (100 - 3 * step) as f32).abs() < 0.01,
                "step {step}: {}",
                at / UNIT
            );
            assert!(game.world().get::<Ground>(walker).unwrap().is_grounded(), "step {step}");
        }
    }
}

#[test]
fn a_brush_entity_carries_or_only_reports_as_its_class_says() {
    let lift = entity("func_lift", "", &[brush([-32, -32, -8], [32, 32, 0], 0)]);
    let zone = entity("trigger_zone", "", &[brush([-32, -32, 100], [32, 32, 164], 0)]);
    for hooks in [convex, || SceneHooks::new().trimesh_collider()] {
        let mut game = game(hooks);
        load(
            &mut game,
            "level.map",
            [entity("worldspawn", "", &[]), lift.clone(), zone.clone()].concat(),
        );
        let rider = game
            .world()
            .spawn((
                Hitbox::cuboid(0.5, 1.0, 0.5),
                Solid::Dynamic,
                Transform::from_xyz(0.0, 0.5, 0.0),
            ))
            .id();
        let lift = game
            .world()
            .query_filtered::<Entity, With<FuncLift>>()
            .single(game.app.world())
            .unwrap();
        let mut blocks = Vec::new();
        for _ in 0..30 {
            game.app.update();
            game.world().get_mut::<Transform>(lift).unwrap().translation += vec3(0.01, 0.1, 0.0);
            let mut events = game.world().resource_mut::<Messages<CollisionEvent>>();
            blocks.extend(
                events.drain().filter(|it| it.started() && it.entity == rider).map(|it| it.blocks),
            );
        }
        let at = game.world().get::<Transform>(rider).unwrap().translation;
        assert!(at.abs_diff_eq(vec3(0.29, 3.4, 0.0), 1e-4), "{at}");
        assert_eq!(blocks, [true, false]);
    }
}

#[test]
fn a_level_that_gives_no_hitboxes_says_why() {
    let file = entity("worldspawn", "", &[brush([0, 0, 0], [8, 8, 8], 0)]);
    let latin_1 = [b"// caf\xe9\n", file.as_bytes()].concat();
    for (hooks, name, file, remedy) in [
        (SceneHooks::new as fn() -> _, "level.map", file.as_bytes(), "convex_collider()"),
        (
            convex,
            "level.map",
            format!("\u{feff}{file}").as_bytes(),
            "level.map did not load, and gives no hitboxes. It starts with a byte order mark.",
        ),
        (convex, "level.map", &latin_1, "not UTF-8"),
        (convex, "LEVEL.MAP", file.as_bytes(), "`.map` in small letters"),
    ] {
        let mut game = game(hooks);
        let warning = one_warning(|| load(&mut game, name, file));
        assert!(warning.contains(remedy), "{warning}");
    }
}
