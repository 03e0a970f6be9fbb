//! Counts a scheme's calls by running it.

mod hash;
mod schemes;
#[cfg(test)]
mod tests;

pub use self::hash::{Outputs, Tally};
pub use self::schemes::{
    Counted, gravity, round_2, sphincs_256, xmss_with_derived_masks, xmss_with_stored_masks,
};
