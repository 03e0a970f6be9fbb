//! Turns a benchmark run into the charts and tables of the manual, unless it did not settle.
//!
//! Usage: `report ROUNDS_FILE DOCS_FOLDER`. Each table replaces what stands between its pair of
//! `<!-- name -->` marks.

mod charts;
mod figures;
mod machine;
mod results;
mod tables;
#[cfg(test)]
mod tests;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use sphincs_benches::rounds::record;

use crate::results::Results;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// The text of `page`, with each of `parts` between the marks of its name.
fn filled(page: &Path, parts: &[(&str, String)]) -> Result<String> {
    let old = fs::read_to_string(page).map_err(|error| format!("{}: {error}", page.display()))?;
    parts.iter().try_fold(old, |old, (name, text)| {
        let mark = format!("<!-- {name} -->\n");
        let [before, _, after] = old.splitn(3, &mark).collect::<Vec<_>>()[..] else {
            return Err(format!("{} lacks a pair of {mark}", page.display()).into());
        };
        Ok([before, &mark, text, &mark, after].concat())
    })
}

fn report(run: &Path, docs: &Path, cpu: &str, clock: f64) -> Result {
    let timings = record::read(run).map_err(|error| format!("{}: {error}", run.display()))?;
    let results =
        &Results::of_settled(timings).map_err(|error| format!("nothing is written, as {error}"))?;

    let is_round_2 = |name: &str| name.starts_with("sphincs-plus");
    let is_stateful =
        |name: &str| name.parse().is_ok_and(|set: sphincs::Algorithm| set.is_stateful());
    let machine = format!("The CPU is {cpu}, measured at {:.2} GHz.\n", clock / 1e9);
    let stateful = [tables::schemes(results, is_stateful), tables::peers(results, is_stateful)];
    let performance = docs.join("performance.md");
    let parts = [
        ("stateful", format!("{machine}\n{}", stateful.join("\n"))),
        ("cpu", machine),
        ("primitives", tables::primitives(results, clock)),
        ("schemes", tables::schemes(results, |name| !is_round_2(name) && !is_stateful(name))),
        ("peers", tables::peers(results, |name| !is_stateful(name))),
    ];
    let performance_text = filled(&performance, &parts)?;
    let search = docs.join("parameter-search.md");
    let search_text = filled(&search, &[("round-2", tables::schemes(results, is_round_2))])?;

    let folder = &docs.join("charts");
    fs::create_dir_all(folder)?;
    figures::primitives(results, folder, cpu, clock)?;
    figures::sphincs_256(results, folder, cpu)?;
    figures::peers(results, folder, cpu)?;
    figures::size_and_time(results, folder, cpu)?;
    fs::write(performance, performance_text)?;
    Ok(fs::write(search, search_text)?)
}

fn main() -> ExitCode {
    let outcome = match &std::env::args_os().skip(1).map(PathBuf::from).collect::<Vec<_>>()[..] {
        [run, docs] => report(run, docs, &machine::cpu_name(), machine::clock()),
        _ => Err("usage: report ROUNDS_FILE DOCS_FOLDER".into()),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("report: {error}");
            ExitCode::FAILURE
        }
    }
}
