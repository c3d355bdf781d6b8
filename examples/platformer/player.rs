use bevy::prelude::*;
use bevy_hitbox::prelude::*;
use bevy_transform_interpolation::TranslationEasingState;

use crate::{Coin, Enemy, Velocity};

/// Pixels a second.
const RUN: f32 = 120.0;
const JUMP: f32 = 320.0;

/// For this many seconds after leaving the ground, a jump still counts.
const GRACE: f32 = 0.08;

#[derive(Component)]
pub(crate) struct Player {
    home: Vec3,
    airborne: f32,
}

#[derive(Component)]
pub(crate) struct Deadly;

pub(crate) fn bundle(home: Vec3) -> impl Bundle {
    (Player { home, airborne: 0.0 }, Velocity::default(), StepUp(4.0), CornerNudge(4.0))
}

pub(crate) fn plugin(app: &mut App) {
    app.add_observer(meet).add_observer(crushed);
}

pub(crate) fn steer(
    player: Single<(Entity, &mut Player, &mut Velocity, &Touching)>,
    input: Res<ButtonInput<KeyCode>>,
    time: Res<Time>,
    mut commands: Commands,
) {
    let (entity, mut player, mut velocity, touching) = player.into_inner();
    velocity.0.x =
        (f32::from(input.pressed(KeyCode::KeyD)) - f32::from(input.pressed(KeyCode::KeyA))) * RUN;

    player.airborne = if touching.below() { 0.0 } else { player.airborne + time.delta_secs() };
    if !input.pressed(KeyCode::Space) {
        // Letting go cuts a jump short.
        velocity.0.y = velocity.0.y.min(JUMP * 0.6);
    } else if player.airborne < GRACE {
        (velocity.0.y, player.airborne) = (JUMP, GRACE);
    }

    if input.pressed(KeyCode::KeyS) {
        commands.entity(entity).insert(DropThrough);
    } else {
        commands.entity(entity).remove::<DropThrough>();
    }
}

fn meet(
    hit: On<CollisionEvent>,
    mut players: Query<&mut Velocity, With<Player>>,
    others: Query<(Has<Coin>, Has<Enemy>, Has<Deadly>)>,
    mut commands: Commands,
) {
    let (true, Ok(mut velocity), Ok((is_coin, is_enemy, is_deadly))) =
        (hit.started(), players.get_mut(hit.entity), others.get(hit.other))
    else {
        return;
    };
    if is_coin {
        commands.entity(hit.other).despawn();
    } else if is_enemy && hit.normal == Vec3::Y {
        commands.entity(hit.other).despawn();
        velocity.0.y = JUMP;
    } else if is_enemy || is_deadly {
        commands.run_system_cached(respawn);
    }
}

fn crushed(crush: On<CrushEvent>, players: Query<(), With<Player>>, mut commands: Commands) {
    if crush.depth > 4.0 {
        if players.contains(crush.entity) {
            commands.run_system_cached(respawn);
        } else {
            commands.entity(crush.entity).despawn();
        }
    }
}

fn respawn(
    player: Single<(Entity, &Player, &mut Transform, &mut Velocity)>,
    mut commands: Commands,
) {
    let (entity, player, mut transform, mut velocity) = player.into_inner();
    (transform.translation, velocity.0) = (player.home, Vec2::ZERO);
    // Neither the collision step nor the interpolation should take this for a path.
    commands.entity(entity).insert((Teleport, TranslationEasingState::default()));
}
