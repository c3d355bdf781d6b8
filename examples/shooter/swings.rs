//! A laser and a sword. In a step, each turns past far more than its own width.

use bevy::prelude::*;
use bevy_hitbox::prelude::*;

use crate::{BODY, Player, WEAPON};

/// The sword's arc in radians, and the steps that it takes.
const ARC: f32 = 3.6;
const STEPS: u32 = 6;

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(Startup, |mut commands: Commands| {
        let beam = blade(0.0, vec2(200.0, 2.0), Color::srgb(1.0, 0.3, 0.8));
        commands.spawn((Laser, beam, Transform::from_xyz(0.0, 90.0, 0.0)));
    })
    .add_systems(FixedUpdate, (turn_laser, swing, draw_sword).chain());
}

#[derive(Component)]
struct Laser;

/// Turns, and has the sword as its child. It counts the steps of its swing.
#[derive(Component)]
#[require(Visibility)]
struct Arm(u32);

/// It runs along x from `start`.
fn blade(start: f32, size: Vec2, color: Color) -> impl Bundle {
    let middle = Vec3::X * (start + size.x / 2.0);
    (
        Hitbox::rectangle(size.x, size.y).with_offset(middle).rotating(),
        SweptRotation,
        CollisionLayers::new(WEAPON, BODY),
        Visibility::default(),
        children![(Sprite::from_color(color, size), Transform::from_translation(middle))],
    )
}

fn turn_laser(mut laser: Single<&mut Transform, With<Laser>>) {
    laser.rotate_z(6_f32.to_radians());
}

/// The player owns the sword, and so is not hit by it.
fn draw_sword(
    player: Single<(Entity, &Player)>,
    arms: Query<(), With<Arm>>,
    input: Res<ButtonInput<KeyCode>>,
    mut commands: Commands,
) {
    let (entity, player) = *player;
    if arms.is_empty() && input.pressed(KeyCode::Space) {
        let raised =
            Transform::from_rotation(Quat::from_rotation_z(player.aim.to_angle() - ARC / 2.0));
        let sword = blade(16.0, vec2(80.0, 4.0), Color::WHITE);
        commands.spawn((Arm(0), raised, ChildOf(entity), children![sword]));
    }
}

fn swing(arm: Single<(Entity, &mut Arm, &mut Transform)>, mut commands: Commands) {
    let (entity, mut arm, mut transform) = arm.into_inner();
    if arm.0 == STEPS {
        commands.entity(entity).despawn();
    } else {
        transform.rotate_z(ARC / STEPS as f32);
        arm.0 += 1;
    }
}
