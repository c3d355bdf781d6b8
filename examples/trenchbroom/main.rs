//! A level from TrenchBroom, with a door, a lift, and a monster that finds its way by a navigation mesh.

#[path = "../common/mod.rs"]
mod common;
mod level;
mod monster;

use bevy::{core_pipeline::tonemapping::Tonemapping, prelude::*};
use bevy_hitbox::prelude::*;
use bevy_hitbox_motion::prelude::*;
use bevy_trenchbroom::physics::SceneCollidersReady;

use level::{PlayerStart, TriggerGoal};
use monster::Monster;

const HELP: &str =
    "WASD: walk   Space: jump   Take the lift to the gold, and keep away from the monster";
const BODY: Capsule3d = Capsule3d { radius: 0.4, half_length: 0.5 };

#[derive(Component)]
struct Player;

fn main() -> AppExit {
    App::new()
        .add_plugins(common::window("TrenchBroom", HELP))
        .add_plugins((
            CollisionPlugin::default(),
            MotionPlugin::default(),
            level::plugin,
            monster::plugin,
        ))
        .add_systems(Startup, setup)
        .add_systems(Update, walk)
        .add_observer(spawn_player)
        .run()
}

fn setup(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn(WorldAssetRoot(assets.load("keep.map#Scene")));
    commands.spawn((
        (Camera3d::default(), Tonemapping::None),
        Transform::from_xyz(0.0, 21.0, 14.0).looking_at(Vec3::NEG_Z * 0.5, Vec3::Y),
    ));
    commands.spawn((
        DirectionalLight { illuminance: 3000.0, ..default() },
        Transform::from_xyz(2.0, 5.0, 3.0).looking_at(Vec3::ZERO, Vec3::Y),
    ));
}

/// The level is solid by now, so nobody falls through it.
fn spawn_player(
    _: On<SceneCollidersReady>,
    start: Single<&Transform, With<PlayerStart>>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
    mut commands: Commands,
) {
    let look = (Mesh3d(meshes.add(BODY)), MeshMaterial3d(materials.add(Color::WHITE)));
    let character = Character::default().with_speed(6.0).with_jump_height(1.0);
    commands.spawn((Player, character, Hitbox::from(BODY), **start, look)).observe(meet);
}

fn walk(mut intent: Single<&mut Intent, With<Player>>, input: Res<ButtonInput<KeyCode>>) {
    use KeyCode::*;

    let axis = |less, more| f32::from(input.pressed(more)) - f32::from(input.pressed(less));
    intent.heading = vec3(axis(KeyA, KeyD), 0.0, axis(KeyW, KeyS));
    intent.jump = input.pressed(Space);
}

fn meet(
    hit: On<CollisionEvent>,
    goals: Query<(), With<TriggerGoal>>,
    monsters: Query<(), With<Monster>>,
    mut state: Single<&mut CharacterState, With<Player>>,
    mut help: Single<&mut Text>,
    mut commands: Commands,
) {
    if hit.started() && goals.contains(hit.other) {
        help.0 = "You made it!".into();
        commands.entity(hit.other).despawn();
    } else if hit.started() && monsters.contains(hit.other) {
        state.knock_back(hit.normal * 7.0 + Vec3::Y * 3.0, 0.3);
    }
}
