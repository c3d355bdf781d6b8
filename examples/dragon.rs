//! Rocks against one sprite with three hitboxes: its tight box, a shrunken one, and fitted boxes.

mod common;

use bevy::prelude::*;
use bevy_hitbox::prelude::*;

/// From one dragon to the next.
const SPACING: f32 = 400.0;
const ROCK_SPEED: f32 = 500.0;

fn main() -> AppExit {
    App::new()
        .add_plugins(common::window("Dragon", "A, D: aim   Space: drop a rock on each   F: flip"))
        .add_plugins((CollisionPlugin::default(), HitboxGizmosPlugin::default()))
        .add_systems(Startup, setup)
        .add_systems(Update, (aim, throw, fall, flip, show_hits))
        .run()
}

#[derive(Component)]
struct Dragon {
    title: &'static str,
    hits: u32,
    label: Entity,
}

/// Where rocks come from.
#[derive(Component)]
struct Hand;

#[derive(Component)]
#[require(Hitbox::circle(5.0), Swept)]
struct Rock;

fn setup(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn(Camera2d);
    for (title, x, fit) in [
        ("One box", -SPACING, FitToSprite::default()),
        ("Shrunken", 0.0, FitToSprite::default().shrunk_by_fraction(0.35)),
        ("Fitted", SPACING, FitToSprite::boxes(12)),
    ] {
        let hand = Sprite::from_color(Color::WHITE, vec2(16.0, 4.0));
        commands.spawn((Hand, hand, Transform::from_xyz(x, 300.0, 0.0)));
        let label = commands.spawn((Text2d::default(), Transform::from_xyz(x, -220.0, 0.0))).id();
        commands
            .spawn((
                Dragon { title, hits: 0, label },
                Sprite::from_image(assets.load("dragon.png")),
                fit,
                Transform::from_xyz(x, -30.0, 0.0).with_scale(Vec3::splat(6.0)),
            ))
            .observe(take_hit);
    }
}

/// The rock stays where it struck, so that it shows how fair the hit was.
fn take_hit(hit: On<CollisionEvent>, mut dragons: Query<&mut Dragon>, mut commands: Commands) {
    if let (true, Ok(mut dragon)) = (hit.started(), dragons.get_mut(hit.entity)) {
        dragon.hits += 1;
        let mark = Transform::from_translation(hit.point.with_z(1.0));
        commands.entity(hit.other).remove::<(Rock, Hitbox)>().insert(mark);
    }
}

fn aim(
    mut hands: Query<&mut Transform, With<Hand>>,
    input: Res<ButtonInput<KeyCode>>,
    time: Res<Time>,
) {
    let way = f32::from(input.pressed(KeyCode::KeyD)) - f32::from(input.pressed(KeyCode::KeyA));
    for mut transform in &mut hands {
        transform.translation.x += way * 120.0 * time.delta_secs();
    }
}

fn throw(
    hands: Query<&Transform, With<Hand>>,
    input: Res<ButtonInput<KeyCode>>,
    mut commands: Commands,
) {
    for &transform in hands.iter().filter(|_| input.just_pressed(KeyCode::Space)) {
        commands.spawn((Rock, Sprite::from_color(Color::WHITE, Vec2::splat(8.0)), transform));
    }
}

fn fall(
    mut rocks: Query<(Entity, &mut Transform), With<Rock>>,
    time: Res<Time>,
    mut commands: Commands,
) {
    for (rock, mut transform) in &mut rocks {
        transform.translation.y -= ROCK_SPEED * time.delta_secs();
        if transform.translation.y < -400.0 {
            commands.entity(rock).despawn();
        }
    }
}

fn flip(mut dragons: Query<&mut Sprite, With<Dragon>>, input: Res<ButtonInput<KeyCode>>) {
    if input.just_pressed(KeyCode::KeyF) {
        dragons.iter_mut().for_each(|mut sprite| sprite.flip_x ^= true);
    }
}

fn show_hits(dragons: Query<&Dragon, Changed<Dragon>>, mut labels: Query<&mut Text2d>) -> Result {
    for Dragon { title, hits, label } in &dragons {
        labels.get_mut(*label)?.0 = format!("{title}\nHits: {hits}");
    }
    Ok(())
}
