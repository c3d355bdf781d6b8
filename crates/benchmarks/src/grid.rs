//! A grid of 1,000 x 1,000 cells that is a quarter full at random.

use bevy::prelude::*;
use bevy_hitbox::{GridError, prelude::*};
use fastrand::Rng;

use crate::apps::{
    engine::{median, time},
    ours,
    scene::Scene,
};

const SIDE: u32 = 1000;

pub fn run() -> Result<(), GridError> {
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
    let boxes = app.world().resource::<HitboxTrees>().static_tree().len();
    println!("{} cells in {boxes} boxes, ready in {:.1} ms", full.len(), median(&readies));

    // The collision step alone, since the rest of a frame varies by more than an edit takes.
    let step = |app: &mut App| app.world_mut().run_schedule(FixedPostUpdate);
    let mut without = ours::ENGINE.app(Scene::Idle);
    let mut times = [const { Vec::new() }; 3];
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
    }
    let [without, idle, edited] = times.map(|times| median(&times));
    println!("An idle step takes {idle:.4} ms, and {without:.4} ms with no grid");
    println!("An edit adds {:.4} ms", edited - idle);
    Ok(())
}
