//! Sums up each engine's play, and prints it as Markdown tables.

use super::{
    controller::Engine,
    judge::{self, Kind},
    level::Level,
    play::{Move, Recording},
};

/// How one engine did on one level.
pub struct Outcome {
    engine: &'static str,
    level: String,
    faults: Vec<Fault>,
    /// The horizontal distance that the bots went, in metres. A controller that holds its bots
    /// back would have few faults, and this shows it.
    distance: f64,
    times: Vec<f64>,
}

struct Fault {
    kind: Kind,
    bot: usize,
    step: usize,
    during: Move,
}

impl Outcome {
    pub fn new(engine: &Engine, level: &Level, Recording { paths, times }: &Recording) -> Self {
        let faults = paths.iter().enumerate().flat_map(|(bot, path)| {
            let fault = move |(kind, step)| Fault { kind, bot, step, during: path[step] };
            judge::faults(&level.surface, path).into_iter().map(fault)
        });
        Self {
            engine: engine.name,
            level: level.name.clone(),
            faults: faults.collect(),
            distance: paths.iter().flatten().map(|it| it.made().with_y(0.0).length()).sum(),
            times: times.clone(),
        }
    }
}

/// Prints a line for each fault, in the coordinates of the level's file.
pub fn list_faults(outcome: &Outcome, level: &Level) {
    for Fault { kind, bot, step, during } in &outcome.faults {
        let from = during.from + level.origin.as_dvec3();
        println!(
            "{} on {}, bot {bot}, step {step}: {kind:?} from {from:.4}, asked {:.4}, made {:.4}",
            outcome.engine,
            outcome.level,
            during.asked,
            during.made(),
        );
    }
}

pub fn print_tables(outcomes: &[Outcome], engines: &[Engine]) {
    print_header(&["Level", "Engine"]);
    for outcome in outcomes {
        print_row(&[&outcome.level, outcome.engine], &[outcome]);
    }
    print_header(&["All levels"]);
    for engine in engines {
        let own = Vec::from_iter(outcomes.iter().filter(|it| it.engine == engine.name));
        print_row(&[engine.name], &own);
    }
}

fn print_header(labels: &[&str]) {
    let kinds = Kind::ALL.map(|kind| format!("{kind:?}"));
    let kinds = kinds.each_ref().map(String::as_str);
    let columns = [labels, &kinds, &["Walked, km", "Mean, µs", "Worst step, µs"]].concat();
    println!("\n| {} |\n|{}", columns.join(" | "), "---|".repeat(columns.len()));
}

fn print_row(labels: &[&str], outcomes: &[&Outcome]) {
    let faults = || outcomes.iter().flat_map(|it| &it.faults);
    let counts = Kind::ALL.map(|kind| faults().filter(|it| it.kind == kind).count().to_string());
    let km = outcomes.iter().map(|it| it.distance).sum::<f64>() / 1e3;
    let times = || outcomes.iter().flat_map(|it| &it.times).copied();
    let (mean, worst) =
        (times().sum::<f64>() / times().count() as f64, times().fold(0.0, f64::max));
    let (labels, counts) = (labels.join(" | "), counts.join(" | "));
    println!("| {labels} | {counts} | {km:.2} | {mean:.1} | {worst:.1} |");
}
