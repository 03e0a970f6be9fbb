//! The page on the four publications: each one's figures, and ours beside them.

mod armed;
mod gravity;
mod new_sets;
mod wings;

use sphincs_benches::MANY;
use sphincs_benches::counting::{self, Counted, Outputs};

use crate::Result;
use crate::markdown::{Part, figure};
use crate::run::Run;

const OPERATIONS: [&str; 3] = ["keygen", "sign", "verify"];
const HEADINGS: [&str; 3] = ["Key generation", "Signing", "Verifying"];

/// What stands for a figure that this CPU cannot give.
const ABSENT: &str = "–";

/// The calls of SPHINCS-256, which two of the papers count.
struct Sphincs256 {
    /// For [`MANY`] messages.
    real: Counted,
    worst: Counted,
}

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
    let calls = &Sphincs256 {
        real: counting::sphincs_256(Outputs::Real, MANY as u64),
        worst: counting::sphincs_256(Outputs::Worst, 1),
    };
    let papers = [
        wings::parts(run, calls)?,
        armed::parts(run, calls)?,
        gravity::parts(run)?,
        new_sets::parts(run)?,
    ];
    Ok([("cpu", run.machine())].into_iter().chain(papers.into_iter().flatten()).collect())
}
