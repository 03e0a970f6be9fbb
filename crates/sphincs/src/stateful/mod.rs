//! Keys of LMS, HSS, XMSS and XMSS^MT, which must never use an index twice.

mod adoption;
mod binding;
mod file_store;
mod guards;
mod held_file;
mod history;
#[cfg(feature = "lms")]
mod imported;
mod key;
#[cfg(test)]
mod leaf_counts;
mod leaves;
mod outline;
mod refusal;
mod reserved;
mod seen;
mod sharing;
pub(crate) mod state;
pub(crate) mod state_file;
pub(crate) mod store;
mod store_check;
pub(crate) mod unfinished;

pub use self::file_store::FileStore;
pub use self::held_file::HeldFile;
pub use self::key::StatefulKey;
pub use self::store::{Store, every_index};
pub use self::store_check::check_store;
