//! An arena in which nothing misses: shots from a pool that pierce or ricochet, a sword, a laser that turns,
//! and enemies that explode when they are clicked.

#[path = "../common/mod.rs"]
mod common;
mod enemies;
mod shots;
mod swings;

use bevy::prelude::*;
use bevy_hitbox::prelude::*;

const HELP: &str = "WASD: run   Mouse: aim   J: piercing shot   K: ricochet   Space: sword   Click an enemy: blow it up";

const BODY: u32 = 1 << 0;
const WALL: u32 = 1 << 1;
const WEAPON: u32 = 1 << 2;

/// Half the size of the arena.
const ARENA: Vec2 = vec2(600.0, 310.0);

fn main() -> AppExit {
    App::new()
        .add_plugins(common::window("Shooter", HELP))
        .add_plugins((
            CollisionPlugin::new(FixedPostUpdate),
            HitboxPickingPlugin::new(HitboxFilter::all().on_layers(BODY)),
        ))
        .add_plugins((enemies::plugin, shots::plugin, swings::plugin))
        .add_systems(Startup, setup)
        .add_systems(FixedPreUpdate, (run, aim).chain())
        .add_systems(Update, draw_bodies)
        .run()
}

/// The player and the enemies are on one layer. A shot spares its shooter by `Ignores`.
#[derive(Component)]
#[require(Hitbox::circle(14.0), Solid::Dynamic, Swept, CollisionLayers::new(BODY, !0))]
struct Body(Color);

#[derive(Component)]
#[require(Body(Color::WHITE), PushWeight(50.0), HitboxOwner, Visibility)]
struct Player {
    aim: Vec2,
}

fn setup(mut commands: Commands) {
    commands.spawn(Camera2d);
    commands.spawn((Player { aim: Vec2::X }, Transform::from_xyz(-420.0, -120.0, 0.0)));
    let (across, up) = (vec2(2.0 * ARENA.x, 4.0), vec2(4.0, 2.0 * ARENA.y));
    for side in [-1.0, 1.0] {
        commands.spawn(wall(Vec2::Y * ARENA.y * side, across, 0.0));
        commands.spawn(wall(Vec2::X * ARENA.x * side, up, 0.0));
        commands.spawn(wall(vec2(330.0, -130.0) * side, vec2(180.0, 4.0), 0.8));
    }
}

fn wall(at: Vec2, size: Vec2, angle: f32) -> impl Bundle {
    (
        Hitbox::rectangle(size.x, size.y).rotating(),
        Solid::Static,
        CollisionLayers::new(WALL, !0),
        Sprite::from_color(Color::srgb(0.4, 0.44, 0.56), size),
        Transform::from_translation(at.extend(0.0)).with_rotation(Quat::from_rotation_z(angle)),
    )
}

fn run(mut player: Single<&mut Transform, With<Player>>, input: Res<ButtonInput<KeyCode>>) {
    use KeyCode::*;
    let [left, right, down, up] = [KeyA, KeyD, KeyS, KeyW].map(|key| f32::from(input.pressed(key)));
    player.translation += vec3(right - left, up - down, 0.0).normalize_or_zero() * 4.0;
}

fn aim(
    player: Single<(&mut Player, &Transform)>,
    window: Single<&Window>,
    camera: Single<(&Camera, &GlobalTransform)>,
) {
    let ((mut player, transform), (camera, view)) = (player.into_inner(), *camera);
    if let Some(cursor) = window.cursor_position()
        && let Ok(target) = camera.viewport_to_world_2d(view, cursor)
    {
        player.aim = (target - transform.translation.xy()).normalize_or(Vec2::X);
    }
}

fn draw_bodies(bodies: Query<(&Body, &Hitbox, &Transform)>, mut gizmos: Gizmos) {
    for (body, hitbox, transform) in &bodies {
        gizmos.circle_2d(transform.translation.xy(), hitbox.size().x / 2.0, body.0);
    }
}
