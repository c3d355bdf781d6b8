//! What the engines have in common: a headless app that takes one fixed step in each update.

use std::{
    sync::atomic::{AtomicUsize, Ordering},
    time::Instant,
};

use bevy::{prelude::*, time::TimeUpdateStrategy};

use super::scene::{Kind, Motion, Scene, Thing, steer};

/// One engine in one set-up.
#[derive(Clone, Copy)]
pub struct Engine {
    pub name: &'static str,
    pub setup: &'static str,
    pub add: fn(&mut App, Scene),
    /// Spawns things of one kind.
    pub spawn: fn(&mut World, Kind, &[Thing]),
}

/// The same entities and the same movement, with no collision.
pub const EMPTY: Engine = Engine {
    name: "empty app",
    setup: "",
    add: |app, _| _ = app.add_systems(FixedUpdate, move_transforms.after(steer)),
    spawn: |world, _, things| spawn(world, things, |_| ()),
};

/// The number of contacts that have started.
#[derive(Resource, Default)]
pub struct Starts(pub AtomicUsize);

impl Starts {
    pub fn add(&self, count: usize) {
        self.0.fetch_add(count, Ordering::Relaxed);
    }
}

impl Engine {
    pub fn app(&self, scene: Scene) -> App {
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, TransformPlugin))
            .insert_resource(TimeUpdateStrategy::FixedTimesteps(1))
            .insert_resource(scene)
            .init_resource::<Starts>()
            .add_systems(FixedUpdate, steer);
        (self.add)(&mut app, scene);
        app.finish();
        app.cleanup();
        // The first update takes no fixed step.
        app.update();
        app
    }

    pub fn spawn(&self, app: &mut App, things: &[Thing]) {
        for same in things.chunk_by(|a, b| a.kind == b.kind) {
            (self.spawn)(app.world_mut(), same[0].kind, same);
        }
    }
}

/// Spawns things with an engine's components.
pub fn spawn<B: Bundle<Effect: bevy::ecs::bundle::NoBundleEffect>>(
    world: &mut World,
    things: &[Thing],
    components: impl Fn(Vec3) -> B,
) {
    let still = |thing: &Thing| (Transform::from_translation(thing.at), components(thing.size));
    if things[0].motion.is_some() {
        world.spawn_batch(things.iter().map(|it| (still(it), it.motion.unwrap_or_default())));
    } else {
        world.spawn_batch(things.iter().map(still));
    }
}

pub fn move_transforms(mut things: Query<(&mut Transform, &Motion)>) {
    things.iter_mut().for_each(|(mut transform, motion)| transform.translation += motion.velocity);
}

/// How many ms some work takes.
pub fn time(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64() * 1e3
}

pub fn median(times: &[f64]) -> f64 {
    *times.to_vec().select_nth_unstable_by(times.len() / 2, f64::total_cmp).1
}
