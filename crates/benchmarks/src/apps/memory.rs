//! The resident memory of a process that has run a swarm.

use std::{env, error::Error, process::Command};

use super::{engine::Engine, scene::Scene};

const N: usize = 100_000;

/// Starts a process for each engine, or, in such a process, runs the `only` one.
pub fn run(engines: &[Engine], only: Option<usize>) -> Result<(), Box<dyn Error>> {
    if let Some(index) = only {
        let mut app = engines[index].app(Scene::Swarm);
        engines[index].spawn(&mut app, &Scene::Swarm.things(N));
        (0..40).for_each(|_| app.update());
        print!("{}", memory_stats::memory_stats().ok_or("no memory figures here")?.physical_mem);
        return Ok(());
    }
    let mut empty = None;
    for (index, Engine { name, setup, .. }) in engines.iter().enumerate() {
        let arguments = ["apps", "--memory", "--memory-of", &index.to_string()];
        let output = Command::new(env::current_exe()?).args(arguments).output()?;
        let bytes: usize = String::from_utf8(output.stdout)?.parse()?;
        let each = bytes.saturating_sub(*empty.get_or_insert(bytes)) / N;
        println!("{name:<12}{setup:<14}{:>5} MiB, {each:>5} bytes for each hitbox", bytes >> 20);
    }
    Ok(())
}
