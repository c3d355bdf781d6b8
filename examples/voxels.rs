//! Walking over hills of cuboids in 3D. Half-height steps are climbed without a jump.

mod common;

use bevy::{core_pipeline::tonemapping::Tonemapping, prelude::*};
use bevy_hitbox::prelude::*;
use bevy_hitbox_egui::{CollisionPanel, CollisionPanelPlugin};

const PLAYER: Vec3 = Vec3::new(0.6, 1.6, 0.6);
const REACH: i32 = 9;
const GEMS: [(i32, i32); 6] = [(0, -3), (4, -5), (-6, -6), (7, 3), (-7, 5), (2, 8)];

fn main() -> AppExit {
    App::new()
        .add_plugins(common::window(
            "Voxels",
            "WASD: walk   Space: jump   Tab: panel   Fetch the six gems",
        ))
        .add_plugins((
            CollisionPlugin::default().with_exact_solids(),
            CollisionPanelPlugin::default(),
        ))
        .add_systems(Startup, setup)
        .add_systems(Update, (walk, follow, switch_panel).chain())
        .run()
}

#[derive(Component, Default)]
struct Player {
    rise: f32,
}

/// The height of the ground, in half blocks. A few columns are pillars that take a jump.
fn height(x: i32, z: i32) -> i32 {
    let hills = 2.6 + 1.6 * (x as f32 * 0.42).sin() - 1.4 * (z as f32 * 0.5).sin();
    hills.round().max(0.0) as i32 + if (x * 7 + z * 13) % 31 == 5 { 2 } else { 0 }
}

fn setup(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
    mut panel: ResMut<CollisionPanel>,
) {
    let cube = meshes.add(Cuboid::default());
    let mut paint = |color: Color| {
        materials.add(StandardMaterial {
            base_color: color,
            perceptual_roughness: 1.0,
            ..default()
        })
    };
    // One cube serves for all: scale applies to a hitbox as it does to a mesh.
    let block = |at: Vec3, size: Vec3, material| {
        (
            Hitbox::cuboid(1.0, 1.0, 1.0),
            Mesh3d(cube.clone()),
            MeshMaterial3d(material),
            Transform::from_translation(at).with_scale(size),
        )
    };

    let grass: Vec<_> = (0..10)
        .map(|level| paint(Color::hsl(150.0 - level as f32 * 13.0, 0.4, 0.3 + level as f32 * 0.04)))
        .collect();
    for (x, z) in (-REACH..=REACH).flat_map(|x| (-REACH..=REACH).map(move |z| (x, z))) {
        let (level, top) = (height(x, z) as usize, height(x, z) as f32 / 2.0);
        let column = block(
            vec3(x as f32, top / 2.0 - 0.5, z as f32),
            vec3(1.0, top + 1.0, 1.0),
            grass[level].clone(),
        );
        commands.spawn((column, Solid::Static));
    }
    let gold = paint(Color::srgb(1.0, 0.75, 0.1));
    for (x, z) in GEMS {
        let at = vec3(x as f32, height(x, z) as f32 / 2.0 + 0.9, z as f32);
        commands
            .spawn((Name::new("Gem"), block(at, Vec3::splat(0.4), gold.clone())))
            .observe(collect);
    }
    let body = block(Vec3::Y * 5.0, PLAYER, paint(Color::srgb(0.9, 0.3, 0.25)));
    commands.spawn((Name::new("Player"), Player::default(), body, Solid::Dynamic, StepUp(0.5)));

    commands.spawn((Camera3d::default(), Tonemapping::None));
    commands.spawn((
        DirectionalLight { illuminance: 3500.0, ..default() },
        Transform::from_xyz(2.0, 5.0, 1.2).looking_at(Vec3::ZERO, Vec3::Y),
    ));
    panel.is_open = false;
}

fn collect(hit: On<CollisionEvent>, players: Query<(), With<Player>>, mut commands: Commands) {
    if hit.started() && players.contains(hit.other) {
        commands.entity(hit.entity).despawn();
    }
}

fn walk(
    player: Single<(Entity, &mut Transform, &mut Player, &Touching)>,
    input: Res<ButtonInput<KeyCode>>,
    time: Res<Time>,
    mut commands: Commands,
) {
    use KeyCode::*;

    let (entity, mut transform, mut player, touching) = player.into_inner();
    if touching.below() {
        player.rise = if input.pressed(Space) { 8.5 } else { 0.0 };
    }
    let [left, right, forward, back] =
        [KeyA, KeyD, KeyW, KeyS].map(|key| f32::from(input.pressed(key)));
    let walk = vec3(right - left, 0.0, back - forward).normalize_or_zero() * 5.0;
    let fall = 25.0 * time.delta_secs();
    transform.translation += walk.with_y(player.rise - fall / 2.0) * time.delta_secs();
    player.rise -= fall;

    if transform.translation.y < -20.0 {
        (transform.translation, player.rise) = (Vec3::Y * 8.0, 0.0);
        commands.entity(entity).insert(Teleport);
    }
}

fn follow(
    player: Single<&GlobalTransform, With<Player>>,
    mut camera: Single<&mut Transform, With<Camera>>,
) {
    let target = player.translation().with_y(2.0);
    **camera =
        Transform::from_translation(target + vec3(2.0, 8.0, 11.0)).looking_at(target, Vec3::Y);
}

fn switch_panel(input: Res<ButtonInput<KeyCode>>, mut panel: ResMut<CollisionPanel>) {
    panel.is_open ^= input.just_pressed(KeyCode::Tab);
}
