//! Benchmarks of this project beside its peers, in one process and on one thread.

mod trees;

use clap::{Parser, Subcommand};

#[derive(Parser)]
struct Arguments {
    #[command(subcommand)]
    suite: Suite,
}

#[derive(Subcommand)]
enum Suite {
    /// `hitbox_tree` beside parry2d, broccoli and Box2D.
    Trees(trees::Options),
}

fn main() -> Result<(), String> {
    match Arguments::parse().suite {
        Suite::Trees(options) => trees::run(&options),
    }
}
