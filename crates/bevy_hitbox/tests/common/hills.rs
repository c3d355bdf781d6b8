//! Slopes, round bodies, a turning platform, meshes and hulls, beside the [`yard`](crate::yard), whose systems drive them.

use bevy::{ecs::schedule::ScheduleLabel, prelude::*};
use bevy_hitbox::prelude::*;
use fastrand::Rng;

use crate::yard::{BAY, Drive, Label, Record, Velocity};

/// Above the labels of the yard's own entities.
const FIRST_LABEL: u32 = 1 << 16;

/// The entities in a bay. Those from 32 on are 3D, and lower down.
const EACH: u32 = 38;

#[derive(Component)]
struct Seesaw;

/// Adds some bays below those of the yard, with their entities spawned in an order that `shuffle` gives.
pub(crate) fn add(app: &mut App, schedule: impl ScheduleLabel, bays: u32, shuffle: u64) {
    app.add_systems(schedule, rock.before(Drive));
    let mut labels = Vec::from_iter(0..bays * EACH);
    Rng::with_seed(shuffle).shuffle(&mut labels);
    for label in labels {
        let mut rng = Rng::with_seed(label.into());
        let mut random = |from: f32, to: f32| from + (to - from) * rng.f32();
        let at =
            |x: f32, y: f32| Transform::from_xyz((label / EACH * BAY) as f32 + x, y - 1000.0, 0.0);
        let mut entity = app
            .world_mut()
            .spawn((Label(FIRST_LABEL + label), at(random(30.0, 220.0), random(140.0, 340.0))));
        let (radius, moves) =
            (random(4.0, 9.0), (Solid::Dynamic, Velocity(vec2(random(-2.0, 2.0), 0.0))));
        let walks = (MaxSlope::degrees(50.0), FloorSnap(4.0), StepUp(3.0));
        match label % EACH {
            0 => {
                let floor =
                    (0..=12).map(|index| vec2(8.0 + 20.0 * index as f32, random(0.0, 30.0)));
                let outline =
                    [vec2(8.0, 900.0)].into_iter().chain(floor).chain([vec2(248.0, 900.0)]);
                entity.insert((at(0.0, 0.0), Hitbox::polyline(outline), Solid::Static))
            }
            1 => entity.insert((
                at(170.0, 80.0),
                Hitbox::rectangle(80.0, 6.0).rotating(),
                Solid::Kinematic,
                MovingPlatform,
                Seesaw,
            )),
            2 => {
                let wedge = Hitbox::polygon([
                    Vec2::ZERO,
                    vec2(60.0, 0.0),
                    vec2(30.0, 8.0),
                    vec2(0.0, 25.0),
                ]);
                entity.insert((at(20.0, 70.0), wedge, Solid::Static, OneWay::default()))
            }
            3..12 => entity.insert((Hitbox::capsule_2d(radius, 8.0), moves, walks)),
            12..16 => entity.insert((Hitbox::rectangle(2.0 * radius, 12.0), moves, walks)),
            16..22 => entity.insert((Hitbox::circle(radius), moves, Swept, PushWeight(2.0))),
            22..32 => entity.insert((Hitbox::circle(radius), moves)),
            32 => {
                let is_rim = |index: u32| [index % 9, index / 9].iter().any(|it| it % 8 == 0);
                let heights =
                    (0..81).map(|index| if is_rim(index) { 400.0 } else { random(0.0, 20.0) });
                entity.insert((
                    at(128.0, -1000.0),
                    Hitbox::height_field(heights, 9, Vec2::splat(240.0)),
                    Solid::Static,
                ))
            }
            33 => entity.insert((
                at(128.0, -970.0),
                Hitbox::wedge(60.0, 20.0, 60.0),
                Solid::Kinematic,
                MovingPlatform,
                Seesaw,
            )),
            index => {
                let shapes = [
                    Hitbox::capsule(radius, 8.0),
                    Hitbox::cuboid(9.0, 12.0, 9.0),
                    Cone::new(radius, 12.0).into(),
                    Hitbox::sphere(radius),
                ];
                entity.insert((
                    at(random(70.0, 190.0), -900.0),
                    shapes[index as usize - 34].clone(),
                    moves,
                    walks,
                ))
            }
        };
    }
}

/// With no sine, which can differ between platforms.
fn rock(mut seesaws: Query<&mut Transform, With<Seesaw>>, record: Res<Record>) {
    let tip = (record.steps % 80).abs_diff(40) as f32 / 100.0 - 0.2;
    let length = (1.0 + tip * tip).sqrt();
    for mut transform in &mut seesaws {
        transform.rotation = Quat::from_xyzw(0.0, 0.0, tip / length, 1.0 / length);
    }
}
