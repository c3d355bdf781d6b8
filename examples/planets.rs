//! Two small worlds and a ship of voxels. The nearest of them says which way is up.

mod common;

use std::f32::consts::FRAC_PI_2;

use bevy::{core_pipeline::tonemapping::Tonemapping, prelude::*};
use bevy_hitbox::prelude::*;
use bevy_hitbox_egui::{CollisionPanel, CollisionPanelPlugin};
use bevy_hitbox_motion::prelude::*;

const BODY: Capsule3d = Capsule3d { radius: 0.3, half_length: 0.3 };
const VOXEL: f32 = 0.5;
const SHIP: UVec3 = uvec3(12, 4, 22);

fn main() -> AppExit {
    App::new()
        .add_plugins(common::window(
            "Planets",
            "W, S: walk   A, D: turn   Space: jump, to whatever is overhead   Tab: panel",
        ))
        .add_plugins((
            CollisionPlugin::default(),
            MotionPlugin::default(),
            CollisionPanelPlugin::default(),
        ))
        .add_systems(Startup, (setup, build_planets, build_ship))
        .add_systems(
            Update,
            ((roll, find_up, walk, turn_camera).chain(), show_ground, switch_panel),
        )
        .run()
}

#[derive(Component)]
#[require(Hitbox = Hitbox::from(BODY).rotating(), Up, FloorSnap(0.6), StepUp(0.55))]
#[require(Character = Character::default().with_speed(4.0).with_jump_height(2.9))]
struct Player;

/// Something that pulls the player.
#[derive(Component, Clone, Copy)]
enum Pull {
    /// To its centre.
    Planet { radius: f32 },
    /// To the deck, from above it.
    Ship,
}

impl Pull {
    /// How high a point is above it, and which way is up there.
    fn at(self, pose: &Transform, point: Vec3) -> Option<(f32, Dir3)> {
        let offset = point - pose.translation;
        match self {
            Self::Planet { radius } => Some((offset.length() - radius, Dir3::new(offset).ok()?)),
            Self::Ship => {
                let (local, half) =
                    (pose.rotation.inverse() * offset, SHIP.as_vec3() * VOXEL / 2.0);
                let is_over_deck = local.y > 0.0 && local.xz().abs().cmplt(half.xz()).all();
                is_over_deck.then(|| (local.y - VOXEL, pose.up()))
            }
        }
    }
}

#[derive(Component)]
struct Status;

fn setup(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
    mut panel: ResMut<CollisionPanel>,
) {
    let looks =
        (Mesh3d(meshes.add(BODY)), MeshMaterial3d(materials.add(Color::srgb(0.95, 0.9, 0.85))));
    let player = commands
        .spawn((Name::new("Player"), Player, looks, Transform::from_xyz(0.0, 7.0, 0.0)))
        .id();
    commands
        .spawn((Camera3d::default(), Tonemapping::None, CameraBoom::new(player, 8.0)))
        .with_child(DirectionalLight { illuminance: 3000.0, ..default() });
    commands.spawn((Status, Text::default(), Node { left: px(12), top: px(6), ..default() }));
    panel.is_open = false;
}

fn build_planets(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let slab = Cuboid::new(1.4, 0.8, 1.4);
    let stone =
        (Mesh3d(meshes.add(slab)), MeshMaterial3d(materials.add(Color::srgb(0.6, 0.5, 0.4))));
    for (name, center, radius, color) in [
        ("the planet", Vec3::ZERO, 6.0, Color::srgb(0.3, 0.6, 0.35)),
        ("the moon", vec3(0.0, 0.0, -14.0), 4.0, Color::srgb(0.55, 0.6, 0.75)),
    ] {
        let ball = Sphere::new(radius);
        commands.spawn((
            (Name::new(name), Pull::Planet { radius }, Transform::from_translation(center)),
            (Hitbox::from(ball), Solid::Static),
            (Mesh3d(meshes.add(ball.mesh().uv(64, 32))), MeshMaterial3d(materials.add(color))),
        ));
        // Slabs to step onto, strewn in a spiral.
        for index in (0..14).map(|index| index as f32) {
            let tilt = ((index + 0.5) / 7.0 - 1.0).acos();
            let turn = Quat::from_rotation_y(2.4 * index) * Quat::from_rotation_x(tilt);
            commands.spawn((
                (Name::new("a slab"), Hitbox::from(slab).rotating(), Solid::Static, stone.clone()),
                Transform::from_translation(center + turn * Vec3::Y * radius).with_rotation(turn),
            ));
        }
    }
}

fn build_ship(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) -> Result {
    let (size, last) = (SHIP.as_vec3() * VOXEL, SHIP - 1);
    let mut grid = TileGrid::new_3d(SHIP, Vec3::splat(VOXEL))?.with_offset(-size.with_y(0.0) / 2.0);
    let cube = Mesh3d(meshes.add(Cuboid::from_length(VOXEL)));
    let woods =
        [Color::srgb(0.7, 0.45, 0.25), Color::srgb(0.6, 0.37, 0.2)].map(|it| materials.add(it));
    let mut ship = commands.spawn((
        (Name::new("the ship"), Pull::Ship, Solid::Kinematic, MovingPlatform),
        (Transform::from_xyz(0.0, 0.0, -22.5), Visibility::default()),
    ));
    for (x, z) in (0..SHIP.x).flat_map(|x| (0..SHIP.z).map(move |z| (x, z))) {
        let is_rail = x == 0 || x == last.x || z == 0 || z == last.z;
        let is_raised = z < 5;
        for y in 0..1 + u32::from(is_raised) + 2 * u32::from(is_rail) {
            let cell = uvec3(x, y, z);
            grid.set(cell, Tile::SOLID)?;
            let wood = MeshMaterial3d(woods[cell.element_sum() as usize % 2].clone());
            ship.with_child((
                cube.clone(),
                wood,
                Transform::from_translation(grid.cell_center(cell)),
            ));
        }
    }
    ship.insert(grid);
    Ok(())
}

/// The ship's deck faces the moon.
fn roll(mut ship: Single<&mut Transform, With<TileGrid>>, time: Res<Time>) {
    let angle = 0.35 * time.elapsed_secs().sin();
    ship.rotation = Quat::from_rotation_x(FRAC_PI_2) * Quat::from_rotation_z(angle);
}

/// `Up` changes at once, and the body swings round after it.
fn find_up(
    player: Single<(&mut Up, &mut Transform), With<Player>>,
    pulls: Query<(&Pull, &Transform), Without<Player>>,
    time: Res<Time>,
) {
    let (mut up, mut transform) = player.into_inner();
    let felt = pulls.iter().filter_map(|(pull, pose)| pull.at(pose, transform.translation));
    up.0 = felt.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(up.0, |(_, direction)| direction);

    let rotation = transform.rotation;
    let upright = Quat::from_rotation_arc(rotation * Vec3::Y, *up.0) * rotation;
    transform.rotation = rotation.rotate_towards(upright, 8.0 * time.delta_secs()).normalize();
}

fn walk(
    player: Single<(&mut Intent, &mut Transform, &Up)>,
    input: Res<ButtonInput<KeyCode>>,
    time: Res<Time>,
) {
    use KeyCode::*;

    let (mut intent, mut transform, up) = player.into_inner();
    let axis = |less, more| f32::from(input.pressed(more)) - f32::from(input.pressed(less));
    transform.rotate_axis(up.0, 2.5 * axis(KeyD, KeyA) * time.delta_secs());
    (intent.heading, intent.jump) = (transform.forward() * axis(KeyS, KeyW), input.pressed(Space));
}

fn turn_camera(
    player: Single<&Transform, With<Player>>,
    mut camera: Single<&mut Transform, (With<CameraBoom>, Without<Player>)>,
    time: Res<Time>,
) {
    camera.rotation.smooth_nudge(
        &(player.rotation * Quat::from_rotation_x(-0.35)),
        5.0,
        time.delta_secs(),
    );
}

fn show_ground(
    ground: Single<&Ground, With<Player>>,
    names: Query<&Name>,
    mut status: Single<&mut Text, With<Status>>,
) {
    let name = ground.entity().and_then(|entity| names.get(entity).ok());
    status.0 = name.map_or("In the air".into(), |name| format!("On {name}"));
}

fn switch_panel(input: Res<ButtonInput<KeyCode>>, mut panel: ResMut<CollisionPanel>) {
    panel.is_open ^= input.just_pressed(KeyCode::Tab);
}
