//! What the benchmarks and their reports share.

pub mod xmss_chacha;

/// The signatures in one call of `verify_many`.
pub const MANY: usize = 64;

/// Schemes of other kinds that are timed for scale, with the bytes in their signatures.
pub const FOR_SCALE: [(&str, usize); 2] = [("ed25519", 64), ("ml-dsa-65", 3309)];
