//! What the recorder adds to a step.

use bevy_hitbox::CollisionRecorder;

use crate::apps::{
    engine::{EMPTY, median, time},
    ours,
    scene::Scene,
};

/// The first steps, in which the recorder fills up, are not counted.
const WARM_UP: usize = 300;
const STEPS: usize = 300;

pub fn run() {
    for scene in [Scene::Swarm, Scene::Circles, Scene::Walkers, Scene::Horde, Scene::Bullets] {
        let mut apps = [EMPTY, ours::ENGINE, ours::ENGINE].map(|engine| {
            let mut app = engine.app(scene);
            engine.spawn(&mut app, &scene.things(10_000));
            app
        });
        apps[2].init_resource::<CollisionRecorder>();
        let mut step = |_| apps.each_mut().map(|app| time(|| app.update()));
        let times = Vec::from_iter((0..WARM_UP + STEPS).map(&mut step)).split_off(WARM_UP);
        let [empty, off, on] =
            [0, 1, 2].map(|app| median(&Vec::from_iter(times.iter().map(|it| it[app]))));
        let recorder = apps[2].world().resource::<CollisionRecorder>();
        println!(
            "{scene:?}: {:.2} ms off, {:.2} ms on, {:.0}% more; {} steps in {} MiB",
            off - empty,
            on - empty,
            100.0 * (on - off) / (off - empty),
            recorder.steps().count(),
            recorder.memory() >> 20
        );
    }
}
