//! The units in which the limit counts.

/// One call of a primitive, in one lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kernel {
    /// One round on one block.
    AesRound,
    ChaCha12,
    /// Haraka v2, with five rounds.
    Haraka256,
    Haraka512,
    /// Keccak-p with 800 bits and 12 rounds.
    Keccak800,
    Keccak1600,
    /// One compression.
    Sha256,
    Sha512,
}

impl Kernel {
    /// Every kernel, in the order of their numbers.
    pub const ALL: [Self; 8] = [
        Self::AesRound,
        Self::ChaCha12,
        Self::Haraka256,
        Self::Haraka512,
        Self::Keccak800,
        Self::Keccak1600,
        Self::Sha256,
        Self::Sha512,
    ];
}

/// Runs a kernel for under a millisecond, and returns the seconds per call.
pub type Timer = Box<dyn Fn() -> f64 + Send + Sync>;
