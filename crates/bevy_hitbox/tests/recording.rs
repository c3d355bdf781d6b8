//! The recorder over busy games.

#[path = "common/arena.rs"]
mod arena;
#[path = "common/harbour.rs"]
mod harbour;
#[path = "common/hills.rs"]
mod hills;
#[path = "common/moon.rs"]
mod moon;
#[path = "common/yard.rs"]
mod yard;

use bevy::{ecs::schedule::SingleThreadedExecutor, prelude::*};
use bevy_hitbox::{CollisionRecorder, Rewind, Trace, TraceAction, prelude::*};

const STEPS: u64 = 200;

fn game() -> App {
    let mut app = App::new();
    yard::add(&mut app, Update, 1, 0);
    hills::add(&mut app, Update, 1, 0);
    harbour::add(&mut app, Update, 1, 0);
    moon::add(&mut app, Update, 0);
    arena::add(&mut app, Update, 1, 0);
    app.edit_schedule(Update, |schedule| _ = schedule.set_executor(SingleThreadedExecutor::new()));
    app
}

/// Plays it, and returns the recorder and the bounds of each hitbox after each step.
fn record() -> (CollisionRecorder, Vec<Vec<(Entity, bevy_hitbox::Bounds)>>) {
    let (mut plain, mut app) = (game(), game());
    let world = app.init_resource::<CollisionRecorder>().world_mut();
    let mut hitboxes = world.query_filtered::<Entity, With<Hitbox>>();
    let step = |_| {
        plain.world_mut().run_schedule(Update);
        world.run_schedule(Update);
        let trees = world.resource::<HitboxTrees>();
        hitboxes.iter(world).filter_map(|it| Some((it, trees.bounds(it)?))).collect()
    };
    let history = (0..STEPS).map(step).collect();
    assert_eq!(
        world.resource::<yard::Record>().hash,
        plain.world().resource::<yard::Record>().hash
    );
    (world.remove_resource().unwrap(), history)
}

/// The largest gap in the way that a trace tells of.
fn largest_gap(trace: &Trace) -> f32 {
    let way = trace
        .entries
        .iter()
        .filter(|it| !matches!(it.action, TraceAction::Ask | TraceAction::Carry));
    let mut position = trace.entries.first().map_or(trace.end, |first| first.from);
    let gaps = way.map(|it| std::mem::replace(&mut position, it.to).distance(it.from));
    gaps.fold(0.0, f32::max).max(position.distance(trace.end))
}

#[test]
fn a_rewind_has_each_hitbox_where_it_was() {
    let (recorder, history) = record();
    let mut rewind = Rewind::default();
    for step in (0..STEPS).map(|turn| turn * 37 % STEPS) {
        rewind.show(&recorder, step);
        let trees = rewind.world().resource::<HitboxTrees>();
        for &(entity, bounds) in &history[step as usize] {
            assert_eq!(
                rewind.stand_in(entity).and_then(|it| trees.bounds(it)),
                Some(bounds),
                "{step} {entity}"
            );
        }
    }
}

#[test]
fn each_trace_leads_from_the_start_to_the_end() {
    let (recorder, history) = record();
    for (step, hitboxes) in (0..STEPS).zip(&history).step_by(3) {
        for &(entity, _) in hitboxes {
            let trace = recorder.trace(step, entity).unwrap();
            assert!(largest_gap(&trace) < 1e-3, "step {step}:\n{trace}");
        }
    }
}

#[test]
fn any_step_of_any_hitbox_exports() {
    let (recorder, history) = record();
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..std::env::var("HITBOX_SEEDS").map_or(200, |count| count.parse().unwrap()) {
        let step = rng.u64(..STEPS);
        let (entity, _) = rng.choice(&history[step as usize]).unwrap();
        let trace = recorder.trace(step, *entity).unwrap();
        assert_eq!(recorder.export(step, *entity).err(), None, "step {step}:\n{trace}");
    }
}
