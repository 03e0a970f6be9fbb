//! What a parameter set costs, and a search for better ones of SPHINCS+.
//!
//! The search is that of Lee, Kang, Cho and Yum, "New Parameter Sets for SPHINCS+": *the paper*
//! below. *FORS* is the few-time key that signs the message, and weakens with each use.
//!
//! ```
//! use sphincs::params::Search;
//! use sphincs::SigningKey;
//!
//! // The quickest set to sign with that fits 6,000 bytes, if a key signs at most 2^20 times.
//! let outcome = Search::new(128).signatures_log2(20).max_signature_len(6000).run()?;
//! let set = outcome.front().last().unwrap();
//! let key = SigningKey::generate(set.algorithm()?)?;
//! assert!(*key.algorithm().signature_len().end() <= 6000);
//! # Ok::<(), sphincs::Error>(())
//! ```

#[cfg(feature = "plot")]
mod plot;
mod predict;
#[cfg(all(feature = "gravity", feature = "sphincs-256"))]
mod research;
mod search;
mod set;

pub use self::predict::Times;
#[cfg(all(feature = "gravity", feature = "sphincs-256"))]
pub use self::research::ResearchSet;
pub use self::search::{CostModel, Outcome, Search};
pub use self::set::{HashSuite, ParameterSet};
pub use crate::algorithm::calls::{Calls, Counts};
