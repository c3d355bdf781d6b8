//! A third-person obstacle course. The level is a glTF file, made solid by one component.

mod common;

use bevy::{core_pipeline::tonemapping::Tonemapping, prelude::*};
use bevy_hitbox::prelude::*;
use bevy_hitbox_egui::{CollisionPanel, CollisionPanelPlugin};

const BODY: Capsule3d = Capsule3d { radius: 0.4, half_length: 0.5 };
const START: Vec3 = Vec3::new(0.0, 1.5, 2.0);
const SPEED: f32 = 5.0;
const JUMP: f32 = 7.5;
const GRAVITY: f32 = 25.0;

fn main() -> AppExit {
    App::new()
        .add_plugins(common::window(
            "Course",
            "WASD: walk   Space: jump   Q, E: look round   Tab: panel   Reach the gold",
        ))
        .add_plugins((CollisionPlugin::default(), CollisionPanelPlugin::default()))
        .add_systems(Startup, setup)
        .add_systems(Update, (run_platforms, walk, switch_panel))
        .add_systems(
            PostUpdate,
            follow.after(CollisionSystems::Report).before(TransformSystems::Propagate),
        )
        .run()
}

#[derive(Component, Default)]
struct Player {
    rise: f32,
    /// The way that the camera looks, about y.
    heading: f32,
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

    commands
        .spawn((
            (Name::new("Player"), Player::default(), Transform::from_translation(START)),
            (
                Hitbox::from(BODY),
                Solid::Dynamic,
                MaxSlope::degrees(45.0),
                FloorSnap(0.4),
                StepUp(0.3),
            ),
            (Mesh3d(meshes.add(BODY)), MeshMaterial3d(materials.add(Color::srgb(0.95, 0.9, 0.85)))),
        ))
        .observe(win);

    commands.spawn((Camera3d::default(), Tonemapping::None));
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
    player: Single<(Entity, &mut Transform, &mut Player, &Ground, &Touching)>,
    input: Res<ButtonInput<KeyCode>>,
    time: Res<Time>,
    mut commands: Commands,
) {
    use KeyCode::*;

    let (entity, mut transform, mut player, ground, touching) = player.into_inner();
    let axis = |less, more| f32::from(input.pressed(more)) - f32::from(input.pressed(less));
    player.heading += 2.0 * axis(KeyE, KeyQ) * time.delta_secs();
    if ground.is_grounded() {
        player.rise = if input.pressed(Space) { JUMP } else { 0.0 };
    } else if touching.above() {
        player.rise = player.rise.min(0.0);
    }
    let way = vec3(axis(KeyA, KeyD), 0.0, axis(KeyW, KeyS)).normalize_or_zero();
    let (run, fall) =
        (Quat::from_rotation_y(player.heading) * way * SPEED, GRAVITY * time.delta_secs());
    transform.translation += run.with_y(player.rise - fall / 2.0) * time.delta_secs();
    player.rise -= fall;

    // That is also where it gets to while the level is loading.
    if transform.translation.y < -10.0 {
        (transform.translation, player.rise) = (START, 0.0);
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

/// A ball is cast back from the player, so that no wall comes between it and the camera.
fn follow(
    player: Single<(Entity, &Transform, &Player)>,
    mut camera: Single<&mut Transform, (With<Camera>, Without<Player>)>,
    hitboxes: HitboxQuery,
) {
    let (entity, transform, player) = *player;
    let eye = transform.translation + Vec3::Y * BODY.half_length;
    let back = Quat::from_rotation_y(player.heading) * vec3(0.0, 0.45, 1.0).normalize();
    let (lens, walls) = (Hitbox::sphere(0.3), HitboxFilter::blocking(entity));
    let wall = hitboxes.cast_hitbox(&lens, Transform::from_translation(eye), back, 9.0, &walls);
    let distance = wall.map_or(9.0, |hit| hit.distance);
    **camera = Transform::from_translation(eye + back * distance).looking_to(-back, Vec3::Y);
}

fn switch_panel(input: Res<ButtonInput<KeyCode>>, mut panel: ResMut<CollisionPanel>) {
    panel.is_open ^= input.just_pressed(KeyCode::Tab);
}
