//! A character under `bevy_ggrs`, set up as the manual says.

// Each test binary uses a part of these.
#[path = "motion/game.rs"]
#[allow(dead_code)]
mod game;
#[path = "motion/level.rs"]
mod level;

use std::time::Duration;

use bevy::{ecs::schedule::SingleThreadedExecutor, time::TimeUpdateStrategy};
use bevy_ggrs::{LocalInputs, prelude::*};
use bevy_hitbox::CollisionState;
use bevy_hitbox_motion::MotionState;
use fastrand::Rng;

use game::*;

type Config = GgrsConfig<u8>;

#[derive(Resource, Clone, Copy, Default, Hash)]
struct Record {
    steps: u64,
    position: [u32; 3],
}

#[derive(Resource, Default)]
struct Mismatches(u32);

fn press(mut intent: Single<&mut Intent>, record: Res<Record>) {
    **intent = level::intent(&mut Rng::with_seed(record.steps / 14));
}

fn record(hero: Single<&Transform, With<Intent>>, mut record: ResMut<Record>) {
    *record =
        Record { steps: record.steps + 1, position: hero.translation.to_array().map(f32::to_bits) };
}

/// The number of checksums that differed in a sync test.
fn mismatches(seed: u64, set_up: fn(&mut App)) -> u32 {
    let mut app = App::new();
    let session =
        SessionBuilder::<Config>::new().with_num_players(1).unwrap().with_check_distance(5);
    app.add_plugins((MinimalPlugins, GgrsPlugin::<Config>::default()))
        .add_plugins((CollisionPlugin::new(GgrsSchedule), MotionPlugin::new(GgrsSchedule)))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / 60))
        .insert_resource(Session::SyncTest(session.start_synctest_session().unwrap()))
        .init_resource::<Mismatches>()
        .init_resource::<Record>()
        .add_observer(|_: On<SyncTestMismatch>, mut count: ResMut<Mismatches>| count.0 += 1)
        .add_systems(ReadInputs, |mut commands: Commands| {
            commands.insert_resource(LocalInputs::<Config>([(0, 0)].into()))
        })
        .add_systems(
            GgrsSchedule,
            (press.before(MotionSystems::Prepare), record.after(MotionSystems::React)),
        )
        .register_required_components::<Name, Rollback>()
        .rollback_resource_with_copy::<Record>()
        .checksum_resource_with_hash::<Record>()
        .rollback_resource_with_clone::<CollisionState>()
        .rollback_component_with_copy::<Transform>()
        .rollback_component_with_copy::<Touching>()
        .rollback_component_with_copy::<Ground>()
        .rollback_component_with_clone::<MoveHits>()
        .rollback_component_with_clone::<Hitbox>()
        .rollback_component_with_copy::<DropThrough>()
        .rollback_component_with_copy::<Velocity>()
        .rollback_component_with_copy::<MotionState>()
        .rollback_component_with_copy::<AirJumps>()
        .rollback_component_with_copy::<Climb>()
        .rollback_component_with_clone::<Crouch>()
        .rollback_component_with_copy::<Dash>()
        .rollback_component_with_copy::<LedgeGrab>();
    set_up(&mut app);
    level::level(app.world_mut(), &mut Rng::with_seed(seed));
    app.finish();
    for (_, schedule) in app.world_mut().resource_mut::<Schedules>().iter_mut() {
        schedule.set_executor(SingleThreadedExecutor::new());
    }
    while app.world().resource::<Record>().steps < 300
        && app.world().resource::<Mismatches>().0 == 0
    {
        app.update();
    }
    app.world().resource::<Mismatches>().0
}

#[test]
fn a_sync_test_finds_no_difference() {
    for seed in 0..3 {
        assert_eq!(
            mismatches(seed, |app| _ = app.rollback_component_with_copy::<CharacterState>()),
            0,
            "seed {seed}"
        );
    }
}

#[test]
fn a_rollback_without_the_characters_state_is_caught() {
    assert!(mismatches(0, |_| {}) > 0);
}
