//! Our walkers. They have no call of their own, so a whole update of their app is timed.

use std::sync::mpsc::{SyncSender, sync_channel};

use bevy::{ecs::schedule::SingleThreadedExecutor, prelude::*, tasks::ComputeTaskPool};
use bevy_hitbox::prelude::*;

use super::{
    controller::{Bot, Built, Controller, DT, Engine, LENGTH, MAX_SLOPE, RADIUS, SNAP, STEP_UP},
    level::Level,
};

pub const ENGINE: Engine = Engine { name: "bevy_hitbox", build };

struct Ours {
    app: App,
    walkers: Vec<Entity>,
    _held_threads: Vec<SyncSender<()>>,
}

fn build(level: &Level, bots: &[Bot]) -> Built {
    let mut app = App::new();
    app.add_plugins(CollisionPlugin::default());
    let world = app.world_mut();
    for (_, schedule) in world.resource_mut::<Schedules>().iter_mut() {
        schedule.set_executor(SingleThreadedExecutor::new());
    }
    let mesh = Hitbox::triangle_mesh(level.vertices.clone(), level.triangles.clone());
    world.spawn((mesh, Solid::Static));
    let walker = (
        Hitbox::capsule(RADIUS, LENGTH),
        Solid::Dynamic,
        (MaxSlope::degrees(MAX_SLOPE), FloorSnap(SNAP), StepUp(STEP_UP)),
        CollisionLayers::new(1, !1),
    );
    let walkers =
        bots.iter().map(|bot| (walker.clone(), Transform::from_translation(bot.position)));
    let walkers = world.spawn_batch(walkers).collect();
    Ok(Box::new(Ours { app, walkers, _held_threads: hold_compute_threads() }))
}

/// Keeps each of Bevy's compute threads waiting until its sender is dropped.
///
/// The peers move their characters on one thread, so ours must get no help. The pool cannot be left
/// out or be empty: it is global, and avian's app needs it.
fn hold_compute_threads() -> Vec<SyncSender<()>> {
    let Some(pool) = ComputeTaskPool::try_get() else { return Vec::new() };
    let hold = |_| {
        let (sender, receiver) = sync_channel(0);
        pool.spawn(async move { receiver.iter().count() }).detach();
        // The channel has no buffer, so this returns once a thread has taken the task.
        sender.send(()).expect("the task keeps its receiver");
        sender
    };
    (0..pool.thread_num()).map(hold).collect()
}

impl Controller for Ours {
    fn step(&mut self, bots: &mut [Bot]) {
        const HAS_IT: &str = "a walker has a transform and a ground";
        for (bot, &walker) in bots.iter().zip(&self.walkers) {
            let mut walker = self.app.world_mut().entity_mut(walker);
            walker.get_mut::<Transform>().expect(HAS_IT).translation =
                bot.position + bot.velocity * DT;
            if bot.is_new {
                walker.insert(Teleport);
            }
        }
        self.app.update();
        for (bot, &walker) in bots.iter_mut().zip(&self.walkers) {
            let walker = self.app.world().entity(walker);
            bot.position = walker.get::<Transform>().expect(HAS_IT).translation;
            bot.set_grounded(walker.get::<Ground>().expect(HAS_IT).is_grounded());
        }
    }
}
