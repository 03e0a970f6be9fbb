//! The page on the four publications: each one's figures, and ours beside them.

mod armed;
mod gravity;
mod new_sets;
mod wings;

use crate::Result;
use crate::markdown::{Part, figure};
use crate::run::Run;

const OPERATIONS: [&str; 3] = ["keygen", "sign", "verify"];
const HEADINGS: [&str; 3] = ["Key generation", "Signing", "Verifying"];

/// What stands for a figure that this CPU cannot give.
const ABSENT: &str = "–";

/// The seconds of each operation of `algorithm` on `backend`, if it was timed.
fn times(run: &Run, algorithm: &str, backend: &str) -> Option<[f64; 3]> {
    let [keygen, sign, verify] = OPERATIONS.map(|name| run.results.get(name, algorithm, backend));
    Some([keygen?, sign?, verify?])
}

/// The same on its best back end, which every run must have.
fn best_times(run: &Run, algorithm: &str) -> Result<[f64; 3]> {
    let found = run.results.best_backend(algorithm).and_then(|best| times(run, algorithm, best));
    Ok(found.ok_or_else(|| format!("the run has no times of {algorithm}"))?)
}

/// Three counts, as millions in one cell.
fn millions(counts: [f64; 3]) -> String {
    counts.map(|count| figure(count / 1e6)).join(" / ")
}

pub fn parts(run: &Run) -> Result<Vec<Part>> {
    let papers =
        [wings::parts(run)?, armed::parts(run)?, gravity::parts(run)?, new_sets::parts(run)?];
    Ok([("cpu", run.machine())].into_iter().chain(papers.into_iter().flatten()).collect())
}
