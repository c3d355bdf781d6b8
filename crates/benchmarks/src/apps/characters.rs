//! The hikers of the hills as characters, to show what those cost beyond bare walkers.

use bevy::prelude::*;
use bevy_hitbox::prelude::*;
use bevy_hitbox_motion::prelude::*;

use super::{
    engine::{Engine, spawn},
    ours,
    scene::{HIKER, Kind, MAX_SLOPE, Motion, SNAP, Scene, steer},
};

pub fn setups(scene: Scene) -> Option<Engine> {
    (scene == Scene::Hills).then_some(Engine {
        name: "bevy_hitbox",
        setup: "characters",
        add: |app, _| {
            app.add_plugins((
                CollisionPlugin::new(FixedPostUpdate),
                MotionPlugin::new(FixedPostUpdate),
            ))
            .add_systems(FixedUpdate, head.after(steer))
            .add_systems(Update, ours::count);
        },
        spawn: |world, kind, things| {
            if kind != Kind::Hiker {
                return (ours::ENGINE.spawn)(world, kind, things);
            }
            let speed = things[0].motion.map_or(0.0, |it| it.velocity.x.abs())
                / world.resource::<Time<Fixed>>().timestep().as_secs_f32();
            spawn(world, things, |_| {
                let walks = (
                    Character::default().with_speed(speed),
                    MaxSlope::degrees(MAX_SLOPE),
                    FloorSnap(SNAP),
                );
                (Hitbox::capsule_2d(HIKER[0], HIKER[1]), walks, CollisionLayers::new(1, !1))
            });
        },
    })
}

fn head(mut hikers: Query<(&mut Intent, &Motion)>) {
    for (mut intent, motion) in &mut hikers {
        intent.heading.x = motion.velocity.x.signum();
    }
}
