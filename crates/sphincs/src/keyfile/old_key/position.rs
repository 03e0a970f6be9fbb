use sphincs_core::Index;
use sphincs_core::lms::{Level, Params};
use zeroize::Zeroizing;

use crate::error::Error;

/// Another program's key, and where it can go on.
pub(crate) struct Position {
    pub(crate) params: Params,
    /// `I` and then `SEED`, of its top tree.
    pub(crate) seed: Zeroizing<Vec<u8>>,
    /// The first index that is safe to use. It may lie beyond the key's last.
    pub(crate) start: Index,
    /// The signatures before `start` that the program could still have made.
    pub(crate) skipped: Index,
    /// The builds of the program that write such a file too, but derive other one-time keys from it.
    pub(crate) other_builds: Option<&'static str>,
}

/// The level of an LMS type and an LM-OTS type, as RFC 8554 and SP 800-208 number them.
pub(super) fn level(tree: u32, one_time: u32) -> Option<Level> {
    Level::of_types(&(u64::from(tree) << 32 | u64::from(one_time)).to_be_bytes())
}

pub(super) fn unknown_set() -> Error {
    Error::malformed(
        "this key has an unknown parameter set, or mixes hash functions, so it cannot be imported",
    )
}
