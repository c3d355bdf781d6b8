//! A small platformer: a character with every ability, coins, enemies to stomp, platforms, crates to push, and a crusher.
//! It runs in a fixed schedule, and `bevy_transform_interpolation` smooths it.

#[path = "../common/mod.rs"]
mod common;
mod level;
mod player;

use bevy::{camera::ScalingMode, prelude::*};
use bevy_hitbox::prelude::*;
use bevy_hitbox_egui::{CollisionPanel, CollisionPanelPlugin};
use bevy_hitbox_motion::prelude::*;
use bevy_transform_interpolation::prelude::*;

fn main() -> AppExit {
    App::new()
        .add_plugins(common::window(
            "Platformer",
            "A, D: run   W, S: climb, swim, drop   Space: jump (twice, off walls)   J: dash   K: crouch   Tab: panel",
        ))
        .add_plugins((
            CollisionPlugin::new(FixedPostUpdate),
            MotionPlugin::new(FixedPostUpdate),
            CollisionPanelPlugin::default(),
            TransformInterpolationPlugin::default(),
        ))
        .register_required_components::<Velocity, TranslationInterpolation>()
        .add_plugins(player::plugin)
        .add_systems(Startup, (setup, level::spawn))
        .add_systems(FixedUpdate, (player::steer, swing))
        .add_systems(Update, (show_score, switch_panel))
        .run()
}

#[derive(Component)]
#[require(Patrol::new(Vec3::NEG_X * 0.5))]
struct Enemy;

#[derive(Component)]
struct Coin;

/// Goes from `home` to `home + reach` and back.
#[derive(Component)]
#[require(Solid::Kinematic, TranslationInterpolation)]
struct Swing {
    home: Vec3,
    reach: Vec3,
    seconds: f32,
}

fn setup(mut commands: Commands, mut panel: ResMut<CollisionPanel>) {
    let scaling_mode = ScalingMode::AutoMin { min_width: 640.0, min_height: 380.0 };
    let projection = Projection::from(OrthographicProjection {
        scaling_mode,
        ..OrthographicProjection::default_2d()
    });
    commands.spawn((Camera2d, projection, Transform::from_xyz(312.0, -162.0, 0.0)));
    commands.spawn((Score, Text::default(), Node { left: px(12), top: px(6), ..default() }));
    panel.is_open = false;
}

fn swing(mut swingers: Query<(&mut Transform, &Swing)>, time: Res<Time>) {
    for (mut transform, swing) in &mut swingers {
        let phase = time.elapsed_secs() / swing.seconds * std::f32::consts::TAU;
        transform.translation = swing.home + swing.reach * (1.0 - phase.cos()) / 2.0;
    }
}

#[derive(Component)]
struct Score;

fn show_score(
    coins: Query<(), With<Coin>>,
    player: Single<&CharacterState, Without<Enemy>>,
    mut text: Single<&mut Text, With<Score>>,
) {
    text.0 = match coins.count() {
        0 => "You have them all!".into(),
        left => format!("Coins left: {left}   {:?}", player.activity()),
    };
}

fn switch_panel(input: Res<ButtonInput<KeyCode>>, mut panel: ResMut<CollisionPanel>) {
    panel.is_open ^= input.just_pressed(KeyCode::Tab);
}
