//! A small platformer: tiles, coins, enemies to stomp, one-way and moving platforms, crates to push,
//! stack and climb, and a crusher. It runs in a fixed schedule, and `bevy_transform_interpolation`
//! smooths it.

#[path = "../common/mod.rs"]
mod common;
mod level;
mod player;

use bevy::{camera::ScalingMode, prelude::*};
use bevy_hitbox::prelude::*;
use bevy_hitbox_egui::{CollisionPanel, CollisionPanelPlugin};
use bevy_transform_interpolation::prelude::*;

/// Pixels a second, each second.
const GRAVITY: f32 = 900.0;

fn main() -> AppExit {
    App::new()
        .add_plugins(common::window(
            "Platformer",
            "A, D: run   Space: jump   S: drop through   Tab: panel",
        ))
        .add_plugins((
            CollisionPlugin::new(FixedPostUpdate),
            CollisionPanelPlugin::default(),
            TransformInterpolationPlugin::default(),
        ))
        .add_plugins(player::plugin)
        .add_systems(Startup, (setup, level::spawn))
        .add_systems(FixedUpdate, (player::steer, patrol, fall_and_move, swing).chain())
        .add_systems(Update, (show_score, switch_panel))
        .run()
}

/// The plugin has no velocity of its own: a game moves things by writing `Transform`.
#[derive(Component, Default)]
#[require(Solid::Dynamic, Swept, TranslationInterpolation)]
struct Velocity(Vec2);

#[derive(Component)]
#[require(Velocity(Vec2::NEG_X * 30.0))]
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
    let scaling_mode = ScalingMode::AutoMin { min_width: 640.0, min_height: 360.0 };
    let projection = Projection::from(OrthographicProjection {
        scaling_mode,
        ..OrthographicProjection::default_2d()
    });
    commands.spawn((Camera2d, projection, Transform::from_xyz(312.0, -156.0, 0.0)));
    commands.spawn((Score, Text::default(), Node { left: px(12), top: px(6), ..default() }));
    panel.is_open = false;
}

fn fall_and_move(mut bodies: Query<(&mut Transform, &mut Velocity, &Touching)>, time: Res<Time>) {
    for (mut transform, mut velocity, touching) in &mut bodies {
        if touching.below() && velocity.0.y < 0.0 || touching.above() && velocity.0.y > 0.0 {
            velocity.0.y = 0.0;
        }
        velocity.0.y -= GRAVITY * time.delta_secs();
        transform.translation += velocity.0.extend(0.0) * time.delta_secs();
    }
}

/// Enemies turn at walls and at the edges of what they stand on.
fn patrol(
    mut enemies: Query<(&Transform, &mut Velocity, &Touching), With<Enemy>>,
    hitboxes: HitboxQuery,
) {
    for (transform, mut velocity, touching) in &mut enemies {
        let is_blocked = if velocity.0.x > 0.0 { touching.right() } else { touching.left() };
        let ahead = transform.translation.xy() + vec2(8_f32.copysign(velocity.0.x), -8.0);
        if is_blocked
            || touching.below() && hitboxes.at_point(ahead, &HitboxFilter::solids()).is_empty()
        {
            velocity.0.x = -velocity.0.x;
        }
    }
}

fn swing(mut swingers: Query<(&mut Transform, &Swing)>, time: Res<Time>) {
    for (mut transform, swing) in &mut swingers {
        let phase = time.elapsed_secs() / swing.seconds * std::f32::consts::TAU;
        transform.translation = swing.home + swing.reach * (1.0 - phase.cos()) / 2.0;
    }
}

#[derive(Component)]
struct Score;

fn show_score(coins: Query<(), With<Coin>>, mut text: Single<&mut Text, With<Score>>) {
    text.0 = match coins.count() {
        0 => "You have them all!".into(),
        left => format!("Coins left: {left}"),
    };
}

fn switch_panel(input: Res<ButtonInput<KeyCode>>, mut panel: ResMut<CollisionPanel>) {
    panel.is_open ^= input.just_pressed(KeyCode::Tab);
}
