//! Shots from a pool. One kind pierces three bodies, and the other ricochets until it hits one.

use std::collections::VecDeque;

use bevy::{ecs::entity_disabling::Disabled, prelude::*};
use bevy_hitbox::prelude::*;

use crate::{BODY, Player, WALL, WEAPON};

const POOL: usize = 32;
/// Pixels a step, which is far more than a wall or an enemy is thick.
const SPEED: f32 = 90.0;
const STEPS_TO_RELOAD: u32 = 8;
const STEPS_OF_FLIGHT: u32 = 40;

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(Startup, fill_pool)
        .add_systems(FixedUpdate, (put_away, fire, fly).chain())
        .add_systems(Update, draw);
}

/// The shots that are put away.
#[derive(Resource)]
struct Pool(VecDeque<Entity>);

#[derive(Component, Default)]
#[require(Hitbox::circle(2.0), CollisionLayers::new(WEAPON, BODY | WALL))]
struct Shot {
    velocity: Vec3,
    age: u32,
    /// The corners of its way so far.
    trail: Vec<Vec2>,
}

fn fill_pool(mut commands: Commands) {
    let mut new =
        || commands.spawn((Shot::default(), Disabled)).observe(ricochet).observe(stop).id();
    let pool = Pool((0..POOL).map(|_| new()).collect());
    commands.insert_resource(pool);
}

fn fire(
    player: Single<(Entity, &Player, &Transform)>,
    input: Res<ButtonInput<KeyCode>>,
    mut pool: ResMut<Pool>,
    mut reload: Local<u32>,
    mut commands: Commands,
) {
    let (shooter, player, &muzzle) = *player;
    *reload = reload.saturating_sub(1);
    if *reload == 0
        && input.any_pressed([KeyCode::KeyJ, KeyCode::KeyK])
        && let Some(shot) = pool.0.pop_front()
    {
        *reload = STEPS_TO_RELOAD;
        let (velocity, from) = (player.aim.extend(0.0) * SPEED, muzzle.translation);
        let mut shot = commands.entity(shot);
        // It starts inside the shooter, and `fly` moves it before the step has seen it there.
        shot.remove::<(Disabled, Bounce)>().insert((
            Shot { velocity, age: 0, trail: vec![from.xy()] },
            muzzle,
            SweptFrom(from),
            Ignores::new([shooter]),
        ));
        if input.pressed(KeyCode::KeyK) {
            shot.insert((HitsLeft(1), Bounce));
        } else {
            shot.insert(HitsLeft(3));
        }
    }
}

fn fly(mut shots: Query<(&mut Shot, &mut Transform)>) {
    for (mut shot, mut transform) in &mut shots {
        transform.translation += shot.velocity;
        shot.age += 1;
    }
}

fn ricochet(bounce: On<BounceEvent>, mut shots: Query<&mut Shot>) {
    if let Ok(mut shot) = shots.get_mut(bounce.entity) {
        shot.velocity = bounce.direction * SPEED;
        shot.trail.push(bounce.point.xy());
    }
}

/// A wall ends a piercing shot however many hits it has left. Once disabled, it hits nothing behind that.
fn stop(
    hit: On<CollisionEvent>,
    piercing: Query<(), (With<Shot>, Without<Bounce>)>,
    solids: Query<&Solid>,
    mut pool: ResMut<Pool>,
    mut commands: Commands,
) {
    if hit.started() && piercing.contains(hit.entity) && solids.get(hit.other) == Ok(&Solid::Static)
    {
        commands.entity(hit.entity).insert(Disabled);
        pool.0.push_back(hit.entity);
    }
}

fn put_away(
    shots: Query<(Entity, &Shot, &HitsLeft)>,
    mut pool: ResMut<Pool>,
    mut commands: Commands,
) {
    for (entity, shot, hits_left) in &shots {
        if hits_left.0 == 0 || shot.age == STEPS_OF_FLIGHT {
            commands.entity(entity).insert(Disabled);
            pool.0.push_back(entity);
        }
    }
}

fn draw(shots: Query<(&Shot, &Transform, Has<Bounce>)>, mut gizmos: Gizmos) {
    for (shot, transform, bounces) in &shots {
        let (at, hue) = (transform.translation.xy(), if bounces { 150.0 } else { 200.0 });
        gizmos
            .linestrip_2d(shot.trail.iter().copied().chain([at]), Color::hsla(hue, 0.9, 0.6, 0.2));
        gizmos.circle_2d(at, 2.0, Color::hsl(hue, 0.9, 0.7));
    }
}
