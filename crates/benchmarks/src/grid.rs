//! What it costs to make a grid, to edit it, to move it and to ask it.

use std::hint::black_box;

use bevy::{ecs::system::SystemState, prelude::*};
use bevy_hitbox::{GridError, prelude::*};
use fastrand::Rng;

use crate::apps::{
    engine::{median, time},
    ours,
    scene::Scene,
};

const SIDE: u32 = 1000;
const CHUNK: u32 = 32;

pub fn run() -> Result<(), GridError> {
    level()?;
    chunks()
}

/// The collision step alone, since the rest of a frame varies by more than an edit takes.
fn step(app: &mut App) {
    app.world_mut().run_schedule(FixedPostUpdate);
}

/// 1,000 x 1,000 cells that are a quarter full at random.
fn level() -> Result<(), GridError> {
    let mut rng = Rng::with_seed(1);
    let cells = (0..SIDE * SIDE).map(|index| uvec2(index % SIDE, index / SIDE));
    let full = Vec::from_iter(cells.filter(|_| rng.u8(..4) == 0));
    let (mut readies, mut app, mut entity) = (Vec::new(), App::new(), Entity::PLACEHOLDER);
    for _ in 0..9 {
        app = ours::ENGINE.app(Scene::Idle);
        let mut grid = TileGrid::new(UVec2::splat(SIDE), Vec2::splat(16.0))?;
        readies.push(time(|| {
            full.iter().for_each(|&cell| grid.set(cell, Tile::SOLID).expect("it is inside"));
            entity = app.world_mut().spawn(grid).id();
            app.update();
        }));
    }
    println!("{} cells, set one by one, are ready in {:.1} ms", full.len(), median(&readies));

    let mut without = ours::ENGINE.app(Scene::Idle);
    let mut times = [const { Vec::new() }; 4];
    for _ in 0..2000 {
        times[0].push(time(|| step(&mut without)));
        times[1].push(time(|| step(&mut app)));
        let cell = uvec2(rng.u32(..SIDE), rng.u32(..SIDE));
        times[2].push(time(|| {
            let mut grid = app.world_mut().get_mut::<TileGrid>(entity).expect("it was spawned");
            let tile = grid.get(cell).xor(Some(Tile::SOLID));
            grid.set(cell, tile).expect("it is inside");
            step(&mut app);
        }));
        app.world_mut().get_mut::<Transform>(entity).expect("it was spawned").translation.x += 1.0;
        times[3].push(time(|| step(&mut app)));
    }
    let [without, idle, edited, moved] = times.map(|times| median(&times));
    println!("An idle step takes {idle:.4} ms, and {without:.4} ms with no grid");
    println!("An edit adds {:.4} ms, and a move {:.4} ms", edited - idle, moved - idle);

    let mut state = SystemState::<HitboxQuery>::new(app.world_mut());
    let (hitboxes, all) =
        (state.get(app.world()).expect("the plugin is there"), HitboxFilter::all());
    let mut point = || vec2(rng.f32(), rng.f32()) * 14_000.0 + 2000.0;
    let lines = Vec::from_iter((0..10_000).map(|_| (point(), point())));
    let rays = [(); 9].map(|()| {
        time(|| {
            lines
                .iter()
                .for_each(|&(from, to)| _ = black_box(hitboxes.ray(from, to - from, 1e3, &all)))
        })
    });
    println!("10,000 rays take {:.2} ms", median(&rays));
    Ok(())
}

/// Chunks of 32 x 32 x 32 cells. Each is filled from an array, spawned and stepped.
fn chunks() -> Result<(), GridError> {
    let mut rng = Rng::with_seed(1);
    let cells = || {
        (0..CHUNK.pow(3)).map(|index| uvec3(index, index / CHUNK, index / CHUNK / CHUNK) % CHUNK)
    };
    let depth = |cell: Vec3| 16.0 + 5.0 * (cell.x * 0.3).sin() * (cell.z * 0.2).cos() - cell.y;
    let hills =
        Vec::from_iter(cells().map(|cell| depth(cell.as_vec3()).clamp(0.0, 3.0).ceil() as u16));
    let noise = Vec::from_iter(cells().map(|_| rng.u16(..4)));
    for (name, tags) in [("hills", &hills), ("noise", &noise)] {
        let (mut app, mut times) = (ours::ENGINE.app(Scene::Idle), [const { Vec::new() }; 3]);
        let root = app.world_mut().spawn(Transform::IDENTITY).id();
        let tile_at = |cell: UVec3| {
            let tag = tags[cell.dot(uvec3(1, CHUNK, CHUNK * CHUNK)) as usize];
            (tag != 0).then_some(Tile::SOLID.with_tag(tag))
        };
        for index in 0..256 {
            let mut grid = TileGrid::new_3d(UVec3::splat(CHUNK), Vec3::ONE)?;
            let corner = (uvec3(index % 16, 0, index / 16) * CHUNK).as_vec3();
            times[0].push(time(|| {
                grid.fill_with(UVec3::ZERO, UVec3::splat(CHUNK - 1), tile_at)
                    .expect("they are inside");
                app.world_mut().spawn((grid, Transform::from_translation(corner), ChildOf(root)));
                step(&mut app);
            }));
            // Cells are merged when something first comes near, and these boxes come near them all.
            let mut state = SystemState::<HitboxQuery>::new(app.world_mut());
            let hitboxes = state.get(app.world()).expect("the plugin is there");
            let spots = Vec::from_iter(cells().filter(|cell| cell % 8 == UVec3::splat(4)));
            times[1].push(time(|| {
                for spot in &spots {
                    black_box(hitboxes.fits(
                        corner + spot.as_vec3(),
                        Vec3::ONE,
                        &HitboxFilter::all(),
                    ));
                }
            }));
        }
        for _ in 0..50 {
            app.world_mut().get_mut::<Transform>(root).expect("it was spawned").translation.x -=
                32.0;
            times[2].push(time(|| step(&mut app)));
        }
        let [ready, visited, shifted] = times.map(|times| median(&times));
        println!(
            "A chunk of {name} is ready in {ready:.3} ms, and the first visit to all of it takes {visited:.3} ms. \
             Moving the root of 256 takes {shifted:.3} ms"
        );
    }
    Ok(())
}
