//! Reads what criterion has stored.

use std::fs;
use std::hint::black_box;
use std::path::Path;
use std::time::Instant;

use serde_json::Value;

use crate::Result;

/// One benchmark.
pub struct Entry {
    pub operation: String,
    pub algorithm: String,
    pub backend: String,
    /// Seconds per operation, in the quickest sample: the one that other programs disturbed least.
    pub seconds: f64,
}

pub struct Results(pub Vec<Entry>);

fn read_entry(folder: &Path) -> Option<Entry> {
    let read = |name| serde_json::from_slice::<Value>(&fs::read(folder.join(name)).ok()?).ok();
    let (benchmark, sample) = (read("benchmark.json")?, read("sample.json")?);
    let text = |field| benchmark[field].as_str().map(String::from);
    let samples = sample["times"].as_array()?.iter().zip(sample["iters"].as_array()?);
    let nanos = samples
        .filter_map(|(time, runs)| Some(time.as_f64()? / runs.as_f64()?))
        .min_by(f64::total_cmp)?;
    let seconds = nanos / 1e9 / benchmark["throughput"]["Elements"].as_f64()?;
    Some(Entry {
        operation: text("group_id")?,
        algorithm: text("function_id")?,
        backend: text("value_str")?,
        seconds,
    })
}

fn collect(folder: &Path, entries: &mut Vec<Entry>) -> Result {
    entries.extend(read_entry(&folder.join("new")));
    for child in fs::read_dir(folder)? {
        let child = child?.path();
        if child.is_dir() {
            collect(&child, entries)?;
        }
    }
    Ok(())
}

impl Results {
    pub fn read(folder: &Path) -> Result<Self> {
        let mut entries = Vec::new();
        collect(folder, &mut entries)
            .map_err(|error| format!("{}: {error}; run `cargo bench` first", folder.display()))?;
        entries.sort_by_key(|entry| (entry.algorithm.clone(), entry.backend.clone()));
        Ok(Self(entries))
    }

    pub fn of<'a>(&'a self, operation: &'a str) -> impl Iterator<Item = &'a Entry> {
        self.0.iter().filter(move |entry| entry.operation == operation)
    }

    pub fn get(&self, operation: &str, algorithm: &str, backend: &str) -> Option<f64> {
        self.of(operation)
            .find(|entry| entry.algorithm == algorithm && entry.backend == backend)
            .map(|entry| entry.seconds)
    }
}

/// The core's clock in hertz, from a chain of dependent one-cycle instructions.
pub fn clock() -> f64 {
    const ROUNDS: u32 = 5_000_000;
    let once = |_| {
        let (start, step) = (Instant::now(), black_box(3u64));
        black_box((0..ROUNDS).fold(step, |value, _| value.rotate_left(7).wrapping_add(step)));
        2.0 * f64::from(ROUNDS) / start.elapsed().as_secs_f64()
    };
    (0..50).map(once).fold(0.0, f64::max)
}
