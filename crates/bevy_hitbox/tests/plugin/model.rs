//! Random histories in a fixed schedule, with each step held to a reference.

mod edits;
mod motion;
mod prediction;
mod reference;

use std::collections::BTreeSet;

use bevy::{
    ecs::schedule::SingleThreadedExecutor,
    time::{TimePlugin, TimeUpdateStrategy},
};
use bevy_hitbox::CollisionState;
use fastrand::Rng;

use crate::scene::*;
use edits::Player;
use reference::{Facts, is_squeezed, judge};

/// The frames of one history, which has about twice as many steps.
const FRAMES: usize = 60;

#[derive(Resource, Default)]
struct Audit {
    /// The world after push-out, before any observer has changed it.
    facts: Vec<Facts>,
    open: BTreeSet<[Entity; 2]>,
    /// Each event, without its entities.
    log: Vec<String>,
    /// The length of the log when two boxes first coincided. From then on, ids may decide an order.
    tied_at: Option<usize>,
    /// The bodies that had no room in the last step, or were still on their way out after that.
    were_crushed: Vec<Entity>,
    steps: usize,
}

fn note_facts(world: &mut World, hitboxes: &mut QueryState<Entity, With<Hitbox>>) {
    let facts = hitboxes.iter(world).map(|entity| Facts::of(world, entity)).collect();
    world.resource_mut::<Audit>().facts = facts;
}

fn restore(world: &mut World) {
    world.insert_resource(world.resource::<CollisionState>().clone());
}

/// A contact starts only while it is closed, and ends only while it is open.
fn follow(open: &mut BTreeSet<[Entity; 2]>, event: &CollisionEvent) {
    let pair = [event.entity.min(event.other), event.entity.max(event.other)];
    assert!(if event.started() { open.insert(pair) } else { open.remove(&pair) }, "{event:?}");
}

fn check(
    mut audit: ResMut<Audit>,
    mut events: MessageReader<CollisionEvent>,
    mut crushes: MessageReader<CrushEvent>,
    trees: Res<HitboxTrees>,
) {
    let Audit { facts, open, log, tied_at, were_crushed, steps } = &mut *audit;
    let earlier_events = log.len();
    *steps += 1;
    assert_eq!(trees.validate(), Ok(()));
    for event in events.read() {
        follow(open, event);
        let CollisionEvent { phase, point, normal, depth, fraction, blocks, .. } = event;
        log.push(format!("{steps} {phase:?} {point} {normal} {depth} {fraction} {blocks}"));
    }
    let crushed = Vec::from_iter(crushes.read().map(|crush| crush.entity));
    let mut explained = 0;
    for (a, b) in facts.iter().flat_map(|a| facts.iter().map(move |b| (a, b))) {
        if a.entity < b.entity {
            let (verdict, is_open) = (judge(a, b), open.contains(&[a.entity, b.entity]));
            // A crush must be reported, and the reference must see for itself that there is no room.
            let is_crushed = |body: &Facts, solid: &Facts| {
                crushed.contains(&body.entity)
                    && (is_squeezed(body, solid, facts) || were_crushed.contains(&body.entity))
            };
            assert!(
                if is_open { verdict.may_meet } else { !verdict.must_meet },
                "step {steps}: open is {is_open} for {:?} and {:?}",
                a.parts,
                b.parts
            );
            assert!(
                !verdict.is_inside
                    || a.is_nested
                    || b.is_nested
                    || is_crushed(a, b)
                    || is_crushed(b, a),
                "step {steps}: {:?} is in {:?}",
                a.parts,
                b.parts
            );
            explained += usize::from(is_open);
            if a.parts.iter().any(|part| b.parts.contains(part)) {
                tied_at.get_or_insert(earlier_events);
            }
        }
    }
    *were_crushed = crushed;
    assert_eq!(explained, open.len(), "step {steps}: a contact has outlived a hitbox");
}

/// What must make no difference to a history.
#[derive(Clone, Copy, PartialEq)]
enum Disturbance {
    None,
    /// The plugin's state is restored after each step.
    Restores,
    /// The entities have other ids.
    Ids,
}

/// Plays a history, and at last despawns everything.
fn play(seed: u64, disturbance: Disturbance) -> Audit {
    let (restores, spare_ids) = match disturbance {
        Disturbance::None => (false, 0),
        Disturbance::Restores => (true, 0),
        Disturbance::Ids => (false, 300),
    };
    let mut app = App::new();
    app.add_plugins((TimePlugin, CollisionPlugin::new(FixedPostUpdate)))
        .insert_resource(Player { rng: Rng::with_seed(seed), all: Vec::new() })
        .init_resource::<Audit>()
        .add_systems(FixedUpdate, edits::play)
        .add_systems(Update, edits::play)
        .add_systems(
            FixedPostUpdate,
            note_facts.after(CollisionSystems::Resolve).before(CollisionSystems::Report),
        )
        .add_systems(FixedLast, (check, restore.run_if(move || restores)).chain());
    for (_, schedule) in app.world_mut().resource_mut::<Schedules>().iter_mut() {
        schedule.set_executor(SingleThreadedExecutor::new());
    }
    let (world, mut rng) = (app.world_mut(), Rng::with_seed(!seed));
    let spare = Vec::from_iter((0..spare_ids).map(|_| world.spawn_empty().id()));
    spare.into_iter().for_each(|entity| _ = world.despawn(entity));

    let timestep = Time::<Fixed>::default().timestep();
    for _ in 0..FRAMES {
        app.insert_resource(TimeUpdateStrategy::ManualDuration(timestep * rng.u32(0..=4)));
        let mut time = app.world_mut().resource_mut::<Time<Virtual>>();
        if rng.u8(..8) == 0 {
            time.pause()
        } else {
            time.unpause()
        }
        app.update();
    }
    let world = app.world_mut();
    for entity in world.remove_resource::<Player>().unwrap().all {
        _ = world.try_despawn(entity);
    }
    world.run_schedule(FixedPostUpdate);
    world.run_schedule(FixedLast);
    world.remove_resource().unwrap()
}

/// As those of a system with no order in the plugin's schedule may be.
#[test]
fn edits_between_the_stages_keep_starts_and_ends_paired() {
    use CollisionSystems::*;
    for seed in 0..seeds(20) {
        println!("seed {seed}");
        let (mut s, mut open) = (Scene::default(), BTreeSet::new());
        s.app.insert_resource(Player { rng: Rng::with_seed(seed), all: Vec::new() });
        for pair in [ReadTransforms, Resolve, BroadPhase, NarrowPhase, Report].windows(2) {
            s.app.add_systems(PostUpdate, edits::play.after(pair[0]).before(pair[1]));
        }
        for _ in 0..FRAMES {
            s.step().events.iter().for_each(|event| follow(&mut open, event));
        }
        assert_eq!(s.totals.0 - s.totals.1, open.len());
        assert!(s.totals.1 > 0);
    }
}

#[test]
fn random_histories_agree_with_the_reference_whatever_the_ids_and_after_any_restore() {
    let (mut steps, mut events, mut compared) = (0, 0, 0);
    // In the last, a body is near the box that a platform had in an earlier step.
    for seed in (0..seeds(20)).chain([43]) {
        println!("seed {seed}, after {steps} steps");
        let [plain, restored, renumbered] =
            [Disturbance::None, Disturbance::Restores, Disturbance::Ids].map(|it| play(seed, it));
        assert!(plain.open.is_empty() && !plain.log.is_empty());
        assert_same(&plain.log, &restored.log);
        match plain.tied_at {
            Some(end) => assert_same(&plain.log[..end], &renumbered.log[..end]),
            None => assert_same(&plain.log, &renumbered.log),
        }
        events += plain.log.len();
        compared += plain.tied_at.unwrap_or(plain.log.len());
        steps += plain.steps + restored.steps + renumbered.steps;
    }
    assert!(compared * 10 >= events * 9, "ties left only {compared} of {events} events to compare");
}

#[track_caller]
fn assert_same(expected: &[String], found: &[String]) {
    assert_eq!(expected.iter().zip(found).find(|(a, b)| a != b), None);
    assert_eq!(expected.len(), found.len());
}
