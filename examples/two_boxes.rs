//! Two boxes that turn red while they overlap, and that can be made solid.

mod common;

use bevy::prelude::*;
use bevy_hitbox::prelude::*;
use bevy_hitbox_egui::CollisionPanelPlugin;

const SIZE: f32 = 100.0;
const SPEED: f32 = 250.0;

fn main() -> AppExit {
    App::new()
        .add_plugins(common::window(
            "Two boxes",
            "WASD: one box   Arrows: the other   Space: solid or not",
        ))
        .add_plugins((CollisionPlugin::default(), CollisionPanelPlugin::default()))
        .add_systems(Startup, setup)
        .add_systems(Update, (steer, switch_solid, show_collisions))
        .run()
}

/// The keys for left, right, down and up.
#[derive(Component)]
struct Keys([KeyCode; 4]);

#[derive(Component)]
struct Banner;

fn setup(mut commands: Commands) {
    use KeyCode::*;

    commands.spawn((Camera2d, Transform::from_xyz(180.0, 0.0, 0.0)));
    for (name, x, keys) in [
        ("WASD box", -120.0, [KeyA, KeyD, KeyS, KeyW]),
        ("Arrows box", 120.0, [ArrowLeft, ArrowRight, ArrowDown, ArrowUp]),
    ] {
        commands.spawn((
            Name::new(name),
            Keys(keys),
            Hitbox::rectangle(SIZE, SIZE),
            Sprite::from_color(Color::WHITE, Vec2::splat(SIZE)),
            Transform::from_xyz(x, 0.0, 0.0),
        ));
    }
    commands.spawn((
        Banner,
        Text2d::default(),
        TextFont::from_font_size(48.0),
        Transform::from_xyz(0.0, 220.0, 1.0),
    ));
}

fn steer(
    mut boxes: Query<(&mut Transform, &Keys)>,
    input: Res<ButtonInput<KeyCode>>,
    time: Res<Time>,
) {
    for (mut transform, keys) in &mut boxes {
        let [left, right, down, up] = keys.0.map(|key| f32::from(input.pressed(key)));
        transform.translation += vec3(right - left, up - down, 0.0) * SPEED * time.delta_secs();
    }
}

fn switch_solid(
    boxes: Query<(Entity, Has<Solid>), With<Keys>>,
    input: Res<ButtonInput<KeyCode>>,
    mut commands: Commands,
) {
    if input.just_pressed(KeyCode::Space) {
        for (entity, is_solid) in &boxes {
            if is_solid {
                commands.entity(entity).remove::<Solid>();
            } else {
                commands.entity(entity).insert(Solid::Dynamic);
            }
        }
    }
}

fn show_collisions(
    collisions: Collisions,
    mut boxes: Query<(&mut Sprite, Has<Solid>)>,
    mut banner: Single<&mut Text2d, With<Banner>>,
) {
    let overlap = collisions.iter().any(|contact| !contact.blocks);
    for (mut sprite, is_solid) in &mut boxes {
        sprite.color = if overlap { Color::srgb(0.9, 0.1, 0.1) } else { Color::WHITE };
        banner.0 = if overlap {
            "COLLIDED!"
        } else if is_solid {
            "Solid"
        } else {
            ""
        }
        .into();
    }
}
