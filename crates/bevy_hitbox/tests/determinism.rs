//! One long scene, which must give the same bits everywhere. It has a process to itself, so that it
//! can run before there is a thread pool.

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

use bevy::{
    ecs::schedule::SingleThreadedExecutor,
    prelude::*,
    tasks::{ComputeTaskPool, TaskPoolBuilder},
};
use bevy_hitbox::{prelude::*, tree::Padding};

use yard::{Bullet, Record};

/// What every build profile and machine must arrive at. A change to the rules changes it.
const HASH: u64 = 3_483_561_478_861_725_469;

/// The same with slopes, round bodies, meshes and hulls.
const HASH_WITH_HILLS: u64 = 2_447_801_222_368_845_030;

/// The same with ships, conveyors and coins.
const HASH_WITH_HARBOURS: u64 = 4_531_722_169_667_188_265;

/// The same with swings, ricochets and pools.
const HASH_WITH_ARENAS: u64 = 4_809_561_726_644_793_365;

fn play(padding: Padding, shuffle: u64) -> [u64; 4] {
    // Large enough that each stage is shared among threads.
    [[48, 0, 0, 0], [16, 16, 0, 0], [16, 0, 12, 0], [16, 0, 0, 6]]
        .map(|bays| play_bays(bays, padding, shuffle))
}

fn play_bays([bays, hills, harbours, arenas]: [u32; 4], padding: Padding, shuffle: u64) -> u64 {
    let mut app = App::new();
    yard::add(&mut app, Update, bays, shuffle);
    hills::add(&mut app, Update, hills, shuffle);
    if harbours > 0 {
        harbour::add(&mut app, Update, harbours, shuffle);
        moon::add(&mut app, Update, shuffle);
    }
    if arenas > 0 {
        arena::add(&mut app, Update, arenas, shuffle);
    }
    app.edit_schedule(Update, |schedule| _ = schedule.set_executor(SingleThreadedExecutor::new()))
        .add_observer(
            |hit: On<CollisionEvent>, bullets: Query<(), With<Bullet>>, mut commands: Commands| {
                if hit.started() && bullets.contains(hit.entity) {
                    commands.entity(hit.entity).despawn();
                }
            },
        );
    app.world_mut().resource_mut::<HitboxTrees>().set_padding(padding);
    (0..320).for_each(|_| app.world_mut().run_schedule(Update));
    let Record { hash, events, crushes, .. } = *app.world().resource();
    assert!(events > 10_000 && crushes > 100, "{events} {crushes}");
    hash
}

#[cfg_attr(not(target_family = "wasm"), test)]
#[cfg_attr(target_family = "wasm", wasm_bindgen_test::wasm_bindgen_test)]
fn threads_padding_and_spawn_order_change_nothing() {
    let alone = play(Padding::Auto, 0);
    assert!(ComputeTaskPool::try_get().is_none());
    ComputeTaskPool::get_or_init(|| TaskPoolBuilder::new().num_threads(3).build());
    let others = [play(Padding::Absolute(0.0), 1), play(Padding::Relative(2.0), 2)];
    assert_eq!(others, [alone; 2]);
    assert_eq!(alone, [HASH, HASH_WITH_HILLS, HASH_WITH_HARBOURS, HASH_WITH_ARENAS]);
}
