//! Walkers on a moon and on a ship of tiles that rocks above it, beside the [`yard`](crate::yard), which records them.

use bevy::{ecs::schedule::ScheduleLabel, prelude::*};
use bevy_hitbox::prelude::*;
use fastrand::Rng;

use crate::yard::{Drive, Label, Record};

/// Below the labels of the harbour.
const FIRST_LABEL: u32 = 1 << 17;
const CENTER: Vec3 = vec3(-900.0, 0.0, 0.0);

#[derive(Component)]
struct Ship;

/// How far it goes round in a step.
#[derive(Component)]
#[require(Solid::Dynamic, Up, MoveHits, MaxSlope::degrees(50.0), FloorSnap(3.0), StepUp(4.0))]
struct Pace(f32);

/// Adds it, with its entities spawned in an order that `shuffle` gives.
pub(crate) fn add(app: &mut App, schedule: impl ScheduleLabel, shuffle: u64) {
    app.add_systems(schedule, (rock, walk).before(Drive).ambiguous_with_all());
    let mut labels = Vec::from_iter(0..14);
    Rng::with_seed(shuffle).shuffle(&mut labels);
    for label in labels {
        let mut rng = Rng::with_seed(label.into());
        let up = Up(Dir3::new(vec3(rng.f32() - 0.5, rng.f32() - 0.5, 0.0)).unwrap());
        let at = |up: Up, height: f32| {
            Transform::from_translation(CENTER + up.0 * height).with_rotation(up.rotation())
        };
        let pace = Pace(3.0 * rng.f32() - 1.5);
        let mut entity = app.world_mut().spawn(Label(FIRST_LABEL + label));
        match label {
            0 => entity.insert((at(up, 0.0), Hitbox::circle(80.0), Solid::Static)),
            1 => {
                let mut ship = TileGrid::new(uvec2(8, 2), Vec2::splat(8.0)).unwrap();
                ship.fill(uvec2(0, 0), uvec2(7, 0), Tile::SOLID).unwrap();
                ship.set(uvec2(7, 1), Tile::slope(0.0, 0.5)).unwrap();
                let ship = (ship.with_offset(Vec3::X * -32.0), Solid::Kinematic, MovingPlatform);
                entity.insert((at(default(), 130.0), ship, Ship))
            }
            2 | 3 => entity.insert((
                at(up, 80.0),
                Hitbox::rectangle(20.0, 6.0).rotating(),
                Solid::Static,
            )),
            4 | 5 => {
                let plank =
                    (Hitbox::rectangle(30.0, 2.0).rotating(), Solid::Static, OneWay::default());
                entity.insert((at(up, 100.0), plank, up))
            }
            6 => entity.insert((
                at(default(), 150.0),
                Hitbox::rectangle(7.0, 9.0).rotating(),
                Pace(0.3),
            )),
            7..11 => entity.insert((at(up, 112.0), Hitbox::capsule_2d(4.0, 6.0).rotating(), pace)),
            _ => entity.insert((at(up, 112.0), Hitbox::rectangle(7.0, 9.0).rotating(), pace)),
        };
    }
}

fn rock(mut ship: Single<&mut Transform, With<Ship>>, record: Res<Record>) {
    let lean = ((record.steps + 20) % 80).abs_diff(40) as f32 / 100.0 - 0.2;
    ship.rotation = Up(Dir3::new(vec3(lean, 1.0, 0.0)).unwrap()).rotation();
}

/// A walker hops when it has run into a wall.
fn walk(mut walkers: Query<(&mut Transform, &mut Up, &Pace, &MoveHits)>) {
    for (mut transform, mut up, pace, hits) in &mut walkers {
        let is_stopped = hits.iter().any(|hit| hit.normal.dot(*up.0).abs() < 0.5);
        up.0 = Dir3::new(transform.translation - CENTER).unwrap();
        transform.rotation = up.rotation();
        transform.translation +=
            up.0.cross(Vec3::Z) * pace.0 + up.0 * if is_stopped { 6.0 } else { -1.5 };
    }
}
