//! Walks the same bots over 3D levels with each character controller, and prints faults and cost.

#[cfg(feature = "avian")]
mod avian;
mod controller;
mod geometry;
#[cfg(feature = "jolt")]
mod jolt;
mod judge;
mod level;
mod ours;
mod play;
#[cfg(feature = "rapier3d")]
mod rapier;
mod report;
mod script;

use std::{error::Error, path::PathBuf};

use clap::builder::RangedU64ValueParser;

use controller::Engine;
use level::Level;
use play::{Recording, play};
use report::Outcome;
use script::Script;

const ENGINES: &[Engine] = &[
    ours::ENGINE,
    #[cfg(feature = "jolt")]
    jolt::ENGINE,
    #[cfg(feature = "rapier3d")]
    rapier::ENGINE,
    #[cfg(feature = "avian")]
    avian::ENGINE,
];

#[derive(clap::Args)]
pub struct Options {
    /// A folder of levels: `.obj` files in metres, with y up.
    folder: PathBuf,
    /// How many bots walk on each level at once. They do not meet each other.
    #[arg(long, default_value_t = 100, value_parser = positive())]
    bots: usize,
    /// How many steps each bot takes, at 60 a second.
    #[arg(long, default_value_t = 600, value_parser = positive())]
    steps: usize,
    /// Picks the starts and the inputs.
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// How often each engine plays each level. A step's quickest time counts.
    #[arg(long, default_value_t = 3, value_parser = positive())]
    turns: usize,
    /// Also print each fault, with its bot, step and place.
    #[arg(long)]
    list: bool,
}

fn positive() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..)
}

pub fn run(options: &Options) -> Result<(), Box<dyn Error>> {
    let mut outcomes = Vec::new();
    for level in level::load_folder(&options.folder)? {
        let on_level = compare(&level, options).map_err(|it| format!("{}: {it}", level.name))?;
        if options.list {
            on_level.iter().for_each(|outcome| report::list_faults(outcome, &level));
        }
        outcomes.extend(on_level);
    }
    let Options { bots, steps, seed, .. } = options;
    println!("{bots} bots take {steps} steps on each level, with seed {seed}.");
    println!("Times are for one bot in one step, averaged over the bots.");
    if cfg!(feature = "avian") {
        println!("Avian has no stairs and no snapping, which is not counted as a fault.");
    }
    report::print_tables(&outcomes, ENGINES);
    Ok(())
}

/// Gives an outcome for each engine. The engines take turns, so that noise meets them all alike.
fn compare(level: &Level, options: &Options) -> Result<Vec<Outcome>, Box<dyn Error>> {
    let scripts = Script::for_level(level, options.bots, options.steps, options.seed)?;
    let take_turn = || -> Result<Vec<Recording>, _> {
        ENGINES.iter().map(|engine| play(engine, level, &scripts)).collect()
    };
    let mut recordings = take_turn()?;
    for _ in 1..options.turns {
        for (first, again) in recordings.iter_mut().zip(take_turn()?) {
            first.keep_quicker_times(&again);
        }
    }
    Ok(ENGINES
        .iter()
        .zip(&recordings)
        .map(|(engine, it)| Outcome::new(engine, level, it))
        .collect())
}
