//! The page on performance, and its charts.

use std::fs;
use std::path::Path;

use crate::markdown::Part;
use crate::run::Run;
use crate::{Result, figures, tables};

pub fn parts(run: &Run) -> Vec<Part> {
    let Run { results, clock, .. } = run;
    let is_stateful =
        |name: &str| name.parse().is_ok_and(|set: sphincs::Algorithm| set.is_stateful());
    let stateful = [tables::schemes(results, is_stateful), tables::peers(results, is_stateful)];
    vec![
        ("cpu", run.machine()),
        ("peers", tables::peers(results, |name| !is_stateful(name))),
        ("schemes", tables::schemes(results, |name| !is_stateful(name))),
        ("stateful", stateful.join("\n")),
        ("primitives", tables::primitives(results, *clock)),
        ("arm-model", run.arm_model.clone()),
    ]
}

pub fn draw_charts(run: &Run, folder: &Path) -> Result {
    let Run { results, cpu, clock, .. } = run;
    fs::create_dir_all(folder)?;
    figures::primitives(results, folder, cpu, *clock)?;
    figures::sphincs_256(results, folder, cpu)?;
    figures::peers(results, folder, cpu)?;
    figures::size_and_time(results, folder, cpu)
}
