//! The game itself: crates, a lift, and shots that knock things away. Speeds are in pixels a step.

use bevy::prelude::*;
use bevy_ggrs::{RollbackFrameCount, prelude::*};
use bevy_hitbox::prelude::*;

use crate::Config;

pub(crate) fn plugin(app: &mut App) {
    app.rollback_component_with_copy::<Player>()
        .rollback_component_with_copy::<Velocity>()
        .add_systems(Startup, setup)
        .add_systems(
            GgrsSchedule,
            (steer, fall, fly, lift).chain().before(CollisionSystems::ReadTransforms),
        )
        // An observer runs within the step, so what it does is rolled back with it.
        .add_observer(knock);
}

#[derive(Component, Clone, Copy)]
struct Player {
    handle: usize,
    facing: f32,
    /// Steps until the next shot.
    reloading: u8,
}

#[derive(Component, Clone, Copy, Default)]
#[require(Rollback, Swept)]
struct Velocity(Vec2);

#[derive(Component)]
struct Shot;

fn block(x: f32, y: f32, size: Vec2, color: Color) -> impl Bundle {
    (
        Hitbox::rectangle(size.x, size.y),
        Sprite::from_color(color, size),
        Transform::from_xyz(x, y, 0.0),
    )
}

fn setup(mut commands: Commands) {
    commands.spawn(Camera2d);
    commands.spawn((Text2d::default(), Transform::from_xyz(0.0, 320.0, 0.0)));
    let stone = Color::srgb(0.25, 0.27, 0.35);
    for sign in [-1.0, 1.0] {
        commands.spawn((block(0.0, 280.0 * sign, vec2(1200.0, 40.0), stone), Solid::Static));
        commands.spawn((block(580.0 * sign, 0.0, vec2(40.0, 520.0), stone), Solid::Static));
        commands.spawn((
            block(330.0 * sign, -130.0, vec2(200.0, 10.0), stone),
            Solid::Static,
            OneWay::default(),
        ));
        for y in [-240.0, -200.0] {
            let wood = Color::srgb(0.55, 0.35, 0.2);
            commands.spawn((
                block(180.0 * sign, y, Vec2::splat(40.0), wood),
                Solid::Dynamic,
                Velocity::default(),
            ));
        }
        let player = Player { handle: usize::from(sign > 0.0), facing: -sign, reloading: 0 };
        let body = block(
            450.0 * sign,
            -200.0,
            vec2(30.0, 44.0),
            Color::hsl(120.0 + 90.0 * sign, 0.8, 0.6),
        );
        commands.spawn((player, body, Solid::Dynamic, Velocity::default()));
    }
    let lift = block(0.0, 0.0, vec2(160.0, 12.0), Color::srgb(0.3, 0.7, 0.5));
    commands.spawn((lift, Solid::Kinematic, MovingPlatform, OneWay::default(), Rollback));
}

fn steer(
    mut players: Query<(&mut Player, &mut Velocity, &Transform, &Touching)>,
    inputs: Res<PlayerInputs<Config>>,
    mut commands: Commands,
) {
    for (mut player, mut velocity, transform, touching) in
        players.iter_mut().sort_by_key::<&Player, _>(|player| player.handle)
    {
        let [left, right, jump, shoot] = inputs[player.handle].0;
        if left != right {
            player.facing = if left { -1.0 } else { 1.0 };
            velocity.0.x += player.facing * 0.6;
        }
        if jump && touching.below() {
            velocity.0.y = 14.0;
        }
        player.reloading = player.reloading.saturating_sub(1);
        if shoot && player.reloading == 0 {
            player.reloading = 20;
            let Vec3 { x, y, .. } = transform.translation;
            let shot = block(x + 24.0 * player.facing, y, Vec2::splat(8.0), Color::WHITE);
            commands.spawn((Shot, shot, Velocity(Vec2::X * 30.0 * player.facing)));
        }
    }
}

fn fall(mut bodies: Query<(&mut Velocity, &Touching)>) {
    for (mut velocity, touching) in &mut bodies {
        let Vec2 { x, y } = velocity.0;
        let is_stopped = if y > 0.0 { touching.above() } else { touching.below() };
        velocity.0 = vec2(x * 0.9, if is_stopped { 0.0 } else { y } - 0.6);
    }
}

fn fly(mut movers: Query<(&mut Transform, &Velocity)>) {
    for (mut transform, velocity) in &mut movers {
        transform.translation += velocity.0.extend(0.0);
    }
}

/// Whole numbers, because `sin` differs between machines.
fn lift(mut lift: Single<&mut Transform, With<MovingPlatform>>, frame: Res<RollbackFrameCount>) {
    lift.translation.y = (100 - 2 * (frame.0 % 340 - 170).abs()) as f32;
}

fn knock(
    hit: On<CollisionEvent>,
    shots: Query<&Velocity, With<Shot>>,
    mut bodies: Query<&mut Velocity, Without<Shot>>,
    mut commands: Commands,
) {
    if let (true, Ok(shot)) = (hit.started(), shots.get(hit.entity)) {
        // This only disables the shot until no rollback can bring it back.
        commands.entity(hit.entity).despawn_rollback();
        if let Ok(mut velocity) = bodies.get_mut(hit.other) {
            velocity.0 += vec2(shot.0.x / 3.0, 6.0);
        }
    }
}
