use bevy::{prelude::*, sprite::Anchor};
use bevy_hitbox::prelude::*;
use bevy_hitbox_motion::prelude::*;
use bevy_transform_interpolation::TranslationEasingState;

use crate::{Coin, Enemy};

#[derive(Component)]
#[require(Character = Character::default().with_speed(120.0).with_jump_height(54.0), StepUp(4.0))]
#[require(AirJumps, Climb, Crouch, Dash, DropDown, LedgeGrab, Swim, WallJump, WallSlide)]
pub(crate) struct Player {
    pub(crate) home: Vec3,
}

#[derive(Component)]
pub(crate) struct Deadly;

pub(crate) fn plugin(app: &mut App) {
    app.add_observer(meet).add_observer(crushed).add_systems(Update, squash);
}

pub(crate) fn steer(
    mut intent: Single<&mut Intent, With<Player>>,
    input: Res<ButtonInput<KeyCode>>,
) {
    use KeyCode::*;

    let axis = |less, more| f32::from(input.pressed(more)) - f32::from(input.pressed(less));
    let [jump, dash, crouch] = [Space, KeyJ, KeyK].map(|key| input.pressed(key));
    **intent =
        Intent { heading: vec3(axis(KeyA, KeyD), axis(KeyS, KeyW), 0.0), jump, dash, crouch };
}

/// The sprite follows the hitbox into a crouch.
fn squash(player: Single<(&Hitbox, &mut Sprite, &mut Anchor), With<Player>>) {
    let (hitbox, mut sprite, mut anchor) = player.into_inner();
    (sprite.custom_size, anchor.0) =
        (Some(hitbox.size().xy()), -hitbox.offset().xy() / hitbox.size().xy());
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
        velocity.0.y = 250.0;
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
    (transform.translation, velocity.0) = (player.home, Vec3::ZERO);
    // Neither the collision step nor the interpolation should take this for a path.
    commands.entity(entity).insert((Teleport, TranslationEasingState::default()));
}
