//! Turns a benchmark run into the charts and tables of the manual, unless it did not settle.
//!
//! Usage: `report RUN_FOLDER DOCS_FOLDER [papers]`. With `papers` it writes only the page on those.
//! Each table replaces what stands between its pair of `<!-- name -->` marks.

mod charts;
mod figures;
mod machine;
mod markdown;
mod papers;
mod performance;
mod results;
mod run;
mod tables;
#[cfg(test)]
mod tests;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use crate::run::Run;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

fn write_performance(run: &Run, docs: &Path) -> Result {
    let page = docs.join("performance.md");
    let text = markdown::filled(&page, &performance::parts(run))?;
    performance::draw_charts(run, &docs.join("charts"))?;
    Ok(fs::write(page, text)?)
}

fn write_papers(run: &Run, docs: &Path) -> Result {
    let page = docs.join("papers.md");
    Ok(fs::write(&page, markdown::filled(&page, &papers::parts(run)?)?)?)
}

fn report(arguments: &[PathBuf]) -> Result {
    let read = |folder| Run::read(folder, machine::cpu_name(), machine::clock());
    match arguments {
        [folder, docs, only] if only == Path::new("papers") => write_papers(&read(folder)?, docs),
        [folder, docs] => {
            let run = &read(folder)?;
            write_papers(run, docs)?;
            write_performance(run, docs)
        }
        _ => Err("usage: report RUN_FOLDER DOCS_FOLDER [papers]".into()),
    }
}

fn main() -> ExitCode {
    match report(&Vec::from_iter(std::env::args_os().skip(1).map(PathBuf::from))) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("report: {error}");
            ExitCode::FAILURE
        }
    }
}
