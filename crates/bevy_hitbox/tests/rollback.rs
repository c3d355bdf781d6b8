//! The plugin under `bevy_ggrs`, set up as the manual says.
#![cfg(feature = "frames")]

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

use std::time::Duration;

use bevy::{ecs::schedule::SingleThreadedExecutor, prelude::*, time::TimeUpdateStrategy};
use bevy_ggrs::{LocalInputs, prelude::*};
use bevy_hitbox::{CollisionState, prelude::*};

use yard::{Bullet, Label, Record, Velocity};

type Config = GgrsConfig<u8>;

#[derive(Resource, Default)]
struct Mismatches(u32);

/// Plays a sync test, and returns its record and the number of checksums that differed.
fn play(frames: u32, set_up: fn(&mut App)) -> (Record, u32) {
    let mut app = App::new();
    let session =
        SessionBuilder::<Config>::new().with_num_players(1).unwrap().with_check_distance(7);
    app.add_plugins((MinimalPlugins, AssetPlugin::default(), GgrsPlugin::<Config>::default()))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / 60))
        .insert_resource(Session::SyncTest(session.start_synctest_session().unwrap()))
        .init_resource::<Mismatches>()
        .add_observer(|_: On<SyncTestMismatch>, mut count: ResMut<Mismatches>| count.0 += 1)
        .add_systems(ReadInputs, |mut commands: Commands| {
            commands.insert_resource(LocalInputs::<Config>([(0, 0)].into()));
        })
        .rollback_resource_with_copy::<Record>()
        .checksum_resource_with_hash::<Record>()
        .rollback_component_with_copy::<Transform>()
        .rollback_component_with_copy::<Velocity>()
        .rollback_component_with_copy::<Teleport>()
        .rollback_component_with_clone::<TileGrid>()
        .rollback_component_with_copy::<Touching>()
        .update_component_with_map_entities::<Touching>()
        .rollback_component_with_copy::<Up>()
        .rollback_component_with_clone::<MoveHits>()
        .update_component_with_map_entities::<MoveHits>()
        .rollback_component_with_copy::<arena::Shot>()
        .rollback_component_with_copy::<HitsLeft>()
        .rollback_component_with_clone::<Ignores>()
        .update_component_with_map_entities::<Ignores>()
        // Half of the bullets are really despawned, and come back under new ids with only these.
        .rollback_component_with_copy::<Label>()
        .rollback_component_with_copy::<Bullet>()
        .rollback_component_with_copy::<Swept>()
        .rollback_component_with_clone::<Hitbox>()
        .register_required_components::<Label, Rollback>()
        .add_observer(spend_bullet)
        .add_systems(
            GgrsSchedule,
            animate.after(yard::Drive).before(CollisionSystems::ReadTransforms),
        );
    yard::add(&mut app, GgrsSchedule, 1, 0);
    arm_crates(app.world_mut());
    hills::add(&mut app, GgrsSchedule, 1, 0);
    harbour::add(&mut app, GgrsSchedule, 1, 0);
    moon::add(&mut app, GgrsSchedule, 0);
    arena::add(&mut app, GgrsSchedule, 1, 0);
    set_up(&mut app);
    app.finish();
    // Waking threads would take most of the time of so small a step.
    for (_, schedule) in app.world_mut().resource_mut::<Schedules>().iter_mut() {
        schedule.set_executor(SingleThreadedExecutor::new());
    }
    while app.world().resource::<Record>().steps < frames
        && app.world().resource::<Mismatches>().0 == 0
    {
        app.update();
    }
    (*app.world().resource(), app.world().resource::<Mismatches>().0)
}

fn spend_bullet(
    hit: On<CollisionEvent>,
    bullets: Query<&Velocity, With<Bullet>>,
    mut commands: Commands,
) {
    match bullets.get(hit.entity) {
        Ok(velocity) if hit.started() && velocity.0.x > 0.0 => {
            commands.entity(hit.entity).despawn()
        }
        Ok(_) if hit.started() => commands.entity(hit.entity).despawn_rollback(),
        _ => {}
    }
}

/// Gives some crates a blade that swings.
fn arm_crates(world: &mut World) {
    let blades =
        (1..4).map(|index| (index, Hitbox::circle(3.0).with_offset(Vec3::X * 7.0 * index as f32)));
    let sheet = world.add_asset(HitboxSheet::default().with_group("blade", default(), blades));
    let crates = Vec::from_iter(world.query_filtered::<Entity, With<StepUp>>().iter(world));
    for entity in crates.into_iter().take(4) {
        let sprite = Sprite::from_atlas_image(default(), default());
        world.entity_mut(entity).insert((sprite, HitboxFrames(sheet.clone())));
    }
}

/// Sprites follow from what is rolled back. Now and then their crates jump to the top.
fn animate(
    mut armed: Query<(Entity, &mut Sprite, &mut Transform, &Velocity)>,
    record: Res<Record>,
    mut commands: Commands,
) {
    for (entity, mut sprite, mut transform, velocity) in &mut armed {
        sprite.flip_x = velocity.0.x < 0.0;
        sprite.texture_atlas.as_mut().unwrap().index = record.steps as usize / 3 % 5;
        if record.steps % 170 == 100 {
            transform.translation.y = 300.0 + 20.0 * velocity.0.x;
            commands.entity(entity).insert(Teleport);
        }
    }
}

#[test]
fn a_sync_test_with_a_rollback_of_seven_frames_finds_no_difference() {
    let (record, mismatches) = play(2000, |app| {
        app.rollback_resource_with_clone::<CollisionState>()
            .update_resource_with_map_entities::<CollisionState>();
    });
    assert_eq!((record.steps, mismatches), (2000, 0));
    assert!(record.events > 10_000 && record.crushes > 10, "{} {}", record.events, record.crushes);
}

#[test]
fn a_rollback_without_the_collision_state_is_caught() {
    assert_eq!(play(100, |_| {}).1, 1);
}
