//! Benchmarks of this project, beside its peers where it has any.

mod apps;
mod bots;
mod grid;
#[cfg(feature = "rapier3d")]
mod mesh;
#[cfg(feature = "panel")]
mod panel;
mod past;
mod recorder;
mod terrain;
#[cfg(feature = "trees")]
mod trees;

use clap::{Parser, Subcommand};

#[derive(Parser)]
struct Arguments {
    #[command(subcommand)]
    suite: Suite,
}

#[derive(Subcommand)]
enum Suite {
    /// `hitbox_tree` beside parry2d, broccoli and Box2D, on one thread.
    #[cfg(feature = "trees")]
    Trees(trees::Options),
    /// Whole frames of a headless app, beside avian and rapier.
    Apps(apps::Options),
    /// Bots on 3D levels: the faults and cost of our walking, beside Jolt, rapier and avian.
    Bots(bots::Options),
    /// A tile grid of 1,000 x 1,000 cells.
    Grid,
    /// A mesh of 500,000 triangles beside parry: its build, its memory, and rays.
    #[cfg(feature = "rapier3d")]
    Mesh,
    /// Rays into the past of 32 players, beside rays in the present.
    Past,
    /// Steps of 10,000 hitboxes with the recorder on, beside the same with it off.
    Recorder,
    /// The panel's own work over 100,000 hitboxes.
    #[cfg(feature = "panel")]
    Panel,
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    match Arguments::parse().suite {
        #[cfg(feature = "trees")]
        Suite::Trees(options) => trees::run(&options)?,
        Suite::Apps(options) => apps::run(&options)?,
        Suite::Bots(options) => bots::run(&options)?,
        Suite::Grid => grid::run()?,
        #[cfg(feature = "rapier3d")]
        Suite::Mesh => mesh::run()?,
        Suite::Past => past::run()?,
        Suite::Recorder => recorder::run(),
        #[cfg(feature = "panel")]
        Suite::Panel => panel::run(),
    }
    Ok(())
}
