//! Whether upkeep holds a tree's quality for good.

use std::{hint::black_box, time::Instant};

use super::{
    library::{Digest, Library},
    ours::Ours,
    scene::{Scene, World},
};

const TICKS: usize = 10_000;

/// Prints what queries cost on a tree that has lived through many ticks, over a fresh build.
pub fn run(n: usize) {
    for scene in [Scene::Churn, Scene::Swarm] {
        let mut world = World::new(scene, n);
        let mut aged = Ours::build(false, &world.rects);
        for _ in 0..TICKS {
            world.advance();
            aged.tick(&world, &mut Digest::default());
        }
        let mut trees = [aged, Ours::build(false, &world.rects)];
        let (mut boxes, mut rays) = ([f64::MAX; 2], [f64::MAX; 2]);
        for _ in 0..200 {
            world.aim();
            for (i, tree) in trees.iter_mut().enumerate() {
                boxes[i] =
                    boxes[i].min(seconds(|digest| tree.query(&world.rects, &world.probes, digest)));
                rays[i] =
                    rays[i].min(seconds(|digest| tree.cast(&world.rects, &world.rays, digest)));
            }
        }
        let [aged, fresh] = trees.map(|ours| ours.tree.stats().cost);
        println!(
            "{scene} {n}, after {TICKS} ticks over fresh: box queries {:.2}x, rays {:.2}x, surface-area cost {:.2}x",
            boxes[0] / boxes[1],
            rays[0] / rays[1],
            aged / fresh,
        );
    }
}

fn seconds(work: impl FnOnce(&mut Digest)) -> f64 {
    let (start, mut digest) = (Instant::now(), Digest::default());
    work(&mut digest);
    black_box(digest);
    start.elapsed().as_secs_f64()
}
