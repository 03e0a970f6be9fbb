//! Turns a benchmark run into the charts and tables of the manual.
//!
//! Usage: `report CRITERION_FOLDER DOCS_FOLDER`. Each table replaces what stands between its pair of
//! `<!-- name -->` marks.

mod charts;
mod figures;
mod machine;
mod results;
mod tables;

use std::fs;
use std::path::{Path, PathBuf};

use crate::results::Results;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

fn fill(page: &Path, name: &str, text: &str) -> Result {
    let mark = format!("<!-- {name} -->\n");
    let old = fs::read_to_string(page)?;
    let [before, _, after] = old.splitn(3, &mark).collect::<Vec<_>>()[..] else {
        return Err(format!("{} lacks a pair of {mark}", page.display()).into());
    };
    Ok(fs::write(page, [before, &mark, text, &mark, after].concat())?)
}

fn main() -> Result {
    let [criterion, docs] = &std::env::args_os().skip(1).map(PathBuf::from).collect::<Vec<_>>()[..]
    else {
        return Err("usage: report CRITERION_FOLDER DOCS_FOLDER".into());
    };
    let results = &Results::read(criterion)?;
    let cpu = &machine::cpu_name();
    let clock = machine::clock();
    let folder = &docs.join("charts");
    fs::create_dir_all(folder)?;
    figures::primitives(results, folder, cpu, clock)?;
    figures::sphincs_256(results, folder, cpu)?;
    figures::peers(results, folder, cpu)?;
    figures::size_and_time(results, folder, cpu)?;

    let page = &docs.join("performance.md");
    let is_round_2 = |name: &str| name.starts_with("sphincs-plus");
    fill(page, "cpu", &format!("The CPU is {cpu}, measured at {:.2} GHz.\n", clock / 1e9))?;
    fill(page, "primitives", &tables::primitives(results, clock))?;
    fill(page, "schemes", &tables::schemes(results, |name| !is_round_2(name)))?;
    fill(page, "peers", &tables::peers(results))?;
    fill(&docs.join("parameter-search.md"), "round-2", &tables::schemes(results, is_round_2))
}
