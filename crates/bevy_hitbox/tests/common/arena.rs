//! Turrets that swing blades and fire pooled ricochets, beside the [`yard`](crate::yard), whose record they add to.

use bevy::{ecs::schedule::ScheduleLabel, math::DQuat, prelude::*};
use bevy_hitbox::prelude::*;
use fastrand::Rng;

use crate::yard::{BAY, Drive, Label, Record, index_below};

/// Above the labels of the harbours, and below those of bullets.
const FIRST_LABEL: u32 = 1 << 19;
const EACH: u32 = 16;
const FLOOR: f32 = -8000.0;

/// A turn of about 35 degrees, written out so that no platform's sine comes into it.
const TURN: DQuat = DQuat::from_xyzw(0.0, 0.0, 0.3, 0.953_939_2);

#[derive(Component)]
struct Turret;

/// Its velocity.
#[derive(Component, Clone, Copy)]
pub(crate) struct Shot(Vec3);

/// Adds some bays below the harbours, with their entities spawned in an order that `shuffle` gives.
pub(crate) fn add(app: &mut App, schedule: impl ScheduleLabel, bays: u32, shuffle: u64) {
    app.add_systems(
        schedule,
        (refresh_hitboxes, look_back, fire, fly).chain().before(Drive).ambiguous_with_all(),
    )
    .add_observer(ricochet);
    let mut labels = Vec::from_iter(0..bays * EACH);
    Rng::with_seed(shuffle).shuffle(&mut labels);
    for label in labels {
        let mut rng = Rng::with_seed(label.into());
        let at = |x, y| Transform::from_xyz((label / EACH * BAY) as f32 + x, FLOOR + y, 0.0);
        let start = at(30.0 + 160.0 * rng.f32(), 30.0 + 160.0 * rng.f32());
        let mut entity = app.world_mut().spawn((Label(FIRST_LABEL + label), start));
        match label % EACH {
            0 => {
                let corners = [(0, 0), (230, 10), (240, 200), (200, 240), (0, 230), (0, 0)];
                let walls = Hitbox::polyline(corners.map(|it| IVec2::from(it).as_vec2()));
                entity.insert((at(0.0, 0.0), walls, Solid::Static))
            }
            1..4 => {
                let blade = Hitbox::rectangle(50.0, 2.0).with_offset(Vec3::X * 35.0).rotating();
                let turret = (Turret, Hitbox::circle(6.0), HitboxOwner, KeepsPast);
                entity.insert((turret, children![(blade, SweptRotation)]))
            }
            // Each has its own size. Two that stop at one muzzle would otherwise differ only in their ids.
            4..10 => {
                let ball = Hitbox::circle(1.0 + rng.f32());
                entity.insert((ball, Shot(Vec3::ZERO), Bounce, HitsLeft(0)))
            }
            _ => entity.insert(Hitbox::capsule_2d(3.0, 8.0 * rng.f32())),
        };
    }
}

/// A spent shot is fired again from one of the turrets.
fn fire(
    mut turrets: Query<(Entity, &Label, &mut Transform), With<Turret>>,
    mut shots: Query<(Entity, &Label, &mut Shot, &mut Transform, &mut HitsLeft), Without<Turret>>,
    record: Res<Record>,
    mut commands: Commands,
) {
    for (_, _, mut transform) in &mut turrets {
        transform.rotation = (transform.rotation.as_dquat() * TURN).normalize().as_quat();
    }
    let turrets = Vec::from_iter(turrets.iter().sort::<&Label>());
    for (entity, label, mut shot, mut transform, mut left) in &mut shots {
        let mut rng = Rng::with_seed(u64::from(label.0) << 32 | u64::from(record.steps));
        if left.0 == 0 && rng.bool() {
            let (shooter, _, &Transform { translation: muzzle, .. }) =
                turrets[index_below(turrets.len(), &mut rng)];
            (transform.translation, left.0) = (muzzle, rng.u32(1..5));
            shot.0 = vec3(rng.f32() - 0.5, rng.f32() - 0.5, 0.0) * 150.0;
            commands.entity(entity).insert((SweptFrom(muzzle), Ignores::new([shooter])));
        }
    }
}

fn fly(mut shots: Query<(&Shot, &HitsLeft, &mut Transform)>) {
    for (shot, _, mut transform) in shots.iter_mut().filter(|it| it.1.0 > 0) {
        transform.translation += shot.0;
    }
}

fn ricochet(bounce: On<BounceEvent>, mut shots: Query<&mut Shot>, mut record: ResMut<Record>) {
    let mut shot = shots.get_mut(bounce.entity).unwrap();
    shot.0 = bounce.direction * shot.0.length();
    record.add(&[], &[bounce.point, bounce.direction]);
}

/// Notes where the turrets' blades were some steps ago.
fn look_back(
    past: PastHitboxes,
    turrets: Query<&Transform, With<Turret>>,
    mut record: ResMut<Record>,
) {
    let Some(then) = past.at(past.step().saturating_sub(5), 0.3) else { return };
    let mut distances = Vec::from_iter(turrets.iter().filter_map(|turret| {
        let hit =
            then.ray(turret.translation + Vec3::Y * 20.0, Vec3::X, 30.0, &HitboxFilter::all())?;
        Some(hit.distance.to_bits())
    }));
    distances.sort_unstable();
    record.add(&distances, &[]);
}
