//! Runs the benchmarks in rounds, and prints and stores their times.

use std::error::Error;
use std::time::{Duration, Instant};

use regex::Regex;
use sphincs_benches::limit_name;
use sphincs_benches::rounds::{self, Timing, record};

use crate::suite::Benchmark;

/// No round begins after this, unless every benchmark is in it.
const TIME_LIMIT: Duration = Duration::from_secs(9 * 60 + 30);

pub fn run(mut benchmarks: Vec<Benchmark>, file: &str, filter: &str) -> Result<(), Box<dyn Error>> {
    let pattern = Regex::new(filter)?;
    benchmarks.retain(|benchmark| pattern.is_match(&benchmark.name.to_string()));
    if benchmarks.is_empty() {
        return Err(format!("no benchmark matches {filter}").into());
    }
    // A file that cannot be written is better found before the run than after it.
    record::write(file.as_ref(), &[])?;

    let names = Vec::from_iter(benchmarks.iter().map(|benchmark| benchmark.name.clone()));
    let all = names.len();
    let time = |i: usize| {
        let Benchmark { count, routine, .. } = &mut benchmarks[i];
        routine(0);
        rounds::best_of_a_round(routine) / *count as f64
    };
    let began = Instant::now();
    let may_begin = |round, left| {
        eprintln!("{:.0?}: {left} of {all} benchmarks need round {round}", began.elapsed());
        left == all || began.elapsed() < TIME_LIMIT
    };
    let timings = rounds::run(names, time, may_begin);
    record::write(file.as_ref(), &timings)?;
    timings.iter().for_each(|timing| println!("{}", line(timing, &timings)));
    Ok(())
}

fn line(timing: &Timing, all: &[Timing]) -> String {
    let limit_name = limit_name(&timing.name);
    let limit = all.iter().find(|other| other.name == limit_name && other != &timing);
    let multiple = limit.map(|limit| format!("  {:.2} of the limit", timing.best() / limit.best()));
    format!(
        "{:<58}{:>16.4} µs{}{}",
        timing.name,
        timing.best() * 1e6,
        multiple.unwrap_or_default(),
        if timing.is_settled() { "" } else { "  NOT SETTLED" }
    )
}
