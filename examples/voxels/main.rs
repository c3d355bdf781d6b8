//! An endless world of voxels, to dig and to build in. Slabs are climbed without a jump.

#[path = "../common/mod.rs"]
mod common;
mod terrain;

use bevy::{core_pipeline::tonemapping::Tonemapping, prelude::*};
use bevy_hitbox::prelude::*;
use bevy_hitbox_egui::{CollisionPanel, CollisionPanelPlugin};
use bevy_hitbox_motion::prelude::*;

use terrain::Terrain;

const PLAYER: Vec3 = vec3(0.6, 1.6, 0.6);
const HOME: Vec3 = vec3(8.5, 9.0, 8.5);

fn main() -> AppExit {
    App::new()
        .add_plugins(common::window(
            "Voxels",
            "WASD: walk   Space: jump   J: dig   K: build   L: lay a slab   Tab: panel",
        ))
        .add_plugins((
            CollisionPlugin::default(),
            MotionPlugin::default(),
            CollisionPanelPlugin::default(),
            terrain::plugin,
        ))
        .add_systems(Startup, setup)
        .add_systems(Update, (walk, work, follow, switch_panel).chain())
        .run()
}

#[derive(Component)]
#[require(Hitbox::cuboid(PLAYER.x, PLAYER.y, PLAYER.z), StepUp(0.5), FloorSnap(0.5))]
#[require(Character = Character::default().with_jump_height(1.4))]
struct Player;

fn setup(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
    mut panel: ResMut<CollisionPanel>,
) {
    commands.spawn((
        Name::new("Player"),
        Player,
        Mesh3d(meshes.add(Cuboid::from_size(PLAYER))),
        MeshMaterial3d(materials.add(Color::srgb(0.9, 0.3, 0.25))),
        Transform::from_translation(HOME),
    ));
    commands.spawn((Camera3d::default(), Tonemapping::None));
    commands.spawn((
        DirectionalLight { illuminance: 3500.0, ..default() },
        Transform::from_xyz(2.0, 5.0, 1.2).looking_at(Vec3::ZERO, Vec3::Y),
    ));
    panel.is_open = false;
}

fn walk(
    player: Single<(Entity, &mut Intent, &mut Transform, &mut Velocity)>,
    input: Res<ButtonInput<KeyCode>>,
    mut commands: Commands,
) {
    use KeyCode::*;

    let (entity, mut intent, mut transform, mut velocity) = player.into_inner();
    let [left, right, forward, back] =
        [KeyA, KeyD, KeyW, KeyS].map(|key| f32::from(input.pressed(key)));
    (intent.heading, intent.jump) = (vec3(right - left, 0.0, back - forward), input.pressed(Space));

    if transform.translation.y < -20.0 {
        (transform.translation, velocity.0) = (HOME, Vec3::ZERO);
        commands.entity(entity).insert(Teleport);
    }
}

/// Digs the cell that the player looks at, or builds on it.
fn work(
    player: Single<(Entity, &Transform, &CharacterState)>,
    hitboxes: HitboxQuery,
    terrain: Res<Terrain>,
    input: Res<ButtonInput<KeyCode>>,
    mut grids: Query<&mut TileGrid>,
    mut gizmos: Gizmos,
) -> Result {
    let (entity, transform, player) = *player;
    let (eye, gaze) = (transform.translation + Vec3::Y * 0.6, player.facing().with_y(-0.8));
    let Some(hit) = hitboxes.ray(eye, gaze, 4.0, &HitboxFilter::blocking(entity)) else {
        return Ok(());
    };
    let (Some(cell), Some(normal)) = (hit.part.cell(), hit.normal) else { return Ok(()) };
    let middle = (hit.point - normal * 0.01).floor() + 0.5;
    gizmos.cube(Transform::from_translation(middle).with_scale(Vec3::splat(1.02)), Color::WHITE);

    if input.just_pressed(KeyCode::KeyJ) {
        grids.get_mut(hit.entity)?.set(cell, None)?;
    }
    for (key, tile) in [(KeyCode::KeyK, terrain.brick), (KeyCode::KeyL, terrain.slab)] {
        // The next cell can be in another chunk, or have the player in it.
        if input.just_pressed(key)
            && hitboxes.fits(middle + normal, Vec3::ONE, &HitboxFilter::solids())
            && let Some((chunk, cell)) = terrain.locate(middle + normal)
            && let Err(error) = grids.get_mut(chunk)?.set(cell, tile)
        {
            info!("Nothing is built there: {error}.");
        }
    }
    Ok(())
}

fn follow(
    player: Single<&GlobalTransform, With<Player>>,
    mut camera: Single<&mut Transform, With<Camera>>,
) {
    let target = player.translation();
    **camera =
        Transform::from_translation(target + vec3(2.0, 10.0, 9.0)).looking_at(target, Vec3::Y);
}

fn switch_panel(input: Res<ButtonInput<KeyCode>>, mut panel: ResMut<CollisionPanel>) {
    panel.is_open ^= input.just_pressed(KeyCode::Tab);
}
