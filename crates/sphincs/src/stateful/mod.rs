//! Keys of LMS, HSS, XMSS and XMSS^MT, which must never use an index twice.

mod file_store;
mod format_1;
mod key;
mod leaves;
mod reserved;
mod seen;
mod sharing;
pub(crate) mod state;
pub(crate) mod state_file;
mod store;

pub use self::file_store::{FileStore, HeldFile};
pub use self::key::StatefulKey;
pub use self::store::Store;
