//! A third-person obstacle course. The level is a glTF file, made solid by one component.

mod common;

use bevy::{core_pipeline::tonemapping::Tonemapping, prelude::*};
use bevy_hitbox::prelude::*;
use bevy_hitbox_egui::{CollisionPanel, CollisionPanelPlugin};
use bevy_hitbox_motion::prelude::*;

const BODY: Capsule3d = Capsule3d { radius: 0.4, half_length: 0.5 };
const START: Vec3 = Vec3::new(0.0, 1.5, 2.0);

fn main() -> AppExit {
    App::new()
        .add_plugins(common::window(
            "Course",
            "WASD: walk   Space: jump   Q, E: look round   Tab: panel   Reach the gold",
        ))
        .add_plugins((
            CollisionPlugin::default(),
            MotionPlugin::default(),
            CollisionPanelPlugin::default(),
        ))
        .add_systems(Startup, setup)
        .add_systems(Update, (run_platforms, walk, switch_panel))
        .run()
}

fn setup(
    mut commands: Commands,
    assets: Res<AssetServer>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
    mut panel: ResMut<CollisionPanel>,
) {
    let hitboxes = HitboxesFromScene::default()
        .with_named("Ferry", HitboxFromMesh::Cuboid, Solid::Kinematic)
        .with_named("Turntable", HitboxFromMesh::ConvexHull, Solid::Kinematic)
        .with_named("Goal", HitboxFromMesh::ConvexHull, None)
        .without_named("Grass");
    commands.spawn((WorldAssetRoot(assets.load("course.gltf#Scene0")), hitboxes));

    let player = commands
        .spawn((
            (
                Name::new("Player"),
                Character::default(),
                Hitbox::from(BODY),
                Transform::from_translation(START),
            ),
            (Mesh3d(meshes.add(BODY)), MeshMaterial3d(materials.add(Color::srgb(0.95, 0.9, 0.85)))),
        ))
        .observe(win)
        .id();
    commands.spawn((
        (
            Camera3d::default(),
            Tonemapping::None,
            Transform::from_rotation(Quat::from_rotation_x(-0.42)),
        ),
        CameraBoom::new(player, 9.0).with_pivot(Vec3::Y * BODY.half_length),
    ));
    commands.spawn((
        DirectionalLight { illuminance: 3500.0, ..default() },
        Transform::from_xyz(2.0, 5.0, 1.2).looking_at(Vec3::ZERO, Vec3::Y),
    ));
    panel.is_open = false;
}

/// The nodes move as any entity does, and the hitboxes below them carry the player.
fn run_platforms(mut nodes: Query<(&Name, &mut Transform)>, time: Res<Time>) {
    for (name, mut transform) in &mut nodes {
        match name.as_str() {
            "Ferry" => transform.translation.z = -17.5 + 2.9 * (0.7 * time.elapsed_secs()).cos(),
            "Turntable" => transform.rotate_y(0.6 * time.delta_secs()),
            _ => {}
        }
    }
}

fn walk(
    player: Single<(Entity, &mut Intent, &mut Transform, &mut Velocity)>,
    mut camera: Single<&mut Transform, (With<Camera>, Without<Intent>)>,
    input: Res<ButtonInput<KeyCode>>,
    time: Res<Time>,
    mut commands: Commands,
) {
    use KeyCode::*;

    let (entity, mut intent, mut transform, mut velocity) = player.into_inner();
    let axis = |less, more| f32::from(input.pressed(more)) - f32::from(input.pressed(less));
    camera.rotate_y(2.0 * axis(KeyE, KeyQ) * time.delta_secs());
    let (right, ahead) = (camera.right(), Vec3::Y.cross(*camera.right()));
    intent.heading = right * axis(KeyA, KeyD) + ahead * axis(KeyS, KeyW);
    intent.jump = input.pressed(Space);

    // That is also where it gets to while the level is loading.
    if transform.translation.y < -10.0 {
        (transform.translation, velocity.0) = (START, Vec3::ZERO);
        commands.entity(entity).insert(Teleport);
    }
}

/// The goal is the only thing that does not block.
fn win(hit: On<CollisionEvent>, mut help: Single<&mut Text>, mut commands: Commands) {
    if hit.started() && !hit.blocks {
        help.0 = "You made it!".into();
        commands.entity(hit.other).despawn();
    }
}

fn switch_panel(input: Res<ButtonInput<KeyCode>>, mut panel: ResMut<CollisionPanel>) {
    panel.is_open ^= input.just_pressed(KeyCode::Tab);
}
