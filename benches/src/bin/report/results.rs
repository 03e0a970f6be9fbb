//! The times of a run that settled.

use sphincs::{Algorithm, Backend};
use sphincs_benches::rounds::{Name, TOLERANCE, Timing};
use sphincs_benches::{FOR_SCALE, LIMIT, limit_name, xmss_chacha};
use sphincs_core::sphincs256::LAYOUT;

use crate::Result;

/// One benchmark.
pub struct Entry {
    pub operation: String,
    pub algorithm: String,
    pub backend: String,
    /// Seconds per operation, in the best round.
    pub seconds: f64,
}

impl Entry {
    pub fn is_ours(&self) -> bool {
        self.backend.parse::<Backend>().is_ok()
    }

    pub fn is_limit(&self) -> bool {
        self.backend == LIMIT
    }

    /// Whether it is another crate's implementation of one of our algorithms.
    pub fn is_peer(&self) -> bool {
        !self.is_ours() && !self.is_limit() && self.algorithm.parse::<Algorithm>().is_ok()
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

/// In order of algorithm and back end, with each limit after what it bounds.
pub struct Results(Vec<Entry>);

impl Results {
    /// Fails, with the name of each benchmark that did not settle, unless all did.
    pub fn of_settled(timings: Vec<Timing>) -> Result<Self> {
        if timings.is_empty() {
            return Err("the run did not finish".into());
        }
        let unsettled = timings.iter().filter(|timing| !timing.is_settled());
        let row =
            |timing: &Timing| format!("\n  {}, in {} rounds", timing.name, timing.rounds.len());
        let rows: String = unsettled.map(row).collect();
        if !rows.is_empty() {
            let percent = 100.0 * TOLERANCE;
            return Err(format!("these did not settle to within {percent:.0}%:{rows}").into());
        }
        let mut entries = Vec::from_iter(timings.into_iter().map(|timing| {
            let seconds = timing.best();
            let Name { operation, algorithm, backend } = timing.name;
            Entry { operation, algorithm, backend, seconds }
        }));
        entries.sort_by_key(|entry| {
            (entry.algorithm.clone(), entry.is_limit(), entry.backend.clone())
        });
        Ok(Self(entries))
    }

    pub fn all(&self) -> impl Iterator<Item = &Entry> {
        self.0.iter()
    }

    pub fn of<'a>(&'a self, operation: &'a str) -> impl Iterator<Item = &'a Entry> {
        self.all().filter(move |entry| entry.operation == operation)
    }

    pub fn get(&self, operation: &str, algorithm: &str, backend: &str) -> Option<f64> {
        self.of(operation)
            .find(|entry| entry.algorithm == algorithm && entry.backend == backend)
            .map(|entry| entry.seconds)
    }

    /// The back end on which `algorithm` signs quickest.
    pub fn best_backend(&self, algorithm: &str) -> Option<&str> {
        let timed = self.of("sign").filter(|entry| entry.algorithm == algorithm);
        let ours = timed.filter(|entry| !entry.is_limit() && !entry.is_peer());
        ours.min_by(|a, b| a.seconds.total_cmp(&b.seconds)).map(|entry| &entry.backend[..])
    }

    pub fn limit(&self, operation: &str, algorithm: &str) -> Option<f64> {
        let name = limit_name(&Name::new([operation, algorithm, LIMIT]));
        self.get(&name.operation, &name.algorithm, &name.backend)
    }
}
