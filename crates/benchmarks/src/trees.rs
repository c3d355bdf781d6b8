//! Runs each scene on each tree, checks that they agree, and prints the times.

mod ageing;
mod box2d;
mod broccoli;
mod library;
mod ours;
mod parry;
mod scene;

use std::time::Instant;

use clap::ValueEnum;

use library::{Digest, Library};
use scene::{Scene, World};

#[derive(clap::Args)]
pub struct Options {
    /// Print only `scene,n,library,mean_ms,max_ms` rows.
    #[arg(long)]
    csv: bool,
    /// Run only these scenes.
    #[arg(long, value_delimiter = ',')]
    scene: Vec<Scene>,
    /// The numbers of boxes.
    #[arg(long, value_delimiter = ',', default_value = "1000,10000,100000")]
    n: Vec<usize>,
    /// Leave out the peers, for profiling.
    #[arg(long)]
    alone: bool,
    /// Instead, compare queries after 10,000 ticks of churn with queries on a fresh build.
    #[arg(long, conflicts_with_all = ["csv", "scene", "alone"])]
    ageing: bool,
}

/// The set-ups take this many turns each. The work of a tick is the same in every turn, so its
/// quickest time is the one least disturbed by the rest of the machine.
const TURNS: usize = 5;

/// One library in one set-up.
struct Contender {
    library: &'static str,
    play: Box<dyn Fn() -> Vec<(f64, Digest)>>,
    /// The quickest time of each tick, in ms.
    times: Vec<f64>,
}

struct Timing {
    library: &'static str,
    mean_ms: f64,
    max_ms: f64,
}

pub fn run(options: &Options) -> Result<(), String> {
    if options.ageing {
        options.n.iter().for_each(|&n| ageing::run(n));
        return Ok(());
    }
    let scenes = if options.scene.is_empty() { Scene::value_variants() } else { &options.scene };
    for &scene in scenes {
        for &n in &options.n {
            let mut all = contenders::<ours::Ours>(scene, n);
            if !options.alone {
                all.extend(contenders::<parry::Parry>(scene, n));
                all.extend(contenders::<broccoli::Broccoli>(scene, n));
                all.extend(contenders::<box2d::Box2d>(scene, n));
            }
            take_turns(&mut all).map_err(|error| format!("{scene}, {n}: {error}"))?;
            let libraries = all.chunk_by(|a, b| a.library == b.library);
            let timings: Vec<_> = libraries.filter_map(|setups| fastest(setups, scene)).collect();
            print(options.csv, scene, n, &timings);
        }
    }
    Ok(())
}

fn contenders<L: Library + 'static>(scene: Scene, n: usize) -> Vec<Contender> {
    let (warm_up, ticks) = scene.ticks();
    let contender = |setup| Contender {
        library: L::NAME,
        play: Box::new(move || play::<L>(setup, scene, n, warm_up + ticks)),
        times: vec![f64::MAX; warm_up + ticks],
    };
    L::setups(scene).into_iter().map(contender).collect()
}

/// Returns each tick's time in ms and its answers.
fn play<L: Library>(setup: L::Setup, scene: Scene, n: usize, ticks: usize) -> Vec<(f64, Digest)> {
    let mut world = World::new(scene, n);
    let mut library = L::build(setup, &world.rects);
    let tick = |_| {
        world.advance();
        let (start, mut digest) = (Instant::now(), Digest::default());
        match scene {
            Scene::BoxQueries => library.query(&world.rects, &world.probes, &mut digest),
            Scene::Rays => library.cast(&world.rects, &world.rays, &mut digest),
            Scene::Build => library = L::build(setup, &world.rects),
            _ => library.tick(&world, &mut digest),
        }
        let ms = start.elapsed().as_secs_f64() * 1e3;
        if scene == Scene::Build {
            library.query(&world.rects, &world.probes, &mut digest);
        }
        (ms, digest)
    };
    (0..ticks).map(tick).collect()
}

/// Fills in the times, and fails if any answer differs from the first contender's.
fn take_turns(contenders: &mut [Contender]) -> Result<(), String> {
    let mut expected = Vec::new();
    for _ in 0..TURNS {
        for contender in &mut *contenders {
            for (tick, (ms, found)) in (contender.play)().into_iter().enumerate() {
                contender.times[tick] = contender.times[tick].min(ms);
                match expected.get(tick) {
                    None => expected.push(found),
                    Some(first) if first.matches(&found) => {}
                    Some(first) => {
                        return Err(format!(
                            "{} found {found:?}, not {first:?}",
                            contender.library
                        ));
                    }
                }
            }
        }
    }
    Ok(())
}

fn fastest(setups: &[Contender], scene: Scene) -> Option<Timing> {
    let timings = setups.iter().map(|setup| {
        let times = &setup.times[scene.ticks().0..];
        Timing {
            library: setup.library,
            mean_ms: times.iter().sum::<f64>() / times.len() as f64,
            max_ms: times.iter().copied().fold(0.0, f64::max),
        }
    });
    timings.min_by(|a, b| a.mean_ms.total_cmp(&b.mean_ms))
}

fn print(csv: bool, scene: Scene, n: usize, timings: &[Timing]) {
    if csv {
        for Timing { library, mean_ms, max_ms } in timings {
            println!("{scene},{n},{library},{mean_ms:.4},{max_ms:.4}");
        }
        return;
    }
    print!("{:<12}{n:>7}", scene.to_string());
    for Timing { library, mean_ms, max_ms } in timings {
        print!("  {library} {mean_ms:>7.3} ms (max {max_ms:>7.3})");
    }
    match timings[1..].iter().map(|peer| peer.mean_ms).reduce(f64::min) {
        Some(best_peer) => println!("  {:.1}x", best_peer / timings[0].mean_ms),
        None => println!(),
    }
}
