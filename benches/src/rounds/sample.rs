//! One benchmark's share of a round.

use std::time::{Duration, Instant};

/// The shortest sample. A quick operation is repeated to fill it.
const SAMPLE: Duration = Duration::from_millis(1);
/// How long samples are taken.
const SHARE: Duration = Duration::from_millis(30);
/// The samples of a slower operation, unless they take longer than [`LONG_SHARE`].
const FEW: usize = 3;
const LONG_SHARE: Duration = Duration::from_millis(120);

/// The seconds per iteration in the best of some samples. `routine` makes the iterations that it is
/// asked for, and returns their seconds.
pub fn best_of_a_round(mut routine: impl FnMut(u64) -> f64) -> f64 {
    let began = Instant::now();
    let mut iterations = 1;
    let mut samples = Vec::new();
    while began.elapsed() < if samples.len() < FEW { LONG_SHARE } else { SHARE }
        || samples.is_empty()
    {
        let sample_began = Instant::now();
        let seconds = routine(iterations);
        if sample_began.elapsed() < SAMPLE {
            iterations *= 2;
        } else {
            samples.push(seconds / iterations as f64);
        }
    }
    samples.into_iter().fold(f64::INFINITY, f64::min)
}
