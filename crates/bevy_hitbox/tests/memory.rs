//! What the plugin allocates. The tests take turns, because they count for the whole process.

use std::{
    alloc::System,
    sync::{Mutex, MutexGuard, PoisonError},
};

use bevy::{
    ecs::schedule::SingleThreadedExecutor,
    prelude::*,
    time::{TimePlugin, TimeUpdateStrategy},
};
use bevy_hitbox::{
    Bounds,
    prelude::*,
    tree::{Cast, Next},
};
use fastrand::Rng;
use stats_alloc::{INSTRUMENTED_SYSTEM, StatsAlloc};

#[global_allocator]
static HEAP: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

fn take_turn() -> MutexGuard<'static, ()> {
    static TURN: Mutex<()> = Mutex::new(());
    TURN.lock().unwrap_or_else(PoisonError::into_inner)
}

fn allocations(work: impl FnOnce()) -> usize {
    let count = || HEAP.stats().allocations + HEAP.stats().reallocations;
    let before = count();
    work();
    count() - before
}

fn bytes_in_use() -> usize {
    let stats = HEAP.stats();
    stats.bytes_allocated - stats.bytes_deallocated
}

#[derive(Component)]
struct Velocity(Vec3);

fn app() -> App {
    let mut app = App::new();
    app.add_plugins((TimePlugin, CollisionPlugin::default()))
        .insert_resource(TimeUpdateStrategy::FixedTimesteps(1))
        .add_systems(Update, |mut movers: Query<(&mut Transform, &Velocity)>| {
            movers
                .iter_mut()
                .for_each(|(mut transform, velocity)| transform.translation += velocity.0);
        });
    for (_, schedule) in app.world_mut().resource_mut::<Schedules>().iter_mut() {
        schedule.set_executor(SingleThreadedExecutor::new());
    }
    app
}

/// A box in a world of this side: a trigger, a bullet, a wall, or a dynamic solid.
fn spawn(world: &mut World, rng: &mut Rng, side: f32) -> Entity {
    let mut random = || vec3(rng.f32(), rng.f32(), 0.0);
    let (at, size, velocity) =
        (random() * side, random() * 16.0 + 8.0, Velocity(random() * 4.0 - vec3(2.0, 2.0, 0.0)));
    let mut entity =
        world.spawn((Hitbox::rectangle(size.x, size.y), Transform::from_translation(at)));
    match rng.u8(..5) {
        0 => entity.insert(Solid::Static),
        1 => entity.insert((velocity, Solid::Dynamic)),
        2 => entity.insert((velocity, Solid::Dynamic, Swept)),
        3 => entity.insert((velocity, Swept)),
        _ => entity.insert(velocity),
    }
    .id()
}

fn crowd(count: usize) -> App {
    let (mut app, mut rng) = (app(), Rng::with_seed(1));
    (0..count).for_each(|_| _ = spawn(app.world_mut(), &mut rng, 48.0 * (count as f32).sqrt()));
    (0..30).for_each(|_| app.update());
    app
}

#[test]
fn allocations_in_a_steady_step_do_not_grow_with_the_number_of_hitboxes() {
    let _turn = take_turn();
    let [few, many] = [500, 10_000].map(|count| {
        let mut app = crowd(count);
        (0..10).map(|_| allocations(|| app.update())).min().unwrap()
    });
    assert!(many <= few + 5, "{few} and {many}");
}

#[test]
fn nor_do_they_grow_with_the_number_of_turned_cuboids() {
    let _turn = take_turn();
    let [few, many] = [200, 4000].map(|count| {
        let (mut app, mut rng) = (app(), Rng::with_seed(1));
        let mut random = || vec3(rng.f32(), rng.f32(), rng.f32());
        for _ in 0..count {
            let pose = Transform::from_translation(random() * 30.0 * (count as f32).cbrt())
                .with_rotation(Quat::from_scaled_axis(random()));
            let cuboid = Hitbox::cuboid(8.0, 12.0, 16.0).rotating();
            app.world_mut().spawn((cuboid, pose, Swept, Velocity(random() * 4.0 - 2.0)));
        }
        (0..20).for_each(|_| app.update());
        (0..10).map(|_| allocations(|| app.update())).min().unwrap()
    });
    assert!(many <= few + 5, "{few} and {many}");
}

#[test]
fn searching_a_tree_allocates_nothing() {
    let _turn = take_turn();
    let (app, mut found) = (crowd(2000), 0);
    let tree = app.world().resource::<HitboxTrees>().dynamic_tree();
    let mut search = || {
        found += tree.query(Bounds::from_corners(Vec2::ZERO, Vec2::splat(2000.0))).count();
        tree.pairs().for_each(|_, _| found += 1);
        for cast in [Cast::ray(Vec2::ZERO, Vec2::ONE), Cast::around(Vec2::ZERO)] {
            tree.cast(&cast, |_, _| Next::Continue);
        }
    };
    // The test harness allocates now and then, on another thread.
    assert_eq!((0..5).map(|_| allocations(&mut search)).min(), Some(0));
    assert!(found > 1000);
}

/// Replaces a box in each step, and returns by how many bytes the heap grew after the first fifth.
fn growth_under_churn(mut app: App, steps: usize) -> usize {
    let mut rng = Rng::with_seed(2);
    let mut all = [(); 12].map(|()| spawn(app.world_mut(), &mut rng, 50.0));
    let mut settled = 0;
    for step in 0..steps {
        app.world_mut().despawn(all[step % all.len()]);
        all[step % all.len()] = spawn(app.world_mut(), &mut rng, 50.0);
        app.update();
        if step == steps / 5 {
            settled = bytes_in_use();
        }
    }
    bytes_in_use().saturating_sub(settled)
}

#[test]
fn memory_is_flat_under_churn() {
    let _turn = take_turn();
    assert!(growth_under_churn(app(), 100_000) < 40_000);
}

#[test]
fn memory_is_flat_while_virtual_time_is_paused() {
    let _turn = take_turn();
    let mut app = app();
    app.insert_resource(TimeUpdateStrategy::Automatic)
        .world_mut()
        .resource_mut::<Time<Virtual>>()
        .pause();
    // Without a limit, the messages would take 10 MB.
    assert!(growth_under_churn(app, 25_000) < 2_000_000);
}

#[test]
fn a_pile_of_a_hundred_thousand_stays_small_and_clears() {
    let _turn = take_turn();
    let (mut app, before) = (app(), bytes_in_use());
    let solid = (Hitbox::rectangle(8.0, 8.0), Solid::Dynamic, Swept);
    let pile = Vec::from_iter(app.world_mut().spawn_batch((0..100_000).map(|_| solid.clone())));
    let step = |app: &mut App| {
        app.update();
        assert!(bytes_in_use() - before < 200 << 20);
        let mut events = app.world_mut().resource_mut::<Messages<CollisionEvent>>();
        Vec::from_iter(events.drain().map(|event| event.phase))
    };
    assert_eq!([step(&mut app), step(&mut app)], [[]; 2]);
    pile[2..].iter().for_each(|&entity| _ = app.world_mut().despawn(entity));
    assert_eq!(step(&mut app), [CollisionPhase::Started]);
}

#[test]
fn a_mesh_takes_at_most_a_hundred_bytes_a_triangle_and_its_instances_share_them() {
    let _turn = take_turn();
    let (mut app, mut rng, triangles) = (app(), Rng::with_seed(1), 2 * 150 * 150);
    app.update();
    let before = bytes_in_use();
    let mesh = Hitbox::height_field((0..151 * 151).map(|_| rng.f32()), 151, Vec2::splat(150.0));
    for index in 0..20 {
        let pose = Transform::from_xyz(200.0 * index as f32, 0.0, 0.0)
            .with_rotation(Quat::from_rotation_y(index as f32));
        app.world_mut().spawn((mesh.clone(), Solid::Static, pose));
    }
    app.update();
    let each = (bytes_in_use() - before) / triangles;
    assert!((18..=100).contains(&each), "{each}");
}
