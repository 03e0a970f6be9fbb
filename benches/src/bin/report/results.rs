//! Reads what criterion has stored.

use std::fs;
use std::path::Path;

use serde_json::Value;
use sphincs::{Algorithm, Backend};
use sphincs_benches::{FOR_SCALE, xmss_chacha};
use sphincs_core::sphincs256::LAYOUT;

use crate::Result;

/// One benchmark.
pub struct Entry {
    pub operation: String,
    pub algorithm: String,
    pub backend: String,
    /// Seconds per operation, in the quickest sample of any round: the one that other programs
    /// disturbed least.
    pub seconds: f64,
}

impl Entry {
    pub fn is_ours(&self) -> bool {
        self.backend.parse::<Backend>().is_ok()
    }

    /// Whether it is another crate's SLH-DSA.
    pub fn is_peer(&self) -> bool {
        !self.is_ours() && self.algorithm.starts_with("slh-dsa")
    }

    /// The most bytes in a signature.
    pub fn signature_len(&self) -> usize {
        let for_scale = FOR_SCALE.iter().find(|other| other.0 == self.algorithm);
        match self.algorithm.parse::<Algorithm>() {
            Ok(algorithm) => *algorithm.signature_len().end(),
            Err(_) if self.algorithm.starts_with("sphincs-256") => LAYOUT.signature_len(),
            Err(_) => for_scale.map_or(xmss_chacha::SET.signature_len(), |other| other.1),
        }
    }
}

pub struct Results(pub Vec<Entry>);

fn read_entry(folder: &Path) -> Option<Entry> {
    let read = |name| serde_json::from_slice::<Value>(&fs::read(folder.join(name)).ok()?).ok();
    let benchmark = read("benchmark.json")?;
    let sample = read("sample.json")?;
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
    entries.extend(read_entry(folder));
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
        let name =
            |entry: &Entry| [&entry.algorithm, &entry.backend, &entry.operation].map(String::clone);
        entries.sort_by(|a, b| name(a).cmp(&name(b)).then(a.seconds.total_cmp(&b.seconds)));
        entries.dedup_by_key(|entry| name(entry));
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
