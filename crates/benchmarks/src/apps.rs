//! Runs each scene in an app with each engine, checks that they agree, and prints the times.

#[cfg(feature = "avian")]
mod avian;
mod characters;
mod crowding;
pub mod engine;
#[cfg(feature = "jolt")]
mod jolt;
mod memory;
pub mod ours;
mod rapier;
#[cfg(feature = "rapier3d")]
mod rapier3d;
pub mod scene;
mod shots;

use std::error::Error;

use bevy::prelude::*;
use clap::ValueEnum;

use crowding::Crowding;
use engine::{EMPTY, Engine, Starts, median, time};
use scene::{Motion, Scene, is_on_the_hills};
use shots::Shots;

#[derive(clap::Args)]
pub struct Options {
    /// Run only these scenes.
    #[arg(long, value_delimiter = ',')]
    scene: Vec<Scene>,
    /// The numbers of hitboxes, in place of each scene's own.
    #[arg(long, value_delimiter = ',')]
    n: Vec<usize>,
    /// Leave out the peers.
    #[arg(long)]
    alone: bool,
    /// How often each engine plays each scene. A step's quickest time counts.
    #[arg(long, default_value_t = 3)]
    turns: usize,
    /// Instead, measure the memory of a swarm of 100,000, each engine in a process of its own.
    #[arg(long)]
    memory: bool,
    /// What such a process is started with.
    #[arg(long, hide = true)]
    memory_of: Option<usize>,
}

/// A peer's set-up counts only if its number of starts is within this share of ours. Boxes that
/// only touch are a contact to the peers, and rapier's bodies report a step late.
const AGREEMENT: f64 = 0.005;

struct Run {
    engine: Engine,
    /// The quickest time of each step, in ms.
    times: Vec<f64>,
    starts: usize,
    /// The sum of the distances between where things were before the timed steps and after.
    travel: f32,
    crowding: Option<Crowding>,
    /// Whether any hiker has fallen through its ground, or left it.
    has_strayed: bool,
}

pub fn run(options: &Options) -> Result<(), Box<dyn Error>> {
    let engines = |scene| {
        let mut engines = vec![EMPTY, ours::ENGINE];
        engines.extend(characters::setups(scene));
        if !options.alone {
            #[cfg(feature = "avian")]
            engines.extend(avian::setups(scene));
            engines.extend(rapier::setups(scene));
            #[cfg(feature = "rapier3d")]
            engines.extend(rapier3d::setups(scene));
            #[cfg(feature = "jolt")]
            engines.extend(jolt::setups(scene));
        }
        engines
    };
    if options.memory {
        return memory::run(&engines(Scene::Swarm), options.memory_of);
    }
    for &scene in if options.scene.is_empty() { Scene::value_variants() } else { &options.scene } {
        for &n in if options.n.is_empty() { scene.sizes() } else { &options.n } {
            let new = |engine| Run {
                engine,
                times: vec![f64::MAX; scene.steps(n).1],
                starts: 0,
                travel: 0.0,
                crowding: None,
                has_strayed: false,
            };
            let mut runs = Vec::from_iter(engines(scene).into_iter().map(new));
            for _ in 0..options.turns {
                runs.iter_mut().for_each(|run| run.play(scene, n));
            }
            print(scene, n, &runs)?;
        }
    }
    Ok(())
}

impl Run {
    fn play(&mut self, scene: Scene, n: usize) {
        let (mut app, things) = (self.engine.app(scene), scene.things(n));
        let spawning = time(|| {
            self.engine.spawn(&mut app, &things);
            app.update();
        });
        let mut shots = Shots::new(&mut app, scene, &things);
        let mut step = |app: &mut App| {
            shots.replace_some(app.world_mut(), &self.engine);
            app.update();
        };
        (0..scene.steps(n).0).for_each(|_| step(&mut app));
        let before = positions(app.insert_resource(Starts::default()));
        for quickest in &mut self.times {
            let ms = if scene == Scene::Spawning { spawning } else { time(|| step(&mut app)) };
            *quickest = quickest.min(ms);
        }
        self.starts = *app.world_mut().resource_mut::<Starts>().0.get_mut();
        self.travel = before.iter().zip(positions(&mut app)).map(|(a, b)| a.distance(b)).sum();
        self.has_strayed = match scene {
            Scene::Hills => !positions(&mut app).iter().all(is_on_the_hills),
            Scene::Terrain => !positions(&mut app).iter().all(crate::terrain::is_on_it),
            _ => false,
        };
        self.crowding = matches!(scene, Scene::Horde | Scene::RoundHorde)
            .then(|| Crowding::of(positions(&mut app), scene == Scene::RoundHorde));
    }
}

fn positions(app: &mut App) -> Vec<Vec3> {
    let mut moving = app.world_mut().query_filtered::<&Transform, With<Motion>>();
    moving.iter(app.world()).map(|transform| transform.translation).collect()
}

fn print(scene: Scene, n: usize, runs: &[Run]) -> Result<(), String> {
    let (empty, ours) = (median(&runs[0].times), &runs[1]);
    let agrees = |run: &Run| {
        match scene {
            _ if run.has_strayed => false,
            // Each engine pushes in its own way, and only ours reports it here.
            Scene::Walkers | Scene::Lift | Scene::Hills | Scene::Terrain => {
                (0.8..1.25).contains(&(run.travel / ours.travel))
            }
            _ if scene.is_horde() => run.travel > 0.0,
            _ => run.starts.abs_diff(ours.starts) as f64 <= AGREEMENT * ours.starts as f64,
        }
    };
    println!("{scene:?}, {n}");
    for (index, run) in runs.iter().enumerate() {
        let (Engine { name, setup, .. }, ms) = (run.engine, median(&run.times));
        let worst = run.times.iter().copied().fold(0.0, f64::max);
        print!("  {name:<12}{setup:<14}{ms:>9.3} ms, worst {worst:>9.3}");
        if let Some(crowding) = run.crowding.as_ref().filter(|_| index > 0) {
            print!(", {crowding}");
        }
        match index {
            0 => println!(),
            1 => println!(", {:>7} starts, {:.3} ms above the empty app", run.starts, ms - empty),
            _ if !agrees(run) => println!(", {:>7} starts, which disagrees", run.starts),
            _ if median(&ours.times) <= empty => println!(", {:>7} starts", run.starts),
            _ => {
                let factor = (ms - empty) / (median(&ours.times) - empty);
                println!(", {:>7} starts, {factor:.1}x ours", run.starts);
            }
        }
    }
    if ours.has_strayed {
        return Err("a hiker of ours has left its ground".into());
    }
    let mut peers = runs[2..].chunk_by(|a, b| a.engine.name == b.engine.name);
    match peers.find(|setups| !setups.iter().any(agrees)) {
        Some(setups) => Err(format!("no set-up of {} agrees", setups[0].engine.name)),
        None => Ok(()),
    }
}
