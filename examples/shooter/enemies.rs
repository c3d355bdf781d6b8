//! Enemies, which die of any weapon and explode when they are clicked.

use bevy::prelude::*;
use bevy_hitbox::prelude::*;

use crate::{ARENA, BODY, Body, Player};

const COUNT: usize = 40;
const BLAST_RADIUS: f32 = 120.0;
const CALM: Color = Color::srgb(0.9, 0.35, 0.3);
const POINTED_AT: Color = Color::srgb(1.0, 0.9, 0.3);

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(FixedUpdate, (reinforce, chase)).add_systems(Update, fade);
}

#[derive(Component)]
#[require(Body(CALM))]
struct Enemy;

/// A ring that shows what was hit.
#[derive(Component)]
struct Flash {
    at: Vec2,
    radius: f32,
    alpha: f32,
}

fn reinforce(enemies: Query<(), With<Enemy>>, mut commands: Commands) {
    if enemies.count() < COUNT {
        let at = vec2(0.6 + 0.3 * fastrand::f32(), 1.8 * fastrand::f32() - 0.9) * ARENA;
        commands
            .spawn((Enemy, Transform::from_translation(at.extend(0.0))))
            .observe(die)
            .observe(explode)
            .observe(tint::<Over>(POINTED_AT))
            .observe(tint::<Out>(CALM));
    }
}

fn chase(
    mut enemies: Query<&mut Transform, With<Enemy>>,
    player: Single<&Transform, (With<Player>, Without<Enemy>)>,
) {
    for mut transform in &mut enemies {
        let way = player.translation - transform.translation;
        transform.translation += way.clamp_length_max(0.7);
    }
}

/// Only weapons are not solid. What is despawned here is hit by no later shot of this step.
fn die(hit: On<CollisionEvent>, solids: Query<(), With<Solid>>, mut commands: Commands) {
    if hit.started() && !solids.contains(hit.other) {
        commands.spawn(Flash { at: hit.point.xy(), radius: 8.0, alpha: 1.0 });
        commands.entity(hit.entity).despawn();
    }
}

fn explode(
    click: On<Pointer<Press>>,
    enemies: Query<&Transform, With<Enemy>>,
    hitboxes: HitboxQuery,
    mut commands: Commands,
) {
    let Ok(&middle) = enemies.get(click.entity) else { return };
    let bodies = HitboxFilter::all().on_layers(BODY);
    for caught in hitboxes.overlaps(&Hitbox::circle(BLAST_RADIUS), middle, &bodies) {
        if enemies.contains(caught.entity) {
            commands.entity(caught.entity).despawn();
        }
    }
    commands.spawn(Flash { at: middle.translation.xy(), radius: BLAST_RADIUS, alpha: 1.0 });
}

fn tint<E: std::fmt::Debug + Clone + Reflect>(
    color: Color,
) -> impl Fn(On<Pointer<E>>, Query<&mut Body>) {
    move |pointer, mut bodies| {
        if let Ok(mut body) = bodies.get_mut(pointer.entity) {
            body.0 = color;
        }
    }
}

fn fade(
    mut flashes: Query<(Entity, &mut Flash)>,
    time: Res<Time>,
    mut gizmos: Gizmos,
    mut commands: Commands,
) {
    for (entity, mut flash) in &mut flashes {
        gizmos.circle_2d(flash.at, flash.radius, POINTED_AT.with_alpha(flash.alpha)).resolution(64);
        flash.alpha -= time.delta_secs();
        if flash.alpha <= 0.0 {
            commands.entity(entity).despawn();
        }
    }
}
