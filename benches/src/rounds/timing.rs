//! A benchmark's times, and the rule by which they have settled.

use std::fmt;

/// How far the second best round may be above the best.
pub const TOLERANCE: f64 = 0.03;

/// Two rounds could agree because both were disturbed alike.
const MIN_ROUNDS: usize = 3;

/// A benchmark's name, which is written `OPERATION/ALGORITHM/BACKEND`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Name {
    /// A scheme or a primitive.
    pub algorithm: String,
    /// Such as `sign` or `F-full`.
    pub operation: String,
    /// One of our back ends, or else who does the work: a peer, or the limit.
    pub backend: String,
}

impl Name {
    /// The name of these parts, in the order in which they are written.
    pub fn new(parts: [&str; 3]) -> Self {
        let [operation, algorithm, backend] = parts.map(String::from);
        Self { algorithm, operation, backend }
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&format!("{}/{}/{}", self.operation, self.algorithm, self.backend))
    }
}

/// What the rounds found for one benchmark.
#[derive(Clone, Debug, PartialEq)]
pub struct Timing {
    /// The benchmark.
    pub name: Name,
    /// The best seconds per operation in each of its rounds.
    pub rounds: Vec<f64>,
}

impl Timing {
    /// The seconds per operation in the least disturbed round.
    pub fn best(&self) -> f64 {
        self.rounds.iter().copied().fold(f64::INFINITY, f64::min)
    }

    /// Whether there have been enough rounds, and the best two agree.
    pub fn is_settled(&self) -> bool {
        let bound = self.best() * (1.0 + TOLERANCE);
        let near_the_best = self.rounds.iter().filter(|&&seconds| seconds <= bound).count();
        self.rounds.len() >= MIN_ROUNDS && near_the_best >= 2
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_settled(rounds: &[f64]) -> bool {
        Timing { name: Name::new(["sign", "scheme", "avx2"]), rounds: rounds.into() }.is_settled()
    }

    #[test]
    fn the_best_two_rounds_must_be_within_three_percent() {
        assert!(is_settled(&[102.9, 160.0, 100.0]));
        assert!(!is_settled(&[103.1, 160.0, 100.0]));
    }

    #[test]
    fn slower_rounds_that_agree_settle_nothing() {
        assert!(!is_settled(&[150.0, 150.0, 100.0, 150.0]));
    }

    #[test]
    fn fewer_than_three_rounds_settle_nothing() {
        assert!(!is_settled(&[]));
        assert!(!is_settled(&[100.0]));
        assert!(!is_settled(&[100.0, 100.0]));
    }
}
