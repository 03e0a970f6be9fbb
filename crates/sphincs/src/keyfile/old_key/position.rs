use sphincs_core::lms::{Level, Params};
use sphincs_core::{Function, Index};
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
    let tree = tree.checked_sub(5)? as usize;
    let one_time = one_time.checked_sub(1)? as usize;
    let function = Function::ALL.get(tree / 5).filter(|_| tree / 5 == one_time / 4)?;
    Level::new(*function, Level::HEIGHTS[tree % 5], Level::WIDTHS[one_time % 4])
}

pub(super) fn unknown_set() -> Error {
    Error::malformed(
        "this key has an unknown parameter set, or mixes hash functions, so it cannot be imported",
    )
}
