//! The file in which a run reaches the report: a JSON object with each benchmark's rounds.

use std::collections::BTreeMap;
use std::path::Path;
use std::{fs, io};

use super::timing::{Name, Timing};

/// Stores `timings`, settled or not.
pub fn write(path: &Path, timings: &[Timing]) -> io::Result<()> {
    let rows = timings.iter().map(|timing| (timing.name.to_string(), &timing.rounds));
    fs::write(path, serde_json::to_vec_pretty(&BTreeMap::from_iter(rows))?)
}

/// What [`write`] stored.
pub fn read(path: &Path) -> io::Result<Vec<Timing>> {
    let rows: BTreeMap<String, Vec<f64>> = serde_json::from_slice(&fs::read(path)?)?;
    let timing = |(name, rounds): (String, _)| match Vec::from_iter(name.split('/')).try_into() {
        Ok(parts) => Ok(Timing { name: Name::new(parts), rounds }),
        Err(_) => Err(io::Error::other(format!("{name} is not OPERATION/ALGORITHM/BACKEND"))),
    };
    rows.into_iter().map(timing).collect()
}
